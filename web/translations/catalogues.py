"""The catalogues, read from their .po files, so that no installation has a compile step."""

from functools import cache
from gettext import NullTranslations
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.support import NullTranslations as English
from babel.support import Translations

LANGUAGES = ("en", "fr", "de")
TRANSLATED = LANGUAGES[1:]


def catalogue_path(language: str) -> Path:
    return Path(__file__).with_name(f"{language}.po")


def read_catalogue(language: str) -> Catalog:
    with catalogue_path(language).open("rb") as source:
        return read_po(source, locale=language)


@cache
def catalogue(language: str) -> NullTranslations:
    """English for a language that we lack, and for any sentence that its catalogue lacks."""
    if language not in TRANSLATED:
        return English()
    compiled = BytesIO()
    write_mo(compiled, read_catalogue(language))
    compiled.seek(0)
    return Translations(compiled)


@cache
def messages(language: str) -> dict[str, str | tuple[str, ...] | list[str]]:
    """The scripts' sentences by their English form. One that counts has its singular and its plural."""
    if language not in TRANSLATED:
        return {}
    return {
        message.id if isinstance(message.id, str) else message.id[0]: message.string
        for message in read_catalogue(language)
        if message.string and any(file.endswith(".js") for file, _ in message.locations)
    }
