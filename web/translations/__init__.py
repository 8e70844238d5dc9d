"""French, English and German. `python -m web.translations` brings the catalogues up to date.

`catalogues` reads the .po files, `sources` finds the sentences in the code, and `__main__` is that command.
"""

from web.translations.catalogues import LANGUAGES, catalogue, messages

__all__ = ["LANGUAGES", "catalogue", "messages"]
