"""What the routes of one app share."""

from dataclasses import dataclass, field

from flask import current_app

from web import limits
from web.guard import Guard
from web.repeats import Repeats
from web.table import Backend
from web.turnstile import Turnstile


@dataclass(frozen=True)
class Context:
    backend: Backend
    guard: Guard
    repeats: Repeats = field(default_factory=Repeats)
    photos: Turnstile = field(default_factory=lambda: Turnstile(limits.PHOTOS_AT_ONCE))
    pictures: Turnstile = field(default_factory=lambda: Turnstile(limits.PICTURES_AT_ONCE))


def context() -> Context:
    return current_app.extensions["referee"]


def backend() -> Backend:
    return context().backend
