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
_AGREEMENT = 0.13  # Cells by which the offsets of neighbours in one section may differ.
_WALL_SHADE = 0.75  # Of the floor's brightness.
_SHADOW = 0.62  # Of the brightest neighbour's brightness.
_NEIGHBOUR_LIKENESS = 0.86  # Of the likeness between cells that are two apart.


@dataclass(frozen=True)
class Matches:
    """Rows by columns of cells: how far (x, y) each lies off, and whether it counts."""

    offsets: Array
    found: Array

    def pieces(self) -> Array:
        """A label for each found cell, shared by neighbours that lie off alike, as a section's do."""
        rows, columns = self.found.shape
        joints = np.zeros((2 * rows - 1, 2 * columns - 1), np.uint8)
        joints[::2, ::2] = self.found
        offsets = np.where(self.found[..., None], self.offsets, np.nan)
        joints[::2, 1::2] = np.abs(np.diff(offsets, axis=1)).max(axis=2) < _AGREEMENT
        joints[1::2, ::2] = np.abs(np.diff(offsets, axis=0)).max(axis=2) < _AGREEMENT
        return cv2.connectedComponents(joints, connectivity=4)[1][::2, ::2]


def cell_print(grey: Array) -> Array:
    return fine_print(cv2.GaussianBlur(grey, (5, 5), 0.8), 9)


def cell_brightness(grey: Array) -> Array:
    """Each cell's mean, leaving out its lines and walls."""
    return by_cell(grey)[:, :, 3:-3, 3:-3].mean(axis=(2, 3))


def may_be_floor(grey: Array) -> Array:
    """False for cells much darker than a neighbour, which a dark outline can make look like floor."""
    brightness = cell_brightness(grey)
    return brightness > _SHADOW * cv2.dilate(brightness, None)


