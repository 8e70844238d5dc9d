"""The catalogues, read from their .po files, so that no installation has a compile step."""

from functools import cache
from gettext import NullTranslations
from io import BytesIO
from pathlib import Path

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.support import Translations

FOLDER = Path(__file__).parent
LANGUAGES = {"en": "English", "fr": "Français", "de": "Deutsch"}


def catalogue_path(language: str) -> Path:
    return FOLDER / f"{language}.po"


@cache
def catalogue(language: str) -> NullTranslations:
    """English for a language that we lack, and for any sentence that its catalogue lacks."""
    if language not in LANGUAGES or not catalogue_path(language).exists():
        return NullTranslations()
    compiled = BytesIO()
    with catalogue_path(language).open("rb") as source:
        write_mo(compiled, read_po(source, locale=language))
    compiled.seek(0)
    return Translations(compiled)
