"""First answers by `request_id`, for the POSTs that are no command of the game. The table keeps the rest."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future
from threading import Lock

from engine.notation import Json

_REMEMBERED = 256


class Repeats:
    def __init__(self) -> None:
        self._answers: dict[Hashable, Future[Json]] = {}
        self._lock = Lock()

    def once(self, key: Hashable, act: Callable[[], Json]) -> Json:
        """A repeat that comes while the first is at work waits for it. A refusal is not remembered."""
        mine: Future[Json] = Future()
        with self._lock:
            first = self._answers.setdefault(key, mine)
            if len(self._answers) > _REMEMBERED:
                del self._answers[next(iter(self._answers))]
        if first is mine:
            try:
                mine.set_result(act())
            except Exception as error:
                with self._lock:
                    self._answers.pop(key, None)
                mine.set_exception(error)
        return first.result()
