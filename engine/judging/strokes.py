"""A hand goes from rest to rest. One with a robot in it goes just as far as the robot, and few others do.

Only the hand's shift counts here, so it does not matter where in the hand the robot is held.
"""

from __future__ import annotations

import math
from collections.abc import Hashable
from typing import NamedTuple

from engine.judging import costs
from engine.judging.courses import cell_at
from engine.judging.evidence import Evidence, Rest

# In cells.
_AT_THE_ROBOT = 2.4
_SHORTEST = 0.6

_TAKING_HOLD_SECONDS = 0.275


class Stroke(NamedTuple):
    """The way of the robot in the hand, since the hand last rested."""

    start: complex
    time: float
    origins: tuple[Rest, ...]
    """The rests from which the hand may have set off."""
    staked: float = 0.0
    """What the stop at its end has cost, in case no rest bears it out."""
    earned: float = 0.0

    @classmethod
    def begin(cls, start: complex, held_since: float, evidence: Evidence) -> Stroke:
        near = (rest for rest in evidence.recent_rests if abs(rest.place - start) < _AT_THE_ROBOT)
        return cls(start, evidence.time, tuple(rest for rest in near if rest.time >= held_since))

    @property
    def prospect(self) -> Hashable:
        """Equal for strokes that stand to earn alike at the next rest, and None if that is nothing."""
        return (cell_at(self.start), self.origins[-1]) if self.origins and not self.earned else None

    def stopped(self, end: complex, evidence: Evidence) -> Stroke:
        """A missing rest says nothing, unless the hands were in plain sight all the while."""
        was_in_sight = evidence.hands_troubled_at < self.time - _TAKING_HOLD_SECONDS
        return self._replace(staked=costs.NO_STROKE * (was_in_sight and abs(end - self.start) > _SHORTEST))

    def worth(self, end: complex, evidence: Evidence) -> float | None:
        """The log odds that a hand which has just come to rest took the robot here, and was not empty."""
        way = end - self.start
        arrivals = [rest for rest in evidence.rests if abs(rest.place - end) < _AT_THE_ROBOT]
        if abs(way) < _SHORTEST or not arrivals:
            return None
        odds = (
            _likelihood_if_held(b.place - a.place, way, a.variance + b.variance)
            / _likelihood_if_empty(b.place - a.place, end, evidence)
            for a in self.origins
            for b in arrivals
        )
        return math.log1p(max(odds, default=0.0) * math.exp(self.staked))


def _likelihood_if_held(shift: complex, way: complex, variance: float) -> float:
    """Student's t with six degrees of freedom, since hands are now and then badly measured."""
    variance += costs.STROKE_VARIANCE + abs(way * costs.STROKE_ERROR_CELL) ** 2
    return (1 + abs(shift - way) ** 2 / (6 * variance)) ** -4 / (math.tau * variance)


def _likelihood_if_empty(shift: complex, place: complex, evidence: Evidence) -> float:
    """It wanders, mostly not far, or it only rises or sinks."""
    wandering = (1 + abs(shift / costs.WANDERING) ** 2) ** -1.5 / (math.tau * costs.WANDERING**2)
    aside = min(abs(evidence.without_lift(way, place)) for way in (shift, -shift))
    return costs.ANYWHERE + wandering + costs.RISING * math.exp(-0.5 * aside**2 / costs.STROKE_VARIANCE)
