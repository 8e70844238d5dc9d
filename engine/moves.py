"""How robots slide, and which slides a try allows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from engine.board import Board, Goal, Puzzle
from engine.pieces import DIRECTIONS, Cell, Color, Direction, Robots, neighbour
from engine.rules import Arrival, Rules


class Reason(StrEnum):
    """Why a try won, lost or is in doubt."""

    REACHED = "reached"
    STOPPED_SHORT = "stopped_short"
    THROUGH_WALL = "through_wall"
    THROUGH_ROBOT = "through_robot"
    NOT_STRAIGHT = "not_straight"
    STRAIGHT_BACK = "straight_back"
    DIRECT_ARRIVAL = "direct_arrival"
    WRONG_ROBOT = "wrong_robot"
    OVER_BID = "over_bid"
    GAVE_UP = "gave_up"
    NOT_SEEN = "not_seen"
    BLOCKED = "blocked"
    ENDS_ON_BARRIER = "ends_on_barrier"
    ENDLESS = "endless"
    ENDS_AT_START = "ends_at_start"
    OUT_OF_TIME = "out_of_time"
    TABLE_DECIDED = "table_decided"


class Move(NamedTuple):
    robot: Color
    direction: Direction | None
    """The way it sets off; None for an illegal move that has none."""
    start: Cell
    end: Cell
    seen: bool = True


class Slide(NamedTuple):
    """Where a pushed robot goes, whether or not that is a legal move."""

    robot: Color
    direction: Direction
    path: tuple[Cell, ...]
    """Every cell from the start to the end."""
    heading: Direction
    """The way it was travelling when it stopped."""
    deflected: bool
    fault: Reason | None

    @property
    def end(self) -> Cell:
        return self.path[-1]

    @property
    def move(self) -> Move:
        return Move(self.robot, self.direction, self.path[0], self.end)


def slide(board: Board, robots: Robots, robot: Color, direction: Direction) -> Slide:
    """Push a robot. Only the faults that hold under every rule set are marked: see `Attempt.push`."""
    at = start = robots[robot]
    others = {cell for color, cell in robots.items() if color != robot}
    path, heading, bounces = [start], direction, set()
    fault = None
    while not board.is_blocked(at, heading) and neighbour(at, heading) not in others:
        at = neighbour(at, heading)
        path.append(at)
        barrier = board.barriers.get(at)
        if barrier and barrier.color != robot:
            if (at, heading) in bounces:
                fault = Reason.ENDLESS
                break
            bounces.add((at, heading))
            heading = barrier.deflect(heading)
    else:
        if len(path) == 1:
            fault = Reason.BLOCKED
        elif at in board.barriers:
            fault = Reason.ENDS_ON_BARRIER
        elif at == start:
            fault = Reason.ENDS_AT_START
    return Slide(robot, direction, tuple(path), heading, bool(bounces), fault)


def ends_on_goal(moves: Sequence[Move], goal: Goal | None) -> bool:
    """Whether the last move puts the right robot on the target, legally or not."""
    return bool(goal and moves and moves[-1].end == goal.cell and goal.accepts(moves[-1].robot))


def paths(board: Board | None, robots: Robots, moves: Iterable[Move]) -> Iterator[tuple[Cell, ...]]:
    """The cells to draw for each move. A slide bends at barriers; any other move is a straight line."""
    robots = dict(robots)
    for move in moves:
        robots[move.robot] = move.start
        path = slide(board, robots, move.robot, move.direction).path if board and move.direction else ()
        yield path[: path.index(move.end, 1) + 1] if move.end in path[1:] else (move.start, move.end)
        robots[move.robot] = move.end


@dataclass(frozen=True)
class Attempt:
    """A try in progress: where the robots stand, and what the rules must remember of how they got there."""

    puzzle: Puzzle
    rules: Rules
    robots: Robots
    count: int = 0
    last: Slide | None = None
    headings: frozenset[tuple[Color, bool]] = frozenset()
    """Which robots have travelled vertically (True) or horizontally (False). Both means it has turned."""

    @classmethod
    def begin(cls, puzzle: Puzzle, rules: Rules) -> Attempt:
        return cls(puzzle, rules, puzzle.robots)

    @property
    def reached(self) -> bool:
        return self.last is not None and self._arrives(self.last)

    def push(self, robot: Color, direction: Direction) -> Slide:
        """The slide that this push makes, with its fault under these rules if it has one."""
        pushed = slide(self.puzzle.board, self.robots, robot, direction)
        if pushed.fault is None and self._goes_straight_back(pushed):
            return pushed._replace(fault=Reason.STRAIGHT_BACK)
        if pushed.fault is None and self._arrives(pushed) and self._arrival_is_barred(pushed):
            return pushed._replace(fault=Reason.DIRECT_ARRIVAL)
        return pushed

    def legal_slides(self) -> Iterator[Slide]:
        pushes = (self.push(robot, direction) for robot in self.robots for direction in DIRECTIONS)
        return (pushed for pushed in pushes if pushed.fault is None)

    def after(self, made: Slide) -> Attempt:
        """The try with this slide made. Its fault is not checked."""
        robots = {**self.robots, made.robot: made.end}
        return Attempt(self.puzzle, self.rules, robots, self.count + 1, made, self.headings | _axes(made))

    def _arrives(self, made: Slide) -> bool:
        return made.end == self.puzzle.goal.cell and self.puzzle.goal.accepts(made.robot)

    def _goes_straight_back(self, made: Slide) -> bool:
        if self.rules.straight_back or self.last is None:
            return False
        return self.last.robot == made.robot and made.direction == self.last.heading.opposite

    def _arrival_is_barred(self, made: Slide) -> bool:
        if self.rules.arrival is Arrival.NO_SINGLE_MOVE:
            return self.count == 0
        both = {(made.robot, True), (made.robot, False)}
        if self.rules.arrival is Arrival.AFTER_TURN:
            return not both <= self.headings | _axes(made)
        if self.rules.arrival is Arrival.NO_DIRECT_SHOT and not both & self.headings:
            as_first_move = slide(self.puzzle.board, self.puzzle.robots, made.robot, made.direction)
            return as_first_move.fault is None and self._arrives(as_first_move)
        return False


def _axes(made: Slide) -> set[tuple[Color, bool]]:
    if made.deflected:
        return {(made.robot, True), (made.robot, False)}
    return {(made.robot, made.direction in (Direction.UP, Direction.DOWN))}
