"""Robust least squares for the plane, the lens and the four sections."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from calibration.geometry import HALF, Array, Lens, section_of, transform

# What we expect before measuring, as standard deviations: in cells, radians and shares.
_MATCH_NOISE = 0.03
_BEND_SPREAD = 0.04
_SECTION_SPREADS = np.array([0.05, 0.05, 0.005, 0.0012, 0.0012, 0.0012])
_PIECE_SPREAD = 0.08
_TOLERANCE = 0.1  # Cells off its place from which a point counts as an outlier.
_BEND_RANGE = (-0.6, 0.15)  # See `Lens.bend`.
_SECTION_MIDDLES = np.array([[0.5, 0.5], [1.5, 0.5], [1.5, 1.5], [0.5, 1.5]]) * HALF
# A section's shifts in x and y, its turn, and the stretches and shear of cardboard that does not lie flat.
_SECTION_MODES = np.array(
    [
        [[0, 0, 1], [0, 0, 0]],
        [[0, 0, 0], [0, 0, 1]],
        [[0, -1, 0], [1, 0, 0]],
        [[1, 0, 0], [0, 0, 0]],
        [[0, 0, 0], [0, 1, 0]],
        [[0, 1, 0], [1, 0, 0]],
    ],
    float,
)


def translation(offset: Array) -> Array:
    return np.array([[1, 0, offset[0]], [0, 1, offset[1]], [0, 0, 1]], float)


@dataclass(frozen=True)
class Grid:
    """An endless lattice of cells on a plane, seen through a lens."""

    homography: Array
    lens: Lens

    def to_image(self, points: Array) -> Array:
        mapped = points @ self.homography[:, :2].T + self.homography[:, 2]
        # Points beyond the horizon go far out of the picture, instead of coming back mirrored.
        return self.lens.distort(mapped[:, :2] / np.maximum(mapped[:, 2:], 1e-6))

    def to_cells(self, pixels: Array) -> Array:
        return transform(np.linalg.inv(self.homography), self.lens.straighten(pixels))

    def from_origin(self, origin: Array) -> Grid:
        return replace(self, homography=self.homography @ translation(origin))

    def in_steps(self, steps: Array) -> Grid:
        """The lattice whose axes are the columns of `steps`."""
        change = np.eye(3)
        change[:2, :2] = steps
        return replace(self, homography=self.homography @ change)

    def cell_pixels(self, point: Array) -> float:
        at, east, south = self.to_image(point + np.array([[0, 0], [1, 0], [0, 1]]))
        return float(np.sqrt(abs(np.linalg.det([east - at, south - at]))))


def fit_pieces(grid: Grid, ideal: Array, pixels: Array, pieces: Array) -> Grid:
    """Improve `grid` so that the `ideal` points fall on `pixels`. Each piece may lie a little aside."""
    labels, sizes = np.unique(pieces, return_counts=True)
    modes = np.kron(pieces[:, None] == labels, np.eye(2))
    # The grid must stay on the large pieces: small ones are often false matches, half a cell off.
    spreads = _PIECE_SPREAD * np.sqrt(sizes.max() / sizes)
    return _fit(grid, ideal, pixels, 1.0, modes, np.repeat(spreads, 2))[0]


def fit_sections(grid: Grid, ideal: Array, pixels: Array, trust: Array) -> tuple[Grid, Array, Array]:
    """The same for points of a placed board. `trust` weighs each point's x and y.

    Also returns the sections' affine maps, and how far each point is from its place, in cells.
    """
    spreads = np.tile(_SECTION_SPREADS, 4)
    grid, amounts, misses = _fit(grid, ideal, pixels, trust, _section_slopes(ideal), spreads)
    return grid, _section_maps(amounts), np.linalg.norm(misses, axis=1)


def fit_lines(grid: Grid, ideal: Array, pixels: Array, trust: Array) -> tuple[Grid, Array]:
    """The same for points that are known only along one axis, which `trust` names. Also their errors."""
    grid, _, misses = _fit(grid, ideal, pixels, trust, np.zeros((ideal.size, 0)), np.zeros(0))
    return grid, np.abs(misses * (trust > 0)).max(axis=1)


def _fit(
    grid: Grid, ideal: Array, pixels: Array, trust: Array | float, modes: Array, mode_spreads: Array
) -> tuple[Grid, Array, Array]:
    """Gauss-Newton steps on the homography, the bend and the points' further `modes` of moving."""
    middle = ideal.mean(axis=0)
    to_cells = translation(-middle) @ np.linalg.inv(grid.homography)
    lens = grid.lens
    spreads = np.concatenate([np.full(8, 10.0), [_BEND_SPREAD], mode_spreads])
    stiffness = (_MATCH_NOISE / spreads) ** 2
    amounts = np.zeros(modes.shape[1])

    def misses() -> tuple[Array, Array]:
        seen = transform(to_cells, lens.straighten(pixels))
        return seen, seen - (ideal - middle) - (modes @ amounts).reshape(-1, 2)

    for loosening in (5, 2, 1):
        seen, miss = misses()
        squares = (miss**2 * (np.asarray(trust) > 0)).sum(axis=1, keepdims=True)
        weights = trust / (1 + squares / (_TOLERANCE * loosening) ** 2) ** 2
        bent = transform(to_cells, replace(lens, bend=lens.bend + 1e-4).straighten(pixels))
        slopes = np.column_stack([homography_slopes(seen), (bent - seen).ravel() / 1e-4, -modes])
        weighted = slopes.T * np.broadcast_to(weights, miss.shape).ravel()
        pull = stiffness * np.concatenate([np.zeros(8), [lens.bend], amounts])
        step = np.linalg.solve(weighted @ slopes + np.diag(stiffness), -weighted @ miss.ravel() - pull)
        to_cells = (np.eye(3) + np.append(step[:8], 0).reshape(3, 3)) @ to_cells
        lens = replace(lens, bend=float(np.clip(lens.bend + step[8], *_BEND_RANGE)))
        amounts = amounts + step[9:]
    homography = np.linalg.inv(to_cells)
    fitted = Grid(homography / homography[2, 2] @ translation(-middle), lens)
    return fitted, amounts, misses()[1]


def homography_slopes(points: Array) -> Array:
    x, y = points.T
    zero, one = np.zeros_like(x), np.ones_like(x)
    along_x = [x, y, one, zero, zero, zero, -x * x, -x * y]
    along_y = [zero, zero, zero, x, y, one, -x * y, -y * y]
    return np.array([along_x, along_y]).transpose(2, 0, 1).reshape(-1, 8)


def _section_slopes(points: Array) -> Array:
    """How each point's x and y move with each mode of each section."""
    sections = section_of(points)
    local = np.column_stack([points - _SECTION_MIDDLES[sections], np.ones(len(points))])
    slopes = np.zeros((len(points), 2, 4, len(_SECTION_MODES)))
    slopes[np.arange(len(points)), :, sections] = np.einsum("mij,nj->nim", _SECTION_MODES, local)
    return slopes.reshape(2 * len(points), -1)


def _section_maps(amounts: Array) -> Array:
    maps = np.tile(np.eye(3), (4, 1, 1))
    for section, its_amounts in enumerate(amounts.reshape(-1, len(_SECTION_MODES))):
        change = np.tensordot(its_amounts, _SECTION_MODES, 1)
        maps[section, :2] += change @ translation(-_SECTION_MIDDLES[section])
    return maps
