"""Tells a shadow from the silver robot, which is as grey: the floor's print shows through a shadow."""

from functools import cached_property

import cv2
import numpy as np

from engine.pieces import FLOOR, SIZE
from vision.reading.flat import MARGIN, PIXELS_PER_CELL, FlatBoard

_RADIUS = 9  # Pixels that are compared.
_REACH = 13  # Pixels that are cut out for it.
_DISC = np.hypot(*(np.indices((2 * _REACH + 1,) * 2) - _REACH)) <= _RADIUS
_GREY_AND_BLUE = np.array([[0.2, 0.5, 0.3, 8], [1, 0, 0, 8]], np.float32)
_STRONGEST_PRINT = 0.04  # A relative contrast.


class FloorPattern:
    """The fine print of the bare cells in one picture."""

    def __init__(self, flat: FlatBoard) -> None:
        self._flat = flat

    def likeness(self, place: np.ndarray) -> float:
        """From -1 to 1: how well the fine pattern round a board point is that of bare floor."""
        image = self._flat.image
        pixel = ((place + MARGIN) * PIXELS_PER_CELL).round().astype(int)
        middle = pixel.clip(_REACH, len(image) - _REACH - 1)
        columns, rows = middle[:, None] + np.arange(-_REACH, _REACH + 1)
        seen = _fine_pattern(image[np.ix_(rows, columns)])[_DISC].ravel()
        bare = self._bare_cells[:, rows % PIXELS_PER_CELL][:, :, columns % PIXELS_PER_CELL][:, _DISC]
        bare = bare.reshape(len(bare), -1)
        correlations = bare @ seen / (np.linalg.norm(bare, axis=1) * np.linalg.norm(seen) + 1e-6)
        # The stripes lie one way in some cells and the other way in the rest.
        return float(np.percentile(correlations, 90))

    @cached_property
    def _bare_cells(self) -> np.ndarray:
        flat, side = self._flat, SIZE + 2 * MARGIN
        bare = sorted(set(FLOOR) - set(flat.candidate_cells)) or FLOOR
        cells = _fine_pattern(flat.image).reshape(side, PIXELS_PER_CELL, side, PIXELS_PER_CELL, -1)
        columns, rows = np.array(bare[::2]).T + MARGIN
        return cells.swapaxes(1, 2)[rows, columns]


def _fine_pattern(image: np.ndarray) -> np.ndarray:
    """Whatever the light, and limited so that no edge drowns the rest."""
    values = cv2.transform(image.astype(np.float32), _GREY_AND_BLUE)
    contrast = cv2.GaussianBlur(values, (3, 3), 0) / cv2.blur(values, (7, 7)) - 1
    return contrast.clip(-_STRONGEST_PRINT, _STRONGEST_PRINT)
