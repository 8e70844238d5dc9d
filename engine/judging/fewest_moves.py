"""The fewest legal moves that take robots to where they were seen."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from engine.board import Puzzle
from engine.judging.courses import Course
from engine.judging.story import Story
from engine.moves import Attempt, Slide
from engine.pieces import DIRECTIONS, Cell, Color
from engine.rules import Arrival, Rules

_LONGEST_WAY = 20  # Slides that are searched. A longer way, or none, counts as one more.


def fewest_moves(puzzle: Puzzle, rules: Rules, stops: Iterable[tuple[Color, Cell]]) -> int:
    """No fewer can take each robot in turn to its cell, while the others stand."""
    if rules.arrival is Arrival.AFTER_TURN:  # A longer way to an earlier stop may have made that turn.
        rules = replace(rules, arrival=Arrival.ALWAYS)
    story, count = Story.begin(puzzle, rules), 0
    for robot, cell in stops:
        slides = fewest_slides(story, robot, cell, _LONGEST_WAY)
        if not slides:
            return count + _LONGEST_WAY + 1
        story, count = filled_in(story, slides), count + len(slides)
    return count


def filled_in(story: Story, slides: Iterable[Slide]) -> Story:
    for slide in slides:
        story = story.slid(Course.of(slide), len(slide.path) - 1, seen=False)
    return story


@lru_cache(maxsize=64)
def fewest_slides(story: Story, robot: Color, cell: Cell, most: int) -> tuple[Slide, ...]:
    """Legal slides of this robot alone that end on the cell, or none."""
    ways: list[tuple[Attempt, tuple[Slide, ...]]] = [(story.attempt, ())]
    reached = set()
    for _ in range(most):
        longer = []
        for before, slides in ways:
            for slide in (before.push(robot, direction) for direction in DIRECTIONS):
                if slide.fault is None and (slide.end, slide.heading) not in reached:
                    if slide.end == cell:
                        return (*slides, slide)
                    reached.add((slide.end, slide.heading))
                    longer.append((before.after(slide), (*slides, slide)))
        ways = longer
    return ()
