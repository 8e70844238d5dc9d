"""From which side of the table a showing's arm came."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterable, Iterator, Sequence

from engine.judging.courses import middle
from engine.judging.evidence import Evidence
from engine.judging.hypothesis import Observation
from engine.moves import Move

_SAME_SIDE = 60.0
"""Degrees within which two measurements are of one player, whose two arms may be 50 apart."""
_LEAST_SHARE = 0.7
"""Of the measurements, which must agree."""
_MOST_SAMPLES = 40


def mover_sides(
    moves: Sequence[Move], observations: Sequence[Observation], frames: Iterable[Evidence]
) -> Iterator[float]:
    """The side of the hand at the robot, in each frame of each move."""
    for frame in frames:
        for move, (start, end, *_) in zip(moves, observations, strict=False):
            if start <= frame.time <= end and start < end:
                share = (frame.time - start) / (end - start)
                hand = frame.hand_near(middle(move.start) * (1 - share) + middle(move.end) * share)
                if hand and hand.side is not None:
                    yield hand.side


def agreed_side(sides: Sequence[float]) -> float | None:
    """The mean of the measurements that agree, in whole degrees. None if too few do."""
    sides = sides[:: len(sides) // _MOST_SAMPLES + 1]
    groups = ([side for side in sides if (side - first) % 360 <= _SAME_SIDE] for first in sides)
    group = max(groups, key=len, default=[])
    if len(group) < max(2, _LEAST_SHARE * len(sides)):
        return None
    mean = sum(cmath.rect(1, math.radians(side)) for side in group)
    return float(round(math.degrees(cmath.phase(mean))) % 360)
