"""Solving beside the game, in a child process of the lowest priority."""

import logging
import pickle
import subprocess
import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from engine.board import Puzzle
from engine.rules import Rules
from engine.solver import DEFAULT_MEGABYTES, Limit, Solution
from referee.solving.children import start_child

log = logging.getLogger(__name__)

_TRIES = 2
# For starting Python and loading the compiled search on a busy Pi. After that a silent child is stuck.
_GRACE_SECONDS = 120.0


@dataclass
class _Search:
    request: bytes
    on_done: Callable[[Solution], None]
    child: subprocess.Popen[bytes] | None = None
    cancelled: bool = False
    lock: threading.Lock = field(default_factory=threading.Lock)

    def cancel(self) -> None:
        with self.lock:
            self.cancelled = True
        self.kill_child()

    def adopt(self, child: subprocess.Popen[bytes]) -> bool:
        with self.lock:
            self.child = child
            return not self.cancelled

    def kill_child(self) -> None:
        if self.child:
            self.child.kill()


class BackgroundSolver:
    """Solves one puzzle at a time. No method blocks.

    Each puzzle gets a process of its own, so its memory is returned and nothing is held between rounds.
    """

    def __init__(self, *, seconds: float = 120.0, megabytes: int = DEFAULT_MEGABYTES) -> None:
        self._seconds = seconds
        self._megabytes = megabytes
        self._lock = threading.Lock()
        self._search: _Search | None = None
        self._closed = False

    def start(self, puzzle: Puzzle, rules: Rules, on_done: Callable[[Solution], None]) -> None:
        """Cancel any search and begin this one.

        Unless it is cancelled in turn, `on_done` is called once, on another thread. An answer may cross with
        a `cancel`, so let `on_done` say which puzzle it was for.
        """
        puzzle = Puzzle(puzzle.board, dict(puzzle.robots), puzzle.goal)
        search = _Search(pickle.dumps((puzzle, rules, self._seconds, self._megabytes)), on_done)
        with self._lock:
            if self._closed:
                return
            earlier, self._search = self._search, search
        if earlier:
            earlier.cancel()
        threading.Thread(target=self._attend, args=(search,), name="solver", daemon=True).start()

    def cancel(self) -> None:
        if search := self._search:
            search.cancel()

    def close(self) -> None:
        with self._lock:
            self._closed = True
        self.cancel()

    def _attend(self, search: _Search) -> None:
        solution = Solution(limit=Limit.FAILURE)
        for _ in range(_TRIES):
            if search.cancelled:
                return
            try:
                solution = self._ask_child(search)
                break
            except (OSError, EOFError, pickle.UnpicklingError) as error:
                if not search.cancelled:
                    log.warning("The solver's process gave no answer: %r", error)
        if not search.cancelled:
            search.on_done(solution)

    def _ask_child(self, search: _Search) -> Solution:
        watchdog = threading.Timer(
            min(self._seconds + _GRACE_SECONDS, threading.TIMEOUT_MAX), search.kill_child
        )
        watchdog.daemon = True
        with start_child("referee.solving.worker", stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
            assert child.stdin and child.stdout
            try:
                if not search.adopt(child):
                    raise EOFError
                watchdog.start()
                # The pipe stays open: its closing tells the child that this process has died.
                child.stdin.write(search.request)
                child.stdin.flush()
                solution: Solution = pickle.load(child.stdout)
                return solution
            finally:
                watchdog.cancel()
                child.kill()
