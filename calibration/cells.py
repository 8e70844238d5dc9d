"""Finding each cell in a roughly straightened picture, by its likeness to the average cell.

The average is taken from the picture itself, so it has that picture's blur, and no artwork is assumed.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.geometry import Array
from calibration.pyramid import fine_print

CELL = 16
"""Pixels a cell in every straightened picture."""

# The pattern reaches past the cell, to hold all four of its lines.
_RIM = 2
_AGREEMENT = 0.13


@dataclass(frozen=True)
class Matches:
    """Rows by columns of cells: how alike each is, how far (x, y) it lies off, and whether it counts."""

    likeness: Array
    offsets: Array
    found: Array

    def points(self, first_cell: Array) -> tuple[Array, Array]:
        """The middles of the cells that were found: where they belong, and where they are."""
        ideal = np.argwhere(self.found)[:, ::-1] + first_cell + 0.5
        return ideal, ideal + self.offsets[self.found]


def cell_print(grey: Array) -> Array:
    return fine_print(cv2.GaussianBlur(grey, (5, 5), 0.8), 9)


def by_cell(picture: Array) -> Array:
    """Indexed by the cell's row and column, then the pixel's."""
    return picture.reshape(picture.shape[0] // CELL, CELL, picture.shape[1] // CELL, CELL).swapaxes(1, 2)


def average_cell(detail: Array, chosen: Array | None = None) -> Array:
    cells = by_cell(detail)
    return cells.mean(axis=(0, 1)) if chosen is None else cells[chosen].mean(axis=0)


def line_offset(cell: Array) -> Array:
    """How far (x, y), in cells, the dark grid lines lie from the edges of an average cell."""
    offsets = []
    for profile in (cell.mean(axis=0), cell.mean(axis=1)):
        darkest = int(np.argmin(profile))
        before, at, after = profile[darkest - 1], profile[darkest], profile[(darkest + 1) % CELL]
        place = (darkest + 0.5 + _vertex(-before, -at, -after)) / CELL
        offsets.append(place - round(place))
    return np.array(offsets)


def symmetric(cell: Array) -> Array:
    """Averaged over turns and mirrors, which pins the pattern's middle to the cell's."""
    cell = cell + cell[::-1]
    cell = cell + cell[:, ::-1]
    return (cell + cell.T) / 8


def likeness_by_offset(detail: Array, cell: Array) -> Array:
    """Like `by_cell`: each cell's correlation with the average, at every offset from -1/2 to 1/2 of a cell."""
    pattern = cv2.copyMakeBorder(cell, _RIM, _RIM, _RIM, _RIM, cv2.BORDER_WRAP)
    pattern = pattern - pattern.mean()
    pattern /= np.linalg.norm(pattern) + 1e-6
    anchor = (_RIM + CELL // 2,) * 2
    product = cv2.filter2D(detail, -1, pattern, anchor=anchor, borderType=cv2.BORDER_CONSTANT)
    energy = cv2.boxFilter(detail * detail, -1, pattern.shape, anchor=anchor, normalize=False)
    return by_cell(product / np.sqrt(np.maximum(energy, 0) + 0.5))


def match_cells(surfaces: Array, visible: Array, reach: float) -> Matches:
    """Take each cell's best offset within `reach` cells. It counts if it is good and neighbours share it."""
    rows, columns = surfaces.shape[:2]
    middle = CELL // 2
    span = min(round(reach * CELL), middle - 2)
    window = surfaces[:, :, middle - span : middle + span + 1, middle - span : middle + span + 1]
    y, x = np.divmod(window.reshape(rows, columns, -1).argmax(axis=2), 2 * span + 1)
    y, x = y + middle - span, x + middle - span
    row, column = np.indices((rows, columns))
    likeness = surfaces[row, column, y, x]
    x_part = _vertex(surfaces[row, column, y, x - 1], likeness, surfaces[row, column, y, x + 1])
    y_part = _vertex(surfaces[row, column, y - 1, x], likeness, surfaces[row, column, y + 1, x])
    offsets = (np.stack([x + x_part, y + y_part], axis=-1) - middle) / CELL
    ranked = np.sort(likeness[visible])
    typical = ranked[-min(len(ranked) // 4 + 1, 40)] if len(ranked) else 1.0
    good = visible & (likeness > max(0.55 * typical, 0.25))
    return Matches(likeness, offsets, good & (_agreeing_neighbours(offsets, good) >= 2))


def _vertex(before: Array, at: Array, after: Array) -> Array:
    """Where the parabola through three values peaks."""
    return np.clip((after - before) / np.maximum(4 * at - 2 * before - 2 * after, 1e-6), -1, 1)


def _agreeing_neighbours(offsets: Array, good: Array) -> Array:
    rows, columns = good.shape
    padded = np.full((rows + 2, columns + 2), 9, np.complex64)
    padded[1:-1, 1:-1] = np.where(good, offsets[..., 0] + 1j * offsets[..., 1], 9)
    around = np.lib.stride_tricks.sliding_window_view(padded, (3, 3))
    return (np.abs(around - padded[1:-1, 1:-1, None, None]) < _AGREEMENT).sum(axis=(2, 3)) - 1
