"""One picture of the table, read: the board, the robots and the chip, each with its confidence."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from calibration import SURE as SURE_GRID
from calibration import BoardView, NoBoardError, find_board, snap_to_grid
from engine.board import Board, Face, Target
from engine.faces import FACES
from engine.pieces import Chip, Color, Robots
from engine.sightings import TableSeen
from vision.reading.chips import NO_PRIOR, ChipPrior, read_chip
from vision.reading.flat import FlatBoard
from vision.reading.hues import color_flaw
from vision.reading.layout import read_layout
from vision.reading.messages import refusal
from vision.reading.robots import read_robots
from vision.reading.sections import faces_of, mirrored_board

SURE = 0.9
"""A part with less confidence than this is unsure."""

_DARKEST_FLOOR = 12
"""Levels of 255."""
_FEWEST_WALLS = 8
"""A real board has about 50."""
_DOUBTS_OF_A_POOR_PICTURE = 4
"""With this many robots in doubt the fault is the picture's, and it spoils the other pieces too."""
_CHIP_SMEAR = 0.18
"""Cells of motion blur from which a chip's shape is in doubt: a third of the symbol's width."""
_ROBOT_SMEAR = 0.3
"""And from which the robots are, since a faint silver one then appears or vanishes."""
_DOUBT_OF_ILLEGIBLE = 10
"""By about this factor the doubt of a robot grows if no printed target can be read."""
_LEGIBLE = 0.8
"""The share of the targets that are read rightly, under which the picture has a flaw."""
_DOUBTFUL = 0.5
"""The share of its confidence that a piece keeps in a flawed picture."""


@dataclass(frozen=True)
class Reading:
    view: BoardView
    board: Board
    faces: tuple[Face, ...]
    """Clockwise from the north-west, each as it would lie in the north-west. An unknown one has no id."""
    robots: Robots
    feet: Mapping[Color, tuple[float, float]]
    """Where each robot stands, in board coordinates."""
    chip: Chip | None
    chip_place: tuple[float, float] | None
    confidence: Mapping[str, float]
    """From 0 to 1 for "board", "chip" and all five colours. For a piece not reported: that it is absent."""
    chip_chances: Mapping[Chip, float] = field(default_factory=dict)
    """Which chip it is, if there is one."""
    chip_hue: float | None = None
    """Degrees past the hue of the board's yellow, for `ChipPrior`."""
    flaw: str | None = None
    """What is wrong with the picture as a whole: "swapped_colors", "no_color", "smeared" or "illegible"."""
    mirrored: bool = False
    """Whether the picture is a mirror image."""

    @property
    def unsure(self) -> frozenset[str]:
        return frozenset(part for part, confidence in self.confidence.items() if confidence < SURE)

    @property
    def seen(self) -> TableSeen:
        return TableSeen(self.board, self.robots, self.chip, self.unsure)

    def as_pictured(self) -> Reading:
        """With cells, walls and sections as a mirrored picture shows them, not as they lie on the table."""
        if not self.view.is_mirrored:
            return self
        return replace(
            self,
            view=self.view.mirrored(),
            board=mirrored_board(self.board),
            faces=(self.faces[0], *self.faces[:0:-1]),
            robots={color: (y, x) for color, (x, y) in self.robots.items()},
            feet={color: (y, x) for color, (x, y) in self.feet.items()},
            chip_place=self.chip_place and self.chip_place[::-1],
        )


def find_view(image: np.ndarray, *, thorough: bool = True) -> BoardView:
    """`calibration.find_board`, but it raises an `InputError` with the cause and the cure."""
    try:
        return find_board(image, thorough=thorough)
    except NoBoardError as error:
        raise refusal(error.code) from error


def read_table(
    image: np.ndarray,
    *,
    view: BoardView | None = None,
    faces: Mapping[str, Face] = FACES,
    board: Board | None = None,
    prior: ChipPrior = NO_PRIOR,
) -> Reading:
    """Read a BGR picture. A `view` or `board` that is given is trusted, and that step is skipped.

    Unless the board is given, its walls may correct the view: a mirrored picture gives a mirrored view, and
    the board as it truly lies, and a section that was fitted a row off is moved.
    Raises `InputError`, with the cause and the cure, if the picture shows no board that can be read.
    """
    view_is_given = view is not None
    view = view or find_view(image)
    flat = FlatBoard.of(image, view)
    if flat.in_frame.mean() < 0.5:
        raise refusal("partial_board")
    if flat.brightness < _DARKEST_FLOOR:
        raise refusal("too_dark")
    if board is not None:
        return _read_pieces(flat, view, board, faces_of(board, faces), prior, 1.0, board.targets)

    layout = read_layout(image, flat, view, faces)
    # Wood grain and cloth pass for walls, so without one known face the grid itself must be there.
    if not layout.by_walls and view_is_given and snap_to_grid(image, view) is view:
        raise refusal("no_board")
    if sum(odds > 0 for odds in layout.prints.walls.values()) < _FEWEST_WALLS:
        raise refusal("blurred" if flat.smear > _ROBOT_SMEAR else "other_game")
    board = Board.from_faces(layout.faces)
    reading = _read_pieces(
        layout.flat, layout.view, board, layout.faces, prior, layout.confidence, layout.known_targets
    )
    return _doubted(reading, _DOUBTFUL) if layout.may_be_a_row_off else reading


def _read_pieces(
    flat: FlatBoard,
    view: BoardView,
    board: Board,
    faces: tuple[Face, ...],
    prior: ChipPrior,
    board_confidence: float,
    known_targets: Collection[Target],
) -> Reading:
    """`known_targets` are those whose colours are known without trusting the picture's."""
    robots = read_robots(flat, board)
    chip = read_chip(flat, board, robots, prior)
    # The networks are needlessly sure in a dark, coarse picture. The known targets show how good it is.
    doubt = 1 + _DOUBT_OF_ILLEGIBLE * (1 - chip.legibility)
    pieces = {str(color): chance**doubt for color, chance in robots.confidence.items()}
    doubted = sum(chance < SURE for chance in pieces.values())
    pieces = {"chip": chip.confidence * chip.legibility} | pieces

    smear, wrong_colors = flat.smear, color_flaw(flat, known_targets or board.targets)
    cannot_check_colors = bool(board.targets) and not known_targets
    if wrong_colors or cannot_check_colors or smear > _ROBOT_SMEAR or doubted >= _DOUBTS_OF_A_POOR_PICTURE:
        pieces = {part: chance * _DOUBTFUL for part, chance in pieces.items()}
    elif smear > _CHIP_SMEAR:
        pieces["chip"] *= _DOUBTFUL
    reading = Reading(
        view,
        board,
        faces,
        robots.cells,
        robots.feet,
        chip.chip,
        chip.place,
        {"board": board_confidence} | pieces,
        chip.chances,
        chip.hue,
        flaw=_flaw(smear, wrong_colors, chip.legibility),
        mirrored=view.is_mirrored,
    )
    return _doubted(reading, view.confidence) if view.confidence < SURE_GRID else reading


def _doubted(reading: Reading, share: float) -> Reading:
    """With every confidence cut to this share, for a grid that may be a row off."""
    return replace(reading, confidence={part: share * chance for part, chance in reading.confidence.items()})


def _flaw(smear: float, wrong_colors: str | None, legibility: float) -> str | None:
    if smear > _CHIP_SMEAR and wrong_colors != "swapped_colors":
        return "smeared"
    return wrong_colors or ("illegible" if legibility < _LEGIBLE else None)
