"""What the routes of one app share."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from threading import BoundedSemaphore

from flask import current_app

from engine.phrases import say
from web import limits
from web.backend import Backend
from web.guard import Guard
from web.wire import HttpError


class ConcurrencyLimit:
    """A limit on slow requests, so that they can never take all the threads from the bids."""

    def __init__(self, at_once: int) -> None:
        self._slots = BoundedSemaphore(at_once)

    @contextmanager
    def slot(self) -> Iterator[None]:
        """Refuses at once, with 429, if all slots are taken."""
        if not self._slots.acquire(blocking=False):
            raise HttpError(429, "busy", say("The referee is busy. Try again in a moment."), retry_seconds=2)
        try:
            yield
        finally:
            self._slots.release()


class Context:
    def __init__(self, backend: Backend) -> None:
        self.backend, self.guard = backend, Guard(backend)
        self.uploads = ConcurrencyLimit(limits.UPLOADS_AT_ONCE)
        self.reports = ConcurrencyLimit(limits.REPORTS_AT_ONCE)
        self.pictures = ConcurrencyLimit(limits.PICTURES_AT_ONCE)
        self.frames = ConcurrencyLimit(limits.FRAMES_AT_ONCE)
        self.card_key = secrets.token_urlsafe()


def context() -> Context:
    return current_app.extensions["referee"]


def backend() -> Backend:
    return context().backend
