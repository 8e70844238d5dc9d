"""What the players of one round mean to do: who bids what, who types it, and who shows which way."""

from __future__ import annotations

from dataclasses import dataclass, replace
from random import Random

from engine.board import Puzzle
from engine.rules import Rules
from simulation.plans import Step, try_to_plan
from simulation.seating import Seating

KINDS = {
    "win": 50,  # The lowest bidder shows a legal way.
    "fail-then-win": 22,  # One or two fail first.
    "all-fail": 5,
    "restart": 7,  # The lowest bidder gives up and shows again, and the table allows that or not.
    "out-of-turn": 6,  # The second bidder shows first, and wins.
    "no-bid": 3,  # In this and the next two, the next chip is turned up before the round is played out.
    "no-showing": 3,
    "broken-off": 4,
}
"""With the weight of each."""
_TYPING = {1.0: 50, 0.0: 25, 0.5: 25}
"""The chance that a bid is typed, with the weight of such rounds."""
_FAULTS = {"gave-up": 5, "stopped-short": 1, "through-wall": 1, "through-robot": 1, "over-bid": 2}


@dataclass(frozen=True)
class Bid:
    player: int
    moves: int
    typed: bool


@dataclass(frozen=True)
class Showing:
    player: int
    steps: tuple[Step, ...]
    kind: str
    """One of "win", a fault's name, "refused-restart", "broken-off" or "fiddle"."""
    start: float = 0.0
    end: float = 0.0
    back_at: float | None = None
    """When all robots are back on their starts, if that happens before the next chip."""
    manner: tuple[str, ...] = ()
    """The style, habits and fumbles."""

    @property
    def has_failed(self) -> bool:
        return self.kind in _FAULTS

    @property
    def is_legal(self) -> bool:
        return self.kind in ("win", "refused-restart")


@dataclass(frozen=True)
class RoundPlan:
    kind: str
    bids: tuple[Bid, ...]
    """The lowest first."""
    showings: tuple[Showing, ...]

    @property
    def winner(self) -> int | None:
        return next((showing.player for showing in self.showings if showing.kind == "win"), None)

    @property
    def typists(self) -> list[int]:
        return [bid.player for bid in self.bids if bid.typed]

    def turns(self) -> list[tuple[int, int | None]]:
        """For each player's first showing: that player, and the typed bidder whose turn it then is."""
        shown = list(dict.fromkeys(showing.player for showing in self.showings))
        return [
            (player, next((typist for typist in self.typists if typist not in shown[:index]), None))
            for index, player in enumerate(shown)
        ]


def try_to_plan_round(
    puzzle: Puzzle, rules: Rules, seating: Seating, kind: str, random: Random
) -> RoundPlan | None:
    """One random attempt. None if the puzzle has no such ways, or if the round would mislead any referee."""
    if kind == "no-bid":
        return RoundPlan(kind, (), ())
    way = try_to_plan(puzzle, rules, None, random)
    if way is None or len(way.steps) < 2:
        return None
    count = len(seating.places)
    failures = {"fail-then-win": random.choice((1, 1, 1, 2)), "all-fail": random.randint(1, 2), "restart": 1}
    failing = min(failures.get(kind, 0), count - 1)
    bidders = max(random.randint(1, 3), failing + 1, 2 * (kind == "out-of-turn"))
    players = random.sample(range(count), failing if kind == "all-fail" else min(bidders, count))
    chance = random.choices(list(_TYPING), list(_TYPING.values()))[0]

    bids: list[Bid] = []
    showings: list[Showing] = []
    for index, player in enumerate(players):
        typed, moves = random.random() < chance or kind in ("restart", "out-of-turn"), way.bid
        if index < failing:
            fault = (
                "gave-up" if kind == "restart" else random.choices(list(_FAULTS), list(_FAULTS.values()))[0]
            )
            plan = try_to_plan(puzzle, rules, fault, random)
            # Nobody but the table knows of a shouted bid, so only a typed one can be exceeded.
            if plan is None or (fault == "over-bid" and (index or not typed)):
                return None
            stops_at = plan.fault_move if plan.fault_move and random.random() < 0.5 else None
            showings.append(Showing(player, plan.steps[:stops_at], fault))
            moves = max(plan.bid, way.bid) if kind == "restart" else plan.bid
        bids.append(Bid(player, max(moves, bids[-1].moves + 1) if bids else moves, typed))

    winning = Showing(players[0], way.steps, "win")
    if kind == "restart" and random.random() < 0.5:
        showings += [replace(winning, kind="refused-restart"), replace(winning, player=players[1])]
    elif kind in ("win", "restart"):
        showings.append(winning)
    elif kind in ("fail-then-win", "out-of-turn"):
        showings.append(replace(winning, player=players[failing or 1]))
    elif kind == "broken-off":
        showings.append(Showing(players[0], way.steps[: random.randrange(1, len(way.steps))], kind))
    planned = RoundPlan(kind, tuple(bids), tuple(showings))
    return None if any(seating.misleads(*turn) for turn in planned.turns()) else planned
