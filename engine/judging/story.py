"""One account of the moves made so far, legal or not, and what the rules make of it."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from engine.board import Puzzle
from engine.judging.courses import Course, middle
from engine.judging.sighting import cell_bits
from engine.moves import Attempt, Move, Reason, Slide
from engine.pieces import DIRECTIONS, Cell, Color, Direction, is_floor
from engine.rules import Rules

FAULTS_OF_ONE_ROBOT = (Reason.THROUGH_WALL, Reason.NOT_STRAIGHT, Reason.GAVE_UP)
"""These stand wherever the other robots are, and however many moves came before."""


class Ruling(NamedTuple):
    """The first thing that ended the try."""

    reason: Reason
    number: int
    """How many moves had been made, with the one at fault."""
    robot: Color
    course: Course | None = None
    """For a robot that stopped short or went through something."""


@dataclass(frozen=True, eq=False)
class Story:
    attempt: Attempt
    bid: int | None
    moves: tuple[Move, ...] = ()
    ruling: Ruling | None = None
    doubtful_move: int | None = None
    """The number of the first move that is a mere guess, if that came before the ruling."""
    putting_back: bool = False
    latest: Mapping[Color, int] = field(default_factory=dict)
    """The index of the move that brought each robot to where it stands."""
    trails: Mapping[Color, int] = field(default_factory=dict)
    """The cells that each robot has passed, as bits. Its marker may have been dragged there."""

    @classmethod
    def begin(cls, puzzle: Puzzle, rules: Rules, bid: int | None) -> Story:
        return cls(Attempt.begin(puzzle, rules), bid)

    @cached_property
    def position(self) -> Hashable:
        return tuple(self.attempt.robots.values())

    @cached_property
    def places(self) -> Mapping[Color, complex]:
        return {robot: middle(cell) for robot, cell in self.attempt.robots.items()}

    @cached_property
    def ending(self) -> Hashable:
        """Equal for stories that lead to the same verdict. None while the try is open."""
        if self.ruling is None:
            return None
        if self.doubtful_move and self.ruling.reason not in FAULTS_OF_ONE_ROBOT:
            return "unsure"
        return self.ruling.number if self.ruling.reason is Reason.REACHED else "failure"

    @cached_property
    def state(self) -> Hashable:
        """Equal for stories that would be judged alike whatever follows."""
        if self.ruling:
            return self.ending
        last = self.attempt.last
        return (
            len(self.moves),
            last and (last.robot, last.heading),
            bool(self.doubtful_move),
            self.putting_back,
        )

    def courses(self, robot: Color) -> tuple[Course, ...]:
        if robot not in self._courses:
            self._courses[robot] = tuple(Course.of(self.attempt.push(robot, way)) for way in DIRECTIONS)
        return self._courses[robot]

    def is_free(self, robot: Color, cell: Cell) -> bool:
        robots = self.attempt.robots
        return is_floor(cell) and (cell == robots[robot] or cell not in robots.values())

    def is_home(self, robot: Color, cell: Cell) -> bool:
        return cell == self.attempt.puzzle.robots[robot]

    def slid(self, course: Course, steps: int, *, seen: bool = True) -> Story:
        """After the robot has gone this far along the course, and stopped."""
        slide = course.slide
        if steps == course.lawful:
            return self.pushed(slide, seen=seen)
        cells = course.cells[: steps + 1]
        heading = _direction(cells[-2], cells[-1]) or slide.heading
        made = slide._replace(path=cells, heading=heading)
        if slide.fault is Reason.STRAIGHT_BACK and not self.attempt.rules.restart_allowed:
            return self._after(made, made.move, slide.fault)
        if self.is_home(slide.robot, made.end):
            return self._put_back(slide.robot)
        if steps < course.lawful:
            return self._after(made, made.move, Reason.STOPPED_SHORT, course)
        by_robot = course.cells[course.lawful + 1] in self.attempt.robots.values()
        by_robot &= not self.attempt.puzzle.board.is_blocked(course.cells[course.lawful], heading)
        return self._after(made, made.move, Reason.THROUGH_ROBOT if by_robot else Reason.THROUGH_WALL, course)

    def pushed(self, slide: Slide, *, seen: bool = True) -> Story:
        goes_home = self.is_home(slide.robot, slide.end) and self.attempt.rules.restart_allowed
        if goes_home and (slide.fault or self.putting_back):
            return self._put_back(slide.robot)
        return self._after(slide, slide.move._replace(seen=seen), slide.fault)

    def carried(self, robot: Color, cell: Cell) -> Story:
        """After the robot was taken to a cell at which none of its slides ends."""
        if self.is_home(robot, cell):
            return self._put_back(robot)
        start = self.attempt.robots[robot]
        for lawful in self.courses(robot):
            for course in (lawful, *lawful.trespassing):
                if _direction(start, cell) is course.slide.direction and cell in course.cells:
                    return self.slid(course, course.cells.index(cell))
        return self._after(_leap(robot, start, cell), Move(robot, None, start, cell), Reason.NOT_STRAIGHT)

    def appeared(self, robot: Color, cell: Cell) -> Story:
        """After the robot turned up on a cell, and nothing says how."""
        start = self.attempt.robots[robot]
        return self.doubted()._after(_leap(robot, start, cell), Move(robot, None, start, cell, False), None)

    def leapt(self, robot: Color, cell: Cell) -> Story:
        """After the robot turned up on a cell to which no legal moves could have taken it."""
        if self.is_home(robot, cell):
            return self._put_back(robot)
        start = self.attempt.robots[robot]
        return self._after(
            _leap(robot, start, cell), Move(robot, None, start, cell, False), Reason.NOT_STRAIGHT
        )

    def doubted(self) -> Story:
        """With the next move marked as a guess."""
        if self.ruling or self.doubtful_move:
            return self
        return replace(self, doubtful_move=len(self.moves) + 1)

    def _after(self, made: Slide, move: Move, fault: Reason | None, course: Course | None = None) -> Story:
        attempt = self.attempt.after(made)
        arrived = attempt.reached
        if move.direction is None:
            attempt = replace(attempt, last=None)
        if self.attempt.rules.restart_allowed and not (self.ruling or fault) and _all_home(attempt):
            return Story(Attempt.begin(attempt.puzzle, attempt.rules), self.bid, trails=self.trails)
        moves = (*self.moves, move)
        reason = None if self.ruling else self._reason(moves, fault or (Reason.REACHED if arrived else None))
        return Story(
            attempt,
            self.bid,
            moves,
            Ruling(reason, len(moves), made.robot, course) if reason else self.ruling,
            self.doubtful_move,
            False,
            {**self.latest, made.robot: len(self.moves)},
            {**self.trails, made.robot: self.trails.get(made.robot, 0) | cell_bits(made.path)},
        )

    def _reason(self, moves: tuple[Move, ...], own: Reason | None) -> Reason | None:
        """Why the try ends with the last of these moves, which may bring a reason of its own."""
        if self.putting_back:
            return Reason.GAVE_UP
        if self.bid is not None and len(moves) > self.bid:
            return Reason.OVER_BID
        if own is None and len(moves) == self.bid and not self.attempt.rules.restart_allowed:
            return Reason.WRONG_ROBOT if moves[-1].end == self.attempt.puzzle.goal.cell else Reason.OVER_BID
        return own

    def _put_back(self, robot: Color) -> Story:
        """Putting a robot back on its marker is no move."""
        before = self.attempt
        attempt = replace(before, robots={**before.robots, robot: before.puzzle.robots[robot]}, last=None)
        ruling = self.ruling
        if ruling is None and not attempt.rules.restart_allowed:
            ruling = Ruling(Reason.GAVE_UP, len(self.moves), robot)
        if ruling is None and _all_home(attempt):
            return Story(Attempt.begin(attempt.puzzle, attempt.rules), self.bid, trails=self.trails)
        latest = {other: index for other, index in self.latest.items() if other != robot}
        return replace(self, attempt=attempt, ruling=ruling, putting_back=True, latest=latest)

    @cached_property
    def _courses(self) -> dict[Color, tuple[Course, ...]]:
        return {}


def _all_home(attempt: Attempt) -> bool:
    return attempt.robots == attempt.puzzle.robots


def _direction(start: Cell, end: Cell) -> Direction | None:
    step = tuple((b > a) - (b < a) for a, b in zip(start, end, strict=True))
    return next((direction for direction in DIRECTIONS if direction.step == step), None)


def _leap(robot: Color, start: Cell, end: Cell) -> Slide:
    """A stand-in that moves the robot. It counts as having turned, so that no later fault hangs on it."""
    return Slide(robot, Direction.UP, (start, end), Direction.UP, True, None)
