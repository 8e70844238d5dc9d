"""Growing a seed into the whole lattice that it is part of, a few cells at a time."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from calibration.cells import (
    CELL,
    average_cell,
    by_cell,
    cell_print,
    likeness_by_offset,
    line_offset,
    match_cells,
    may_be_floor,
    symmetric,
    whole_cell_steps,
)
from calibration.fitting import Grid, fit_pieces, translation
from calibration.geometry import SIZE, Array, Lens, dense_map, is_inside, point_grid
from calibration.pyramid import Pyramid
from calibration.seeds import Seed

_SEED_CELLS = 2  # On each side of the seed, at the start.
_STRIDES = (0, 2, 3, 4, 4, 4, 4, 4)  # Cells added on each side in each round.
_WIDENING_STRIDES = (2, 3)  # In these rounds, cells that are only halves are noticed.
_FEWEST_CELLS = 7  # Matched, to go on.
_BOLD_CONTRAST = 0.2  # A cell's standard deviation against its mean.
_REPEATS_WITHIN = 0.84  # The correlation of a cell with itself, half a cell along.
_FEWEST_PIXELS = 9  # A cell, to be halved.
# For each half step (x, y) at which a cell may repeat within itself, the steps of the finer lattice.
_HALVINGS = {
    (CELL // 2, 0): np.diag([0.5, 1]),
    (0, CELL // 2): np.diag([1, 0.5]),
    (CELL // 2, CELL // 2): np.array([[0.5, -0.5], [0.5, 0.5]]),
}
_WIDEST = SIZE + 8
# Seen steeply and cornerwise, a cell's short diagonal is no longer than its sides.
_OTHER_STEPS = [np.array([[1, x], [y, 1]]) for x, y in ((0, 0), (1, 0), (-1, 0), (0, 1), (0, -1))]


@dataclass(frozen=True)
class Lattice:
    """A stretch of repeating cells, straightened. Cell (0, 0) of `grid` is the first of the arrays."""

    grid: Grid
    grey: Array
    cell: Array
    visible: Array
    found: Array

    @cached_property
    def is_bold(self) -> bool:
        """Whether the pattern has far more contrast than the board's faint print."""
        cell = by_cell(self.grey)[self.found].mean(axis=0)
        return bool(cell.std() > _BOLD_CONTRAST * cell.mean())

    @property
    def floor(self) -> Array:
        """The found cells, and those between them: walls spoil the match of the cells beside them."""
        return cv2.morphologyEx(self.found.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8)) > 0

    def explains(self, seed: Seed) -> bool:
        """Whether the seed repeats as this lattice does at that place, or would if it ran on."""
        with np.errstate(all="ignore"):
            cells = self.grid.to_cells(np.vstack([seed.centre, seed.centre + seed.steps.T]))
            steps = cells[1:] - cells[0]
            area = abs(np.linalg.det(steps.round()))
            are_whole = np.abs(steps - steps.round()).max() < 0.1
            return bool(are_whole and 0.5 < area < (9 if self.is_bold else 1.5))


def grow(pyramid: Pyramid, seed: Seed) -> Lattice | None:
    """None if the pattern ends near the seed."""
    return _grow_from(pyramid, _on_the_lines(*_single_cell(pyramid, seed)), may_widen=True)


