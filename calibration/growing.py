"""Growing a seed into the whole lattice that it is part of, a few cells at a time."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.cells import (
    CELL,
    average_cell,
    cell_print,
    likeness_by_offset,
    line_offset,
    match_cells,
    symmetric,
)
from calibration.fitting import Grid, fit_grid
from calibration.geometry import SIZE, Array, Lens, dense_map, is_inside, lattice
from calibration.pyramid import Pyramid
from calibration.seeds import Seed

_SEED_CELLS = 2
_STRIDES = (0, 2, 3, 4, 4, 3, 3, 3, 3)
_FEWEST_CELLS = 7
_WIDEST = SIZE + 8
# Seen steeply and cornerwise, a cell's short diagonal is no longer than its sides.
_OTHER_STEPS = [np.array(steps) for steps in ([[1, 0], [0, 1]], [[1, 1], [0, 1]], [[1, -1], [0, 1]])] + [
    np.array(steps) for steps in ([[1, 0], [1, 1]], [[1, 0], [-1, 1]])
]


@dataclass(frozen=True)
class Patchwork:
    """A stretch of lattice, straightened. Cell (0, 0) of `grid` is the first of the arrays."""

    grid: Grid
    grey: Array
    cell: Array
    visible: Array
    found: Array


def grow(pyramid: Pyramid, seed: Seed) -> Patchwork | None:
    """None if the pattern ends near the seed."""
    grid = _on_the_lines(pyramid, seed)
    low, high = np.full(2, -_SEED_CELLS), np.full(2, _SEED_CELLS)
    cell = None
    for stride in _STRIDES:
        first, counts = low - stride, high - low + 2 * stride
        grid = grid.from_origin(first)
        grey = straighten(pyramid, grid, counts)
        detail = cell_print(grey)
        if cell is None:
            cell = symmetric(average_cell(detail))
        middles = grid.to_image(lattice(np.arange(counts[0]), np.arange(counts[1])) + 0.5)
        visible = is_inside(middles, pyramid.size).reshape(counts[::-1])
        matches = match_cells(likeness_by_offset(detail, cell), visible, reach=0.4)
        found = _largest_group(matches.found)
        if found.sum() < _FEWEST_CELLS:
            return None
        ideal, seen = replace(matches, found=found).points(np.zeros(2))
        fit = fit_grid(grid, ideal, grid.to_image(seen), tolerance=0.2)
        patchwork = Patchwork(grid, grey, cell, visible, found)
        low, high = ideal.min(axis=0).astype(int), ideal.max(axis=0).astype(int) + 1
        has_ended = (low >= 2).all() and (high <= counts - 2).all()
        is_settled = np.abs(fit.grid.to_cells(grid.to_image(ideal)) - ideal).max() < 0.2
        if (has_ended and is_settled) or (high - low).max() > _WIDEST:
            break
        in_place = found & (np.abs(matches.offsets).max(axis=2) < 0.08)
        if in_place.sum() > 12:
            cell = symmetric(average_cell(detail, in_place))
        grid = fit.grid
    return patchwork


def straighten(pyramid: Pyramid, grid: Grid, counts: Array) -> Array:
    """The grey picture of `counts` (columns, rows) cells from the grid's origin."""
    pixels = dense_map(grid.to_image, (0, 0), (int(counts[0]) * CELL, int(counts[1]) * CELL), CELL)
    return pyramid.sample(pixels, grid.cell_pixels(counts / 2) / CELL)


def _largest_group(found: Array) -> Array:
    """Drops stray cells. A gap of one cell does not part a group."""
    _, labels = cv2.connectedComponents(cv2.dilate(found.astype(np.uint8), np.ones((2, 2), np.uint8)))
    return found & (labels == np.argmax(np.bincount(labels[found], minlength=1)))


def _on_the_lines(pyramid: Pyramid, seed: Seed) -> Grid:
    """The seed's lattice, with its axes along the printed lines and its origin on a crossing."""
    steps = seed.steps if np.linalg.det(seed.steps) > 0 else seed.steps[:, ::-1]
    lens = Lens.of_picture(pyramid.size)
    grid = Grid(np.vstack([np.column_stack([steps, seed.centre]), [0, 0, 1]]), lens)
    around = grid.from_origin(np.full(2, -_SEED_CELLS))
    cell = average_cell(cell_print(straighten(pyramid, around, np.full(2, 2 * _SEED_CELLS))))

    def in_steps(other: Array) -> Array:
        x, y = np.tensordot(other, np.indices((CELL, CELL))[::-1], 1) % CELL
        return cell[y, x]

    def line_strength(other: Array) -> float:
        return float(in_steps(other).mean(axis=0).std() * in_steps(other).mean(axis=1).std())

    other = max(_OTHER_STEPS, key=line_strength)
    change = np.eye(3)
    change[:2, :2] = other
    half_pixel = 0.5 / CELL
    change[:2, 2] = other @ (line_offset(in_steps(other)) - half_pixel) + half_pixel
    return Grid(grid.homography @ change, lens)
