"""Follows each hand from frame to frame by its look.

The end of an arm says roughly where a hand is, but jumps when two arms touch, when the picture's edge cuts
the hand, or when a sleeve looks like the table. The hand's look bridges those frames.
"""

from __future__ import annotations

from typing import NamedTuple

import cv2

from engine.judging import Hand
from engine.pieces import SIZE
from vision.following.plan import HALF_CELL, HALF_SIDE, MARGIN, Pixels, Projection, halved

# Lengths are in cells.
_FINGERS_HEIGHT = 2.3
_OUT_OF_PLAY = 2.5
_SAME_HAND = 2.0
_HALF_HAND = 2.0
_CORRECTION_SPEED = 4.0
_TOP_SPEED = 55.0
_LONGEST_STEP = 7.0
_BRIDGE_SECONDS = 2.0
_SETTLING_FRAMES = 3
_MOST_HANDS = 6

_RADIUS = 2 * HALF_CELL
_PAD = _RADIUS + int(_LONGEST_STEP * HALF_CELL) + 2
_WORST_MATCH = 0.16


class _Track(NamedTuple):
    place: complex
    confirmed_at: float
    """When it was last at the end of an arm."""
    frames: int


class HandFollower:
    def __init__(self) -> None:
        self._tracks: list[_Track] = []
        self._look: Pixels | None = None
        self._time = 0.0

    def follow(
        self, plan: Pixels, arms: Pixels, ends: list[complex], time: float, projection: Projection
    ) -> tuple[Hand, ...]:
        """`arms` is a mask at half the plan's size, and `ends` are where the plan shows their far ends."""
        look = _look(plan, arms) if ends or self._tracks else None
        seconds, ends = time - self._time, list(ends)
        tracks: list[_Track] = []
        for track in self._tracks:
            assert look is not None and self._look is not None
            place = _find_again(track.place, self._look, look, min(_LONGEST_STEP, _TOP_SPEED * seconds))
            if place is None or any(abs(place - other.place) < _SAME_HAND for other in tracks):
                continue
            end = min(ends, key=lambda end: abs(end - place), default=None)
            if end is not None and abs(end - place) < _SAME_HAND:
                ends.remove(end)
                share = min(1.0, _CORRECTION_SPEED * seconds / (abs(end - place) + 1e-6))
                share = share if track.frames >= _SETTLING_FRAMES else 1.0
                tracks.append(_Track(place + (end - place) * share, time, track.frames + 1))
            elif track.frames >= _SETTLING_FRAMES and time - track.confirmed_at < _BRIDGE_SECONDS:
                tracks.append(track._replace(place=place))
        tracks += [_Track(end, time, 1) for end in ends]
        self._tracks = sorted(tracks, key=lambda track: -track.confirmed_at)[:_MOST_HANDS]
        self._look, self._time = look, time
        hands = (self._hand(track, projection) for track in self._tracks)
        return tuple(
            h for h in hands if max(abs(h.x - SIZE / 2), abs(h.y - SIZE / 2)) < SIZE / 2 + _OUT_OF_PLAY
        )

    def _hand(self, track: _Track, projection: Projection) -> Hand:
        place = track.place.real, track.place.imag
        x, y = projection.lowered(place, _FINGERS_HEIGHT)
        is_whole = track.confirmed_at == self._time and projection.shows_all_round(place, _HALF_HAND)
        return Hand(round(x, 2), round(y, 2), is_whole)


def _look(plan: Pixels, arms: Pixels) -> Pixels:
    """The arms alone, bright on black whatever their colour, so that both outline and shading count."""
    gray = cv2.convertScaleAbs(cv2.cvtColor(halved(plan), cv2.COLOR_BGR2GRAY), alpha=0.8, beta=40)
    return cv2.copyMakeBorder(gray & arms, *(_PAD,) * 4, cv2.BORDER_CONSTANT, value=0)


def _find_again(place: complex, before: Pixels, now: Pixels, reach: float) -> complex | None:
    x, y = (int((n + MARGIN) * HALF_CELL) for n in (place.real, place.imag))
    if not (0 <= x < HALF_SIDE and 0 <= y < HALF_SIDE):
        return None
    x, y, steps = x + _PAD, y + _PAD, int(reach * HALF_CELL) + 1
    pattern = before[y - _RADIUS : y + _RADIUS + 1, x - _RADIUS : x + _RADIUS + 1]
    span = _RADIUS + steps
    errors = cv2.matchTemplate(now[y - span : y + span + 1, x - span : x + span + 1], pattern, cv2.TM_SQDIFF)
    least, _, (column, row), _ = cv2.minMaxLoc(errors)
    if not (least < _WORST_MATCH * cv2.norm(pattern) ** 2 and 0 < column < 2 * steps and 0 < row < 2 * steps):
        return None
    across, down = _lowest(*errors[row, column - 1 : column + 2]), _lowest(*errors[row - 1 : row + 2, column])
    return place + complex(column + across - steps, row + down - steps) / HALF_CELL


def _lowest(left: float, middle: float, right: float) -> float:
    """Where the parabola through three values is lowest, from the middle one."""
    return float(0.5 * (left - right) / (left - 2 * middle + right + 1e-3))
