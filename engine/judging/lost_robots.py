"""A robot turns up somewhere, and neither it nor the hand was followed there.

This keeps the referee from getting stuck, and stands against calling a move illegal that was only badly seen.
"""

from __future__ import annotations

import math
from collections.abc import Iterator

from engine.judging import costs
from engine.judging.courses import is_beside
from engine.judging.evidence import Evidence
from engine.judging.fewest_moves import fewest_slides, filled_in
from engine.judging.history import History
from engine.judging.hypothesis import Hypothesis, Observation
from engine.judging.story import Story
from engine.judging.tolerances import INSTANT
from engine.moves import Reason
from engine.pieces import Cell, Color

_LOSING = 2  # Besides the best hypothesis, so many without a fault may lose a robot.
_LONGEST_LOSS = 60.0  # Seconds.
_LONGEST_FILL = 8  # Moves.
_DEAREST_FILL = 3  # Moves that are paid for at most.


def found(hypotheses: list[Hypothesis], evidence: Evidence, history: History) -> Iterator[Hypothesis]:
    """Forks in which a robot that is seen at rest on another cell went there unnoticed."""
    innocent = [hypothesis for hypothesis in hypotheses[1:] if hypothesis.story.ending != "failure"]
    for parent in (hypotheses[0], *innocent[:_LOSING]):
        story = parent.story
        for robot, start in story.attempt.robots.items():
            cell = evidence.clear_cell(robot) if evidence.standing_cost(robot, story.places[robot]) else None
            if not cell or cell == start or not story.is_free(robot, cell):
                continue
            if history.stands_on(robot, cell, evidence.seconds / 2):
                moved_at = (
                    parent.observations[story.latest[robot]].end if robot in story.latest else -math.inf
                )
                lost_at = max(moved_at, history.last_seen_on(robot, start), evidence.time - _LONGEST_LOSS)
                observed = Observation(lost_at, evidence.time)
                moves, after = _fill(story, robot, cell, observed, history)
                lost = parent._replace(cost=parent.cost + costs.LOST + costs.LOST_MOVE * moves).let_go()
                yield lost.after_move(after, robot, observed, evidence)


def _fill(
    story: Story, robot: Color, cell: Cell, observed: Observation, history: History
) -> tuple[int, Story]:
    """The number of moves to pay for, and the story with them."""
    start = story.attempt.robots[robot]
    possible = 1 + (observed.end - observed.start) // INSTANT
    slides = fewest_slides(story, robot, cell, int(min(possible, _LONGEST_FILL)))
    alone = all(
        history.unwatched_at[other] <= observed.start and history.stands_on(other, at, 0.0)
        for other, at in story.attempt.robots.items()
        if other is not robot
    )
    if story.is_home(robot, cell) and len(slides) != 1:
        return 1, story.displaced(robot, cell, None if slides or not alone else Reason.NOT_STRAIGHT)
    if slides:
        return min(len(slides), _DEAREST_FILL), filled_in(
            story if len(slides) == 1 else story.doubted(), slides
        )
    # The fifth robot is the one that something else may be taken for.
    is_certain = alone and not is_beside(start, cell) and robot is not Color.BLACK
    # If it was never seen on that start, it may have set off from elsewhere.
    is_certain &= history.last_seen_on(robot, start) >= observed.start
    if is_certain and possible <= _LONGEST_FILL:
        return _DEAREST_FILL, story.displaced(robot, cell, Reason.NOT_STRAIGHT)
    return _DEAREST_FILL, story.displaced(robot, cell, None)
