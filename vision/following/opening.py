"""Finds the start of a try in a recording, which may begin out of focus, or with a hand over the board."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from engine.board import Face
from engine.errors import InputError
from engine.judging import Sighting
from engine.pieces import CHIP_COLORS, ROBOT_COLORS, Color, Robots
from vision.following.plan import Pixels, middle
from vision.following.tracker import Tracker
from vision.reading import SURE, Reading, read_table

Frames = Iterable[tuple[float, Pixels]]
"""Times and pictures. It is iterated more than once."""

LIKELY = 0.5

_FIRST_INTERVAL = 0.25
_PATIENCE, _SHORT_PATIENCE = 5.0, 0.6
"""Seconds for which a better reading is awaited, after a poor one and after a likely one."""
_LATEST_START = 30.0
_PROOF_OF_MOVE = 3
"""Frames that show a robot off its cell."""


class Opening(NamedTuple):
    time: float
    image: Pixels
    reading: Reading
    confidence: float
    """Of the least certain among the board and the robots."""
    chip_confidence: float

    @property
    def least_confidence(self) -> float:
        return min(self.confidence, self.chip_confidence)

    def tracker(self) -> Tracker:
        reading = self.reading
        return Tracker(self.image, reading.view, reading.board, reading.robots, self.time)


def find_opening(frames: Frames, faces: Mapping[str, Face], *, needs_chip: bool) -> Opening:
    """The surest reading from before any robot has moved. Raises `InputError` if no frame shows a board."""
    openings = _improving_openings(frames, faces, needs_chip)
    for opening in reversed(openings):
        if not _has_moved_before(opening, frames):
            return opening
    return openings[0]._replace(confidence=0.0)


def _improving_openings(frames: Frames, faces: Mapping[str, Face], needs_chip: bool) -> list[Opening]:
    openings: list[Opening] = []
    refusals: list[InputError] = []
    due, latest = 0.0, _LATEST_START
    for time, image in frames:
        if time > latest:
            break
        if time < due:
            continue
        due = time + max(_FIRST_INTERVAL, time / 8)
        try:
            reading = read_table(image, faces=faces)
        except InputError as error:
            refusals.append(error)
            continue
        chip_confidence = reading.confidence["chip"] * bool(reading.chip) if needs_chip else 1.0
        opening = Opening(time, image, reading, _confidence(reading), chip_confidence)
        latest = min(latest, time + (_PATIENCE if opening.least_confidence < LIKELY else _SHORT_PATIENCE))
        if not openings or _rank(opening) > _rank(openings[-1]):
            openings.append(opening)
        if opening.least_confidence >= SURE:
            break
    if not openings:
        raise refusals[-1] if refusals else InputError("no_frames", "The video has no frames.")
    return openings


def _rank(opening: Opening) -> float:
    return opening.confidence * (opening.chip_confidence + 0.1)


def _confidence(reading: Reading) -> float:
    least = min(chance for part, chance in reading.confidence.items() if part != "chip")
    # A robot that every game has is more likely under a hand than absent, and so may the fifth be.
    absent = set(ROBOT_COLORS) - set(reading.robots)
    return least * 0.99 * LIKELY if absent & {*CHIP_COLORS, *reading.unsure} else least


def _has_moved_before(opening: Opening, frames: Frames) -> bool:
    if opening.time == 0:
        return False
    tracker = opening.tracker()
    absences: Counter[Color] = Counter()
    for time, image in frames:
        if time >= opening.time:
            break
        absences.update(_absent(opening.reading.robots, tracker.see(image, opening.time + time)))
    return any(count >= _PROOF_OF_MOVE for count in absences.values())


def _absent(robots: Robots, sighting: Sighting) -> Iterable[Color]:
    for robot, cell in robots.items():
        glimpses = [glimpse for glimpse in sighting.glimpses if glimpse.robot is robot]
        is_there = any(math.dist(glimpse[1:3], middle(cell)) < 0.6 + glimpse.spread for glimpse in glimpses)
        if not is_there and (not sighting.covers(cell) or any(glimpse.share > 0.4 for glimpse in glimpses)):
            yield robot
