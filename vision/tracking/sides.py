"""Finds the side of the table from which a hand's arm comes.

The arm is the patch of the arm mask that the hand lies in. Its axis runs from the palm to where the arm
leaves the top view, and is extended to the circle on which players sit. So the side stays the same wherever
on the board the hand is.
"""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence

import cv2
import numpy as np

from engine.judging import Hand
from engine.pieces import SIZE
from vision.tracking.top_view import CELL, MARGIN, SIDE, Pixels, Projection, beyond_board

_SEAT_DISTANCE = 24.0  # Cells from the board's middle to a shoulder: 67 cm, as at a dining table.
_ARM_HEIGHT = 3.0  # Cells above the board at which a forearm is held.
_HAND_LENGTH = 5.0  # Cells from the fingertips to the wrist, seen from above.
_SHORTEST_ARM = 4.0  # Cells of hand and arm that must be in sight: fingers alone point anywhere.
_AXIS_END = 2.0  # Cells of the arm's far end that are averaged.
_AT_THE_EDGE = -2.0  # Cells beyond the board.
_OFF_THE_BOARD = 1.0  # Cells beyond it, which a whole arm passes.

_SHRINK = 4  # Pixels of the top view to one of the small mask.
_SMALL = SIDE // _SHRINK
_NEAR = 3  # Pixels of the small mask, about a cell, within which a hand's arm is looked for.
_MIDDLE = complex(SIZE / 2, SIZE / 2)
_STEPS = (np.arange(_SMALL) + 0.5) * _SHRINK / CELL - MARGIN
_PLACES = _STEPS + 1j * _STEPS[:, None]


def with_sides(hands: Sequence[Hand], arms: Pixels, projection: Projection) -> tuple[Hand, ...]:
    """The hands, each with its side if its arm is plain. Arms that touch each other have none."""
    if not hands:
        return ()
    small = np.ascontiguousarray(arms[_SHRINK // 2 :: _SHRINK, _SHRINK // 2 :: _SHRINK])
    _, patches = cv2.connectedComponents(small)
    fingers = [complex(*projection.raised((hand.x, hand.y), _ARM_HEIGHT / 2)) for hand in hands]
    owned = [_patch_at(patches, place) for place in fingers]
    sided = list(hands)
    for patch in set(owned) - {0}:
        inmost, *others = sorted((beyond_board(fingers[n]), n) for n, own in enumerate(owned) if own == patch)
        # A head or a cuff at the board's edge may pass for a second hand on the same arm.
        if all(beyond > max(_AT_THE_EDGE, inmost[0] + 1) for beyond, _ in others):
            n = inmost[1]
            sided[n] = hands[n]._replace(side=_side(fingers[n], patches == patch, projection))
    return tuple(sided)


def _patch_at(patches: Pixels, place: complex) -> int:
    """The label of the patch that fills most of the place's surroundings, or 0."""
    x, y = (max(0, int((n + MARGIN) * CELL / _SHRINK)) for n in (place.real, place.imag))
    near = patches[max(0, y - _NEAR) : y + _NEAR + 1, max(0, x - _NEAR) : x + _NEAR + 1]
    counts = np.bincount(near.ravel(), minlength=1)
    counts[0] = 0
    return int(counts.argmax())


def _side(fingers: complex, arm: Pixels, projection: Projection) -> float | None:
    places = _PLACES[arm]
    distances = np.abs(places - fingers)
    longest = distances.max()
    tip = complex(places[distances.argmax()])
    leaves_the_board = beyond_board(tip) > _OFF_THE_BOARD or not projection.shows_all_round(tip, _AXIS_END)
    if longest < _SHORTEST_ARM or not leaves_the_board:
        return None
    # The top view's edge cuts the arm at a slant, which would pull the very end to one side.
    end = np.abs(distances - max(longest - 1.5 * _AXIS_END, 0.8 * longest)) < _AXIS_END / 2
    palm = distances < min(_HAND_LENGTH, longest / 2)
    if not (end.any() and palm.any()):
        return None
    near, far = (_lowered(complex(places[part].mean()), projection) - _MIDDLE for part in (palm, end))
    seat = _on_seat_circle(near, far - near)
    return float(round(math.degrees(cmath.phase(seat * 1j))) % 360)


def _lowered(place: complex, projection: Projection) -> complex:
    """The place on the board below a part of an arm that the top view shows here."""
    x, y, height = projection.camera
    return complex(x, y) + (place - complex(x, y)) * max(0.5, 1 - _ARM_HEIGHT / height)


def _on_seat_circle(start: complex, direction: complex) -> complex:
    """Where a ray meets the circle of seats. Both places are measured from the board's middle."""
    unit = cmath.rect(1, cmath.phase(direction))
    along, aside = (start / unit).real, (start / unit).imag
    return start + unit * (math.sqrt(max(0.0, _SEAT_DISTANCE**2 - aside**2)) - along)
