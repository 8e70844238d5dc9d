"""A game being played: what is stored, what is only known while the referee runs, and the steps to undo."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from engine.game.events import Solved
from engine.game.expectation import Watch
from engine.game.state import Bid, Game
from engine.phrases import Phrase
from engine.pieces import Chip
from engine.showings import Showing
from engine.sightings import TableSeen

STEPS_KEPT = 200
_LOG_LENGTH = 8


@dataclass(frozen=True)
class Step:
    """One decided change, and one row of the journal."""

    at: float
    before: Game
    after: Game
    note: Phrase | None = None
    """What was done, for the screens. A step without one followed by itself, such as time running out."""
    by: Phrase | None = None
    undoable: bool = False
    undoes: int = 0
    """How many steps this one takes back."""
    redoes: bool = False
    number: int = 0
    """Counts the steps that have a note, from game to game."""
    showing: str | None = None
    """The showing, if this step is the referee's own call on it."""
    forgets: bool = False
    """No step before this one can be undone."""


@dataclass(frozen=True)
class Live:
    """What is known only while the referee runs. It is never stored."""

    origin: float = 0.0
    """The caller's time at which play time was zero."""
    time: float = 0.0
    """Play time at the last event."""
    sees_board: bool = False
    sight: TableSeen | None = None
    """The camera's own latest reading, or None if things have moved since."""
    last_sight: TableSeen | None = None
    """The same, even if things have moved: what a correction is laid over."""
    paused_since_start: bool = False
    """The game has stood paused since the referee was switched on."""
    used_chip: Chip | None = None
    """A chip that may linger in the centre without starting a round."""
    centre: tuple[Chip | None] | None = None
    """What the camera last read there surely, once it has."""
    watch: Watch | None = None
    watch_since: float = 0.0
    watches: int = 0
    showing: Showing | None = None
    """The camera's open showing. The journal gets it only as it begins, decides something, or ends."""
    judged_until: float = -math.inf
    undone_showings: frozenset[str] = frozenset()
    sealed_bids: frozenset[Bid] = frozenset()
    """Bids from before a restart, which their bidders can no longer correct."""
    last_press: tuple[int | None, float] | None = None
    """Its seat and its time."""
    solved: Solved | None = None
    seed: int = 0

    def is_watched(self, showing_id: str) -> bool:
        """Whether that showing belongs to the present watch."""
        return self.watch is not None and showing_id.startswith(f"{self.watch.id}-")


@dataclass(frozen=True)
class Session:
    game: Game = field(default_factory=Game)
    live: Live = field(default_factory=Live)
    steps: tuple[Step, ...] = ()
    """The latest steps that still stand."""
    log: tuple[Step, ...] = ()
    """The latest steps with a note, undoing included."""
    undos: tuple[Step, ...] = ()
    """The undoing steps that can be redone."""

    @property
    def step_number(self) -> int:
        return self.log[-1].number if self.log else 0

    def time(self, now: float) -> float:
        """Play time. It never runs back, whatever order events were stamped in."""
        return self.live.time if self.game.paused else max(self.live.time, now - self.live.origin)

    def after(self, step: Step) -> Session:
        log = (*self.log, step)[-_LOG_LENGTH:] if step.note else self.log
        if step.undoes:
            return Session(step.after, self.live, self.steps[: -step.undoes], log, (*self.undos, step))
        if step.forgets or (step.after.number != self.game.number and not step.undoable):
            return Session(step.after, self.live, (), log[-1:])
        undos = self.undos[:-1] if step.redoes else () if step.undoable else self.undos
        return Session(step.after, self.live, (*self.steps, step)[-STEPS_KEPT:], log, undos)


def resume(steps: Iterable[Step], now: float, seed: int, play_time: float = 0.0) -> Session:
    """Fold stored steps. No rule runs here, so an old game is never judged again."""
    session = Session()
    for step in steps:
        session, play_time = session.after(step), max(play_time, step.at)
    return replace(session, live=Live(origin=now - play_time, time=play_time, seed=seed))
