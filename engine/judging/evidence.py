"""How well one frame agrees with a robot being at a place."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

from engine.judging import costs
from engine.judging.courses import cell_at, middle
from engine.judging.sighting import EVERYWHERE, Sighting
from engine.judging.story import Story
from engine.judging.tolerances import FRAME, HAND_REACH, JITTER, NEXT_CELL, OFF_CENTRE, SAME_CELL
from engine.pieces import SIZE, Cell, Color, Robots

_CLEAR_SHARE = 0.4  # Of a robot in sight, from which its cell is plain.
_WHOLE_SHARE = 0.6  # From which it cannot be a part of something else.


class Candidate(NamedTuple):
    """A detection that may be the robot, and what it costs if it is not."""

    place: complex
    spread: float
    stray_cost: float
    is_clear: bool
    is_whole: bool
    maybe_marker: bool


class TrackedHand(NamedTuple):
    """A hand, with its step."""

    place: complex
    step: float
    """How far it has come since the frame before; infinite if there was no hand then."""
    whole: bool
    side: float | None = None


class Rest(NamedTuple):
    """Where a hand stood still, or was at its slowest."""

    place: complex
    time: float
    variance: float
    is_still: bool


class Evidence:
    """A sighting that stands for the `seconds` since the one before."""

    def __init__(self, sighting: Sighting, before: Sighting, seconds: float, homes: Robots) -> None:
        self.time = sighting.time
        self.seconds = seconds
        self.last_frame_at = sighting.time - 1.5 * seconds
        """A little before the frame before."""
        self.weight = seconds / FRAME
        self.is_blind = sighting.covered == EVERYWHERE and not sighting.hands
        self.hands = [
            TrackedHand(
                complex(hand.x, hand.y),
                min((math.dist(hand[:2], old[:2]) for old in before.hands), default=math.inf),
                hand.whole,
                hand.side,
            )
            for hand in sighting.hands
        ]
        self.is_crowded = len(self.hands) > 1 and not all(hand.whole for hand in self.hands)
        """Whether arms cross, so that a hand may be under one of them."""
        self.shows_whole_hands = bool(self.hands) and all(hand.whole for hand in self.hands)
        self.no_hand_cost = self._no_hand_cost() * self.weight
        """What it costs that no hand is at a held robot under an arm."""
        self.candidates: dict[Color, list[Candidate]] = {robot: [] for robot in homes}
        for robot, x, y, share, spread, maybe_marker in sighting.robots:
            if robot in homes:
                stray_cost = costs.STRAY * min(1.0, 0.25 + share * 2) * self.weight
                is_clear = share >= _CLEAR_SHARE and spread <= SAME_CELL
                found = Candidate(
                    complex(x, y), spread, stray_cost, is_clear, share >= _WHOLE_SHARE, maybe_marker
                )
                self.candidates[robot].append(found)
        self.long_from_home: Collection[Color] = ()
        """The robots that have been missed at home for a while."""
        self.shows_arm = True
        self.robot_away_at = -math.inf
        """When a robot was last plainly off its start."""
        self.rests: Sequence[Rest] = ()
        """Those of the frame before this one."""
        self.recent_rests: Sequence[Rest] = ()
        self.covered = sighting.covered
        self._standing: dict[tuple[Color, complex], tuple[float, bool]] = {}
        self._summaries: dict[Story, tuple[dict[Color, complex], int]] = {}
        self._homes = {robot: middle(cell) for robot, cell in homes.items()}
        self._below_camera = complex(*sighting.camera[:2])
        self._camera_height = sighting.camera[2]

    def forget_hypotheses(self) -> None:
        """What was worked out for them is of no use after this frame, and would keep them alive."""
        self._standing.clear()
        self._summaries.clear()

    def covers(self, place: complex) -> bool:
        x, y = cell_at(place)
        return bool(self.covered >> (y * SIZE + x) & 1)

    def hand_near(self, place: complex) -> TrackedHand | None:
        """The nearest hand, if it could be holding a robot there."""
        nearest, least = None, HAND_REACH
        for hand in self.hands:
            if (distance := abs(hand.place - place)) < least:
                nearest, least = hand, distance
        return nearest

    def speed(self, hand: TrackedHand | None) -> float:
        """In cells to a standard frame; 0 if it is not known."""
        return hand.step / self.weight if hand and hand.step < math.inf else 0.0

    def may_hide(self, robot: Color, place: complex) -> bool:
        """Whether an arm, or another robot that leans over it, could hide the robot there."""
        if self.covers(place):
            return True
        others = (
            found
            for other, candidates in self.candidates.items()
            if other is not robot
            for found in candidates
        )
        if robot is Color.BLACK:
            return any(SAME_CELL < abs(found.place - place) < NEXT_CELL for found in others)
        lean = (place - self._below_camera) / self._camera_height
        return any(
            abs(s.place - place) > SAME_CELL and abs(s.place + lean - place) < SAME_CELL for s in others
        )

    def clear_cell(self, robot: Color) -> Cell | None:
        """Where the robot plainly is, unless there are two things that might be it."""
        candidates = [found for found in self.candidates[robot] if found.is_clear]
        return cell_at(candidates[0].place) if len(candidates) == 1 else None

    def whole_cell(self, robot: Color) -> Cell | None:
        """Likewise, if most of it is in sight."""
        return self.clear_cell(robot) if all(found.is_whole for found in self.candidates[robot]) else None

    def shows(self, robot: Color, place: complex) -> bool:
        """Whether the robot is plainly on the cell with this middle."""
        for found in self.candidates[robot]:
            gap = found.place - place
            if found.is_clear and max(abs(gap.real), abs(gap.imag)) <= 0.5:
                return True
        return False

    def is_away(self, robot: Color, place: complex) -> bool:
        """Whether the robot is plainly not on the cell with this middle."""
        candidates = self.candidates[robot]
        if any(
            abs(found.place - place) < SAME_CELL + found.spread and not found.maybe_marker
            for found in candidates
        ):
            return False
        is_elsewhere = any(
            found.is_clear and abs(found.place - place) > SAME_CELL + found.spread for found in candidates
        )
        return is_elsewhere or not (self.may_hide(robot, place) or self.shows(robot, place))

    def without_lift(self, gap: complex, place: complex) -> complex:
        """What is left of a gap between seeming and being, if the robot may be lifted."""
        lean = (place - self._below_camera) / self._camera_height
        if not lean:
            return gap
        return gap - lean * min(max((gap / lean).real, 0.0), NEXT_CELL)

    def standing(self, robot: Color, place: complex) -> tuple[float, bool]:
        """What it costs that the robot stands there, and whether it shows. Most hypotheses ask the same."""
        known = self._standing.get((robot, place))
        if known is None:
            known = self.robot_cost(robot, self.candidates[robot], place), self.shows(robot, place)
            self._standing[robot, place] = known
        return known

    def summary(self, story: Story) -> tuple[dict[Color, complex], int]:
        """The robots that do not fit the story, and a bit for each move whose robot shows at its end."""
        known = self._summaries.get(story)
        if known is None:
            troubled, shown = {}, 0
            for robot, place in story.places.items():
                cost, shows = self.standing(robot, place)
                if cost:
                    troubled[robot] = place
                elif shows and robot in story.latest:
                    shown |= 1 << story.latest[robot]
            known = self._summaries[story] = troubled, shown
        return known

    def robot_cost(
        self, robot: Color, candidates: list[Candidate], place: complex, *, moving: bool = False
    ) -> float:
        """One of `candidates` may be the robot at this place. The others are strays."""
        if not candidates:
            return self._missing_cost(robot, place) * self.weight
        strays = sum(found.stray_cost for found in candidates)
        best = strays + self._missing_cost(robot, place) * self.weight
        for found in candidates:
            gap = found.place - place
            if moving:
                beyond = abs(self.without_lift(gap, place)) - JITTER
            else:
                beyond = max(abs(gap.real), abs(gap.imag)) - OFF_CENTRE
            excess = max(0.0, beyond - found.spread) / JITTER
            best = min(best, strays - found.stray_cost + 0.5 * excess * excess * self.weight)
        return best

    def _no_hand_cost(self) -> float:
        if self.is_crowded or not self.hands:
            return costs.NO_HAND_EXCUSED
        return costs.NO_HAND if self.shows_whole_hands else costs.NO_WHOLE_HAND

    def _missing_cost(self, robot: Color, place: complex) -> float:
        if self.covers(place):
            return 0.0
        if self.may_hide(robot, place):
            return costs.MISSING_LONG
        if abs(place - self._homes[robot]) > 1.5 * SAME_CELL:
            return costs.MISSING
        return costs.MISSING_LONG if robot in self.long_from_home else costs.MISSING_AT_HOME
