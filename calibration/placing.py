"""Which 16 by 16 cells of a lattice are the board: told by the floor's extent, the border and the centre."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.cells import CELL, cell_brightness
from calibration.geometry import CENTRE, HALF, SIZE, Array
from calibration.growing import Lattice

_BAR_SHARE = 0.4  # How far a bar's shade is from a plain line's towards a wall's.
_FAINTEST_BAR = 0.05  # Darker than a plain line, as a share of the floor's brightness.
_FAINTEST_WALL = 0.1  # The same, where walls are counted.
_SURELY_A_BAR = 0.16  # The same.
_BAR_WIDTH = 2  # Pixels.
_BARE_CELL_COST = 0.25  # In votes, of which a cell of floor gives one.
_FLOOR_IN_CENTRE_COST = 4.0


@dataclass(frozen=True)
class Placement:
    origin: Array
    """The lattice's cell (x, y) that is the board's north-west one."""
    lead: float
    """By how many cells' worth of evidence this beats the next best place."""
    spill: float
    """The share of the lattice that lies outside."""


def bars_around(grey: Array, floor: Array, reach: int, faintest: float = _FAINTEST_BAR) -> Array:
    """For north, east, south and west, whether a thick dark bar runs along that side of each cell.

    The bar may lie up to `reach` pixels off the grid line. The `floor` cells show how dark walls are here.
    """
    west, east = _darkest_along_lines(grey, reach)
    north, south = (side.T for side in _darkest_along_lines(grey.T, reach))
    shades = np.array([north, east, south, west]) / (cell_brightness(grey) + 1)
    ranked = np.sort(shades[:, floor], axis=None)
    wall, line = ranked[len(ranked) // 25], ranked[len(ranked) // 2]
    return shades < line - np.clip(_BAR_SHARE * (line - wall), faintest, _SURELY_A_BAR)


def _darkest_along_lines(grey: Array, reach: int) -> tuple[Array, Array]:
    """The grey of the darkest upright bar near each cell's left side, and its right side."""
    along = grey.reshape(-1, CELL, grey.shape[1])[:, 3:-3].mean(axis=1)
    # Taking the palest of a bar's width wipes out thin lines.
    thick = cv2.dilate(along, np.ones((1, _BAR_WIDTH), np.uint8))
    darkest = cv2.erode(thick, np.ones((1, 2 * reach), np.uint8))
    at_lines = np.column_stack([darkest[:, ::CELL], darkest[:, -1]])
    return at_lines[:, :-1], at_lines[:, 1:]


def wall_share(lattice: Lattice) -> float:
    """The share of lines within the lattice that carry a wall: about a tenth on our board."""
    north, east, south, west = bars_around(lattice.grey, lattice.found, 3, faintest=_FAINTEST_WALL)
    floor = lattice.floor
    beside, below = floor[:, :-1] & floor[:, 1:], floor[:-1] & floor[1:]
    walls = (beside & east[:, :-1] & west[:, 1:]).sum() + (below & south[:-1] & north[1:]).sum()
    return float(walls / max(beside.sum() + below.sum(), 1))


def place(lattice: Lattice) -> Placement:
    found = lattice.found
    floor = np.where(found, 1.0, -_BARE_CELL_COST * lattice.visible)
    inside = np.ones((SIZE, SIZE))
    inside[CENTRE, CENTRE] = 0
    votes = _window_sums(floor, inside) - _FLOOR_IN_CENTRE_COST * _window_sums(found, 1 - inside)
    for quarters, bars in enumerate(bars_around(lattice.grey, found, 5)):
        side = np.zeros((SIZE, SIZE))
        side[0] = 1
        votes += _window_sums(bars & found, np.rot90(side, -quarters))
    second, best = np.argsort(votes, axis=None)[-2:]
    origin = np.array(np.unravel_index(best, votes.shape))[::-1] - HALF
    within = _window_sums(found, np.ones((SIZE, SIZE))).flat[best]
    return Placement(origin, float(votes.flat[best] - votes.flat[second]), float(1 - within / found.sum()))


def _window_sums(cells: Array, weights: Array) -> Array:
    """The weighted sum of the board-sized window whose middle is at each cell's north-west corner."""
    return cv2.filter2D(
        cells.astype(np.float32), -1, weights.astype(np.float32), borderType=cv2.BORDER_CONSTANT
    )
