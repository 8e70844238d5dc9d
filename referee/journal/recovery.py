"""The backup, and choosing what to open after a power cut. A damaged file is set aside, never deleted."""

import os
import shutil
import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path

from engine.phrases import Phrase, say
from referee.journal.database import last_sound_step, reading

JOURNAL = "journal.sqlite"
BACKUP = "journal-backup.sqlite"


def recover(folder: Path) -> Phrase | None:
    """Leave a sound journal, or none, in the folder, and say what had to be done."""
    journal, backup = folder / JOURNAL, folder / BACKUP
    newest, backed_up = last_sound_step(journal), last_sound_step(backup)
    if backed_up is None:
        _set_aside(backup)
    if newest is not None and newest >= (backed_up or 0):
        return None
    place = _set_aside(journal)
    if not backed_up:
        return say(
            "The saved games were damaged and there was no backup. They are kept in {place}.", place=place
        )
    draft = folder / f"{JOURNAL}.new"
    shutil.copyfile(backup, draft)
    _put_in_place(draft, journal)
    return say(
        "The saved games were damaged, so the last backup is used. They are kept in {place}.", place=place
    )


def _set_aside(path: Path) -> str:
    aside = next(place for n in count(1) if not (place := path.parent / f"damaged-{n}").exists())
    aside.mkdir()
    # The log goes first: a cut in between must not leave it to be replayed into another file.
    for part in (path.with_name(path.name + suffix) for suffix in ("-wal", "-shm", "-journal", "")):
        if part.exists():
            part.rename(aside / part.name)
    return aside.name


def back_up(folder: Path) -> None:
    """Replace the backup with a copy that has been checked. Raises `OSError` or `sqlite3.Error`."""
    draft = folder / f"{BACKUP}.new"
    draft.unlink(missing_ok=True)
    try:
        with reading(folder / JOURNAL) as source, closing(sqlite3.connect(draft)) as copy:
            copy.execute("PRAGMA journal_mode = OFF")
            source.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
        if last_sound_step(draft):
            _put_in_place(draft, folder / BACKUP)
    finally:
        draft.unlink(missing_ok=True)


def _put_in_place(draft: Path, path: Path) -> None:
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    draft.replace(path)
