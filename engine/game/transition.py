"""The one way in which a game changes.

An event goes to its handler, which changes facts in a draft or refuses. Then the consequences are drawn in a
fixed order, the same after every event, so that a correction or an undo needs no code of its own to make the
tries, the turn and the scores follow. If the stored game has changed, that is one step for the journal.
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
    events,
    guards,
    lifecycle,
    players,
    position,
    rounds,
    rulings,
    settling,
    timers,
    turns,
    undo,
)
from engine.game.draft import Draft, Effect
from engine.game.session import Session, Step
from engine.game.turns import expectation as expectation
from engine.phrases import Phrase, say

_HANDLERS: dict[type, Callable[[Draft, Any], None]] = {
    events.Started: lifecycle.switch_on,
    events.Tick: timers.tick,
    events.Pressed: buttons.press,
    events.Held: buttons.hold,
    events.CameraChanged: position.change_camera,
    events.TableSeen: position.take_sight,
    events.ShowingSeen: demonstration.take_showing,
    events.JudgedUntil: demonstration.note_judged,
    events.SurroundingsChanged: lambda draft, event: None,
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
    commands.RobotsAreBack: turns.confirm_robots_back,
    commands.Decide: rulings.decide,
    commands.Award: rulings.award,
    commands.Answer: rulings.answer,
    commands.Correct: corrections.correct,
    commands.Photograph: corrections.take_photograph,
    commands.AcceptPosition: corrections.accept_position,
    commands.AskHint: coach.ask_hint,
    commands.DeclineHint: coach.decline_hint,
    commands.SetPaused: lifecycle.set_paused,
    commands.SetOptions: lifecycle.set_options,
    commands.EndGame: lifecycle.end_game,
    commands.NewGame: lifecycle.new_game,
    commands.ForgetHistory: lifecycle.forget_history,
    commands.Undo: undo.undo,
    commands.Redo: undo.redo,
}

_CONSEQUENCES = (
    position.follow_position,
    bidding.follow_agreement,
    settling.settle,
    rounds.drop_taken_chip,
    lifecycle.follow_score,
    rounds.follow_chip,
    lifecycle.follow_goal,
    turns.call_turn,
    coach.reveal,
    turns.follow_watch,
)


@dataclass(frozen=True)
class Result:
    session: Session
    step: Step | None
    effects: tuple[Effect, ...]
    answer: dict[str, Any]


def handle(session: Session, event: events.Event, now: float) -> Result:
    """A request that is refused raises, and changes nothing."""
    time = session.time(now)
    draft = Draft(session, session.game, session.live, time, settled=session.game)
    if isinstance(event, commands.Request):
        guards.require_fresh(session, event)
        _HANDLERS[type(event.command)](draft, event.command)
    else:
        _HANDLERS[type(event)](draft, event)
    for follow in _CONSEQUENCES:
        follow(draft)
    if isinstance(event, commands.Request) and not (draft.undoes or draft.redoes):
        guards.require_chips_add_up(session.game, draft.game)
        if event.ask_first:
            guards.require_no_loss(session.game, draft.game, event.command)
    live = replace(draft.live, time=time, origin=now - time if session.game.paused else draft.live.origin)
    after, step = replace(session, live=live), None
    if draft.game != session.game or draft.undoes or draft.redoes or draft.forgets:
        step = _step(draft, event)
        after = after.after(step)
    return Result(after, step, tuple(draft.effects), draft.answer)


def _step(draft: Draft, event: events.Event) -> Step:
    session = draft.before
    return Step(
        draft.now,
        session.game,
        draft.game,
        draft.note,
        _author(session, event) if draft.note else None,
        draft.undoable,
        draft.undoes,
        draft.redoes,
        session.step_number + (draft.note is not None),
        draft.showing,
        draft.forgets,
    )


def _author(session: Session, event: events.Event) -> Phrase:
    if isinstance(event, commands.Request):
        player = session.game.player(event.by)
        return Phrase("{name}", {"name": player.name}) if player else say("the table")
    return say("the button") if isinstance(event, events.Pressed | events.Held) else say("the referee")
