"""The network that follows play: what it is shown, and what its answers mean. Training goes by this too.

It sees the top view beside the background, and gives a vote for each square of `STRIDE` pixels.
"""

import cv2
import numpy as np

from vision.tracking.top_view import CELL, SIDE, Pixels

STRIDE = 8  # Pixels from one vote to the next.
STEP = STRIDE / CELL
"""Cells from one vote to the next."""
CHANNELS = 8  # The top view (3), its difference from the background (3), and the lean (2).

WINDOW = SIDE - 3 * STRIDE
"""The side of the part of the top view that is looked at. It leaves out table on which nothing happens."""

_HOME_MARK = 4.0  # Added to the lean where a robot stands in the background; no lean is as large.


class Vote:
    COLOR = slice(0, 6)
    """Of the robot whose foot is near, in the order of ROBOT_COLORS; the last is "none"."""
    NO_ROBOT = 5
    FOOT = slice(6, 8)
    """Cells from the square's middle."""
    FOOT_ERROR = 8
    SHARE = 9
    """Of the robot that is in sight."""
    HAND = 10
    """The log odds that a hand's grip is near: where the foot of a robot in that hand would be."""
    GRIP = slice(11, 13)
    GRIP_ERROR = 13
    ARMS = slice(14, 18)
    """The log odds of an arm over each quarter of the square, row by row."""
    COUNT = 18


def write_surroundings(planes: Pixels, lean: Pixels, homes: Pixels) -> None:
    """Fill in what seldom changes: how things lean, and the pixels of the robots in the background."""
    marks = np.zeros(planes.shape[1:], np.float32)
    for x, y in homes:
        cv2.circle(marks, (round(x), round(y)), 3, _HOME_MARK, -1)
    planes[6:] = 2 * lean + marks


def write_top_views(planes: Pixels, top_view: Pixels, before: Pixels) -> None:
    """`planes` is the network's input: contiguous float32, `CHANNELS` by rows by columns."""
    # OpenCV splits a part of a picture several times more slowly than a copy of it.
    channels = (cv2.split(np.ascontiguousarray(picture)) for picture in (top_view, before))
    for channel, (now, then) in enumerate(zip(*channels, strict=True)):
        cv2.addWeighted(now, 1 / 64, now, 0, -2, planes[channel], cv2.CV_32F)
        cv2.addWeighted(now, 1 / 32, then, -1 / 32, 0, planes[3 + channel], cv2.CV_32F)
