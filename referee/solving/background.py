"""Solving beside the game, in a child process of the lowest priority."""

import logging
import pickle
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from subprocess import PIPE

from engine.board import Puzzle
from engine.rules import Rules
from engine.solver import Limit, Solution
from referee.solving.children import start_child

log = logging.getLogger(__name__)

_MEGABYTES = 80  # The hardest puzzle known, of 25 moves, needs 68.
_TRIES = 2
_POLL_SECONDS = 0.02
# For starting Python and loading the compiled search on a busy Pi. After that a silent child is stuck.
_GRACE_SECONDS = 120.0


class BackgroundSolver:
    """Solves one puzzle at a time. Only `wait` blocks. Call `start` from one thread at a time.

    Each puzzle gets a process of its own, so its memory is returned and nothing is held between rounds.
    """

    def __init__(self, *, seconds: float = 120.0, megabytes: int = _MEGABYTES) -> None:
        self._seconds, self._megabytes = seconds, megabytes
        self._cancelled = threading.Event()
        self._closed = False
        self._thread: threading.Thread | None = None

    def start(self, puzzle: Puzzle, rules: Rules, on_done: Callable[[Solution], None]) -> None:
        """Cancel any search and begin this one.

        Unless it is cancelled in turn, `on_done` is called once, on another thread. An answer may cross with
        a `cancel`, so let `on_done` say which puzzle it was for.
        """
        self.cancel()
        self._cancelled = cancelled = threading.Event()
        request = replace(puzzle, robots=dict(puzzle.robots)), rules, self._seconds, self._megabytes
        arguments = pickle.dumps(request), cancelled, on_done
        if not self._closed:
            thread = threading.Thread(target=self._search, args=arguments, name="solver", daemon=True)
            thread.start()
            self._thread = thread

    def cancel(self) -> None:
        self._cancelled.set()

    def wait(self, seconds: float) -> None:
        """Wait until the latest search's process has ended."""
        if thread := self._thread:
            thread.join(seconds)

    def close(self) -> None:
        self._closed = True
        self.cancel()

    def _search(
        self, request: bytes, cancelled: threading.Event, on_done: Callable[[Solution], None]
    ) -> None:
        solution = Solution(limit=Limit.FAILURE)
        for _ in range(_TRIES):
            try:
                solution = self._ask_child(request, cancelled)
                break
            except (OSError, EOFError, pickle.UnpicklingError) as error:
                if cancelled.is_set():
                    return
                log.warning("The solver's process gave no answer: %r", error)
        if not cancelled.is_set():
            on_done(solution)

    def _ask_child(self, request: bytes, cancelled: threading.Event) -> Solution:
        deadline = time.monotonic() + self._seconds + _GRACE_SECONDS
        with start_child("referee.solving.worker", stdin=PIPE, stdout=PIPE) as child:
            assert child.stdin and child.stdout
            # The pipe stays open: its closing tells the child that this process has died.
            child.stdin.write(request)
            child.stdin.flush()
            while child.poll() is None:
                if cancelled.wait(_POLL_SECONDS) or time.monotonic() > deadline:
                    child.kill()
                    child.wait()
            return pickle.load(child.stdout)
