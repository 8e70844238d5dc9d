"""Small patches of the picture that repeat in two directions, as a few cells of the board do."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product

import cv2
import numpy as np

from calibration.geometry import Array
from calibration.pyramid import Pyramid

PATCH = 64  # Pixels on a side.
_PADDED = 96  # Pixels, so that the correlation does not wrap round.
_REACH = 26  # Pixels of lag that are correlated.
_SHORTEST_STEP = 4.5  # Pixels.
_LONGEST_STEP = 21  # Pixels.
_WEAKEST_REPEAT = 0.13  # A correlation.
_SIZE_PENALTY = 0.22  # The power of a cell's area that divides its merit.
_PALE = 0.5  # Of the picture's brightest parts.
_BOLD = 0.56  # A mean darkness that the board's faint print does not reach.
_LINE_DEPTH = 0.05  # The share by which a grid line is darker than the floor.
_FAINTEST_WALLS = 0.05  # And by which walls are darker than lines.
_CLEAR_WALLS = 0.25  # The same, for a full score.
_WIDER_THAN_PRINT = np.ones((9, 9), np.uint8)
_MOST_PIXELS = 6_000_000  # Of a level that is searched.

_LAGS = np.arange(-_REACH, _REACH + 1)
_OVERLAP = np.outer(1 - np.abs(_LAGS) / PATCH, 1 - np.abs(_LAGS) / PATCH).astype(np.float32)
_LAG_LENGTH = np.hypot(*np.meshgrid(_LAGS, _LAGS))
_ONE_OF_EACH_PAIR = np.arange(_OVERLAP.size).reshape(_OVERLAP.shape) > _OVERLAP.size // 2
_SEARCHED = _ONE_OF_EACH_PAIR & (_LAG_LENGTH > 2.5) & (_LAG_LENGTH < _LONGEST_STEP)


@dataclass(frozen=True)
class Seed:
    """Around the pixel `centre`, the picture repeats by the two columns of `steps`."""

    centre: Array
    steps: Array
    score: float


def seeds_by_level(pyramid: Pyramid, *, board_like: bool) -> Iterator[list[Seed]]:
    """The seeds of each level, most promising first. Coarse levels are cheap, and come first.

    They come either from patches like the board's (pale, faintly printed, with a few walls) or from the rest.
    """
    pale = _PALE * np.percentile(pyramid.levels[-1], 95)
    for level in reversed(range(len(pyramid.levels))):
        grey = pyramid.levels[level]
        if grey.size > _MOST_PIXELS or min(grey.shape) < PATCH:
            return
        stride = int(np.clip(np.sqrt(grey.size) / 12, PATCH * 0.375, PATCH))
        seeds = []
        for top, left in product(_starts(grey.shape[0], stride), _starts(grey.shape[1], stride)):
            patch = grey[top : top + PATCH, left : left + PATCH]
            is_pale = cv2.mean(patch)[0] > pale
            if board_like and not is_pale:
                continue
            depth = _depth_of_print(patch)
            # Walls count little more than lines.
            darkness = depth / (depth + _LINE_DEPTH)
            walls = _wall_depth(depth)
            is_board_like = is_pale and cv2.mean(darkness)[0] < _BOLD and walls > _FAINTEST_WALLS
            if is_board_like == board_like and (found := _repeat_of(darkness)):
                centre = np.array([left, top]) + (PATCH - 1) / 2
                score = found[1] * min(walls + _FAINTEST_WALLS, _CLEAR_WALLS)
                seeds.append(Seed(centre * 2**level, found[0] * 2**level, score))
        yield sorted(seeds, key=lambda seed: -seed.score)


def _depth_of_print(patch: Array) -> Array:
    """By what share each pixel is darker than the floor around it."""
    smooth = cv2.GaussianBlur(patch.astype(np.float32), (5, 5), 0.7)
    floor = cv2.morphologyEx(smooth, cv2.MORPH_CLOSE, _WIDER_THAN_PRINT)
    return (floor - smooth) / (floor + 6)


def _wall_depth(depth: Array) -> float:
    """How far the darkest few pixels stand out from the lines. In tiles and cloth, none do."""
    ranked = np.sort(depth[::3, ::3], axis=None)
    return float(ranked[int(0.985 * len(ranked))] - ranked[int(0.85 * len(ranked))])


def _starts(length: int, stride: int) -> range:
    return range((length - PATCH) % stride // 2, length - PATCH + 1, stride)


def _autocorrelation(patch: Array) -> Array:
    padded = np.zeros((_PADDED, _PADDED), np.float32)
    padded[:PATCH, :PATCH] = patch - cv2.mean(patch)[0]
    spectrum = cv2.dft(padded)
    circular = cv2.idft(cv2.mulSpectrums(spectrum, spectrum, 0, conjB=True), flags=cv2.DFT_REAL_OUTPUT)
    wrapped = cv2.copyMakeBorder(circular, _REACH, 0, _REACH, 0, cv2.BORDER_WRAP)
    return wrapped[: len(_LAGS), : len(_LAGS)] / (_OVERLAP * (circular[0, 0] + 1e-6))


def _repeat_of(patch: Array) -> tuple[Array, float] | None:
    """The two steps that span the patch's lattice, and how alike the patch is after them."""
    likeness = _autocorrelation(patch)
    nearby_best = cv2.dilate(likeness, None)
    rows, columns = np.nonzero((likeness >= nearby_best) & (likeness > _WEAKEST_REPEAT) & _SEARCHED)
    if len(rows) < 2:
        return None
    heights = likeness[rows, columns]
    strong = np.nonzero(heights > 0.5 * heights.max())[0]
    shortest = strong[np.argsort(_LAG_LENGTH[rows[strong], columns[strong]])][:9]
    peaks = [_subpixel_peak(likeness, rows[index], columns[index]) for index in shortest]

    def height(step: complex) -> float:
        row, column = round(step.imag) + _REACH, round(step.real) + _REACH
        within = 0 <= row < len(_LAGS) and 0 <= column < len(_LAGS)
        return float(likeness[row, column]) if within else 0.0

    best, best_merit = None, 0.0
    for first, second in combinations(peaks, 2):
        area = abs((first.conjugate() * second).imag)
        if area < 0.6 * abs(first) * abs(second) or abs(second) > 2.6 * abs(first):
            continue
        diagonal = min(first + second, first - second, key=abs)
        # One family of lines repeats along itself at any step; only a lattice also has the diagonal.
        heights_of_cell = (height(first), height(second), height(diagonal))
        strength = (min(heights_of_cell) + sum(heights_of_cell) / 3) / 2
        # A multiple of the true cell repeats as well as the cell does.
        merit = strength / area**_SIZE_PENALTY
        if merit > best_merit:
            best, best_merit = (first, second, strength), merit
    if best is None or best[2] < _WEAKEST_REPEAT or abs(best[0]) < _SHORTEST_STEP:
        return None
    return np.array([[best[0].real, best[1].real], [best[0].imag, best[1].imag]]), best[2]


def _subpixel_peak(likeness: Array, row: int, column: int) -> complex:
    """A peak's lag as x + iy, to a fraction of a pixel."""
    left, top, right = likeness[row, column - 1 : column + 2].tolist()
    above, _, below = likeness[row - 1 : row + 2, column].tolist()
    x = (right - left) / (4 * top - 2 * left - 2 * right + 1e-9)
    y = (below - above) / (4 * top - 2 * above - 2 * below + 1e-9)
    return complex(column - _REACH + x, row - _REACH + y)
