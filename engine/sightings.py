"""What the camera reports of the table between tries. The engine never sees a pixel."""

from dataclasses import dataclass, field

from engine.board import Board
from engine.pieces import Chip, Robots


@dataclass(frozen=True)
class TableSeen:
    """The table at rest: no hand over the pieces, and nothing moving."""

    board: Board
    robots: Robots
    chip: Chip | None
    unsure: frozenset[str] = field(default_factory=frozenset)
    """Out of "board", "chip" and the robots' colours."""
