"""A game at the simulated table with no threads and no waiting: time is the table's own."""

import math
from collections import deque
from collections.abc import Callable
from pathlib import Path

from engine.game import commands, events
from engine.game.session import Session
from engine.game.state import Game
from engine.game.transition import expectation, handle
from engine.notation import Json
from engine.phrases import Phrase
from referee.camera.frame_loop import FrameLoop
from referee.demo.player import Demo
from referee.replays.archive import ShowingArchive
from referee.replays.store import ReplayStore
from referee.workers import InlineWorker


class SimulatedEvening:
    """The simulated player, the frame loop and the engine, joined as a running table joins them."""

    def __init__(self, folder: Path, demo: Demo | None = None, session: Session | None = None) -> None:
        self.demo = demo or Demo(0, math.inf, by_itself=False)
        self.session = session or Session()
        store = ReplayStore(folder / "replays")
        self._archive = ShowingArchive(store, InlineWorker())
        self._queue: deque[events.Event] = deque()
        self._frames = FrameLoop(
            self.demo.camera,
            self._queue.append,
            folder,
            store,
            archive=self._archive,
            workers=InlineWorker,
            clock=self.clock,
        )
        self.said: list[str] = []
        self.demo.post = self._queue.append
        self._take(events.Started())

    @property
    def game(self) -> Game:
        return self.session.game

    def clock(self) -> float:
        return self.demo.table.time

    def ask(self, command: commands.Command) -> Json:
        return self._take(commands.Request(command))

    def run_until(self, is_done: Callable[[], object], seconds: float = 60) -> None:
        """Raises `TimeoutError` if the table has not got there in so many of its seconds."""
        deadline = self.clock() + seconds
        while not is_done():
            if self.clock() > deadline:
                raise TimeoutError(f"The game is stuck in {self.game.phase}.")
            self.step()

    def step(self) -> None:
        self._frames.step()
        self._take(events.Tick())
        while self._queue:
            self._take(self._queue.popleft())

    def _take(self, event: events.Event) -> Json:
        result = handle(self.session, event, self.clock())
        self.session = result.session
        self._frames.expect(expectation(self.session))
        self._archive.label(expectation(self.session).calls)
        self.said += [str(effect) for effect in result.effects if isinstance(effect, Phrase)]
        self.demo.follow(self.game)
        return result.answer
