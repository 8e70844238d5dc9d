"""The frame loop: it takes each frame to the watcher and to the round's follower, and tells the game."""

from __future__ import annotations

import logging
import math
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from gettext import NullTranslations
from pathlib import Path
from threading import Event, Thread

import numpy as np

from engine.board import Face
from engine.errors import InputError
from engine.faces import FACES
from engine.game.events import CameraChanged, CameraEvent, SurroundingsChanged
from engine.game.expectation import Expectation
from engine.judging import JUDGED_RATE
from engine.phrases import ENGLISH, Phrase
from hardware.cameras import Camera, CameraState, Frame, FrameThinner
from referee.camera import status
from referee.camera.clock import CaptureClock
from referee.camera.corners import Corners, checked_corners, load_corners, save_corners
from referee.camera.following import RoundFollower
from referee.camera.judging import LiveJudge
from referee.camera.live_view import LiveView
from referee.camera.pace import Pace
from referee.camera.status import Status
from referee.camera.tracking import LiveTracker
from referee.camera.watching import LiveWatcher
from referee.replays.archive import ShowingArchive
from referee.replays.recorder import ShowingRecorder
from referee.replays.store import ReplayStore
from referee.workers import start_worker
from vision.watching import Findings

WARNING_SECONDS = 30.0  # For which a fault or slowness is shown after it was last noticed.

_FRAME_WAIT = 0.25  # Seconds, after which requests are heeded although no frame has come.
_RESULT_WAIT = 0.015  # Seconds between looks at the workers while they are busy.
_CAMERA_HELD = 0.002  # Seconds between those looks while the camera waits for them.
_STILL_AFTER = 2.0  # Seconds since a frame last differed.
_PAUSE_AT_REST = 0.08  # Seconds between frames while nothing stirs, since each one taken is a copy.
_PAUSE_AFTER_FAULT = 1.0  # Seconds.
_USUAL_INTERVAL = 1 / 15  # Seconds. A step that takes longer misses frames.

log = logging.getLogger(__name__)


