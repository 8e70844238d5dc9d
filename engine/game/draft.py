"""The scratch copy on which the rules work while one event is handled. A refusal throws it away."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from engine.errors import RefusedError
from engine.game.format_1 import upgraded
from engine.game.session import Live, Session
from engine.game.state import Game, Phase, Player, Round, ShowingRecord
from engine.game.wording import PAUSED
from engine.phrases import Phrase, say


class Cue(StrEnum):
    """The sounds that the game asks for."""

    START = "start"
    LAST_TEN = "last_ten"
    TIME_UP = "time_up"
    MOVE = "move"
    FAULT = "fault"
    DOUBT = "doubt"
    WIN = "win"
    READY = "ready"
    CHIME = "chime"


Effect = Cue | Phrase
"""A sound to play or a sentence to speak."""


@dataclass
class Draft:
    before: Session
    game: Game
    live: Live
    now: float
    settled: Game
    """The game as it was last worked out. A round that differs from this has new facts."""
    effects: list[Effect] = field(default_factory=list)
    answer: dict[str, Any] = field(default_factory=dict)
    note: Phrase | None = None
    undoable: bool = False
    undoes: int = 0
    redoes: bool = False
    forgets: bool = False
    showing: str | None = None

    def describe(self, note: Phrase, *, undoable: bool = True) -> None:
        """Say what this step did. The first note stands, as the rest follows from it."""
        if self.note is None:
            self.note, self.undoable = note, undoable

    def change(self, **changes: Any) -> None:
        self.game = replace(self.game, **changes)

    def change_live(self, **changes: Any) -> None:
        self.live = replace(self.live, **changes)

    def change_round(self, round_id: int | None = None, /, **changes: Any) -> None:
        """Change the latest round, or the one with this id."""
        wanted = round_id or self.game.round_id
        self.change(rounds=tuple(replace(r, **changes) if r.id == wanted else r for r in self.game.rounds))

    def put_round(self, played: Round) -> None:
        """Replace the round with its id."""
        self.change(rounds=tuple(played if r.id == played.id else r for r in self.game.rounds))

    def put_record(self, round_id: int, record: ShowingRecord, /, **changes: Any) -> None:
        """Add a showing to a round with these changes, or replace the one with its id."""
        played = self.any_round(round_id)
        records = {known.id: known for known in played.showings} | {record.id: replace(record, **changes)}
        self.change_round(round_id, showings=tuple(records.values()))

    def any_round(self, round_id: int | None) -> Round:
        """The latest round or the one with this id, ready to have its facts changed."""
        played = self.game.round(self.game.round_id if round_id is None else round_id)
        if played is None:
            raise RefusedError("no_round", say("There is no such round."))
        if played.conditions is None:
            played = upgraded(played, self.game)
            self.put_round(played)
        return played

    def change_player(self, player_id: int, /, **changes: Any) -> None:
        self.change(
            players=tuple(replace(p, **changes) if p.id == player_id else p for p in self.game.players)
        )

    @property
    def round(self) -> Round:
        """The open round. A request that needs one is refused here."""
        if self.game.open_round is None:
            self.require_unfinished()
            raise RefusedError("no_round", say("No round is being played. Turn up a chip first."))
        return self.any_round(None)

    def player(self, player_id: int) -> Player:
        player = self.game.player(player_id)
        if player is None or not player.present:
            raise RefusedError("unknown_player", say("That player is not at the table."))
        return player

    def require_unfinished(self) -> None:
        if self.game.phase is Phase.FINISHED:
            raise RefusedError("game_over", say("The game is over. Start a rematch."))

    def require_running(self) -> None:
        if self.game.paused:
            raise RefusedError("paused", PAUSED)
