"""Add the source's new sentences to each catalogue, drop those that are gone, and list what is to do."""

from babel.messages import Catalog
from babel.messages.pofile import write_po

from web.translations.catalogues import TRANSLATED, catalogue_path, read_catalogue
from web.translations.sources import collect


def update(language: str, sources: Catalog) -> list[str]:
    """Return the sentences that still lack a translation."""
    translated = read_catalogue(language)
    translated.update(sources, no_fuzzy_matching=True, update_creation_date=False)
    with catalogue_path(language).open("wb") as file:
        write_po(file, translated, width=0, ignore_obsolete=True, include_lineno=False, omit_header=False)
    return [str(m.id) for m in translated if not (all(m.string or [""]) if m.pluralizable else m.string)]


def main() -> int:
    sources = collect()
    missing = [
        f"{language}.po lacks: {text}" for language in TRANSLATED for text in update(language, sources)
    ]
    print("\n".join(missing) or "The catalogues are complete.")
    return 1 if missing else 0


if __name__ == "__main__":
    raise SystemExit(main())
