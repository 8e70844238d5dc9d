"""Show that memory stays flat through a long evening at the simulated table (Linux).

    python -m benchmarks.memory [--hours 2] [--frame-rate 8]

The whole service runs on the table's clock, so an hour takes about two minutes. Each round has two minutes of
thinking, a minute of bidding, a failed try, a bump and a winning try. Exits with 1 if memory has grown.
"""

import argparse
import math
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import median

import cv2

from benchmarks.solver_memory import megabytes
from engine.game import commands
from engine.game.events import Tick
from engine.game.state import Game, Phase
from engine.game.transition import expectation
from referee.camera.frame_loop import FrameLoop
from referee.demo.player import NEXT_CHIP, WRONG, Demo
from referee.replays.archive import ShowingArchive
from referee.replays.store import ReplayStore
from referee.service import Service
from referee.settings import ServerOptions, Settings
from referee.workers import InlineWorker

ALLOWED_GROWTH = 10  # Megabytes from the evening's second quarter to its last. In the first, caches fill.


class Evening:
    """The frame loop and its workers run here, in step with the table. The rest has its usual threads."""

    def __init__(self, service: Service, demo: Demo, folder: Path) -> None:
        self._service, self._demo, self._random = service, demo, Random(0)
        store = ReplayStore(folder / "replays")
        self._archive = ShowingArchive(store, InlineWorker())
        self._frame_loop = FrameLoop(
            demo.camera,
            service.loop.post,
            folder,
            store,
            archive=self._archive,
            workers=InlineWorker,
            clock=lambda: demo.table.time,
        )
        self.samples: list[float] = []
        """The resident megabytes, each simulated minute."""
        self.verdicts: Counter[str] = Counter()
        self._players = [self._ask(commands.Join(name))["id"] for name in ("One", "Two")]

    @property
    def _game(self) -> Game:
        return self._service.loop.session.game

    def play_round(self) -> None:
        demo, random = self._demo, self._random
        if self._game.phase is Phase.FINISHED:
            demo.table.rebuild()
            self._ask(commands.NewGame())
        self._run(120, lambda: demo.describe()["message"])
        if not demo.describe()["moves"]:
            demo.act(NEXT_CHIP)
            self._run(10)
            return
        demo.table.point_at((random.randrange(16), random.randrange(16)))
        self._run(120)
        for extra, player in enumerate(random.sample(self._players, 2)):
            self._ask(commands.PlaceBid(player, demo.describe()["moves"] + extra))
        demo.act(WRONG)
        for number, due in enumerate(("failure", "success")):
            self._run(90, lambda number=number: self._outcomes()[number:])
            self.verdicts[f"{(self._outcomes()[number:] or ['stuck'])[0]} for a {due}"] += 1
            if (playing := self._game.open_round) and len(playing.tries) == number:
                self._ask(commands.Decide(due == "success"))
            demo.table.bump(random.uniform(-0.4, 0.4), random.uniform(-0.4, 0.4), random.uniform(-0.03, 0.03))
            demo.table.relight(*[random.uniform(0.7, 1.05)] * 3)
        self._run(1)

    def _outcomes(self) -> list[str]:
        played = self._game.rounds[-1]
        return [
            str(each.verdict.outcome) for each in (*played.tries, played.current) if each and each.verdict
        ]

    def _ask(self, command: commands.Command) -> dict:
        return self._service.submit(commands.Request(command))

    def _run(self, seconds: float, is_done: Callable[[], object] = lambda: False) -> None:
        table, loop = self._demo.table, self._service.loop
        end = table.time + seconds
        while table.time < end:
            session, second = loop.session, int(table.time)
            expected = expectation(session)
            self._frame_loop.expect(expected)
            self._archive.label(expected.calls)
            self._demo.follow(session.game)
            self._frame_loop.step()
            if int(table.time) > second:
                loop.post(Tick())
                self._service.state()
                if second % 30 == 0:
                    self._frame_loop.view_jpeg()
                if second % 60 == 0:
                    self.samples.append(megabytes("VmRSS"))
            if is_done():
                return


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--hours", type=float, default=2)
    parser.add_argument("--frame-rate", type=int, default=8)
    options = parser.parse_args()
    if options.hours < 0.1:
        parser.error("--hours must be at least 0.1")
    cv2.setNumThreads(1)
    demo = Demo(0, math.inf)
    demo.camera.frame_rate = options.frame_rate
    with tempfile.TemporaryDirectory() as name:
        settings = replace(Settings(), camera_source="none", server=ServerOptions(port=0, data=Path(name)))
        with Service(settings, clock=lambda: demo.table.time) as service:
            evening = Evening(service, demo, Path(name))
            while demo.table.time < options.hours * 3600:
                evening.play_round()
    samples = evening.samples
    quarters = [median(samples[len(samples) * k // 4 : len(samples) * (k + 1) // 4]) for k in range(4)]
    print(f"{demo.table.time / 60:.0f} simulated minutes; verdicts: {dict(evening.verdicts)}")
    print("Resident MB, median of each quarter:", ", ".join(f"{value:.0f}" for value in quarters))
    print(f"Peak {megabytes('VmHWM'):.0f} MB; growth {quarters[3] - quarters[1]:+.1f} MB")
    return int(quarters[3] - quarters[1] > ALLOWED_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
