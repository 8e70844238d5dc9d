"""Reads a command from a request's JSON body."""

from collections.abc import Callable
from dataclasses import MISSING, fields
from typing import Any

from engine import notation
from engine.errors import InputError
from engine.game.commands import Command, Request
from engine.game.player_names import read_name
from engine.phrases import say
from engine.pieces import DIRECTIONS, ROBOT_COLORS, Cell, Color

BID_RANGE = range(1, 100)


def _read_id(value: object, key: str) -> int:
    is_digits = isinstance(value, str) and value.isascii() and value.isdigit() and len(value) < 10
    return notation.read_number(int(str(value)) if is_digits else value, range(10**9), key)


def read_bid(value: object) -> int:
    try:
        return notation.read_number(value, BID_RANGE, "moves")
    except InputError:
        message = say("A bid is a whole number of moves from 1 to {most}.", most=BID_RANGE[-1])
        raise InputError("invalid_bid", message) from None


def _read_robots(value: object, key: str) -> dict[Color, Cell | None]:
    places = notation.read_object(value, key)
    gone = [notation.read_word(name, ROBOT_COLORS, key) for name, cell in places.items() if cell is None]
    standing = notation.read_robots({name: cell for name, cell in places.items() if cell is not None})
    return {robot: standing.get(robot) for robot in (*gone, *standing)}


def _read_token(value: object, key: str) -> str:
    if type(value) not in (str, int) or not 0 < len(str(value)) <= 128 or not str(value).isprintable():
        raise notation.invalid(key, value, "text of 1 to 128 characters")
    return str(value)


def _read_seconds(value: object, key: str) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < 1e9:
        raise notation.invalid(key, value, "a number of seconds")
    return float(value)


_READERS: dict[str, Callable[[object, str], Any]] = {
    **dict.fromkeys(["player", "by", "round", "of_round", "attempt", "step"], _read_id),
    **dict.fromkeys(["request_id", "scene", "question"], _read_token),
    **dict.fromkeys(["opening", "late", "or_bid", "table", "retire", "played"], notation.read_flag),
    **dict.fromkeys(["success", "yes", "paused", "keep_players", "ask_first"], notation.read_flag),
    "name": lambda value, _: read_name(value),
    "moves": lambda value, _: read_bid(value),
    "seat": lambda value, key: notation.read_number(value, range(1, 21), key),
    "delay": lambda value, key: notation.read_number(value, range(301), key),
    "extra_moves": lambda value, key: notation.read_number(value, range(11), key),
    "target": lambda value, _: notation.read_chip(value),
    "cell": notation.read_floor_cell,
    "robot": lambda value, key: notation.read_word(value, ROBOT_COLORS, key),
    "direction": lambda value, key: notation.read_word(value, DIRECTIONS, key),
    "robots": _read_robots,
    "board": lambda value, _: notation.read_board(value),
    "settings": notation.read_object,
    "at": _read_seconds,
}


def read_request(kind: type[Command], body: object) -> Request:
    """Read a request's JSON body. Unknown fields are ignored, and null is the same as leaving one out."""
    data = notation.read_object(body, "The request")

    def given(names: list[str]) -> dict[str, Any]:
        return {name: _READERS[name](data[name], name) for name in names if data.get(name) is not None}

    for field in fields(kind):
        if field.default is MISSING and data.get(field.name) is None:
            raise InputError("missing_field", say("The request lacks {field}.", field=field.name))
    command = kind(**given([field.name for field in fields(kind)]))
    return Request(command, **given(["by", "round", "request_id", "scene", "step", "ask_first"]))
