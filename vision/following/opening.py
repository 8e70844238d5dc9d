"""Finds the start of a try in a recording, which may begin out of focus, or with a hand over the board."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from engine.board import Face
from engine.errors import InputError
from engine.judging import Sighting
from engine.pieces import CHIP_COLORS, Color, Robots
from vision.following.plan import Pixels, middle
from vision.following.tracker import Tracker
from vision.reading import SURE, Reading, read_table

Frames = Iterable[tuple[float, Pixels]]
"""Times and pictures. It is iterated more than once."""

_FIRST_INTERVAL = 0.25
_PATIENCE = 5.0
"""Seconds for which a better reading is awaited, once there is one at all."""
_LATEST_START = 30.0
_PROOF_OF_MOVE = 3
"""Frames that show a robot off its cell."""


class Opening(NamedTuple):
    time: float
    image: Pixels
    reading: Reading
    confidence: float
    """Of the least certain part that the try depends on."""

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
        latest = min(latest, time + _PATIENCE)
        opening = Opening(time, image, reading, _confidence(reading, needs_chip))
        if not openings or opening.confidence > openings[-1].confidence:
            openings.append(opening)
        if opening.confidence >= SURE:
            break
    if not openings:
        raise refusals[-1] if refusals else InputError("no_frames", "The video has no frames.")
    return openings


def _confidence(reading: Reading, needs_chip: bool) -> float:
    least = min(chance for part, chance in reading.confidence.items() if needs_chip or part != "chip")
    # A piece that every game has is more likely under a hand than absent.
    is_complete = set(CHIP_COLORS) <= set(reading.robots) and (reading.chip or not needs_chip)
    return least if is_complete else 0.6 * least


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
