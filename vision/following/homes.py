"""The cell on which a robot starts. Its marker stays there, in its colour and nearly its size.

So colour proves nothing here. The robot is at home while the place looks just as it did with the robot on it.
"""

from __future__ import annotations

import cv2
import numpy as np

from vision.following.plan import REACH, Pixels, Point, Projection, grown, window

_MARKER_REACH = 6
"""Pixels from the middle of the cell, for a marker that lies askew and off centre."""
_SAME_LOOK = 0.055


class Home:
    def __init__(self, place: Point, projection: Projection, plan: Pixels) -> None:
        self.place = place
        self.window = window(place, REACH)
        self.outline = projection.outline(place)
        self.marker = np.zeros_like(self.outline)
        self.marker[(slice(REACH - _MARKER_REACH, REACH + _MARKER_REACH + 1),) * 2] = 1
        self.disturbed = False
        """Whether a hand has been here since the robot was last known to be."""
        self.marker_stayed = False
        """Whether the marker has been seen here by itself."""
        self._surroundings = grown(self.outline, 1) > 0
        self._with_robot = self._pixels(plan)
        self._without_robot: Pixels | None = None

    def is_touched(self, arms: Pixels) -> bool:
        return bool(arms[self.window][self._surroundings].any())

    def shows_robot(self, plan: Pixels) -> bool:
        return _difference(self._pixels(plan), self._with_robot) < _SAME_LOOK

    def shows_no_robot(self, plan: Pixels) -> bool:
        bare = self._without_robot
        return bare is not None and _difference(self._pixels(plan), bare) < _SAME_LOOK

    def note_robot(self, plan: Pixels) -> None:
        self._with_robot = self._pixels(plan)
        self.disturbed = False

    def note_no_robot(self, plan: Pixels, marker_stayed: bool) -> None:
        self._without_robot = self._pixels(plan)
        self.marker_stayed = marker_stayed

    def _pixels(self, plan: Pixels) -> Pixels:
        return cv2.blur(plan[self.window], (2, 2))[self.outline > 0].astype(np.float32) + 20.0


def _difference(seen: Pixels, known: Pixels) -> float:
    """How unlike two looks are, whatever shadow lies on them. 0 is the same."""
    known_sum = float(known.sum())
    error = seen * (known_sum / float(seen.sum())) - known
    return float(cv2.norm(error)) * known.size**0.5 / known_sum
