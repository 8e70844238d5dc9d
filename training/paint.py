"""Random paints, and the few ways of putting them on a canvas. Colours are BGR from 0 to 255."""

import colorsys
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from engine.pieces import Color

PIXELS = 48
"""Per cell, on the canvas."""
SPRITE = 128

Paint = np.ndarray | Sequence[float]

# Hue in degrees, saturation and value: wide enough for every edition, lamp and camera.
_PIGMENTS = {
    Color.RED: ((-16, 9), (0.68, 1.0), (0.5, 1.0)),
    Color.GREEN: ((72, 146), (0.5, 1.0), (0.42, 0.85)),
    Color.BLUE: ((203, 240), (0.52, 1.0), (0.34, 0.92)),
    Color.YELLOW: ((29, 54), (0.68, 1.0), (0.82, 1.0)),
    Color.BLACK: ((0, 360), (0.0, 0.25), (0.05, 0.24)),
}


def hsv(hue: float, saturation: float, value: float) -> np.ndarray:
    return np.array(colorsys.hsv_to_rgb(hue / 360 % 1, saturation, value)[::-1], np.float32) * 255


def pigment(random: Generator, color: Color) -> np.ndarray:
    return hsv(*(random.uniform(*span) for span in _PIGMENTS[color]))


def grey(random: Generator, low: float, high: float, tint: float = 0.04) -> np.ndarray:
    return (random.uniform(low, high) * (1 + random.normal(0, tint, 3))).astype(np.float32).clip(0, 255)


def any_paint(random: Generator) -> np.ndarray:
    return hsv(random.uniform(0, 360), random.uniform(0, 0.9), random.uniform(0.1, 1))


def unit(angle: float) -> np.ndarray:
    return np.array([np.cos(angle), np.sin(angle)])


def clouds(random: Generator, size: int, across: int, down: int | None = None) -> np.ndarray:
    """Smooth noise of about unit strength."""
    coarse = random.standard_normal((down or across, across), np.float32)
    return cv2.resize(coarse, (size, size), interpolation=cv2.INTER_CUBIC)


def in_color(plane: np.ndarray) -> np.ndarray:
    return cv2.merge([plane] * 3)


def star(points: int, outer: float, inner: float, turn: float = 0.0) -> np.ndarray:
    angles = turn + np.arange(2 * points) * np.pi / points
    return (unit(angles) * np.tile([outer, inner], points)).T


def regular(sides: int, radius: float, turn: float = 0.0) -> np.ndarray:
    return star(sides, radius, radius, turn)[::2]


class Sprite:
    """A small drawing with transparency, in coordinates from -1 to 1."""

    def __init__(self) -> None:
        self.pixels = np.zeros((SPRITE, SPRITE, 4), np.uint8)

    def fill(self, outline: np.ndarray, paint: Paint) -> None:
        cv2.fillPoly(self.pixels, [self._fixed(outline)], self._opaque(paint), shift=4)

    def line(self, points: np.ndarray, paint: Paint, width: float, closed: bool = True) -> None:
        thickness = max(1, round(width * SPRITE / 2))
        cv2.polylines(self.pixels, [self._fixed(points)], closed, self._opaque(paint), thickness, shift=4)

    def box(self, left: float, top: float, right: float, bottom: float, paint: Paint) -> None:
        self.fill(np.array([(left, top), (right, top), (right, bottom), (left, bottom)]), paint)

    def disc(self, radius: float, paint: Paint, centre: Paint = (0, 0)) -> None:
        self.fill(_CIRCLE * radius + centre, paint)

    def stamp(self, canvas: np.ndarray, at: np.ndarray, radius: float, turn: float) -> None:
        """Put it on the canvas, `radius` cells from its middle to its side."""
        side = max(4, round(2 * radius * PIXELS))
        small = cv2.resize(cv2.pyrDown(self.pixels), (side, side))
        reach = round(side * 0.72) + 1
        corner = np.floor(at * PIXELS).astype(int) - reach
        matrix = cv2.getRotationMatrix2D(((side - 1) / 2,) * 2, -np.degrees(turn), 1)
        matrix[:, 2] += at * PIXELS - 0.5 - corner - (side - 1) / 2
        turned = cv2.warpAffine(small, matrix, (2 * reach, 2 * reach)).astype(np.float32)
        blend(canvas, corner, turned[..., :3], turned[..., 3] / 255)

    @staticmethod
    def _fixed(points: np.ndarray) -> np.ndarray:
        return ((points + 1) * (SPRITE * 8) - 8).astype(np.int32)

    @staticmethod
    def _opaque(paint: Paint) -> tuple[float, ...]:
        return (*map(float, paint), 255)


_CIRCLE = regular(32, 1.0)


def overlap(canvas: np.ndarray, corner: np.ndarray, shape: Sequence[int]) -> tuple[tuple[slice, ...], ...]:
    """The parts of the canvas and of a picture laid at `corner` that coincide."""
    start = np.clip(corner[::-1], 0, canvas.shape[:2])
    end = np.clip(corner[::-1] + shape[:2], start, canvas.shape[:2])
    inner = np.maximum(start - corner[::-1], 0)
    return tuple(map(slice, start, end)), tuple(map(slice, inner, inner + end - start))


def blend(canvas: np.ndarray, corner: np.ndarray, premultiplied: np.ndarray, alpha: np.ndarray) -> None:
    there, here = overlap(canvas, corner, alpha.shape)
    canvas[there] = canvas[there] * (1 - alpha[here][..., None]) + premultiplied[here]


def fixed(points: np.ndarray) -> np.ndarray:
    """Cells as OpenCV's fixed-point canvas pixels, for drawing with `shift=4`."""
    return np.round((np.asarray(points) * PIXELS - 0.5) * 16).astype(np.int32)


def fill_box(canvas: np.ndarray, one: Paint, other: Paint, paint: Paint) -> None:
    left, right = sorted(max(0, round(point[0] * PIXELS)) for point in (one, other))
    top, bottom = sorted(max(0, round(point[1] * PIXELS)) for point in (one, other))
    canvas[top:bottom, left:right] = paint
