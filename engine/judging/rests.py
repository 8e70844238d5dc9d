"""Where hands and robots slow down, turn, or go out of sight. Every move runs from one rest to another."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from engine.judging.evidence import Evidence
from engine.judging.tolerances import FAST, JITTER, SLOW, TOP_SPEED
from engine.pieces import Color

_STILL_SPEED = 0.08  # Cells a frame that a still thing seems to move.
_SAME_REST = 0.15  # Cells.
_SWERVE = 2.4  # Cells a frame by which a thing may leave its course.
_MOMENTUM = 0.7  # The share of its last step that it is expected to make again.


class Mover(NamedTuple):
    """A hand or a robot, where one frame shows it."""

    robot: Color | None
    """None for a hand."""
    place: complex
    is_whole: bool = True


class Rest(NamedTuple):
    track: int
    mover: Mover
    speed: float
    """In cells to a standard frame."""
    since: float
    """When the thing came to rest there."""
    is_seen: bool = True
    """False for a hand that showed here just before or after, and may rest somewhere out of sight."""
    crossed_at: float = -math.inf
    """When another hand last vanished at this track, which may then have passed to it."""

    @property
    def shows_hand(self) -> bool:
        return self.is_seen and self.mover.robot is None

    def may_lead_to(self, arrival: Rest) -> bool:
        """One stroke cannot take one robot and set down another."""
        return len({self.mover.robot, arrival.mover.robot} - {None}) < 2


class _Track(NamedTuple):
    number: int
    mover: Mover
    step: complex | None = None
    speed: float = math.inf
    is_slowing: bool = True
    rest: Rest | None = None
    crossed_at: float = -math.inf


class Rests:
    """A rest is known a frame late, once its hand or robot has not slowed any further."""

    def __init__(self) -> None:
        self._tracks: list[_Track] = []
        self._vanished: list[_Track] = []
        self._numbers = count()
        self._time = -math.inf

    def before(self, evidence: Evidence) -> list[Rest]:
        """The rests of the frame before this one. Give it every frame."""
        movers = [Mover(None, hand.place, hand.whole) for hand in evidence.hands]
        movers += [Mover(robot, found.place) for robot, own in evidence.candidates.items() for found in own]
        rests, tracks, out_of_sight, self._vanished = [], [], self._vanished, []
        pairs = list(_matched(self._tracks, movers, evidence.weight))
        gone = [old.mover.place + (old.step or 0) for old, mover in pairs if not (mover or old.mover.robot)]
        for old, mover in pairs:
            step = mover.place - old.mover.place if mover else None
            speed = math.inf if step is None else max(_STILL_SPEED, abs(step) / evidence.weight)
            rest = old.rest
            if _is_resting(old, step, speed):
                if rest is None or abs(old.mover.place - rest.mover.place) > _SAME_REST:
                    rest = Rest(old.number, old.mover, min(old.speed, speed), self._time)
                rests.append(rest._replace(mover=old.mover, crossed_at=old.crossed_at))
            if mover:
                movers.remove(mover)
                # The hand that is gone could have got here in one frame.
                is_crossed = any(abs(place - mover.place) < TOP_SPEED for place in gone)
                crossed_at = evidence.time if is_crossed else old.crossed_at
                tracks.append(_Track(old.number, mover, step, speed, speed <= old.speed, rest, crossed_at))
            else:
                self._vanished.append(old)
        appeared = [_Track(next(self._numbers), mover) for mover in movers]
        hands = (track for track in out_of_sight + appeared if track.mover.robot is None)
        rests += [Rest(hand.number, hand.mover, 0.0, self._time, is_seen=False) for hand in hands]
        self._tracks, self._time = tracks + appeared, evidence.time
        return rests


def _is_resting(track: _Track, step: complex | None, speed: float) -> bool:
    """`step` is the one that comes next. With few frames a second, a stop may show only as a turn."""
    if track.step is None:
        return speed < SLOW
    if track.is_slowing and track.speed <= min(speed, FAST):
        return True
    turn = step / track.step if step and min(abs(step), abs(track.step)) > JITTER else 1
    return turn.real < abs(turn.imag)


def _matched(
    tracks: list[_Track], movers: list[Mover], frames: float
) -> Iterator[tuple[_Track, Mover | None]]:
    """Each track with the thing that carries it on. The nearest pairs are made first."""
    pairs = []
    for old, track in enumerate(tracks):
        expected = track.mover.place + _MOMENTUM * (track.step or 0)
        reach = frames * (TOP_SPEED if track.step is None else _SWERVE)
        for new, mover in enumerate(movers):
            if mover.robot is track.mover.robot and (distance := abs(mover.place - expected)) < reach:
                pairs.append((distance, old, new))
    olds, news = dict(enumerate(tracks)), dict(enumerate(movers))
    for _, old, new in sorted(pairs):
        if old in olds and new in news:
            yield olds.pop(old), news.pop(new)
    yield from ((track, None) for track in olds.values())
