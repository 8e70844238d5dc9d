"""The top view: a small picture of the board from straight above, with the table round it.

Everything that follows robots and hands works on the top view, so its cost does not depend on the camera.
"""

from __future__ import annotations

from functools import cached_property
from typing import Any, TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration import BoardView
from engine.pieces import SIZE, Cell

Pixels = NDArray[Any]
Point = tuple[float, float]
Places = TypeVar("Places", float, Pixels)

CELL = 10
"""Pixels to a cell."""
MARGIN = 4
"""Cells of table on each side: a hand that holds a robot at the near edge lies off the board."""
SIDE = (SIZE + 2 * MARGIN) * CELL


def to_pixel(places: Pixels) -> Pixels:
    return (places + MARGIN) * CELL - 0.5


def middle(cell: Cell) -> Point:
    return cell[0] + 0.5, cell[1] + 0.5


def beyond_board(place: complex) -> float:
    """Cells from the board's edge to a place, along x or y. They are negative on the board."""
    return max(abs(place.real - SIZE / 2), abs(place.imag - SIZE / 2)) - SIZE / 2


def touches(mask: Pixels, place: complex, reach: float) -> bool:
    """Whether a mask of the top view has anything within so many cells of a place, along x and y."""
    columns, rows = (
        slice(max(0, round((n + MARGIN - reach) * CELL)), max(0, round((n + MARGIN + reach) * CELL)))
        for n in (place.real, place.imag)
    )
    return bool(mask[rows, columns].any())


class Projection:
    """How one view of the board makes top views, and how upright things lean in them."""

    def __init__(self, view: BoardView) -> None:
        self.view = view
        self.camera = (round(view.camera[0], 2), round(view.camera[1], 2), round(view.camera[2], 2))
        self._halvings = max(0, int(np.log2(view.cell_pixels / (0.8 * CELL))))
        small = view.scaled(0.5**self._halvings)
        pixels = small.pixel_map(CELL, MARGIN)
        width, height = (side >> self._halvings for side in view.size)
        self.in_view: Pixels = cv2.inRange(pixels, (0.0, 0.0), (width - 1.0, height - 1.0))
        self.out_of_view = ~self.in_view
        # Only the part of the frame that the top view shows is shrunk.
        edge = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
        least = np.clip(edge.min(axis=0) - 1, 0, (width - 1, height - 1)).astype(int)
        most = np.clip(edge.max(axis=0) + 3, least + 1, (width, height)).astype(int)
        self._part = tuple(slice(least[n] << self._halvings, most[n] << self._halvings) for n in (1, 0))
        self._maps = cv2.convertMaps(pixels - least.astype(np.float32), None, cv2.CV_16SC2)

    def top_view(self, image: Pixels) -> Pixels:
        image = image[self._part]
        for _ in range(self._halvings):
            image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        return self.cropped(cv2.remap(image, *self._maps, cv2.INTER_LINEAR))

    def cropped(self, top_view: Pixels) -> Pixels:
        """Black where the camera's picture ends."""
        return cv2.copyTo(top_view, self.in_view)

    def shows_all_round(self, place: complex, cells: float) -> bool:
        return not touches(self.out_of_view, place, cells)

    def homography_to(self, other: Projection) -> Pixels:
        """From this top view's pixels to those at which the other shows the same pixels of the picture."""
        corners = np.array([(0, 0), (SIZE, 0), (SIZE, SIZE), (0, SIZE)])
        here, there = map(to_pixel, (corners, other.view.to_board(self.view.corners)))
        return cv2.getPerspectiveTransform(here.astype(np.float32), there.astype(np.float32))

    def raised(self, point: tuple[Places, Places], height: float) -> tuple[Places, Places]:
        """Where the top view shows what is this high above a place."""
        x, y, camera_height = self.camera
        scale = camera_height / max(camera_height - height, 1.0)
        return x + (point[0] - x) * scale, y + (point[1] - y) * scale

    @cached_property
    def bodies(self) -> Pixels:
        """For a robot's foot and for its head: the top view's pixel index on each cell, row by row."""
        y, x = np.indices((SIZE, SIZE)).reshape(2, -1) + 0.5
        places = np.array([self.raised((x, y), height) for height in (0.0, 0.9)])
        pixels = ((places + MARGIN) * CELL).astype(int).clip(0, SIDE - 1)
        return pixels[:, 1] * SIDE + pixels[:, 0]

    def leans(self) -> Pixels:
        """Along x and y, for each pixel: the cells by which a point that is one cell high is shifted."""
        places = (np.mgrid[:SIDE, :SIDE][::-1] + 0.5) / CELL - MARGIN
        return self.view.camera.lean(places.transpose(1, 2, 0)).transpose(2, 0, 1)
