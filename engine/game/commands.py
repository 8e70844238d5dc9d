"""What people can ask of the game, and the reading of a request's fields. The field names are public."""

import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import MISSING, dataclass, fields
from typing import Any

from engine import notation
from engine.board import Board
from engine.errors import InputError
from engine.phrases import say, say_count
from engine.pieces import DIRECTIONS, ROBOT_COLORS, Cell, Chip, Color, Direction
from engine.sightings import TableSeen

MAX_NAME_LENGTH = 24
BID_RANGE = range(1, 100)


@dataclass(frozen=True)
class Command:
    pass


@dataclass(frozen=True)
class Join(Command):
    name: str


@dataclass(frozen=True)
class Rename(Command):
    player: int
    name: str


@dataclass(frozen=True)
class Leave(Command):
    player: int


@dataclass(frozen=True)
class TakeSeat(Command):
    player: int
    seat: int | None = None


@dataclass(frozen=True)
class SetHandicap(Command):
    player: int
    delay: int = 0
    extra_moves: int = 0


@dataclass(frozen=True)
class StartRound(Command):
    """It replaces a round in which nobody has bid."""

    target: Chip


@dataclass(frozen=True)
class DrawChip(Command):
    """The referee draws, and replaces a round in which nobody has bid."""


@dataclass(frozen=True)
class SkipChip(Command):
    """Ends the round with no winner. The chip is shuffled back, or retired."""

    retire: bool = False


@dataclass(frozen=True)
class RetireChip(Command):
    target: Chip
    retire: bool = True


@dataclass(frozen=True)
class PressButton(Command):
    pass


@dataclass(frozen=True)
class PlaceBid(Command):
    player: int
    moves: int
    opening: bool = False
    late: bool = False


@dataclass(frozen=True)
class CorrectBid(Command):
    """The bidder may for three seconds, the `table` at any time."""

    player: int
    moves: int
    table: bool = False


@dataclass(frozen=True)
class RemoveBid(Command):
    player: int


@dataclass(frozen=True)
class CancelHourglass(Command):
    pass


@dataclass(frozen=True)
class TakeExtraMinute(Command):
    pass


@dataclass(frozen=True)
class EndBidding(Command):
    """With a player, their agreement. Without, the table's word that all agree."""

    player: int | None = None


@dataclass(frozen=True)
class TapMove(Command):
    robot: Color
    direction: Direction


@dataclass(frozen=True)
class GiveUp(Command):
    player: int | None = None


@dataclass(frozen=True)
class RobotsAreBack(Command):
    pass


@dataclass(frozen=True)
class Decide(Command):
    """Decides the current try, or overrules the last. `of_round` and `attempt` (from 0) pick another."""

    success: bool
    of_round: int | None = None
    attempt: int | None = None


@dataclass(frozen=True)
class Award(Command):
    """The table says who won the latest round, or `of_round`. With no player, the chip goes back."""

    player: int | None = None
    of_round: int | None = None


@dataclass(frozen=True)
class Correct(Command):
    """Sets pieces right. A robot given as null is not there; `cell` picks between two like targets."""

    target: Chip | None = None
    cell: Cell | None = None
    robots: Mapping[Color, Cell | None] | None = None
    board: Board | None = None


@dataclass(frozen=True)
class Photograph(Command):
    """What was read in a phone's picture of the table."""

    seen: TableSeen


@dataclass(frozen=True)
class AcceptPosition(Command):
    """The position shown is right, and robots that were moved stay where they are."""


@dataclass(frozen=True)
class AskHint(Command):
    player: int | None = None


@dataclass(frozen=True)
class SetPaused(Command):
    paused: bool = True


@dataclass(frozen=True)
class SetOptions(Command):
    settings: Mapping[str, object]


@dataclass(frozen=True)
class EndGame(Command):
    pass


@dataclass(frozen=True)
class NewGame(Command):
    keep_players: bool = True


@dataclass(frozen=True)
class Undo(Command):
    pass


@dataclass(frozen=True)
class Request:
    command: Command
    by: int | None = None
    """The player whose phone sent it; None for the shared screen."""
    round: int | None = None
    request_id: str | None = None


def read_name(value: object) -> str:
    if not isinstance(value, str):
        raise notation.invalid("name", value, "text")
    # Control and direction characters could hide or reverse what stands beside a name. Emoji need the joiner.
    spaced = " ".join(unicodedata.normalize("NFC", value).split())
    name = "".join(c for c in spaced if unicodedata.category(c) not in ("Cc", "Cf", "Cs") or c == "\u200d")
    if not name.strip(" \u200d") or len(name) > MAX_NAME_LENGTH:
        message = say_count(
            "Type a name of up to {count} letter.", "Type a name of up to {count} letters.", MAX_NAME_LENGTH
        )
        raise InputError("invalid_name", message)
    return name.strip()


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


def _read_request_id(value: object, key: str) -> str:
    if type(value) not in (str, int) or not 0 < len(str(value)) <= 128 or not str(value).isprintable():
        raise notation.invalid(key, value, "text of 1 to 128 characters")
    return str(value)


_READERS: dict[str, Callable[[object, str], Any]] = {
    **dict.fromkeys(["player", "by", "round", "of_round", "attempt"], _read_id),
    **dict.fromkeys(
        ["opening", "late", "table", "retire", "success", "paused", "keep_players"], notation.read_flag
    ),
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
    "request_id": _read_request_id,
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
    return Request(command, **given(["by", "round", "request_id"]))
