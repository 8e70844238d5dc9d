"""The verdict on a try: success, failure or unsure, with its reason and moves."""

from dataclasses import dataclass
from enum import StrEnum

from engine.moves import Move, Reason
from engine.phrases import Phrase
from engine.pieces import Cell


class Outcome(StrEnum):
    SUCCESS = "success"
    FAILURE = "failure"
    UNSURE = "unsure"


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    reason: Reason
    message: Phrase
    moves: tuple[Move, ...] = ()
    fault_cell: Cell | None = None
    """Where to draw the circle."""
    fault_move: int | None = None
    """The number of the move at fault, from 1."""
