"""The frames of a showing, unmarked, and cropped to the board and its margin."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np

from calibration import BoardView
from engine.judging import Sighting
from engine.pieces import SIZE
from vision.tracking.top_view import MARGIN

_CELL_PIXELS = 30  # At most. Reading needs 25, and the tracker's close-ups 20.
_JPEG_QUALITY = 80  # About 60 kB a frame.
_EDGE = np.linspace(-MARGIN, SIZE + MARGIN, 7)  # Several points a side, since the lens bends it.
_OUTLINE = [
    *((x, _EDGE[0]) for x in _EDGE),
    *((_EDGE[-1], y) for y in _EDGE),
    *((x, _EDGE[-1]) for x in _EDGE[::-1]),
    *((_EDGE[0], y) for y in _EDGE[::-1]),
]


class Crop:
    """Cuts out what the tracker looks at: the board and 11 cm round it. All else is black."""

    def __init__(
        self, view: BoardView, cell_pixels: int = _CELL_PIXELS, quality: int = _JPEG_QUALITY
    ) -> None:
        self._quality = quality
        outline = np.nan_to_num(view.to_image(_OUTLINE)).clip(-1e4, 1e4)
        self._corner = np.clip(outline.min(axis=0), 0, np.array(view.size) - 1).astype(int)
        far = np.clip(outline.max(axis=0), self._corner + 1, view.size).astype(int)
        self._part = slice(self._corner[1], far[1]), slice(self._corner[0], far[0])
        self._full_size = tuple((far - self._corner).tolist())
        self._factor = min(1.0, cell_pixels / view.cell_pixels)
        small = self.view_of(view)
        self._mask = np.zeros(small.size[::-1], np.uint8)
        cv2.fillPoly(self._mask, [np.rint((outline - self._corner) * self._factor).astype(np.int32)], 255)

    def view_of(self, view: BoardView) -> BoardView:
        """Where the board is in the cropped picture."""
        x, y = self._corner
        lens = replace(view.lens, centre=(float(view.lens.centre[0] - x), float(view.lens.centre[1] - y)))
        homography = np.array([[1, 0, -x], [0, 1, -y], [0, 0, 1]]) @ view.homography
        return replace(view, homography=homography, lens=lens, size=self._full_size).scaled(self._factor)

    def jpeg(self, image: np.ndarray) -> bytes:
        # Linear shrinking is many times quicker, and skips no pixel down to a half.
        method = cv2.INTER_LINEAR if self._factor >= 0.5 else cv2.INTER_AREA
        small = cv2.resize(image[self._part], self._mask.shape[::-1], interpolation=method)
        small = cv2.copyTo(small, self._mask)
        return cv2.imencode(".jpg", small, (cv2.IMWRITE_JPEG_QUALITY, self._quality))[1].tobytes()


@dataclass(eq=False)
class Picture:
    """One cropped frame."""

    view: BoardView
    jpeg: bytes = b""
    """Empty until a worker has encoded it."""

    def decode(self) -> np.ndarray:
        return cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR)


class RecordedFrame(NamedTuple):
    sighting: Sighting
    picture: Picture | None
    """The same object while nothing stirs. None if it was not kept."""


class Footage(NamedTuple):
    background: Picture
    """The robots on their starts, with no hand."""
    frames: tuple[tuple[float, Picture], ...]
    """With their capture times."""

    @property
    def size(self) -> int:
        """In bytes."""
        return sum(len(picture.jpeg) for picture in {picture for _, picture in self.frames})
