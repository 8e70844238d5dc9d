"""The data folder's games: opened once, then only appended to."""

import json
import logging
import sqlite3
import time
from collections.abc import Callable
from concurrent.futures import Future
from datetime import UTC, datetime
from pathlib import Path
from threading import Event, Lock, Thread
from typing import Any, NamedTuple, TypeVar

from filelock import FileLock, Timeout

from engine.errors import InputError, RefusedError
from engine.game.session import Step
from engine.game.state import Game
from engine.notation import Json
from engine.phrases import Phrase, say
from referee.journal import codec, database, recovery
from referee.journal.writer import Writer

BACKUP_SECONDS = 600
_DIGESTS = "digests"

Note = TypeVar("Note", int, Json)
log = logging.getLogger(__name__)

UNREADABLE = say("The saved games cannot be read: {cause}.")


class Answered(NamedTuple):
    """Kept with a step, so that a phone that repeats its request after a restart is not served twice."""

    request_id: str
    answer: Json


class Journal:
    def __init__(self, folder: Path, on_change: Callable[[], None] = lambda: None) -> None:
        """Raises `InputError` if the folder is in use or from a newer release. A bad disk only warns.

        `on_change` is called, on another thread, when `saved` changes.
        """
        self._folder, self._path = folder, folder / recovery.JOURNAL
        self._lock = _lock(folder)
        self.warning: Phrase | None = None
        self._is_usable = True
        try:
            self.warning = recovery.recover(folder)
        except InputError:
            self._lock.release()
            raise
        except (OSError, sqlite3.Error) as error:
            # Appending to what could not be read would mix two games.
            log.warning("Cannot open the saved games in %s (%s). This game will not be saved.", folder, error)
            self._is_usable = False
        self._is_first_step = True
        self._opened_at = None if self._lock.is_locked or not self._is_usable else self.last_steps()
        self._writer = Writer(self._path if self._is_usable else None, on_change, self._claim_folder)
        self._backing_up, self._closing, self._is_backed_up = Lock(), Event(), False
        self._backups = Thread(target=self._keep_backups, name="backups", daemon=True)
        self._backups.start()

    @property
    def saved(self) -> bool:
        return self._writer.saved

    def latest_game(self) -> tuple[list[Step], list[Answered]]:
        """With the game before it, since undo reaches over a rematch."""
        present = "SELECT game FROM steps ORDER BY id DESC LIMIT 1"
        first = f"SELECT min(id) FROM steps WHERE game IN (({present}), ({present}) - 1)"
        rows = self._rows(f"SELECT step FROM steps WHERE id >= ({first}) ORDER BY id")
        steps = [json.loads(step) for (step,) in rows]
        return list(codec.decode_steps(steps)), [
            Answered(*step["answered"]) for step in steps if step["answered"]
        ]

    def last_steps(self) -> dict[int, int]:
        """The id of each game's last step, by the game's number, oldest first."""
        return dict(self._rows("SELECT game, max(id) FROM steps GROUP BY game ORDER BY game"))

    def game(self, number: int) -> Game | None:
        rows = self._rows("SELECT step FROM steps WHERE game = ? ORDER BY id", number)
        return codec.decode_game(json.loads(step) for (step,) in rows) if rows else None

    def started(self, number: int) -> datetime | None:
        """When its first round was opened, by the wall clock. No checksum covers that."""
        query = "SELECT CAST(written AS REAL) FROM steps WHERE game = ? AND rounds > 0 ORDER BY id LIMIT 1"
        try:
            return datetime.fromtimestamp(self._rows(query, number)[0][0], UTC)
        except (IndexError, TypeError, ValueError, OverflowError, OSError):
            return None

    def append(self, step: Step, answered: Answered | None = None) -> Future[bool]:
        # A run begins with a whole game, so that it rests on no default of the release before.
        data = {**codec.encode_step(step, whole=self._is_first_step), "answered": answered}
        self._is_first_step = False
        game, text = step.after.number, json.dumps(data, separators=(",", ":")).encode()
        values = game, len(step.after.rounds), time.time(), text, database.checksum(game, text)
        done = self._writer.write(("INSERT INTO steps VALUES (NULL, ?, ?, ?, ?, ?)", values))
        self._is_backed_up = False
        return done

    def written(self) -> Future[bool]:
        """Done when all that was appended so far is on the disk, or has failed to get there."""
        return self._writer.write()

    def note(self, name: str, default: Note) -> Note:
        """No checksum covers a note, so one that is torn counts as missing."""
        try:
            value = json.loads(self._rows("SELECT CAST(value AS BLOB) FROM notes WHERE name = ?", name)[0][0])
        except (IndexError, TypeError, ValueError):
            return default
        return value if isinstance(value, type(default)) else default

    def set_note(self, name: str, value: int | Json) -> Future[bool]:
        return self._writer.write(("INSERT OR REPLACE INTO notes VALUES (?, ?)", (name, json.dumps(value))))

    def digests(self, version: int) -> Json:
        """What was worked out from past games. Empty if it is torn, or of another version."""
        note = self.note(_DIGESTS, {})
        is_sound = note.get("checksum") == database.checksum(version, json.dumps(note.get("games")).encode())
        return note["games"] if is_sound else {}

    def keep_digests(self, version: int, games: Json) -> None:
        checksum = database.checksum(version, json.dumps(games).encode())
        self.set_note(_DIGESTS, {"games": games, "checksum": checksum})

    def delete_games_before(self, number: int) -> None:
        steps = "DELETE FROM steps WHERE id <= (SELECT max(id) FROM steps WHERE game < ?)", (number,)
        if not self._writer.write(steps, ("DELETE FROM notes WHERE name = ?", (_DIGESTS,))).result():
            raise RefusedError("not_saved", say("The disk cannot be written to, so nothing is deleted yet."))
        self._back_up()

    def close(self) -> None:
        self._closing.set()
        self._backups.join()
        self.written().result()
        if not self._is_backed_up:
            self._back_up()
        self._writer.close()
        self._lock.release()

    def _claim_folder(self) -> None:
        """A folder that was read-only at the start is not locked, and another referee may have it now."""
        if self._opened_at is None:
            return
        self._folder.mkdir(parents=True, exist_ok=True)
        self._lock.acquire()
        if self.last_steps() != self._opened_at:
            self._lock.release()
            raise OSError("another referee has saved games here since this one started")
        self._opened_at = None

    def _rows(self, query: str, *values: object) -> list[Any]:
        if not (self._is_usable and self._path.exists()):
            return []
        try:
            with database.reading(self._path) as connection:
                has_tables = connection.execute("PRAGMA user_version").fetchone()[0]
                return connection.execute(query, values).fetchall() if has_tables else []
        except sqlite3.Error as error:
            raise RefusedError("unreadable_history", UNREADABLE.filled(cause=str(error))) from error

    def _keep_backups(self) -> None:
        while not self._closing.is_set():
            if not self._is_backed_up:
                self._back_up()
            self._closing.wait(BACKUP_SECONDS)

    def _back_up(self) -> None:
        if not (self._is_usable and self._path.exists()):
            return
        with self._backing_up:
            self._is_backed_up = True
            # Steps that are still on their way count as backed up from here, so they must be in the copy.
            if not self.written().result():
                self._is_backed_up = False
            try:
                recovery.back_up(self._folder)
            except (OSError, sqlite3.Error) as error:
                self._is_backed_up = False
                log.warning("Cannot back up the saved games (%s).", error)


def _lock(folder: Path) -> FileLock:
    if folder.exists() and not folder.is_dir():
        raise InputError("not_a_folder", f"{folder} is a file. Give a folder with --data.")
    lock = FileLock(folder / "referee.lock", timeout=0, thread_local=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        message = f"Another referee is using {folder}. Stop it, or give another folder with --data."
        raise InputError("data_in_use", message) from None
    except OSError:
        pass  # It is locked before the first write instead.
    return lock
