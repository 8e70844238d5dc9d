"""Fitting a roughly placed board exactly, section by section, and weighing the evidence for the result."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from calibration.cells import (
    CELL,
    average_cell,
    cell_brightness,
    cell_print,
    likeness_by_offset,
    match_cells,
    may_be_floor,
    symmetric,
    walls_through_middles,
    whole_cell_steps,
)
from calibration.fitting import Grid, fit_sections
from calibration.geometry import BOARD_CORNERS, CENTRE, HALF, OUTWARDS, SIZE, Array, is_inside, point_grid
from calibration.placing import bars_around
from calibration.pose import recover_camera
from calibration.pyramid import Pyramid
from calibration.view import BoardView

CELL_MIDDLES = point_grid(np.arange(SIZE), np.arange(SIZE)) + 0.5

_WITH_RING = point_grid(np.arange(-1, SIZE + 1), np.arange(-1, SIZE + 1)) + 0.5
_INNER = (slice(1, -1), slice(1, -1))
_ROUNDS = 5  # Of matching and fitting, at most.
_SETTLED = 0.1  # Cells of change at which they stop.
_FEWEST_CELLS = 30  # Matched, to go on.
_IN_PLACE = 0.12  # Cells.
# A view with fewer cells in place, at once or after a round of fitting, leads nowhere.
_IN_PLACE_IF_NEAR = 70
_IN_PLACE_IF_MENDING = 42
_LEAST_IN_SIGHT = 0.72  # The share of the board that is in the picture.
_PLAINLY_BARRED = 0.8  # The share of a border that shows.
_DEEPEST_OVERLAP = 0.25  # Cells, between two sections.
_FEWEST_WALLS = 6
_ALIKE_BRIGHTNESS = 0.15  # A relative difference.
_LONG_WALL_SHARE = 0.36  # The share of walls that may run on into the next cell.
_FEWEST_OVERRUNNING = 3  # Cells of floor beyond the border.
_FEWEST_IN_A_SECTION = 8  # Cells in place, of 63.
_PLENTY_IN_A_SECTION = 24  # Cells in place, for full confidence.
_DOUBTFUL = 0.5  # A confidence.
# Where grid lines are as faint as the print within a cell, it fits nearly as well a third of a cell off.
_OFFSETS = np.abs(np.arange(CELL) - CELL // 2) / CELL
_NEAR_IS_BETTER = np.where(np.maximum(_OFFSETS, _OFFSETS[:, None]) < 0.2, np.float32(1), np.float32(0.8))


@dataclass(frozen=True)
class BoardFit:
    """A view and what bears it out. Arrays are indexed by row, then column."""

    view: BoardView
    visible: Array
    matched: Array
    """The cells that look like floor."""
    floor: Array
    """Those of them that lie just where the view says."""
    bars: Array
    """Dark bars on the north, east, south and west of each cell."""
    overruns: list[tuple[int, int]]
    """Each (section, side) to which that section seems to belong one cell further."""

    @property
    def is_whole(self) -> bool:
        """Whether all four sections of a real board are in sight."""
        return bool(
            self.visible.mean() >= _LEAST_IN_SIGHT
            and by_section(self.floor).min() >= _FEWEST_IN_A_SECTION
            and self._has_printed_walls()
        )

    @property
    def is_uncovered(self) -> bool:
        """Whether every section shows about as much floor as one with only its print and robots does."""
        return bool((by_section(self.floor) >= 0.7 * by_section(self.visible)).all())

    @property
    def confidence(self) -> float:
        """That of the weakest evidence: a section's floor, how well it fits, the border or the centre."""
        floor = by_section(self.floor)
        centre, *borders = self._frame
        # Along each axis, two of the three must hold: glare, an arm or the frame may take the third.
        anchored = min(sorted([borders[axis], centre, borders[axis + 2]])[1] for axis in (0, 1))
        return float(
            min(
                1.0,
                floor.min() / _PLENTY_IN_A_SECTION,
                np.interp((floor / by_section(self.matched).clip(1)).min(), (0.5, 0.85), (0, 1)),
                np.interp(anchored, (0.25, 0.7), (0, 1)),
                0.3 if self.overruns else 1.0,
            )
        )

    @property
    def is_framed(self) -> bool:
        """Whether the centre and every border in sight are plainly where they belong."""
        return min(self._frame) > _PLAINLY_BARRED

    def has_better_frame_than(self, other: BoardFit) -> bool:
        """Whether the centre is plainly in place, and the other loses more there than its borders gain."""
        has_better_centre = self._frame[0] > max(_PLAINLY_BARRED, other._frame[0])
        return has_better_centre and sum(self._frame) > sum(other._frame)

    @cached_property
    def _frame(self) -> list[float]:
        """How much is seen of the bar around the centre, then of the north, east, south and west borders."""
        centre = self._barred(range(4), HALF + 1, CENTRE)
        # A border that the picture cuts off says nothing against the centre.
        borders = [self._barred([side], 0, slice(None)) if self._shows(side) else centre for side in range(4)]
        return [centre, *borders]

    def _has_printed_walls(self) -> bool:
        """A plain grid has none. And they are one cell long: if most are two, our cells are halves."""
        north, east, south, west = self.bars
        both_ways = (east[:, :-1] & west[:, 1:], (south[:-1] & north[1:]).T)
        away_from_seams = np.delete(both_ways, np.s_[HALF - 2 : HALF + 1], axis=2)
        walls = away_from_seams.sum(axis=(1, 2))
        continued = (away_from_seams[:, 1:] & away_from_seams[:, :-1]).sum(axis=(1, 2))
        are_short = (continued < np.maximum(3, _LONG_WALL_SHARE * walls)).all()
        return bool(walls.sum() >= _FEWEST_WALLS and are_short)

    def _shows(self, side: int) -> bool:
        border = np.rot90(CELL_MIDDLES.reshape(SIZE, SIZE, 2), side)[0] + 0.6 * OUTWARDS[side]
        return bool(is_inside(self.view.to_image(border), self.view.size).mean() > 0.25)

    def _barred(self, sides: Iterable[int], row: int, columns: slice) -> float:
        """The share of floor cells with a bar to the north, in one row of the board turned to each side.

        With no floor to go by, it is a half.
        """
        floor = np.array([np.rot90(self.floor, side)[row, columns] for side in sides])
        bars = np.array([np.rot90(self.bars[side], side)[row, columns] for side in sides])
        return float(((floor & bars).sum() + 0.5) / (floor.sum() + 1))


