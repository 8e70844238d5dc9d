"""The cells on which robots were surely left, however they got there."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import groupby

from engine.judging.courses import is_beside
from engine.judging.hidden_slides import robots_slid_unseen
from engine.judging.tolerances import MOMENT
from engine.judging.visibility import Visibility
from engine.pieces import Cell, Color


def sure_stops(visibility: Visibility) -> Iterator[tuple[Color, Cell]]:
    """Where each robot was left before another was moved, up to the target or the first doubt."""
    moves, puzzle = visibility.story.moves, visibility.story.attempt.puzzle
    places = dict(puzzle.robots)
    for robot, run in groupby(range(len(moves)), lambda index: moves[index].robot):
        *_, index = run
        if not _is_sure_stop(visibility, index, places[robot]):
            return
        places[robot] = moves[index].end
        yield robot, places[robot]
        if places[robot] == puzzle.goal.cell and puzzle.goal.accepts(robot):
            return


def _is_sure_stop(visibility: Visibility, index: int, left: Cell) -> bool:
    """Whether the robot has left that cell, and stood on this move's end while the next was moved."""
    history, observations = visibility.history, visibility.observations
    move, (start, end, _, fits_hand) = visibility.story.moves[index], observations[index]
    # A robot on the next cell may only have fallen, and one that is still on its start is another.
    is_far = not is_beside(left, move.end) and history.last_seen_on(move.robot, left) < end
    until = max([end, *(later.start for later in observations[index + 1 : index + 2])])
    return (
        (fits_hand or is_far)
        and history.last_seen_on(move.robot, move.end) >= until
        and not visibility.others_may_have_moved(index, start - MOMENT if fits_hand else end)
        and robots_slid_unseen(visibility, index, -math.inf, end) <= {move.robot}
    )
