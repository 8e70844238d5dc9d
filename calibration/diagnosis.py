"""Naming why no board was found."""

from collections.abc import Sequence

import cv2
import numpy as np

from calibration.growing import Patchwork
from calibration.pyramid import Pyramid

# Grey levels that the brightest hundredth of a usable picture reaches, and its palest half stays under.
_DARK = 48
_BURNT = 250
_SMALL_SIDE = 200
_FEWEST_CELLS = 16
_SOLID = 0.6
_BLURRED = 0.2


def explain(pyramid: Pyramid, board_parts: Sequence[Patchwork], other_patterns: Sequence[Patchwork]) -> str:
    """The code of a `NoBoardError`, given the lattices that were found and refused."""
    grey = next((level for level in pyramid.levels if max(level.shape) <= 800), pyramid.levels[-1])
    middle, brightest = np.percentile(grey[::2, ::2], (60, 99))
    if min(pyramid.size) < _SMALL_SIDE:
        return "too_small"
    if brightest < _DARK:
        return "too_dark"
    if any(_is_solid(patchwork) for patchwork in board_parts):
        return "partial_board"
    if any(_is_another_board(patchwork) for patchwork in other_patterns):
        return "other_game"
    if middle > _BURNT and grey.min() < _BURNT:
        return "too_bright"
    return "blurred" if _is_blurred(grey) else "no_board"


def _is_solid(patchwork: Patchwork) -> bool:
    """Cells matched by chance are few, and far between."""
    found = patchwork.found.astype(np.uint8)
    return bool(found.sum() >= _FEWEST_CELLS and cv2.blur(found * 1.0, (3, 3))[found > 0].mean() > _SOLID)


def _is_another_board(patchwork: Patchwork) -> bool:
    """A chequer, or a grid that ends within the picture. Tiles and cloth run on out of it."""
    found = patchwork.found.astype(np.uint8)
    if not _is_solid(patchwork):
        return False
    around = cv2.dilate(found, None, iterations=2) > found
    has_edges = patchwork.visible[around].mean() > 0.7 and found[0].sum() + found[-1].sum() == 0
    return patchwork.is_bold or bool(has_edges)


def _is_blurred(grey: np.ndarray) -> bool:
    """Whether there are strong edges, and even the steepest of them is wide."""
    smooth = cv2.blur(grey, (3, 3))
    near, far = (
        np.percentile(cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, np.ones((side, side), np.uint8)), 99.5)
        for side in (3, 21)
    )
    return bool(far > 40 and near < _BLURRED * far)
