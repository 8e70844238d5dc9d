"""The records of the latest showings, from which replays, exports and reports are made."""

import logging
import math
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from threading import Lock

from engine.game.expectation import Call, Watch
from engine.judging import Sighting
from engine.showings import Showing, is_tidying
from engine.verdict import Verdict
from referee.files.tries import SUFFIX, Doubt, RecordedTry, try_bytes
from referee.replays.drawing import replay_webp
from referee.replays.footage import Footage
from referee.replays.store import ReplayStore

MOST_FOOTAGE_BYTES = 40_000_000  # In memory: the last three or four showings.
MOST_RECORDS = 12  # Two rounds of a large table.
_CLOSING_SECONDS = 1.0  # For which replays are still drawn in full when the referee stops.
_WAIT_SECONDS = 10.0  # A page asks for the replay as soon as it hears the verdict, before it is made.

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class RecordedShowing:
    """All that is known of one showing. Times are the camera's."""

    watch: Watch
    showing: Showing
    sightings: tuple[Sighting, ...]
    footage: Footage | None
    counts: tuple[tuple[float, int], ...]
    """From each time on, how many moves had been made."""
    is_broken_off: bool = False
    call: Call | None = None

    @property
    def verdict(self) -> Verdict | None:
        return self.call.verdict if self.call else self.showing.verdict

    def exported(self) -> RecordedTry:
        doubt = Doubt.END if self.is_broken_off else None
        doubt = Doubt.START if self.call and self.call.start_in_doubt else doubt
        puzzle, rules, bid = self.watch.puzzle, self.watch.rules, self.call.bid if self.call else None
        return RecordedTry(
            puzzle, rules, bid, self.sightings, self.verdict, doubt, begun_at=self.showing.begun_at
        )


class ShowingArchive:
    """Saves a showing's replay and export when it ends, and when the game's call appears or changes.

    Every method may be called from any thread.
    """

    def __init__(
        self,
        store: ReplayStore,
        worker: Executor,
        on_saved: Callable[[RecordedShowing], None] = lambda _: None,
    ) -> None:
        """`on_saved` is called on the worker, after a showing's files have been saved."""
        self.store, self._worker, self._on_saved = store, worker, on_saved
        self._records: dict[str, RecordedShowing] = {}
        self._calls: Mapping[str, Call] = {}
        self._unsaved: dict[str, None] = {}
        """The ids that are to be saved, in order. Each has a task on the worker."""
        self._lock = Lock()
        self._deadline = math.inf

    def get(self, showing_id: str) -> RecordedShowing | None:
        return self._records.get(showing_id)

    def replay(self, showing_id: str) -> bytes | None:
        return self.store.get(f"{showing_id}.webp", _WAIT_SECONDS)

    def exported_try(self, showing_id: str) -> bytes | None:
        return self.store.get(showing_id + SUFFIX, _WAIT_SECONDS)

    def put(self, record: RecordedShowing) -> None:
        showing = record.showing
        with self._lock:
            known = self._records.pop(showing.id, None)
            call = self._calls.get(showing.id) or (known.call if known else None)
            self._records[showing.id] = replace(record, call=call)
            if known is None:
                self.store.announce(showing.id)
            self._forget_oldest()
        if showing.end:
            self._save_soon(showing.id)

    def label(self, calls: Mapping[str, Call]) -> None:
        """Take what the game has made of the showings."""
        with self._lock:
            self._calls = calls
            changed = [
                key for key, record in self._records.items() if calls.get(key, record.call) != record.call
            ]
            self._records |= {key: replace(self._records[key], call=calls[key]) for key in changed}
        for showing_id in changed:
            self._save_soon(showing_id)

    def keep(self, showing_ids: set[str]) -> None:
        """Delete all other showings that have ended, and their files."""
        with self._lock:
            for key, record in list(self._records.items()):
                if record.showing.end and key not in showing_ids:
                    self._forget(key)
        self.store.keep(showing_ids)

    def close(self) -> None:
        """Save what is unsaved, if need be with a short replay, and stop the worker."""
        self._deadline = time.monotonic() + _CLOSING_SECONDS
        self._worker.shutdown()

    def _has_time(self) -> bool:
        return time.monotonic() < self._deadline

    def _forget(self, showing_id: str) -> None:
        del self._records[showing_id]
        self._unsaved.pop(showing_id, None)
        self.store.complete(showing_id)

    def _forget_oldest(self) -> None:
        """Showings that were no try go first, and the newest never."""
        older = sorted(list(self._records)[:-1], key=lambda key: self._records[key].call is not None)
        if len(self._records) > MOST_RECORDS:
            self._forget(older.pop(0))
        sizes = {key: record.footage.size if record.footage else 0 for key, record in self._records.items()}
        for key in older:
            if sum(sizes.values()) > MOST_FOOTAGE_BYTES:
                self._records[key], sizes[key] = replace(self._records[key], footage=None), 0

    def _save_soon(self, showing_id: str) -> None:
        with self._lock:
            self.store.announce(showing_id)
            self._unsaved[showing_id] = None
        self._worker.submit(self._save_newest)

    def _save_newest(self) -> None:
        """That is the one that the table is waiting for."""
        with self._lock:
            record = self._records.get(self._unsaved.popitem()[0]) if self._unsaved else None
        if record is None:
            return
        try:
            self._save(record)
        except Exception:
            log.exception("A replay could not be made.")
        with self._lock:
            if record.showing.id not in self._unsaved:
                self.store.complete(record.showing.id)

    def _save(self, record: RecordedShowing) -> None:
        showing, puzzle = record.showing, record.watch.puzzle
        if record.call is None and is_tidying(showing, puzzle):
            return
        self.store.put(showing.id + SUFFIX, try_bytes(record.exported()))
        if record.footage:
            webp = replay_webp(
                record.footage, puzzle, showing.moves, record.counts, record.verdict, self._has_time
            )
            self.store.put(f"{showing.id}.webp", webp)
        self._on_saved(record)
