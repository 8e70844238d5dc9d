"""Cells, directions, colours and chips."""

from __future__ import annotations

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

SIZE = 16

Cell = tuple[int, int]
"""Column from the left and row from the top, from 0."""

CENTRE: frozenset[Cell] = frozenset({(7, 7), (7, 8), (8, 7), (8, 8)})


class Color(StrEnum):
    RED = "red"
    GREEN = "green"
    BLUE = "blue"
    YELLOW = "yellow"
    BLACK = "black"  # The fifth robot, also when it is silver.
    ANY = "any"  # The vortex.


CHIP_COLORS = (Color.RED, Color.GREEN, Color.BLUE, Color.YELLOW)
ROBOT_COLORS = (*CHIP_COLORS, Color.BLACK)

Robots = Mapping[Color, Cell]


class Shape(StrEnum):
    CIRCLE = "circle"
    TRIANGLE = "triangle"
    SQUARE = "square"
    HEXAGON = "hexagon"
    VORTEX = "vortex"


class Chip(NamedTuple):
    color: Color
    shape: Shape

    def __str__(self) -> str:
        return "vortex" if self.shape is Shape.VORTEX else f"{self.color}-{self.shape}"


VORTEX = Chip(Color.ANY, Shape.VORTEX)
CHIPS = (*(Chip(c, s) for c in CHIP_COLORS for s in Shape if s is not Shape.VORTEX), VORTEX)


class Direction(StrEnum):
    """Listed clockwise."""

    UP = "up"
    RIGHT = "right"
    DOWN = "down"
    LEFT = "left"

    @property
    def step(self) -> Cell:
        return _STEPS[self]

    @property
    def opposite(self) -> Direction:
        return self.turned(2)

    def turned(self, quarters: int) -> Direction:
        return DIRECTIONS[(DIRECTIONS.index(self) + quarters) % 4]


DIRECTIONS = tuple(Direction)
_STEPS = {Direction.UP: (0, -1), Direction.RIGHT: (1, 0), Direction.DOWN: (0, 1), Direction.LEFT: (-1, 0)}


def neighbour(cell: Cell, direction: Direction) -> Cell:
    dx, dy = _STEPS[direction]
    return cell[0] + dx, cell[1] + dy


def is_floor(cell: Cell) -> bool:
    """Whether the cell is on the board and outside the centre."""
    return 0 <= cell[0] < SIZE and 0 <= cell[1] < SIZE and cell not in CENTRE


def turned_cell(cell: Cell, quarters: int) -> Cell:
    """Where the cell goes when the whole board is turned clockwise."""
    x, y = cell
    for _ in range(quarters % 4):
        x, y = SIZE - 1 - y, x
    return x, y


def cell_name(cell: Cell) -> str:
    return f"{chr(ord('A') + cell[0])}{cell[1] + 1}"


FLOOR: tuple[Cell, ...] = tuple((x, y) for y in range(SIZE) for x in range(SIZE) if is_floor((x, y)))