def by_cell(picture: Array) -> Array:
    """Indexed by the cell's row and column, then the pixel's."""
    return picture.reshape(picture.shape[0] // CELL, CELL, picture.shape[1] // CELL, CELL).swapaxes(1, 2)


def average_cell(detail: Array, chosen: Array | None = None) -> Array:
    cells = by_cell(detail)
    return cells.mean(axis=(0, 1)) if chosen is None else cells[chosen].mean(axis=0)


def line_offset(cell: Array) -> Array:
    """How far (x, y), in cells, the dark grid lines lie from the edges of an average cell."""
    offsets = []
    # A line is dark along its whole length; the stripes in the middle may be darker, but are short.
    for profile in (np.sort(way, axis=0)[CELL // 2 :].mean(axis=0) for way in (cell, cell.T)):
        darkest = int(np.argmin(profile))
        before, at, after = profile[darkest - 1], profile[darkest], profile[(darkest + 1) % CELL]
        place = (darkest + 0.5 + float(_vertex(-before, -at, -after))) / CELL
        offsets.append(place - round(place))
    return np.array(offsets)


def walls_through_middles(grey: Array) -> bool:
    """Whether a board's walls run through its cells, as they do if it is half a cell off."""
    floor = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8))
    dark = (grey < _WALL_SHADE * floor).astype(np.uint8)
    for way in (dark, np.ascontiguousarray(dark.T)):
        upright = cv2.erode(way, np.ones((CELL - 3, 1), np.uint8))
        by_column = by_cell(upright).sum(axis=(0, 1, 2), dtype=int)
        in_middle = by_column[CELL // 4 : -CELL // 4].sum()
        if in_middle > 2 * (by_column.sum() - in_middle) + CELL:
            return True
    return False


def symmetric(cell: Array) -> Array:
    """Averaged over turns and mirrors, which pins the pattern's middle to the cell's."""
    cell = cell + cell[::-1]
    cell = cell + cell[:, ::-1]
    return (cell + cell.T) / 8


def likeness_by_offset(detail: Array, cell: Array) -> Array:
    """Like `by_cell`: each cell's correlation with the average, at each offset up to half a cell."""
    pattern = cv2.copyMakeBorder(cell, _RIM, _RIM, _RIM, _RIM, cv2.BORDER_WRAP)
    pattern = pattern - pattern.mean()
    pattern /= np.linalg.norm(pattern) + 1e-6
    anchor = (_RIM + CELL // 2,) * 2
    product = _correlation(detail, pattern, anchor[0])
    energy = cv2.boxFilter(detail * detail, -1, pattern.shape, anchor=anchor, normalize=False)
    return by_cell(product / np.sqrt(np.maximum(energy, 0) + 0.5))


def _correlation(picture: Array, pattern: Array, anchor: int) -> Array:
    """What `cv2.filter2D` gives with a black border, in a third of its time."""
    rows, columns = picture.shape
    padded, kernel = np.zeros((2, *(cv2.getOptimalDFTSize(n + anchor) for n in picture.shape)), np.float32)
    padded[anchor : anchor + rows, anchor : anchor + columns] = picture
    kernel[: len(pattern), : len(pattern)] = pattern
    spectrum = cv2.mulSpectrums(cv2.dft(padded), cv2.dft(kernel, nonzeroRows=len(pattern)), 0, conjB=True)
    return cv2.idft(spectrum, flags=cv2.DFT_REAL_OUTPUT | cv2.DFT_SCALE)[:rows, :columns]


def match_cells(surfaces: Array, allowed: Array) -> Matches:
    """Take each cell's best offset. It counts if it is good and neighbours share it."""
    rows, columns = surfaces.shape[:2]
    y, x = np.divmod(surfaces.reshape(rows, columns, -1).argmax(axis=2), CELL)
    row, column = np.indices((rows, columns))
    likeness = surfaces[row, column, y, x]
    x_part = _vertex(surfaces[row, column, y, x - 1], likeness, surfaces[row, column, y, (x + 1) % CELL])
    y_part = _vertex(surfaces[row, column, y - 1, x], likeness, surfaces[row, column, (y + 1) % CELL, x])
    offsets = (np.stack([x + x_part, y + y_part], axis=-1) - CELL // 2) / CELL
    ranked = np.sort(likeness[allowed])
    typical = ranked[-min(len(ranked) // 4 + 1, 40)] if len(ranked) else 1.0
    good = allowed & (likeness > max(0.55 * typical, 0.25))
    return Matches(offsets, good & (_agreeing_neighbours(offsets, good) >= 2))


def whole_cell_steps(detail: Array, chosen: Array) -> Array | None:
    """If the chosen cells are only halves or quarters of the pattern, its true steps as columns."""
    cells = by_cell(detail).reshape(*chosen.shape, -1)
    cells = (cells - cells.mean(axis=2, keepdims=True)) * chosen[..., None]
    rows, columns = chosen.shape

    def alike(x: int, y: int) -> float:
        these, those = np.s_[y:, x:], np.s_[: rows - y, : columns - x]
        pairs = (chosen[these] & chosen[those]).sum()
        return float(np.einsum("ijk,ijk->", cells[these], cells[those]) / max(pairs, 1))

    enough = _NEIGHBOUR_LIKENESS * (alike(2, 0) + alike(0, 2)) / 2
    across, down = alike(1, 0) > enough, alike(0, 1) > enough
    if across and down:
        return None
    if not across and not down and alike(1, 1) > enough:
        return np.array([[1, -1], [1, 1]])
    return np.diag([2 - across, 2 - down])


def _vertex(before: Array, at: Array, after: Array) -> Array:
    """Where the parabola through three values peaks."""
    return np.clip((after - before) / np.maximum(4 * at - 2 * before - 2 * after, 1e-6), -1, 1)


def _agreeing_neighbours(offsets: Array, good: Array) -> Array:
    rows, columns = good.shape
    padded = np.full((rows + 2, columns + 2), 9, np.complex64)
    padded[1:-1, 1:-1] = np.where(good, offsets[..., 0] + 1j * offsets[..., 1], 9)
    around = np.lib.stride_tricks.sliding_window_view(padded, (3, 3))
    return (np.abs(around - padded[1:-1, 1:-1, None, None]) < _AGREEMENT).sum(axis=(2, 3)) - 1
