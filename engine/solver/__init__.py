"""The exact solver. Importing it does not import numba; calling `solve` does."""

from engine.solver.plain import solve_plainly
from engine.solver.plain import solve_plainly as solve
from engine.solver.solution import DEFAULT_MEGABYTES, KeepGoing, Limit, Solution

__all__ = ["DEFAULT_MEGABYTES", "KeepGoing", "Limit", "Solution", "solve", "solve_plainly"]
