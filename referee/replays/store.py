"""A folder of replays, exports or reports within a budget. The last few stay in memory if the disk fails."""

import io
import logging
import re
import shutil
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from threading import Event, Lock
from typing import BinaryIO

BUDGET_BYTES = 200_000_000  # Some hundreds of showings.
KEEP_FREE_BYTES = 100_000_000  # Left on the disk for the journal, which matters more.
KEPT_IN_MEMORY = 6  # Files, while the disk fails: the replays and exports of three showings.

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,79}\.[a-z.]{1,12}")

log = logging.getLogger(__name__)


class ReplayStore:
    """Files by name. The oldest make way for the newest."""

    def __init__(
        self, folder: Path, budget: int = BUDGET_BYTES, kept_in_memory: int = KEPT_IN_MEMORY
    ) -> None:
        self._folder, self._budget, self._kept_in_memory = folder, budget, kept_in_memory
        self._unsaved: dict[str, bytes] = {}
        self._coming: dict[str, Event] = {}
        self._lock = Lock()
        self.failing = False
        """Whether the last file could not be written."""

    def put(self, name: str, content: bytes) -> None:
        if not _NAME.fullmatch(name):
            raise ValueError(f"{name!r} is not safe as a file name.")
        draft = self._folder / f"{name}.part"
        with self._lock:
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
                self._make_room(len(content))
                draft.write_bytes(content)
                draft.replace(self._folder / name)
            except OSError as error:
                log.warning("%s cannot be saved: %s", name, error)
                with suppress(OSError):
                    draft.unlink()
                self._unsaved.pop(name, None)
                newest_first = [(name, content), *self._unsaved.items()]
                self._unsaved = dict(newest_first[: self._kept_in_memory])
                self.failing = True
            else:
                self._unsaved.pop(name, None)
                self.failing = False

    def announce(self, stem: str) -> None:
        """Say that files with this name before their first dot are on their way, until `complete`."""
        self._coming.setdefault(stem, Event())

    def complete(self, stem: str) -> None:
        self._coming.pop(stem, Event()).set()

    def get(self, name: str, timeout: float = 0) -> bytes | None:
        """Wait up to `timeout` seconds for a file that is on its way."""
        if coming := self._coming.get(name.split(".")[0]):
            coming.wait(timeout)
        if file := self.open(name):
            with file, suppress(OSError):
                return file.read() or None  # A power cut can leave a new file empty.
        return None

    def open(self, name: str) -> BinaryIO | None:
        if content := self._unsaved.get(name):
            return io.BytesIO(content)
        try:
            return (self._folder / name).open("rb") if _NAME.fullmatch(name) else None
        except OSError:
            return None

    def keep(self, stems: Collection[str]) -> None:
        """Delete every file whose name, up to its first dot, is not among these."""
        with self._lock, suppress(OSError):
            self._unsaved = {
                name: kept for name, kept in self._unsaved.items() if name.split(".")[0] in stems
            }
            for path in self._folder.iterdir():
                if path.name.split(".")[0] not in stems:
                    path.unlink()

    def _make_room(self, needed: int) -> None:
        files = sorted(
            (path.stat().st_mtime_ns, path.stat().st_size, path) for path in self._folder.iterdir()
        )
        used = sum(size for _, size, _ in files)
        allowed = min(self._budget, used + shutil.disk_usage(self._folder).free - KEEP_FREE_BYTES)
        if needed > allowed:
            raise OSError("The disk is nearly full.")
        for _, size, path in files:
            if used + needed <= allowed:
                break
            path.unlink()
            used -= size
