"""A limit on wrong guesses."""

import threading
import time
from collections.abc import Callable, Hashable
from math import ceil

from engine.phrases import say_count
from web.wire import HttpError

_MOST_GUESSERS = 4096


class GuessLimit:
    """Each guesser has `allowed` guesses in any `seconds`. While they are spent, a right one fails too."""

    def __init__(self, allowed: int, seconds: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._allowed, self._seconds, self._clock = allowed, seconds, clock
        self._guesses: dict[str, dict[Hashable, float]] = {}
        self._lock = threading.Lock()

    def require_open(self, guesser: str) -> None:
        with self._lock:
            self._open_guesses(guesser)

    def spend(self, guesser: str, guess: Hashable) -> None:
        """The same guess counts once, so that a phone with last year's code does not lock itself out."""
        with self._lock:
            guesses = self._open_guesses(guesser)
            guesses.setdefault(guess, self._clock())
            self._guesses[guesser] = guesses
            if len(self._guesses) > _MOST_GUESSERS:
                del self._guesses[next(iter(self._guesses))]

    def refund(self, guesser: str, guess: Hashable) -> None:
        with self._lock:
            self._guesses.get(guesser, {}).pop(guess, None)

    def _open_guesses(self, guesser: str) -> dict[Hashable, float]:
        since = self._clock() - self._seconds
        recent = {guess: at for guess, at in self._guesses.get(guesser, {}).items() if at > since}
        if len(recent) < self._allowed:
            return recent
        wait = ceil(min(recent.values()) - since)
        message = say_count(
            "Too many wrong tries. Wait {count} second.", "Too many wrong tries. Wait {count} seconds.", wait
        )
        raise HttpError(429, "too_many_guesses", message, wait)
