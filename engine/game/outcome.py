"""Works out a round from its facts: its tries, whose turn it is, the open questions and the winner.

The facts are the start, the chip, the bids, the showings, and what the table has ruled. Nothing else in the
game decides any of these, so a correction only changes a fact. Each showing is taken in order:

1. Was it a try? Before the buzzer, only a showing that reaches the target is.
2. Whose was it? `attribution` says, or the table is asked.
3. What is its verdict, for that player's bid? The table's ruling goes before the referee's.

The first success ends the round. It gives no chip while an earlier question could still change that.
"""

import math
from dataclasses import replace

from engine import reasons
from engine.game.attribution import Attribution, attribute
from engine.game.rejudging import rejudged
from engine.game.state import (
    Asking,
    Bid,
    Conditions,
    Ending,
    Question,
    Round,
    Ruling,
    ShowingRecord,
    Source,
    Try,
)
from engine.moves import Move, Reason, ends_on_goal
from engine.phrases import say
from engine.showings import End, Showing, is_tidying, not_followed, verdict_for
from engine.verdict import Outcome, Verdict

_PUTTING_BACK_SECONDS = 3.0
"""Robots that are back this soon after the buzzer were on their way before it."""
_ABANDONED_SECONDS = 15.0
"""A robot that was moved this long before the buzzer, and left, is no showing under way."""
_ASIDE_CELLS = 2
"""A robot that goes further along its row or column is being played, and not stood aside."""

_RULED = {
    Ruling.COUNTS: (Outcome.SUCCESS, Reason.TABLE_DECIDED, say("The table says that the try counts.")),
    Ruling.FAILED: (Outcome.FAILURE, Reason.TABLE_DECIDED, say("The table says that the try failed.")),
    Ruling.OUT_OF_TIME: (Outcome.FAILURE, Reason.OUT_OF_TIME, say("The time for this try is up.")),
}


def work_out(played: Round) -> Round:
    """The round with its fields from `tries` on worked out.

    `current` is the showing that is being made or asked about. `turns` fills in a turn that has not begun.
    """
    replay = _RoundReplay(played)
    for record in played.showings:
        if record.is_try is not False and replay.success is None:
            replay.take(record)
    return replay.result()


def next_bid(played: Round) -> Bid | None:
    """The bid whose turn it is."""
    return next((bid for bid in played.bids if not played.has_tried(bid.player)), None)


def ruled_verdict(ruling: Ruling, moves: tuple[Move, ...] = ()) -> Verdict:
    return reasons.gave_up(moves) if ruling is Ruling.GAVE_UP else Verdict(*_RULED[ruling], moves)


