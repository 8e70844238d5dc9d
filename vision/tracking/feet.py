"""Checks where standing robots have their feet.

The tracking network compares each frame with the background. A robot that has moved by one cell overlaps
itself there, and may then be placed nearly a cell too far. A close-up does not use the background.
"""

from __future__ import annotations

from collections.abc import Callable, Collection

from engine.pieces import Color

SecondOpinion = Callable[[Color, complex, Collection[Color]], tuple[float, complex]]
"""The log odds that the robot stands about there, and where, given the robots that are elsewhere."""

_SAME_DETECTION = 0.25  # Cells by which that of a standing robot wavers.
_MISPLACED = 0.4  # Cells between a detection and the foot from which it is corrected.
_SURE = 4.0  # Odds: 98%.


class Feet:
    def __init__(self) -> None:
        self._shifts: dict[Color, tuple[complex, complex]] = {}
        """The detection that was last checked, and the step from it to the foot."""
        self._checked: set[Color] = set()
        """The robots that have stood clear of arms ever since."""

    def foot(self, robot: Color, place: complex, is_clear: bool, close_up: SecondOpinion) -> complex:
        """`is_clear` says that the robot is plain and no arm is at it. Each such stay is checked once."""
        checked, shift = self._shifts.get(robot, (place, 0j))
        is_same = abs(place - checked) < _SAME_DETECTION
        if not is_clear:
            self._checked.discard(robot)
        elif not (is_same and robot in self._checked):
            self._checked.add(robot)
            _, shift = self._shifts[robot] = place, _foot(robot, place, close_up) - place
            return place + shift
        return place + shift * is_same


def _foot(robot: Color, place: complex, close_up: SecondOpinion) -> complex:
    """`place`, unless a close-up finds the foot plainly beside it, and a second one there is sure."""
    _, guess = close_up(robot, place, ())
    if abs(guess - place) < _MISPLACED:
        return place
    odds, foot = close_up(robot, guess, ())
    return foot if odds > _SURE else place
