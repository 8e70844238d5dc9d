"""Guesses at the board from its outline alone, for a picture whose grid is too faint to be grown."""

from collections.abc import Iterator

import cv2
import numpy as np

from calibration.geometry import Array, Image
from calibration.pyramid import Pyramid

_LONGEST_SIDE = 900
_WIDER_THAN_A_BORDER = np.ones((17, 17), np.uint8)
_BORDER_SHADE = 0.8
_WIDENING = 2
_LEAST_SHARE, _MOST_SHARE = 0.08, 0.95
_MOST_OUTLINES = 3


def outlined_corners(pyramid: Pyramid) -> Iterator[Array]:
    """The grid's corners, clockwise, for each large quadrilateral that is darkly framed or pale."""
    level = next((n for n, grey in enumerate(pyramid.levels) if max(grey.shape) <= _LONGEST_SIDE), None)
    if level is None:
        return
    grey = cv2.GaussianBlur(pyramid.levels[level], (3, 3), 0)
    bars = grey < _BORDER_SHADE * cv2.morphologyEx(grey, cv2.MORPH_CLOSE, _WIDER_THAN_A_BORDER)
    # Widening the bars bridges the gaps between sections, and takes that much off the floor.
    framed = 1 - cv2.dilate(bars.astype(np.uint8), np.ones((2 * _WIDENING + 1,) * 2, np.uint8))
    for mask, lost in ((framed, _WIDENING + 1), (cv2.threshold(grey, 0, 1, cv2.THRESH_OTSU)[1], 0)):
        for corners in _quadrilaterals(mask):
            outwards = corners - corners.mean(axis=0)
            outwards *= 2**0.5 * lost / np.linalg.norm(outwards, axis=1, keepdims=True)
            yield (corners + outwards) * 2**level


def _quadrilaterals(mask: Image) -> Iterator[Array]:
    contours, family = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    # Not the holes, one of which is the outside of the board's border.
    hulls = [cv2.convexHull(contour) for n, contour in enumerate(contours) if family[0, n, 3] < 0]
    for hull in sorted(hulls, key=cv2.contourArea, reverse=True)[:_MOST_OUTLINES]:
        corners = cv2.approxPolyDP(hull, 0.03 * cv2.arcLength(hull, True), True)
        if len(corners) == 4 and _LEAST_SHARE < cv2.contourArea(hull) / mask.size < _MOST_SHARE:
            is_clockwise = cv2.contourArea(corners, oriented=True) > 0
            yield corners[:: 1 if is_clockwise else -1, 0].astype(np.float32)
