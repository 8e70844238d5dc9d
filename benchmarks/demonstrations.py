"""Judge seeded demonstrations of every style, fault and hardship, rendered and put through real vision.

    python -m benchmarks.demonstrations [--count 1000] [--first-seed 100000] [--frame-rate 15] [--keep DIR]
    python -m benchmarks.demonstrations --unseen --count 100

Each is judged as `referee verify` judges a video: the board, the robots and the chip are read from it too.
Exits with 1 if any is wrong, or too few are decided.
"""

import argparse
import json
import math
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import cv2
import numpy as np

from engine.errors import InputError
from engine.judging import JUDGED_RATE
from hardware.cameras import FrameThinner
from referee.api.video_judging import judge_video
from referee.files.tries import SUFFIX, write_try
from simulation.demonstrations import Demonstration, random_demonstration
from tests.support.grading import RIGHT, UNSURE, WRONG, grade

_LONGEST_GAP = 3.0  # Seconds.


@dataclass
class Filmed:
    """Nothing says that a film with an `unseen` stretch, from one time to another, is incomplete."""

    demonstration: Demonstration
    unseen: tuple[float, float] = (0.0, 0.0)
    is_cut_short: bool = False

    def __iter__(self) -> Iterator[tuple[float, np.ndarray]]:
        start, end = self.unseen
        keeps = FrameThinner(JUDGED_RATE).keeps
        return (
            frame for frame in self.demonstration.frames() if not start < frame[0] < end and keeps(frame[0])
        )


def unseen_stretch(seed: int, shown: Demonstration) -> tuple[float, float]:
    """Every third film is cut off, and the others lose some frames, at any time of the play."""
    random = Random(seed)
    start = random.uniform(0.2, shown.times[-1][1])
    return start, math.inf if seed % 3 == 0 else start + random.uniform(0.1, _LONGEST_GAP)


def judge_seed(seed: int, options: argparse.Namespace) -> dict[str, Any]:
    fault = None if options.unseen else "by seed"
    shown = random_demonstration(seed, fps=options.frame_rate, fault=fault, hardships=not options.easy)
    row = {
        "seed": seed,
        "file": f"{seed}{SUFFIX}",
        "verdict": shown.outcome,
        "count": len(shown.plan.steps),
        "kinds": [f"style {shown.style}", f"fault {shown.plan.fault or 'none'}", *shown.disturbances],
    }
    film = Filmed(shown, unseen_stretch(seed, shown)) if options.unseen else Filmed(shown)
    try:
        recorded = judge_video(film, shown.rules, shown.bid, keep_sightings=bool(options.keep))
    except InputError as error:
        return row | {"grade": UNSURE, "named": False, "message": str(error)}
    if options.keep:
        write_try(options.keep / f"{seed}{SUFFIX}", recorded)
    verdict = recorded.verdict
    assert verdict is not None
    is_named = verdict.reason is shown.plan.reason
    return row | {"grade": grade(verdict, shown), "named": is_named, "message": str(verdict.message)}


def results(options: argparse.Namespace) -> Iterator[dict[str, Any]]:
    """Seeds that are in the kept folder's `truth.jsonl` are not judged again."""
    log = options.keep and options.keep / "truth.jsonl"
    lines = log.read_text().splitlines() if log and log.exists() else []
    done = {row["seed"]: row for row in map(json.loads, lines)}
    for seed in range(options.first_seed, options.first_seed + options.count):
        row = done.get(seed) or judge_seed(seed, options)
        if log and seed not in done:
            with log.open("a") as file:
                print(json.dumps(row), file=file)
        yield row


def tally(grades: Counter[str]) -> str:
    return f"{grades[RIGHT]:4} right {grades[UNSURE]:3} unsure {grades[WRONG]:3} wrong"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--first-seed", type=int, default=100_000)
    parser.add_argument("--frame-rate", type=float, default=15)
    parser.add_argument("--easy", action="store_true", help="leave out the hardships of real rooms")
    parser.add_argument("--unseen", action="store_true", help="legal tries, cut off or with frames missing")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="export each try into DIR, and resume there")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)

    totals: Counter[str] = Counter()
    kinds: defaultdict[str, Counter[str]] = defaultdict(Counter)
    named = 0
    for row in results(options):
        for grades in (totals, *(kinds[kind] for kind in row["kinds"])):
            grades[row["grade"]] += 1
        named += row["named"] and row["grade"] == RIGHT
        if row["grade"] == WRONG or (row["grade"] == UNSURE and not options.unseen):
            print(f"{row['grade']:6} {row['seed']} ({', '.join(row['kinds'])}): {row['message']}", flush=True)
        if totals.total() % 50 == 0:
            print("so far", tally(totals), flush=True)
    for kind, grades in sorted(kinds.items()):
        print(f"{kind:24} {tally(grades)}")
    print(f"{'all':24} {tally(totals)}; {named} of the right ones with the true reason")
    least = 0 if options.unseen else 0.99 if options.frame_rate >= 15 else 0.9
    return int(totals[WRONG] > 0 or totals[RIGHT] < least * options.count)


if __name__ == "__main__":
    sys.exit(main())
