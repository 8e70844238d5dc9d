"""The robots' colours under this table's light, learnt from where they stand at the start."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

import cv2
import numpy as np

from engine.pieces import ROBOT_COLORS, Color
from vision.following.background import FLOOR_LEVEL
from vision.following.plan import Pixels

_USUAL = {
    Color.RED: (35.0, 30.0, 160.0),
    Color.GREEN: (45.0, 125.0, 40.0),
    Color.BLUE: (125.0, 55.0, 20.0),
    Color.YELLOW: (20.0, 125.0, 180.0),
}
"""In a levelled plan. They only say which pixels to learn from, and stand in for a robot that is hidden."""

_LEVELS = 32
_DARK_NOISE = 12.0
_LEAST_VIVID = 0.22
_KIN, _SAME = np.cos(np.radians(32)), np.cos(np.radians(15))
SURE = 0x80
"""The bit of a label that says it is the robot's very colour, and not only akin to it as skin may be."""


def label_of(robot: Color) -> int:
    return 1 << ROBOT_COLORS.index(robot)


def very_color(labels: Pixels, robot: Color) -> Pixels:
    return cv2.compare(labels, label_of(robot) + SURE, cv2.CMP_EQ)


class Palette:
    def __init__(self, samples: Mapping[Color, Pixels]) -> None:
        """`samples` are each robot's pixels in a levelled plan, N by 3."""
        self._colors = {robot: _learn(robot, pixels.astype(np.float32)) for robot, pixels in samples.items()}
        hues, vividness, brightness = _all_colors()
        table = np.zeros(len(hues), np.float32)
        best = np.full(len(hues), _KIN)
        for robot, color in self._colors.items():
            if robot in _USUAL:
                (hue,), (vivid,), (bright,) = _describe(color[None])
                likeness = hues @ hue
                akin = (likeness > best) & (vividness > max(_LEAST_VIVID, 0.3 * vivid))
                same = (likeness > _SAME) & (vividness > 0.62 * vivid) & (brightness > 0.42 * bright)
                table[akin] = label_of(robot) + SURE * same[akin]
                best[akin] = likeness[akin]
        self._table = table.astype(np.uint8)

    def labels(self, plan: Pixels) -> Pixels:
        """For each pixel, the bits of the coloured robot that it resembles, or 0."""
        index = cv2.transform((plan >> 3).astype(np.uint16), np.array([[_LEVELS**2, _LEVELS, 1.0]]))
        return self._table.take(index)

    def nearest(self, color: Pixels) -> Color | None:
        """The robot that could show this colour in some shade, for one that is too dark or pale to label."""
        gaps = {}
        for robot, known in self._colors.items():
            shade = np.clip(color @ known / (known @ known + 1.0), 0.4 if robot in _USUAL else 0.65, 1.3)
            gaps[robot] = float(np.linalg.norm(color - shade * known))
        robot = min(gaps, key=gaps.__getitem__)
        return robot if gaps[robot] < max(25.0, 0.4 * float(np.linalg.norm(color - FLOOR_LEVEL))) else None


def _learn(robot: Color, pixels: Pixels) -> Pixels:
    if robot not in _USUAL:
        return np.median(pixels, axis=0)
    usual = np.array(_USUAL[robot], np.float32)
    hues, vividness, _ = _describe(pixels)
    (usual_hue,), (usual_vividness,), _ = _describe(usual[None])
    fitting = (hues @ usual_hue > _KIN) & (vividness > 0.4 * usual_vividness)
    return np.median(pixels[fitting], axis=0) if fitting.mean() > 0.3 else usual


def _describe(colors: Pixels) -> tuple[Pixels, Pixels, Pixels]:
    """Hue as a unit vector, and vividness, neither of which a shadow changes; and brightness."""
    logs = np.log(colors + _DARK_NOISE)
    chroma = logs - logs.mean(axis=1, keepdims=True)
    vividness = np.linalg.norm(chroma, axis=1)
    return chroma / (vividness[:, None] + 1e-6), vividness, colors.max(axis=1) / FLOOR_LEVEL


@cache
def _all_colors() -> tuple[Pixels, Pixels, Pixels]:
    steps = np.indices((_LEVELS,) * 3, np.float32).reshape(3, -1).T
    return _describe((steps + 0.5) * (256 / _LEVELS))
