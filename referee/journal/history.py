"""Past games, as the history page and the exports read them."""

from collections.abc import Callable
from datetime import datetime
from threading import Lock
from typing import NamedTuple

from engine.game.commands import ForgetHistory, Request
from engine.game.options import options_json
from engine.game.state import Game, Phase
from engine.game.statistics import Tally, figures, tallies
from engine.game.view import round_json
from engine.notation import Json
from referee.journal import Journal

_DIGEST_VERSION = 2
"""Raise it when a summary or a `Tally` changes, so that the stored ones are worked out again."""


class _Digest(NamedTuple):
    """All that the overview needs of a game. It is stored, since reading every game again takes seconds."""

    summary: Json
    tallies: list[Tally]
    last_step: int = 0
    """A game goes on if its rematch is undone, and its digest is then out of date."""


class History:
    def __init__(
        self,
        journal: Journal,
        present_game: Callable[[], Game],
        submit: Callable[[Request], Json],
        keep_replays: Callable[[set[str]], None],
    ) -> None:
        self._journal, self._present_game, self._keep_replays = journal, present_game, keep_replays
        self._submit = submit
        self._digests: dict[int, _Digest] | None = None
        # Many pages that ask at once read the disk once.
        self._reading = Lock()

    def games(self) -> list[Json]:
        return [digest.summary for digest in reversed(self._all())]

    def figures(self) -> list[Json]:
        return figures(tally for digest in self._all() for tally in digest.tallies)

    def game_record(self, number: int) -> Json | None:
        present = self._present_game()
        game = self._journal.game(number) if 0 < number < present.number else present
        if game is None or game.number != number:
            return None
        return {
            **_summary(game, self._journal.started(number)),
            "settings": options_json(game.options),
            "rounds": [round_json(game, played) for played in game.rounds if played.ending],
        }

    def delete_history(self) -> None:
        """Every game but one that is still being played, with its replays."""
        self._submit(Request(ForgetHistory()))
        game = self._present_game()
        with self._reading:
            self._digests = {}
            self._journal.delete_games_before(game.number)
        replays = {tried.replay for played in game.rounds for tried in played.all_tries if tried.replay}
        showings = {record.id for played in game.rounds for record in played.showings}
        self._keep_replays(showings | replays)

    def _all(self) -> list[_Digest]:
        present = self._present_game()
        with self._reading:
            past = self._past(present.number)
        return [digest for digest in (*past, self._digest(present)) if digest.summary["round_count"]]

    def _past(self, before: int) -> list[_Digest]:
        if self._digests is None:
            self._digests = {
                int(number): _Digest(summary, [Tally(*tally) for tally in rows], last_step)
                for number, (summary, rows, last_step) in self._journal.digests(_DIGEST_VERSION).items()
            }
        digests = {}
        for number, last_step in self._journal.last_steps().items():
            known = self._digests.get(number)
            if number < before and known and known.last_step == last_step:
                digests[number] = known
            elif number < before and (game := self._journal.game(number)):
                digests[number] = self._digest(game)._replace(last_step=last_step)
        if digests != self._digests:
            self._digests = digests
            self._journal.keep_digests(_DIGEST_VERSION, {str(number): d for number, d in digests.items()})
        return list(digests.values())

    def _digest(self, game: Game) -> _Digest:
        return _Digest(_summary(game, self._journal.started(game.number)), tallies(game))


def _summary(game: Game, started: datetime | None) -> Json:
    return {
        "game": game.number,
        "started": started and started.isoformat(timespec="seconds"),
        "finished": game.phase is Phase.FINISHED,
        "players": [{"id": p.id, "name": p.name, "chips": game.chips_of(p.id)} for p in game.participants],
        "winners": list(game.winners),
        "round_count": sum(played.ending is not None for played in game.rounds),
    }
