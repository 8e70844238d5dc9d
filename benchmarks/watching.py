"""Measure whether what the watcher reports is true.

    python -m benchmarks.watching [--demonstrations 40] [--clips ../shared/clips]

The watcher is shown demonstrations with all their disturbances. A report is wrong if it is sure of a chip or
a robot that is not so at that time; the last report must have the final position, with nothing unsure.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np

from engine.notation import chip_json, robots_json
from engine.sightings import TableSeen
from referee.files.videos import Video
from referee.workers import InlineWorker
from simulation.demonstrations import random_demonstration
from vision.watching import Watcher

Frames = Iterable[tuple[float, np.ndarray]]
_FRAME_RATE = 10
_LINGERING = 1.0  # Seconds for which the last frame is held.


def _is_wrong(seen: TableSeen, truth: dict, now: float) -> bool:
    cells = {
        **truth["robots"],
        **{move["robot"]: move["to"] for move in truth["moves"] if move["start"] < now},
    }
    read = robots_json(seen.robots)
    wrong = {robot for robot in cells.keys() | read.keys() if cells.get(robot) != read.get(robot)}
    wrong |= {"chip"} if chip_json(seen.chip) != truth["chip"] else set()
    wrong |= {"board"} if list(seen.board.sections) != truth["sections"] else set()
    return bool(wrong - seen.unsure)


def watch(name: str, frames: Frames, truth: dict) -> Counter[str]:
    watcher, reports = Watcher(InlineWorker()), []
    for now, image in frames:
        reports += [(now, seen) for seen in watcher.see(image, now)]
    for later in now + np.arange(1, _LINGERING * _FRAME_RATE) / _FRAME_RATE:
        reports += [(later, seen) for seen in watcher.see(image, later)]
    wrong = sum(_is_wrong(seen, truth, at) for at, seen in reports)
    last = [seen for at, seen in reports[-1:] if at > truth["moves"][-1]["end"]]
    ending = "not read" if not last else "unsure" if last[0].unsure else "sure"
    if wrong or ending != "sure":
        print(f"  {name}: {wrong} wrong; the end is {ending}", *(sorted(last[0].unsure) if last else ()))
    return Counter({"films": 1, "reports": len(reports), "wrong reports": wrong, f"ends {ending}": 1})


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--demonstrations", type=int, default=40)
    parser.add_argument("--clips", type=Path, help="a folder of videos with a truth.jsonl")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    totals: Counter[str] = Counter()
    for seed in range(options.demonstrations):
        demonstration = random_demonstration(seed, fps=_FRAME_RATE)
        totals.update(watch(f"seed {seed}", demonstration.frames(), demonstration.truth))
    print("Simulated:", dict(totals))
    if options.clips:
        totals = Counter()
        for truth in map(json.loads, (options.clips / "truth.jsonl").read_text().splitlines()):
            totals.update(watch(truth["file"], Video(options.clips / truth["file"]), truth))
        print("Clips:", dict(totals))


if __name__ == "__main__":
    main()
