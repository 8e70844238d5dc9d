"""Workers within this process: on a thread of their own, or at once."""

from collections.abc import Callable
from concurrent import futures
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Any, TypeVar

Result = TypeVar("Result")

_STOP_SECONDS = 2.5  # For which a running task is waited for, so that the referee stops within five.


class ThreadWorker(ThreadPoolExecutor):
    """It is no daemon: Python aborts if it ends while such a thread is inside OpenCV.

    Its priority is not lowered: starved while it held the global lock, it would stall every other thread.
    """

    def __init__(self, job: str) -> None:
        super().__init__(1, job)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Wait only briefly. A task that takes longer runs on."""
        futures.wait([self.submit(lambda: None)], _STOP_SECONDS if wait else 0)
        super().shutdown(wait=False, cancel_futures=True)


class InlineWorker(Executor):
    """Runs each task as it is submitted."""

    def __init__(self, job: str = "") -> None:
        """Takes what `start_worker` takes, to stand in for it."""

    def submit(self, task: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Future[Result]:
        future: Future[Result] = Future()
        try:
            future.set_result(task(*args, **kwargs))
        except Exception as error:
            future.set_exception(error)
        return future
