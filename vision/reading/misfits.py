"""Finds the sections that were fitted a row or a column off, by the walls of the known faces.

The grid alone cannot tell a gap of nearly a cell from none, and an overexposed border can pass for floor.
"""

from collections.abc import Mapping
from itertools import product

from engine.board import Face, Wall
from vision.reading.prints import EDGES
from vision.reading.sections import face_by_walls, quarter_of

_STEPS = [(x, y) for x, y in product((-1, 0, 1), repeat=2) if x or y]
# A gap looks like a wall, so the seams are left out.
_INNER_EDGES = [
    dict.fromkeys(wall for wall in EDGES if {*map(quarter_of, wall.cells)} == {quarter})
    for quarter in range(4)
]


def misfit_step(
    odds: Mapping[Wall, float], known: Mapping[str, Face], quarter: int
) -> tuple[int, int] | None:
    """The cells along x and y by which a known face lies off this quarter. None unless one step fits."""
    steps = [step for step in _STEPS if face_by_walls(_shifted(odds, quarter, step), known, quarter)]
    return steps[0] if len(steps) == 1 else None


def _shifted(odds: Mapping[Wall, float], quarter: int, step: tuple[int, int]) -> dict[Wall, float]:
    edges = _INNER_EDGES[quarter]
    moved = {wall: Wall(wall.x + step[0], wall.y + step[1], wall.side) for wall in edges}
    return {wall: odds[there] for wall, there in moved.items() if there in edges}
