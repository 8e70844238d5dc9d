"""Showings as they come in, from the camera or tapped on the drawn board."""

from dataclasses import replace

from engine.errors import RefusedError
from engine.game import commands, refusals
from engine.game.draft import Cue, Draft
from engine.game.events import JudgedUntil, ShowingSeen
from engine.game.outcome import next_bid
from engine.game.rejudging import fingerprint, rejudged
from engine.game.settling import VERDICT_CUES, settle
from engine.game.state import TRYING, Round, Ruling, ShowingRecord, Source, Try
from engine.moves import Attempt, Reason
from engine.phrases import Phrase, say
from engine.pushes import robot_missing
from engine.reasons import illegal_slide
from engine.showings import End, Showing
from engine.verdict import Outcome

MOST_SHOWINGS = 40
"""Of one round. Beyond this, the oldest that decided nothing are dropped."""

_SAME_START_SECONDS = 1.0


def take_showing(draft: Draft, event: ShowingSeen) -> None:
    played = draft.game.round(event.watch.round)
    if played is None or played.conditions is None:
        return
    judged_for = fingerprint(event.watch.puzzle, event.watch.rules)
    known = played.record(event.showing.id)
    showing = _in_play_time(draft, event.showing, known)
    is_watched = draft.live.watch is not None and draft.live.watch.id == event.watch.id
    is_corrected = judged_for != fingerprint(played.puzzle, played.conditions.options.rules)
    if showing.end is End.CUT and is_corrected and not played.moved_on:
        return  # The camera is about to report it again, judged for the corrected round.
    last = draft.live.showing if draft.live.showing and draft.live.showing.id == showing.id else None
    if known is None and not (is_watched or played.moved_on):
        return
    if is_watched or last:
        draft.change_live(showing=showing if showing.end is None else None)
    if is_watched:
        draft.change_live(sight=None)
    if known is None:
        _add_showing(draft, played, ShowingRecord(showing, Source.CAMERA, judged_for))
    elif showing.end is not None or known.showing.end is not None or played.ending:
        draft.put_record(played.id, known, showing=showing)
    settle(draft)
    if is_watched:
        _count_aloud(draft, showing, last or (known.showing if known else None))


def _in_play_time(draft: Draft, showing: Showing, known: ShowingRecord | None) -> Showing:
    def converted(time: float) -> float:
        return draft.now if draft.game.paused else min(draft.now, time - draft.live.origin)

    return replace(
        showing,
        begun_at=known.showing.begun_at if known else converted(showing.begun_at),
        moved_at=converted(showing.moved_at),
        ended_at=None if showing.ended_at is None else converted(showing.ended_at),
    )


def _add_showing(draft: Draft, played: Round, record: ShowingRecord) -> None:
    records, current = list(played.showings), played.current
    same_start = (
        index
        for index, old in enumerate(records)
        if old.source is Source.CAMERA
        and old.showing.end in (None, End.CUT)
        and old.id.rpartition("-")[0] != record.id.rpartition("-")[0]
        and abs(old.showing.begun_at - record.showing.begun_at) < _SAME_START_SECONDS
    )
    if (same := next(same_start, None)) is not None:
        # The same showing, judged again after a correction. What the table said of it stands.
        records[same] = replace(records[same], showing=record.showing, judged_for=record.judged_for)
    else:
        is_ignored = record.id in draft.live.undone_showings or bool(current and current.tapped)
        record = replace(record, in_pause=draft.game.paused, is_try=False if is_ignored else None)
        records.append(_begun_now(played, record))
    if len(records) > MOST_SHOWINGS:
        needed = {attempt.showing for attempt in (*played.tries, *(q.attempt for q in played.questions))}
        records.remove(next(old for old in records if old.id not in needed or old is records[-2]))
    draft.change_round(played.id, showings=tuple(records))


def _begun_now(played: Round, record: ShowingRecord) -> ShowingRecord:
    called = played.current if played.current and played.current.showing is None else None
    order = tuple(bid.player for bid in played.bids)
    return replace(record, order=order, called_at=called.begun_at if called else None)


