"""The board from straight above, under even white light: what every other step of a reading looks at."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from calibration import BoardView, Camera
from engine.pieces import SIZE

PIXELS_PER_CELL = 32
MARGIN = 2
"""Cells round the board, for the heads that lean out of it."""
FLOOR_LEVEL = 184
"""The grey that the floor becomes, which leaves room for highlights."""

# Each pass follows the light more closely, and trusts fewer of the cells that differ from it.
_PASSES = ((5.0, 0.5), (2.2, 0.3), (1.3, 0.2))
_TINT_WEIGHT = 3.0


@dataclass(frozen=True)
class FlatBoard:
    image: np.ndarray
    camera: Camera
    in_frame: np.ndarray
    """By row and column: whether the cell's middle is in the picture."""
    brightness: float
    """Of the floor in the picture, from 0 to 255."""

    @classmethod
    def of(cls, image: np.ndarray, view: BoardView) -> FlatBoard:
        middles = np.mgrid[:SIZE, :SIZE][::-1].reshape(2, -1).T + 0.5
        pixels = view.to_image(middles)
        in_frame = ((pixels >= 0) & (pixels < image.shape[1::-1])).all(1).reshape(SIZE, SIZE)
        floor = in_frame.copy()
        floor[7:9, 7:9] = False
        evened, brightness = even_light(view.rectify(image, PIXELS_PER_CELL, MARGIN), np.pad(floor, MARGIN))
        return cls(evened, view.camera, in_frame, brightness)

    def lean(self, points: np.ndarray) -> np.ndarray:
        return lean_at(points, np.array(self.camera))


def lean_at(points: np.ndarray, camera: np.ndarray) -> np.ndarray:
    """How far the picture of something standing at these points shifts, for each cell of its height."""
    return (points - camera[:2]) / max(camera[2] - 1, 1)


def even_light(rectified: np.ndarray, floor: np.ndarray) -> tuple[np.ndarray, float]:
    """Divide out the lamp's colour and fall-off, as the `floor` cells show them. Also returns their level."""
    if not floor.any():
        return rectified, 0.0
    colors = np.log(cv2.resize(rectified, floor.shape[::-1], interpolation=cv2.INTER_AREA) + np.float32(2))
    overall = np.median(colors[floor], axis=0)
    light = np.broadcast_to(overall, colors.shape)
    for reach, tolerance in _PASSES:
        difference = colors - light
        level = difference.mean(2)
        tint = np.linalg.norm(difference - level[..., None], axis=2)
        # Walls, symbols and robots are darker than the floor, and hardly anything is lighter.
        oddness = np.hypot(np.where(level < 0, level, level / 2), _TINT_WEIGHT * tint) / tolerance
        weights = (floor * np.exp(-(oddness**2))).astype(np.float32)[..., None]
        total = cv2.GaussianBlur(weights, (0, 0), reach)[..., None]
        light = light + cv2.GaussianBlur(difference * weights, (0, 0), reach) / (total + 0.02)
    gains = cv2.resize((FLOOR_LEVEL / np.exp(light)).astype(np.float32), rectified.shape[1::-1])
    return cv2.multiply(rectified, gains, dtype=cv2.CV_8U), float(np.exp(overall).max() - 2)
