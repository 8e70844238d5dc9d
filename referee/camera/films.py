"""Judges an uploaded film of one try, for a table that has no live camera."""

from __future__ import annotations

import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from engine.board import Face
from engine.errors import FaultError, InputError, RefusedError
from engine.game.expectation import Watch
from engine.judging import TryJudge
from engine.phrases import Phrase, say
from engine.showings import End
from referee.files.videos import Video
from referee.replays.archive import RecordedShowing
from referee.replays.recorder import ShowingRecorder
from referee.workers import ChildWorker, InlineWorker, WorkerError
from vision.reading.table import read_table
from vision.tracking import Tracker
from vision.tracking.opening import find_opening
from vision.watching import Snapshot
from vision.watching.survey import shares_walls, turned_to_fit

MOST_SECONDS = 300.0  # That judging a film may take.

_UNREADABLE = say("That film cannot be used. Film one try, of at most a few minutes, and send it again.")
_TOO_LARGE = say("That film is too large. Film only the try, at a lower quality.")


class FilmJudge:
    """One film at a time, in a child process that gives all its memory back."""

    def __init__(self, data_folder: Path) -> None:
        # Not in the temporary folder, which may be in memory. The next film replaces what a power cut left.
        self._path = data_folder / "upload.part"
        self._worker: ChildWorker | None = None

    def judge(
        self, film: BinaryIO, watch: Watch, showing_id: str, faces: Mapping[str, Face]
    ) -> RecordedShowing:
        """Times in the result are the film's. Raises `InputError` if it shows no try of this round."""
        try:
            self._save(film)
            self._worker = worker = ChildWorker("film", MOST_SECONDS)
            try:
                result = worker.submit(_judge_or_refuse, self._path, watch, showing_id, dict(faces)).result()
            except WorkerError as error:
                raise FaultError("film_not_judged", _UNREADABLE) from error
            finally:
                worker.shutdown()
        finally:
            self._path.unlink(missing_ok=True)
        if isinstance(result, tuple):
            raise InputError(*result)
        return result

    def stop(self) -> None:
        if self._worker:
            self._worker.shutdown()

    def _save(self, film: BinaryIO) -> None:
        try:
            with self._path.open("wb") as file:
                shutil.copyfileobj(film, file)
        except OSError as error:
            raise RefusedError(
                "disk_full", say("The disk is full or read-only, so no film can be taken.")
            ) from error


def _judge_or_refuse(
    path: Path, watch: Watch, showing_id: str, faces: Mapping[str, Face]
) -> RecordedShowing | tuple[str, Phrase]:
    try:
        video = Video(path)
    except InputError as error:
        return error.code, _TOO_LARGE if error.code == "video_too_large" else _UNREADABLE
    try:
        return judge_film(video, watch, showing_id, faces)
    except InputError as error:
        return error.code, error.phrase


def judge_film(video: Video, watch: Watch, showing_id: str, faces: Mapping[str, Face]) -> RecordedShowing:
    """The round says where the robots start and where the target is, so the chip need not be in the film."""
    puzzle, start = watch.puzzle, _start_of(video, watch, faces)
    tracker = Tracker(start.image, start.view, puzzle.robots, start.time)
    judge, records = TryJudge(puzzle, watch.rules, None), list[RecordedShowing]()
    recorder = ShowingRecorder(InlineWorker(), records.append)
    recorder.start(start)
    time, known = start.time, judge.showing
    for time, image in video:
        if time >= start.time:
            sighting = tracker.see(image, time)
            recorder.add_frame(sighting, tracker.view, image)
            if judge.see(sighting):
                break
            if judge.showing != known:
                known = judge.showing
                recorder.update(watch, replace(known, id=showing_id))
                records.clear()
    else:
        judge.finish(broken_off=video.is_cut_short)
    if not judge.showing.id:
        raise InputError("no_moves", say("No move can be seen in that film."))
    ended = replace(judge.showing, id=showing_id, end=judge.showing.end or End.CUT, ended_at=time)
    recorder.update(watch, ended, is_broken_off=video.is_cut_short)
    return records[-1]


def _start_of(video: Video, watch: Watch, faces: Mapping[str, Face]) -> Snapshot:
    puzzle, opening = watch.puzzle, find_opening(video, faces, needs_chip=False)
    # The opening names cells as a mirrored film shows them.
    reading = read_table(opening.image, faces=faces) if opening.reading.mirrored else opening.reading
    reading = turned_to_fit(reading, puzzle.board, opening.image, faces)
    if not shares_walls(reading.board, puzzle.board):
        raise InputError("other_board", say("That film does not show the board of this round."))
    astray = (robot for robot, cell in puzzle.robots.items() if reading.robots.get(robot) != cell)
    if not opening.confidence or any(robot not in reading.unsure for robot in astray):
        message = say("The film must begin with all robots on their starts, and no hand over the board.")
        raise InputError("not_at_start", message)
    return Snapshot(opening.image, reading.view, opening.time)
