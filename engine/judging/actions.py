"""What the hand may have done between one frame and the next. Each action forks a hypothesis."""

from __future__ import annotations

from collections.abc import Iterator

from engine.judging import costs
from engine.judging.courses import Course, cell_at, middle
from engine.judging.evidence import Evidence
from engine.judging.hypothesis import (
    CARRYING,
    GRIP_DRIFT_CELL,
    GRIP_DRIFT_SECOND,
    GRIP_VARIANCE,
    HOLDING,
    NOTHING,
    SLIDING,
    Hypothesis,
)
from engine.judging.story import Story
from engine.judging.tolerances import (
    AT_REST,
    FAST,
    FRAME,
    GRIP_REACH,
    HAND_REACH,
    INSTANT,
    JITTER,
    MOMENT,
    OFF_CENTRE,
    SAME_CELL,
    STILL,
    TOP_SPEED,
)
from engine.moves import Reason
from engine.pieces import Cell, Color

DEPTH = 21.0  # A hypothesis that costs this much more than the best is dropped, or not made at all.
_CREEP = 0.17  # Cells after which a short slide has begun. Any more, and the grip would take it up.
_BRAKING_STEP = 2.0  # Cells a frame from which a robot can stop in the open.
_AROUND = (-SAME_CELL, 0.0, SAME_CELL)  # By which the grip may shift while a robot is carried.

_Clue = tuple[complex, bool]
"""Where the robot in the hand may be, and whether it was detected there."""


def continuations(parent: Hypothesis, evidence: Evidence) -> Iterator[Hypothesis]:
    """Every way in which the hypothesis goes on."""
    if parent.is_at_rest:
        yield _let_go(parent, evidence)
        yield from _grabs(parent, evidence)
    if parent.action is HOLDING:
        yield _hold(parent.fork(), parent.robot, evidence)
        yield from _departures(parent, evidence)
    elif parent.action is SLIDING and not _is_stalled(parent, evidence):
        yield from _slides(parent, _clues(parent, evidence), evidence)
    elif parent.action is CARRYING:
        yield from _carries(parent, _clues(parent, evidence), evidence)


def _is_stalled(parent: Hypothesis, evidence: Evidence) -> bool:
    """A slide that has not got going in plain sight. Still holding the robot fits as well."""
    is_late = parent.stroke is not None and evidence.time - parent.stroke.time > INSTANT
    return is_late and parent.cost > 0 and parent.farthest < _CREEP and _is_just_placed(parent, evidence)


def _let_go(parent: Hypothesis, evidence: Evidence) -> Hypothesis:
    free = parent.fork(_haste_cost(parent.slowest) if parent.action is HOLDING else 0.0)
    free.action = NOTHING
    free.loosen_grip(GRIP_VARIANCE * evidence.seconds / MOMENT)
    free.weigh(evidence)
    return free


def _grabs(parent: Hypothesis, evidence: Evidence) -> Iterator[Hypothesis]:
    for robot, place in parent.story.places.items():
        if parent.action is HOLDING and robot is parent.robot:
            continue
        hand = evidence.hand_near(place)
        is_within_reach = hand or ((evidence.is_crowded or not evidence.hands) and evidence.covers(place))
        if (
            is_within_reach
            and parent.cost + (cost := costs.GRAB + _haste_cost(evidence.speed(hand))) <= DEPTH
        ):
            held = parent.fork(cost)
            held.slowest, held.stroke, held.place = 0.0, None, place
            held.rested_at = evidence.last_frame_at
            if robot is not parent.robot:
                held.loosen_grip(GRIP_VARIANCE)
            yield _hold(held, robot, evidence)


def _haste_cost(speed: float) -> float:
    return costs.HASTE * min(1.0, max(0.0, (speed - STILL) / (FAST - STILL)))


def _hold(fork: Hypothesis, robot: Color, evidence: Evidence) -> Hypothesis:
    fork.action, fork.robot, fork.course = HOLDING, robot, None
    fork.along = fork.farthest = 0.0
    _move_to(fork, fork.story.places[robot], evidence)
    fork.weigh(evidence)
    return fork


def _move_to(fork: Hypothesis, place: complex, evidence: Evidence) -> None:
    fork.loosen_grip(GRIP_DRIFT_CELL * abs(place - fork.place) + GRIP_DRIFT_SECOND * evidence.seconds)
    fork.place, fork.placed_at = place, evidence.time


