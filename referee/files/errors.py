"""The errors for a file that cannot be read or written, which name the system's reason."""

from collections.abc import Iterator
from contextlib import contextmanager

from engine.errors import InputError
from engine.phrases import Phrase, say

EMPTY_FILE = say("The file is empty.")


def unreadable(error: Exception) -> InputError:
    reason = getattr(error, "strerror", None) or error
    return InputError("unreadable_file", say("The file cannot be read: {reason}.", reason=str(reason)))


def unwritable(path: object, error: OSError) -> Phrase:
    return say("{file} cannot be written: {reason}.", file=str(path), reason=str(error.strerror))


@contextmanager
def writing(path: object, code: str = "not_saved") -> Iterator[None]:
    """Turn an `OSError` inside the block into an `InputError`."""
    try:
        yield
    except OSError as error:
        raise InputError(code, unwritable(path, error)) from error