def refine(pyramid: Pyramid, view: BoardView, cell: Array | None = None) -> BoardFit | None:
    """`view` must be right to a third of a cell in most sections. `cell` is the average cell, if known."""
    fitted = _fit_board(pyramid, view, cell)
    if fitted is None:
        return None
    if not fitted.overruns:
        if fitted.is_whole and fitted.confidence < _DOUBTFUL:
            # Preferring near matches also holds a wrong view in place, so the frame must bear it out.
            held = _fit_board(pyramid, fitted.view, None, _NEAR_IS_BETTER)
            if held and held.is_framed and held.confidence > fitted.confidence:
                return held
        return fitted
    # Across a gap of over half a cell, the lattice takes a section's nearest row for the wrong one.
    steps = ((section, OUTWARDS[side]) for section, side in fitted.overruns)
    moved = _fit_board(pyramid, fitted.view.with_sections_moved(steps), cell)
    if moved is None:
        return fitted
    # Overexposed, a border and the table beyond it pass for floor.
    if fitted.has_better_frame_than(moved):
        return replace(fitted, overruns=[])
    return moved if moved.confidence > fitted.confidence else fitted


def confirm(pyramid: Pyramid, view: BoardView) -> BoardFit | None:
    """For a `view` that is either right to a fifth of a cell, or worth no further work."""
    fitted = _fit_board(pyramid, view, None, _NEAR_IS_BETTER, _IN_PLACE_IF_NEAR)
    return fitted if fitted and fitted.is_whole and fitted.is_framed else None


def by_section(cells: Array) -> Array:
    """The sum over each of the four sections."""
    return cells.reshape(2, HALF, 2, HALF).sum(axis=(1, 3))