def _clues(parent: Hypothesis, evidence: Evidence) -> list[_Clue]:
    reach = _reach(parent, evidence) + 1
    near = [c for c in parent.candidates(parent.robot, evidence) if abs(c.place - parent.place) < reach]
    clues = [(candidate.place, True) for candidate in near]
    if not any(candidate.is_clear and not candidate.maybe_marker for candidate in near):
        for hand in evidence.hands:
            # A robot does not jump into another hand that was already there.
            farthest = min(reach, hand.step if _is_just_placed(parent, evidence) else reach) + GRIP_REACH
            if abs(hand.place - parent.grip - parent.place) < farthest:
                clues.append((hand.place - parent.grip, False))
    return clues


def _is_just_placed(parent: Hypothesis, evidence: Evidence) -> bool:
    return parent.placed_at > evidence.last_frame_at


def _reach(parent: Hypothesis, evidence: Evidence) -> float:
    return TOP_SPEED / FRAME * (evidence.time - parent.placed_at)


def _departures(parent: Hypothesis, evidence: Evidence) -> Iterator[Hypothesis]:
    clues = _clues(parent, evidence)
    shifts = [clue - parent.place for clue, detected in clues if detected or not evidence.is_crowded]
    if shifts and max(map(abs, shifts)) < _CREEP:
        return
    is_hidden = not any(detected for _, detected in clues)
    speed = evidence.speed(evidence.hand_near(parent.place + parent.grip))
    price = costs.MOVE + _haste_cost(min(parent.slowest, speed))
    for course in parent.story.courses(parent.robot) if parent.cost + price <= DEPTH else ():
        least = _CREEP if 0 < course.length <= 2 else OFF_CENTRE
        # A hop of one cell towards the camera hardly moves the hand in the picture.
        may_be_unseen = is_hidden and course.length == 1
        if not shifts or may_be_unseen or any((shift / course.heading).real >= least for shift in shifts):
            leaving = parent.fork(price)
            leaving.action, leaving.course, leaving.left_at = SLIDING, course, parent.placed_at
            leaving.set_off(evidence)
            yield from _slides(leaving, clues, evidence)
    if parent.cost + costs.CARRY <= DEPTH and any(
        abs(clue - parent.place) >= OFF_CENTRE for clue, _ in clues
    ):
        lifted = parent.fork(costs.CARRY)
        lifted.action, lifted.left_at = CARRYING, parent.placed_at
        lifted.bounds = (parent.place.real, parent.place.imag) * 2
        lifted.set_off(evidence)
        yield from _carries(lifted, clues, evidence)


def _slides(parent: Hypothesis, clues: list[_Clue], evidence: Evidence) -> Iterator[Hypothesis]:
    assert parent.course is not None
    course, reach = parent.course, _reach(parent, evidence)
    if course.length:
        for slid in _advance(parent, course, clues, evidence):
            yield slid
            yield from _stops(parent, slid, evidence)
    if parent.cost + costs.WRONG_STOP > DEPTH:
        return
    for beyond in course.trespassing:
        if parent.along - 1 <= beyond.lawful < parent.along + reach and _leads_past(clues, beyond):
            through = _advance(parent, beyond, clues, evidence)[0]
            if through.along > beyond.lawful + JITTER:
                through.cost += costs.WRONG_STOP
                yield through
                yield from _stops(parent.fork(costs.WRONG_STOP), through, evidence)


def _leads_past(clues: list[_Clue], course: Course) -> bool:
    obstacle, past = map(middle, course.cells[course.lawful : course.lawful + 2])
    return any(((clue - obstacle) / (past - obstacle)).real > JITTER for clue, _ in clues)


def _advance(parent: Hypothesis, course: Course, clues: list[_Clue], evidence: Evidence) -> list[Hypothesis]:
    """With the robot at the best place along the course. Without a clue it waits where it was."""
    reach = _reach(parent, evidence)
    options = []
    for clue, detected in clues:
        nearest = course.nearest(clue, parent.along - reach, parent.along + reach)
        if nearest and abs(nearest[1] - clue) < HAND_REACH:
            along, place, heading = nearest
            lingers = min(along, parent.along) > course.length - JITTER
            slid = parent.fork(costs.LINGER * evidence.weight * lingers)
            slid.course, slid.along, slid.farthest = course, along, max(parent.farthest, along)
            _move_to(slid, place, evidence)
            slid.weigh(evidence, 0j if detected or along in (0, course.length) else heading)
            options.append(slid)
    if not options or (evidence.is_crowded and course is parent.course):
        options.append(parent.fork())
        options[-1].weigh(evidence)
    # Only later frames can tell a robot that stays from a marker that is left behind.
    best, *others = sorted(options, key=lambda option: option.cost)
    return [
        best,
        *[o for o in others if o.markers != best.markers or abs(o.along - best.along) > GRIP_REACH][:1],
    ]


