"""A game as it is stored: only what has been decided. Times are seconds of play, which stop in a pause.

The field names here are the journal's format. Add fields with defaults; renaming one needs a migration.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum

from engine.board import Board, Goal, Puzzle
from engine.game.options import DEFAULT_OPTIONS, GameOptions
from engine.moves import Move
from engine.pieces import CHIPS, Cell, Chip, Color
from engine.sightings import TableSeen
from engine.verdict import Verdict


class Phase(StrEnum):
    SETUP = "setup"
    THINKING = "thinking"
    BIDDING = "bidding"
    DEMONSTRATING = "demonstrating"
    RESETTING = "resetting"
    BETWEEN = "between"
    FINISHED = "finished"


TRYING = (Phase.DEMONSTRATING, Phase.RESETTING)
"""From the buzzer to the end of the round, when robots may be away from their start."""


class Ending(StrEnum):
    WON = "won"
    UNNAMED = "unnamed"  # Played without bids, so the referee only advised.
    ALL_FAILED = "all_failed"
    NO_BID = "no_bid"
    SKIPPED = "skipped"


@dataclass(frozen=True)
class Player:
    id: int
    name: str
    present: bool = True
    seat: int | None = None
    delay: int = 0
    """Handicap: seconds from the start of a round until they may bid."""
    extra_moves: int = 0
    """Handicap: moves added to their bid when the bids are ranked."""


@dataclass(frozen=True)
class Position:
    board: Board | None = None
    robots: dict[Color, Cell] = field(default_factory=dict)
    unsure: frozenset[str] = frozenset()
    """Out of "board" and the robots' colours."""

    def goal(self, chip: Chip | None) -> Goal | None:
        return self.board.goal(chip) if self.board and chip else None


@dataclass(frozen=True)
class Corrections:
    """The table's word on `pieces`. Each holds while the camera reads that piece as it did in `seen`."""

    seen: TableSeen
    meant: TableSeen
    pieces: frozenset[str]


@dataclass(frozen=True)
class Hourglass:
    turned_at: float
    ends_at: float
    extra: bool = False
    """The extra minute, or the clock of solo practice: it runs while nobody has bid."""


@dataclass(frozen=True)
class Bid:
    player: int
    moves: int
    place: int
    """The order in which the bids were made. The opening bid has place 0, even if it is typed last."""
    at: float
    late: bool = False
    below: int | None = None
    """The player's earlier bid, which a correction must stay below."""


@dataclass(frozen=True)
class Try:
    """Without a player and a bid, the referee only advises."""

    player: int | None
    bid: int | None
    begun_at: float
    moves: tuple[Move, ...] = ()
    verdict: Verdict | None = None
    replay: str | None = None
    under_way: bool = False
    """The camera has seen a move. Its moves are only stored with the verdict."""


@dataclass(frozen=True)
class Shortest:
    """The solver's answer. No `count` means no way at all, unless the search stopped at `at_least`."""

    count: int | None
    moves: tuple[Move, ...] = ()
    at_least: int | None = None


@dataclass(frozen=True)
class Round:
    id: int
    """Counts on from game to game, so that a stale request is always noticed."""
    opened_at: float
    start: Position
    chip: Chip | None
    """None when the button was pressed with no chip known."""
    goal: Goal | None
    hourglass: Hourglass | None = None
    pressed_at: float | None = None
    """When the button was pressed, until the opening bid is in."""
    pressed_by: int | None = None
    first_bidder: int | None = None
    bids: tuple[Bid, ...] = ()
    """Each player's last bid, in the order of demonstration."""
    agreed: frozenset[int] = frozenset()
    """Who is ready to end the bidding."""
    tries: tuple[Try, ...] = ()
    """Those that are decided."""
    current: Try | None = None
    hint_level: int = 0
    hint_asked_by: int | None = None
    ending: Ending | None = None
    winner: int | None = None
    shortest: Shortest | None = None
    """Filled in only once the round is over, so that no route can give it away."""

    @property
    def puzzle(self) -> Puzzle | None:
        if self.start.board and self.goal and any(map(self.goal.accepts, self.start.robots)):
            return Puzzle(self.start.board, self.start.robots, self.goal)
        return None

    def bid_of(self, player: int | None) -> Bid | None:
        return next((bid for bid in self.bids if bid.player == player), None)


@dataclass(frozen=True)
class Game:
    number: int = 1
    options: GameOptions = DEFAULT_OPTIONS
    players: tuple[Player, ...] = ()
    last_player_id: int = 0
    phase: Phase = Phase.SETUP
    paused: bool = False
    position: Position = field(default_factory=Position)
    """Where the last round left things. The camera's sight goes before it."""
    corrections: Corrections | None = None
    rounds: tuple[Round, ...] = ()
    rounds_before: int = 0
    """The id of the last round of the game before."""
    last_round_id: int = 0
    """The highest so far. A round that is taken back does not free its id."""
    chips_to_win: int | None = None
    """Fixed when the game starts; 0 means that all chips are played."""
    retired: frozenset[Chip] = frozenset()
    ended_early: bool = False
    winners: tuple[int, ...] = ()

    @property
    def round_id(self) -> int:
        return self.rounds[-1].id if self.rounds else self.rounds_before

    @property
    def open_round(self) -> Round | None:
        return self.rounds[-1] if self.rounds and self.rounds[-1].ending is None else None

    @property
    def current_try(self) -> Try | None:
        return self.open_round.current if self.open_round else None

    @property
    def present(self) -> tuple[Player, ...]:
        return tuple(player for player in self.players if player.present)

    @property
    def pile(self) -> tuple[Chip, ...]:
        """The chips not known to be won or retired, the one in play included."""
        gone = self.retired | {played.chip for played in self.rounds if played.winner is not None}
        return tuple(chip for chip in CHIPS if chip not in gone)

    @property
    def chips_left(self) -> int:
        return len(CHIPS) - len(self.retired) - sum(played.winner is not None for played in self.rounds)

    def chips_of(self, player: int) -> int:
        return sum(played.winner == player for played in self.rounds)

    def player(self, player_id: int | None) -> Player | None:
        return next((player for player in self.players if player.id == player_id), None)
