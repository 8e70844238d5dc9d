"""The line along which a robot is pushed."""

from __future__ import annotations

from functools import cached_property, lru_cache
from itertools import groupby, pairwise

from engine.moves import Slide
from engine.pieces import SIZE, Cell, Direction, neighbour


def middle(cell: Cell) -> complex:
    return complex(cell[0] + 0.5, cell[1] + 0.5)


def cell_at(place: complex) -> Cell:
    x, y = int(place.real), int(place.imag)
    if 0 <= x < SIZE and 0 <= y < SIZE:
        return x, y
    return min(max(x, 0), SIZE - 1), min(max(y, 0), SIZE - 1)


class Course:
    """The cells of a slide, or of a slide that goes on where it must not.

    `lawful` is the number of steps that the board allows.
    """

    def __init__(self, slide: Slide, cells: tuple[Cell, ...], lawful: int) -> None:
        self.slide = slide
        self.cells = cells
        self.lawful = lawful
        self.length = len(cells) - 1
        self.heading = complex(*slide.direction.step)
        self.trespasses = self.length > lawful
        self._legs: list[tuple[complex, complex, int, int]] = []
        steps = 0
        for heading, run in groupby(middle(b) - middle(a) for a, b in pairwise(cells)):
            count = len(list(run))
            self._legs.append((middle(cells[steps]) - heading * steps, heading, steps, steps + count))
            steps += count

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
        if len(self._legs) > 1:
            starts.append((self._legs[0][3], self.slide.direction))
        courses = (Course(self.slide, self.cells[:n] + _ray(self.cells[n], way), n) for n, way in starts)
        return tuple(course for course in courses if course.trespasses)

    def turns_near(self, along: float, slack: float) -> bool:
        """Whether a barrier turns it about this far along."""
        return any(abs(first - along) < slack for _, _, first, _ in self._legs[1:])

    def nearest(self, place: complex, least: float, most: float) -> tuple[float, complex, complex] | None:
        """The nearest point between these distances along the course: its distance, place and heading."""
        best, best_gap = None, float("inf")
        for origin, heading, first, last in self._legs:
            low, high = max(least, first), min(most, last)
            if low <= high:
                along = min(max(((place - origin) / heading).real, low), high)
                point = origin + heading * along
                if (gap := abs(place - point)) < best_gap:
                    best, best_gap = (along, point, heading), gap
        return best


def _ray(cell: Cell, direction: Direction) -> tuple[Cell, ...]:
    cells = []
    while 0 <= cell[0] < SIZE and 0 <= cell[1] < SIZE:
        cells.append(cell)
        cell = neighbour(cell, direction)
    return tuple(cells)
