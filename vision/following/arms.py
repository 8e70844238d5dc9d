"""Arms in a mask of what has changed, and where each one's fingers would hold a robot."""

from __future__ import annotations

import cv2
import numpy as np

from engine.pieces import SIZE
from vision.following.background import Change
from vision.following.plan import HALF_CELL, MARGIN, Pixels, Projection, disc, halved

# Lengths are in cells, of which a hand is about three wide.
_LEAST_AREA = 3.0
_LEAST_SOLID_AREA = 1.0
_FINGERS_LENGTH = 3.0
_SAME_ENTRY = 4
_FOREARM_LENGTH = 7.0
_ARM_HALF_WIDTH = 3.0


class ArmFinder:
    def __init__(self, projection: Projection) -> None:
        self._in_view = cv2.inRange(halved(projection.in_view), 255, 255)
        inner = cv2.erode(self._in_view, disc(2), borderType=cv2.BORDER_CONSTANT, borderValue=0)
        self._rim = self._in_view & ~inner

    def find(self, change: Change, robots: Pixels) -> tuple[Pixels, list[complex]]:
        """The mask of all arms, and their far ends. `robots` masks what is known not to be an arm."""
        changed = cv2.morphologyEx(change.other & self._in_view & ~robots, cv2.MORPH_CLOSE, disc(1))
        changed = cv2.morphologyEx(changed, cv2.MORPH_OPEN, disc(1))
        arms = np.zeros_like(changed)
        ends: list[complex] = []
        for contour in cv2.findContours(changed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            if cv2.contourArea(contour) < _LEAST_AREA * HALF_CELL**2:
                continue
            arm = cv2.drawContours(np.zeros_like(changed), [contour], 0, 255, cv2.FILLED)
            if cv2.countNonZero(arm & change.solid) >= _LEAST_SOLID_AREA * HALF_CELL**2:
                arms |= arm
                places = _places(arm)
                entries = self._entries(arm) or [_outermost(places)]
                for entry in entries:
                    ends.append(_fingers(_along_forearm(places, entry) if entries[1:] else places, entry))
        return arms, ends

    def _entries(self, arm: Pixels) -> list[complex]:
        """Where the shape comes into view: more than once if two arms touch."""
        contact = arm & self._rim
        if not cv2.countNonZero(contact):
            return []
        if max(cv2.boundingRect(contact)[2:]) <= (_SAME_ENTRY + 2) * HALF_CELL:
            return [_outermost(_places(contact))]
        joined = cv2.dilate(contact, np.ones((_SAME_ENTRY * HALF_CELL + 1,) * 2, np.uint8))
        contours = cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        groups = (cv2.drawContours(np.zeros_like(arm), [contour], 0, 255, cv2.FILLED) for contour in contours)
        return [_outermost(_places(contact & group)) for group in groups]


def _places(mask: Pixels) -> Pixels:
    return _to_places(cv2.findNonZero(mask))


def _to_places(pixels: Pixels) -> Pixels:
    """As complex numbers x + iy, which turn and measure in one step."""
    places = (pixels.reshape(-1, 2).astype(np.float32) + 0.5) / HALF_CELL - MARGIN
    return places.view(np.complex64).ravel()


def _outermost(places: Pixels) -> complex:
    distances = np.abs(places - complex(SIZE / 2, SIZE / 2))
    return complex(places[distances > distances.max() - 2.0].mean())


def _along_forearm(places: Pixels, entry: complex) -> Pixels:
    forearm = places[np.abs(places - entry) < _FOREARM_LENGTH]
    heading = complex(forearm.mean()) - entry
    own = places[np.abs(((places - entry) * heading.conjugate()).imag) <= _ARM_HALF_WIDTH * abs(heading)]
    return own if len(own) else places


def _fingers(places: Pixels, entry: complex) -> complex:
    """The middle of the arm's far end. An average over many pixels is much steadier than a fingertip."""
    distances = np.abs(places - entry)
    few = min(len(distances) - 1, HALF_CELL**2 // 2)
    tip = -np.partition(-distances, few)[few]
    weights = np.clip(distances - (tip - _FINGERS_LENGTH), 0.0, 1.5)
    return complex((places * weights).sum() / weights.sum())
