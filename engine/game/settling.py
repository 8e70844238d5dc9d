"""Works out every round whose facts have changed, stores what came of it, and tells the table."""

from dataclasses import replace

from engine.game.draft import Cue, Draft
from engine.game.outcome import work_out
from engine.game.places import learn_places
from engine.game.state import Asking, Bid, Conditions, Ending, Game, Phase, Position, Round, Source, Try
from engine.game.wording import question_message, success_message
from engine.moves import ends_on_goal
from engine.phrases import say
from engine.rules import Ties
from engine.showings import End
from engine.verdict import Outcome

VERDICT_CUES = {Outcome.SUCCESS: Cue.WIN, Outcome.FAILURE: Cue.FAULT, Outcome.UNSURE: Cue.DOUBT}

_CATCHING_UP_SECONDS = 2.0
"""After a correction, the camera has this long to report the open showing again."""


def settle(draft: Draft) -> None:
    for round_id in [played.id for played in draft.game.rounds]:
        played, was = draft.game.round(round_id), draft.settled.round(round_id)
        if played and (played.ending is None or (played is not was and _facts(played) != _facts(was))):
            _settle_round(draft, draft.any_round(round_id))
            if played.ending and draft.game.open_round and round_id == draft.game.round_id:
                _settle_round(draft, draft.round)  # It is open again, so it follows the table again.
    draft.settled = draft.game


def _facts(played: Round | None) -> Round | None:
    return played and replace(played, shortest=None)


def _settle_round(draft: Draft, stored: Round) -> None:
    is_last = stored.id == draft.game.round_id
    played = _with_bidding_resumed(_with_present_facts(draft, stored), draft.now) if is_last else stored
    played = worked_out = work_out(played)
    if played.current is None and played.ending is None and _turn_stands(stored, played):
        played = replace(played, current=stored.current)
    if _ends_bidding(worked_out):
        played = _with_bidding_ended(played, draft.now)
    if played.ending is None:
        played = replace(played, shortest=None)
    if draft.game is draft.before.game and _decisions(played) == _decisions(stored):
        return  # One more move of an open showing is not worth a write to the disk.
    draft.put_round(played)
    _announce(draft, stored, played)
    if is_last:
        _follow_last_round(draft, stored, played)


def _with_present_facts(draft: Draft, played: Round) -> Round:
    """An open round follows the table: its settings, its players, their chips, and the open showing."""
    game = draft.game
    if played.ending is None:
        known = played.conditions or Conditions()
        players = {*(player.id for player in game.present), *(t.player for t in played.tries if t.player)}
        places = known.places if played.tries else learn_places(game.places, game.rounds[:-1])
        conditions = Conditions(game.options, tuple(sorted(players)), places)
        played = replace(played, conditions=conditions, bids=_ranked(game, played))
        if game.options.hold_faults and not known.options.hold_faults:
            # A fault that has been told cannot be held back any more.
            told = {tried.showing for tried in played.tries}
            kept = (replace(r, has_rested=True) if r.id in told else r for r in played.showings)
            played = replace(played, showings=tuple(kept))
    return _with_open_showing(draft, played)


def _with_open_showing(draft: Draft, played: Round) -> Round:
    """Bring it up to date, or cut it if no camera follows it any more."""
    records, live = list(played.showings), draft.live
    for index, record in enumerate(records):
        if record.source is not Source.CAMERA or record.showing.end is not None:
            continue
        if live.showing and live.showing.id == record.id:
            record = replace(record, showing=live.showing)
        has_caught_up = live.judged_until > live.watch_since + _CATCHING_UP_SECONDS
        if not live.sees_board or (not live.is_watched(record.id) and has_caught_up):
            record = replace(record, showing=replace(record.showing, end=End.CUT, ended_at=draft.now))
        if played.bidding_ended_at is None or not record.order:
            record = replace(record, order=tuple(bid.player for bid in played.bids))
        records[index] = record
    return replace(played, showings=tuple(records))


def _ranked(game: Game, played: Round) -> tuple[Bid, ...]:
    def rank(bid: Bid) -> tuple[int, int, int]:
        player = game.player(bid.player)
        handicap = player.extra_moves if player and game.options.handicaps else 0
        chips = game.chips_of(bid.player) if game.options.rules.ties is Ties.FEWER_CHIPS else 0
        return bid.moves + handicap, chips, bid.place

    return tuple(sorted(played.bids, key=rank))


def _turn_stands(stored: Round, played: Round) -> bool:
    """Whether a turn was called, and nothing has been shown in it."""
    is_called = stored.current is not None and stored.current.showing is None
    return is_called and played.bidding_ended_at is not None and len(played.tries) == len(stored.tries)


def _ends_bidding(played: Round) -> bool:
    return bool(played.ending or played.all_tries)


