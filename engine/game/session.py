"""A game being played: what is stored, what is only known while the referee runs, and the steps to undo."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from engine.game.events import Solved
from engine.game.expectation import ExpectedTry
from engine.game.state import Game
from engine.phrases import Phrase
from engine.pieces import Chip
from engine.sightings import TableSeen
from engine.verdict import Progress

STEPS_KEPT = 200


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


@dataclass(frozen=True)
class Following:
    """The try that the camera is following."""

    attempt: ExpectedTry
    moved_at: float
    progress: Progress = field(default_factory=Progress)


@dataclass(frozen=True)
class Live:
    """Never stored."""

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
    following: Following | None = None
    tries_followed: int = 0
    solved: Solved | None = None
    seed: int = 0


@dataclass(frozen=True)
class Session:
    game: Game = field(default_factory=Game)
    live: Live = field(default_factory=Live)
    steps: tuple[Step, ...] = ()
    """The latest steps of this game that still stand."""
    log: tuple[Step, ...] = ()
    """The latest steps with a note, undoing included."""

    def time(self, now: float) -> float:
        """Play time. It never runs back, whatever order events were stamped in."""
        return self.live.time if self.game.paused else max(self.live.time, now - self.live.origin)

    def after(self, step: Step) -> Session:
        if step.after.number != self.game.number:
            return Session(step.after, self.live, (), (step,) if step.note else ())
        steps = self.steps[: -step.undoes] if step.undoes else (*self.steps, step)[-STEPS_KEPT:]
        return Session(step.after, self.live, steps, (*self.log, step)[-8:] if step.note else self.log)


def resume(steps: Iterable[Step], now: float, seed: int) -> Session:
    """Fold stored steps. No rule runs here, so an old game is never judged again."""
    session, time = Session(), 0.0
    for step in steps:
        session, time = session.after(step), step.at
    return Session(session.game, Live(origin=now - time, time=time, seed=seed), session.steps, session.log)
