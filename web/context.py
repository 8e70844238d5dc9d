"""What the routes of one app share."""

from dataclasses import dataclass, field
from threading import Lock

from flask import current_app

from web.guard import Guard
from web.repeats import Repeats
from web.table import Backend


@dataclass(frozen=True)
class Context:
    backend: Backend
    guard: Guard
    repeats: Repeats = field(default_factory=Repeats)
    reading_photo: Lock = field(default_factory=Lock)


def context() -> Context:
    return current_app.extensions["referee"]


def backend() -> Backend:
    return context().backend
