"""The line along which a robot is pushed."""

from __future__ import annotations

from functools import cache, cached_property, lru_cache
from itertools import pairwise

from engine.moves import Slide
from engine.pieces import SIZE, Cell, Direction, neighbour


@cache
def middle(cell: Cell) -> complex:
    return complex(cell[0] + 0.5, cell[1] + 0.5)


def cell_at(place: complex) -> Cell:
    x, y = int(place.real), int(place.imag)
    if 0 <= x < SIZE and 0 <= y < SIZE:
        return x, y
    return min(max(x, 0), SIZE - 1), min(max(y, 0), SIZE - 1)


def is_beside(cell: Cell, other: Cell) -> bool:
    """Whether a robot may get from one to the other by being shoved or knocked over."""
    return max(abs(cell[0] - other[0]), abs(cell[1] - other[1])) <= 1


class Course:
    """The cells of a slide, or of a slide that goes on where it must not.

    `lawful` is the number of steps that the board allows.
    """

    def __init__(self, slide: Slide, cells: tuple[Cell, ...], lawful: int) -> None:
        self.slide = slide
        self.cells = cells
        self.lawful = lawful
        self.length = len(cells) - 1
        self.trespasses = self.length > lawful
        steps = [middle(b) - middle(a) for a, b in pairwise(cells)]
        self._turns = [n for n, (before, after) in enumerate(pairwise(steps), 1) if before != after]

    @staticmethod
    @lru_cache(maxsize=1024)
    def of(slide: Slide) -> Course:
        return Course(slide, slide.path, len(slide.path) - 1)

    @cached_property
    def trespassing(self) -> tuple[Course, ...]:
        """The ways to go on regardless: through what stops the slide, or straight over its first barrier."""
        if self.trespasses:
            return ()
        starts = [(self.length, self.slide.heading)]
        starts += [(turn, self.slide.direction) for turn in self._turns[:1]]
        courses = (Course(self.slide, self.cells[:n] + _ray(self.cells[n], way), n) for n, way in starts)
        return tuple(course for course in courses if course.trespasses)

    def corners(self, steps: int) -> tuple[complex, ...]:
        """The start, the turns and the end of its first steps."""
        return tuple(
            middle(self.cells[n]) for n in (0, *(turn for turn in self._turns if turn < steps), steps)
        )


def _ray(cell: Cell, direction: Direction) -> tuple[Cell, ...]:
    cells = []
    while 0 <= cell[0] < SIZE and 0 <= cell[1] < SIZE:
        cells.append(cell)
        cell = neighbour(cell, direction)
    return tuple(cells)
