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
from engine.showings import Showing
from engine.sightings import TableSeen
from engine.verdict import Outcome, Verdict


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
    UNNAMED = "unnamed"  # Nobody knows yet who won, or the table plays without names.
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
    key: str = ""
    """Random. Ids repeat from one data folder to the next, so a phone checks this too."""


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
    pressed_at: float | None = None
    """For an opening bid, when the button was pressed."""


class Source(StrEnum):
    CAMERA = "camera"
    TAPS = "taps"
    TABLE = "table"  # Nothing was seen, and the table decided.


class Ruling(StrEnum):
    """What overrides a showing's own verdict."""

    COUNTS = "counts"
    FAILED = "failed"
    GAVE_UP = "gave_up"
    OUT_OF_TIME = "out_of_time"


@dataclass(frozen=True)
class ShowingRecord:
    """A showing, the situation in which it was made, and what the table has said about it."""

    showing: Showing
    source: Source
    judged_for: str = ""
    """The `fingerprint` of the puzzle against which the camera judged it."""
    order: tuple[int, ...] = ()
    """The bidders as they were ranked then. A bid that is corrected later does not move the try."""
    called_at: float | None = None
    """When the turn was called, if that came first."""
    in_pause: bool = False
    has_rested: bool = False
    """No move has come for a while, so a fault is no longer held back."""
    player: int | None = None
    is_try: bool | None = None
    replaces_try: bool = False
    """The table lets it count although its player has had their try."""
    ruling: Ruling | None = None

    @property
    def id(self) -> str:
        return self.showing.id


@dataclass(frozen=True)
class Try:
    """A showing as a player's attempt at their bid, or a turn in which nothing has been shown yet."""

    player: int | None
    bid: int | None
    begun_at: float
    moves: tuple[Move, ...] = ()
    verdict: Verdict | None = None
    replay: str | None = None
    under_way: bool = False
    """Only in format 1: the camera had seen a move."""
    showing: str | None = None
    side: float | None = None
    tapped: bool = False
    awaits_robots: bool = False
    """The try before moved robots, and neither a camera nor the table has said that they are back."""

    @property
    def outcome(self) -> Outcome | None:
        return self.verdict.outcome if self.verdict else None


class Asking(StrEnum):
    WHO = "who"
    UNSURE_VERDICT = "unsure_verdict"
    WAS_TRY = "was_try"
    MAY_RESTART = "may_restart"


@dataclass(frozen=True)
class Question:
    """What the table must say before a showing can count or be charged."""

    code: Asking
    attempt: Try
    likely: tuple[int, ...] = ()
    """The players who fit, the likeliest first."""
    optional: bool = False
    """Only an offer: nothing waits for its answer."""

    @property
    def id(self) -> str:
        return f"{self.code}-{self.attempt.showing}"


@dataclass(frozen=True)
class Conditions:
    """The table as it was during a round, so that later changes to it leave the round alone."""

    options: GameOptions = DEFAULT_OPTIONS
    players: tuple[int, ...] = ()
    places: dict[int, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Awarded:
    """The table's word on a round's chip. With no player, it is shuffled back."""

    player: int | None = None


@dataclass(frozen=True)
class Shortest:
    """The solver's answer. No `count` means no way at all, unless the search stopped at `at_least`."""

    count: int | None
    moves: tuple[Move, ...] = ()
    at_least: int | None = None


@dataclass(frozen=True)
class Round:
    """Facts, and from `tries` on what `outcome.work_out` made of them."""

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
    withdrawn: tuple[Bid, ...] = ()
    """The bids of players who left. They stand again if those come back."""
    bidding_ended_at: float | None = None
    interrupted: Hourglass | None = None
    """The hourglass, if a showing ended the bidding. It runs on if that turns out to have been no try."""
    extra_ran_out: bool = False
    showings: tuple[ShowingRecord, ...] = ()
    awarded: Awarded | None = None
    moved_on: bool = False
    """The next round has begun, or the game has ended."""
    conditions: Conditions | None = None
    """None in a round of format 1, until `format_1.upgraded` has given it its facts."""
    hint_level: int = 0
    hints_for: str = ""
    """The `fingerprint` of the puzzle that the hints are about."""
    hint_asked_by: int | None = None
    shortest: Shortest | None = None
    """Filled in only once the round is over, so that no route can give it away."""

    tries: tuple[Try, ...] = ()
    """Those that are over."""
    current: Try | None = None
    questions: tuple[Question, ...] = ()
    ending: Ending | None = None
    winner: int | None = None
    unclaimed: bool = False
    """The chip was won, but a question stands between it and its winner."""

    @property
    def took_chip(self) -> bool:
        return self.winner is not None or self.unclaimed

    @property
    def puzzle(self) -> Puzzle | None:
        if self.start.board and self.goal and any(map(self.goal.accepts, self.start.robots)):
            return Puzzle(self.start.board, self.start.robots, self.goal)
        return None

    @property
    def all_tries(self) -> tuple[Try, ...]:
        """Those that are over, and the current one."""
        return (*self.tries, self.current) if self.current else self.tries

    def has_tried(self, player: int | None) -> bool:
        return any(tried.player == player for tried in self.tries)

    def bid_of(self, player: int | None) -> Bid | None:
        return next((bid for bid in self.bids if bid.player == player), None)

    def record(self, showing: str | None) -> ShowingRecord | None:
        return next((record for record in self.showings if record.id == showing), None)

    @property
    def current_record(self) -> ShowingRecord | None:
        return self.record(self.current.showing) if self.current else None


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
    """None before the first round; 0 means that all chips are played."""
    goal_players: int | None = None
    """The number of players for which that goal was set or kept."""
    places: dict[int, float] = field(default_factory=dict)
    """Where the players sat at the end of the game before."""
    retired: frozenset[Chip] = frozenset()
    ended_early: bool = False
    winners: tuple[int, ...] = ()
    final_players: tuple[Player, ...] | None = None
    """The players as the game ended. Joining or renaming afterwards is meant for the rematch."""

    @property
    def round_id(self) -> int:
        return self.rounds[-1].id if self.rounds else self.rounds_before

    @property
    def last_round(self) -> Round | None:
        return self.rounds[-1] if self.rounds else None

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
    def participants(self) -> tuple[Player, ...]:
        """The players as the history lists them."""
        return self.players if self.final_players is None else self.final_players

    @property
    def pile(self) -> tuple[Chip, ...]:
        """The chips not known to be won or retired, the one in play included."""
        gone = self.retired | {played.chip for played in self.rounds if played.took_chip}
        return tuple(chip for chip in CHIPS if chip not in gone)

    @property
    def chips_left(self) -> int:
        return max(0, len(CHIPS) - len(self.retired) - sum(played.took_chip for played in self.rounds))

    def chips_of(self, player: int) -> int:
        return sum(played.winner == player for played in self.rounds)

    def player(self, player_id: int | None) -> Player | None:
        return next((player for player in self.players if player.id == player_id), None)

    def name_of(self, player_id: int | None) -> str:
        return next((player.name for player in self.players if player.id == player_id), "")

    def round(self, round_id: int | None) -> Round | None:
        return next((played for played in self.rounds if played.id == round_id), None)
