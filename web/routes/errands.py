"""`request_id` and `round` for the POSTs that are no command of the game."""

from collections.abc import Callable, Mapping

from flask import Response, request

from engine.game import refusals
from engine.game.commands import Command, read_request
from engine.notation import Json
from web.context import backend, context
from web.wire import answer


def run_errand(fields: Mapping[str, object], act: Callable[[], Json | None]) -> Response:
    asked = read_request(Command, fields)

    def act_if_current() -> Json:
        if asked.round is not None and asked.round != backend().table.state()["round"]:
            raise refusals.stale_round()
        return act() or {}

    if asked.request_id is None:
        return answer(act_if_current())
    return answer(context().repeats.once((request.path, asked.request_id), act_if_current))
