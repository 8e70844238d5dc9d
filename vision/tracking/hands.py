"""Follows each hand from frame to frame by its appearance.

The network says where a hand would hold a robot, but wavers on a hand of a shape that it has not met.
Template matching says exactly how far it has moved, and bridges the frames in which the network misses it.
"""

from __future__ import annotations

from typing import NamedTuple

import cv2

from engine.judging import Hand
from engine.pieces import SIZE
from vision.tracking.detections import Detection
from vision.tracking.top_view import CELL, MARGIN, SIDE, Pixels, Projection, touches

_FINGERS_HEIGHT = 2.0  # Cells above the board, of fingers that hold a robot.
_OUT_OF_PLAY = 2.5  # Cells beyond the board from which a hand holds no robot.
_SAME_HAND = 2.0  # Cells within which a detection belongs to a track.
_HAND_WIDTH = 3.3  # Cells: 9 cm.
_TOP_SPEED = 55.0  # Cells a second: 1.5 m/s, a brisk reach.
_LONGEST_STEP = 7.0  # Cells between two frames, which bounds the search.
_BRIDGE_SECONDS = 0.6  # For which a hand that the network misses is followed by its appearance. Tuned.
_SETTLING_FRAMES = 2  # In which a hand must have been detected before it is bridged.
_MOST_HANDS = 6  # Bounds a frame's work.
_NEW_HAND_ODDS = -0.5  # Of a detection that begins a track. Tuned.
_SURE_ODDS = 1.5  # Of a track that is kept right beside a surer one. Tuned.
_UNSEEN_ODDS = -3.0  # Blended into a track for a frame with no detection: those of the faintest vote.
_NEW_SHARE = 0.22  # The weight of the newest frame in a track's odds. Tuned.
_ODDS_CELL = 1.5  # Odds that a detection loses for each squared cell from its track. Tuned.
_PREDICTED_SECONDS = 0.08  # For which a hand's course is predicted: one frame at 15 a second.
_STEADY_STEP = 1.5  # Cells a frame, under which a hand that turns still stays in the smallest window.
_WHOLE_ERROR = 0.7  # Cells of expected error up to which a hand is wholly in sight. Tuned.

# A Kalman filter weighs the step that the appearance gives against the network's place. All four are tuned.
_DRIFT_SECOND = 0.03  # Squared cells of variance gained in a second.
_DRIFT_CELL = 0.03  # Squared cells of variance gained for each cell moved.
_DRIFT_AT_THE_EDGE = 30  # Times as much: the picture's edge stays where it is, and holds the match back.
_DETECTION_NOISE = 2.0  # Times the variance that the network expects of itself.

_HALF_CELL = CELL // 2  # Pixels: appearances are matched at half size.
_HALF_SIDE = SIDE // 2
_RADIUS = 2 * _HALF_CELL  # Pixels of the matched patch, on each side of the fingers.
_PAD = _RADIUS + int(_LONGEST_STEP * _HALF_CELL) + 2
_WORST_MATCH = 0.25  # Squared difference of a match, as a share of the patch's own energy. Tuned.


class _Track(NamedTuple):
    grip: complex
    variance: float
    confirmed_at: float
    """When the network last saw it."""
    frames: int
    is_whole: bool
    odds: float
    """The network's, over the last few frames."""
    step: complex = 0j
    """Since the frame before."""


