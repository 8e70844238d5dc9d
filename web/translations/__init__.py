"""French, English and German."""

from web.translations.catalogues import LANGUAGES, catalogue

__all__ = ["LANGUAGES", "catalogue"]
