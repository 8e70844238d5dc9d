"""Solving against the clock."""

import time

from engine.board import Puzzle
from engine.rules import Rules
from engine.solver import Solution, solve


def solve_within(puzzle: Puzzle, rules: Rules, *, seconds: float, megabytes: int) -> tuple[Solution, float]:
    """The solution, and the seconds that the search took."""
    began = time.perf_counter()
    solution = solve(
        puzzle, rules, megabytes=megabytes, keep_going=lambda: time.perf_counter() < began + seconds
    )
    return solution, time.perf_counter() - began
