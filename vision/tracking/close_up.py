"""A second opinion on a detection, from the network for still pictures, at twice the top view's detail.

Seen from above, a robot and its marker differ by little more than a highlight, and silver hardly shows.
"""

from __future__ import annotations

from collections.abc import Collection

import cv2
import numpy as np

from calibration import BoardView
from engine.pieces import ROBOT_COLORS, Color
from vision.networks import RobotOutput, probabilities, run_batch
from vision.patches import ROBOT_WINDOW, network_input, standing_axes
from vision.reading import flat
from vision.tracking.background import Background
from vision.tracking.top_view import Pixels

_LEAST = 0.002  # The least chance, which limits the odds to about 6 either way.
_SAME_ROBOT = 0.6  # Cells within which the foot that is found belongs to this detection.
_IN_TWO_PLACES = 0.1  # Factor on the chance of a colour that is surely seen elsewhere. Tuned.


class CloseUp:
    """Of one frame, after the background has levelled it."""

    def __init__(self, image: Pixels, view: BoardView, background: Background, arms: Pixels) -> None:
        self._image, self._view, self._background, self._arms = image, view, background, arms

    def judge(self, robot: Color, place: complex, elsewhere: Collection[Color]) -> tuple[float, complex]:
        """The log odds that this robot stands about here, and where its foot is.

        Black takes a tint from a marker under it, so it helps to know which robots are `elsewhere`.
        """
        point = np.array([place.real, place.imag])
        axes = standing_axes(self._view.camera.lean(point[None]))[0]
        gain = self._background.gain_at(place, flat.FLOOR_LEVEL, self._arms)
        patch = cv2.transform(self._patch(point, axes), np.diag(gain))
        outputs = run_batch("robots", network_input(patch[None])).ravel()
        x, y = axes @ outputs[RobotOutput.FOOT]
        chances = probabilities(outputs[RobotOutput.COLOR])
        chances[[*map(ROBOT_COLORS.index, elsewhere)]] *= _IN_TWO_PLACES
        chances /= chances.sum()
        chance = chances[ROBOT_COLORS.index(robot)] * (np.hypot(x, y) < _SAME_ROBOT)
        return float(np.log((chance + _LEAST) / (1 - chance + _LEAST))), place + complex(x, y)

    def _patch(self, point: Pixels, axes: Pixels) -> Pixels:
        window, view = ROBOT_WINDOW, self._view
        finer = int(np.clip(round(view.cell_pixels / window.pixels_per_cell), 1, 3))
        # Short steps, which seldom cross the gap between two sections.
        here, right, down = view.to_image([point, point + axes[:, 0] / 64, point + axes[:, 1] / 64])
        across, along = (np.array([right, down]) - here) * (64 / (window.pixels_per_cell * finer))
        x, y = (n * finer - 0.5 for n in window.anchor)
        matrix = np.array([across, along, here - across * x - along * y]).T
        size = window.width * finer, window.height * finer
        fine = cv2.warpAffine(self._image, matrix, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        return cv2.resize(fine, window[:2], interpolation=cv2.INTER_AREA)
