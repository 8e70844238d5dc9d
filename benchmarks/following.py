"""Measure what following a try costs a frame of 1280 by 960, in CPU time on one core, decoding aside.

    python -m benchmarks.following [--count 20] [--clips ../shared/clips]

A frame is busy if a hand is in play in it. Exits with 1 if a busy frame costs tracker and judge together
over 6 ms on average, or the judge over 2.5 ms.
"""

import argparse
import json
import sys
import time
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from statistics import mean, quantiles

import cv2
import numpy as np

from engine.faces import FACES
from engine.judging import ShowingJudge
from engine.notation import goal_of, make_puzzle
from engine.rules import CLASSIC
from referee.files.videos import Video
from simulation.demonstrations import random_demonstration
from vision.tracking.opening import find_opening

Frames = Iterable[tuple[float, np.ndarray]]
_MADE_AHEAD = 60  # Frames.
_MOST_BUSY = 6.0  # Milliseconds.
_MOST_JUDGING = 2.5  # Milliseconds.


def made_ahead(frames: Frames) -> Iterator[tuple[float, np.ndarray]]:
    """A table's frames come from another process. Making each here would empty the tracker's caches."""
    frames = iter(frames)
    while batch := list(islice(frames, _MADE_AHEAD)):
        yield from batch


def measure(frames: Frames, costs: dict[str, list[float]]) -> None:
    frames = made_ahead(frames)
    opening = find_opening([next(frames)], FACES, needs_chip=True)
    reading = opening.reading
    goal = goal_of(reading.board, reading.chip or min(reading.board.targets).chip)
    tracker = opening.tracker()
    judge = ShowingJudge(make_puzzle(reading.board, reading.robots, goal), CLASSIC, "timed")
    for moment, image in frames:
        begun = time.thread_time()
        sighting = tracker.see(image, moment)
        tracked = time.thread_time()
        judge.see(sighting)
        if sighting.hands:
            costs["Tracker"].append(tracked - begun)
            costs["Judge"].append(time.thread_time() - tracked)


def sources(options: argparse.Namespace) -> Iterator[Frames]:
    if options.clips:
        lines = (options.clips / "truth.jsonl").read_text().splitlines()[: options.count]
        yield from (Video(options.clips / json.loads(line)["file"]) for line in lines)
    else:
        yield from (random_demonstration(seed).frames() for seed in range(options.count))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--count", type=int, default=20)
    parser.add_argument("--clips", type=Path, metavar="DIR", help="videos instead of simulated tries")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    costs: dict[str, list[float]] = {"Tracker": [], "Judge": []}
    for frames in sources(options):
        measure(frames, costs)
    for name, seconds in costs.items():
        high = quantiles(seconds, n=20)[-1]
        print(f"{name:8} mean {mean(seconds) * 1e3:.2f} ms, 95% under {high * 1e3:.2f} ms")
    tracking, judging = (mean(seconds) * 1e3 for seconds in costs.values())
    return int(tracking + judging > _MOST_BUSY or judging > _MOST_JUDGING)


if __name__ == "__main__":
    sys.exit(main())
