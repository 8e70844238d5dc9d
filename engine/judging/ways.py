"""The ways in which a robot may be taken to a cell, and how unlikely each is."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from engine.judging import costs
from engine.judging.courses import middle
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


def ways_to(story: Story, robot: Color, cell: Cell, *, is_paused: bool) -> Iterator[Way]:
    """`is_paused` says that the last move stopped short, and that its robot has not been let go."""
    line = story.places[robot], middle(cell)
    if line[0] == line[1] or not story.is_free(robot, cell):
        return
    due = (costs.WRONG_STOP - costs.PAUSE) * is_paused
    pushes = story.pushes(robot).get(cell, [])
    if mended := story.mended(robot, cell, is_held=is_paused):
        is_pause = mended.before_slip is not None
        fault = mended.ruling.reason if mended.ruling and mended.ending == "failure" else None
        cost = costs.PAUSE if is_pause else _fault_cost(fault)
        cost += costs.LATE_TAKE_BACK * (mended is story.before_slip and story.stopped_just_short)
        yield Way(cost, line, lambda: mended, must_be_seen=False, is_pause=is_pause)
    for course, steps in [] if mended else pushes:
        is_whole, is_pause = steps == course.lawful, steps < course.lawful and not story.ruling
        cost = _fault_cost(course.slide.fault) if is_whole else costs.PAUSE if is_pause else costs.WRONG_STOP
        slid = partial(story.slid, course, steps)
        yield Way(due + cost, course.corners(steps), slid, must_be_seen=not is_whole, is_pause=is_pause)
    cost = costs.PUT_BACK if story.is_home(robot, cell) else costs.CARRY
    yield Way(due + cost, line, partial(story.carried, robot, cell), is_carry=True)


def _fault_cost(fault: Reason | None) -> float:
    known = {
        None: 0.0,
        Reason.STRAIGHT_BACK: costs.STRAIGHT_BACK,
        Reason.DIRECT_ARRIVAL: costs.DIRECT_ARRIVAL,
    }
    return known.get(fault, costs.WRONG_STOP)
