"""French, English and German. `python -m web.translations` brings the catalogues up to date."""

from web.translations.catalogues import LANGUAGES, catalogue, messages

__all__ = ["LANGUAGES", "catalogue", "messages"]
