"""Follows each hand from frame to frame.

A detection begins a track. In each later frame, template matching guesses how far the hand has come, and the
hand network (`hand_patches`) measures that step and the grip's place. Steps drift, and places waver on a hand
of an unfamiliar shape, so a Kalman filter weighs both, and the frame's detection, by their expected errors.
"""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from engine.judging import Hand
from vision.tracking.detections import Detection
from vision.tracking.hand_patches import FINGERS_HEIGHT, Measurement, TopViews, measure_hand
from vision.tracking.top_view import CELL, MARGIN, SIDE, Pixels, Projection, beyond_board

_OUT_OF_PLAY = 2.5  # Cells beyond the board from which a hand holds no robot.
_SAME_HAND = 2.4  # Cells within which a detection belongs to a track.
_HAND_WIDTH = 3.3  # Cells: 9 cm.
_TOP_SPEED = 55.0  # Cells a second: 1.5 m/s, a brisk reach.
_LONGEST_STEP = 7.0  # Cells between two frames, which bounds the search.
_MOST_HANDS = 4  # Bounds a frame's work.
_PREDICTED_SECONDS = 0.08  # For which a hand's course is predicted: one frame at 15 a second.
_STEADY_STEP = 1.5  # Cells a frame, under which a hand that turns still stays in the smallest window.
_GOOD_GUESS = 1.2  # Cells by which a guess may be off before the hand is measured again.
_WHOLE_ERROR = 0.6  # Cells of expected error up to which a hand is wholly in sight. Tuned.

# A hand's odds are the mean of its detection's and its measurement's. All are tuned.
_FAINTEST_DETECTION = -1.0  # That is worth measuring.
_UNSEEN_ODDS = -3.0  # In place of a detection that is missing: those of the faintest vote.
_NEW_HAND_ODDS = 3.0  # From which a track begins.
_FIRST_HAND_ODDS = 2.0  # The same if there is no other: an arm over the board mostly ends in a hand.
_NEW_HANDICAP = 1.5  # By which it must be surer than an old one beside it, to take its place.
_LEAST_ODDS = 1.2  # Below which a track ends.
_SURE_ODDS = 4.7  # From which it is kept right beside a surer one.
_NEW_SHARE = 0.22  # The weight of the newest frame in a track's odds.
_ODDS_CELL = 1.5  # Odds that a detection loses for each squared cell from its track.

# Factors on the variance that each network expects of itself. Tuned.
_MEASUREMENT_NOISE = 0.6
_DETECTION_NOISE = 0.9

_HALF_CELL = CELL // 2  # Pixels: appearances are matched at half size.
_HALF_SIDE = SIDE // 2
_RADIUS = 2 * _HALF_CELL  # Pixels of the matched patch, on each side of the fingers.
_PAD = _RADIUS + int(_LONGEST_STEP * _HALF_CELL) + 2
_WORST_MATCH = 0.25  # Squared difference of a match, as a share of the patch's own energy. Tuned.


class _Track(NamedTuple):
    grip: complex
    variance: float
    is_whole: bool
    odds: float
    """Over the last few frames."""
    step: complex = 0j
    """Since the frame before."""


class _Frame(NamedTuple):
    time: float
    top_views: TopViews
    appearance: Pixels
    projection: Projection


class HandFollower:
    def __init__(self) -> None:
        self._tracks: list[_Track] = []
        self._last: _Frame | None = None

    def follow(
        self, top_views: TopViews, arms: Pixels, grips: list[Detection], time: float, projection: Projection
    ) -> tuple[Hand, ...]:
        if not (grips or self._tracks):
            return ()
        frame = _Frame(time, top_views, _appearance(top_views.picture, arms), projection)
        last, self._last = self._last or frame, frame
        tracks: list[_Track] = []
        for old in self._tracks:
            track = _carried_on(old, last, frame, [d for d in grips if _is_apart(d.place, tracks)])
            if track and _is_apart(track.grip, tracks, _SAME_HAND / 2):
                tracks.append(track)
        sure = [track for track in tracks if track.odds > _SURE_ODDS]
        for detection in grips:
            has_room = _is_apart(detection.place, tracks) and _is_apart(detection.place, sure, _HAND_WIDTH)
            if has_room and len(tracks) < _MOST_HANDS:
                track = _begun(detection, frame, _NEW_HAND_ODDS if tracks else _FIRST_HAND_ODDS)
                tracks += [track] if track and _is_apart(track.grip, tracks) else []
        self._tracks = _distinct(tracks)
        return tuple(
            Hand(round(t.grip.real, 2), round(t.grip.imag, 2), t.is_whole)
            for t in self._tracks
            if _is_in_play(t.grip)
        )

    def expected_grip(self, time: float) -> complex | None:
        """Where the only hand will be, if it is plain and slow enough for that to be known."""
        if len(self._tracks) != 1 or not self._last or time - self._last.time > _PREDICTED_SECONDS:
            return None
        (track,) = self._tracks
        is_steady = track.odds > _SURE_ODDS and abs(track.step) < _STEADY_STEP
        return track.grip + track.step if is_steady else None


def _is_in_play(place: complex) -> bool:
    return beyond_board(place) < _OUT_OF_PLAY


def _is_apart(place: complex, tracks: list[_Track], cells: float = _SAME_HAND) -> bool:
    return all(abs(place - track.grip) > cells for track in tracks)


