"""Turns a moment into the network's input and the votes that it should give, each time from another side."""

import math

import cv2
import numpy as np
from numpy.random import Generator

from training.samples import SKIP, Samples, relit
from training.scenes import Scene
from training.tracking.moments import CELLS
from vision.tracking.top_view import CELL
from vision.tracking.votes import CHANNELS, STEP, Vote, write_surroundings, write_top_views

# Between the two distances, in cells, a thing counts neither as here nor as elsewhere.
_FOOT_NEAR, _FOOT_FAR = 0.58, 0.8
_GRIP_NEAR, _GRIP_FAR = 0.9, 1.4
# Likewise for shares in sight.
_ROBOT_SHOWS, _ROBOT_HIDES = 0.1, 0.04
_HAND_SHOWS, _HAND_HIDES = 0.3, 0.08

_VOTES = round(CELLS / STEP)
_MIDDLES = (np.dstack(np.meshgrid(*[np.arange(_VOTES) + 0.5] * 2)) * STEP).astype(np.float32)
_OUTWARDS = (np.mgrid[: CELLS * CELL, : CELLS * CELL][::-1] / CELL - CELLS / 2).astype(np.float32)
_NOTHING = np.array([[-9, -9, 0, 0]])


def moment_sample(random: Generator, moment: Scene) -> Samples:
    flips, is_swapped = random.choice([1, -1], 2), random.random() < 0.5

    def turned_picture(picture: np.ndarray) -> np.ndarray:
        if flips.min() < 0:
            picture = cv2.flip(picture, -1 if flips.max() < 0 else int(flips[0] < 0))
        return cv2.transpose(picture) if is_swapped else picture

    def turned_steps(steps: np.ndarray) -> np.ndarray:
        return (steps * flips)[..., :: -1 if is_swapped else 1]

    def turned_rows(rows: np.ndarray) -> np.ndarray:
        return np.column_stack([turned_steps(rows[:, :2] - CELLS / 2) + CELLS / 2, rows[:, 2:]])

    plan, before = relit(random, np.array([turned_picture(moment[name]) for name in ("plan", "before")]))
    planes = np.empty((CHANNELS, *plan.shape[:2]), np.float32)
    write_top_views(planes, plan, before)
    # The camera's place is only roughly known, and a robot's start only by its cell.
    lean = turned_steps(moment["lean"]).astype(np.float32)[:, None, None] + _OUTWARDS * float(
        moment["nearness"]
    )
    lean = lean * math.exp(random.normal(0, 0.12)) + random.normal(0, 0.04, (2, 1, 1)).astype(np.float32)
    homes = turned_rows(moment["homes"]) + random.normal(0, 0.08, moment["homes"].shape)
    write_surroundings(planes, lean, homes * CELL - 0.5)

    robots, grips = turned_rows(moment["robots"]), turned_rows(moment["grips"])
    robot, foot, distance = _nearest(robots[robots[:, 3] > _ROBOT_HIDES])
    color = np.where((distance < _FOOT_NEAR) & (robot[..., 3] > _ROBOT_SHOWS), robot[..., 2], SKIP)
    hand, grip, reach = _nearest(grips[grips[:, 3] > _HAND_HIDES])
    is_hand = np.where((reach < _GRIP_NEAR) & (hand[..., 3] > _HAND_SHOWS), 1, SKIP)
    arms = turned_picture(moment["arms"]).reshape(_VOTES, 2, _VOTES, 2).swapaxes(1, 2)
    return {
        "patches": planes,
        "color": np.where(distance > _FOOT_FAR, Vote.NO_ROBOT, color).astype(int),
        "foot": foot,
        "share": robot[..., 3],
        "near_foot": (distance < _FOOT_FAR) & (robot[..., 3] > _ROBOT_SHOWS),
        "hand": np.where(reach > _GRIP_FAR, 0, is_hand),
        "grip": grip,
        "near_grip": (reach < _GRIP_FAR) & (hand[..., 3] > _HAND_SHOWS),
        "arms": arms.reshape(_VOTES, _VOTES, 4) / np.float32(255),
    }


def _nearest(rows: np.ndarray) -> tuple[np.ndarray, ...]:
    """For each vote: the nearest row, the step to it, and that step's length."""
    rows = np.vstack([rows, _NOTHING]).astype(np.float32)
    gaps = rows[:, :2].copy().view(np.complex64)[:, 0] - _MIDDLES.view(np.complex64)
    nearest = rows[np.abs(gaps).argmin(2)]
    steps = nearest[..., :2] - _MIDDLES
    return nearest, steps, np.hypot(steps[..., 0], steps[..., 1])
