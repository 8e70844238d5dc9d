"""The solver with a clock and processes around it. Importing this does not import numba."""

from referee.solving.background import BackgroundSolver

__all__ = ["BackgroundSolver"]
