"""Fitting a roughly placed board exactly, section by section, and weighing the evidence for the result."""

from dataclasses import dataclass, replace

import numpy as np

from calibration.cells import CELL, average_cell, cell_print, likeness_by_offset, match_cells, symmetric
from calibration.fitting import Grid, fit_grid
from calibration.geometry import HALF, SIZE, Array, is_inside, lattice
from calibration.placing import bars_around
from calibration.pose import recover_camera
from calibration.pyramid import Pyramid
from calibration.view import BoardView

CELL_MIDDLES = lattice(np.arange(SIZE), np.arange(SIZE)) + 0.5
_REACHES = (0.4, 0.2)
_FEWEST_CELLS = 30
_IN_PLACE = 0.12


@dataclass(frozen=True)
class Survey:
    """A view and what bears it out. Arrays are indexed by row, then column."""

    view: BoardView
    visible: Array
    floor: Array
    """The cells whose print lies just where the view says."""
    bars: Array
    """Dark bars on the north, east, south and west of each cell."""

    @property
    def is_uncovered(self) -> bool:
        """Whether every section shows about as much floor as one with only its print and robots does."""
        return bool((by_section(self.floor) >= 0.7 * by_section(self.visible)).all())


def refine(pyramid: Pyramid, view: BoardView, cell: Array | None = None) -> Survey | None:
    """`view` must be right to a third of a cell. `cell` is the average cell, if it is known."""
    for reach in _REACHES:
        grey = pyramid.sample(view.pixel_map(CELL, 1), view.cell_pixels / CELL)
        detail = cell_print(grey)
        visible = is_inside(view.to_image(CELL_MIDDLES), view.size).reshape(SIZE, SIZE)
        if cell is None:
            cell = symmetric(average_cell(detail[CELL:-CELL, CELL:-CELL]))
        matches = match_cells(likeness_by_offset(detail, cell)[1:-1, 1:-1], visible, reach)
        if matches.found.sum() < _FEWEST_CELLS:
            return None
        ideal, seen = matches.points(np.zeros(2))
        bars = bars_around(grey, 3)[:, 1:-1, 1:-1]
        grid = Grid(view.homography, view.lens)
        trust = _trust(bars)[matches.found]
        fit = fit_grid(grid, ideal, view.to_image(seen), 0.1, trust=trust, by_section=True)
        view = replace(view, homography=fit.grid.homography, lens=fit.grid.lens, sections=fit.sections)
    floor = matches.found.copy()
    floor[matches.found] = fit.errors < _IN_PLACE
    view = replace(view, camera=recover_camera(view.homography, view.lens))
    return Survey(view, visible, floor, bars)


def _trust(bars: Array) -> Array:
    """A wall, the border or a seam pulls a cell's match towards itself, but not along itself."""
    north, east, south, west = bars
    at_edge = np.isin(np.arange(SIZE), (0, HALF - 1, HALF, SIZE - 1))
    return np.where(np.stack([east | west | at_edge, north | south | at_edge[:, None]], axis=-1), 0.03, 1.0)


def by_section(cells: Array) -> Array:
    """The sum over each of the four sections."""
    return cells.reshape(2, HALF, 2, HALF).sum(axis=(1, 3))
