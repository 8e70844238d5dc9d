"""Keeps the background solver working on whatever the coach wants to know."""

from collections.abc import Callable

from engine.board import Puzzle
from engine.game.coach import wanted_search
from engine.game.events import Solved
from engine.game.session import Session
from engine.game.state import Shortest
from engine.game.transition import Result
from engine.rules import Rules
from engine.solver import Solution
from referee.solving import BackgroundSolver


class SolverLink:
    def __init__(self, solver: BackgroundSolver, post: Callable[[object], None]) -> None:
        self.solver = solver
        self._post = post
        self._search: tuple[Puzzle, Rules] | None = None

    def follow(self, event: object, before: Session, result: Result) -> None:
        search = wanted_search(result.session.game)
        if search == self._search:
            return
        self._search = search
        if search is None:
            self.solver.cancel()
        else:
            self.solver.start(*search, lambda solution: self._post(Solved(*search, _shortest(solution))))


def _shortest(solution: Solution) -> Shortest:
    return Shortest(solution.count, solution.moves, solution.at_least if solution.limit else None)