class FrameLoop:
    """`step` belongs to one thread, which `start` provides. All else may be called from any thread."""

    def __init__(
        self,
        camera: Camera,
        report: Callable[[CameraEvent], None],
        data_folder: Path,
        store: ReplayStore,
        *,
        archive: ShowingArchive | None = None,
        faces: Callable[[], Mapping[str, Face]] = lambda: FACES,
        workers: Callable[[str], Executor] = start_worker,
        clock: Callable[[], float] = time.monotonic,
        own_clock: bool = False,
    ) -> None:
        """`clock` is the game's. A camera with its `own_clock` is not on it, and waits for a slow referee.

        Showings are recorded only for an `archive`.
        """
        self.status = Status(str(CameraState.STARTING))
        self.corners: Corners | None = None
        """Where the board is now, or where it was said to be."""
        self._camera, self._report, self._folder, self._store = camera, report, data_folder, store
        self._clock, self._own_clock = clock, own_clock
        self._workers = {
            job: workers(job) for job in ("tracking", "judging", "watching", "reading", "recording")
        }
        self._capture_clock = CaptureClock(clock, own_clock)
        self._follower = RoundFollower(
            LiveTracker(self._workers["tracking"]),
            LiveJudge(self._workers["judging"]),
            ShowingRecorder(self._workers["recording"], archive.put) if archive else None,
            report,
            self._capture_clock,
        )
        self._corners_warning: Phrase | None = None
        self._dragged: Corners | None = None
        try:
            self._dragged = load_corners(data_folder)
        except InputError as error:
            self._corners_warning = error.phrase
        self._wanted = self._expected = Expectation()
        self._watcher = LiveWatcher(self._workers["watching"], self._workers["reading"], faces)
        self._start_afresh = True
        self._frame: Frame | None = None
        self._sees_board = False
        self._followed_at = self._fault_at = self._resume_at = -math.inf
        self._thinner = FrameThinner(JUDGED_RATE)
        self._pace = Pace()
        self._published: object = None
        self._live_view = LiveView()
        self._stopping = Event()
        self._thread = Thread(target=self._run, name="frame loop", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Cut the open showing, and wait for no backlog. The camera stays open."""
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join()
        self._follower.break_off()
        for worker in self._workers.values():
            worker.shutdown()

    def expect(self, expectation: Expectation) -> None:
        if expectation != self._wanted:
            self._wanted = expectation

    @property
    def is_slow(self) -> bool:
        return status.TOO_SLOW in self.status.advice

    @property
    def findings(self) -> Findings | None:
        """The latest reading of the table at rest."""
        return self._watcher.state.findings

    @property
    def manual(self) -> bool:
        return self._dragged is not None

    def set_corners(self, corners: object) -> None:
        """Take fractions of the picture, or None to have the board found again. Raises `InputError`."""
        self._dragged = None if corners is None else checked_corners(corners)
        self._start_afresh = True
        self._corners_warning = None
        try:
            save_corners(self._folder, self._dragged)
        except OSError as error:
            log.warning("The corners could not be saved: %s", error)
            self._corners_warning = status.CORNERS_UNSAVED
        self.corners = self._dragged
        self._report(SurroundingsChanged())

    def view_jpeg(self, translations: NullTranslations = ENGLISH) -> bytes | None:
        """The newest frame, with the reading drawn over it while that holds."""
        frame = self._frame
        return self._live_view.jpeg(frame, self._watcher.state, translations) if frame else None

    def step(self, timeout: float = 0) -> None:
        """Deal with the next frame, if one comes within `timeout` seconds. A fault is shown, not raised."""
        try:
            frame = self._next_frame(timeout)
            begun, dropped, followed_at = self._clock(), self._follower.dropped, self._followed_at
            if self._frame and self._camera.status.state is not CameraState.LIVE:
                self._frame, self._start_afresh = None, True
            self._heed_requests()
            if frame and begun >= self._resume_at:
                self._frame = frame
                self._see(frame)
            self._collect()
            missed = 0 if self._own_clock else int((self._clock() - begun) / _USUAL_INTERVAL)
            dropped = self._follower.dropped - dropped
            self._pace.count(begun, self._followed_at != followed_at and not dropped, dropped + missed)
        except Exception:
            self._note_fault()
            self._start_afresh, self._resume_at = True, self._clock() + _PAUSE_AFTER_FAULT
            self._stopping.wait(timeout)
        try:
            self._publish()
        except Exception:
            self._note_fault()
            self.status, self._start_afresh = Status("failed", (status.FAULT,)), True
            self._published = None

    def _run(self) -> None:
        while not self._stopping.is_set():
            self.step(_RESULT_WAIT if self._follower.is_busy or self._watcher.is_busy else _FRAME_WAIT)
            if self._is_idle:
                self._stopping.wait(_PAUSE_AT_REST)

    @property
    def _is_idle(self) -> bool:
        """The first frame that differs ends this at once."""
        is_still = (
            self._watcher.state.is_at_rest and self._followed_at - self._follower.stirred_at > _STILL_AFTER
        )
        return is_still and not self._own_clock

    def _next_frame(self, timeout: float) -> Frame | None:
        if self._own_clock and (self._follower.is_behind or self._watcher.is_busy):
            self._stopping.wait(min(timeout, _CAMERA_HELD))
            return None
        return self._camera.next_frame(timeout)

    def _heed_requests(self) -> None:
        wanted, is_fresh = self._wanted, self._start_afresh
        if is_fresh:
            self._start_afresh = False
            self._watcher.restart(self._dragged)
            self._thinner = FrameThinner(JUDGED_RATE)
            self._follower.break_off()
        if wanted is not self._expected or is_fresh:
            self._expected = wanted
            self._watcher.expect(wanted)
            self._follower.follow(wanted.watch)

    def _see(self, frame: Frame) -> None:
        self._capture_clock.note_frame(frame.time)
        if not self._thinner.keeps(frame.time):
            return
        self._followed_at, table = frame.time, self._watcher.state
        if table.view and table.view.size == frame.image.shape[1::-1]:
            self._follower.see(frame, table)
        else:
            self._follower.break_off()
        self._watcher.see(frame)

    def _collect(self) -> None:
        self._follower.collect()
        for seen in self._watcher.take():
            self._publish()  # The game must first hear that the board is seen.
            self._report(seen)

    def _note_fault(self) -> None:
        """Call it while an exception is handled."""
        if self._clock() - self._fault_at > WARNING_SECONDS and not self._stopping.is_set():
            self._fault_at = self._clock()
            log.exception("Vision failed, and starts again.")

    def _publish(self) -> None:
        table, camera = self._watcher.state, self._camera.status.state
        view = table.view
        sees_board = view is not None and camera is CameraState.LIVE
        if sees_board != self._sees_board:
            self._sees_board = sees_board
            self._report(CameraChanged(sees_board))
        warnings = [self._corners_warning] if self._corners_warning else []
        warnings += [status.FAULT] if self._clock() - self._fault_at <= WARNING_SECONDS else []
        warnings += [status.REPLAYS_UNSAVED] if self._store.failing else []
        warnings += [status.TOO_SLOW] if self._clock() - self._pace.slow_at <= WARNING_SECONDS else []
        warnings += [status.DIM] if self._camera.status.is_dim else []
        causes = camera, sees_board, table.findings, table.refusal, warnings, self._dragged
        if causes == self._published:
            return
        self._published = causes
        now, corners = status.describe(camera, table, warnings), self._dragged
        if table.findings and view:
            # As of the last reading, so that a shaking camera does not keep every page busy.
            read = table.findings.reading.view
            corners = tuple(
                (x, y) for x, y in np.round((read.unmirrored().corners + 0.5) / read.size, 3).tolist()
            )
        if (now, corners) != (self.status, self.corners):
            self.status, self.corners = now, corners
            self._report(SurroundingsChanged())
