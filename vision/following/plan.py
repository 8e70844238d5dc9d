"""The plan: a small picture of the board from straight above, with the table round it.

Everything that follows robots and hands works on the plan, so its cost does not depend on the camera.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, cached_property
from typing import Any, TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration import BoardView
from engine.pieces import SIZE, Cell

Pixels = NDArray[Any]
Point = tuple[float, float]
Places = TypeVar("Places", float, Pixels)
Window = tuple[slice, slice]

CELL = 10
"""Pixels to a cell. Masks of hands have half as many."""
MARGIN = 5
"""Cells of table on each side: a hand that holds a robot at the near edge lies off the board."""
SIDE = (SIZE + 2 * MARGIN) * CELL
HALF_CELL, HALF_SIDE = CELL // 2, SIDE // 2

ROBOT_HEIGHT = 1.4
_ROBOT_PROFILE = ((0.0, 0.4), (0.35, 0.39), (0.7, 0.37), (1.0, 0.31), (1.2, 0.22), (1.35, 0.1))
"""Height and radius, in cells."""
REACH = 2 * CELL
"""The most pixels by which a robot's outline strays from its foot."""


def to_pixel(place: float) -> float:
    return (place + MARGIN) * CELL - 0.5


def to_place(pixel: float) -> float:
    return (pixel + 0.5) / CELL - MARGIN


def middle(cell: Cell) -> Point:
    return cell[0] + 0.5, cell[1] + 0.5


def window(point: Point, radius: int) -> Window:
    """The square of 2 * radius + 1 pixels round a place. It must be on or near the board."""
    x, y = (round(to_pixel(place)) for place in point)
    return slice(y - radius, y + radius + 1), slice(x - radius, x + radius + 1)


def halved(picture: Pixels) -> Pixels:
    return cv2.resize(picture, (HALF_SIDE, HALF_SIDE), interpolation=cv2.INTER_AREA)


def doubled(mask: Pixels) -> Pixels:
    return cv2.resize(mask, (SIDE, SIDE), interpolation=cv2.INTER_NEAREST)


@cache
def off_board() -> Pixels:
    mask = np.full((SIDE, SIDE), 255, np.uint8)
    mask[(slice(MARGIN * CELL, (MARGIN + SIZE) * CELL),) * 2] = 0
    return mask


def shrunk_mask(mask: Pixels) -> Pixels:
    """A mask of 0 and 255 at half size, which leaves out nothing of this one."""
    return cv2.compare(cv2.dilate(mask, np.ones((2, 2), np.uint8))[1::2, 1::2].copy(), 0, cv2.CMP_GT)


def grown(mask: Pixels, pixels: int) -> Pixels:
    return cv2.dilate(mask, disc(pixels))


@cache
def disc(radius: int) -> Pixels:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1, 2 * radius + 1))


class Projection:
    """How one view of the board makes plans, and how upright things lean in them."""

    def __init__(self, view: BoardView, earlier: Projection | None = None) -> None:
        self.view = view
        self.camera = (round(view.camera[0], 2), round(view.camera[1], 2), round(view.camera[2], 2))
        self._halvings = max(0, int(np.log2(view.cell_pixels / (0.8 * CELL))))
        small = view.scaled(0.5**self._halvings)
        pixels = small.pixel_map(CELL, MARGIN)
        self._maps = cv2.convertMaps(pixels, None, cv2.CV_16SC2)
        width, height = (side >> self._halvings for side in view.size)
        self.in_view: Pixels = cv2.inRange(pixels, (0.0, 0.0), (width - 1.0, height - 1.0))
        self._outlines: dict[Cell, Pixels] = (
            earlier._outlines if earlier and earlier.camera == self.camera else {}
        )

    def glance(self, image: Pixels) -> Pixels:
        """A thumbnail of the board and its edges, from few pixels: enough to tell that nothing stirs."""
        step, (left, top, right, bottom) = self._glanced
        part = image[top:bottom, left:right]
        columns, rows = (max(1, side // (3 * step)) for side in (right - left, bottom - top))
        sample = cv2.resize(part, (3 * columns, 3 * rows), interpolation=cv2.INTER_NEAREST)
        return cv2.resize(sample, (columns, rows), interpolation=cv2.INTER_AREA)

    @cached_property
    def _glanced(self) -> tuple[int, list[int]]:
        view = self.view
        border = 2 * view.cell_pixels
        least = np.clip(view.corners.min(axis=0) - border, 0, np.array(view.size) - 1)
        most = np.clip(view.corners.max(axis=0) + border, least + 1, view.size)
        return max(1, round(view.cell_pixels / 5)), [int(n) for n in (*least, *most)]

    def plan(self, image: Pixels) -> Pixels:
        for _ in range(self._halvings):
            even = image[: image.shape[0] & ~1, : image.shape[1] & ~1]
            image = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        return cv2.remap(image, *self._maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    def shows_all_round(self, place: Point, cells: float) -> bool:
        """Whether the camera's picture holds this much on each side of a place."""
        for x, y in ((-1, 0), (1, 0), (0, -1), (0, 1)):
            column, row = (
                min(max(int(to_pixel(n)), 0), SIDE - 1) for n in (place[0] + x * cells, place[1] + y * cells)
            )
            if not self.in_view[row, column]:
                return False
        return True

    def homography_to(self, other: Projection) -> Pixels:
        """From this plan's pixels to those at which the other shows the same pixels of the picture."""
        corners = np.array([(0, 0), (SIZE, 0), (SIZE, SIZE), (0, SIZE)])
        here, there = (
            (places + MARGIN) * CELL - 0.5 for places in (corners, other.view.to_board(self.view.corners))
        )
        return cv2.getPerspectiveTransform(here.astype(np.float32), there.astype(np.float32))

    def raised(self, point: tuple[Places, Places], height: float) -> tuple[Places, Places]:
        """Where the plan shows what is this high above a place."""
        x, y, camera_height = self.camera
        scale = camera_height / max(camera_height - height, 1.0)
        return x + (point[0] - x) * scale, y + (point[1] - y) * scale

    def lowered(self, point: Point, height: float) -> Point:
        """The place below what the plan shows at `point`, if that is this high."""
        x, y, camera_height = self.camera
        scale = max(camera_height - height, 1.0) / camera_height
        return x + (point[0] - x) * scale, y + (point[1] - y) * scale

    def outline(self, place: Point) -> Pixels:
        """A mask of 0 and 1, of a robot that stands near this place, with its foot on the middle pixel."""
        cell = int(place[0]), int(place[1])
        if cell not in self._outlines:
            mask = np.zeros((2 * REACH + 1, 2 * REACH + 1), np.uint8)
            foot = middle(cell)
            for height, radius in _ROBOT_PROFILE:
                lean = np.subtract(self.raised(foot, height), foot) * CELL
                x, y = ((REACH + lean) * 16).round().astype(int)
                cv2.circle(mask, (int(x), int(y)), round((radius * CELL - 0.3) * 16), 1, -1, shift=4)
            self._outlines[cell] = mask
        return self._outlines[cell]

    def outlines(self, feet: Iterable[Point], margin: int) -> Pixels:
        """A mask of the plan, of 0 and 255, of robots that stand at these places."""
        mask = np.zeros((SIDE, SIDE), np.uint8)
        for foot in feet:
            mask[window(foot, REACH)] |= grown(self.outline(foot), margin) * np.uint8(255)
        return mask
