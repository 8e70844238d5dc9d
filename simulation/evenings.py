"""Seeded evenings: players round a table play round after round, with the truth about each.

The script is written before the first frame is drawn. The players never wait for the referee.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from random import Random
from typing import NamedTuple

from engine.board import Puzzle
from engine.pieces import CHIPS, Chip, Robots
from engine.rules import CLASSIC
from simulation.camera_faults import CAMERA_FAULTS, CameraFaults
from simulation.demonstrations import DISTURBANCES, HARDSHIPS, by_chance, mounted_setting
from simulation.placing import all_in_sight
from simulation.plans import position_after, try_to_plan
from simulation.players import FUMBLES, HABITS, STYLES
from simulation.round_plans import KINDS, RoundPlan, Showing, try_to_plan_round
from simulation.seating import Seating
from simulation.table import SimulatedTable
from simulation.things import CARD, Disc, Robot, Thing

ROUNDS = 15
HOURGLASS_SECONDS = 24  # Not the usual minute, which would only add still frames.

_PLAYER_COUNTS = {2: 4, 3: 5, 4: 5, 5: 2, 6: 2, 7: 1, 8: 1}  # With the weight of each.
_TIMINGS = {"after-buzzer": 3, "after-agreeing": 2, "early": 3, "across": 2}  # Of the first showing.
_FUMBLES = {name: DISTURBANCES[name] for name in FUMBLES if name != "marker-dragged"}


class Input(NamedTuple):
    """A press of the button or, with a player, a typed bid."""

    time: float
    player: int | None = None
    moves: int = 0


@dataclass
class Round:
    chip: Chip
    puzzle: Puzzle
    plan: RoundPlan
    places: list[float]
    turned_at: float
    """When the hand that turns up the chip sets off."""
    ready_at: float = 0.0
    """When the chip has lain in sight for some seconds, with no hand near, and nobody has bid yet."""
    inputs: list[Input] = field(default_factory=list)
    showings: list[Showing] = field(default_factory=list)
    """The plan's and any fiddling, with their times."""
    features: set[str] = field(default_factory=set)
    different_sides: bool = False
    """No two bidders sit side by side."""
    places_learnt: bool = False
    """Every bidder has had a try from their present seat. If a try's bid is not typed, so has everyone."""
    demands_question: bool = False
    """The rules have the referee ask, however well it sees."""


