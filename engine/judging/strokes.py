"""A hand goes from rest to rest. One with a robot in it goes exactly as far as the robot, and few others do.

Only the hand's shift counts here, so it does not matter where in the hand the robot is held.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from engine.judging import costs
from engine.judging.evidence import Evidence, Fingers

# Lengths are in cells, and steps in cells to a standard frame.
_STILL_STEP, _RESTING_STEP = 0.08, 0.6
_AT_THE_ROBOT = 1.8
_SHORTEST = 0.6
_BEFORE_SETTING_OFF = 0.55


class Rest(NamedTuple):
    place: complex
    time: float
    variance: float


class Stroke(NamedTuple):
    """What a guess holds of the robot's way since the hand last rested."""

    start: complex
    time: float
    """When it set off."""
    origins: tuple[Rest, ...]
    """The rests from which the hand may have set off with it."""
    staked: float = 0.0
    """What its stop has cost, until a rest of the hand bears it out."""
    earned: float = 0.0


class Rests:
    """A rest is known a frame late, once the hand has not slowed any further."""

    def __init__(self) -> None:
        self.latest: list[Rest] = []
        """Those of the frame before this one."""
        self._recent: list[Rest] = []
        self._troubled_at = -math.inf
        self._last: Evidence | None = None
        self._slowing: list[Fingers] = []

    def see(self, evidence: Evidence) -> None:
        last, self._last = self._last, evidence
        self.latest = []
        if not evidence.hands or not all(hand.whole for hand in evidence.hands):
            self._troubled_at = evidence.time
        if last is None:
            return
        for hand in self._slowing:
            if last.speed(hand) <= max(_STILL_STEP, evidence.speed(evidence.hand_near(hand.place))):
                variance = (hand.step / 2) ** 2 + costs.PART_HAND_VARIANCE * (not hand.whole)
                self.latest.append(Rest(hand.place, last.time, variance))
        self._recent = [rest for rest in self._recent if evidence.time - rest.time < _BEFORE_SETTING_OFF]
        self._recent += self.latest
        self._slowing = [
            hand
            for hand in evidence.hands
            if hand.step < _RESTING_STEP * evidence.weight
            and evidence.speed(hand) <= max(_STILL_STEP, last.speed(last.hand_near(hand.place)) or math.inf)
            and (hand.step < _STILL_STEP or last.speed(last.hand_near(hand.place)))
        ]

    def stroke_from(self, start: complex, not_before: float, time: float) -> Stroke:
        first = max(not_before, time - _BEFORE_SETTING_OFF)
        rests = (rest for rest in self._recent if rest.time >= first)
        return Stroke(start, time, tuple(rest for rest in rests if abs(rest.place - start) < _AT_THE_ROBOT))

    def stake(self, stroke: Stroke) -> float:
        """What a stop costs if no rest bears it out: nothing, unless the hands were in plain sight."""
        return costs.NO_STROKE * (self._troubled_at < stroke.time - _BEFORE_SETTING_OFF / 2)

    def worth(self, stroke: Stroke, end: complex, evidence: Evidence) -> float | None:
        """The log odds that a hand which has just come to rest took a robot this way, and was not empty."""
        way = end - stroke.start
        arrivals = [rest for rest in self.latest if abs(rest.place - end) < _AT_THE_ROBOT]
        if abs(way) < _SHORTEST or not arrivals:
            return None
        odds = (
            _likelihood_if_held(b.place - a.place, way, a.variance + b.variance)
            / _likelihood_if_empty(b.place - a.place, end, evidence)
            for a in stroke.origins
            for b in arrivals
        )
        return math.log1p(max(odds, default=0.0) * math.exp(stroke.staked))


def _likelihood_if_held(shift: complex, way: complex, variance: float) -> float:
    variance += costs.STROKE_VARIANCE + abs(way * costs.STROKE_ERROR_CELL) ** 2
    return (1 + abs(shift - way) ** 2 / (6 * variance)) ** -4 / (math.tau * variance)


def _likelihood_if_empty(shift: complex, place: complex, evidence: Evidence) -> float:
    """It wanders anywhere, but mostly not far, or it only rises or sinks."""
    wandering = (1 + abs(shift / costs.WANDERING) ** 2) ** -1.5 / (math.tau * costs.WANDERING**2)
    aside = min(abs(evidence.without_lift(way, place)) for way in (shift, -shift))
    return costs.ANY_WAY + wandering + costs.RISING * math.exp(-0.5 * aside**2 / costs.STROKE_VARIANCE)
