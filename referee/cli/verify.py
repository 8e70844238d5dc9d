"""`referee verify`: judge a demonstration in a video, or in an exported try."""

import argparse
import time
from dataclasses import replace
from pathlib import Path

from engine.board import Puzzle
from engine.errors import InputError
from engine.game.commands import read_bid
from engine.notation import goal_of, make_puzzle, read_chip, verdict_json
from engine.rules import CLASSIC, PRESETS
from engine.verdict import Verdict
from referee.cli.output import add_json_flag, describe_verdict, draw_board, print_json, report_error
from referee.puzzle_files import add_puzzle_flags
from referee.try_file import SUFFIX, RecordedTry, is_try_file, read_try, write_try


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="VIDEO", help=f"a video of one try, or an exported try ({SUFFIX})"
    )
    parser.add_argument("--bid", type=int, metavar="N", help="the most moves allowed; a video needs it")
    add_puzzle_flags(parser)
    # An exported try brings its own rules.
    parser.set_defaults(rules=None)
    parser.add_argument("--export", type=Path, metavar="FILE", help="also write the try, without pictures")
    add_json_flag(parser)


def run(options: argparse.Namespace) -> int:
    if options.export and len(options.files) > 1:
        raise InputError("too_many_videos", "--export takes one video.")
    status = 0
    for name in options.files:
        begun = time.perf_counter()
        try:
            puzzle, verdict = _verify(name, options)
        except InputError as error:
            status = report_error(options, "file", name, error)
            continue
        if options.json:
            milliseconds = round((time.perf_counter() - begun) * 1000, 1)
            print_json({"file": name, **verdict_json(verdict), "ms": milliseconds})
        else:
            board = draw_board(puzzle.board, puzzle.robots, puzzle.goal)
            print(name, board, describe_verdict(verdict), sep="\n", flush=True)
    return status


def _verify(name: str, options: argparse.Namespace) -> tuple[Puzzle, Verdict]:
    recorded = _replay(name, options) if is_try_file(name) else _watch(name, options)
    assert recorded.verdict is not None
    if options.export:
        _export(options.export, recorded)
    return recorded.puzzle, recorded.verdict


def _replay(name: str, options: argparse.Namespace) -> RecordedTry:
    recorded = read_try(name)
    if options.bid is not None:
        recorded = replace(recorded, bid=read_bid(options.bid))
    if options.rules:
        recorded = replace(recorded, rules=PRESETS[options.rules])
    if options.target is not None:
        chip = read_chip(options.target)
        board, robots = recorded.puzzle.board, recorded.puzzle.robots
        recorded = replace(recorded, puzzle=make_puzzle(board, robots, goal_of(board, chip)))
    return replace(recorded, verdict=recorded.judged())


def _watch(name: str, options: argparse.Namespace) -> RecordedTry:
    # Imported here, so that an exported try does not wait for OpenCV.
    from referee.saved_faces import load_faces
    from referee.settings import load_settings
    from referee.video_judging import judge_video
    from referee.videos import Video

    video = Video(name)
    if options.bid is None:
        raise InputError("no_bid", "Say how many moves were bid, with --bid.")
    rules = PRESETS[options.rules] if options.rules else CLASSIC
    faces = load_faces(load_settings().server.data)
    bid, chip = read_bid(options.bid), None if options.target is None else read_chip(options.target)
    return judge_video(video, rules, bid, chip=chip, faces=faces, keep_sightings=bool(options.export))


def _export(path: Path, recorded: RecordedTry) -> None:
    if path.exists() and path.suffix.lower() != SUFFIX:
        raise InputError("file_exists", f"{path} exists and is not an exported try. Choose another name.")
    try:
        write_try(path, recorded)
    except OSError as error:
        raise InputError(
            "try_not_written", f"The try cannot be written to {path}: {error.strerror}."
        ) from error
