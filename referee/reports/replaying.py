"""Runs a report through today's vision and judge, and says whether they agree with the table."""

from collections.abc import Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple

import cv2
import numpy as np

from engine.board import Face
from engine.errors import InputError
from engine.faces import FACES
from engine.judging import Sighting, TryJudge
from engine.notation import Json, verdict_json
from engine.pieces import ROBOT_COLORS
from engine.verdict import Outcome, Verdict
from referee.reports.report import ReadingCase, Report, Ruling, ShowingCase, brief_reading_json
from vision.reading.table import read_table
from vision.tracking import Tracker
from vision.watching.survey import turned_to_fit


class Agreement(StrEnum):
    AGREES = "agrees"
    UNSURE = "unsure"
    DISAGREES = "disagrees"
    NO_RULING = "no_ruling"


class Replayed(NamedTuple):
    agreement: Agreement
    now: Json
    """The verdict or the reading, as `verify` or `read` prints it."""
    message: str


def replay_report(report: Report, faces: Mapping[str, Face] = FACES) -> Replayed:
    """Raises `InputError` if a picture cannot be decoded."""
    if isinstance(report.case, ReadingCase):
        return _read_again(report, report.case, faces)
    verdict = _judge_again(report, report.case)
    message = f"{verdict.outcome.capitalize()}. {verdict.message}"
    return Replayed(_agreement(verdict, report.case.ruled), verdict_json(verdict), message)


def tracked_again(report: Report, case: ShowingCase) -> Iterator[Sighting]:
    """What today's tracker sees in a report's frames."""
    shown, image = 0, _decoded(report, 0)
    tracker = Tracker(image, report.view, case.puzzle.robots, case.frames[0][0])
    for time, index in case.frames:
        if index != shown:
            shown, image = index, _decoded(report, index)
        yield tracker.see(image, time)


def _judge_again(report: Report, case: ShowingCase) -> Verdict:
    judge = TryJudge(case.puzzle, case.rules, case.bid, since=case.begun_at)
    any(map(judge.see, tracked_again(report, case)))
    judge.finish()
    return judge.verdict()


def _agreement(verdict: Verdict, ruled: Ruling) -> Agreement:
    if ruled.success is None:
        return Agreement.NO_RULING
    if verdict.outcome is Outcome.UNSURE:
        return Agreement.UNSURE
    moves = tuple((move.robot, move.direction) for move in verdict.moves)
    is_miscounted = ruled.success and ruled.moves is not None and moves != ruled.moves
    is_same = (verdict.outcome is Outcome.SUCCESS) == ruled.success and not is_miscounted
    return Agreement.AGREES if is_same else Agreement.DISAGREES


def _read_again(report: Report, case: ReadingCase, faces: Mapping[str, Face]) -> Replayed:
    image = _decoded(report, 0)
    try:
        reading = turned_to_fit(read_table(image, view=report.view, faces=faces), case.board, image, faces)
    except InputError as refusal:
        return Replayed(Agreement.UNSURE, {"unsure": ["board"]}, str(refusal))
    board, wanted = reading.board, case.board
    is_same = {str(robot): reading.robots.get(robot) == case.robots.get(robot) for robot in ROBOT_COLORS}
    is_same["chip"] = reading.chip == case.chip
    is_same["board"] = (board.walls, board.diagonals) == (wanted.walls, wanted.diagonals)
    wrong = sorted(part for part in is_same if not is_same[part] and part not in reading.unsure)
    now = brief_reading_json(reading)
    if wrong:
        return Replayed(Agreement.DISAGREES, now, f"Read differently: {', '.join(wrong)}.")
    if reading.unsure:
        return Replayed(Agreement.UNSURE, now, f"Unsure of: {', '.join(sorted(reading.unsure))}.")
    return Replayed(
        Agreement.AGREES, now, "The board, the robots and the chip are read as the table has them."
    )


def _decoded(report: Report, index: int) -> np.ndarray:
    flags = cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION
    image = cv2.imdecode(np.frombuffer(report.pictures[index], np.uint8), flags)
    if image is None:
        raise InputError("damaged_report", f"The report is damaged: picture {index} cannot be decoded.")
    return image
