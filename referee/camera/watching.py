"""The watcher at a live table: it runs on a worker, so that frames reach the tracker without waiting."""

import math
from collections.abc import Callable, Mapping
from concurrent.futures import Executor, Future
from typing import NamedTuple

from calibration import BoardView
from engine.board import Face
from engine.errors import InputError
from engine.faces import FACES
from engine.game.expectation import Expectation
from engine.sightings import TableSeen
from hardware.cameras import Frame
from referee.camera.corners import Corners
from vision.watching import Findings, Snapshot, Watcher
from vision.watching.chip_memory import ChipMemory

_INTERVAL = 0.095  # Seconds between watched frames. A table is at rest only after several.
_INTERVAL_AT_REST = 0.45  # Seconds, while nothing has moved. Turning up a chip takes longer.


class TableState(NamedTuple):
    """What `Watcher`'s attributes of the same names were after its latest frame."""

    view: BoardView | None = None
    findings: Findings | None = None
    last_rest: Snapshot | None = None
    is_at_rest: bool = False
    refusal: InputError | None = None


class LiveWatcher:
    """Frames go in at `see`, and reports come out of `take`. One frame at a time, and none waits."""

    def __init__(
        self, worker: Executor, reader: Executor, faces: Callable[[], Mapping[str, Face]] = lambda: FACES
    ) -> None:
        """`reader` runs the surveys."""
        self._worker, self._reader, self._faces = worker, reader, faces
        self._chips = ChipMemory()
        self._expectation = Expectation()
        self.restart(None)

    @property
    def is_busy(self) -> bool:
        return self._task is not None

    def restart(self, corners: Corners | None) -> None:
        """Look for the board afresh, first at these corners."""
        self.state = TableState()
        self._watcher = Watcher(self._reader, self._faces, corners)
        self._task: Future[tuple[list[TableSeen], TableState]] | None = None
        self._told: Expectation | None = None
        self._watched_at = -math.inf

    def expect(self, expectation: Expectation) -> None:
        self._expectation, watch, findings = expectation, expectation.watch, self.state.findings
        self._chips.pile = expectation.pile
        if watch and findings:
            chips = {target.cell: target.chip for target in watch.puzzle.board.targets}
            if chip := chips.get(watch.puzzle.goal.cell):
                self._chips.learn(watch.round, chip, findings.reading)

    def see(self, frame: Frame) -> None:
        is_idle = self.state.is_at_rest and self._told is self._expectation
        is_due = frame.time - self._watched_at >= (_INTERVAL_AT_REST if is_idle else _INTERVAL)
        if self._task or (self.state.view and not is_due):
            return
        if self._told is not self._expectation:
            self._told, self._watcher.prior = self._expectation, self._chips.prior
            self._watcher.expect(self._expectation.board)
        self._watched_at, self._task = frame.time, self._worker.submit(_watch, self._watcher, frame)

    def take(self) -> list[TableSeen]:
        """Bring `state` up to date. Raises what the watcher raised."""
        if not (self._task and self._task.done()):
            return []
        task, self._task = self._task, None
        reports, self.state = task.result()
        return reports


def _watch(watcher: Watcher, frame: Frame) -> tuple[list[TableSeen], TableState]:
    reports = watcher.see(frame.image, frame.time)
    state = TableState(watcher.view, watcher.findings, watcher.last_rest, watcher.is_at_rest, watcher.refusal)
    return reports, state