def _fit_board(
    pyramid: Pyramid, view: BoardView, cell: Array | None, weights: Array | int = 1, fewest_in_place: int = 0
) -> BoardFit | None:
    for attempt in range(_ROUNDS):
        grey = pyramid.sample(view.pixel_map(CELL, 1), view.cell_pixels / CELL)
        detail = cell_print(grey)
        visible = is_inside(view.to_image(_WITH_RING), view.size).reshape(SIZE + 2, SIZE + 2)
        if cell is None:
            cell = symmetric(average_cell(detail[CELL:-CELL, CELL:-CELL]))
        likeness = likeness_by_offset(detail, cell) * weights
        with_ring = match_cells(likeness, visible & may_be_floor(grey))
        matched = with_ring.found[_INNER]
        if matched.sum() < _FEWEST_CELLS:
            return None
        bars = bars_around(grey, with_ring.found, 4)[:, 1:-1, 1:-1]
        ideal = CELL_MIDDLES[matched.ravel()]
        seen = ideal + with_ring.offsets[_INNER][matched]
        grid, pixels = Grid(view.homography, view.lens), view.to_image(seen)
        grid, sections, errors = fit_sections(grid, ideal, pixels, _trust(bars)[matched])
        if (errors < _IN_PLACE).sum() < max(fewest_in_place, _IN_PLACE_IF_MENDING * bool(attempt)):
            return None
        before = view
        view = replace(view, homography=grid.homography, lens=grid.lens, sections=sections)
        if attempt and np.abs(before.to_board(view.to_image(CELL_MIDDLES)) - CELL_MIDDLES).max() < _SETTLED:
            break
    cells_are_halves = whole_cell_steps(detail, with_ring.found) is not None
    if cells_are_halves or walls_through_middles(grey[CELL:-CELL, CELL:-CELL]):
        return None
    floor = matched.copy()
    floor[matched] = errors < _IN_PLACE
    in_step = with_ring.found & (np.abs(with_ring.offsets).max(axis=2) < _IN_PLACE)
    view = replace(view, camera=recover_camera(view.homography, view.lens))
    overruns = _overruns(in_step, cell_brightness(grey), bars) or _overlaps(view)
    return BoardFit(view, visible[_INNER], matched, floor, bars, overruns)


def _trust(bars: Array) -> Array:
    """A wall, the border or a seam pulls a cell's match towards itself, but not along itself."""
    north, east, south, west = bars
    at_edge = np.isin(np.arange(SIZE), (0, HALF - 1, HALF, SIZE - 1))
    return np.where(np.stack([east | west | at_edge, north | south | at_edge[:, None]], axis=-1), 0.03, 1.0)


def _overruns(floor_with_ring: Array, brightness: Array, bars: Array) -> list[tuple[int, int]]:
    """Each (section, side) where the floor runs on past the place of the border."""
    overruns = []
    for side in range(4):
        beyond, edge = np.rot90(floor_with_ring, side)[:2, 1:-1]
        outer, inner = np.rot90(brightness, side)[:2, 1:-1]
        beyond = beyond & (np.abs(outer - inner) < _ALIKE_BRIGHTNESS * inner)
        barred = np.rot90(bars[side], side)[0]
        runs_on = (beyond & edge & ~barred).reshape(2, HALF).sum(axis=1) >= _FEWEST_OVERRUNNING
        unbordered = (edge & barred).reshape(2, HALF).sum(axis=1) < _FEWEST_OVERRUNNING
        overruns += [((side + half) % 4, side) for half in (0, 1) if runs_on[half] and unbordered[half]]
    return overruns


def _overlaps(view: BoardView) -> list[tuple[int, int]]:
    """Of two sections that seem to overlap, the one further in belongs a cell further out."""
    middles = (BOARD_CORNERS + HALF) / 2
    shifts = view.to_table(middles) - middles
    overlaps = []
    for section in range(4):
        # Going clockwise, each section faces the next one with this side.
        neighbour = facing = (section + 1) % 4
        advance, retreat = shifts[[section, neighbour]] @ OUTWARDS[facing]
        if advance - retreat > _DEEPEST_OVERLAP:
            overlaps.append((section, (facing + 2) % 4) if advance > -retreat else (neighbour, facing))
    return overlaps
