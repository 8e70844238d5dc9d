"""What happens because time passes."""

from collections.abc import Callable, Iterator

from engine.game import demonstration
from engine.game.bidding import close_bidding
from engine.game.draft import Cue, Draft
from engine.game.events import Tick
from engine.game.session import Live, Session
from engine.game.state import Game, Phase

OPENING_SECONDS = 10
LAST_SECONDS = 10

Alarm = tuple[float, Callable[[Draft], None]]


def _signals(game: Game) -> Iterator[tuple[float, Cue | None]]:
    """Moments that only make a sound or change what the screens show."""
    playing = game.open_round
    if playing is None:
        return
    if playing.hourglass:
        yield playing.hourglass.ends_at - LAST_SECONDS, Cue.LAST_TEN
    elif game.phase is Phase.THINKING:
        yield playing.opened_at + game.options.extra_minute_after, Cue.CHIME
    if playing.pressed_at is not None:
        yield playing.pressed_at + OPENING_SECONDS, None


def _deadlines(game: Game, live: Live) -> Iterator[Alarm]:
    playing, following = game.open_round, live.following
    if playing and playing.hourglass:
        yield playing.hourglass.ends_at, close_bidding
    if (ends_at := try_ends_at(game)) is not None:
        yield ends_at, demonstration.run_out_of_time
    if following and following.attempt.bid and (verdict := following.progress.verdict):
        yield (
            following.moved_at + demonstration.STILL_SECONDS,
            lambda draft: demonstration.announce(draft, verdict),
        )


def try_ends_at(game: Game) -> float | None:
    current = game.current_try
    if current and current.bid and current.verdict is None and game.options.try_seconds:
        return current.begun_at + game.options.try_seconds
    return None


def tick(draft: Draft, _: Tick) -> None:
    if draft.game.paused:
        return
    due = [alarm for alarm in _deadlines(draft.game, draft.live) if alarm[0] <= draft.now]
    if due:
        min(due, key=lambda alarm: alarm[0])[1](draft)
    else:
        draft.effects += [
            cue for at, cue in _signals(draft.game) if cue and draft.live.time < at <= draft.now
        ]


def next_alarm(session: Session) -> float | None:
    """When, in the caller's time, the next `Tick` is needed."""
    game, live = session.game, session.live
    times = [at for at, _ in _signals(game) if at > live.time] + [at for at, _ in _deadlines(game, live)]
    return live.origin + min(times) if times and not game.paused else None
