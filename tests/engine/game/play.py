"""A game driven by hand, with a clock that only moves when it is told to."""

from dataclasses import replace

import pytest

from engine import reasons
from engine.errors import RefereeError
from engine.game import commands, events
from engine.game.draft import Cue
from engine.game.session import Session
from engine.game.timers import next_alarm
from engine.game.transition import expectation, handle
from engine.game.view import view
from engine.notation import read_chip, read_pushes, read_robots
from engine.sightings import TableSeen
from tests.boards import catalogue_board

BOARD = catalogue_board(["1A", "2A", "3A", "4A"])
START = read_robots({"red": "A1", "green": "P1", "blue": "P16", "yellow": "A16"})
CHIP = "red-square"
OTHER_CHIP = "blue-square"
WAY = "red down, red right, red up"
END = {"red": "N2"}


class Play:
    def __init__(self, *names, **settings):
        self.session, self.now, self.effects, self.steps = Session(), 1000.0, [], []
        if settings:
            self.do(commands.SetOptions, settings=settings)
        self.ids = {name: self.do(commands.Join, name=name)["id"] for name in names}

    @property
    def state(self):
        return view(self.session, self.now)

    @property
    def game(self):
        return self.session.game

    @property
    def phase(self):
        return self.game.phase

    @property
    def order(self):
        return [(self.game.player(bid["player"]).name, bid["moves"]) for bid in self.state["bids"]]

    @property
    def chips(self):
        return {player["name"]: player["chips"] for player in self.state["players"]}

    @property
    def turn(self):
        return self.game.player(self.game.current_try.player).name

    @property
    def notices(self):
        return [notice["code"] for notice in self.state["notices"]]

    def sounds(self):
        """Those since the last call."""
        cues, self.effects = [str(effect) for effect in self.effects if isinstance(effect, Cue)], []
        return cues

    def send(self, event):
        result = handle(self.session, event, self.now)
        self.session = result.session
        self.effects += result.effects
        self.steps += [result.step] if result.step else []
        return result.answer

    def do(self, kind, **body):
        body = {k: self.ids.get(v, v) if k in ("player", "by") else v for k, v in body.items()}
        return self.send(commands.read_request(kind, body))

    def refused(self, kind, **body):
        with pytest.raises(RefereeError) as refusal:
            self.do(kind, **body)
        assert str(refusal.value).endswith((".", "?"))
        return refusal.value.code

    def wait(self, seconds):
        until = self.now + seconds
        while (alarm := next_alarm(self.session)) is not None and alarm <= until:
            self.now = max(self.now, alarm + 1e-9)
            self.send(events.Tick())
        self.now = max(self.now, until)
        self.send(events.Tick())

    def start(self, chip=CHIP):
        self.do(commands.StartRound, target=chip)
        return self

    def bid(self, name, moves, **flags):
        self.do(commands.PlaceBid, player=name, moves=moves, **flags)

    def bids(self, **bids):
        """Bid in this order, and let the hourglass run out."""
        for name, moves in bids.items():
            self.bid(name, moves)
        self.wait(self.game.options.hourglass_seconds)
        return self

    def win(self, name, times=1):
        for _ in range(times):
            self.start(str(self.game.pile[0])).bids(**{name: 5}).do(commands.Decide, success=True)

    def see(self, chip=None, *, unsure=(), board=BOARD, base=START, **moved):
        robots = {**base, **read_robots({name: cell for name, cell in moved.items() if cell})}
        robots = {robot: cell for robot, cell in robots.items() if moved.get(robot, True)}
        self.send(TableSeen(board, robots, chip and read_chip(chip), frozenset(unsure)))
        return self

    def show(self, moves, **verdict):
        """The camera follows these moves, from the start of the try."""
        attempt = expectation(self.session).attempt
        progress = reasons.judge_pushes(
            attempt.puzzle, attempt.rules, attempt.bid, read_pushes(moves), ended=False
        )
        if verdict:
            progress = replace(progress, verdict=replace(reasons.gave_up(progress.moves), **verdict))
        self.send(events.TryFollowed(attempt.id, progress))
