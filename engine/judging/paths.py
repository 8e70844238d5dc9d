"""How well the frames within a stroke fit a robot's way. The robot should be on it, or else the hand."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from engine.judging import costs
from engine.judging.evidence import Evidence
from engine.judging.strokes import Stroke
from engine.judging.tolerances import (
    AT_REST,
    GRIP_REACH,
    HAND_REACH,
    INSTANT,
    JITTER,
    LIFT,
    OFF_CENTRE,
    STILL,
)
from engine.pieces import Color

_SLIDE_SLACK = 0.3  # Cells by which a hand strays from the line of a slide.
_CARRY_SLACK = 1.0  # And from the straight line of a carry.
_STILL_WEIGHT = 0.5  # Of a frame in which the hand has not moved, and so errs as it did in the one before.

_Legs = Sequence[tuple[complex, complex]]


class PathFit(NamedTuple):
    cost: float
    is_watched: bool
    """Whether the robot or a hand showed at both ends, and nearly all the way."""


def path_fit(
    stroke: Stroke, robot: Color, corners: Sequence[complex], is_carry: bool, ceiling: float
) -> PathFit:
    """The cost is infinite if it is above `ceiling`."""
    legs = [(start, end - start) for start, end in pairwise(corners)]
    ends = (stroke.departure, corners[0]), (stroke.arrival, corners[-1])
    offsets = [rest.mover.place - corner for rest, corner in ends if rest.shows_hand] or [0j]
    slack = _CARRY_SLACK if is_carry else _SLIDE_SLACK
    total, excused, unseen_seconds = stroke.frames[-1].standing_cost(robot, corners[-1]), 0.0, 0.0
    pause_cost = 0.0
    for number, frame in enumerate(stroke.frames[1:-1], 1):
        offset = offsets[0] + (offsets[-1] - offsets[0]) * number / (len(stroke.frames) - 1)
        hand_cost, place = _hand_on_way(legs, offset, slack, frame)
        if place is None and frame.may_hide_hand:
            hand_cost = min(costs.NO_HAND_EXCUSED * frame.weight, costs.UNSEEN_WAY - excused)
            excused += hand_cost
        if place is not None and _rests_on_way(corners, place, frame):
            pause_cost = min(pause_cost + costs.PAUSED_FRAME * frame.weight, costs.PAUSE)
        cost, is_seen = hand_cost + _missing_cost(robot, legs, place, frame), place is not None
        for found in frame.candidates[robot]:
            excess = max(0.0, _nearest(legs, found.place, frame)[0] - JITTER - found.spread)
            misfit = 0.5 * (excess / (slack if is_carry else JITTER)) ** 2 * frame.weight
            apart = costs.NO_HAND_EXCUSED * frame.weight
            is_in_hand = place is None or abs(place - found.place) < GRIP_REACH
            if (own := misfit - found.stray_cost + (min(hand_cost, apart) if is_in_hand else apart)) < cost:
                cost, is_seen = own, True
        total += cost + frame.stray_cost(robot)
        unseen_seconds += frame.seconds * (not is_seen)
        if total > ceiling:
            return PathFit(math.inf, False)
    may_be_slides = is_carry and any(map(_may_hide_turn, stroke.frames[1:]))
    has_both_ends = stroke.departure.is_seen and stroke.arrival.is_seen
    return PathFit(total + pause_cost, has_both_ends and unseen_seconds < AT_REST and not may_be_slides)


def _rests_on_way(corners: Sequence[complex], place: complex, frame: Evidence) -> bool:
    """Whether the hand rests where the way neither begins, turns nor ends."""
    hand = frame.hand_near(place)
    is_resting = hand is not None and hand.whole and hand.speed < STILL / 2
    return is_resting and all(abs(place - corner) > OFF_CENTRE for corner in corners)


def _may_hide_turn(frame: Evidence) -> bool:
    """With few frames a second, a brisk hand turns a corner between two of them."""
    return frame.seconds > INSTANT and any(hand.speed * frame.weight > HAND_REACH for hand in frame.hands)


def _hand_on_way(legs: _Legs, offset: complex, slack: float, frame: Evidence) -> tuple[float, complex | None]:
    """What the best hand costs, and where it has the robot. None if no hand is near the way."""
    least, best = costs.NO_HAND * frame.weight, None
    for hand in frame.hands:
        distance, place = _nearest(legs, hand.place - offset, frame)
        weight = min(1.0, hand.speed + _STILL_WEIGHT) * frame.weight
        cost = min(costs.NO_HAND, 0.5 * (distance / slack) ** 2) * weight
        if distance < HAND_REACH and cost <= least:
            least, best = cost, place
    return least, best


def _missing_cost(robot: Color, legs: _Legs, place: complex | None, frame: Evidence) -> float:
    if place is not None:
        return frame.missing_cost(robot, place)
    places = (start + leg * n / abs(leg) for start, leg in legs for n in range(round(abs(leg)) + 1))
    return 0.0 if any(map(frame.covers, places)) else costs.MISSING * frame.weight


def _nearest(legs: _Legs, place: complex, frame: Evidence) -> tuple[float, complex]:
    """The distance to the way, less what a lift explains, and the nearest point on it."""
    gap, distance = 0j, math.inf
    for start, leg in legs:
        along = ((place - start) / leg).real
        other = place - start - (leg if along > 1 else leg * along if along > 0 else 0)
        if abs(other) < distance:
            gap, distance = other, abs(other)
    if gap and (leaning := (frame.lean(place) / gap).real) > 0:
        hand = frame.hand_near(place)  # One that rests has its robot down.
        lifted = leaning * (LIFT * hand.speed / STILL if hand and hand.speed < STILL else LIFT)
        distance *= 1 - lifted if lifted < 1 else 0
    return distance, place - gap
