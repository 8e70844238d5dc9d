"""Naming why no board was found."""

from collections.abc import Sequence

import cv2
import numpy as np

from calibration.geometry import Image
from calibration.growing import Patchwork
from calibration.placing import wall_share
from calibration.pyramid import Pyramid

# Grey levels that the brightest hundredth of a usable picture reaches, and that a fifth of it must not pass.
_DARK = 48
_BURNT = 250
_BURNT_SHARE = 0.2
_SMALL_SIDE = 200
_FEWEST_CELLS = 16
_SMALLEST_PART_SHARE = 0.05
_SMALLEST_BOARD_SHARE = 0.12
_LARGEST_BOARD_SHARE = 0.8
_MOST_CHEQUERS = 100
_CLEAR_WALL_SHARE = 0.045
_SOLID = 0.6
_BLURRED = 0.2


def explain(pyramid: Pyramid, board_parts: Sequence[Patchwork], other_patterns: Sequence[Patchwork]) -> str:
    """The code of a `NoBoardError`, given the lattices that were found and refused."""
    grey = next((level for level in pyramid.levels if max(level.shape) <= 800), pyramid.levels[-1])
    if min(pyramid.size) < _SMALL_SIDE:
        return "too_small"
    if np.percentile(grey, 99) < _DARK:
        return "too_dark"
    if any(_is_part_of_a_board(part, pyramid.levels[0].size) for part in board_parts):
        return "partial_board"
    is_blurred = _is_blurred(grey)
    if not is_blurred and any(_is_another_board(each, pyramid.levels[0].size) for each in other_patterns):
        return "other_game"
    if (grey > _BURNT).mean() > _BURNT_SHARE:
        return "too_bright"
    return "blurred" if is_blurred else "no_board"


def _is_solid(patchwork: Patchwork) -> bool:
    """Cells matched by chance are few, and far between."""
    found = patchwork.found.astype(np.uint8)
    return bool(found.sum() >= _FEWEST_CELLS and cv2.blur(found * 1.0, (3, 3))[found > 0].mean() > _SOLID)


def _area(patchwork: Patchwork) -> float:
    middle = np.argwhere(patchwork.found).mean(axis=0)[::-1]
    return float(patchwork.found.sum() * patchwork.grid.cell_pixels(middle) ** 2)


def _is_part_of_a_board(patchwork: Patchwork, picture_area: int) -> bool:
    """Lines of text can pass for cells with walls, but only over a small area."""
    is_large = _area(patchwork) > _SMALLEST_PART_SHARE * picture_area
    return is_large and _is_solid(patchwork) and wall_share(patchwork) > _CLEAR_WALL_SHARE


def _is_another_board(patchwork: Patchwork, picture_area: int) -> bool:
    """A large grid that ends within the picture, or a chequer of few squares. Cloth and tiles run on."""
    found = patchwork.found.astype(np.uint8)
    share = _area(patchwork) / picture_area
    if not _is_solid(patchwork) or share < _SMALLEST_BOARD_SHARE:
        return False
    around = cv2.dilate(found, None, iterations=2) > found
    has_edges = around.any() and patchwork.visible[around].mean() > 0.7 and share < _LARGEST_BOARD_SHARE
    return bool(has_edges or (patchwork.is_bold and found.sum() / share < _MOST_CHEQUERS))


def _is_blurred(grey: Image) -> bool:
    """Whether there are strong edges, and even the steepest of them is wide."""
    smooth = cv2.blur(grey, (3, 3))
    near, far = (
        np.percentile(cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, np.ones((side, side), np.uint8)), 99.5)
        for side in (3, 21)
    )
    return bool(far > 40 and near < _BLURRED * far)
