"""A robot turns up somewhere, and neither it nor the hand was followed there.

This keeps the referee from getting stuck, and stands against calling a move illegal that was only badly seen.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from engine.judging import costs
from engine.judging.courses import Course
from engine.judging.evidence import Evidence
from engine.judging.history import History
from engine.judging.hypothesis import LOST, NOTHING, Hypothesis
from engine.judging.story import Story
from engine.judging.tolerances import INSTANT, SAME_CELL
from engine.moves import Attempt, Reason, Slide
from engine.pieces import DIRECTIONS, Cell, Color

_LONGEST_FILL = 8  # Moves.
_DEAREST_FILL = 3  # Moves that are paid for at most.


def losses(hypothesis: Hypothesis, evidence: Evidence, history: History) -> Iterator[Hypothesis]:
    """Hypotheses that a robot which is not seen on its cell has left it."""
    for robot, place in hypothesis.story.places.items():
        candidates = hypothesis.candidates(robot, evidence)
        is_absent = not evidence.may_hide(robot, place) or any(found.is_clear for found in candidates)
        if is_absent and not any(abs(found.place - place) < SAME_CELL + found.spread for found in candidates):
            lost = hypothesis.fork(costs.LOST)
            lost.action, lost.robot, lost.course = LOST, robot, None
            lost.placed_at = history.standing_at(robot, hypothesis.story.attempt.robots[robot])
            yield lost


def searches(lost: Hypothesis, evidence: Evidence, history: History) -> Iterator[Hypothesis]:
    """The robot is still lost, or it is found where it is now seen at rest."""
    still_lost = lost.fork(costs.LOST_FRAME * evidence.weight)
    still_lost.weigh(evidence)
    yield still_lost
    cell = evidence.clear_cell(lost.robot)
    if (
        cell
        and lost.story.is_free(lost.robot, cell)
        and history.stands_on(lost.robot, cell, evidence.seconds / 2)
    ):
        moves, story = _fill(lost, cell, evidence.time - lost.placed_at, history)
        found = lost.fork(costs.LOST_MOVE * moves)
        found.action = NOTHING
        found.left_at = max(lost.placed_at, evidence.time - 60)
        found.tell(story, evidence)
        found.weigh(evidence)
        yield found


def _fill(lost: Hypothesis, cell: Cell, seconds: float, history: History) -> tuple[int, Story]:
    story, robot = lost.story, lost.robot
    start = story.attempt.robots[robot]
    if cell == start:
        return 0, story
    possible = 1 + min(seconds, 60.0) // INSTANT
    slides = _fewest_slides(story, robot, cell, int(min(possible, _LONGEST_FILL)))
    alone = all(
        history.unwatched_at[other] <= lost.placed_at and history.stands_on(other, at, 0.0)
        for other, at in story.attempt.robots.items()
        if other is not robot
    )
    if story.is_home(robot, cell) and len(slides) != 1:
        return 1, story.displaced(robot, cell, None if slides or not alone else Reason.NOT_STRAIGHT)
    if slides:
        story = story if len(slides) == 1 else story.doubted()
        for slide in slides:
            story = story.slid(Course.of(slide), len(slide.path) - 1, seen=False)
        return min(len(slides), _DEAREST_FILL), story
    # A robot that was knocked may lie a cell away.
    is_far = max(abs(cell[0] - start[0]), abs(cell[1] - start[1])) > 1
    # The fifth robot is the one that something else may be taken for.
    is_certain = alone and is_far and robot is not Color.BLACK
    if not slides and is_certain and possible <= _LONGEST_FILL:
        return _DEAREST_FILL, story.displaced(robot, cell, Reason.NOT_STRAIGHT)
    return _DEAREST_FILL, story.displaced(robot, cell, None)


@lru_cache(maxsize=64)
def _fewest_slides(story: Story, robot: Color, cell: Cell, most: int) -> tuple[Slide, ...]:
    """Legal slides of this robot alone that end on the cell, or none."""
    ways: list[tuple[Attempt, tuple[Slide, ...]]] = [(story.attempt, ())]
    reached = set()
    for _ in range(most):
        longer = []
        for before, slides in ways:
            for slide in (before.push(robot, direction) for direction in DIRECTIONS):
                if slide.fault is None and (slide.end, slide.heading) not in reached:
                    if slide.end == cell:
                        return (*slides, slide)
                    reached.add((slide.end, slide.heading))
                    longer.append((before.after(slide), (*slides, slide)))
        ways = longer
    return ()
