"""The cell on which a robot starts. Its marker stays there, in its colour and nearly its size.

So colour proves nothing here. The robot is at home while the place looks just as it did with the robot on it.
"""

from __future__ import annotations

import cv2
import numpy as np

from vision.following.plan import REACH, Pixels, Point, Projection, grown, window

_MARKER_REACH = 6
"""Pixels from the middle of the cell, for a marker that lies askew and off centre."""
_SAME_LOOK, _OTHER_LOOK = 0.055, 0.16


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
        self._body = self.outline > 0
        self._surroundings = grown(self.outline, 1) > 0
        self._noise = 0.0
        self._with_robot = self._pixels(plan)
        self._without_robot: Pixels | None = None

    def is_touched(self, arms: Pixels) -> bool:
        return bool(arms[self.window][self._surroundings].any())

    def shows_robot(self, plan: Pixels, others: Pixels) -> bool:
        """`others` masks the other robots, which may lean over this place."""
        return self._looks_like(self._with_robot, plan, others)

    def shows_no_robot(self, plan: Pixels, others: Pixels) -> bool:
        return self._without_robot is not None and self._looks_like(self._without_robot, plan, others)

    def note_robot(self, plan: Pixels) -> None:
        self._with_robot = self._pixels(plan)
        self.disturbed = False

    def get_used_to(self, plan: Pixels) -> bool:
        """Follow the light and the blur while no hand has been here. False if the place has truly changed."""
        seen = self._pixels(plan)
        difference = _difference(seen, self._with_robot)
        if difference > _OTHER_LOOK:
            return False
        self._noise += 0.2 * (difference - self._noise)
        self._with_robot += 0.2 * (seen - self._with_robot)
        return True

    def note_no_robot(self, plan: Pixels, marker_stayed: bool) -> None:
        self._without_robot = self._pixels(plan)
        self.marker_stayed = marker_stayed

    def _pixels(self, plan: Pixels) -> Pixels:
        return cv2.blur(plan[self.window], (2, 2))[self._body].astype(np.float32) + 20.0

    def _looks_like(self, known: Pixels, plan: Pixels, others: Pixels) -> bool:
        seen, clear = self._pixels(plan), others[self.window][self._body] == 0
        if not clear.all():
            seen, known = seen[clear], known[clear]
            if clear.mean() < 0.5:
                return False
        return _difference(seen, known) < _SAME_LOOK + min(self._noise, _SAME_LOOK / 2)


def _difference(seen: Pixels, known: Pixels) -> float:
    """How unlike two looks are, whatever shadow lies on them. 0 is the same."""
    total = float(known.sum())
    return float(cv2.norm(seen * (total / float(seen.sum())), known)) * known.size**0.5 / total
