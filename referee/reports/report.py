"""What a report holds. It has no names and no sound."""

from dataclasses import dataclass
from typing import NamedTuple

from calibration import BoardView
from engine.board import Board, Puzzle
from engine.notation import Json, board_json, chip_json, robots_json
from engine.pieces import Chip, Robots
from engine.rules import Rules
from referee.files.tries import Pushes
from vision.reading.table import Reading


class Ruling(NamedTuple):
    """What the table says of a showing."""

    success: bool | None = None
    """None if the table has not said."""
    moves: Pushes | None = None
    is_tacit: bool = False
    """Whether the table only let the referee's verdict stand."""


@dataclass(frozen=True)
class ShowingCase:
    puzzle: Puzzle
    rules: Rules
    bid: int | None
    begun_at: float
    """When the first robot left its start."""
    frames: tuple[tuple[float, int], ...]
    """Each frame's time and the index of its picture. Picture 0 is the background."""
    ruled: Ruling


@dataclass(frozen=True)
class ReadingCase:
    """The position as the table has it. The report's only picture is the one that was read."""

    board: Board
    robots: Robots
    chip: Chip | None


@dataclass(frozen=True)
class Report:
    case: ShowingCase | ReadingCase
    view: BoardView
    """Where the board is in picture 0."""
    pictures: tuple[bytes, ...]
    """JPEGs of one size."""
    said: Json
    """The referee's verdict or reading, as `verify` or `read` prints it."""
    setup: Json
    """The version, the settings and the camera's details. They are for people, and never read back."""
    export: bytes | None = None
    """The showing as an exported try, for fitting the judge."""


def position_json(position: Reading | ReadingCase) -> Json:
    pieces = {"robots": robots_json(position.robots), "chip": chip_json(position.chip)}
    return board_json(position.board) | pieces


def brief_reading_json(reading: Reading) -> Json:
    """Without the corners and the confidences that `referee read` prints."""
    return position_json(reading) | {"unsure": sorted(reading.unsure)}
