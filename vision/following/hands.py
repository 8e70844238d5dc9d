"""Arms in a mask of what has changed, and where each one's fingers would hold a robot."""

from __future__ import annotations

import cv2
import numpy as np

from engine.judging import Hand
from engine.pieces import SIZE
from vision.following.background import Change
from vision.following.plan import HALF_CELL, MARGIN, Pixels, Projection, disc, halved

# Lengths are in cells, of which a hand is about three wide.
_LEAST_AREA = 3.0
_LEAST_SOLID_AREA = 1.0
_FINGERS_LENGTH = 3.0
_FINGERS_HEIGHT = 2.3
_LONGEST_STEP = 5.0
_FOREARM_LENGTH = 7.0
_ARM_HALF_WIDTH = 3.0
_OUT_OF_PLAY = 2.5
_MOST_HANDS = 6


class HandFinder:
    def __init__(self, projection: Projection) -> None:
        self._projection = projection
        self._in_view = cv2.inRange(halved(projection.in_view), 255, 255)
        inner = cv2.erode(self._in_view, disc(2), borderType=cv2.BORDER_CONSTANT, borderValue=0)
        self._rim = self._in_view & ~inner
        self._last_ends: list[complex] = []
        self._last_other_ends: list[complex] = []

    def find(self, change: Change, robots: Pixels) -> tuple[Pixels, tuple[Hand, ...]]:
        """The mask of all arms, and their hands. `robots` masks what is known not to be an arm."""
        changed = cv2.morphologyEx(change.other & self._in_view & ~robots, cv2.MORPH_CLOSE, disc(1))
        changed = cv2.morphologyEx(changed, cv2.MORPH_OPEN, disc(1))
        arms = np.zeros_like(changed)
        ends: list[complex] = []
        other_ends: list[complex] = []
        for contour in cv2.findContours(changed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            if cv2.contourArea(contour) < _LEAST_AREA * HALF_CELL**2:
                continue
            arm = cv2.drawContours(np.zeros_like(changed), [contour], 0, 255, cv2.FILLED)
            if cv2.countNonZero(arm & change.solid) >= _LEAST_SOLID_AREA * HALF_CELL**2:
                arms |= arm
                places = _places(arm)
                entries = self._entries(arm) or [_outermost(places)]
                for entry in entries:
                    ends.append(
                        _fingers(places if len(entries) == 1 else _along_forearm(places, entry), entry)
                    )
                if len(entries) == 1:
                    other_ends += self._other_end(places, ends[-1])
        self._last_ends, self._last_other_ends = ends, other_ends
        lowered = (
            self._projection.lowered((end.real, end.imag), _FINGERS_HEIGHT) for end in ends + other_ends
        )
        hands = [Hand(round(x, 2), round(y, 2)) for x, y in lowered]
        in_play = [hand for hand in hands if max(abs(n - SIZE / 2) for n in hand) < SIZE / 2 + _OUT_OF_PLAY]
        return arms, tuple(in_play[:_MOST_HANDS])

    def _other_end(self, places: Pixels, end: complex) -> list[complex]:
        """A sleeve that looks like the table hides where an arm comes from. The hand is then where it just was."""
        other = _fingers(places, end)
        if abs(other - end) < _LONGEST_STEP:
            return []
        step = min([_LONGEST_STEP, *(abs(end - last) for last in self._last_ends)])
        jumped = any(abs(other - last) < step for last in self._last_ends)
        return [other] if jumped or any(abs(other - o) < _LONGEST_STEP for o in self._last_other_ends) else []

    def _entries(self, arm: Pixels) -> list[complex]:
        """Where the shape comes into view: more than once if two arms touch."""
        contact = cv2.dilate(arm & self._rim, disc(2))
        contours = cv2.findContours(contact, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
        return [_outermost(_to_places(contour)) for contour in contours]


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