def _begun(detection: Detection, frame: _Frame, least_odds: float) -> _Track | None:
    if detection.odds < _FAINTEST_DETECTION or not _is_in_play(detection.place):
        return None
    found = _measured(frame, frame, detection.place, detection.place)
    odds = (found.odds + detection.odds) / 2
    if odds < least_odds:
        return None
    odds = min(max(odds - _NEW_HANDICAP, _NEW_HAND_ODDS), _SURE_ODDS)
    return _Track(found.grip, found.grip_error**2, found.grip_error < _WHOLE_ERROR, odds)


def _carried_on(track: _Track, last: _Frame, frame: _Frame, grips: list[Detection]) -> _Track | None:
    reach = min(_LONGEST_STEP, _TOP_SPEED * (frame.time - last.time))
    fingers = track.grip + FINGERS_HEIGHT * _lean(track.grip, frame.projection)
    step = _step(fingers, last.appearance, frame.appearance, reach)
    # What is nearer the camera seems to move farther.
    scale = 1 - FINGERS_HEIGHT / max(frame.projection.camera[2], 2 * FINGERS_HEIGHT)
    guess = track.grip + (track.step if step is None else step * scale)
    if not _is_in_play(guess):
        return None
    found = _measured(last, frame, track.grip, guess)
    if found.odds < 0 and all(abs(d.place - guess) > _SAME_HAND for d in grips):
        return None
    if abs(track.grip + found.step - guess) > _GOOD_GUESS:
        found = _measured(last, frame, track.grip, track.grip + found.step)
    grip, variance = track.grip + found.step, track.variance + found.step_error**2
    grip, variance = _fused(grip, variance, found.grip, _MEASUREMENT_NOISE * found.grip_error**2)
    near = (d for d in grips if abs(d.place - grip) < _SAME_HAND)
    detection = max(near, key=lambda d: d.odds - _ODDS_CELL * abs(d.place - grip) ** 2, default=None)
    if detection:
        grip, variance = _fused(grip, variance, detection.place, _DETECTION_NOISE * detection.error**2)
    odds = (found.odds + (detection.odds if detection else _UNSEEN_ODDS)) / 2
    odds = track.odds + _NEW_SHARE * (odds - track.odds)
    return (
        _Track(grip, variance, found.grip_error < _WHOLE_ERROR, odds, found.step)
        if odds > _LEAST_ODDS
        else None
    )


def _fused(place: complex, variance: float, other: complex, noise: float) -> tuple[complex, float]:
    gain = variance / (variance + noise + 1e-3)
    return place + (other - place) * gain, variance * (1 - gain)


def _measured(last: _Frame, frame: _Frame, was_at: complex, guess: complex) -> Measurement:
    return measure_hand(frame.top_views, last.top_views, guess, was_at, _lean(guess, frame.projection))


def _lean(place: complex, projection: Projection) -> complex:
    return complex(*projection.view.camera.lean(np.array((place.real, place.imag))))


def _distinct(tracks: list[_Track]) -> list[_Track]:
    """The surest first. A faint one beside a surer one is another finger of the same hand."""
    kept: list[_Track] = []
    for track in sorted(tracks, key=lambda track: -track.odds):
        if track.odds > _SURE_ODDS or all(abs(track.grip - other.grip) > _HAND_WIDTH for other in kept):
            kept.append(track)
    return kept


def _appearance(top_view: Pixels, arms: Pixels) -> Pixels:
    """The arms alone at half size, bright on black whatever their colour, so that the outline counts."""
    gray = cv2.convertScaleAbs(cv2.cvtColor(top_view, cv2.COLOR_BGR2GRAY), alpha=0.8, beta=40) & arms
    small = cv2.resize(gray, (_HALF_SIDE, _HALF_SIDE), interpolation=cv2.INTER_AREA)
    return cv2.copyMakeBorder(small, *(_PAD,) * 4, cv2.BORDER_CONSTANT, value=0)


def _step(place: complex, before: Pixels, now: Pixels, reach: float) -> complex | None:
    """How far what was at this place has moved, if it is found again."""
    x, y = (int((n + MARGIN) * _HALF_CELL) for n in (place.real, place.imag))
    if not (0 <= x < _HALF_SIDE and 0 <= y < _HALF_SIDE):
        return None
    x, y, steps = x + _PAD, y + _PAD, int(reach * _HALF_CELL) + 1
    pattern = before[y - _RADIUS : y + _RADIUS + 1, x - _RADIUS : x + _RADIUS + 1]
    span = _RADIUS + steps
    errors = cv2.matchTemplate(now[y - span : y + span + 1, x - span : x + span + 1], pattern, cv2.TM_SQDIFF)
    least, _, (column, row), _ = cv2.minMaxLoc(errors)
    if not (least < _WORST_MATCH * cv2.norm(pattern) ** 2 and 0 < column < 2 * steps and 0 < row < 2 * steps):
        return None
    across, down = _lowest(*errors[row, column - 1 : column + 2]), _lowest(*errors[row - 1 : row + 2, column])
    return complex(column + across - steps, row + down - steps) / _HALF_CELL


def _lowest(left: float, middle: float, right: float) -> float:
    """Where the parabola through three values is lowest, from the middle one."""
    return float(0.5 * (left - right) / (left - 2 * middle + right + 1e-3))
