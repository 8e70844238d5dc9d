"""Notice that the room has changed since the camera's settings were locked.

A lamp changes most of the picture and stays; an arm changes a part and moves. So only the middle square is
watched, where the board lies, in tiles, and a change counts once most tiles agree and have come to rest.
"""

from dataclasses import dataclass
from enum import Enum, auto

import cv2
import numpy as np

from hardware.cameras.camera import Image

_TILES = 8  # On a side.
_AGREEING_SHARE = 0.7  # Of the tiles.
_BRIGHTNESS_RATIO = 1.18  # Of pixel values, which is about half a stop of light.
_DRASTIC_RATIO = 1.8  # Of pixel values: the picture is of no use.
_COLOUR_RATIO = 1.12  # Between two channels.
_SHARPNESS_RATIO = 2.0
_REST_RATIO = 1.06  # Of pixel values between two looks, where nothing moves.
_CLIPPED = 245  # A pixel value.
_LOOK_SECONDS = 0.25
_LASTING_SECONDS = 2.0


class Change(Enum):
    LIGHT = auto()
    VIEW = auto()
    """The picture is much more or less sharp: the camera was raised, or the board has just been laid."""


@dataclass(frozen=True, eq=False)
class _Summary:
    colours: np.ndarray
    """The logarithm of each tile's blue, green and red."""
    sharpness: float

    @classmethod
    def of(cls, image: Image) -> "_Summary":
        height, width = image.shape[:2]
        side = min(height, width) // (4 * _TILES) * (4 * _TILES)
        top, left = (height - side) // 2, (width - side) // 2
        middle = image[top : top + side, left : left + side]
        tiles = cv2.resize(middle, (_TILES, _TILES), interpolation=cv2.INTER_AREA).reshape(-1, 3) + 4.0
        # Halved first, so that the sensor's noise does not pass for detail.
        grey = cv2.resize(cv2.extractChannel(middle, 1), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        edges = np.abs(cv2.Laplacian(grey, cv2.CV_32F))
        detail = cv2.resize(edges, (_TILES, _TILES), interpolation=cv2.INTER_AREA).ravel() + 0.5
        return cls(np.log(tiles), float(np.median(detail / tiles[:, 1])))


class SceneChangeDetector:
    """Compares frames with a reference image, taken when the settings were locked."""

    def __init__(self, image: Image, time: float) -> None:
        self._locked = self._last = _Summary.of(image)
        self._looked_at = self._usual_at = self._moved_at = time

    def detect(self, image: Image, time: float) -> Change | None:
        if time < self._looked_at + _LOOK_SECONDS:
            return None
        look = _Summary.of(image)
        if np.mean(np.abs(look.colours - self._last.colours).mean(axis=1) > np.log(_REST_RATIO)) > 0.05:
            self._moved_at = time
        self._last, self._looked_at = look, time

        shift = look.colours - self._locked.colours
        brightness = shift.mean(axis=1)
        clipped = np.median(look.colours[:, 1]) > np.log(_CLIPPED) > np.median(self._locked.colours[:, 1])
        drastic = clipped or _most(brightness, _DRASTIC_RATIO)
        relit = _most(brightness, _BRIGHTNESS_RATIO) or any(
            _most(shift[:, first] - shift[:, second], _COLOUR_RATIO)
            for first, second in ((0, 1), (2, 1), (2, 0))
        )
        refocus = abs(np.log(look.sharpness / self._locked.sharpness)) > np.log(_SHARPNESS_RATIO)
        if not (drastic or relit or refocus):
            self._usual_at = time
        # A picture that is nearly black or white is of no use, so that does not wait for the hands to rest.
        since = self._usual_at if drastic else max(self._usual_at, self._moved_at)
        if time - since < _LASTING_SECONDS:
            return None
        return Change.VIEW if refocus else Change.LIGHT


def sharpness(image: Image) -> float:
    """Of the middle of the picture, whatever its brightness."""
    return _Summary.of(image).sharpness


def _most(shifts: np.ndarray, ratio: float) -> bool:
    """Whether most tiles have shifted by more than `ratio`, all the same way."""
    return bool(max(np.mean(shifts > np.log(ratio)), np.mean(shifts < -np.log(ratio))) >= _AGREEING_SHARE)
