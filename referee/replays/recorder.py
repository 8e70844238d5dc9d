"""Keeps the latest frames of a round in memory, and cuts each showing's record out of them."""

import math
from bisect import bisect_left
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future

import numpy as np

from calibration import BoardView
from engine.game.expectation import Watch
from engine.judging import Sighting
from engine.showings import Showing
from referee.replays.archive import RecordedShowing
from referee.replays.footage import Crop, Footage, Picture, RecordedFrame
from vision.watching import Snapshot

MOST_PICTURE_BYTES = 20_000_000  # About 22 s of a moving hand. A longer showing loses every other frame.
MOST_FRAMES = 9_000  # Ten minutes. A longer showing loses its beginning.

_KEPT_SECONDS = 120.0  # Of frames before a showing, as a corrected round may be judged again that far back.
_REPORTING_DELAY = 8.0  # Seconds of pictures that are kept for a showing that is not yet known to have begun.
_PICTURES_LEAD = 2.0  # Seconds before a showing at which its footage begins.
_SIGHTINGS_LEAD = 4.0  # Seconds before a showing at which its export begins.
_MOST_ENCODING = 6  # Frames that may wait for the worker.
_TRIM_SECONDS = 1.0  # Between two looks at the limits.


class ShowingRecorder:
    """It belongs to the frame loop's thread. Pictures are encoded on `worker`."""

    def __init__(self, worker: Executor, keep: Callable[[RecordedShowing], None]) -> None:
        self._worker, self._keep = worker, keep
        self._frames: list[RecordedFrame] = []
        self._encoding: deque[Future[None]] = deque()
        self._crop: Crop | None = None
        self._views: tuple[BoardView, BoardView] | None = None
        """The latest view, and that view cropped."""
        self._background: Picture | None = None
        self._picture: Picture | None = None
        self._open: RecordedShowing | None = None
        self._trimmed_at = -math.inf

    def start(self, start: Snapshot) -> None:
        """The tracker has started afresh from this frame."""
        self._crop, self._views = Crop(start.view), None
        self._background = self._picture = self._encode(start.image, start.view)

    def add_frame(self, sighting: Sighting, view: BoardView, image: np.ndarray | None) -> None:
        """`image` is None if the frame looks like the one before."""
        while self._encoding and self._encoding[0].done():
            self._encoding.popleft().result()
        if image is not None:
            self._picture = self._encode(image, view) if len(self._encoding) < _MOST_ENCODING else None
        self._frames.append(RecordedFrame(sighting, self._picture))
        if abs(sighting.time - self._trimmed_at) >= _TRIM_SECONDS:
            self._trimmed_at = sighting.time
            self._trim(sighting.time)

    def update(self, watch: Watch, showing: Showing, *, is_broken_off: bool = False) -> None:
        """Pass the showing to `keep`, with all that was recorded of it so far."""
        known = self._open if self._open and self._open.showing.id == showing.id else None
        counts = known.counts if known else ()
        if not known or len(showing.moves) != len(known.showing.moves):
            counts += ((showing.moved_at, len(showing.moves)),)
        sightings = tuple(frame.sighting for frame in self._since(showing.begun_at - _SIGHTINGS_LEAD))
        footage = self._footage(watch, showing.begun_at - _PICTURES_LEAD)
        record = RecordedShowing(watch, showing, sightings, footage, counts, is_broken_off)
        self._open = None if showing.end else record
        self._keep(record)

    def _encode(self, image: np.ndarray, view: BoardView) -> Picture:
        crop = self._crop
        assert crop is not None
        if self._views is None or self._views[0] is not view:
            self._views = view, crop.view_of(view)
        picture = Picture(self._views[1])

        def encode() -> None:
            picture.jpeg = crop.jpeg(image)

        self._encoding.append(self._worker.submit(encode))
        return picture

    def _index_of(self, time: float) -> int:
        return bisect_left(self._frames, time, key=lambda frame: frame.sighting.time)

    def _since(self, time: float) -> list[RecordedFrame]:
        return self._frames[self._index_of(time) :]

    def _footage(self, watch: Watch, begins_at: float) -> Footage | None:
        frames = [(sighting.time, picture) for sighting, picture in self._since(begins_at) if picture]
        if not frames or self._background is None:
            return None
        size = frames[0][1].view.size
        earlier = reversed(self._frames[: self._index_of(begins_at) + 1])
        clear = (p for sighting, p in earlier if p and p.view.size == size and _shows_start(sighting, watch))
        background = next(clear, self._background if self._background.view.size == size else frames[0][1])
        return Footage(background, tuple(frame for frame in frames if frame[1].view.size == size))

    def _trim(self, now: float) -> None:
        begun_at = self._open.showing.begun_at if self._open else now - _REPORTING_DELAY
        first = self._index_of(min(now - _KEPT_SECONDS, begun_at - _SIGHTINGS_LEAD))
        del self._frames[: max(first, len(self._frames) - MOST_FRAMES)]
        pictures = list(dict.fromkeys(frame.picture for frame in self._frames if frame.picture))
        excess = sum(len(picture.jpeg) for picture in pictures) - MOST_PICTURE_BYTES
        if excess <= 0:
            return
        needed = {frame.picture for frame in self._since(begun_at - _PICTURES_LEAD)}
        dropped = {picture for picture in pictures if picture not in needed} or set(pictures[1:-1:2])
        self._frames = [f._replace(picture=None) if f.picture in dropped else f for f in self._frames]


def _shows_start(sighting: Sighting, watch: Watch) -> bool:
    seen = {seen_robot.robot: (int(seen_robot.x), int(seen_robot.y)) for seen_robot in sighting.robots}
    return not sighting.hands and seen == watch.puzzle.robots
