"""Reading a bounded part of a file, and text in the encodings that editors save it in."""

import json
import logging
from contextlib import suppress
from pathlib import Path

from bs4.dammit import UnicodeDammit

from referee.files.errors import unreadable

logging.getLogger("bs4").setLevel(logging.ERROR)  # It warns of every empty file.


def decode_text(content: bytes) -> str:
    """UTF-8, UTF-16, UTF-32 or Windows' Western code page, with any byte order mark removed.

    The encodings are tried in a fixed order. Libraries that go by statistics misread short files.
    """
    encodings = [json.detect_encoding(content), "cp1252", "latin-1"]
    return UnicodeDammit(content, user_encodings=encodings).unicode_markup or ""


def read_limited(path: str | Path, most_bytes: int) -> bytes:
    """Up to one byte more than `most_bytes`, so that the caller can tell a file that is too large."""
    try:
        with Path(path).open("rb") as file:
            return file.read(most_bytes + 1)
    except OSError as error:
        raise unreadable(error) from error


def first_bytes(path: str | Path, count: int) -> bytes:
    """Empty unless it is a plain file that can be read. A pipe would lose what the next reader needs."""
    with suppress(OSError, ValueError):
        if Path(path).is_file():
            with Path(path).open("rb") as file:
                return file.read(count)
    return b""