class _RoundReplay:
    """What follows from the showings taken so far."""

    def __init__(self, played: Round) -> None:
        self.played = played
        self.conditions = played.conditions or Conditions()
        self.options = self.conditions.options
        self.tries: list[Try] = []
        self.questions: list[Question] = []
        self.current: Try | None = None
        self.success: Try | None = None
        self._may_start_again: Try | None = None
        self._last = next((r for r in reversed(played.showings) if r.is_try is not False), None)

    def take(self, record: ShowingRecord) -> None:
        showing = rejudged(record, self.played.puzzle, self.options.rules)
        turn = self._turn(record)
        whose = self._whose(record, showing, turn)
        attempt = self._as_try(record, showing, whose.player)
        is_confirmed = record.is_try or record.source is not Source.CAMERA
        if not is_confirmed and not self._is_try(record, showing, attempt, whose):
            return
        earlier = next((t for t in self.tries if t.player == whose.player and t.player is not None), None)
        if earlier and (record.replaces_try or earlier is self._may_start_again):
            self.tries.remove(earlier)
            self.questions = [q for q in self.questions if q.attempt.showing != earlier.showing]
        elif earlier:
            self._take_restart(record, attempt, whose)
            return
        self._may_start_again = None
        if attempt.verdict is None:
            self.current = attempt if whose.player is not None else self._as_open_try(attempt, turn)
        else:
            self._take_verdict(record, showing, attempt, whose, turn)

    def result(self) -> Round:
        played = replace(self.played, current=None, questions=(), winner=None, unclaimed=False)
        if played.awarded:
            return self._awarded(played, played.awarded.player)
        if self._may_start_again and not played.moved_on:
            self.tries.remove(self._may_start_again)
        waiting = [question for question in self.questions if not question.optional]
        if self.success:
            won = replace(played, tries=tuple(self.tries), ending=Ending.UNNAMED)
            if any(_may_change_winner(q) and not self._was_given_up(q) for q in waiting):
                return replace(won, questions=tuple(waiting), unclaimed=True)
            winner = self.success.player
            return won if winner is None else replace(won, ending=Ending.WON, winner=winner)
        ending = self._ending_without_winner(any(map(_may_change_winner, waiting)))
        current = None if ending else self.current
        tries = tuple(tried for tried in self.tries if tried is not current)
        questions = tuple(waiting if played.moved_on else self.questions)
        return replace(played, tries=tries, current=current, questions=questions, ending=ending)

    def _was_given_up(self, question: Question) -> bool:
        """Whatever its moves were, a try that was put back short of the target made way for the next."""
        record, goal = self.played.record(question.attempt.showing), self.played.goal
        moves = question.attempt.moves
        is_short = goal is not None and bool(moves) and all(move.end != goal.cell for move in moves)
        is_put_back = record is not None and record.showing.end is End.PUT_BACK
        return question.code is Asking.UNSURE_VERDICT and is_put_back and is_short

    def _turn(self, record: ShowingRecord) -> int | None:
        if not record.order and self._is_early(record, record.showing):
            return None
        bidders = [bid.player for bid in self.played.bids]
        tried = {attempt.player for attempt in self.tries}
        return next((p for p in (*record.order, *bidders) if p in bidders and p not in tried), None)

    def _whose(self, record: ShowingRecord, showing: Showing, turn: int | None) -> Attribution:
        if record.player is not None or record.source is not Source.CAMERA:
            return Attribution(record.player)
        # What may yet turn out to have been a try already says where that player's arm comes from.
        pending = [q.attempt for q in self.questions if q.code is Asking.WAS_TRY and not q.optional]
        return attribute(showing, turn, [*self.tries, *pending], self.played)

    def _as_try(self, record: ShowingRecord, showing: Showing, player: int | None) -> Try:
        bid, is_seen = self.played.bid_of(player), record.source is Source.CAMERA
        called_at = showing.begun_at if record.called_at is None else record.called_at
        attempt = Try(
            player,
            bid.moves if bid else None,
            max(called_at, self.played.bidding_ended_at or called_at),
            showing.moves,
            replay=record.id if is_seen else None,
            showing=record.id,
            side=showing.side,
            tapped=record.source is Source.TAPS,
        )
        return replace(attempt, verdict=self._verdict(record, showing, attempt))

    def _as_open_try(self, attempt: Try, turn: int | None) -> Try:
        """Until its verdict, a showing of nobody in particular stands under the name that was called."""
        bid = self.played.bid_of(turn)
        return replace(attempt, player=turn, bid=bid.moves if bid else None)

    def _verdict(self, record: ShowingRecord, showing: Showing, attempt: Try) -> Verdict | None:
        if record.ruling:
            return ruled_verdict(record.ruling, showing.moves)
        verdict = showing.verdict
        if puzzle := self.played.puzzle:
            verdict = verdict_for(showing, puzzle, attempt.bid, start_in_doubt=bool(self.played.start.unsure))
        is_over = showing.end is not None or record is not self._last or self.played.moved_on
        if verdict is None:
            return not_followed(showing.moves) if is_over else None
        if attempt.bid is None:
            return verdict
        limit = self.options.try_seconds
        if verdict.outcome is Outcome.SUCCESS and limit and showing.moved_at > attempt.begun_at + limit:
            return ruled_verdict(Ruling.OUT_OF_TIME, showing.moves)
        may_go_on = not (is_over or record.has_rested) and len(showing.moves) <= attempt.bid
        is_fault = verdict.outcome is Outcome.FAILURE and verdict.reason is not Reason.GAVE_UP
        return None if self.options.hold_faults and is_fault and may_go_on else verdict

    def _is_early(self, record: ShowingRecord, showing: Showing) -> bool:
        """Whether all its moves were made while the table could still bid, or in a pause."""
        buzzer = self.played.bidding_ended_at
        if buzzer is None or record.in_pause:
            return True
        if max(showing.begun_at, showing.moved_at) > buzzer:
            return False
        is_given_up_late = (
            showing.end is End.PUT_BACK and (showing.ended_at or 0) > buzzer + _PUTTING_BACK_SECONDS
        )
        was_under_way = showing.moved_at > buzzer - _ABANDONED_SECONDS and not self._is_tidying(showing)
        return not (is_given_up_late and was_under_way)

    def _is_try(self, record: ShowingRecord, showing: Showing, attempt: Try, whose: Attribution) -> bool:
        """Whether a showing counts without the table's word. If it may have been meant to, this asks."""
        played, arrives = self.played, self._arrives(showing)
        may_win = arrives and attempt.outcome in (Outcome.SUCCESS, Outcome.UNSURE)
        is_unsure = attempt.outcome is Outcome.UNSURE
        if not showing.moves and (showing.end is End.PUT_BACK or not (is_unsure or arrives)):
            return False
        if not self._is_early(record, showing):
            if self._is_stood_aside(showing) and not record.has_rested:
                # One robot stood aside is a marker being moved, or a fault at the first move.
                if showing.end is End.PUT_BACK and self._turn(record) is not None:
                    self._ask(Asking.WAS_TRY, attempt, whose)
                return False
            may_go_on = self._may_start_again is not None and self._may_start_again.player == whose.player
            return may_win or may_go_on or not played.bids or self._turn(record) is not None
        has_hourglass = bool(record.order) or played.pressed_at is not None
        if may_win and not record.in_pause and not (self.options.confirm_early_win and has_hourglass):
            return True
        if arrives and attempt.verdict:
            self._ask(Asking.WAS_TRY, attempt, whose, optional=not (may_win or record.order))
        elif record is self._last and attempt.verdict and has_hourglass and not self._is_tidying(showing):
            self._ask(Asking.WAS_TRY, attempt, whose, optional=True)
        # The buzzer found it under way, and legal so far.
        buzzer = played.bidding_ended_at
        is_recent = buzzer is not None and showing.moved_at > buzzer - _ABANDONED_SECONDS
        return is_recent and attempt.verdict is None and not record.in_pause

    def _is_tidying(self, showing: Showing) -> bool:
        return self.played.puzzle is not None and is_tidying(showing, self.played.puzzle)

    def _is_stood_aside(self, showing: Showing) -> bool:
        if len(showing.moves) != 1 or not self._is_tidying(showing):
            return False
        move = showing.moves[0]
        return move.direction is None or math.dist(move.start, move.end) <= _ASIDE_CELLS

    def _arrives(self, showing: Showing) -> bool:
        is_on_target = ends_on_goal(showing.moves, self.played.goal)
        return showing.end is End.TARGET or (is_on_target and showing.end is not End.PUT_BACK)

    def _take_restart(self, record: ShowingRecord, attempt: Try, whose: Attribution) -> None:
        """A second showing by one player charges nobody, and wins only if the table allows it."""
        if attempt.outcome is Outcome.FAILURE:
            return
        if attempt.verdict:
            self._ask(Asking.MAY_RESTART, attempt, whose)
            attempt = replace(attempt, verdict=replace(attempt.verdict, outcome=Outcome.UNSURE))
        if record is self._last:
            self.current = attempt

    def _take_verdict(
        self, record: ShowingRecord, showing: Showing, attempt: Try, whose: Attribution, turn: int | None
    ) -> None:
        self.tries.append(attempt)
        has_failed = attempt.outcome is Outcome.FAILURE
        # A failure that is nobody's matters only if it may have used up a bid.
        if attempt.player is None and not (has_failed and turn is None):
            self._ask(Asking.WHO, attempt, whose)
        elif attempt.outcome is Outcome.UNSURE:
            self._ask(Asking.UNSURE_VERDICT, attempt, whose)
        is_being_counted = attempt.bid is None and showing.end is None and not record.ruling
        if attempt.outcome is Outcome.SUCCESS:
            self.success = attempt
        elif record is self._last and (is_being_counted or (not has_failed and self.conditions.players)):
            self.current = attempt
        elif self.options.rules.restart_allowed and not record.ruling and _gave_up(attempt):
            self._may_start_again = attempt

    def _ask(self, code: Asking, attempt: Try, whose: Attribution, *, optional: bool = False) -> None:
        """A table that plays without names is only advised."""
        if self.conditions.players:
            self.questions.append(Question(code, attempt, whose.likely, optional))

    def _ending_without_winner(self, may_still_be_won: bool) -> Ending | None:
        played = self.played
        failed = {tried.player for tried in self.tries if tried.outcome is Outcome.FAILURE}
        have_all_failed = bool(played.bids) and all(bid.player in failed for bid in played.bids)
        if not may_still_be_won and (have_all_failed or (played.moved_on and played.bids and failed)):
            return Ending.ALL_FAILED
        if played.extra_ran_out and (played.moved_on or not may_still_be_won):
            return Ending.NO_BID
        if not played.moved_on:
            return None
        return Ending.UNNAMED if played.pressed_at is not None and not played.bids else Ending.SKIPPED

    def _awarded(self, played: Round, winner: int | None) -> Round:
        """The table's word on the chip ends all questions, and nobody else keeps a winning try."""
        tries = tuple(
            replace(tried, verdict=ruled_verdict(Ruling.FAILED, tried.moves))
            if tried is self.success and (winner is None or tried.player != winner)
            else tried
            for tried in self.tries
            if tried.outcome is not Outcome.UNSURE
        )
        ending = Ending.SKIPPED if winner is None else Ending.WON
        return replace(played, tries=tries, ending=ending, winner=winner)


def _may_change_winner(question: Question) -> bool:
    return not (question.code is Asking.WHO and question.attempt.outcome is Outcome.FAILURE)


def _gave_up(attempt: Try) -> bool:
    reason = attempt.verdict and attempt.verdict.reason
    return attempt.player is not None and reason is Reason.GAVE_UP
