"""Trips that end where they began, which the hand's path alone cannot prove."""

from collections import defaultdict
from collections.abc import Sequence

from engine.judging.courses import cell_at, middle
from engine.judging.evidence import Evidence
from engine.judging.tolerances import INSTANT
from engine.moves import Move
from engine.pieces import Cell, Color, Robots


class RoundTrips:
    def __init__(self, robots: Robots) -> None:
        self._cells = dict(robots)
        """Where each robot was last plainly seen."""
        self._seen_bare: defaultdict[tuple[Color, Cell], float] = defaultdict(float)
        """For how long a cell was in sight without the robot that had stood on it."""
        self._detected: dict[Color, set[Cell]] = {robot: set() for robot in robots}

    def see(self, evidence: Evidence) -> None:
        for robot, candidates in evidence.candidates.items():
            self._detected[robot].update(cell_at(found.place) for found in candidates)
            if not (candidates or evidence.may_hide(robot, middle(self._cells[robot]))):
                self._seen_bare[robot, self._cells[robot]] += evidence.seconds
            self._cells[robot] = evidence.whole_cell(robot) or self._cells[robot]

    def first_unseen(self, moves: Sequence[Move]) -> int | None:
        """The move that begins a trip back to the same cell, at none of whose stops the robot was detected.

        It may have stood there all along, while the hand was busy with something else.
        """
        left: dict[Color, dict[Cell, int]] = {robot: {} for robot in self._cells}
        for number, move in enumerate(moves, 1):
            starts = left[move.robot]
            starts[move.start] = number
            if move.end in starts and self._seen_bare[move.robot, move.end] < INSTANT:
                return starts[move.end]
            if any(abs(middle(cell) - middle(move.end)) <= 1 for cell in self._detected[move.robot]):
                starts.clear()
        return None