def _count_aloud(draft: Draft, showing: Showing, before: Showing | None) -> None:
    """Tick and count each new move, unless this report brought a verdict."""
    if any(effect in VERDICT_CUES.values() for effect in draft.effects):
        return
    verdict, played = showing.verdict, draft.game.rounds[-1]
    is_try = any(attempt.showing == showing.id for attempt in played.all_tries)
    if showing.end is End.TARGET and not is_try and verdict and verdict.outcome is Outcome.FAILURE:
        draft.effects += [Cue.FAULT, verdict.message]
    elif showing.end is None and (verdict is None or draft.game.phase in TRYING):
        new_moves = len(showing.moves) - len(before.moves if before else ())
        draft.effects += [Cue.MOVE] * new_moves
        draft.effects += [Phrase("{count}", {"count": len(showing.moves)})] * (new_moves > 0)


def note_judged(draft: Draft, event: JudgedUntil) -> None:
    draft.change_live(judged_until=min(draft.now, event.time - draft.live.origin))


def require_try(draft: Draft) -> Try:
    current = draft.round.current
    if current is None:
        raise refusals.no_try()
    return current


def _new_record(draft: Draft, source: Source, player: int | None) -> ShowingRecord:
    """An empty showing in the open round, for moves that no camera reports."""
    playing = draft.round
    taken = {record.id for record in playing.showings}
    name = next(name for n in range(len(taken) + 1) if (name := f"r{playing.id}-{source}{n}") not in taken)
    return _begun_now(playing, ShowingRecord(Showing(name, draft.now, draft.now), source, player=player))


def tap_move(draft: Draft, command: commands.TapMove) -> None:
    current, playing = require_try(draft), draft.round
    puzzle, rules = playing.puzzle, draft.game.options.rules
    draft.require_running()
    if puzzle is None:
        raise refusals.no_puzzle()
    if command.robot not in puzzle.robots:
        raise robot_missing(command.robot)
    record = playing.current_record
    if record is None or record.source is not Source.TAPS or (current.verdict and current.bid is None):
        if record and record.source is not Source.TAPS:
            draft.put_record(playing.id, record, is_try=False)
        record = _new_record(draft, Source.TAPS, current.player)
    # A correction may have ended the way earlier, so only the moves that still stand are kept.
    moves = rejudged(record, puzzle, rules).moves
    robots = {**puzzle.robots, **{move.robot: move.end for move in moves if move.robot in puzzle.robots}}
    pushed = Attempt(puzzle, rules, robots).push(command.robot, command.direction)
    showing = replace(record.showing, moves=(*moves, pushed.move), moved_at=draft.now)
    if pushed.fault is Reason.BLOCKED:
        raise RefusedError(Reason.BLOCKED, illegal_slide(puzzle, rules, showing.moves, pushed.fault).message)
    draft.put_record(playing.id, record, showing=showing, has_rested=False)
    settle(draft)
    if draft.note is None:
        draft.describe(say("Move {number} is tapped.", number=len(showing.moves)))
        draft.effects.append(Cue.MOVE)


def rule_on_current(draft: Draft, ruling: Ruling, player: int | None = None) -> None:
    """End the current try under the name that the screens show, whether or not anything was seen of it."""
    current, playing = require_try(draft), draft.round
    record = playing.current_record or _new_record(draft, Source.TABLE, current.player)
    player = current.player if player is None else player
    replaces = record.replaces_try or (ruling is Ruling.COUNTS and playing.has_tried(player))
    draft.put_record(playing.id, record, player=player, is_try=True, ruling=ruling, replaces_try=replaces)


def give_up(draft: Draft, command: commands.GiveUp) -> None:
    current, called = require_try(draft), next_bid(draft.round)
    whose = called.player if called and current.player is None else current.player
    if command.player not in (None, whose):
        raise RefusedError("not_your_try", say("It is not your turn."))
    draft.describe(say("The try is given up."))
    rule_on_current(draft, Ruling.GAVE_UP, command.player)
