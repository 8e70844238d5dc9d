"""Names the reason why no board was found, from the picture and the lattices that were refused."""

from collections.abc import Sequence

import cv2
import numpy as np

from calibration.cells import CELL, by_cell, cell_brightness
from calibration.geometry import HALF, SIZE, Array, Image
from calibration.growing import Lattice
from calibration.pyramid import Pyramid
from calibration.smear import smear_length

_DARK = 48  # The grey level that the brightest hundredth of a usable picture reaches.
_BURNT = 250  # A grey level.
_BURNT_SHARE = 0.2  # Of the picture.
_SMALL_SIDE = 200  # Pixels.
_FEWEST_CELLS = 16  # In a lattice that is no accident.
_SMALLEST_PART_SHARE = 0.05  # Of the picture, for part of our board.
_SMALLEST_BOARD_SHARE = 0.12  # Of the picture, for another game's board.
_LARGEST_BOARD_SHARE = 0.8  # Above this it may be a cloth.
_MOST_CHEQUERS = 100  # Pairs of squares in a whole picture of a chessboard.
_WALL_SHADE = 0.85  # Of a grid line's brightness.
_SYMBOL_SHADE = 0.6  # Of the floor's brightness, along a wall that a symbol touches.
_WALL_LENGTH = 10  # Pixels, of the 16 of a cell.
_BESIDE = 5  # Pixels from a wall's middle to the floor beside it.
_FEWEST_WALLS_A_CELL = 0.08  # Our board has about 0.16.
_EVEN_STEP = 0.15  # The logarithm of the ratio in brightness between neighbours.
_CELLS_OF_A_BOARD = 185  # Of its 252, at least these match the bare floor.
_WIDEST_BOARD = 15.5  # Cells between the middles of the outer rows: 15 with no gaps.
_SMEARED = 0.3  # Cells of motion blur.
_SOLID = 0.6  # The share of the cells around a matched one that match too.
_BLURRED = 0.2  # The rise of the steepest edges within 3 pixels, against that within 21.


def refusal_code(pyramid: Pyramid, board_parts: Sequence[Lattice], other_patterns: Sequence[Lattice]) -> str:
    """The code of a `NoBoardError`, given the lattices that were found and refused."""
    grey = next((level for level in pyramid.levels if max(level.shape) <= 800), pyramid.levels[-1])
    if min(pyramid.size) < _SMALL_SIDE:
        return "too_small"
    if np.percentile(grey, 99) < _DARK:
        return "too_dark"
    area = pyramid.levels[0].size
    # Lines of text can pass for cells with walls, but only over a small area.
    large = [part for part in board_parts if _area(part) > _SMALLEST_PART_SHARE * area and _is_solid(part)]
    solid = [each for each in [*board_parts, *other_patterns] if _is_solid(each)]
    if solid and _smear_at(pyramid, max(solid, key=lambda each: each.found.sum())) > _SMEARED:
        return "blurred"
    sections = [part for part in large if _has_our_print(part)]
    if sections and 2 * len(sections) >= len(large):
        return "loose_sections" if _lie_apart(sections) else "partial_board"
    is_blurred = _is_blurred(grey)
    if not is_blurred and any(_is_another_board(each, area) for each in solid):
        return "other_game"
    if (grey > _BURNT).mean() > _BURNT_SHARE:
        return "too_bright"
    return "blurred" if is_blurred else "no_board"


def _is_solid(lattice: Lattice) -> bool:
    """Cells matched by chance are few, and far between."""
    found = lattice.found.astype(np.uint8)
    return bool(found.sum() >= _FEWEST_CELLS and cv2.blur(found * 1.0, (3, 3))[found > 0].mean() > _SOLID)


def _area(lattice: Lattice) -> float:
    middle = np.argwhere(lattice.found).mean(axis=0)[::-1]
    return float(lattice.found.sum() * lattice.grid.cell_pixels(middle) ** 2)