def _with_bidding_ended(played: Round, now: float) -> Round:
    hourglass = played.hourglass
    if hourglass and not hourglass.extra:
        played = replace(played, interrupted=hourglass, bidding_ended_at=now)
    elif not played.ending:
        return played
    return replace(played, hourglass=None, agreed=frozenset())


def _with_bidding_resumed(played: Round, now: float) -> Round:
    hourglass, ended_at = played.interrupted, played.bidding_ended_at
    if hourglass is None or ended_at is None:
        return played
    if any(max(r.showing.begun_at, r.showing.moved_at) > ended_at for r in played.showings):
        return played  # The table has gone on as if the bidding were over.
    hourglass = replace(hourglass, ends_at=now + hourglass.ends_at - ended_at)
    resumed = replace(played, hourglass=hourglass, interrupted=None, bidding_ended_at=None)
    return played if _ends_bidding(work_out(resumed)) else resumed


def _decisions(played: Round) -> object:
    """What is worth storing of a round: all but the moves of an open showing."""
    ends = [record.showing.end for record in played.showings]
    tries = [(t.showing, t.player, t.bid, t.verdict and t.verdict.reason) for t in played.all_tries]
    questions = [(question.id, question.optional) for question in played.questions]
    facts = played.bids, played.conditions, played.hourglass
    return facts, ends, tries, len(played.tries), questions, played.ending, played.winner


def _announce(draft: Draft, before: Round, after: Round) -> None:
    known = {_announced(attempt) for attempt in before.all_tries}
    asked = {question.id for question in before.questions if not question.optional}
    questions = [q for q in after.questions if not q.optional and q.id not in asked]
    restarts = {q.attempt.showing for q in after.questions if q.code is Asking.MAY_RESTART}
    for attempt in after.all_tries:
        if attempt.verdict is None or _announced(attempt) in known or attempt.showing in restarts:
            continue
        cue = VERDICT_CUES[attempt.verdict.outcome]
        spoken = success_message(draft.game, attempt) if cue is Cue.WIN else attempt.verdict.message
        draft.effects += [cue, spoken]
        _describe_verdict(draft, attempt)
    for question in questions:
        if question.code in (Asking.WAS_TRY, Asking.MAY_RESTART):
            draft.effects.append(Cue.DOUBT)
            _describe_verdict(draft, question.attempt)
        if question.code is not Asking.UNSURE_VERDICT:
            draft.effects.append(question_message(draft.game, after, question))
    if after.winner is not None and after.winner != before.winner and Cue.WIN not in draft.effects:
        draft.effects.append(Cue.WIN)
    if after.ending is Ending.ALL_FAILED and before.ending is None and not after.moved_on:
        draft.effects.append(say("Nobody found a way. The chip is shuffled back."))


def _announced(attempt: Try) -> object:
    """What is announced of a try. When this changes, it is announced again."""
    return attempt.showing, attempt.outcome, attempt.outcome is Outcome.SUCCESS and attempt.player


def _describe_verdict(draft: Draft, attempt: Try) -> None:
    if draft.note is None and attempt.verdict:
        draft.describe(attempt.verdict.message)
        draft.showing = attempt.replay


def _follow_last_round(draft: Draft, before: Round, after: Round) -> None:
    if after.ending is None:
        draft.change(phase=_phase_of(after))
        return
    if draft.game.phase is not Phase.FINISHED:
        draft.change(phase=Phase.BETWEEN)
    left = _position_after(after)
    if before.ending and left == _position_after(before):
        return
    draft.change(position=left)
    if after.chip and before.ending is None:
        draft.change_live(used_chip=after.chip)
    if corrections := draft.game.corrections:
        moved = {robot for robot, cell in left.robots.items() if cell != after.start.robots[robot]}
        draft.change(corrections=replace(corrections, pieces=corrections.pieces - moved))


def _phase_of(playing: Round) -> Phase:
    if playing.current:
        return Phase.DEMONSTRATING
    if playing.bidding_ended_at is not None:
        return Phase.RESETTING
    return Phase.BIDDING if playing.hourglass and not playing.hourglass.extra else Phase.THINKING


def _position_after(played: Round) -> Position:
    """Where a round leaves the robots. A way that was not followed to its end leaves them in doubt."""
    start, goal = played.start, played.goal
    if played.ending not in (Ending.WON, Ending.UNNAMED):
        return start
    moves = next((tried.moves for tried in played.tries if tried.outcome is Outcome.SUCCESS), ())
    robots = {**start.robots, **{move.robot: move.end for move in moves if move.robot in start.robots}}
    if len(set(robots.values())) < len(robots):
        robots, moves = dict(start.robots), ()
    if ends_on_goal(moves, goal):
        return replace(start, robots=robots)
    unsure = start.unsure | set(robots)
    if played.winner is not None and goal and goal.color in robots and goal.cell not in robots.values():
        robots[goal.color], unsure = goal.cell, unsure - {goal.color}
    return replace(start, robots=robots, unsure=unsure)
