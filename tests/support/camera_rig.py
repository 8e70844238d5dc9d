"""The camera's side alone, over a simulated table, with no threads and on the table's time."""

import math
from random import Random

from engine.board import Puzzle
from engine.game.events import ShowingSeen
from engine.game.expectation import Expectation, Watch
from engine.rules import CLASSIC
from referee.camera.frame_loop import FrameLoop
from referee.demo.camera import SimulatedCamera
from referee.replays.archive import ShowingArchive
from referee.replays.store import ReplayStore
from referee.workers import InlineWorker
from simulation.plans import right_plan
from simulation.table import SimulatedTable, ideal_setting

SIZE = (1024, 768)


def small_table():
    return SimulatedTable(0, ideal_setting(Random(0), SIZE))


def easy_round(table):
    """A watch whose target takes two to four moves, and those moves."""
    board, robots = table.board, dict(table.robots)
    for _, chip in sorted(board.targets):
        puzzle = Puzzle(board, robots, board.goal(chip))
        if (plan := right_plan(puzzle, CLASSIC)) and 2 <= plan.bid <= 4:
            return Watch("r1", 1, puzzle, CLASSIC), plan
    raise AssertionError("This table has no short way.")


class Rig:
    def __init__(self, folder, **options):
        self.table = small_table()
        self.camera = SimulatedCamera(self.table, math.inf)
        self.folder, self.events, self.store = folder, [], ReplayStore(folder / "replays")
        self.archive = ShowingArchive(self.store, InlineWorker())
        options = {
            "workers": InlineWorker,
            "clock": lambda: self.table.time,
            "archive": self.archive,
            **options,
        }
        self.frame_loop = FrameLoop(self.camera, self.events.append, folder, self.store, **options)

    def run(self, seconds):
        for _ in range(round(seconds * self.camera.frame_rate)):
            self.frame_loop.step()

    def run_until_at_rest(self):
        self.run(self.table.busy_until - self.table.time + 1)

    def watch(self, watch):
        self.frame_loop.expect(Expectation(board=self.table.board, watch=watch))

    def told(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def showings(self):
        """Each as it was last reported."""
        return list({event.showing.id: event.showing for event in self.told(ShowingSeen)}.values())
