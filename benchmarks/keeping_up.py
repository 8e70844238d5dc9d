"""Run the camera's side in real time, with each part slowed to ten times its processor time, as on a Pi 4.

    python -m benchmarks.keeping_up [--slowdown 10] [--hover 600] [--frame-rate 30] [--idle 60]

The frame loop and every worker sleep after each task, for nine times the processor time that it took. So each
has a core of its own, and waiting for the global lock is not slowed. Frames are 1280 by 960. A way is shown
and put back, a hand hovers, and the way is shown again. First an idle table is measured, at full speed.
Exits with 1 if a target is missed.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from engine.board import Puzzle
from engine.game.events import CameraEvent, ShowingSeen, TableSeen
from engine.game.expectation import Expectation, Watch
from engine.judging import Sighting
from engine.rules import CLASSIC
from engine.showings import End, Showing
from engine.verdict import Outcome
from hardware.cameras import CameraState, CameraStatus, Frame
from referee.camera.frame_loop import FrameLoop
from referee.replays.archive import ShowingArchive
from referee.replays.store import ReplayStore
from referee.workers import start_worker
from simulation.plans import Plan, right_plan
from simulation.table import SimulatedTable

LEAST_FRAME_RATE = 15.0  # Frames a second that reach the judge.
MOST_DELAY = 1.5  # Seconds from the last move to the verdict.
MOST_STOPPING = 5.0  # Seconds.
MOST_IDLE = 1.0  # Milliseconds of processor time for each frame of the camera.

Images = Sequence[np.ndarray]


def slowly(slowdown: float, task: Callable[..., Any], *args: Any) -> Any:
    begun = time.thread_time()
    try:
        return task(*args)
    finally:
        time.sleep((slowdown - 1) * (time.thread_time() - begun))


class SlowWorker(Executor):
    def __init__(self, job: str, slowdown: float) -> None:
        self.worker, self._slowdown = start_worker(job), slowdown
        self.sighting_times: list[float] = []

    def submit(self, task: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        if args and isinstance(args[-1], list):
            self.sighting_times += [each.time for each in args[-1] if isinstance(each, Sighting)]
        return self.worker.submit(slowly, self._slowdown, task, *args)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self.worker.shutdown(wait)


class Projector:
    """A camera that plays pictures in real time, and stays on the last. Frames taken late are lost."""

    status = CameraStatus(CameraState.LIVE)

    def __init__(self, first: np.ndarray, frame_rate: int, picture_rate: float) -> None:
        self._frame_rate, self._picture_rate = frame_rate, picture_rate
        self._film, self._number = (0.0, [first]), 0

    def play(self, images: Images) -> float:
        """Returns when they have been shown, with the time of the first."""
        begun = time.monotonic()
        self._film = begun, list(images)
        time.sleep(len(images) / self._picture_rate)
        return begun

    def next_frame(self, timeout: float) -> Frame | None:
        wait = (self._number + 1) / self._frame_rate - time.monotonic()
        time.sleep(min(max(wait, 0), timeout))
        if wait > timeout:
            return None
        self._number = max(self._number + 1, int(time.monotonic() * self._frame_rate))
        now, (begun, images) = self._number / self._frame_rate, self._film
        index = min(max(0, int((now - begun) * self._picture_rate)), len(images) - 1)
        return Frame(images[index].copy(), now)  # A real camera's frames are copied out of shared memory.

    def close(self) -> None:
        """There is no device to release."""


@dataclass
class Run:
    camera: Projector
    workers: dict[str, SlowWorker] = field(default_factory=dict)
    events: list[tuple[float, CameraEvent]] = field(default_factory=list)
    was_slow: bool = False
    stopping_seconds: float = 0.0

    def processor_seconds(self) -> float:
        children = (self.workers[job].worker.submit(time.process_time) for job in ("tracking", "judging"))
        return sum(child.result() for child in children) + time.process_time()

    def success_since(self, begun: float) -> tuple[float, Showing] | None:
        showings = ((at, e.showing) for at, e in self.events if at > begun and isinstance(e, ShowingSeen))
        ended = ((at, s) for at, s in showings if s.end is End.TARGET)
        return next(((at, s) for at, s in ended if s.verdict and s.verdict.outcome is Outcome.SUCCESS), None)


@contextmanager
def running(camera: Projector, watch: Watch, slowdown: float) -> Iterator[Run]:
    run = Run(camera)

    def start(job: str) -> Executor:
        return run.workers.setdefault(job, SlowWorker(job, slowdown))

    def report(event: CameraEvent) -> None:
        run.events.append((time.monotonic(), event))
        run.was_slow |= loop.is_slow

    with tempfile.TemporaryDirectory() as folder:
        store = ReplayStore(Path(folder))
        archive = ShowingArchive(store, start("replays"))
        loop = FrameLoop(camera, report, Path(folder), store, archive=archive, workers=start)
        step = loop.step
        loop.step = lambda timeout=0: slowly(slowdown, step, timeout)  # type: ignore[method-assign]
        loop.expect(Expectation(board=watch.puzzle.board, watch=watch))
        loop.start()
        try:
            while not any(isinstance(event, TableSeen) for _, event in run.events):
                time.sleep(0.1)
            time.sleep(2 + slowdown / 2)  # The children start.
            yield run
        finally:
            begun = time.monotonic()
            loop.stop()
            archive.close()
            run.stopping_seconds = time.monotonic() - begun


def a_round(table: SimulatedTable) -> tuple[Watch, Plan]:
    for _, chip in sorted(table.board.targets):
        goal = table.board.goal(chip)
        puzzle = goal and Puzzle(table.board, dict(table.robots), goal)
        if puzzle and (plan := right_plan(puzzle, CLASSIC)) and 4 <= plan.bid <= 7:
            return Watch("r1", 1, puzzle, CLASSIC), plan
    raise SystemExit("This seed's table has no way of four to seven moves.")


def filmed(table: SimulatedTable, rate: float, seconds_more: float) -> list[np.ndarray]:
    return [table.frame(at) for at in np.arange(table.time, table.busy_until + seconds_more, 1 / rate)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--slowdown", type=float, default=10)
    parser.add_argument("--hover", type=float, default=600, metavar="SECONDS")
    parser.add_argument("--idle", type=float, default=60, metavar="SECONDS")
    parser.add_argument("--frame-rate", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    cv2.setNumThreads(1)
    rate = options.frame_rate
    table = SimulatedTable(options.seed)
    watch, plan = a_round(table)
    still, shown_at = filmed(table, rate, 1), table.time
    table.demonstrate(plan.steps, "hover")
    last_move = table.timeline.tracks[plan.steps[-1].robot].motion.end - shown_at
    way = filmed(table, rate, 0.3)
    table.put_back()
    putting_back = filmed(table, rate, 0.3)
    table.point_at((3, 4), (12, 3), (11, 12), (4, 11))
    pointing, second = filmed(table, rate, 0.3), round(rate)
    to_and_fro = pointing[second:-second] + pointing[-second:second:-1]
    laps = round(options.hover * rate / len(to_and_fro))
    hovering = pointing[:second] + to_and_fro * laps + pointing[second:]

    is_met = True
    if options.idle:
        with running(Projector(still[0], options.frame_rate, rate), watch, 1) as run:
            before = run.processor_seconds()
            run.camera.play(list(islice(cycle(still), round(options.idle * rate))))
            idle = (run.processor_seconds() - before) * 1000 / (options.idle * options.frame_rate)
        print(f"An idle table: {idle:.2f} ms a frame, in all processes", flush=True)
        is_met = idle < MOST_IDLE
    with running(Projector(still[0], options.frame_rate, rate), watch, options.slowdown) as run:
        for name, lead_in in (("At once", []), (f"After {options.hover:.0f} s of hovering", hovering)):
            first = run.camera.play(lead_in + way)
            begun, seconds = first + len(lead_in) / rate, len(lead_in + way) / rate
            time.sleep(2 * MOST_DELAY)
            judged = [at for at in run.workers["judging"].sighting_times if first <= at < first + seconds]
            followed = round((len(judged) - 1) / (judged[-1] - judged[0]), 1) if len(judged) > 1 else 0
            success = run.success_since(begun)
            delay = success[0] - begun - last_move if success and len(success[1].moves) == plan.bid else None
            verdict = (
                "no right verdict" if delay is None else f"the verdict {delay:.2f} s after the last move"
            )
            print(f"{name}: {followed} frames a second judged, and {verdict}", flush=True)
            is_met &= followed >= LEAST_FRAME_RATE and delay is not None and delay <= MOST_DELAY
            run.camera.play(putting_back)
    print(f"Said that it was too slow: {run.was_slow}. Stopped in {run.stopping_seconds:.1f} s")
    return int(not is_met or run.stopping_seconds > MOST_STOPPING)


if __name__ == "__main__":
    sys.exit(main())
