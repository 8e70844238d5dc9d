"""Past games, and their export."""

from collections.abc import Iterator

from flask import Blueprint, Response

from engine.notation import Json
from engine.phrases import say
from web.context import backend
from web.exports import csv_export, json_export
from web.wire import HttpError, answer, client_language

routes = Blueprint("history", __name__, url_prefix="/api/history")


@routes.get("")
def overview() -> Response:
    history = backend().table.history
    return answer({"games": history.games(), "players": history.figures()})


@routes.get("/<int(max=999999999):number>")
def game(number: int) -> Response:
    record = backend().table.history.game_record(number)
    if record is None:
        raise HttpError(404, "no_game", say("There is no such game."))
    return answer(record)


@routes.get("/export.json")
def export_json() -> Response:
    return _download(json_export(_records(), client_language()), "application/json", "json")


@routes.get("/export.csv")
def export_csv() -> Response:
    return _download(csv_export(_records()), "text/csv", "csv")


def _records() -> Iterator[Json]:
    """Oldest first, and read one at a time: years of games would not fit a small Pi at once."""
    history = backend().table.history
    records = (history.game_record(listed["game"]) for listed in reversed(history.games()))
    return filter(None, records)


def _download(parts: Iterator[bytes], media_type: str, suffix: str) -> Response:
    disposition = f'attachment; filename="ricochet-games.{suffix}"'
    return Response(parts, mimetype=media_type, headers={"Content-Disposition": disposition})
