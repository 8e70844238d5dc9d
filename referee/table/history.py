"""Past games, as the history page and the exports read them."""

from collections.abc import Callable
from datetime import datetime
from threading import Lock
from typing import NamedTuple

from engine.game.figures import Tally, figures, tallies
from engine.game.options import options_json
from engine.game.state import Game, Phase
from engine.game.view import round_json
from engine.notation import Json
from referee.journal import Journal


class _Digest(NamedTuple):
    summary: Json
    tallies: list[Tally]


class History:
    def __init__(
        self, journal: Journal, present_game: Callable[[], Game], keep_replays: Callable[[set[str]], None]
    ) -> None:
        self._journal, self._present_game, self._keep_replays = journal, present_game, keep_replays
        self._digests: dict[int, _Digest] = {}
        # Many pages that ask at once read the disk once.
        self._reading = Lock()

    def games(self) -> list[Json]:
        return [digest.summary for digest in reversed(self._all())]

    def figures(self) -> list[Json]:
        return figures(tally for digest in self._all() for tally in digest.tallies)

    def game_record(self, number: int) -> Json | None:
        game = self._present_game()
        if number != game.number:
            stored = self._journal.game(number) if 0 < number < game.number else None
            if stored is None:
                return None
            game = stored
        return {
            **_summary(game, self._journal.started(number)),
            "settings": options_json(game.options),
            "rounds": [round_json(game, played) for played in game.rounds if played.ending],
        }

    def delete_history(self) -> None:
        """Every game but the one on the table, with its replays."""
        game = self._present_game()
        with self._reading:
            self._journal.delete_games_before(game.number)
            self._digests.clear()
        tries = [tried for played in game.rounds for tried in (*played.tries, played.current) if tried]
        self._keep_replays({tried.replay for tried in tries if tried.replay})

    def _all(self) -> list[_Digest]:
        present = self._present_game()
        with self._reading:
            stored = self._journal.game_numbers()
            numbers = [number for number in stored if number < present.number]
            for number in numbers:
                if number not in self._digests and (game := self._journal.game(number)):
                    self._digests[number] = self._digest(game)
            digests = [self._digests[number] for number in numbers if number in self._digests]
            # The end of the newest game on the disk may still be waiting to be written.
            self._digests.pop(max(stored, default=0), None)
        return [digest for digest in (*digests, self._digest(present)) if digest.summary["round_count"]]

    def _digest(self, game: Game) -> _Digest:
        return _Digest(_summary(game, self._journal.started(game.number)), tallies(game))


def _summary(game: Game, started: datetime | None) -> Json:
    return {
        "game": game.number,
        "started": started and started.isoformat(timespec="seconds"),
        "finished": game.phase is Phase.FINISHED,
        "players": [{"id": p.id, "name": p.name, "chips": game.chips_of(p.id)} for p in game.players],
        "winners": list(game.winners),
        "round_count": sum(played.ending is not None for played in game.rounds),
    }