class HandFollower:
    def __init__(self) -> None:
        self._tracks: list[_Track] = []
        self._appearance: Pixels | None = None
        self._time = 0.0

    def follow(
        self, top_view: Pixels, arms: Pixels, grips: list[Detection], time: float, projection: Projection
    ) -> tuple[Hand, ...]:
        appearance = _appearance(top_view, arms) if grips or self._tracks else None
        unclaimed = list(grips)
        tracks: list[_Track] = []
        for old in self._tracks:
            assert appearance is not None
            track = self._carried_on(old, appearance, time - self._time, projection)
            if track is None or any(abs(track.grip - other.grip) < _SAME_HAND / 2 for other in tracks):
                continue
            if detection := _detection_of(track, unclaimed):
                unclaimed.remove(detection)
                tracks.append(_corrected(track, detection, time))
            elif _is_bridged(track, time, arms, projection):
                tracks.append(track._replace(is_whole=False, odds=_blended(track.odds, _UNSEEN_ODDS)))
        for detection in unclaimed:
            if detection.odds > _NEW_HAND_ODDS and all(
                abs(detection.place - t.grip) > _SAME_HAND for t in tracks
            ):
                odds = min(detection.odds, _blended(0.0, detection.odds))
                tracks.append(
                    _Track(detection.place, detection.error**2, time, 1, detection.error < _WHOLE_ERROR, odds)
                )
        self._tracks = _distinct(tracks)[:_MOST_HANDS]
        self._appearance, self._time = appearance, time
        hands = (Hand(round(t.grip.real, 2), round(t.grip.imag, 2), t.is_whole) for t in self._tracks)
        return tuple(
            h for h in hands if max(abs(h.x - SIZE / 2), abs(h.y - SIZE / 2)) < SIZE / 2 + _OUT_OF_PLAY
        )

    def expected_grip(self, time: float) -> complex | None:
        """Where the only hand will be, if it is plain and slow enough for that to be known."""
        if len(self._tracks) != 1 or time - self._time > _PREDICTED_SECONDS:
            return None
        (track,) = self._tracks
        is_steady = track.odds > _SURE_ODDS and abs(track.step) < _STEADY_STEP
        return track.grip + track.step if is_steady else None

    def _carried_on(
        self, track: _Track, appearance: Pixels, seconds: float, projection: Projection
    ) -> _Track | None:
        assert self._appearance is not None
        step = _step(
            _fingers(track.grip, projection),
            self._appearance,
            appearance,
            min(_LONGEST_STEP, _TOP_SPEED * seconds),
        )
        if step is None:
            return None
        # What is nearer the camera seems to move farther.
        step *= 1 - _FINGERS_HEIGHT / max(projection.camera[2], 2 * _FINGERS_HEIGHT)
        drift = _DRIFT_SECOND * seconds + _DRIFT_CELL * abs(step)
        if not projection.shows_all_round(_fingers(track.grip, projection), _RADIUS / _HALF_CELL):
            drift *= _DRIFT_AT_THE_EDGE
        return track._replace(grip=track.grip + step, step=step, variance=track.variance + drift)


def _fingers(grip: complex, projection: Projection) -> complex:
    return complex(*projection.raised((grip.real, grip.imag), _FINGERS_HEIGHT))


def _corrected(track: _Track, detection: Detection, time: float) -> _Track:
    gain = track.variance / (track.variance + _DETECTION_NOISE * detection.error**2 + 1e-3)
    grip = track.grip + (detection.place - track.grip) * gain
    is_whole, odds = detection.error < _WHOLE_ERROR, _blended(track.odds, detection.odds)
    return _Track(grip, track.variance * (1 - gain), time, track.frames + 1, is_whole, odds, track.step)


def _blended(odds: float, new: float) -> float:
    return odds + _NEW_SHARE * (new - odds)


def _detection_of(track: _Track, detections: list[Detection]) -> Detection | None:
    near = (detection for detection in detections if abs(detection.place - track.grip) < _SAME_HAND)
    return max(
        near,
        key=lambda detection: detection.odds - _ODDS_CELL * abs(detection.place - track.grip) ** 2,
        default=None,
    )


def _distinct(tracks: list[_Track]) -> list[_Track]:
    """The surest first. A faint one beside a surer one is another finger of the same hand."""
    kept: list[_Track] = []
    for track in sorted(tracks, key=lambda track: -track.odds):
        if track.odds > _SURE_ODDS or all(abs(track.grip - other.grip) > _HAND_WIDTH for other in kept):
            kept.append(track)
    return kept


def _is_bridged(track: _Track, time: float, arms: Pixels, projection: Projection) -> bool:
    is_fresh = track.frames >= _SETTLING_FRAMES and time - track.confirmed_at < _BRIDGE_SECONDS
    return is_fresh and touches(arms, _fingers(track.grip, projection), 1.0)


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
