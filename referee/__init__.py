"""A camera referee for Ricochet Robots. These five names are public; docs/commands.md describes them.

`cli` has the commands, which `__main__` starts, and `api` does their work. `service` is the running referee:
the game's `loop`, with `camera`, `solving`, `replays` and `reports`, and `access` for who may reach it.
`journal` stores the games, `settings` reads the settings file, and `files` the files that users bring.
`workers` runs slow work, `doctor` checks a table, and `demo` plays at the simulated one.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from engine.errors import RefereeError

if TYPE_CHECKING:
    from referee.api.judging import check, verify
    from referee.api.reading import read
    from referee.api.solving import solve

__all__ = ["RefereeError", "check", "read", "solve", "verify"]

_HOMES = {"check": "judging", "verify": "judging", "read": "reading", "solve": "solving"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that the solver's process and `referee check` do not load OpenCV."""
    if name not in _HOMES:
        raise AttributeError(f"module 'referee' has no attribute {name!r}")
    return getattr(import_module(f"referee.api.{_HOMES[name]}"), name)
