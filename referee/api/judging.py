"""Judging typed moves, a video or an exported try."""

from dataclasses import replace
from pathlib import Path

from engine.board import Puzzle
from engine.errors import InputError
from engine.game.requests import read_bid
from engine.notation import Json, goal_of, make_puzzle, read_chip, read_pushes, verdict_json
from engine.pieces import Chip
from engine.pushes import judge_pushes
from engine.reasons import in_doubt
from engine.rules import CLASSIC, Rules
from engine.verdict import Verdict
from referee.api.reports import is_report, refuse_options, verify_report
from referee.files.puzzles import named_rules, puzzle_and_doubts
from referee.files.tries import RecordedTry, is_try_file, read_try


def check(puzzle: Json, moves: str, *, bid: int, rules: str = "classic", target: object = None) -> Json:
    """The verdict on moves such as "red up, blue left"."""
    position, unsure = puzzle_and_doubts(puzzle, target)
    return verdict_json(judge_typed(position, named_rules(rules), bid, moves, unsure))


def verify(
    video: str | Path, *, bid: int | None = None, rules: str | None = None, target: object = None
) -> Json:
    """The verdict on a video of one try. An exported try or a report brings its own bid and rules."""
    if is_report(video) and not Path(video).is_dir():
        refuse_options(bid, rules, target)
        return verify_report(video)
    return verdict_json(judge_file(str(video), bid, rules, target)[1])


def judge_typed(puzzle: Puzzle, rules: Rules, bid: int, moves: str, unsure: tuple[str, ...]) -> Verdict:
    verdict = judge_pushes(puzzle, rules, read_bid(bid), read_pushes(moves))
    return in_doubt(verdict) if unsure else verdict


def judge_file(
    name: str, bid: int | None, rules: str | None, target: object, *, keep_sightings: bool = False
) -> tuple[RecordedTry, Verdict]:
    given = (
        None if bid is None else read_bid(bid),
        named_rules(rules) if rules else None,
        None if target is None else read_chip(target),
    )
    recorded = _replay(name, *given) if is_try_file(name) else _watch(name, *given, keep_sightings)
    assert recorded.verdict is not None
    return recorded, recorded.verdict


def _replay(name: str, bid: int | None, rules: Rules | None, chip: Chip | None) -> RecordedTry:
    recorded = read_try(name)
    recorded = replace(recorded, bid=bid or recorded.bid, rules=rules or recorded.rules)
    if chip:
        board, robots = recorded.puzzle.board, recorded.puzzle.robots
        recorded = replace(recorded, puzzle=make_puzzle(board, robots, goal_of(board, chip)))
    return replace(recorded, verdict=recorded.judged())


def _watch(
    name: str, bid: int | None, rules: Rules | None, chip: Chip | None, keep_sightings: bool
) -> RecordedTry:
    # Imported here, so that an exported try does not wait for OpenCV.
    from referee.api.video_judging import judge_video
    from referee.files.faces import load_faces
    from referee.files.videos import Video
    from referee.settings import load_settings

    video = Video(name)
    if bid is None:
        raise InputError("no_bid", "Say how many moves were bid, with --bid.")
    faces = load_faces(load_settings().server.data)
    return judge_video(video, rules or CLASSIC, bid, chip=chip, faces=faces, keep_sightings=keep_sightings)
