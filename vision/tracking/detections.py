"""Clusters the network's votes into detections of robots and grips, and makes the mask of the arms."""

from __future__ import annotations

import math
from collections.abc import Collection
from operator import mul
from typing import NamedTuple

import cv2
import numpy as np

from engine.pieces import ROBOT_COLORS, Color
from vision.tracking.top_view import MARGIN, SIDE, Pixels
from vision.tracking.votes import STEP, STRIDE, Vote

_SAME_ROBOT = 0.8  # Cells within which votes are for one robot: its width.
_SAME_HAND = 1.8  # Cells within which votes are for one hand: about half its width.
_LEAST_ODDS = -3.0  # Of a vote that is counted: one chance in twenty.
_MOST_DETECTIONS = 6  # Of one colour or of hands, which bounds a frame's work.

_VOTES = SIDE // STRIDE
_STEPS = (np.arange(_VOTES) + 0.5) * STEP - MARGIN
_MIDDLES = (_STEPS + 1j * _STEPS[:, None]).ravel()


class Detection(NamedTuple):
    place: complex
    odds: float
    """Their logarithm."""
    error: float
    """Of the place, as the network expects it."""
    share: float
    """Of a robot that is in sight."""


def robots_in(votes: Pixels, robots: Collection[Color]) -> dict[Color, list[Detection]]:
    """`votes` has a row for each output. No robot of another colour is in play."""
    colors = votes[[*map(ROBOT_COLORS.index, robots), Vote.NO_ROBOT]]
    # Most squares plainly hold no robot.
    (near,) = (colors[:-1].max(axis=0) - colors[-1] > _LEAST_ODDS).nonzero()
    colors = colors[:, near]
    second, first = np.sort(colors, axis=0)[-2:]
    odds = colors - np.where(colors == first, second, first)
    found = _votes_of(near, votes, Vote.FOOT, Vote.FOOT_ERROR)
    return {
        robot: _detections(found, own, _SAME_ROBOT) for robot, own in zip(robots, odds.tolist(), strict=False)
    }


def grips_in(votes: Pixels) -> list[Detection]:
    (near,) = (votes[Vote.HAND] > _LEAST_ODDS).nonzero()
    return _detections(
        _votes_of(near, votes, Vote.GRIP, Vote.GRIP_ERROR), votes[Vote.HAND, near].tolist(), _SAME_HAND
    )


def arms_in(votes: Pixels) -> Pixels:
    """A mask of the top view, of 0 and 255."""
    quarters = votes[Vote.ARMS].reshape(2, 2, _VOTES, _VOTES).transpose(2, 0, 3, 1).reshape(2 * _VOTES, -1)
    return cv2.compare(cv2.resize(quarters, (SIDE, SIDE)), 0, cv2.CMP_GT)


def _votes_of(squares: Pixels, votes: Pixels, step: slice, error: int) -> list[tuple[complex, float, float]]:
    """Each one's place, error and share. So few values are quicker in plain Python."""
    own = votes[:, squares]
    places = _MIDDLES[squares] + own[step][0] + 1j * own[step][1]
    return list(zip(places.tolist(), np.abs(own[error]).tolist(), own[Vote.SHARE].tolist(), strict=True))


def _detections(
    found: list[tuple[complex, float, float]], all_odds: list[float], apart: float
) -> list[Detection]:
    """The places that votes agree on, the likeliest first."""
    pairs = zip(found, all_odds, strict=True)
    votes = [
        Detection(place, odds, error, share) for (place, error, share), odds in pairs if odds > _LEAST_ODDS
    ]
    votes.sort(key=lambda vote: -vote.odds)
    detections: list[Detection] = []
    while votes and len(detections) < _MOST_DETECTIONS:
        best = votes[0]
        own = [vote for vote in votes if abs(vote.place - best.place) < apart]
        votes = [vote for vote in votes if abs(vote.place - best.place) >= apart]
        weights = [1 / (1 + math.exp(-vote.odds)) / (vote.error + 0.05) ** 2 for vote in own]
        place, _, error, share = (
            sum(map(mul, part, weights)) / sum(weights) for part in zip(*own, strict=True)
        )
        detections.append(Detection(place, best.odds, error, share))
    return detections
