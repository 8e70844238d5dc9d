"""The network that measures one hand: what it is shown, and what its answers mean. Training goes by this too.

It sees a patch round a guess of the hand's grip, beside one round the guess in the frame before.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from vision.networks import run_network
from vision.tracking.top_view import CELL, MARGIN, Pixels

PATCH = 64  # Pixels along a side.
PATCH_CELL = 8  # Pixels to a cell.
HAND_CHANNELS = 12  # As `hand_planes` lists them.
FINGERS_HEIGHT = 2.0  # Cells above the board, of fingers that hold a robot: the patch's middle.


class HandOutput:
    """The columns of the network's output. Lengths are in cells, and errors are their logarithms."""

    GRIP = slice(0, 2)
    """From the guess."""
    GRIP_ERROR = 2
    STEP = slice(3, 5)
    """How much farther the grip has come since the frame before than the guess has."""
    STEP_ERROR = 5
    HAND = 6
    """The log odds that a grip is near the guess at all."""
    COUNT = 7


class Measurement(NamedTuple):
    """In cells."""

    grip: complex
    grip_error: float
    step: complex
    step_error: float
    odds: float


class TopViews(NamedTuple):
    """A frame's, and its background's: whole, or patches of them."""

    picture: Pixels
    background: Pixels


def measure_hand(
    now: TopViews, earlier: TopViews, guess: complex, was_at: complex, lean: complex
) -> Measurement:
    """Of the hand whose grip was at one place, and is guessed to be at another."""
    planes = hand_planes(_patch(now, guess, lean), _patch(earlier, was_at, lean), lean)
    (row,) = run_network("hands", planes[None]).tolist()
    return Measurement(
        guess + complex(*row[HandOutput.GRIP]),
        math.exp(row[HandOutput.GRIP_ERROR]),
        guess - was_at + complex(*row[HandOutput.STEP]),
        math.exp(row[HandOutput.STEP_ERROR]),
        row[HandOutput.HAND],
    )


def _patch(top_views: TopViews, grip: complex, lean: complex) -> TopViews:
    middle = (grip + FINGERS_HEIGHT * lean + complex(MARGIN, MARGIN)) * CELL - complex(0.5, 0.5)
    return TopViews(*(cut_patch(top_view, middle, CELL / PATCH_CELL) for top_view in top_views))


def cut_patch(picture: Pixels, middle: complex, pixel: complex, *, mirrored: bool = False) -> Pixels:
    """`pixel` is the way in the picture from one pixel of the patch to the next on its right."""
    down = pixel * (-1j if mirrored else 1j)
    corner = middle - (pixel + down) * (PATCH - 1) / 2
    matrix = np.array([(pixel.real, down.real, corner.real), (pixel.imag, down.imag, corner.imag)])
    return cv2.warpAffine(picture, matrix, (PATCH, PATCH), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)


def hand_planes(now: TopViews, earlier: TopViews, lean: complex) -> Pixels:
    """What `vision.patches.network_input` takes: bytes by row, column and channel."""
    planes = np.empty((HAND_CHANNELS, PATCH, PATCH), np.uint8)  # The network's order, which saves a copy.
    changes = (cv2.addWeighted(now.picture, 1, old, -1, 128) for old in (now.background, earlier.picture))
    np.concatenate([picture.transpose(2, 0, 1) for picture in (now.picture, *changes)], out=planes[:9])
    planes[9] = cv2.cvtColor(cv2.absdiff(*earlier), cv2.COLOR_BGR2GRAY)
    planes[10], planes[11] = (min(max(128 + 96 * part, 0), 255) for part in (lean.real, lean.imag))
    return planes.transpose(1, 2, 0)
