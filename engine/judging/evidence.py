"""How well one frame agrees with a robot being at a place."""

from __future__ import annotations

import math
from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

from engine.judging import costs
from engine.judging.courses import cell_at, middle
from engine.judging.sighting import EVERYWHERE, Sighting
from engine.judging.tolerances import (
    FRAME,
    HAND_REACH,
    HIDDEN_REACH,
    JITTER,
    NEXT_CELL,
    OFF_CENTRE,
    SAME_CELL,
    TOP_SPEED,
)
from engine.pieces import SIZE, Cell, Color, Robots

_CLEAR_SHARE = 0.4  # Of a robot in sight, from which its cell is plain.


class Candidate(NamedTuple):
    """A detection that may be the robot, and what it costs if it is not."""

    place: complex
    spread: float
    stray_cost: float
    is_clear: bool
    maybe_marker: bool


class TrackedHand(NamedTuple):
    place: complex
    speed: float
    """In cells to a standard frame; 0 if there was no hand in the frame before."""
    whole: bool
    side: float | None


class Evidence:
    """A sighting that stands for the `seconds` since the one before."""

    def __init__(self, sighting: Sighting, before: Sighting, seconds: float, homes: Robots) -> None:
        self.time, self.seconds, self.weight = sighting.time, seconds, seconds / FRAME
        self.covered = sighting.covered
        self.is_blind = sighting.covered == EVERYWHERE and not sighting.hands
        self.hands = []
        for hand in sighting.hands:
            step = min((math.dist(hand[:2], old[:2]) for old in before.hands), default=0.0)
            self.hands.append(TrackedHand(complex(hand.x, hand.y), step / self.weight, hand.whole, hand.side))
        self._vanished_hands = [
            complex(old.x, old.y)
            for old in before.hands
            if all(math.dist(old[:2], hand[:2]) > TOP_SPEED * self.weight for hand in sighting.hands)
        ]
        """Where each was last seen."""
        self.may_hide_hand = not (self.hands and all(hand.whole for hand in self.hands))
        self.candidates: dict[Color, list[Candidate]] = {robot: [] for robot in homes}
        for robot, x, y, share, spread, maybe_marker in sighting.robots:
            if robot in homes:
                stray_cost = costs.STRAY * min(1.0, 0.25 + share * 2) * self.weight
                is_clear = share >= _CLEAR_SHARE and spread <= SAME_CELL
                self.candidates[robot].append(
                    Candidate(complex(x, y), spread, stray_cost, is_clear, maybe_marker)
                )
        self.long_from_home: Collection[Color] = ()
        """The robots that have been missed at home for a while."""
        self.shows_arm = True
        self.robot_away_at = -math.inf
        """When a robot was last plainly off its start."""
        self.untouched_at: dict[Color, float] = {}
        """When each robot was last seen with no arm near."""
        self._standing: dict[tuple[Color, complex, bool], float] = {}
        self._homes = homes
        self._under_camera, self._camera_height = complex(*sighting.camera[:2]), sighting.camera[2]

    @cached_property
    def hidden_with_hand(self) -> set[Color]:
        """The robots that do not show while a hand may be hidden too."""
        unseen = {robot for robot, own in self.candidates.items() if not any(found.is_clear for found in own)}
        return unseen if self.may_hide_hand else set()

    def covers(self, place: complex) -> bool:
        x, y = cell_at(place)
        return bool(self.covered >> (y * SIZE + x) & 1)

    def hand_near(self, place: complex) -> TrackedHand | None:
        """The nearest hand, if it could be holding a robot there."""
        nearest, reach = None, HAND_REACH
        for hand in self.hands:
            if (distance := abs(hand.place - place)) < reach:
                nearest, reach = hand, distance
        return nearest

    def has_lost_hand_near(self, place: complex) -> bool:
        """Whether a hand has just gone out of sight, and may go on to there."""
        return any(abs(hand - place) < HIDDEN_REACH for hand in self._vanished_hands)

    def lean(self, place: complex) -> complex:
        """How far a thing there seems to move if it is lifted by a cell."""
        return (place - self._under_camera) / self._camera_height

    def may_hide(self, robot: Color, place: complex) -> bool:
        """Whether an arm, or another robot that leans over it, could hide the robot there."""
        if self.covers(place):
            return True
        gaps = (c.place - place for other, own in self.candidates.items() if other is not robot for c in own)
        if robot is Color.BLACK:
            return any(SAME_CELL < abs(gap) < NEXT_CELL for gap in gaps)
        return any(
            SAME_CELL < abs(gap) < NEXT_CELL and abs(gap + self.lean(place)) < SAME_CELL for gap in gaps
        )

    def clear_cell(self, robot: Color) -> Cell | None:
        """Where the robot plainly is, unless there are two things that might be it."""
        candidates = [found for found in self.candidates[robot] if found.is_clear]
        return cell_at(candidates[0].place) if len(candidates) == 1 else None

    def shows(self, robot: Color, place: complex) -> bool:
        """Whether the robot is plainly on the cell with this middle."""
        return any(
            found.is_clear and cell_at(found.place) == cell_at(place) for found in self.candidates[robot]
        )

    def is_away(self, robot: Color, place: complex) -> bool:
        """Whether the robot is plainly not on the cell with this middle."""
        is_elsewhere = False
        for found in self.candidates[robot]:
            if abs(found.place - place) > max(SAME_CELL, OFF_CENTRE + found.spread):
                is_elsewhere |= found.is_clear
            elif not found.maybe_marker:
                return False
        return is_elsewhere or not (self.may_hide(robot, place) or self.shows(robot, place))

    def shows_upright(self, robot: Color, place: complex) -> bool:
        """Whether the robot is in the middle of its cell, with no arm near."""
        return not (self.covers(place) or self.standing_cost(robot, place))

    def standing_cost(self, robot: Color, place: complex, has_fallen: bool = False) -> float:
        """One of the candidates may be the robot, and the others are strays. Most hypotheses ask the same."""
        cost = self._standing.get((robot, place, has_fallen))
        if cost is None:
            cost = self._cost_within(OFF_CENTRE, robot, place, self.missing_cost(robot, place))
            if has_fallen and cost:  # It lies up to a cell away, or is not detected.
                lying = (costs.TUMBLED_FRAME if self.shows_arm else costs.LEFT_LYING_FRAME) * self.weight
                cost = min(cost, lying + self._cost_within(1, robot, place, costs.MISSING_LONG * self.weight))
            self._standing[robot, place, has_fallen] = cost
        return cost

    def _cost_within(self, reach: float, robot: Color, place: complex, missing_cost: float) -> float:
        """If it stands anywhere within so many cells of the place."""
        cost = missing_cost
        for found in self.candidates[robot]:
            gap = found.place - place
            excess = max(0.0, max(abs(gap.real), abs(gap.imag)) - reach - found.spread) / JITTER
            cost = min(cost, 0.5 * excess * excess * self.weight - found.stray_cost)
        return cost + self.stray_cost(robot)

    def stray_cost(self, robot: Color) -> float:
        return sum(found.stray_cost for found in self.candidates[robot])

    def missing_cost(self, robot: Color, place: complex) -> float:
        if self.covers(place):
            return 0.0
        is_home = abs(place - middle(self._homes[robot])) < 1.5 * SAME_CELL
        if self.may_hide(robot, place) or (is_home and robot in self.long_from_home):
            return costs.MISSING_LONG * self.weight
        return costs.MISSING * self.weight
