"""Robots that colour alone does not find: the black or silver one, and any in a glare or deep shade.

They are found only apart from the hands, as a change in the shape of a robot.
"""

from __future__ import annotations

import math
from itertools import islice
from typing import NamedTuple

import cv2
import numpy as np

from engine.pieces import SIZE
from vision.following.patches import Patch, find_patches
from vision.following.plan import REACH, Pixels, Projection, grown, to_place
from vision.following.scene import Scene

_DIFFERENT_LEVELS = 11
_LEAST_SEED = 8
_MOST_SEEDS = 4
_LEAST_FILL, _MOST_AROUND = 0.6, 0.4
_APART = 0.8


class Stray(NamedTuple):
    x: float
    y: float
    fill: float
    """The share of a robot's outline that has changed."""
    wiped: float
    """The share of that in which the board's print is gone, as it is not under a shadow."""
    body: Patch


def find_strays(scene: Scene, background: Pixels, explained: Pixels, projection: Projection) -> list[Stray]:
    """The most complete first. `explained` masks the changes whose cause is known."""
    explained = explained | grown(scene.arms, 1)
    strays: list[Stray] = []
    for seed in islice(find_patches(scene.changed & ~explained, projection), _MOST_SEEDS):
        if seed.area >= _LEAST_SEED and all(math.dist(seed.foot, stray[:2]) > _APART for stray in strays):
            stray = _grow(
                seed, _difference(scene.plan, background, seed), explained[seed.window] > 0, projection
            )
            if stray and all(math.dist(stray[:2], other[:2]) > _APART for other in strays):
                strays.append(stray)
    return sorted(strays, key=lambda stray: -stray.fill)


def _difference(plan: Pixels, background: Pixels, seed: Patch) -> Pixels:
    """Round the seed, allowing for the shadow of an arm."""
    seen, known = plan[seed.window], background[seed.window]
    near = (slice(REACH, -REACH, 2),) * 2
    light = np.sort((seen[near][..., 1] + 1.0) / (known[near][..., 1] + 1.0), axis=None)
    expected = cv2.convertScaleAbs(known, alpha=float(light[len(light) // 2]))
    blue, green, red = cv2.split(cv2.absdiff(seen, expected))
    return cv2.max(cv2.max(blue, green), red)


def _grow(seed: Patch, difference: Pixels, unknown: Pixels, projection: Projection) -> Stray | None:
    different = (difference > _DIFFERENT_LEVELS) & ~unknown
    # The robot's shadow differs from the background too, but leaves the print and so is outside the seed.
    evidence = np.where(different, 0.4 + grown(seed.mask, 1) + difference / 100, -1.0 * ~unknown)
    outline = projection.outline(seed.foot)
    scores = cv2.matchTemplate(evidence.astype(np.float32), outline.astype(np.float32), cv2.TM_CCORR)
    rows, columns = np.nonzero(scores >= scores.max() - 0.04 * abs(scores.max()))
    row, column = float(rows.mean()), float(columns.mean())
    shape = np.zeros_like(seed.mask)
    shape[round(row) :, round(column) :][: len(outline), : len(outline)] = outline
    body, ring = shape & different, grown(shape, 4) > grown(shape, 2)
    area = cv2.countNonZero(body)
    fill = area / cv2.countNonZero(outline)
    x, y = to_place(seed.window[1].start + REACH + column), to_place(seed.window[0].start + REACH + row)
    if fill < _LEAST_FILL or different[ring].mean() > _MOST_AROUND or not (0 < x < SIZE and 0 < y < SIZE):
        return None
    wiped = cv2.countNonZero(body & seed.mask) / area
    return Stray(round(x, 2), round(y, 2), round(fill, 2), wiped, seed._replace(mask=body, area=area))
