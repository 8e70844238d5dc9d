"""The pages and routes through which players reach the table.

A request passes `server` (uvicorn), `asgi` (the pool of threads, and the limits on bodies), `app` (Flask),
`guard` (who may ask), and ends in one of `routes/`, which call the `backend` that `referee` supplies. `wire`
reads and writes the JSON, `idempotency` and `context` hold back repeated and slow requests, and `streams`
sends each new state to the open pages. `limits` has every figure. The pages' scripts are in `static/`.
`exports` writes the history as files, and `translations` has the catalogues.
"""

from web.backend import Backend
from web.guard import is_loopback
from web.server import Server

__all__ = ["Backend", "Server", "is_loopback"]
