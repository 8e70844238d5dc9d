"""Decides which finds are glimpses of a robot. There is one robot of each colour, and it has a marker."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence

from engine.judging import Glimpse
from engine.pieces import Color
from vision.following.counting import Find
from vision.following.plan import Pixels, Point, touches

SecondOpinion = Callable[[Color, complex], tuple[float, complex]]
"""The log odds that the robot stands about there, and where."""

# Lengths are in cells, and odds are logarithms.
_OVERHANG = 0.8
"""By which a held robot may be off the board."""
_SAME_PLACE = 0.4
_MARKER_REACH = 0.7
_WHOLE = 0.55
"""The share in sight from which a close-up can tell."""
_MOST_CLOSE_UPS = 2
_FIRST_WEIGHT, _SURE = 0.6, 4.0
_ODDS_OF_A_PART, _ODDS_OVER_A_MARKER = 1.0, 4.0
"""Half a marker looks much like half a robot."""
_CLEAR_LEAD = 2.5
"""Of the likeliest robot of a colour over another that looks like it."""


class RobotFinder:
    def __init__(self, homes: Mapping[Color, Point]) -> None:
        self._homes = {robot: complex(*home) for robot, home in homes.items()}
        self._standing = dict(self._homes)
        """Where a robot is known to be, and no arm has been since."""
        self._close_ups = 0

    def glimpses(
        self, finds: Mapping[Color, Sequence[Find]], arms: Pixels, close_up: SecondOpinion
    ) -> tuple[Glimpse, ...]:
        self._close_ups = _MOST_CLOSE_UPS
        glimpses = []
        for robot, candidates in finds.items():
            if robot in self._standing and touches(arms, self._standing[robot], _MARKER_REACH):
                del self._standing[robot]
            likely = self._likely(
                robot, [f for f in candidates if f.is_within(_OVERHANG)][:3], arms, close_up
            )
            if len(likely) == 1 and likely[0].odds > _SURE and likely[0].share > _WHOLE:
                self._standing[robot] = likely[0].place
            else:
                self._standing.pop(robot, None)
            for place, odds, error, share in likely:
                in_sight = min(1.0, max(0.05, share)) / (1 + math.exp(-odds))
                x, y, share, spread = (round(n, 2) for n in (place.real, place.imag, in_sight, error))
                glimpses.append(Glimpse(robot, x, y, share, spread, maybe_marker=len(likely) > 1))
        return tuple(glimpses)

    def _likely(
        self, robot: Color, finds: Sequence[Find], arms: Pixels, close_up: SecondOpinion
    ) -> list[Find]:
        if (known := self._standing.get(robot)) is not None:
            for find in finds:
                if abs(find.place - known) < _SAME_PLACE and find.odds > max(finds[0].odds - _CLEAR_LEAD, -1):
                    return [find._replace(odds=2 * _SURE)]
        weighed = sorted(
            (self._weighed(robot, find, arms, close_up) for find in finds), key=lambda f: -f.odds
        )
        return [find for find in weighed[:2] if find.odds > max(0.0, weighed[0].odds - _CLEAR_LEAD)]

    def _weighed(self, robot: Color, find: Find, arms: Pixels, close_up: SecondOpinion) -> Find:
        is_in_the_open = not touches(arms, find.place, _MARKER_REACH)
        if (is_in_the_open or find.share > _WHOLE) and self._close_ups:
            self._close_ups -= 1
            odds, foot = close_up(robot, find.place)
            place = (find.place + foot) / 2 if odds > 2 and is_in_the_open else find.place
            return find._replace(
                place=place,
                odds=_FIRST_WEIGHT * min(find.odds, _SURE) + odds * (1 if is_in_the_open else 0.5),
            )
        needed = (
            _ODDS_OVER_A_MARKER if abs(find.place - self._homes[robot]) < _SAME_PLACE else _ODDS_OF_A_PART
        )
        return find._replace(odds=min(find.odds, _SURE) if find.odds > needed else -_SURE)
