"""What the hand's path cannot settle while a robot is out of sight, however well a story fits it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from engine.judging import costs
from engine.judging.courses import cell_at, middle
from engine.judging.evidence import Evidence
from engine.judging.story import Ruling, Story
from engine.moves import Attempt, Move
from engine.pieces import DIRECTIONS, Cell, Color, Direction, Robots

_RESTING_STEP = 0.25
"""In cells to a standard frame."""
_ABOUT_A_CELL, _ASIDE = 0.75, 0.5
_ON_THE_ROBOT, _NEAR = 0.9, 1.0
_UNDER_ONE_HAND = costs.HAND_REACH + 1


class BlindSpots:
    def __init__(self, robots: Robots) -> None:
        self._cells = dict(robots)
        """Where each robot was last plainly seen."""
        self._rests: dict[Color, list[complex]] = {robot: [] for robot in robots}
        """Where the hand that hides it there has rested."""
        self._shifts: dict[tuple[Color, Cell], set[Direction]] = {}
        self._asides: dict[tuple[Color, Cell], list[Direction]] = {}
        """To which side of the robot the hand rested last, after it had rested right on it."""
        self._glimpsed: dict[Color, set[Cell]] = {robot: set() for robot in robots}

    def see(self, evidence: Evidence) -> None:
        for robot, spots in evidence.spots.items():
            self._glimpsed[robot].update(cell_at(spot.place) for spot in spots)
            if cell := evidence.clear_cell(robot):
                self._cells[robot] = cell
                self._shifts.pop((robot, cell), None)
                self._asides.pop((robot, cell), None)
            hand = evidence.hand_near(middle(self._cells[robot]))
            if spots or not (hand or evidence.is_blind):
                self._rests[robot].clear()
            elif hand and hand.whole and hand.step < _RESTING_STEP * evidence.weight:
                self._note_rest(robot, hand.place)

    def _note_rest(self, robot: Color, place: complex) -> None:
        rests, cell = self._rests[robot], self._cells[robot]
        for rest in rests:
            self._shifts.setdefault((robot, cell), set()).update(_ways_of_a_cell(place - rest))
        first = next((rest for rest in rests if abs(rest - middle(cell)) < _ON_THE_ROBOT), place)
        self._asides[robot, cell] = _ways_of_a_cell(place - first)
        if all(abs(place - rest) > costs.GLIMPSE_ERROR / 2 for rest in rests):
            rests.append(place)

    def move_after_shift(self, story: Story, count: int) -> int | None:
        """The first of `count` legal moves before which its robot may have slid one cell under the hand.

        Until a robot has set off, the grip is unknown, and such a slide looks like fingers taking hold.
        """
        for number, (attempt, move) in enumerate(_replayed(story, count), 1):
            others = self._shifts.get((move.robot, move.start), set()) - {move.direction}
            if any(len(attempt.push(move.robot, direction).path) == 2 for direction in others):
                return number
            for direction in self._asides.get((move.robot, move.start), ()):
                is_sideways = move.direction not in (direction, direction.opposite)
                if is_sideways and len(attempt.push(move.robot, direction).path) > 1:
                    return number
        return None

    def unseen_round_trip(self, moves: Sequence[Move]) -> int | None:
        """The move that begins a trip back to the same cell, at none of whose stops the robot was glimpsed.

        It may have stood there all along, while the hand was busy with something else.
        """
        left: dict[Color, dict[Cell, int]] = {robot: {} for robot in self._cells}
        for number, move in enumerate(moves, 1):
            starts = left[move.robot]
            starts[move.start] = number
            if move.end in starts:
                return starts[move.end]
            if any(abs(middle(cell) - middle(move.end)) <= _NEAR for cell in self._glimpsed[move.robot]):
                starts.clear()
        return None


def _ways_of_a_cell(shift: complex) -> list[Direction]:
    """The direction, if there is one, in which this is a step of a cell or more."""
    steps = ((way, shift / complex(*way.step)) for way in DIRECTIONS)
    return [way for way, step in steps if step.real > _ABOUT_A_CELL and abs(step.imag) < _ASIDE]


def has_room_to_turn(story: Story, ruling: Ruling) -> bool:
    """Whether slides that stay under one hand could have made the robot's direct arrival a legal one."""
    return any(_turns_nearby(attempt, ruling.robot) for attempt, _ in _replayed(story, ruling.number))


def _turns_nearby(attempt: Attempt, robot: Color) -> bool:
    """Whether legal slides near the robot's cell lead back to it, or on to the target."""
    start = attempt.robots[robot]
    waiting, reached = [attempt], set()
    while waiting:
        before = waiting.pop()
        for slide in (before.push(robot, direction) for direction in DIRECTIONS):
            if slide.fault is None and (slide.end, slide.heading) not in reached:
                if slide.end in (start, attempt.puzzle.goal.cell):
                    return True
                reached.add((slide.end, slide.heading))
                if abs(middle(slide.end) - middle(start)) <= _UNDER_ONE_HAND:
                    waiting.append(before.after(slide))
    return False


def _replayed(story: Story, count: int) -> Iterator[tuple[Attempt, Move]]:
    """The first moves, each with the state of play before it. All but the last must be legal."""
    attempt = Attempt.begin(story.attempt.puzzle, story.attempt.rules)
    for move in story.moves[:count]:
        if move.direction is None:
            return
        yield attempt, move
        attempt = attempt.after(attempt.push(move.robot, move.direction))