def _smear_at(pyramid: Pyramid, lattice: Lattice) -> float:
    """In cells. A chequer or a wood grain is measured as it is pictured, since straightening shears it."""
    middle = np.argwhere(lattice.found).mean(axis=0)[::-1]
    step = lattice.grid.cell_pixels(middle) / CELL
    square = (np.indices((SIZE * CELL,) * 2)[::-1].transpose(1, 2, 0) - HALF * CELL) * step
    pixels = square + lattice.grid.to_image(middle[None])
    return smear_length(pyramid.sample(pixels.astype(np.float32), step))


def _has_our_print(lattice: Lattice) -> bool:
    floor = lattice.floor
    # The floor is of one shade, unlike a chessboard.
    steps = np.abs(np.diff(np.log(cell_brightness(lattice.grey) + 1)))[floor[:, 1:] & floor[:, :-1]]
    is_even = np.mean(steps < _EVEN_STEP) > 0.6
    return bool(is_even and _count_walls(lattice.grey, floor) > _FEWEST_WALLS_A_CELL * floor.sum())


def _count_walls(picture: Array, floor: Array) -> int:
    """Counts dark bars that are wider than a line, narrower than a stone or a pawn, and straight."""
    count = 0
    for grey, cells in ((picture, floor), (picture.T, floor.T)):
        palest_within = cv2.dilate(grey, np.ones((_WALL_LENGTH, 3)))
        darkest, mean = cv2.erode(grey, np.ones((_WALL_LENGTH, 1))), cv2.blur(grey, (1, _WALL_LENGTH))
        # One side is clear all along. A symbol may touch the other.
        clear = np.maximum(np.roll(darkest, _BESIDE, 1), np.roll(darkest, -_BESIDE, 1))
        paler = np.minimum(np.roll(mean, _BESIDE, 1), np.roll(mean, -_BESIDE, 1))
        shade = np.where(paler > _SYMBOL_SHADE * clear, palest_within / (np.minimum(clear, paler) + 1), 1)
        # Most cells have no wall, so what is as dark in a third of them is only the grid.
        grid_line = np.percentile(by_cell(shade).min(axis=(2, 3))[cells], 33)
        bars = (shade < _WALL_SHADE * min(grid_line, 1)) * np.kron(cells, np.ones((CELL, CELL), np.uint8))
        count += cv2.connectedComponents(bars)[0] - 1
    return count


def _lie_apart(parts: Sequence[Lattice]) -> bool:
    """Whether the parts add up to a whole board, but spread over more room than one takes."""
    grid = max(parts, key=lambda part: part.found.sum()).grid
    cells = np.zeros((0, 2))
    for part in parts:
        floor = cv2.morphologyEx(part.found.astype(np.uint8), cv2.MORPH_OPEN, np.ones((2, 2)))
        found = grid.to_cells(part.grid.to_image(np.argwhere(floor)[:, ::-1] + 0.5))
        is_new = (np.linalg.norm(found[:, None] - cells, axis=2) > 0.6).all(axis=1)
        cells = np.vstack([cells, found[is_new]])
    if len(cells) < _CELLS_OF_A_BOARD:
        return False
    # Cells matched by chance lie further out, and are fewer than a row.
    return bool(np.ptp(np.percentile(cells, (4, 96), axis=0), axis=0).max() > _WIDEST_BOARD)


def _is_another_board(lattice: Lattice, picture_area: int) -> bool:
    """A large grid that ends within the picture, or a chequer of few squares. Cloth and tiles run on."""
    found = lattice.found.astype(np.uint8)
    share = _area(lattice) / picture_area
    if share < _SMALLEST_BOARD_SHARE:
        return False
    around = cv2.dilate(found, None, iterations=2) > found
    has_edges = around.any() and lattice.visible[around].mean() > 0.7 and share < _LARGEST_BOARD_SHARE
    return bool(has_edges or (lattice.is_bold and found.sum() / share < _MOST_CHEQUERS))


def _is_blurred(grey: Image) -> bool:
    """Whether there are strong edges, and even the steepest of them is wide."""
    smooth = cv2.blur(grey, (3, 3))
    near, far = (
        np.percentile(cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, np.ones((side, side), np.uint8)), 99.5)
        for side in (3, 21)
    )
    return bool(far > 40 and near < _BLURRED * far)
