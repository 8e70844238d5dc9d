"""Judges an uploaded film of one try, for a table that has no live camera."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from engine.board import Face
from engine.errors import InputError
from engine.game.expectation import Watch
from engine.judging import TryJudge
from engine.phrases import say
from engine.showings import End
from referee.files.videos import Video
from referee.replays.archive import RecordedShowing
from referee.replays.recorder import ShowingRecorder
from referee.workers import InlineWorker
from vision.reading.table import read_table
from vision.tracking import Tracker
from vision.tracking.opening import find_opening
from vision.watching import Snapshot
from vision.watching.survey import shares_walls, turned_to_fit

UNUSABLE_FILM = say("That film cannot be used. Film one try, of at most a few minutes, and send it again.")
_TOO_LARGE = say("That film is too large. Film only the try, at a lower quality.")


def judge_or_refuse(
    path: Path, watch: Watch, showing_id: str, faces: Mapping[str, Face]
) -> RecordedShowing | InputError:
    """Times in the result are the film's. A refusal is returned, since a child process cannot raise it."""
    try:
        video = Video(path)
    except InputError as error:
        return InputError(error.code, _TOO_LARGE if error.code == "video_too_large" else UNUSABLE_FILM)
    try:
        return _judge(video, watch, showing_id, faces)
    except InputError as error:
        return error


def _judge(video: Video, watch: Watch, showing_id: str, faces: Mapping[str, Face]) -> RecordedShowing:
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
