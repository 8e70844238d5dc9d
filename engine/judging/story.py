"""One account of a showing's moves so far, legal or not, and what the rules make of it."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from engine.board import Puzzle
from engine.judging.courses import Course, is_beside, middle
from engine.moves import Attempt, Move, Reason, Slide
from engine.pieces import DIRECTIONS, Cell, Color, Direction, is_floor, neighbour
from engine.rules import Rules

FAULTS_OF_ONE_ROBOT = (Reason.THROUGH_WALL, Reason.NOT_STRAIGHT, Reason.GAVE_UP)
"""These stand wherever the other robots are, and however many moves came before."""

_BY_STEP = {direction.step: direction for direction in DIRECTIONS}
_remembered = lru_cache(maxsize=512)


class Ruling(NamedTuple):
    """The first thing that decided the showing."""

    reason: Reason
    number: int
    """How many moves had been made, with the one at fault."""
    robot: Color
    course: Course | None = None
    """For a robot that stopped short or went through something."""


@dataclass(frozen=True, eq=False)
class Story:
    """Each way of moving a robot gives a new story. Hypotheses share them, and so share what they cache."""

    attempt: Attempt
    moves: tuple[Move, ...] = ()
    ruling: Ruling | None = None
    doubtful_move: int | None = None
    """The number of the first move that is a mere guess, if that came before the ruling."""
    latest: Mapping[Color, int] = field(default_factory=dict)
    """The index of the move that brought each robot to where it stands."""
    before_slip: Story | None = None
    """The story without the last move, while that may yet be finished or put right."""

    @classmethod
    def begin(cls, puzzle: Puzzle, rules: Rules) -> Story:
        return cls(Attempt.begin(puzzle, rules))

    @cached_property
    def position(self) -> Hashable:
        return tuple(self.attempt.robots.values())

    @cached_property
    def places(self) -> Mapping[Color, complex]:
        return {robot: middle(cell) for robot, cell in self.attempt.robots.items()}

    @cached_property
    def ending(self) -> Hashable:
        """Equal for stories that lead to the same verdict. None while the showing is open."""
        if self.ruling is None:
            return None
        if self.doubtful_move and self.ruling.reason not in FAULTS_OF_ONE_ROBOT:
            return "unsure"
        return self.ruling.number if self.ruling.reason is Reason.REACHED else "failure"

    @cached_property
    def state(self) -> Hashable:
        """Equal for stories that would be judged alike whatever follows."""
        if self.before_slip:
            return self.ending, self.before_slip.state
        if self.ruling:
            return self.ending
        last = self.attempt.last
        return len(self.moves), last and (last.robot, last.heading), bool(self.doubtful_move)

    @property
    def is_all_home(self) -> bool:
        return self.attempt.robots == self.attempt.puzzle.robots

    @property
    def may_end_in_shove(self) -> bool:
        """Whether the last move, though legal, may be a robot that was pushed aside or knocked over."""
        return not self.ruling and len(self.moves) > 1 and _is_shove(self.moves[-1])

    @cached_property
    def gave_up_by_one_cell(self) -> bool:
        """Whether only robots from beside their starts were put back. They may just stand off centre."""
        if not self.ruling or self.ruling.reason is not Reason.GAVE_UP or self.is_all_home:
            return False
        count = self.ruling.number
        left = {move.robot: move.end for move in self.moves[:count]}
        found = {**self.attempt.robots, **{move.robot: move.start for move in reversed(self.moves[count:])}}
        put_back = [(cell, found[robot]) for robot, cell in left.items() if cell != found[robot]]
        return bool(put_back) and all(is_beside(*cells) for cells in put_back)

    @property
    def awaits_next_move(self) -> bool:
        """Whether the next move may yet undo the ruling, so that the verdict must wait."""
        is_latest = self.ruling and self.ruling.number == len(self.moves)
        return bool(self.before_slip or (is_latest and self.gave_up_by_one_cell))

    @property
    def stopped_just_short(self) -> bool:
        """Whether the last move, which was no shove, ended one cell before its obstacle."""
        course, move = self.ruling and self.ruling.course, self.moves[-1]
        return bool(course and move.end == course.cells[course.lawful - 1] and not _is_shove(move))

    @property
    def is_on_target(self) -> bool:
        goal = self.attempt.puzzle.goal
        return any(goal.accepts(robot) and self.attempt.robots[robot] == goal.cell for robot in self.latest)

    @_remembered
    def courses(self, robot: Color) -> tuple[Course, ...]:
        return tuple(Course.of(self.attempt.push(robot, way)) for way in DIRECTIONS)

    @_remembered
    def pushes(self, robot: Color) -> Mapping[Cell, list[tuple[Course, int]]]:
        """The cells to which it can be pushed, legally or not, each with its course and the steps."""
        pushes: dict[Cell, list[tuple[Course, int]]] = {}
        for lawful in self.courses(robot):
            for course in (lawful, *lawful.trespassing):
                for steps in range(1 + course.lawful * course.trespasses, course.length + 1):
                    pushes.setdefault(course.cells[steps], []).append((course, steps))
        return pushes

    @_remembered
    def beside_slide_ends(self, robot: Color) -> frozenset[Cell]:
        """The cells next to the end of one of its slides of several cells."""
        ends = (course.slide.end for course in self.courses(robot) if course.lawful > 1)
        return frozenset(neighbour(end, way) for end in ends for way in DIRECTIONS)

    def is_free(self, robot: Color, cell: Cell) -> bool:
        robots = self.attempt.robots
        return is_floor(cell) and (cell == robots[robot] or cell not in robots.values())

    def is_home(self, robot: Color, cell: Cell) -> bool:
        return cell == self.attempt.puzzle.robots[robot]

    @_remembered
    def slid(self, course: Course, steps: int, seen: bool = True) -> Story:
        """After the robot has gone this far along the course, and stopped."""
        return self.mended(course.slide.robot, course.cells[steps]) or self._slid(course, steps, seen)

    def pushed(self, slide: Slide, *, seen: bool = True) -> Story:
        if self.is_home(slide.robot, slide.end) and (slide.fault or self.ruling):
            return self.put_back(slide.robot)
        after = self._after(slide, slide.move._replace(seen=seen), slide.fault)
        retraces = any(move.start == slide.end and move.end == slide.path[0] for move in self.moves)
        return after.given_up() if after.is_all_home and retraces else after

    @_remembered
    def carried(self, robot: Color, cell: Cell) -> Story:
        """After the robot was taken through the air. To a slide's end, that may have been a wide hop."""
        is_home = self.is_home(robot, cell)
        for course, steps in self.pushes(robot).get(cell, []):
            if steps == course.lawful and not (is_home and course.slide.deflected):
                return (self if is_home else self.doubted()).slid(course, steps)
            if len(course.corners(steps)) == 2 and not is_home:
                return self.slid(course, steps)
        return self.displaced(robot, cell, Reason.NOT_STRAIGHT, seen=True)

    def displaced(self, robot: Color, cell: Cell, fault: Reason | None, *, seen: bool = False) -> Story:
        """After the robot got to a cell by no slide. Without a fault, nothing says how."""
        if mended := self.mended(robot, cell):
            return mended
        if self.is_home(robot, cell) and (fault or self.moves):
            return self.put_back(robot) if fault else self.doubted().put_back(robot)
        start = self.attempt.robots[robot]
        story = self if fault else self.doubted()
        after = story._after(_leap(robot, start, cell), Move(robot, None, start, cell, seen), fault)
        return self._as_slip(after)

    @_remembered
    def doubted(self) -> Story:
        """With the next move marked as a guess."""
        if self.ruling or self.doubtful_move:
            return self
        return replace(self, doubtful_move=len(self.moves) + 1)

    def put_back(self, robot: Color) -> Story:
        """Putting a robot back on its marker is no move."""
        before = self.attempt
        attempt = replace(before, robots={**before.robots, robot: before.puzzle.robots[robot]}, last=None)
        latest = {other: index for other, index in self.latest.items() if other != robot}
        return replace(self, attempt=attempt, latest=latest).given_up()

    def given_up(self) -> Story:
        """The last moves were no moves either, if they took robots home."""
        if self.ruling:
            return replace(self, before_slip=None)
        moves = self.moves
        while moves and self.is_home(moves[-1].robot, moves[-1].end):
            moves = moves[:-1]
        latest = {robot: index for robot, index in self.latest.items() if index < len(moves)}
        ruling = Ruling(Reason.GAVE_UP, len(moves), Color.ANY)
        return replace(self, moves=moves, ruling=ruling, latest=latest, before_slip=None)

    def _slid(self, course: Course, steps: int, seen: bool) -> Story:
        slide = course.slide
        if steps == course.lawful:
            return self.pushed(slide, seen=seen)
        cells = course.cells[: steps + 1]
        heading = _direction(cells[-2], cells[-1]) or slide.heading
        made = slide._replace(path=cells, heading=heading)
        if steps < course.lawful:
            is_back = slide.fault is Reason.STRAIGHT_BACK and steps > 1
            return self._as_slip(
                self._after(made, made.move, slide.fault if is_back else Reason.STOPPED_SHORT, course)
            )
        if self.is_home(slide.robot, made.end):
            return self.put_back(slide.robot)
        if slide.fault is Reason.STRAIGHT_BACK and steps > 1:
            return self._after(made, made.move, slide.fault)
        by_robot = course.cells[course.lawful + 1] in self.attempt.robots.values()
        by_robot &= not self.attempt.puzzle.board.is_blocked(course.cells[course.lawful], heading)
        fault = Reason.THROUGH_ROBOT if by_robot else Reason.THROUGH_WALL
        return self._as_slip(self._after(made, made.move, fault, course))

    def _as_slip(self, after: Story) -> Story:
        """A slide that stopped short may be finished, and a robot that was shoved may be put right."""
        is_short = after.ruling and after.ruling.course and not after.ruling.course.trespasses
        if self.ruling or after.is_on_target or not (is_short or _is_shove(after.moves[-1])):
            return after
        return replace(after, before_slip=self)

    def mended(self, robot: Color, cell: Cell, *, is_held: bool = False) -> Story | None:
        """The story if taking the robot there mends the slip before. A held slide may be taken back."""
        if self.before_slip is None or robot is not self.moves[-1].robot:
            return None
        slip, course = self.moves[-1], self.ruling and self.ruling.course
        if cell == slip.start and (is_held or _is_shove(slip)):
            return self.before_slip
        if course and not course.trespasses and cell in course.cells[course.cells.index(slip.end) + 1 :]:
            return self.before_slip.slid(course, course.cells.index(cell, 1))
        return None

    def _after(self, made: Slide, move: Move, fault: Reason | None, course: Course | None = None) -> Story:
        attempt = self.attempt.after(made)
        reason = fault or (Reason.REACHED if attempt.reached else None)
        moves = (*self.moves, move)
        return Story(
            replace(attempt, last=None) if move.direction is None else attempt,
            moves,
            self.ruling or (Ruling(reason, len(moves), made.robot, course) if reason else None),
            self.doubtful_move,
            {**self.latest, made.robot: len(self.moves)},
        )


def _is_shove(move: Move) -> bool:
    return is_beside(move.start, move.end)


def _direction(start: Cell, end: Cell) -> Direction | None:
    (x, y), (to_x, to_y) = start, end
    return _BY_STEP.get(((to_x > x) - (to_x < x), (to_y > y) - (to_y < y)))


def _leap(robot: Color, start: Cell, end: Cell) -> Slide:
    """A stand-in that moves the robot. It counts as having turned, so that no later fault hangs on it."""
    return Slide(robot, Direction.UP, (start, end), Direction.UP, True, None)
