"""`request_id` and `round` for the POSTs that are no command of the game. The game's loop does the rest."""

from collections.abc import Callable, Hashable, Mapping
from concurrent.futures import Future
from threading import Lock

from flask import Response, current_app, request

from engine.game import refusals
from engine.game.commands import Command
from engine.game.requests import read_request
from engine.notation import Json
from web.context import backend
from web.wire import answer

_REMEMBERED = 256  # answers


class FirstAnswers:
    def __init__(self) -> None:
        self._answers: dict[Hashable, Future[Json]] = {}
        self._lock = Lock()

    def once(self, key: Hashable, act: Callable[[], Json]) -> Json:
        """A repeat that comes while the first is at work waits for it. A refusal is not remembered."""
        mine: Future[Json] = Future()
        with self._lock:
            first = self._answers.setdefault(key, mine)
            if len(self._answers) > _REMEMBERED:
                del self._answers[next(iter(self._answers))]
        if first is mine:
            try:
                mine.set_result(act())
            except Exception as error:
                with self._lock:
                    self._answers.pop(key, None)
                mine.set_exception(error)
        return first.result()


def run_once(fields: Mapping[str, object], act: Callable[[], Json | None]) -> Response:
    """Answer with what `act` returns, unless the request is stale or a repeat."""
    asked = read_request(Command, fields)

    def act_if_current() -> Json:
        if asked.round is not None and asked.round != backend().state()["round"]:
            raise refusals.stale_round()
        return act() or {}

    if asked.request_id is None:
        return answer(act_if_current())
    return answer(
        current_app.extensions["first_answers"].once((request.path, asked.request_id), act_if_current)
    )
