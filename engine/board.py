"""A board: its walls, barriers and targets, and how four printed faces make one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from engine.pieces import Cell, Chip, Color, Direction, is_floor, neighbour, turned_cell


class Wall(NamedTuple):
    """On the east ("E") or south ("S") side of a cell. The border and the centre's sides are implied."""

    x: int
    y: int
    side: str

    @classmethod
    def between(cls, one: Cell, other: Cell) -> Wall:
        return cls(*min(one, other), "E" if one[1] == other[1] else "S")

    @property
    def cells(self) -> tuple[Cell, Cell]:
        return (self.x, self.y), (self.x + (self.side == "E"), self.y + (self.side == "S"))

    def turned(self, quarters: int) -> Wall:
        return Wall.between(*(turned_cell(cell, quarters) for cell in self.cells))


class Diagonal(NamedTuple):
    """A barrier. The slope "/" runs from lower left to upper right."""

    cell: Cell
    color: Color
    slope: str

    def deflect(self, heading: Direction) -> Direction:
        """The new heading of a robot of another colour."""
        vertical = heading in (Direction.UP, Direction.DOWN)
        return heading.turned(1 if vertical == (self.slope == "/") else -1)

    def turned(self, quarters: int) -> Diagonal:
        slope = {"/": "\\", "\\": "/"}[self.slope] if quarters % 2 else self.slope
        return Diagonal(turned_cell(self.cell, quarters), self.color, slope)


class Target(NamedTuple):
    """A printed symbol."""

    cell: Cell
    chip: Chip

    def turned(self, quarters: int) -> Target:
        return Target(turned_cell(self.cell, quarters), self.chip)


class Goal(NamedTuple):
    """What a round asks for: this robot, or any, must end a move on this cell."""

    cell: Cell
    color: Color

    def accepts(self, robot: Color) -> bool:
        return self.color in (robot, Color.ANY)


@dataclass(frozen=True)
class Face:
    """One printed side of a section, as it lies in the north-west. An unknown face has no id."""

    id: str | None
    group: Color | None
    walls: frozenset[Wall]
    targets: frozenset[Target]
    diagonals: frozenset[Diagonal] = frozenset()


@dataclass(frozen=True)
class Board:
    walls: frozenset[Wall]
    diagonals: frozenset[Diagonal] = frozenset()
    targets: frozenset[Target] = frozenset()
    sections: tuple[str | None, ...] = (None, None, None, None)
    """Face ids: north-west, north-east, south-east, south-west."""

    @classmethod
    def from_faces(cls, faces: Sequence[Face]) -> Board:
        """Put four faces together, clockwise from the north-west."""
        return cls(
            frozenset(wall.turned(k) for k, face in enumerate(faces) for wall in face.walls),
            frozenset(diagonal.turned(k) for k, face in enumerate(faces) for diagonal in face.diagonals),
            frozenset(target.turned(k) for k, face in enumerate(faces) for target in face.targets),
            tuple(face.id for face in faces),
        )

    @cached_property
    def barriers(self) -> Mapping[Cell, Diagonal]:
        return {diagonal.cell: diagonal for diagonal in self.diagonals}

    def is_blocked(self, cell: Cell, direction: Direction) -> bool:
        """Whether a wall, the border or the centre bars this step. Robots are not considered."""
        ahead = neighbour(cell, direction)
        return not is_floor(ahead) or Wall.between(cell, ahead) in self.walls

    def goal(self, chip: Chip) -> Goal | None:
        """The chip's cell, or None unless it is printed exactly once (two faces of one group)."""
        cells = [target.cell for target in self.targets if target.chip == chip]
        return Goal(cells[0], chip.color) if len(cells) == 1 else None

    def turned(self, quarters: int) -> Board:
        """The same board turned clockwise."""
        return Board(
            frozenset(wall.turned(quarters) for wall in self.walls),
            frozenset(diagonal.turned(quarters) for diagonal in self.diagonals),
            frozenset(target.turned(quarters) for target in self.targets),
            tuple(self.sections[(k - quarters) % 4] for k in range(4)),
        )


@dataclass(frozen=True)
class Puzzle:
    board: Board
    robots: Mapping[Color, Cell]
    goal: Goal
