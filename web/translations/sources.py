"""Every sentence that the source code can show to a player."""

from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_dir

ROOT = Path(__file__).parents[2]
PACKAGES = ("engine", "referee", "simulation", "vision", "web")

_METHODS = [("**.py", "python"), ("**.js", "javascript"), ("**.html", "jinja2.ext:babel_extract")]
_KEYWORDS = {"say": (1,), "say_count": (1, 2), "sayCount": (1, 2), "_": (1,)}


def collect() -> Catalog:
    found = Catalog()
    for package in PACKAGES:
        for file, _, message, comments, _ in extract_from_dir(
            ROOT / package, _METHODS, keywords=_KEYWORDS, comment_tags=["Translators:"]
        ):
            # No line numbers: they would change the catalogues with every edit.
            found.add(message, locations=[(f"{package}/{Path(file).as_posix()}", 0)], auto_comments=comments)
    return found
