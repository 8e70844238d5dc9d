"""A hand's first shift on a hidden robot: fingers taking hold, or a short slide that no story has."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from engine.judging.courses import middle
from engine.judging.evidence import Evidence, TrackedHand
from engine.judging.story import Story
from engine.judging.tolerances import INSTANT, JITTER, NEXT_CELL, OFF_CENTRE, SAME_CELL, STILL
from engine.moves import Attempt, Move
from engine.pieces import DIRECTIONS, Cell, Color, Direction, Robots

_ON_THE_ROBOT = 1.1  # Cells from a robot to a hand that surely has it.


class _Shift(NamedTuple):
    """The first step that a hand made after it had come to rest over a robot."""

    start: complex
    end: complex
    is_away: bool
    """Whether it began right on the robot, hid it at its end, and has not come back."""

    def is_part_of(self, move: Move) -> bool:
        start, end = middle(move.start), middle(move.end)
        is_alike = abs(self.end - self.start - (end - start)) < OFF_CENTRE + abs(end - start) / 10
        return is_alike and abs(self.start - start) < _ON_THE_ROBOT * min(2, abs(end - start))


class FirstShifts:
    def __init__(self, robots: Robots) -> None:
        self._cells = dict(robots)
        """Where each robot was last plainly seen."""
        self._rests: dict[Color, tuple[complex, float]] = {}
        """Where the hand that hides it there first rested, and for how long."""
        self._shifts: dict[tuple[Color, Cell], _Shift] = {}

    def see(self, evidence: Evidence) -> None:
        for robot, known in self._cells.items():
            hand = evidence.hand_near(middle(known))
            if cell := evidence.whole_cell(robot):
                self._cells[robot] = cell
                self._shifts.pop((robot, cell), None)
            if cell or not (hand or evidence.is_blind):
                self._rests.pop(robot, None)
            elif hand and hand.whole and hand.step < STILL * evidence.weight:
                self._note_rest(robot, hand, evidence)

    def _note_rest(self, robot: Color, hand: TrackedHand, evidence: Evidence) -> None:
        cell, place = self._cells[robot], hand.place
        if abs(place - middle(cell)) < NEXT_CELL:
            self._rests.setdefault(robot, (place, 0.0))
        if robot not in self._rests:
            return
        first, seconds = self._rests[robot]
        shift, strayed = abs(place - first), abs(place - middle(cell)) - abs(first - middle(cell))
        if shift < JITTER:
            self._rests[robot] = first, seconds + evidence.seconds
        elif strayed < -JITTER and (seconds < INSTANT or abs(place - middle(cell)) < SAME_CELL):
            self._rests[robot] = place, evidence.seconds  # The hand was still coming down.
            return
        if shift > SAME_CELL or strayed > SAME_CELL:
            is_away = abs(first - middle(cell)) < _ON_THE_ROBOT and not evidence.clear_cell(robot)
            self._shifts.setdefault((robot, cell), _Shift(first, place, is_away))
        elif shift < OFF_CENTRE and (robot, cell) in self._shifts:
            self._shifts[robot, cell] = self._shifts[robot, cell]._replace(is_away=False)

    def move_after_shift(self, story: Story, count: int, confirmed: int) -> int | None:
        """The first of `count` legal moves before which its robot may have slid one cell under the hand.

        Until a robot has set off, the grip is unknown, and such a slide looks like fingers taking hold.
        `confirmed` has a bit for each move at whose end its robot was seen. Such a move is doubted only
        if the robot could also have got there by the unseen slide and one more.
        """
        made = {(move.robot, move.start, move.direction) for move in story.moves}
        for number, (attempt, move) in enumerate(_replayed(story, count), 1):
            shift = self._shifts.get((move.robot, move.start))
            if not shift or any(map(shift.is_part_of, story.moves)):
                continue
            way = _way_of(shift.end - shift.start)
            if way and (move.robot, move.start, way) not in made:
                slide = attempt.push(move.robot, way)
                room, after = len(slide.path) - 1, attempt.after(slide)
                is_likely = room == 1 or (room and shift.is_away and way.opposite is not move.direction)
                ends = (after.push(move.robot, direction).end for direction in DIRECTIONS)
                if is_likely and (move.end in ends or not confirmed >> number - 1 & 1):
                    return number
        return None


def _way_of(shift: complex) -> Direction | None:
    """None for a slanting shift."""
    steps = ((way, shift / complex(*way.step)) for way in DIRECTIONS)
    return next((way for way, step in steps if step.real > 0 and abs(step.imag) < step.real / 2), None)


def _replayed(story: Story, count: int) -> Iterator[tuple[Attempt, Move]]:
    """The first moves, each with the state of play before it. All but the last must be legal."""
    attempt = Attempt.begin(story.attempt.puzzle, story.attempt.rules)
    for move in story.moves[:count]:
        if move.direction is None:
            return
        yield attempt, move
        attempt = attempt.after(attempt.push(move.robot, move.direction))
