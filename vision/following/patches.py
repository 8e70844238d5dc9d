"""A patch of pixels that may be part of a robot, and where that robot's foot would be."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from engine.judging import Glimpse
from engine.pieces import SIZE, Color
from vision.following.plan import (
    CELL,
    REACH,
    ROBOT_HEIGHT,
    Pixels,
    Point,
    Projection,
    Window,
    to_place,
    window,
)

_LEAST_PIXELS = 5
_MOST_PIXELS = 2.2 * CELL**2
_MOST_PATCHES = 12
_OVERHANG = 0.8
"""Cells by which a held robot may be off the board."""
_RADIUS = REACH + CELL


class Patch(NamedTuple):
    foot: Point
    """A first guess, as if the whole robot were in sight."""
    window: Window
    mask: Pixels
    """Of 0 and 1, within the window."""
    area: int


def find_patches(mask: Pixels, projection: Projection) -> Iterator[Patch]:
    """The shapes in a mask of the plan that are no larger than a robot, and over the board."""
    contours = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    for contour in sorted(contours, key=len, reverse=True)[:_MOST_PATCHES]:
        if len(contour) < _LEAST_PIXELS or cv2.contourArea(contour) > _MOST_PIXELS:
            continue
        left, top, width, height = cv2.boundingRect(contour)
        centre = to_place(left + (width - 1) / 2), to_place(top + (height - 1) / 2)
        foot = projection.lowered(centre, ROBOT_HEIGHT * 0.4)
        if max(width, height) > 3 * CELL or not all(-_OVERHANG < n < SIZE + _OVERHANG for n in foot):
            continue
        rows, columns = window(foot, _RADIUS)
        own = np.zeros((2 * _RADIUS + 1,) * 2, np.uint8)
        cv2.drawContours(own, [contour], 0, 1, cv2.FILLED, offset=(-columns.start, -rows.start))
        if (area := cv2.countNonZero(own)) >= _LEAST_PIXELS:
            yield Patch(foot, (rows, columns), own, area)


def fit_robot(robot: Color, patch: Patch, unknown: Pixels, alike: Pixels, projection: Projection) -> Glimpse:
    """Lay the robot's outline over the patch, and off whatever is plainly not robot.

    `unknown` masks, within the patch's window, where the robot could be without showing. The more of the
    robot that hides, the more places fit, and the wider the glimpse's spread. `alike` masks the robot's
    colour, also where it proves nothing by itself.
    """
    outline = projection.outline(patch.foot)
    evidence = np.where(patch.mask > 0, np.float32(1), np.where(unknown > 0, np.float32(0), np.float32(-0.5)))
    scores = cv2.matchTemplate(evidence, outline.astype(np.float32), cv2.TM_CCORR)
    rows, columns = np.nonzero(scores >= scores.max() - 1.5 - 0.05 * patch.area)
    x, y = float(columns.mean()), float(rows.mean())
    spread = float(np.hypot(columns - x, rows - y).max()) / CELL

    top, left = round(y), round(x)
    under = slice(top, top + len(outline)), slice(left, left + len(outline))
    inside = cv2.countNonZero(patch.mask[under] & outline)
    in_sight = min(2 * inside, cv2.countNonZero((patch.mask | alike)[under] & outline))
    # What sticks out belongs to a robot that is blurred or lies on its side.
    spread += max(0.0, 0.8 - inside / patch.area) * 1.5
    return Glimpse(
        robot,
        round(to_place(patch.window[1].start + REACH + x), 2),
        round(to_place(patch.window[0].start + REACH + y), 2),
        round(in_sight / cv2.countNonZero(outline), 2),
        round(spread, 2),
    )
