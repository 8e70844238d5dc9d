"""Counts the network's votes: where they agree on a robot or a grip, and what they say is arm."""

from __future__ import annotations

import math
from collections.abc import Collection
from operator import mul
from typing import NamedTuple

import cv2
import numpy as np

from engine.pieces import ROBOT_COLORS, SIZE, Color
from vision.following.plan import MARGIN, SIDE, Pixels
from vision.following.votes import STEP, STRIDE, Vote

# Lengths are in cells.
_SAME_ROBOT, _SAME_HAND = 0.8, 1.8
_LEAST_ODDS = -3.0
_MOST_FINDS = 6

_VOTES = SIDE // STRIDE
_STEPS = (np.arange(_VOTES) + 0.5) * STEP - MARGIN
_MIDDLES = (_STEPS + 1j * _STEPS[:, None]).ravel()


class Find(NamedTuple):
    place: complex
    odds: float
    """Their logarithm."""
    error: float
    """Of the place, as the network expects it."""
    share: float
    """Of a robot that is in sight."""

    def is_within(self, beyond_board: float) -> bool:
        return max(abs(self.place.real - SIZE / 2), abs(self.place.imag - SIZE / 2)) < SIZE / 2 + beyond_board


def robots_in(votes: Pixels, robots: Collection[Color]) -> dict[Color, list[Find]]:
    """`votes` has a row for each output. No robot of another colour is in play."""
    colors = votes[[*map(ROBOT_COLORS.index, robots), Vote.NO_ROBOT]]
    second, first = np.sort(colors, axis=0)[-2:]
    odds = colors - np.where(colors == first, second, first)
    rows = votes[Vote.FOOT], votes[Vote.FOOT_ERROR], votes[Vote.SHARE]
    return {robot: _finds(own, *rows, _SAME_ROBOT) for robot, own in zip(robots, odds, strict=False)}


def grips_in(votes: Pixels) -> list[Find]:
    return _finds(votes[Vote.HAND], votes[Vote.GRIP], votes[Vote.GRIP_ERROR], votes[Vote.SHARE], _SAME_HAND)


def arms_in(votes: Pixels) -> Pixels:
    """A mask of the plan, of 0 and 255."""
    quarters = votes[Vote.ARMS].reshape(2, 2, _VOTES, _VOTES).transpose(2, 0, 3, 1).reshape(2 * _VOTES, -1)
    return cv2.compare(cv2.resize(quarters, (SIDE, SIDE)), 0, cv2.CMP_GT)


def _finds(odds: Pixels, steps: Pixels, errors: Pixels, shares: Pixels, apart: float) -> list[Find]:
    """The places that votes agree on, the likeliest first."""
    (voters,) = (odds > _LEAST_ODDS).nonzero()
    places = _MIDDLES[voters] + steps[0, voters] + 1j * steps[1, voters]
    # So few values are quicker in plain Python.
    columns = (values.tolist() for values in (places, odds[voters], np.abs(errors[voters]), shares[voters]))
    votes = sorted(map(Find, *columns), key=lambda vote: -vote.odds)
    finds: list[Find] = []
    while votes and len(finds) < _MOST_FINDS:
        best = votes[0]
        own = [vote for vote in votes if abs(vote.place - best.place) < apart]
        votes = [vote for vote in votes if abs(vote.place - best.place) >= apart]
        weights = [1 / (1 + math.exp(-vote.odds)) / (vote.error + 0.05) ** 2 for vote in own]
        place, _, error, share = (
            sum(map(mul, part, weights)) / sum(weights) for part in zip(*own, strict=True)
        )
        finds.append(Find(place, best.odds, error, share))
    return finds
