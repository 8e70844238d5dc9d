"""How well the ends of a stroke fit a robot's move. A hand goes just as far as the robot that it holds."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from engine.judging import costs
from engine.judging.courses import cell_at, middle
from engine.judging.evidence import Evidence
from engine.judging.rests import Rest
from engine.judging.tolerances import (
    FAST,
    FRAME,
    HAND_REACH,
    HIDDEN_REACH,
    INSTANT,
    LIFT,
    NEXT_CELL,
    SAME_STROKE,
    STILL,
    TOP_SPEED,
)
from engine.pieces import Cell, Color

# Variances are in square cells, and likelihoods are for a square cell.
_FIRST_GRIP_VARIANCE = 0.15
_LEAST_GRIP_VARIANCE = 0.03
_STROKE_VARIANCE = 0.15**2  # Between a robot's move and its hand's.
_PART_VARIANCE = 0.15  # More for a hand that is partly hidden.
_ARM_LENGTH = 10.0  # Cells of a move over which the hand turns by a radian, and the grip with it.
_FREEDOM = 5  # The degrees of Student's t, since hands are now and then badly measured.
_RISING = 0.3  # The likelihood of where an empty hand seems to go if it only rises or sinks.
_RISING_VARIANCE = 0.03
_ANYWHERE = 0.012  # Its least likelihood, which bounds what one stroke can prove.

_AROUND = [complex(x, y) for x in (-0.8, 0, 0.8) for y in (-0.8, 0, 0.8)]


class Grip(NamedTuple):
    """From the robot that was last held to where its hand was reported."""

    robot: Color | None = None
    offset: complex = 0j
    variance: float = _FIRST_GRIP_VARIANCE
    """Of this player's offsets: some hands are placed to a tenth of a cell, and others miss by two."""

    def seen_at(self, robot: Color, offset: complex) -> Grip:
        variance = (_FREEDOM * self.variance + abs(offset) ** 2) / (_FREEDOM + 2)
        return Grip(robot, offset, max(_LEAST_GRIP_VARIANCE, variance))


