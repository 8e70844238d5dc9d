"""One try in a recording, from reading the table to the verdict."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Protocol

import numpy as np

from engine.board import Face, Puzzle
from engine.errors import InputError
from engine.faces import FACES
from engine.judging import Sighting, TryJudge
from engine.moves import Reason
from engine.notation import goal_of, make_puzzle
from engine.pieces import Chip, Color
from engine.rules import Rules
from engine.verdict import Outcome, Verdict
from referee.files.tries import Doubt, RecordedTry
from vision.reading.table import SURE, Reading
from vision.tracking.opening import LIKELY, Opening, find_opening

_POSSIBLE = 0.2  # The chance of a chip that a legal way bears out. Few failed tries end on its target.
_CONCEIVABLE = 0.003  # The chance of a chip from which a try that ends on its target is not failed.
_AFTERMATH = 1.0  # Seconds past the verdict that an export holds, for a later judge that needs longer.


class Recording(Protocol):
    is_cut_short: bool

    def __iter__(self) -> Iterator[tuple[float, np.ndarray]]:
        """Times and pictures, from the start each time."""


def judge_video(
    video: Recording,
    rules: Rules,
    bid: int,
    *,
    chip: Chip | None = None,
    faces: Mapping[str, Face] = FACES,
    keep_sightings: bool = False,
) -> RecordedTry:
    """Watches until there is a verdict. Raises `InputError` if the board or the chip cannot be read."""
    opening = find_opening(video, faces, needs_chip=chip is None)
    reading = opening.reading
    likeliest = chip or reading.chip
    if likeliest is None:
        raise InputError("no_target", "No chip can be seen in the video. Name one with --target.")
    judge = TryJudge(_puzzle(reading, likeliest), rules, bid)
    sightings = tuple(_sightings(video, opening, judge, _AFTERMATH * keep_sightings))
    doubt = Doubt.END if video.is_cut_short and not judge.is_decided else None
    judge.finish(broken_off=doubt is not None)
    recorded = RecordedTry(judge.puzzle, rules, bid, sightings, judge.verdict(), doubt)
    if chip is None and judge.verdict().outcome is not Outcome.SUCCESS:
        recorded = _won_for_another_chip(recorded, reading) or recorded
    assert recorded.verdict is not None
    if recorded.verdict.outcome is Outcome.UNSURE or _is_sure_enough(opening, recorded.verdict, chip):
        return recorded
    recorded = replace(recorded, doubt=Doubt.START)
    return replace(recorded, verdict=recorded.judged())


def _sightings(video: Recording, opening: Opening, judge: TryJudge, aftermath: float) -> Iterator[Sighting]:
    """Each is shown to the judge. They end `aftermath` seconds after its verdict."""
    tracker, until = opening.tracker(), math.inf
    for time, image in video:
        if time >= opening.time:
            yield (sighting := tracker.see(image, time))
            if judge.is_decided or judge.see(sighting):
                until = min(until, time + aftermath)
            if time >= until:
                return


def _puzzle(reading: Reading, chip: Chip) -> Puzzle:
    return make_puzzle(reading.board, reading.robots, goal_of(reading.board, chip))


def _won_for_another_chip(recorded: RecordedTry, reading: Reading) -> RecordedTry | None:
    """The try as a success, if its way leads to the target of a chip that the one in the picture may be."""
    for _, chip in sorted(reading.board.targets):
        if chip != reading.chip and reading.chip_chances.get(chip, 0.0) >= _POSSIBLE:
            other = replace(recorded, puzzle=_puzzle(reading, chip))
            if (verdict := other.judged()).outcome is Outcome.SUCCESS:
                return replace(other, verdict=verdict)
    return None


def _is_sure_enough(opening: Opening, verdict: Verdict, named_chip: Chip | None) -> bool:
    """Legal moves that reach the target bear a reading out, whereas a misreading looks like a fault."""
    if verdict.outcome is Outcome.SUCCESS:
        return opening.confidence >= LIKELY and opening.chip_confidence >= _POSSIBLE
    return _is_position_sure(opening, verdict) and (named_chip is not None or _is_chip_sure(opening, verdict))


def _is_position_sure(opening: Opening, failure: Verdict) -> bool:
    """Whether the board and the robots were read surely enough. A few faults hang on one robot alone."""
    if failure.reason in (Reason.THROUGH_WALL, Reason.NOT_STRAIGHT) and failure.moves[-1].seen:
        parts = opening.reading.confidence
        return opening.confidence >= LIKELY and min(parts["board"], parts[failure.moves[-1].robot]) >= SURE
    return opening.confidence >= SURE


def _is_chip_sure(opening: Opening, failure: Verdict) -> bool:
    """Whether the chip was read surely enough, given that the moves may have won another."""
    reading = opening.reading
    others = {target.cell: target.chip for target in reading.board.targets if target.chip != reading.chip}
    reached = [
        (move, chip)
        for move in failure.moves
        if (chip := others.get(move.end)) and chip.color in (move.robot, Color.ANY)
    ]
    if any(
        move is failure.moves[-1] and reading.chip_chances.get(chip, 0) >= _CONCEIVABLE
        for move, chip in reached
    ):
        return False
    return opening.chip_confidence >= (
        SURE if reached else LIKELY * (failure.reason is Reason.DIRECT_ARRIVAL)
    )
