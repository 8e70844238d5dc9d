"""The tracker at a live table: it runs on a worker, and is only given the frames that have changed."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Executor, Future
from dataclasses import replace
from typing import Any, NamedTuple

import cv2
import numpy as np

from calibration import BoardView
from engine.judging import Sighting
from engine.pieces import Robots
from referee.workers import Resident
from vision.tracking import Tracker
from vision.tracking.stillness import StillnessCheck
from vision.watching import Snapshot

MOST_WAITING = 6  # Frames for the tracker: 0.4 s, which evens out its slow frames.


class TrackedFrame(NamedTuple):
    sighting: Sighting
    view: BoardView
    image: np.ndarray | None
    """None if the frame looks like the one before."""


class _Queued(NamedTuple):
    time: float
    image: np.ndarray | None
    result: Future[tuple[Sighting, BoardView]] | None
    """None if the last sighting still holds."""


class LiveTracker:
    """Frames go in at `see`, and come out of `take` in order."""

    def __init__(self, worker: Executor) -> None:
        self._tracker = Resident[Tracker](worker)
        self._set_up: list[Future[Any]] = [worker.submit(_prepare_process)]
        self._queue: deque[_Queued] = deque()
        self._stillness: StillnessCheck | None = None
        self._last: TrackedFrame | None = None

    @property
    def waiting(self) -> int:
        return sum(queued.result is not None for queued in self._queue)

    @property
    def stirred_at(self) -> float:
        return self._stillness.stirred_at if self._stillness else -math.inf

    def start(self, start: Snapshot, robots: Robots, markers: Robots) -> None:
        """Track afresh, with a frame in which the robots stand on these cells as the background."""
        arguments = start.image, _without_caches(start.view), dict(robots), start.time, dict(markers)
        self._set_up.append(self._tracker.create(Tracker, *arguments))
        self._stillness = StillnessCheck(start.view)

    def stop(self) -> None:
        """Forget the frames that have not been taken."""
        self._queue.clear()
        self._set_up.clear()
        self._stillness = self._last = None

    def see(self, image: np.ndarray, time: float) -> bool:
        """False if the tracker is behind, and the frame was dropped."""
        assert self._stillness is not None
        if self.waiting >= MOST_WAITING:
            return False
        if self._stillness.needs_tracking(image, time):
            shown = image if self._stillness.stirred_at == time else None
            self._queue.append(_Queued(time, shown, self._tracker.call(_track, image, time)))
        else:
            self._queue.append(_Queued(time, None, None))
        return True

    def take(self) -> Iterator[TrackedFrame]:
        """The frames that are done. Raises what the tracker raised."""
        while self._set_up and self._set_up[0].done():
            self._set_up.pop(0).result()
        while self._queue and (self._queue[0].result is None or self._queue[0].result.done()):
            time, image, result = self._queue.popleft()
            last = self._last
            if result:
                sighting, view = result.result()
                # The same object again keeps the maps that a view caches.
                if last and np.array_equal(view.homography, last.view.homography):
                    view = last.view
            else:
                assert last is not None
                sighting, view = replace(last.sighting, time=time), last.view
            self._last = TrackedFrame(sighting, view, image)
            yield self._last


def _prepare_process() -> None:
    # OpenCV's own threads gain nothing on pictures this small, and would take the other workers' cores.
    cv2.setNumThreads(1)


def _track(tracker: Tracker, image: np.ndarray, time: float) -> tuple[Sighting, BoardView]:
    return tracker.track(image, time), _without_caches(tracker.view)


def _without_caches(view: BoardView) -> BoardView:
    return replace(view)
