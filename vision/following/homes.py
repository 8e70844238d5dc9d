"""The cell on which a robot starts. Its marker stays there, in its colour and nearly its size.

So colour proves nothing here. The place is compared with how it looked with the robot on it and, once that
has been seen, without.
"""

from __future__ import annotations

from enum import Enum, auto

import cv2
import numpy as np

from vision.following.plan import REACH, Pixels, Point, Projection, grown, window

_MARKER_REACH = 6
"""Pixels from the middle of the cell, for a marker that lies askew and off centre."""
_PROOF_OF_NO_MARKER = 3
"""Frames. From then on this is a cell like any other."""
_SIDE = 2 * REACH + 1
_NUDGES = np.array([y * _SIDE + x for y in range(-2, 3) for x in range(-2, 3)])

_DARK_NOISE = 20.0
# Differences between looks, as a share of their brightness.
_SAME, _ALIKE, _OTHER = 0.055, 0.11, 0.16


class Look(Enum):
    ROBOT = auto()
    UNCLEAR = auto()
    """The marker alone, or the robot in a new pose."""
    OTHER = auto()
    """Most likely the marker alone."""
    BARE = auto()
    """Just as it was when the robot was seen elsewhere."""


class Home:
    def __init__(self, place: Point, projection: Projection, plan: Pixels) -> None:
        self.place = place
        self.window = window(place, REACH)
        self.outline = projection.outline(place)
        self.marker = np.zeros_like(self.outline)
        self.marker[(slice(REACH - _MARKER_REACH, REACH + _MARKER_REACH + 1),) * 2] = 1
        self.region = grown(self.outline | self.marker, 1) * np.uint8(255)
        self.is_touched = False
        self.disturbed = False
        """Whether a hand has been here since the robot was last known to be."""
        self.marker_stayed = False
        """Whether the marker has been seen here by itself."""
        self._body = np.flatnonzero(self.outline)
        self._surroundings = grown(self.outline, 1) > 0
        self._noise, self._bare_frames = 0.0, 0
        self._with_robot = self._pixels(plan)[self._body]
        self._without_robot: Pixels | None = None

    @property
    def is_known_bare(self) -> bool:
        return self._without_robot is not None

    def feel(self, arms: Pixels) -> None:
        self.is_touched = bool(arms[self.window][self._surroundings].any())
        self.disturbed |= self.is_touched

    def get_used_to(self, plan: Pixels) -> bool:
        """Follow the light and the blur while no hand has been here. False if the place has truly changed."""
        seen = self._pixels(plan)[self._body]
        difference = _difference(seen, self._with_robot)
        if difference > _OTHER:
            return False
        self._noise += 0.2 * (difference - self._noise)
        self._with_robot += 0.2 * (seen - self._with_robot)
        return True

    def look(self, plan: Pixels, others: Pixels) -> Look:
        """`others` masks the other robots, which may lean over this place."""
        clear = others[self.window].ravel()[self._body] == 0
        if clear.mean() < 0.5:
            return Look.UNCLEAR
        pixels, body, robot = self._pixels(plan), self._body[clear], self._with_robot[clear]
        same = _SAME + min(self._noise, _SAME / 2)
        from_robot = _difference(pixels[body], robot)
        from_bare = (
            np.inf if self._without_robot is None else _difference(pixels[body], self._without_robot[clear])
        )
        if min(from_robot, from_bare) < same:
            return Look.ROBOT if from_robot < from_bare else Look.BARE
        nudged = pixels.take(body + _NUDGES[:, None], axis=0, mode="clip")
        nearest = int(
            np.abs(nudged * (robot.sum() / nudged.sum(axis=(1, 2), keepdims=True)) - robot)
            .sum((1, 2))
            .argmin()
        )
        from_robot = _difference(nudged[nearest], robot)
        if from_robot < same or from_robot < min(_ALIKE, 0.7 * from_bare) < from_bare < np.inf:
            return Look.ROBOT
        return Look.UNCLEAR if from_robot < _ALIKE else Look.OTHER

    def note_robot(self, plan: Pixels) -> None:
        self._with_robot = self._pixels(plan)[self._body]
        self.disturbed = False

    def note_no_robot(self, plan: Pixels, marker_stayed: bool) -> None:
        self._without_robot = self._pixels(plan)[self._body]
        self.marker_stayed = marker_stayed
        self._bare_frames = 0 if marker_stayed else self._bare_frames + 1
        if self._bare_frames >= _PROOF_OF_NO_MARKER:
            self.marker[:] = 0

    def _pixels(self, plan: Pixels) -> Pixels:
        return cv2.blur(plan[self.window], (2, 2)).reshape(-1, 3) + np.float32(1)


def _difference(seen: Pixels, known: Pixels) -> float:
    """How unlike two looks are, whatever shadow lies on them. 0 is the same."""
    total = float(known.sum())
    return (
        float(cv2.norm(seen * (total / float(seen.sum())), known))
        * known.size**0.5
        / (total + _DARK_NOISE * known.size)
    )
