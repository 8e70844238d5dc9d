"""Who may see and change the table: the table code, the host's PIN, and no other web site."""

import hashlib
import hmac
import re
import threading
import time
from collections.abc import Callable, Hashable
from datetime import timedelta
from ipaddress import IPv6Address, ip_address
from math import ceil

from flask import request
from werkzeug import Response

from engine.phrases import say, say_count
from web import limits
from web.backend import Backend
from web.wire import HttpError

CODE_COOKIE = "table_code"
COOKIE_LIFE = timedelta(days=365)

_FORWARDING = re.compile(
    r"forwarded.*|via|x-forwarded.*|x-original-.*|.*-(real|client|connecting)-ip|client-ip"
)
_EVERYONE = "*"
_MOST_GUESSERS = 4096  # addresses that are remembered


class Guard:
    def __init__(self, backend: Backend) -> None:
        self._backend, self._access = backend, backend.access
        self._codes = GuessLimit(limits.CODE_GUESSES, limits.CODE_GUESS_SECONDS)
        self._pins = GuessLimit(limits.PIN_GUESSES, limits.PIN_GUESS_SECONDS)
        # A PIN is short, and a guest can change their address.
        self._all_pins = GuessLimit(limits.PIN_GUESSES_OF_ALL, limits.PIN_GUESS_SECONDS)

    def is_own_browser(self) -> bool:
        """Whether the request comes from the referee's own machine, and that is trusted."""
        return not self._backend.require_code and _is_from_this_machine()

    def require_own_browser(self) -> None:
        if not self.is_own_browser():
            message = say("Only the browser of the computer that runs the referee can do that.")
            raise HttpError(403, "not_own_browser", message)

    def admit(self, linked_code: str | None = None) -> None:
        if self.is_own_browser():
            return
        offered = [linked_code, request.headers.get("X-Table-Code"), request.cookies.get(CODE_COOKIE)]
        digests = [_digest(code) for code in offered if code]
        if not digests:
            raise HttpError(403, "code_required", say("Scan the table's QR code, or type the table code."))
        address, right = request.remote_addr or "", _digest(self._access.table_code)
        self._codes.require_open(address)
        if any(hmac.compare_digest(digest, right) for digest in digests):
            return
        for digest in digests:
            self._codes.spend(address, digest)
        raise HttpError(403, "wrong_code", say("That is not this table's code. Scan its QR code again."))

    def require_pin(self, pin: object) -> None:
        if not self._access.has_pin:
            message = say(
                "No host PIN is set. Set one in the referee's own browser, or with “referee setup”."
            )
            raise HttpError(403, "no_pin", message)
        if type(pin) not in (str, int) or pin == "":
            raise HttpError(403, "pin_required", say("Type the host PIN."))
        # Spent before the slow check, so that guesses sent all at once are limited too.
        address, guess = request.remote_addr or "", object()
        self._all_pins.require_open(_EVERYONE)
        self._pins.spend(address, guess)
        self._all_pins.spend(_EVERYONE, guess)
        if not self._access.check_pin(str(pin)):
            raise HttpError(403, "wrong_pin", say("That is not the host PIN."))
        self._pins.refund(address, guess)
        self._all_pins.refund(_EVERYONE, guess)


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


def remember_code(response: Response, code: str) -> None:
    response.set_cookie(CODE_COOKIE, code, max_age=COOKIE_LIFE, httponly=True, samesite="Lax")


def refuse_other_sites() -> None:
    """Refuse a request made by another web site, unless it is a link that opens a page."""
    origin = request.headers.get("Origin")
    is_foreign = origin is not None and re.sub("^https?://", "", origin.lower()) != _host()
    is_embedded = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and (
        request.path.startswith("/api/") or request.headers.get("Sec-Fetch-Dest") != "document"
    )
    if is_foreign or is_embedded:
        raise HttpError(403, "foreign_origin", say("Other web sites cannot use this table."))


def _host() -> str:
    return request.headers.get("Host", "").lower()


def _is_from_this_machine() -> bool:
    """The Host must be loopback too, since another site's name can be made to resolve to this machine."""
    if any(_FORWARDING.fullmatch(name.lower()) for name, _ in request.headers):
        return False
    host = re.sub(r":\d+$", "", _host()).strip("[]")
    return is_loopback(request.remote_addr or "") and is_loopback(host)


def is_loopback(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost"
    return ((isinstance(address, IPv6Address) and address.ipv4_mapped) or address).is_loopback


def _digest(code: str) -> bytes:
    """A hash of the code that ignores letter case, spaces and hyphens."""
    return hashlib.sha256(re.sub(r"[\s-]", "", code).upper().encode(errors="replace")).digest()