class Stroke:
    """`frames` run from that of the departure to that of the arrival."""

    def __init__(self, departure: Rest, arrival: Rest, frames: Sequence[Evidence]) -> None:
        self.departure, self.arrival, self.frames = departure, arrival, frames
        self.shift = arrival.mover.place - departure.mover.place
        self.is_of_one_hand = departure.track == arrival.track and departure.shows_hand and arrival.shows_hand
        self._robot = departure.mover.robot or arrival.mover.robot
        self._farthest = TOP_SPEED * (frames[-1].time - frames[0].time) / FRAME
        self.own_cost = _haste_cost(departure, frames[0]) + _haste_cost(arrival, frames[-1])
        """What any move by this stroke pays, whatever its robot and its way."""
        self.own_cost += costs.UNSEEN_REST * (2 - departure.is_seen - arrival.is_seen)
        if self._robot:
            self.own_cost += costs.NO_HAND_AT_START * bool(departure.mover.robot)
        elif self.is_of_one_hand:
            self.own_cost += math.log(_likelihood_if_empty(self.shift, frames[-1].lean(arrival.mover.place)))
        elif departure.track != arrival.track and (departure.is_seen or arrival.is_seen):
            self.own_cost += costs.OTHER_HAND

    def may_take(self, robot: Color, start: complex) -> bool:
        return self._robot in (None, robot) and _reaches(self.departure, start, self.frames[0])

    def may_set_down(self, start: complex, end: complex) -> bool:
        return 0 < abs(end - start) <= self._farthest and _reaches(self.arrival, end, self.frames[-1])

    def fits_hand(self, start: complex, end: complex) -> bool:
        is_whole = self.departure.mover.is_whole and self.arrival.mover.is_whole
        is_same = self.is_of_one_hand and self.arrival.crossed_at < self.frames[0].time - INSTANT
        return is_same and is_whole and abs(self.shift - (end - start)) < SAME_STROKE

    def open_ends(self, start: complex) -> set[Cell]:
        """The cells on which the robot may be set down, whether or not a slide ends there."""
        place, spread = self.arrival.mover.place, 1 if self.arrival.shows_hand else 1 / 3
        places = [place + step * spread for step in _AROUND] * self.arrival.is_seen
        places += [start + self.shift + step / 3 for step in _AROUND] * self.is_of_one_hand
        return {cell for cell in map(cell_at, places) if self.may_set_down(start, middle(cell))}

    def start_cost(self, robot: Color, start: complex, grip: Grip) -> tuple[float, Grip]:
        """The cost of taking the robot, and the grip with which it sets off."""
        if not self.departure.shows_hand:
            return self.own_cost, Grip(variance=grip.variance)
        offset = self.departure.mover.place - start
        fresh = max(0.0, costs.GRAB + _gap_cost(offset, grip.variance + self._noise(self.departure)))
        kept = _excess_cost(offset - grip.offset, 2 * _STROKE_VARIANCE) if grip.robot is robot else math.inf
        if kept <= max(fresh, costs.GRAB):
            return self.own_cost + kept, grip._replace(offset=offset)
        return self.own_cost + fresh, grip.seen_at(robot, offset)

    def end_cost(self, start: complex, end: complex, grip: Grip) -> float:
        if not self.arrival.shows_hand:
            return 0.0
        offset, noise = self.arrival.mover.place - end, self._noise(self.arrival)
        if not self.is_of_one_hand:
            return _excess_cost(offset, grip.variance + noise)
        noise += self._noise(self.departure) + _STROKE_VARIANCE
        noise += grip.variance * abs((end - start) / _ARM_LENGTH) ** 2
        # An offset that is small beside the noise is mostly noise itself, and does not last.
        return _gap_cost(offset - grip.offset * grip.variance / (grip.variance + noise / 2), noise)

    def grip_at(self, robot: Color, end: complex, grip: Grip) -> Grip:
        offset = self.arrival.mover.place - end
        return grip.seen_at(robot, offset) if self.arrival.shows_hand else Grip(variance=grip.variance)

    def _noise(self, rest: Rest) -> float:
        return (rest.speed * self.frames[-1].weight / 2) ** 2 + _PART_VARIANCE * (not rest.mover.is_whole)


def _reaches(rest: Rest, place: complex, frame: Evidence) -> bool:
    distance = abs(rest.mover.place - place)
    if not rest.is_seen:
        return distance < HIDDEN_REACH and frame.covers(place)
    return distance < (NEXT_CELL if rest.mover.robot else HAND_REACH)


def _haste_cost(rest: Rest, frame: Evidence) -> float:
    """Frames that are far apart may miss the slowest moment."""
    speed = rest.speed / max(1.0, frame.weight)
    return costs.HASTE * min(1.0, max(0.0, (speed - STILL) / (FAST - STILL)))


def _excess_cost(gap: complex, variance: float) -> float:
    """By how much this gap is unlikelier than none."""
    return (_FREEDOM / 2 + 1) * math.log1p(abs(gap) ** 2 / (_FREEDOM * variance))


def _gap_cost(gap: complex, variance: float) -> float:
    """The negative logarithm of its density."""
    return _excess_cost(gap, variance) + math.log(math.tau * variance)


def _likelihood_if_empty(shift: complex, lean: complex) -> float:
    """The hand wanders, mostly not far, or it only rises or sinks."""
    wandering = (1 + abs(shift / NEXT_CELL) ** 2) ** -1.5 / (math.tau * NEXT_CELL**2)
    rise = min(max((shift / lean).real, -LIFT), LIFT) if lean else 0.0
    return _ANYWHERE + wandering + _RISING * math.exp(-0.5 * abs(shift - rise * lean) ** 2 / _RISING_VARIANCE)
