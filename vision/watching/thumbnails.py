"""Thumbnails of the board, and what differs between two of them other than the light."""

from __future__ import annotations

import cv2
import numpy as np

from calibration import BoardView
from engine.pieces import SIZE

CELL = 4
"""Pixels to a cell."""

_MARGIN = 2
"""Cells of table on each side: a hand that holds a robot at the edge lies mostly off the board."""
_SIDE = (SIZE + 2 * _MARGIN) * CELL
_BOARD = (slice(_MARGIN * CELL, -_MARGIN * CELL),) * 2
_SAMPLES = 4  # Of the frame, along each side of a thumbnail's pixel.
_FLOOR_LEVEL = 170.0  # The grey that the floor is brought to.
_DARKEST = 12.0  # The darkest floor that is still brightened, as for a reading.
_LIGHT_REACH = (4 * CELL + 1,) * 2  # Pixels over which a change of light is smooth: four cells.
_DIFFERENT = 24.0  # Grey levels: above a dim camera's noise, and below a silver robot's contrast.
_FEWEST_PIXELS = 3  # That a moved piece changes.
_ARM_AREA = 7 * CELL * CELL  # Pixels: seven cells, which is more than any piece with its shadow.
_FIDGET = 0.2  # The share of a resting arm's area that may change.
_EDGE_LEFT = 0.4  # The most that remains of a place's contrast once its arm has gone.
_BOARD_WITH_RIM = (slice((_MARGIN - 1) * CELL + 2, (1 - _MARGIN) * CELL - 2),) * 2
_NEIGHBOURS = np.ones((3, 3), np.uint8)
_JOINING = np.ones((CELL + 1, CELL + 1), np.uint8)


class Thumbnailer:
    """Makes thumbnails for one view. It samples the frame, so a larger camera costs no more."""

    def __init__(self, view: BoardView) -> None:
        self.view = view
        self._maps = cv2.convertMaps(
            view.pixel_map(CELL * _SAMPLES, _MARGIN), None, cv2.CV_16SC2, nninterpolation=True
        )

    def thumbnail(self, image: np.ndarray) -> np.ndarray:
        """The board from above, with the floor at one grey whatever the lamp."""
        sampled = cv2.remap(image, self._maps[0], None, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
        for _ in range(2):
            sampled = cv2.resize(sampled, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        small = cv2.blur(sampled, (2, 2))
        middles = np.sort(small[_BOARD][CELL // 2 :: CELL, CELL // 2 :: CELL].reshape(-1, 3), axis=0)
        floor = np.maximum(middles[len(middles) * 2 // 3], _DARKEST)
        return cv2.transform(small.astype(np.float32), np.diag(_FLOOR_LEVEL / floor))


def is_dark(thumbnail: np.ndarray) -> bool:
    """Whether there was too little light to bring the floor to its grey."""
    return float(thumbnail[_BOARD].mean()) < _FLOOR_LEVEL / 2


def changes(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """A mask of what neither a soft shadow, which scales, nor a glow, which adds, explains."""
    around_one, around_other = cv2.blur(one, _LIGHT_REACH), cv2.blur(other, _LIGHT_REACH)
    unlike_glow = cv2.absdiff(one - around_one, other - around_other)
    unlike_shadow = cv2.absdiff(one * ((around_other + 1) / (around_one + 1)), other)
    blue, green, red = cv2.split(cv2.min(unlike_glow, unlike_shadow))
    return cv2.compare(cv2.max(cv2.max(blue, green), red), _DIFFERENT, cv2.CMP_GT)


def differs(one: np.ndarray, other: np.ndarray) -> bool:
    """Whether anything on the board does. What happens beside it is none of the game's business."""
    if cv2.norm(one[_BOARD], other[_BOARD], cv2.NORM_INF) <= _DIFFERENT:
        return False
    return cv2.countNonZero(changes(one, other)[_BOARD]) >= _FEWEST_PIXELS


def only_fidgets(arm: np.ndarray, one: np.ndarray, other: np.ndarray) -> bool:
    """Whether all that differs is a little of this arm's outline: no living arm keeps quite still."""
    changed = changes(one, other)
    elsewhere = changed * (cv2.dilate(arm.astype(np.uint8), _JOINING) == 0)
    is_slight = cv2.countNonZero(changed) < _FIDGET * int(arm.sum())
    return is_slight and cv2.countNonZero(elsewhere[_BOARD]) < _FEWEST_PIXELS


def arms(now: np.ndarray, bare: np.ndarray) -> np.ndarray:
    """A mask of the changes that are too large for a piece, and reach onto the board from beside it."""
    joined = cv2.morphologyEx(changes(now, bare), cv2.MORPH_CLOSE, _JOINING)
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(joined)
    left, top, width, height, area = boxes.T
    at_edge = np.min([left, top, _SIDE - left - width, _SIDE - top - height], axis=0) <= _MARGIN * CELL
    on_board = np.bincount(labels[_BOARD].ravel(), minlength=len(area))
    is_arm = at_edge & (area >= _ARM_AREA) & (on_board >= CELL * CELL)
    # Where `bare` was the less like a floor, an arm has gone rather than come.
    oddness = np.abs(now - _FLOOR_LEVEL).sum(axis=2) - np.abs(bare - _FLOOR_LEVEL).sum(axis=2)
    is_arm &= np.bincount(labels[_BOARD].ravel(), oddness[_BOARD].ravel(), len(area)) > -_DIFFERENT * on_board
    is_arm[0] = False
    for label in np.flatnonzero(is_arm):
        is_arm[label] = not _has_left((labels == label).astype(np.uint8), now, bare)
    return is_arm[labels]


def _has_left(mask: np.ndarray, now: np.ndarray, bare: np.ndarray) -> bool:
    """Whether this change has edges on the table beside the board in `bare`, and hardly any now.

    Its outline counts apart, since a plain sleeve over a patterned cloth has edges only there.
    """
    parts = cv2.morphologyEx(mask, cv2.MORPH_GRADIENT, _NEIGHBOURS), cv2.dilate(mask, _NEIGHBOURS)
    for part in parts:
        part[_BOARD_WITH_RIM] = 0

    def contrast(thumbnail: np.ndarray) -> float:
        edges = cv2.morphologyEx(thumbnail, cv2.MORPH_GRADIENT, _NEIGHBOURS)
        return max(sum(cv2.mean(edges, part)) for part in parts)

    return contrast(now) < _EDGE_LEFT * contrast(bare)


def near(mask: np.ndarray, place: tuple[float, float], reach: float) -> bool:
    """Whether the mask has anything within so many cells of a place on the board."""
    x, y = (n + _MARGIN for n in place)
    columns, rows = (slice(max(0, round((n - reach) * CELL)), round((n + reach) * CELL)) for n in (x, y))
    return bool(mask[rows, columns].any())
