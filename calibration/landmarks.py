"""A few dozen small patches of walls and targets, which tell cheaply whether the board has moved.

Thin lines are blurred away: they repeat, and would look the same after a bump of one whole cell.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.geometry import Array, Image, is_inside, point_grid, transform
from calibration.pyramid import to_grey
from calibration.view import BoardView

_COUNT = 36
_DETAIL = 8  # pixels a cell
_SIDE = 10  # Pixels of a patch.
_APART_CELLS = 1.3
_ALIKE = 0.8  # A correlation.
_UNEXPLAINED = 0.05  # The share of a patch's change that halves the trust in it.
# Each pixel of a patch is the mean of four samples, against noise and aliasing.
_SAMPLES = (np.arange(2 * _SIDE) - _SIDE + 0.5) / (2 * _DETAIL)
_PATCH = np.column_stack([point_grid(_SAMPLES, _SAMPLES), np.ones(4 * _SIDE**2)]).astype(np.float32)
_BLUR = cv2.GaussianBlur(np.eye(_SIDE, dtype=np.float32), (1, 5), 0.9, borderType=cv2.BORDER_REPLICATE)
# Blurs a flattened patch and takes its mean away, in one product.
_SMOOTHING = np.kron(_BLUR, _BLUR).T @ (np.eye(_SIDE**2, dtype=np.float32) - np.float32(1 / _SIDE**2))
_AXES = np.array([[0.5, 0], [0, 0.5], [0, 0]])
_SIDES_FROM_AXES = np.array([[2, 0, -2], [0, 2, -2], [0, 0, 1]])


@dataclass(frozen=True)
class Shifts:
    """Landmarks at `places` on the table's plane were seen `offsets` away, in cells."""

    indices: Array
    places: Array
    offsets: Array
    trust: Array
    """Near 1 if the offset explains the whole change, and less for a landmark that is partly covered."""


class Landmarks:
    def __init__(self, view: BoardView, image: Image) -> None:
        self._lens = view.lens
        self.places = view.to_table(_corners_of_print(view, image))
        self._axes = (self.places[:, None] + _AXES).reshape(-1, 2)
        self._mapped: tuple[Array, Array] | None = None
        self._references = self._patches(image, view.homography, len(self))
        self._to_offset, self._sharpness = _offset_solvers(self._references)

    def __len__(self) -> int:
        return len(self.places)

    def measure(self, image: Image, homography: Array, count: int = _COUNT) -> Shifts:
        """Those of the first `count` landmarks that are within about a fifth of a cell of their place."""
        count = min(count, len(self))
        patches, references = self._patches(image, homography, count), self._references[:count]
        likeness = (patches * references).sum(axis=1)
        offsets = (self._to_offset[:count] @ patches[:, :, None])[:, :, 0]
        seen = np.nonzero(likeness > _ALIKE)[0]
        explained = likeness**2 + np.einsum("ni,nij,nj->n", offsets, self._sharpness[:count], offsets)
        trust = 1 / (1 + ((1 - explained[seen]) / _UNEXPLAINED) ** 2)
        return Shifts(seen, self.places[seen], offsets[seen] / likeness[seen, None], trust)

    def _patches(self, image: Image, homography: Array, count: int) -> Array:
        """One row for each patch, with mean 0 and length 1, so that light does not matter."""
        if not count:
            return np.zeros((0, _SIDE**2), np.float32)
        if self._mapped is None or self._mapped[0] is not homography:
            axes = self._lens.distort(transform(homography, self._axes)).reshape(-1, 3, 2)
            pixels = _PATCH @ (_SIDES_FROM_AXES @ axes).astype(np.float32)
            self._mapped = homography, pixels.reshape(-1, 2 * _SIDE, 2)
        samples = to_grey(cv2.remap(image, self._mapped[1][: count * 2 * _SIDE], None, cv2.INTER_LINEAR))
        small = cv2.resize(samples, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        patches = small.reshape(count, -1).astype(np.float32) @ _SMOOTHING
        return patches / (np.sqrt((patches * patches).sum(axis=1, keepdims=True)) + 1e-3)


def _corners_of_print(view: BoardView, image: Image) -> Array:
    """Board points where thick print turns a corner, ordered so that the first few are far apart."""
    grey = to_grey(view.rectify(image, 2 * _DETAIL))
    thick = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    small = np.log(cv2.resize(thick, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) + np.float32(8))
    middles = (point_grid(np.arange(len(small)), np.arange(len(small))) + 0.5) / _DETAIL
    in_sight = is_inside(view.to_image(middles), view.size).reshape(small.shape).astype(np.uint8)
    mask = cv2.erode(in_sight, np.ones((_SIDE + 1, _SIDE + 1), np.uint8))
    corners = cv2.goodFeaturesToTrack(small, _COUNT, 0.01, _APART_CELLS * _DETAIL, mask=mask, blockSize=5)
    if corners is None:
        return np.zeros((0, 2))
    spots = (corners.reshape(-1, 2).astype(float) + 0.5) / _DETAIL
    distances = np.linalg.norm(spots[:, None] - spots, axis=2)
    order = [int(np.argmax(distances[0]))]
    while len(order) < len(spots):
        order.append(int(np.argmax(distances[order].min(axis=0))))
    return spots[order]


def _offset_solvers(references: Array) -> tuple[Array, Array]:
    """For each patch, the matrix that turns a new sight into its offset (a Lucas-Kanade step), and how
    sharply the patch changes with an offset."""
    across, down = (np.gradient(references.reshape(-1, _SIDE, _SIDE), axis=axis) for axis in (2, 1))
    slopes = np.stack([across, down], axis=1).reshape(len(references), 2, _SIDE**2) * _DETAIL
    slopes -= slopes.mean(axis=2, keepdims=True)
    slopes -= (slopes @ references[:, :, None]) * references[:, None]
    normal = slopes @ slopes.transpose(0, 2, 1) + 0.05 * np.eye(2)
    return -np.linalg.solve(normal, slopes).astype(np.float32), normal
