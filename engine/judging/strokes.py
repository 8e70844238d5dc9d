"""A hand's strokes from one rest to the next. A hand with a robot in it goes just as far as the robot.

Only the hand's shift counts here, so it does not matter where in the hand the robot is held.
"""

from __future__ import annotations

import math
from collections.abc import Hashable
from typing import NamedTuple

from engine.judging.courses import cell_at
from engine.judging.evidence import Evidence, Rest, TrackedHand
from engine.judging.tolerances import GRIP_REACH, MOMENT, NEXT_CELL, SAME_CELL, SLOW, STILL

_STILL_STEP = 0.08  # Cells a frame that a still hand seems to move.
_STROKE_VARIANCE = 0.17**2  # Square cells, between a robot's move and its hand's.
_STROKE_ERROR = 0.025  # Cells more for each cell of the move.

# Where an empty hand goes from one rest to the next. Likelihoods are for a square cell.
_RISING = 0.3  # The likelihood of where it seems to go if it only rises or sinks.
_ANYWHERE = 0.012  # The least likelihood, which bounds what one stroke can prove.


class Rests:
    """Finds where hands rest. A rest is known a frame late, once the hand has not slowed any further."""

    def __init__(self) -> None:
        self._last: Evidence | None = None
        self._slowing: list[TrackedHand] = []

    def add_to(self, evidence: Evidence) -> None:
        last, self._last = self._last, evidence
        if last:
            evidence.rests = [
                Rest(hand.place, last.time, (hand.step / 2) ** 2, last.speed(hand) < STILL)
                for hand in self._slowing
                if last.speed(hand) <= _speed_near(hand, evidence)
            ]
            recent = (rest for rest in last.recent_rests if evidence.time - rest.time < MOMENT)
            evidence.recent_rests = [*recent, *evidence.rests]
            self._slowing = [
                hand
                for hand in evidence.hands
                if hand.step <= min(SLOW, _speed_near(hand, last)) * evidence.weight
            ]


def _speed_near(hand: TrackedHand, other_frame: Evidence) -> float:
    return max(_STILL_STEP, other_frame.speed(other_frame.hand_near(hand.place)))


class Stroke(NamedTuple):
    """The way of the robot in the hand, since the hand last rested."""

    start: complex
    time: float
    origins: tuple[Rest, ...]
    """The rests from which the hand may have set off."""
    earned: float = 0.0

    @classmethod
    def begin(cls, start: complex, held_since: float, evidence: Evidence) -> Stroke:
        near = (rest for rest in evidence.recent_rests if abs(rest.place - start) < GRIP_REACH)
        return cls(start, evidence.time, tuple(rest for rest in near if rest.time >= held_since))

    @property
    def prospect(self) -> Hashable:
        """Equal for strokes that stand to earn alike at the next rest, and None if that is nothing."""
        return (cell_at(self.start), self.origins[-1]) if self.origins and not self.earned else None

    def worth(self, end: complex, evidence: Evidence) -> float | None:
        """The log odds that a hand which has just come to rest took the robot here, and was not empty."""
        way = end - self.start
        arrivals = [rest for rest in evidence.rests if abs(rest.place - end) < GRIP_REACH]
        if abs(way) < SAME_CELL or not arrivals:
            return None
        odds = (
            _likelihood_if_held(b.place - a.place, way, a.variance + b.variance)
            / _likelihood_if_empty(b.place - a.place, end, evidence)
            for a in self.origins
            for b in arrivals
        )
        return math.log1p(max(odds, default=0.0))


def _likelihood_if_held(shift: complex, way: complex, variance: float) -> float:
    """Student's t with six degrees of freedom, since hands are now and then badly measured."""
    variance += _STROKE_VARIANCE + abs(way * _STROKE_ERROR) ** 2
    return (1 + abs(shift - way) ** 2 / (6 * variance)) ** -4 / (math.tau * variance)


def _likelihood_if_empty(shift: complex, place: complex, evidence: Evidence) -> float:
    """It wanders, mostly not far, or it only rises or sinks."""
    wandering = (1 + abs(shift / NEXT_CELL) ** 2) ** -1.5 / (math.tau * NEXT_CELL**2)
    aside = min(abs(evidence.without_lift(way, place)) for way in (shift, -shift))
    return _ANYWHERE + wandering + _RISING * math.exp(-0.5 * aside**2 / _STROKE_VARIANCE)
