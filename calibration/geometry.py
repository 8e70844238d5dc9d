"""Plane geometry that the rest of the package shares."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Image = NDArray[np.uint8]
Array = NDArray[Any]

SIZE = 16
HALF = SIZE // 2
CENTRE = slice(HALF - 1, HALF + 1)
"""The rows, and the columns, of the centre plate."""
BOARD_CORNERS = np.array([[0, 0], [SIZE, 0], [SIZE, SIZE], [0, SIZE]], float)
OUTWARDS = np.array([[0, -1], [1, 0], [0, 1], [-1, 0]])
"""From the north, east, south and west sides."""


def as_points(points: ArrayLike) -> Array:
    return np.asarray(points, dtype=np.float64).reshape(-1, 2)


def transform(matrix: Array, points: Array) -> Array:
    """Apply a 3x3 homography to N points."""
    mapped = points @ matrix[:, :2].T + matrix[:, 2]
    return mapped[:, :2] / mapped[:, 2:]


def resizing(factor: float) -> Array:
    """Where `cv2.resize` takes a pixel. Whole coordinates are the middles of pixels."""
    shift = (factor - 1) / 2
    return np.array([[factor, 0, shift], [0, factor, shift], [0, 0, 1]])


def halved(image: Image) -> Image:
    """Each pixel is the mean of four. An odd last row or column is dropped."""
    even = image[: image.shape[0] & ~1, : image.shape[1] & ~1]
    return cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def point_grid(xs: ArrayLike, ys: ArrayLike) -> Array:
    """All pairs (x, y), row by row."""
    return np.stack(np.meshgrid(np.asarray(xs), np.asarray(ys)), axis=-1).reshape(-1, 2).astype(np.float64)


def section_of(points: Array) -> Array:
    """0 to 3 for north-west, north-east, south-east and south-west."""
    east, south = points[:, 0] >= HALF, points[:, 1] >= HALF
    return np.where(south, 3 - east, east)


def is_inside(pixels: Array, size: tuple[int, int]) -> Array:
    return np.asarray(((pixels >= -0.5) & (pixels <= np.subtract(size, 0.5))).all(axis=1))


def dense_map(
    to_pixels: Callable[[Array], Array], start: Sequence[float], size: tuple[int, int], pixels_per_cell: int
) -> Array:
    """A map for `cv2.remap` of `size` pixels, whose top left edge is the board point `start`.

    `to_pixels` must be smooth: it is evaluated on a coarse mesh, and interpolated.
    """
    step = -(-pixels_per_cell * 2 // 3)
    columns, rows = (-(-length // step) + 2 for length in size)
    mesh = (point_grid(np.arange(columns), np.arange(rows)) - 0.5) * (step / pixels_per_cell) + start
    coarse = np.clip(to_pixels(mesh), -3e4, 3e4).astype(np.float32).reshape(rows, columns, 2)
    fine = cv2.resize(coarse, (columns * step, rows * step))
    return fine[step : step + size[1], step : step + size[0]]


@dataclass(frozen=True)
class Lens:
    """Radial distortion by the division model, which has an exact inverse. A negative `bend` is a barrel."""

    centre: tuple[float, float]
    radius: float
    bend: float = 0.0

    @classmethod
    def of_picture(cls, size: tuple[int, int], bend: float = 0.0) -> Lens:
        return cls(((size[0] - 1) / 2, (size[1] - 1) / 2), float(np.hypot(*size)) / 2, bend)

    def straighten(self, pixels: Array) -> Array:
        """Where a pinhole camera would have shown these pixels."""
        if not self.bend:
            return pixels
        offsets = pixels - self.centre
        squares = (offsets * offsets).sum(axis=1, keepdims=True) / self.radius**2
        return self.centre + offsets / np.maximum(1 + self.bend * squares, 0.05)

    def distort(self, pixels: Array) -> Array:
        if not self.bend:
            return pixels
        offsets = pixels - self.centre
        squares = (offsets * offsets).sum(axis=1, keepdims=True) / self.radius**2
        return self.centre + offsets * 2 / (1 + np.sqrt(np.maximum(1 - 4 * self.bend * squares, 0)))

    def scaled(self, factor: float) -> Lens:
        x, y = transform(resizing(factor), as_points(self.centre))[0]
        return Lens((float(x), float(y)), self.radius * factor, self.bend)