def _grow_from(pyramid: Pyramid, grid: Grid, *, may_widen: bool) -> Lattice | None:
    low, high = np.full(2, -_SEED_CELLS), np.full(2, _SEED_CELLS)
    cell = None
    for stride in _STRIDES:
        first, counts = low - stride, high - low + 2 * stride
        grid = grid.from_origin(first)
        grey = straighten(pyramid, grid, counts)
        detail = cell_print(grey)
        if cell is None:
            cell = symmetric(average_cell(detail))
        middles = grid.to_image(point_grid(np.arange(counts[0]), np.arange(counts[1])) + 0.5)
        visible = is_inside(middles, pyramid.size).reshape(counts[::-1])
        matches = match_cells(likeness_by_offset(detail, cell), visible & may_be_floor(grey))
        pieces = matches.pieces()
        found = _largest_group(matches.found)
        if found.sum() < _FEWEST_CELLS:
            return None
        lattice = Lattice(grid, grey, cell, visible, found)
        ideal = np.argwhere(found)[:, ::-1] + 0.5
        better = fit_pieces(grid, ideal, grid.to_image(ideal + matches.offsets[found]), pieces[found])
        steps = whole_cell_steps(detail, found) if may_widen and stride in _WIDENING_STRIDES else None
        if steps is not None:
            wider = better.from_origin(ideal.mean(axis=0)).in_steps(steps)
            return _grow_from(pyramid, _on_the_lines(wider, _cell_at_origin(pyramid, wider)), may_widen=False)
        low, high = ideal.min(axis=0).astype(int), ideal.max(axis=0).astype(int) + 1
        has_ended = stride and (low >= 3).all() and (high <= counts - 3).all()
        is_settled = np.abs(better.to_cells(grid.to_image(ideal)) - ideal).max() < 0.2
        if (has_ended and is_settled) or (high - low).max() > _WIDEST or (stride > 2 and lattice.is_bold):
            break
        in_place = found & (np.abs(matches.offsets).max(axis=2) < 0.08)
        if in_place.sum() > 12:
            cell = symmetric(average_cell(detail, in_place))
        grid = better
    return lattice


def straighten(pyramid: Pyramid, grid: Grid, counts: Array) -> Array:
    """The grey picture of `counts` (columns, rows) cells from the grid's origin."""
    pixels = dense_map(grid.to_image, (0, 0), (int(counts[0]) * CELL, int(counts[1]) * CELL), CELL)
    return pyramid.sample(pixels, grid.cell_pixels(counts / 2) / CELL)


def _largest_group(found: Array) -> Array:
    """Drops stray cells. An arm or a seam does not part a group."""
    _, labels = cv2.connectedComponents(cv2.dilate(found.astype(np.uint8), np.ones((4, 4), np.uint8)))
    return found & (labels == np.argmax(np.bincount(labels[found], minlength=1)))


def _cell_at_origin(pyramid: Pyramid, grid: Grid) -> Array:
    around = grid.from_origin(np.full(2, -_SEED_CELLS))
    cell = average_cell(cell_print(straighten(pyramid, around, np.full(2, 2 * _SEED_CELLS))))
    return cell - cell.mean()


def _single_cell(pyramid: Pyramid, seed: Seed) -> tuple[Grid, Array]:
    """The seed's lattice and its average cell. A coarse level may have taken two or four cells for one."""
    steps = seed.steps if np.linalg.det(seed.steps) > 0 else seed.steps[:, ::-1]
    grid = Grid(translation(seed.centre), Lens.of_picture(pyramid.size)).in_steps(steps)
    cell = _cell_at_origin(pyramid, grid)
    for _ in range(2):
        repeats = {half: (cell * np.roll(cell, half, (1, 0))).sum() for half in _HALVINGS}
        half = max(repeats, key=lambda half: repeats[half])
        is_single = repeats[half] < _REPEATS_WITHIN * (cell * cell).sum()
        if is_single or grid.cell_pixels(np.zeros(2)) < _FEWEST_PIXELS:
            break
        grid = grid.in_steps(_HALVINGS[half])
        cell = _cell_at_origin(pyramid, grid)
    return grid, cell


def _on_the_lines(grid: Grid, cell: Array) -> Grid:
    """The same lattice, with its axes along the printed lines and its origin on a crossing."""

    def in_steps(other: Array) -> Array:
        x, y = np.tensordot(other, np.indices((CELL, CELL))[::-1], 1) % CELL
        return cell[y, x]

    def line_strength(other: Array) -> float:
        return float(in_steps(other).mean(axis=0).std() * in_steps(other).mean(axis=1).std())

    other = max(_OTHER_STEPS, key=line_strength)
    half_pixel = 0.5 / CELL
    return grid.from_origin(other @ (line_offset(in_steps(other)) - half_pixel) + half_pixel).in_steps(other)
