"""The one way in which a game changes.

An event goes to its handler, which edits a draft or refuses. Then the consequences are drawn in a fixed
order, the same after every event, so that a correction or an undo needs no code of its own to make the turn
order and the scores follow. If the stored game differs afterwards, that is one step for the journal.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from engine.game import (
    bidding,
    buttons,
    coach,
    commands,
    corrections,
    demonstration,
    evening,
    events,
    players,
    position,
    refusals,
    rounds,
    rulings,
    timers,
    tries,
    undo,
)
from engine.game.draft import Draft, Effect
from engine.game.expectation import Expectation
from engine.game.session import Session, Step
from engine.phrases import Phrase, say

_HANDLERS: dict[type, Callable[[Draft, Any], None]] = {
    events.Started: evening.switch_on,
    events.Tick: timers.tick,
    events.Pressed: buttons.press,
    events.Held: buttons.hold,
    events.CameraChanged: position.change_camera,
    events.TableSeen: position.see,
    events.TryFollowed: demonstration.take_progress,
    events.Solved: coach.take_solution,
    commands.Join: players.join,
    commands.Rename: players.rename,
    commands.Leave: players.leave,
    commands.TakeSeat: players.take_seat,
    commands.SetHandicap: players.set_handicap,
    commands.StartRound: rounds.start_round,
    commands.DrawChip: rounds.draw_chip,
    commands.SkipChip: rounds.skip_chip,
    commands.RetireChip: rounds.retire_chip,
    commands.PressButton: buttons.press,
    commands.PlaceBid: bidding.place_bid,
    commands.CorrectBid: bidding.correct_bid,
    commands.RemoveBid: bidding.remove_bid,
    commands.CancelHourglass: bidding.cancel_hourglass,
    commands.TakeExtraMinute: bidding.take_extra_minute,
    commands.EndBidding: bidding.end_bidding,
    commands.TapMove: demonstration.tap_move,
    commands.GiveUp: demonstration.give_up,
    commands.RobotsAreBack: tries.confirm_robots_back,
    commands.Decide: rulings.decide,
    commands.Award: rulings.award,
    commands.Correct: corrections.correct,
    commands.Photograph: corrections.take_photograph,
    commands.AcceptPosition: corrections.accept_position,
    commands.AskHint: coach.ask_hint,
    commands.SetPaused: evening.set_paused,
    commands.SetOptions: evening.set_options,
    commands.EndGame: evening.end_game,
    commands.NewGame: evening.new_game,
    commands.Undo: undo.undo,
}

_CONSEQUENCES = (
    position.follow_position,
    bidding.follow_ranks,
    tries.follow_turns,
    evening.follow_score,
    coach.reveal,
    rounds.follow_chip,
)


@dataclass(frozen=True)
class Result:
    session: Session
    step: Step | None
    effects: tuple[Effect, ...]
    answer: dict[str, Any]


def handle(session: Session, event: object, now: float) -> Result:
    """Take a `commands.Request` or one of `events`. A request that is refused raises, and changes nothing."""
    time = session.time(now)
    draft = Draft(session.game, session.live, session.steps, time)
    if isinstance(event, commands.Request):
        if event.round not in (None, session.game.round_id):
            raise refusals.stale_round()
        _HANDLERS[type(event.command)](draft, event.command)
    else:
        _HANDLERS[type(event)](draft, event)
    for follow in _CONSEQUENCES:
        follow(draft)
    live = replace(draft.live, time=time, origin=now - time if session.game.paused else draft.live.origin)
    after, step = replace(session, live=live), None
    if draft.game != session.game or draft.undoes:
        by = _author(session, event) if draft.note else None
        step = Step(time, session.game, draft.game, draft.note, by, draft.undoable, draft.undoes)
        after = after.after(step)
    return Result(after, step, tuple(draft.effects), draft.answer)


def _author(session: Session, event: object) -> Phrase:
    if isinstance(event, commands.Request):
        player = session.game.player(event.by)
        return Phrase("{name}", {"name": player.name}) if player else say("the table")
    return say("the button") if isinstance(event, events.Pressed | events.Held) else say("the referee")


def expectation(session: Session) -> Expectation:
    game, following = session.game, session.live.following
    board = (game.open_round.start if game.open_round else game.position).board
    return Expectation(game.phase, board, following.attempt if following else None)
