"""What the game tells the camera's side, so that it knows what to watch for."""

from dataclasses import dataclass

from engine.board import Board, Puzzle
from engine.game.state import Phase
from engine.rules import Rules


@dataclass(frozen=True)
class ExpectedTry:
    id: str
    """Unique and safe as a file name. It names the try's replay and its export."""
    puzzle: Puzzle
    rules: Rules
    bid: int | None
    start_in_doubt: bool = False
    """The game will turn any verdict into an unsure one, and so must the export."""


@dataclass(frozen=True)
class Expectation:
    """After each new one, the table is reported afresh as soon as it is at rest."""

    phase: Phase = Phase.SETUP
    board: Board | None = None
    """The board in play, with the table's corrections. Sightings are turned to match it."""
    attempt: ExpectedTry | None = None
    """The try to follow, from the moment its id appears until it goes."""