class Evening:
    """`table.frame` films it, until `seconds`."""

    def __init__(self, seed: int, rounds: int = ROUNDS, size: tuple[int, int] = (1280, 960)) -> None:
        self._random = random = Random(f"evening {seed}")
        self.table = table = SimulatedTable(seed, mounted_setting(random, size), random.choice((4, 4, 4, 5)))
        while not self._is_in_sight(table.robots):
            table.rebuild(table.setting.faces)
        self.camera_faults = {*by_chance(CAMERA_FAULTS, random)}
        table.timeline.camera = CameraFaults.named(self.camera_faults, random)
        self.player_count = random.choices(list(_PLAYER_COUNTS), list(_PLAYER_COUNTS.values()))[0]
        self.seating = Seating.random(random, self.player_count)
        self._players = [table.seat(place) for place in self.seating.places]
        self._manners = [(random.choice(STYLES), {*by_chance(HABITS, random)}) for _ in self._players]
        self._pile = [chip for chip in CHIPS if table.board.goal(chip)]
        self._start = dict(table.robots)
        """Where the robots belong in the next round."""
        self.rounds: list[Round] = []
        table.wait(3)
        for _ in range(rounds):
            self._play_round()
        self.seconds = table.busy_until + 10

    @property
    def _now(self) -> float:
        return self.table.player.now

    @property
    def _robots_still_at(self) -> float:
        return max(self.table.timeline.tracks[robot].motion.end for robot in self.table.robots)

    def _anyone(self) -> int:
        return self._random.randrange(self.player_count)

    def _hand_over(self, player: int, least: float, most: float) -> None:
        self.table.hand_over(self._players[player], self._now + self._random.uniform(least, most))

    def _is_in_sight(self, robots: Robots) -> bool:
        things: list[Thing] = [Robot(color, x + 0.5, y + 0.5) for color, (x, y) in robots.items()]
        things += [Disc(None, 8 + x, 8 + y, CARD) for x in (-0.3, 0.3) for y in (-0.3, 0.3)]
        return all_in_sight(things, things, self.table.setting)

    def _play_round(self) -> None:
        random, table, features = self._random, self.table, set()
        is_hasty = bool(self.rounds) and random.random() < 0.3
        if not is_hasty:
            if self.rounds:
                self._put_back(self.rounds[-1])
            self._tidy_up()
        if self.rounds and random.random() < 0.08:
            features.add("seats-changed")
            for player in self.seating.change(random):
                self._players[player].change_seat(self.seating.places[player], self._now)
            table.wait(2)
        chip, puzzle, plan = self._choose()
        self._hand_over(self._anyone(), *((-0.3, 0.5) if is_hasty else (0.3, 2.5)))
        features.add(plan.kind)
        played = Round(chip, puzzle, plan, list(self.seating.places), self._now, features=features)
        table.turn_up(chip)
        if is_hasty:
            played.features.add("chip-before-tidying")
            self._tidy_up()
        self._disturb(played)
        table.wait(random.uniform(3, 5))
        played.ready_at = self._now
        self._bid_and_show(played)
        self._sum_up(played)
        self.rounds.append(played)

    def _put_back(self, played: Round) -> None:
        """Mostly it is the player who has just shown who does so."""
        if self.table.robots != self._start:
            shown = played.showings.pop()
            self._hand_over(shown.player if self._random.random() < 0.7 else self._anyone(), 0.3, 2)
            self.table.place(self._start)
            played.showings.append(replace(shown, back_at=self._robots_still_at))

    def _tidy_up(self) -> None:
        """Put the robots back after a failure, and mostly move the markers after a win."""
        table = self.table
        if table.robots != self._start:
            self._hand_over(self._anyone(), 0.3, 2.5)
            table.place(self._start)
        if table.robots != table.markers and self._random.random() < 0.8:
            self._hand_over(self._anyone(), 0.3, 2.5)
            table.tidy_markers()

    def _choose(self) -> tuple[Chip, Puzzle, RoundPlan]:
        random, table = self._random, self.table
        # The last chips of a pile may have no way that anyone finds.
        for kind in (*random.choices(list(KINDS), list(KINDS.values()), k=3), "no-bid"):
            for _ in range(30):
                chip = random.choice([chip for chip in self._pile if chip != table.chip])
                goal = table.board.goal(chip)
                assert goal
                puzzle = Puzzle(table.board, self._start, goal)
                plan = try_to_plan_round(puzzle, CLASSIC, self.seating, kind, random)
                if plan and all(
                    self._is_in_sight(position_after(self._start, shown.steps)) for shown in plan.showings
                ):
                    return chip, puzzle, plan
        raise AssertionError("A round with no bid needs no way.")

    def _disturb(self, played: Round) -> None:
        """While all think, someone may point, and the board or the light may change."""
        random, table, now = self._random, self.table, self._now
        happening = {*by_chance({"pointing": 0.12, "bump": 0.05, "dimming": 0.05}, random)}
        played.features |= happening
        if "bump" in happening:
            push = (random.uniform(-0.5, 0.5), random.uniform(-0.5, 0.5), random.uniform(-0.03, 0.03))
            table.timeline.bump.glide(now, now + 0.2, push)
        if "dimming" in happening:
            table.timeline.light.glide(now, now + 0.3, (random.uniform(0.7, 1.1),) * 3)
        if "pointing" in happening:
            self._hand_over(self._anyone(), 0.3, 2)
            table.point_at((random.randrange(16), random.randrange(16)))

    def _bid_and_show(self, played: Round) -> None:
        random, table, plan = self._random, self.table, played.plan
        opened = self._now + 0.1
        if not plan.bids:
            return
        # The first to find a way has the highest bid. Typing it also starts the hourglass.
        if plan.typists[-1:] != [plan.bids[-1].player] or random.random() < 0.7:
            played.inputs.append(Input(opened))
            table.wait(random.uniform(0.8, 1.5))
        for bid in reversed(plan.bids):
            table.wait(0.1)
            played.inputs += [Input(self._now, bid.player, bid.moves)] * bid.typed
            table.wait(random.uniform(0.5, 1.2))
        all_typed = all(bid.typed for bid in plan.bids)
        played.features.add("typed" if all_typed else "some-typed" if plan.typists else "shouted")
        if not plan.typists and random.random() < 0.25:
            played.inputs.clear()
            played.features.add("no-button")

        buzzer = opened + HOURGLASS_SECONDS
        if random.random() < 0.15:
            self._fiddle(played)
        timing = random.choices(list(_TIMINGS), list(_TIMINGS.values()))[0] if plan.showings else "early"
        if timing == "after-agreeing" and played.inputs:
            agreed = max(self._now + 1, opened + 6)
            if agreed < buzzer - 1:
                played.inputs += [Input(agreed), Input(agreed + 0.3)]
                buzzer = agreed + 0.3
        if played.inputs and timing != "early":
            offset = random.uniform(-3.5, -1.5) if timing == "across" else random.uniform(0, 2)
            table.wait(max(0, buzzer + offset - self._now))
        for showing in plan.showings:
            self._show(played, showing, buzzer)
        tries = [showing for showing in played.showings if showing.kind != "fiddle"]
        if played.inputs and tries:
            start, end = tries[0].start, tries[0].end
            played.features.add("early" if end < buzzer else "across" if start < buzzer else "after")

    def _fiddle(self, played: Round) -> None:
        """Someone tries a move or two while the sand runs, and puts the robots back."""
        plan = try_to_plan(played.puzzle, CLASSIC, "gave-up", self._random)
        if plan:
            played.features.add("fiddle")
            self._show(played, Showing(self._anyone(), plan.steps[: self._random.randint(1, 2)], "fiddle"))
            self._put_back(played)

    def _show(self, played: Round, showing: Showing, buzzer: float = 0) -> None:
        random, table, player = self._random, self.table, self._players[showing.player]
        self._put_back(played)
        last = played.showings[-1] if played.showings else None
        if last and last.has_failed and last.player in played.plan.typists and last.start < buzzer:
            # Only the table knows that this was a try and no fiddling, and it takes a moment to say so.
            played.features.add("failed-before-buzzer")
            self._hand_over(showing.player, 3, 4)
        elif last and player is not table.player and random.random() < 0.35:
            played.features.add("eager")
            table.hand_over(player, self._robots_still_at + random.uniform(-0.3, 0.2))
        else:
            self._hand_over(showing.player, 0.3, 2.5)
        style, habits = self._manners[showing.player]
        fumbles, begun = set() if showing.kind == "fiddle" else {*by_chance(_FUMBLES, random)}, self._now
        times = table.demonstrate(showing.steps, style, habits | fumbles)
        if random.random() < HARDSHIPS["head"]:
            player.lean_in(begun, self._now - 1)
        start, end, manner = times[0][0], times[-1][1], (style, *sorted(habits | fumbles))
        back_at = end if table.robots == self._start else None
        played.showings.append(replace(showing, start=start, end=end, back_at=back_at, manner=manner))

    def _sum_up(self, played: Round) -> None:
        plan, seating = played.plan, self.seating
        bidders = [bid.player for bid in plan.bids]
        untyped = [player for player, _ in plan.turns() if player not in plan.typists]
        must_be_known = range(self.player_count) if untyped else bidders
        played.different_sides = seating.on_different_sides(bidders)
        played.places_learnt = all(map(seating.is_learnt, must_be_known))
        played.demands_question = (
            plan.kind == "restart"
            or any(turn not in (None, player) for player, turn in plan.turns())
            or any(map(seating.has_neighbour, untyped))
            or ("early" in played.features and plan.showings[0].kind not in ("win", "broken-off"))
        )
        for showing in plan.showings:
            if showing.kind == "win" or (showing.player in plan.typists and showing.kind != "broken-off"):
                seating.learnt[showing.player] = seating.places[showing.player]
        if plan.winner is not None:
            self._pile.remove(played.chip)
            self._start = dict(self.table.robots)
