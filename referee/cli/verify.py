"""`referee verify`: judge a demonstration in a video, an exported try or a report."""

import argparse
import time
from collections import Counter
from pathlib import Path

from engine.errors import InputError
from engine.notation import verdict_json
from referee.api.judging import judge_file
from referee.api.reports import is_report, refuse_options, reports_in, verify_report
from referee.cli.output import add_json_flag, describe_verdict, draw_board, print_json, report_error
from referee.cli.puzzles import add_puzzle_flags
from referee.files.errors import writing
from referee.files.tries import SUFFIX, RecordedTry, write_try

_SENTENCES = {
    "agrees": "That agrees with the table.",
    "unsure": "That leaves it to the table.",
    "disagrees": "That DISAGREES with the table.",
    "no_ruling": "The report does not say what the table ruled.",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="+",
        metavar="VIDEO",
        help=f"a video of one try, an exported try ({SUFFIX}), a report (.zip), or a folder of reports",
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
            if is_report(name):
                status = _verify_reports(options, name) or status
                continue
            recorded, verdict = judge_file(
                name, options.bid, options.rules, options.target, keep_sightings=bool(options.export)
            )
            if options.export:
                _export(options.export, recorded)
        except InputError as error:
            status = report_error(options, "file", name, error)
            continue
        if options.json:
            milliseconds = round((time.perf_counter() - begun) * 1000, 1)
            print_json({"file": name, **verdict_json(verdict), "ms": milliseconds})
        else:
            puzzle = recorded.puzzle
            board = draw_board(puzzle.board, puzzle.robots, puzzle.goal)
            print(name, board, describe_verdict(verdict), sep="\n", flush=True)
    return status


def _export(path: Path, recorded: RecordedTry) -> None:
    if path.exists() and path.suffix.lower() != SUFFIX:
        raise InputError("file_exists", f"{path} exists and is not an exported try. Choose another name.")
    with writing(path, "try_not_written"):
        write_try(path, recorded)


def _verify_reports(options: argparse.Namespace, name: str) -> int:
    """Print a line for each report, and for people the totals of a folder. Returns the exit code."""
    status, totals, paths = 0, Counter[str](), reports_in(Path(name))
    refuse_options(options.bid, options.rules, options.target, options.export)
    for path in paths:
        begun = time.perf_counter()
        try:
            answer = verify_report(path)
        except InputError as error:
            status = report_error(options, "file", str(path), error)
            totals["refused"] += 1
            continue
        totals[answer["agreement"]] += 1
        if options.json:
            print_json({"file": str(path), **answer, "ms": round((time.perf_counter() - begun) * 1000, 1)})
        else:
            print(f"{path}: {answer['summary']} {_SENTENCES[answer['agreement']]}", flush=True)
    if paths != [Path(name)] and not options.json:
        print(
            f"Of {len(paths)}: {totals['agrees']} agree, {totals['unsure']} unsure, "
            f"{totals['disagrees']} disagree, {totals['no_ruling']} with no ruling, "
            f"{totals['refused']} refused"
        )
    return status
