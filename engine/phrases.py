"""Sentences for players, kept as template and values so that each screen can show its own language."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from gettext import NullTranslations
from typing import Any

ENGLISH = NullTranslations()


@dataclass(frozen=True)
class Phrase:
    """An English `str.format` template, which is also its key in the translation catalogues."""

    template: str
    values: Mapping[str, str | int | Phrase] = field(default_factory=dict)
    plural: str | None = None

    def render(self, translations: NullTranslations = ENGLISH) -> str:
        if self.plural is None:
            template = translations.gettext(self.template)
        else:
            template = translations.ngettext(self.template, self.plural, int(str(self.values["count"])))
        values = {k: v.render(translations) if isinstance(v, Phrase) else v for k, v in self.values.items()}
        return template.format_map(values)

    def filled(self, **values: str | int | Phrase) -> Phrase:
        return Phrase(self.template, {**self.values, **values}, self.plural)

    def __str__(self) -> str:
        return self.render()

    def to_json(self) -> dict[str, Any]:
        values = {k: v.to_json() if isinstance(v, Phrase) else v for k, v in self.values.items()}
        return {"template": self.template, "values": values, "plural": self.plural}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Phrase:
        values = {k: cls.from_json(v) if isinstance(v, dict) else v for k, v in data["values"].items()}
        return cls(data["template"], values, data["plural"])


def say(template: str, /, **values: str | int | Phrase) -> Phrase:
    """Make a phrase. Pass the template as a literal: Babel collects it from this call."""
    return Phrase(template, values)


def say_count(singular: str, plural: str, count: int, /, **values: str | int | Phrase) -> Phrase:
    """Make a phrase whose form depends on `{count}`."""
    return Phrase(singular, {**values, "count": count}, plural)
