"""The exact solver. numba is imported only once `solve` is asked for, so the serving process stays small."""

from typing import TYPE_CHECKING, Any

from engine.solver.plain import solve_plainly
from engine.solver.solution import DEFAULT_MEGABYTES, KeepGoing, Limit, Solution

if TYPE_CHECKING:
    from engine.solver.fast import solve

__all__ = ["DEFAULT_MEGABYTES", "KeepGoing", "Limit", "Solution", "solve", "solve_plainly"]


def __getattr__(name: str) -> Any:
    if name != "solve":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from engine.solver.fast import solve

    return solve
