"""The evidence for each wall, target and barrier that could be printed on the board."""

from dataclasses import dataclass

import numpy as np

from engine.board import Diagonal, Target, Wall
from engine.pieces import CHIP_COLORS, CHIPS, FLOOR, SIZE, Cell, Color, is_floor
from vision.networks import Edge, Print, probabilities, run_network
from vision.patches import WALL_WINDOW, turned_axes
from vision.reading.flat import MARGIN, FlatBoard
from vision.reading.symbols import classify_symbols

Item = Wall | Target | Diagonal

EDGES = tuple(wall for cell in FLOOR for side in "ES" if is_floor((wall := Wall(*cell, side)).cells[1]))

# No chance is taken to be smaller than this: the networks learnt from drawings.
_LEAST = 0.001
# The log odds of a symbol on a cell that is too plain to be looked at.
_BARE = -4.5
# On a seam a wall is only half as wide, and a dark gap looks like one.
_TRUST_ON_A_SEAM = 0.55
_SLOPES = {"/": Print.RISING, "\\": Print.FALLING}


def _color_mistake(one: Color, other: Color) -> float:
    """A lamp can make green look yellow, and glare can make any colour look like any other."""
    return 1.0 if one == other else 0.1 if {one, other} == {Color.GREEN, Color.YELLOW} else 0.01


_COLOR_MISTAKES = np.array([[_color_mistake(one, other) for one in CHIP_COLORS] for other in CHIP_COLORS])
_CHIP_MISTAKES = np.array(
    [[_color_mistake(a.color, b.color) * (1 if a.shape == b.shape else 0.01) for a in CHIPS] for b in CHIPS]
)


@dataclass(frozen=True)
class PrintEvidence:
    """Log odds against bare floor. Where something hides the print they are near zero."""

    walls: dict[Wall, float]
    targets: dict[Cell, np.ndarray]
    """In the order of CHIPS."""
    barriers: dict[Cell, np.ndarray]
    """By slope, then colour."""

    def support(self, item: Item) -> float:
        if isinstance(item, Wall):
            return self.walls.get(item, 0.0)
        if isinstance(item, Target):
            return float(self.targets[item.cell][CHIPS.index(item.chip)])
        return float(self.barriers[item.cell][list(_SLOPES).index(item.slope), CHIP_COLORS.index(item.color)])

    def likeliest(self, cell: Cell) -> Target | Diagonal | None:
        targets, barriers = self.targets[cell], self.barriers[cell]
        if max(targets.max(), barriers.max()) <= 0:
            return None
        if targets.max() > barriers.max():
            return Target(cell, CHIPS[int(targets.argmax())])
        slope, color = divmod(int(barriers.argmax()), len(CHIP_COLORS))
        return Diagonal(cell, CHIP_COLORS[color], list(_SLOPES)[slope])


def measure_print(flat: FlatBoard) -> PrintEvidence:
    middles = np.array([wall.cells for wall in EDGES]).mean(1) + 0.5
    axes = turned_axes(np.array([wall.side == "E" for wall in EDGES]) * np.pi / 2)
    edges = probabilities(run_network("walls", WALL_WINDOW.cut(flat.image, middles + MARGIN, axes)))
    walls = _log_odds(edges[:, Edge.WALL], edges[:, Edge.OPEN], edges[:, Edge.HIDDEN])
    walls[(middles == SIZE / 2).any(1)] *= _TRUST_ON_A_SEAM

    kinds, colors, chips, _ = classify_symbols(flat, np.array(flat.candidate_cells) + 0.5)
    colors, chips = colors @ _COLOR_MISTAKES, chips @ _CHIP_MISTAKES
    floor = kinds[:, [Print.FLOOR]]
    hidden = kinds[:, [Print.CHIP, Print.BLANK, Print.HIDDEN]].sum(1, keepdims=True)
    targets = _log_odds(kinds[:, [Print.TARGET]] * chips, floor, hidden)
    barriers = np.stack([_log_odds(kinds[:, [kind]] * colors, floor, hidden) for kind in _SLOPES.values()], 1)

    def by_cell(odds: np.ndarray) -> dict[Cell, np.ndarray]:
        bare = dict.fromkeys(FLOOR, np.full(odds.shape[1:], _BARE))
        return bare | dict(zip(flat.candidate_cells, odds, strict=True))

    return PrintEvidence(dict(zip(EDGES, walls.tolist(), strict=True)), by_cell(targets), by_cell(barriers))


def _log_odds(present: np.ndarray, absent: np.ndarray, hidden: np.ndarray) -> np.ndarray:
    # What is hidden is a little likelier to be bare, as most of the board is.
    return np.log((present + 0.4 * hidden + _LEAST) / (absent + 0.6 * hidden + _LEAST))
