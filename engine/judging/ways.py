"""The ways in which a robot may be taken to a cell, and how unlikely each is."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from engine.judging import costs
from engine.judging.courses import middle
from engine.judging.hypothesis import Hypothesis
from engine.judging.story import Story
from engine.moves import Reason
from engine.pieces import Cell, Color


class Way(NamedTuple):
    cost: float
    corners: tuple[complex, ...]
    story: Callable[[], Story]
    """Most ways are dropped before their story is needed."""
    must_be_seen: bool = True
    """False for a whole slide, which may be filled in."""
    is_carry: bool = False
    is_pause: bool = False
    is_put_back: bool = False


def ways_to(hypothesis: Hypothesis, robot: Color, cell: Cell) -> Iterator[Way]:
    story = hypothesis.story
    if not story.is_free(robot, cell):
        return
    line, is_home = (story.places[robot], middle(cell)), story.is_home(robot, cell)
    # A player who gives up does not play on, so the put-back was no likelier than any other carry.
    due = hypothesis.letting_go_cost + (costs.CARRY - costs.PUT_BACK) * (
        hypothesis.has_put_back and not is_home
    )
    pushes = story.pushes(robot).get(cell, [])
    if mended := story.mended(robot, cell, is_held=hypothesis.is_paused):
        is_pause = mended.before_slip is not None
        fault = mended.ruling.reason if mended.ruling and mended.ending == "failure" else None
        cost = costs.PAUSE if is_pause else _fault_cost(fault)
        cost += costs.LATE_TAKE_BACK * (mended is story.before_slip and story.stopped_just_short)
        yield Way(cost, line, lambda: mended, must_be_seen=False, is_pause=is_pause)
    # After a ruling nothing is mended, yet a pause costs no more than before it.
    held = story.moves[-1] if hypothesis.is_paused and robot is story.moves[-1].robot else None
    for course, steps in [] if mended else pushes:
        is_whole, is_pause = steps == course.lawful, steps < course.lawful and not (story.ruling and is_home)
        cost = _fault_cost(course.slide.fault) if is_whole else costs.PAUSE if is_pause else costs.WRONG_STOP
        if held and cell == held.start:
            cost, is_pause = -due, False
        elif held and course.slide.direction is held.direction and steps <= course.lawful:
            cost -= due
        slid = partial(story.slid, course, steps)
        yield Way(due + cost, course.corners(steps), slid, must_be_seen=not is_whole, is_pause=is_pause)
    cost = costs.NEAR_MISS if not pushes and cell in story.beside_slide_ends(robot) else costs.CARRY
    cost = costs.PUT_BACK if is_home else cost
    yield Way(due + cost, line, partial(story.carried, robot, cell), is_carry=True, is_put_back=is_home)


def _fault_cost(fault: Reason | None) -> float:
    known = {
        None: 0.0,
        Reason.STRAIGHT_BACK: costs.STRAIGHT_BACK,
        Reason.DIRECT_ARRIVAL: costs.DIRECT_ARRIVAL,
    }
    return known.get(fault, costs.WRONG_STOP)