def _stops(parent: Hypothesis, slid: Hypothesis, evidence: Evidence) -> Iterator[Hypothesis]:
    """The robot may have come to a stop near where sliding on would have put it."""
    assert slid.course is not None
    course, along, story = slid.course, slid.along, parent.story
    in_sight = slid.placed_at == evidence.time
    stops = {}
    if not course.trespasses and course.length - along < (
        GRIP_REACH if in_sight else _reach(parent, evidence)
    ):
        stops[course.length] = _fault_cost(course.slide.fault)
    is_slow = in_sight and abs(along - parent.along) <= _BRAKING_STEP * max(1.0, evidence.weight)
    for steps in {round(along - JITTER), round(along + JITTER)} if is_slow else ():
        if steps > course.lawful if course.trespasses else 0 < steps < course.lawful:
            stops[steps] = costs.WRONG_STOP * (not course.trespasses)
    was_followed = parent.farthest > 0 or bool(evidence.hands)
    for steps, cost in stops.items():
        if parent.cost + cost <= DEPTH and story.is_free(parent.robot, course.cells[steps]):
            yield _stop(parent, cost, story.slid(course, steps, was_followed), evidence)
    if is_slow and along < 1 and parent.farthest > 0 and not course.trespasses:
        nearness = min(1.0, max(0.0, parent.farthest - course.length + 1))
        yield _stop(parent, costs.TAKE_BACK * nearness, story, evidence)


def _fault_cost(fault: Reason | None) -> float:
    if fault is None:
        return 0.0
    known = {Reason.STRAIGHT_BACK: costs.STRAIGHT_BACK, Reason.DIRECT_ARRIVAL: costs.DIRECT_ARRIVAL}
    return known.get(fault, costs.WRONG_STOP)


def _stop(parent: Hypothesis, cost: float, story: Story, evidence: Evidence) -> Hypothesis:
    hurry = max(0.0, AT_REST - (evidence.time - parent.stopped_at))
    stopped = parent.fork(cost + costs.HURRY * hurry)
    stopped.stopped_at, stopped.slowest = evidence.time, FAST
    stopped.tell(story, evidence)
    return _hold(stopped, parent.robot, evidence)


def _carries(parent: Hypothesis, clues: list[_Clue], evidence: Evidence) -> Iterator[Hypothesis]:
    options = []
    left, top, right, bottom = parent.bounds
    for place, _ in clues or [(parent.place, False)]:
        carried = parent.fork(
            costs.CARRY_FRAME * evidence.weight + costs.CARRY_CELL * abs(place - parent.place)
        )
        _move_to(carried, place, evidence)
        carried.farthest = max(parent.farthest, abs(place - parent.story.places[parent.robot]))
        x, y = place.real, place.imag
        carried.bounds = (min(left, x), min(top, y), max(right, x), max(bottom, y))
        variance = carried.grip_variance
        carried.weigh(evidence)
        carried.grip_variance = variance
        options.append(carried)
    carried = min(options, key=lambda option: option.cost)
    yield carried
    speed = abs(carried.place - parent.place) / evidence.weight
    if speed < 1 and parent.farthest > 0:
        for cell in {cell_at(carried.place + complex(x, y)) for x in _AROUND for y in _AROUND}:
            if parent.story.is_free(parent.robot, cell):
                cost, story = _set_down(parent, cell)
                if parent.cost + (cost := cost + _haste_cost(2 * speed)) <= DEPTH:
                    yield _stop(parent, cost, story, evidence)


def _set_down(parent: Hypothesis, cell: Cell) -> tuple[float, Story]:
    """A lift that ends where it began is no move, and a wide hop to the end of a slide is that slide."""
    story, robot = parent.story, parent.robot
    if cell == story.attempt.robots[robot]:
        return min(0.0, 4 * max(0.0, parent.farthest - SAME_CELL) + costs.GRAB - costs.CARRY), story
    for course in story.courses(robot):
        if course.slide.end == cell:
            left, top, right, bottom = parent.bounds
            width, length = sorted((right - left, bottom - top))
            is_hop = (
                width <= GRIP_REACH and length <= course.length + GRIP_REACH and not course.slide.deflected
            )
            if not story.is_home(robot, cell) or (is_hop and not course.slide.fault):
                return 0.0, (story if is_hop else story.doubted()).slid(course, course.length)
    return -costs.PUT_BACK_RELIEF * story.is_home(robot, cell), story.carried(robot, cell)
