"""What a simulated player sets out to do: a legal way to the target, or one with a chosen fault."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from random import Random
from typing import NamedTuple

from engine.board import Puzzle
from engine.moves import Attempt, Reason, Slide, slide
from engine.pieces import DIRECTIONS, FLOOR, Cell, Color, Direction, Robots, is_floor, neighbour
from engine.rules import Rules

FAULTS = (
    "stopped-short",
    "through-wall",
    "through-robot",
    "not-straight",
    "straight-back",
    "direct",
    "wrong-robot",
    "over-bid",
    "gave-up",
    "carried",  # Straight to the target, though there is a way within the bid.
    "shortcut",  # Straight to where two or three legal moves would have led, and on from there.
)
_LONGEST_RUN = 6


class Step(NamedTuple):
    robot: Color
    path: tuple[Cell, ...]
    kind: str = "slide"
    """Or "carry", through the air, or "put-back"."""


@dataclass(frozen=True)
class Plan:
    steps: tuple[Step, ...]
    bid: int
    reason: Reason = Reason.REACHED
    fault: str | None = None
    fault_move: int | None = None
    """From 1."""


def position_after(robots: Robots, steps: Sequence[Step]) -> dict[Color, Cell]:
    return {**robots, **{step.robot: step.path[-1] for step in steps}}


def _steps(slides: Sequence[Slide]) -> tuple[Step, ...]:
    return tuple(Step(made.robot, made.path) for made in slides)


def _pushes(attempt: Attempt, robot: Color) -> list[Slide]:
    """One in each direction, legal or not."""
    return [attempt.push(robot, direction) for direction in DIRECTIONS]


def _lone_way(attempt: Attempt, robot: Color, longest: int) -> list[Slide] | None:
    """A short way on which no other robot moves."""
    layer: list[tuple[Attempt, list[Slide]]] = [(attempt, [])]
    seen = set()
    for _ in range(longest):
        earlier, layer = layer, []
        for state, way in earlier:
            for made in _pushes(state, robot):
                if made.fault is None and (made.end, made.heading) not in seen:
                    seen.add((made.end, made.heading))
                    layer.append((state.after(made), [*way, made]))
                    if layer[-1][0].reached:
                        return layer[-1][1]
    return None


def easy_way(attempt: Attempt, *, helped: bool = True) -> list[Slide] | None:
    """A way that a person finds quickly: one robot alone or, if `helped`, after one move of another."""
    openings = [[], *([made] for made in attempt.legal_slides() if helped)]
    best = None
    for opening in openings:
        state = attempt.after(opening[0]) if opening else attempt
        if opening and state.reached:
            return opening
        for robot in filter(attempt.puzzle.goal.accepts, attempt.robots):
            if opening and opening[0].robot == robot:
                continue
            longest = len(best) - len(opening) - 1 if best else _LONGEST_RUN
            if way := _lone_way(state, robot, longest):
                best = opening + way
    return best


def _wander(attempt: Attempt, count: int, random: Random) -> tuple[Attempt, list[Slide]]:
    """Legal moves that neither win nor bring back the starting position, which would be giving up."""
    way: list[Slide] = []
    for _ in range(count):
        outcomes = ((made, attempt.after(made)) for made in attempt.legal_slides())
        choices = [made for made, then in outcomes if not then.reached and then.robots != then.puzzle.robots]
        if not choices:
            break
        weights = [3 if way and made.robot == way[-1].robot else 1 for made in choices]
        way.append(random.choices(choices, weights)[0])
        attempt = attempt.after(way[-1])
    return attempt, way


def _restarts(puzzle: Puzzle, steps: Sequence[Step]) -> bool:
    played = [step for step in steps if step.kind != "put-back"]
    return any(position_after(puzzle.robots, played[: n + 1]) == puzzle.robots for n in range(len(played)))


def _stopped_short(attempt: Attempt, robot: Color) -> Iterator[Step]:
    for made in attempt.legal_slides():
        if made.robot == robot and not made.deflected:
            yield from (Step(robot, made.path[:-cells]) for cells in range(1, len(made.path) - 1))


def _through(attempt: Attempt, robot: Color, walls: bool) -> Iterator[Step]:
    board = attempt.puzzle.board
    for direction in DIRECTIONS:
        before = slide(board, attempt.robots, robot, direction)
        beyond = neighbour(before.end, direction)
        if not is_floor(beyond) or board.is_blocked(before.end, direction) != walls:
            continue
        if walls and beyond in attempt.robots.values():
            continue
        after = slide(board, {**attempt.robots, robot: beyond}, robot, direction)
        if not (before.deflected or after.deflected or beyond in board.barriers):
            yield Step(robot, before.path + after.path, "slide" if walls else "carry")


def _not_straight(attempt: Attempt, robot: Color) -> Iterator[Step]:
    """Slanting moves that cannot be taken for one or two legal ones with the corner cut."""
    x, y = start = attempt.robots[robot]
    first = _pushes(attempt, robot)
    second = [then for made in first for then in _pushes(attempt.after(made), robot)]
    legal = {made.end for made in first + second}
    for end in FLOOR:
        if 0 < abs(end[0] - x) <= 4 and 0 < abs(end[1] - y) <= 4 and end not in legal:
            yield Step(robot, (start, end), "carry")


def _straight_back(attempt: Attempt, robot: Color) -> Iterator[Step]:
    return (Step(robot, made.path) for made in _pushes(attempt, robot) if made.fault is Reason.STRAIGHT_BACK)


_ILLEGAL_STEPS: dict[str, tuple[Reason, Callable[[Attempt, Color], Iterator[Step]]]] = {
    "stopped-short": (Reason.STOPPED_SHORT, _stopped_short),
    "through-wall": (Reason.THROUGH_WALL, lambda attempt, robot: _through(attempt, robot, walls=True)),
    "through-robot": (Reason.THROUGH_ROBOT, lambda attempt, robot: _through(attempt, robot, walls=False)),
    "not-straight": (Reason.NOT_STRAIGHT, _not_straight),
    "straight-back": (Reason.STRAIGHT_BACK, _straight_back),
}


def _with_illegal_step(start: Attempt, fault: str, random: Random) -> Plan | None:
    """The fault, and then on to the target as if nothing had happened."""
    reason, illegal_steps = _ILLEGAL_STEPS[fault]
    attempt, before = _wander(start, random.choice((0, 1, 1, 2, 3)), random)
    robot = random.choice([*attempt.robots, *list(filter(start.puzzle.goal.accepts, attempt.robots)) * 6])
    free = set(FLOOR) - {*attempt.robots.values(), *start.puzzle.board.barriers}
    steps = [step for step in illegal_steps(attempt, robot) if step.path[-1] in free]
    if not steps:
        return None
    step = random.choice(steps)
    heading = _heading(*step.path[-2:])
    # Along the line of its last move, the step would have two faults or be one longer move.
    last = attempt.last
    is_in_line = last and last.robot == robot and heading in (last.heading, last.heading.opposite)
    if is_in_line and fault != "straight-back":
        return None
    made = Slide(robot, heading or Direction.UP, step.path, heading or Direction.UP, False, None)
    rest = [] if attempt.after(made).reached else easy_way(attempt.after(made), helped=False)
    if rest is None:
        return None
    # Going on along the same line would turn a short stop into a pause, or into a slide taken back.
    if heading and rest and rest[0].robot == robot and rest[0].direction in (heading, heading.opposite):
        return None
    all_steps = (*_steps(before), step, *_steps(rest))
    return Plan(all_steps, len(all_steps) + random.choice((0, 0, 1, 3)), reason, fault, len(before) + 1)


def _heading(start: Cell, end: Cell) -> Direction | None:
    return next((direction for direction in DIRECTIONS if neighbour(start, direction) == end), None)


def _distance_from_line(cell: Cell, start: Cell, end: Cell) -> float:
    point, line = complex(*cell) - complex(*start), complex(*end) - complex(*start)
    return abs(point - line * min(1, max(0, (point / line).real)))


def _cutting(way: list[Slide], fault: str, random: Random) -> Plan | None:
    """Several moves of one robot replaced by one carry, which keeps well away from one of the turns."""
    if len(way) < 2:
        return None
    last = len(way) if fault == "carried" else random.randint(2, len(way))
    first = last - 1
    while first and way[first - 1].robot == way[last - 1].robot and (fault == "carried" or last - first < 3):
        first -= 1
    start, end = way[first].path[0], way[last - 1].end
    if start[0] == end[0] or start[1] == end[1] or last - first < 2:
        return None
    if max(_distance_from_line(made.end, start, end) for made in way[first:last]) < 2.5:
        return None
    steps = (*_steps(way[:first]), Step(way[first].robot, (start, end), "carry"), *_steps(way[last:]))
    return Plan(steps, len(way) + random.choice((0, 0, 1)), Reason.NOT_STRAIGHT, fault, first + 1)


def _direct(start: Attempt, random: Random) -> Plan | None:
    attempt, before = _wander(start, random.choice((0, 0, 1, 2)), random)
    for made in (push for robot in attempt.robots for push in _pushes(attempt, robot)):
        if made.fault is Reason.DIRECT_ARRIVAL:
            steps = _steps([*before, made])
            return Plan(steps, len(steps) + random.randrange(3), Reason.DIRECT_ARRIVAL, "direct", len(steps))
    return None


def _wrong_robot(start: Attempt, random: Random) -> Plan | None:
    puzzle = start.puzzle
    others = [robot for robot in puzzle.robots if not puzzle.goal.accepts(robot)]
    if not others:
        return None
    mistaken = replace(puzzle, goal=puzzle.goal._replace(color=random.choice(others)))
    way = easy_way(Attempt.begin(mistaken, start.rules), helped=False)
    return Plan(_steps(way), len(way), Reason.WRONG_ROBOT, "wrong-robot", len(way)) if way else None


def _giving_up(start: Attempt, random: Random) -> Plan | None:
    attempt, way = _wander(start, random.randint(2, 4), random)
    moved = [robot for robot in attempt.robots if attempt.robots[robot] != start.robots[robot]]
    if start.rules.restart_allowed or any(start.robots[robot] in attempt.robots.values() for robot in moved):
        return None
    back = (Step(robot, (attempt.robots[robot], start.robots[robot]), "put-back") for robot in moved)
    return Plan((*_steps(way), *back), len(way) + random.randint(2, 4), Reason.GAVE_UP, "gave-up")


def _around_a_way(start: Attempt, fault: str | None, random: Random) -> Plan | None:
    """A legal way, often with detours; or such a way underbid or cut short."""
    attempt, way = _wander(start, 0 if fault == "carried" else random.choice((0, 0, 1, 2, 3, 4)), random)
    rest = easy_way(attempt, helped=fault != "carried" and random.random() < 0.4)
    if rest is None:
        return None
    way += rest
    if fault is None:
        return Plan(_steps(way), len(way) + random.choice((0, 0, 0, 1, 2)))
    if fault != "over-bid":
        return _cutting(way, fault, random)
    bid = len(way) - random.choice((1, 1, 2))
    return Plan(_steps(way), bid, Reason.OVER_BID, fault, bid + 1) if bid >= 1 else None


def try_to_plan(puzzle: Puzzle, rules: Rules, fault: str | None, random: Random) -> Plan | None:
    """One random attempt at a demonstration with this fault, or with none. Many attempts come to nothing."""
    if fault not in (None, *FAULTS):
        raise ValueError(f"{fault!r} is not one of {', '.join(FAULTS)}.")
    start = Attempt.begin(puzzle, rules)
    special = {"direct": _direct, "wrong-robot": _wrong_robot, "gave-up": _giving_up}
    if fault in _ILLEGAL_STEPS:
        plan = _with_illegal_step(start, fault, random)
    elif fault in special:
        plan = special[fault](start, random)
    else:
        plan = _around_a_way(start, fault, random)
    return plan if plan and not _restarts(puzzle, plan.steps) else None


def right_plan(puzzle: Puzzle, rules: Rules) -> Plan | None:
    way = easy_way(Attempt.begin(puzzle, rules))
    return Plan(_steps(way), len(way)) if way else None


def wrong_plan(puzzle: Puzzle, rules: Rules, random: Random, bid: int | None = None) -> Plan | None:
    """A demonstration whose fault is plain to see, and comes within the bid."""
    for attempt in range(300):
        is_choosy = attempt < 200
        faults = ("stopped-short", "through-wall") if is_choosy else ("not-straight", "gave-up")
        plan = try_to_plan(puzzle, rules, random.choice(faults), random)
        if plan is None or (plan.fault_move or 0) > (bid or math.inf):
            continue
        if not is_choosy or len(plan.steps[(plan.fault_move or 0) - 1].path) > 3:
            return plan
    return None


def corners_of(path: Sequence[Cell]) -> list[Cell]:
    """The ends of a path, and the cells where it turns."""
    steps = [(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(path)]
    turns = [cell for cell, (into, out) in zip(path[1:], pairwise(steps), strict=False) if into != out]
    return [path[0], *turns, path[-1]]
