"""What happens because time passes."""

from collections.abc import Callable, Iterator

from engine.game.bidding import LATE_BID_SECONDS, close_bidding
from engine.game.demonstration import rule_on_current
from engine.game.draft import Cue, Draft
from engine.game.events import Tick
from engine.game.outcome import ruled_verdict
from engine.game.session import Live, Session
from engine.game.state import TRYING, Ending, Game, Phase, Ruling, ShowingRecord, Source
from engine.game.turns import is_followed, shown_now

OPENING_SECONDS = 10
LAST_SECONDS = 10
STILL_SECONDS = 8
"""A fault that is held back is told once no move has come for this long."""
COUNTING_SECONDS = 1.5
"""The camera counts a move up to this long after it has ended."""

Alarm = tuple[float, Callable[[Draft], None]]


def _signals(game: Game) -> Iterator[tuple[float, Cue | None]]:
    """Moments that only make a sound or change what the screens show."""
    playing = game.open_round
    if playing is None:
        last = game.last_round
        if last and last.ending is Ending.NO_BID and last.bidding_ended_at is not None:
            yield last.bidding_ended_at + LATE_BID_SECONDS, None
        return
    if playing.hourglass:
        yield playing.hourglass.ends_at - LAST_SECONDS, Cue.LAST_TEN
    elif game.phase is Phase.THINKING:
        yield playing.opened_at + game.options.extra_minute_after, Cue.CHIME
    if playing.pressed_at is not None:
        yield playing.pressed_at + OPENING_SECONDS, None


def _deadlines(game: Game, live: Live) -> Iterator[Alarm]:
    playing = game.open_round
    if playing and playing.hourglass:
        yield playing.hourglass.ends_at, close_bidding
    if (ends_at := try_ends_at(game)) is not None and _is_known_unfinished(game, live, ends_at):
        yield ends_at, _run_out_of_time
    record = playing.showings[-1] if playing and playing.showings and game.phase in TRYING else None
    if playing and record and not record.has_rested and record.showing.end is None:
        showing = live.showing if live.showing and live.showing.id == record.id else record.showing
        is_decided = any(tried.showing == record.id for tried in playing.tries)
        if (showing.verdict or record.source is Source.TAPS) and not is_decided and _is_held(game, record):
            yield showing.moved_at + STILL_SECONDS, _note_rest


def _is_held(game: Game, record: ShowingRecord) -> bool:
    """By the setting, or since it may be mere tidying, which is why it is not the current try."""
    current = game.current_try
    return game.options.hold_faults if current and current.showing == record.id else record.is_try is None


def _is_known_unfinished(game: Game, live: Live, ends_at: float) -> bool:
    """A limit goes by when frames were taken, so it waits for a judge that lags."""
    current, goal = shown_now(game, live), game.rounds[-1].goal
    if current is None or current.tapped or not is_followed(game, live):
        return True
    has_arrived = goal and current.moves and current.moves[-1].end == goal.cell
    return live.judged_until >= ends_at + COUNTING_SECONDS and not has_arrived


def _run_out_of_time(draft: Draft) -> None:
    draft.describe(ruled_verdict(Ruling.OUT_OF_TIME).message)
    rule_on_current(draft, Ruling.OUT_OF_TIME)


def _note_rest(draft: Draft) -> None:
    playing = draft.round
    draft.put_record(playing.id, playing.showings[-1], has_rested=True)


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
