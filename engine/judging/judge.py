"""Follows the robots of a round, and cuts what it sees into showings."""

from __future__ import annotations

import math
from dataclasses import replace
from itertools import pairwise

from engine.board import Puzzle
from engine.judging import verdicts
from engine.judging.assessment import Assessment
from engine.judging.beam import Beam
from engine.judging.evidence import Evidence
from engine.judging.history import History
from engine.judging.hypothesis import Hypothesis
from engine.judging.sides import agreed_side, mover_sides
from engine.judging.sighting import Sighting
from engine.judging.story import Ruling, Story
from engine.judging.tolerances import AT_REST, FAILURE_MARGIN, FRAME, LONG, MOMENT
from engine.moves import Reason
from engine.pieces import Color
from engine.rules import Rules
from engine.showings import End, Showing
from engine.verdict import Outcome

JUDGED_RATE = 16  # Frames a second that callers keep: 15 are enough, and a busy Pi misses a few.
MOST_MOVES = 200  # After which a showing is cut.

_LONGEST_FRAME = 0.26  # Seconds. A longer wait is unseen time; 5 frames a second are not.
_MOST_BLIND_FRAMES = 8  # That stand for one stretch of unseen time.
_ANNOUNCING_MARGIN = 1.5  # The lead at which a move is counted aloud.


class ShowingJudge:
    """Give it every `Sighting` from the moment that the robots stand on the puzzle's start, in order.

    It knows no bid and no player. A showing's verdict, once given, stays, and its `spent` only rises.
    """

    def __init__(self, puzzle: Puzzle, rules: Rules, name: str) -> None:
        self._puzzle, self._rules, self._name = puzzle, rules, name
        self._history = History(puzzle.robots)
        self._beam = Beam(Story.begin(puzzle, rules), self._history)
        self._last: Sighting | None = None
        self._count = 0
        self._showing: Showing | None = None
        self._awaits_reset = False
        """Whether robots are off their starts in no showing, so that nothing counts until all are back."""

    def see(self, sighting: Sighting) -> tuple[Showing, ...]:
        """The showings that began or changed with this frame."""
        last = self._last
        seconds = sighting.time - last.time if last else FRAME
        if not seconds >= 0.45 / JUDGED_RATE:
            return ()
        self._last = sighting
        if last and self._is_idle(last, sighting):
            self._history.see(Evidence(sighting, last, min(seconds, _LONGEST_FRAME), self._puzzle.robots))
            return ()
        evidence = self._follow(last or sighting, sighting, seconds)
        homes = self._best.story.places.items()
        if last is None:
            self._awaits_reset = any(evidence.clear_cell(r) and evidence.is_away(r, at) for r, at in homes)
        elif self._awaits_reset and not (self._best.story.moves or self._best.closed):
            self._awaits_reset = not all(evidence.shows(robot, at) for robot, at in homes)
        if self._history.clear_seconds > LONG:
            self._notice_reset(evidence)
        return self._report(is_last=False)

    def finish(self, *, broken_off: bool = False) -> tuple[Showing, ...]:
        """Cut the open showing. `broken_off` says that the frames ended by accident."""
        return self._report(is_last=True, broken_off=broken_off) if self._last else ()

    @property
    def is_left_alone(self) -> bool:
        """Whether no arm has been over the board for a while, and every robot is where it should be."""
        return self._history.clear_seconds >= LONG and not self._unaccounted(0.0)

    @property
    def hypotheses(self) -> list[Hypothesis]:
        """The best first."""
        return self._beam.hypotheses

    @property
    def _best(self) -> Hypothesis:
        return self._beam.hypotheses[0]

    def _is_idle(self, last: Sighting, sighting: Sighting) -> bool:
        is_same = last.robots == sighting.robots and last.covered == sighting.covered
        return is_same and not sighting.hands and self._history.clear_seconds > 2 * LONG

    def _follow(self, last: Sighting, sighting: Sighting, seconds: float) -> Evidence:
        """Time between frames that are far apart is time in which anything may have happened."""
        unseen = min(math.ceil(min(seconds, 60.0) / _LONGEST_FRAME) - 1, _MOST_BLIND_FRAMES)
        step = seconds / (unseen + 1)
        frames = [Sighting.blind(sighting.time - step * n) for n in range(unseen, 0, -1)]
        for before, frame in pairwise((last, *frames, sighting)):
            evidence = Evidence(frame, before, min(step, _LONGEST_FRAME), self._puzzle.robots)
            if evidence.is_blind:
                self._history.note_gap(before.time, frame.time + step)
            self._history.see(evidence)
            self._beam.see(evidence)
        return evidence

    def _notice_reset(self, evidence: Evidence) -> None:
        """With the board left alone and every robot on its start, whatever came before is over."""
        if not all(self._history.stands_on(r, cell, AT_REST) for r, cell in self._puzzle.robots.items()):
            return
        if self._showing or self._best.closed:
            self._beam.change(lambda hypothesis: hypothesis.put_back(evidence))
        else:
            self._beam.change(Hypothesis.started_again)
            self._history.begin_showing(evidence.time)
            self._awaits_reset = False

    def _unaccounted(self, seconds: float) -> list[Color]:
        """The robots that have not been seen at rest where the best hypothesis has them."""
        robots = self._best.story.attempt.robots.items()
        return [robot for robot, cell in robots if not self._history.stands_on(robot, cell, seconds)]

    def _report(self, *, is_last: bool, broken_off: bool = False) -> tuple[Showing, ...]:
        reports = []
        close = [hypothesis for hypothesis in self._beam.hypotheses if hypothesis.cost < FAILURE_MARGIN]
        is_settled = is_last or not self._unaccounted(FRAME / 2 if self._last_move_is_over() else AT_REST)
        if self._best.closed and self._is_put_back(close, is_settled):
            reports += self._close()
        elif self._showing and is_settled and not any(hypothesis.story.moves for hypothesis in close):
            reports.append(self._withdraw(self._showing))
        if not self._awaits_reset and (self._showing or self._has_begun(close, is_settled)):
            before = self._showing
            showing = self._updated(is_settled, is_last, broken_off)
            self._showing, self._awaits_reset = (None, True) if showing.end else (showing, False)
            reports += [showing] * (showing != before)
        return tuple(reports)

    def _is_put_back(self, close: list[Hypothesis], is_settled: bool) -> bool:
        """Whether the best hypothesis may be believed, which has all robots back on their starts."""
        still_open = [hypothesis.story for hypothesis in close if not hypothesis.closed]
        # A robot that has fallen onto its marker looks put back until it is stood up.
        if is_settled and not any(story.moves and not story.ruling for story in still_open):
            return True
        # The end of a move that is under way may yet show that nothing was put back.
        return not still_open and not self._beam.is_move_under_way

    def _last_move_is_over(self) -> bool:
        """Whether the deciding move ended a while ago, so that its robot has only to be seen there."""
        best = self._best
        return bool(best.story.is_on_target and self._last and self._last.time - best.stopped_at > AT_REST)

    def _has_begun(self, close: list[Hypothesis], is_settled: bool) -> bool:
        """Whether a robot has surely left its cell."""
        best = self._best.closed or self._best
        if not best.observations or self._history.robot_away_at < best.observations[0].start:
            return False
        return is_settled or all(hypothesis.story.moves or hypothesis.closed for hypothesis in close)

    def _assessment(self) -> Assessment:
        return Assessment(self._beam.hypotheses, self._history)

    def _with_moves(self, assessment: Assessment, count: int) -> Showing:
        """The open showing, or a new one, with the first `count` moves of the best hypothesis."""
        showing, observations, moves = self._showing, assessment.best.observations, assessment.moves[:count]
        if showing is None:
            self._count += 1
            showing = Showing(f"{self._name}-{self._count}", observations[0].start, observations[0].start)
        if moves == showing.moves:
            return showing
        moved_at = observations[count - 1].end if count else showing.begun_at
        side = agreed_side(list(mover_sides(moves, observations, self._history.frames)))
        return replace(showing, moves=moves, moved_at=moved_at, side=side)

    def _updated(self, is_settled: bool, is_last: bool, broken_off: bool) -> Showing:
        assert self._last is not None
        assessment = self._assessment()
        story = assessment.story
        is_over = is_last or len(story.moves) >= MOST_MOVES
        is_waited_out = self._history.clear_seconds > LONG
        likeliest = ((h.closed or h).story for h in self._beam.hypotheses if h.cost < _ANNOUNCING_MARGIN)
        count = min(len((likely.before_slip or likely).moves) for likely in likeliest)
        if is_settled:
            count = len(story.moves) - assessment.best.is_paused
        if self._showing and count < len(self._showing.moves) and not is_settled and not is_waited_out:
            return self._showing
        showing = self._with_moves(assessment, count)
        # A sleeve may pass for a robot for a moment, and a robot that has fallen is soon stood up.
        fails_off_target = story.ending == "failure" and not story.is_on_target
        is_too_soon = fails_off_target and self._unaccounted(2 * MOMENT)
        if not ((is_settled and not is_too_soon) or is_waited_out or is_over):
            return showing
        unaccounted = self._unaccounted(0.0)
        verdict = showing.verdict
        is_decided = story.ending and not story.awaits_next_move if is_waited_out else assessment.is_decided()
        if verdict is None and (is_decided or is_over):
            verdict = assessment.verdict(unaccounted)
            is_final = assessment.is_decided() and story.ruling and not unaccounted
            is_abandoned = self._history.clear_seconds >= LONG and not broken_off
            if is_over and verdict.outcome is Outcome.FAILURE and not (is_final or is_abandoned):
                verdict = verdicts.broken_off(assessment.moves)
        spent = showing.spent if unaccounted else max(showing.spent, assessment.spent())
        if verdict and (story.is_on_target or verdict.outcome is Outcome.SUCCESS):
            self._showing = showing
            showing = self._with_moves(assessment, len(story.moves))
            showing = replace(showing, end=End.TARGET, ended_at=self._last.time)
        elif is_over:
            showing = replace(showing, end=End.CUT, ended_at=self._last.time)
        return replace(showing, verdict=verdict, spent=spent)

    def _close(self) -> list[Showing]:
        """Report the showing that ended as all robots got back, and go on to the next."""
        assessment = self._assessment()
        reports = []
        if not self._awaits_reset:
            showing = self._with_moves(assessment, len(assessment.moves))
            verdict = showing.verdict or assessment.verdict()
            is_unsure_if_any = not all(rival.moves for rival in assessment.rivals())
            if is_unsure_if_any and not showing.verdict:
                verdict = verdicts.unsure(assessment.moves)
            reports.append(
                replace(
                    showing,
                    verdict=verdict,
                    spent=max(showing.spent, assessment.spent()),
                    end=End.TARGET if verdict.outcome is Outcome.SUCCESS else End.PUT_BACK,
                    ended_at=assessment.best.stopped_at,
                )
            )
        ended_at = assessment.best.stopped_at
        self._beam.change(lambda hypothesis: _after_report(hypothesis, ended_at))
        self._history.begin_showing(ended_at)
        self._showing, self._awaits_reset = None, False
        return reports

    def _withdraw(self, showing: Showing) -> Showing:
        """What looked like a move was none."""
        assert self._last is not None
        self._showing = None
        verdict = showing.verdict or verdicts.unfinished(self._best.story, ())
        return replace(showing, moves=(), verdict=verdict, end=End.PUT_BACK, ended_at=self._last.time)


def _after_report(hypothesis: Hypothesis, ended_at: float) -> Hypothesis:
    """Once the showing that ended at this time has been reported."""
    story, observations = hypothesis.story, hypothesis.observations
    if hypothesis.closed or not observations or observations[0].start >= ended_at:
        return hypothesis._replace(closed=None)
    if story.is_all_home:
        return hypothesis.started_again()
    # It has missed the put-back, so its story is no account of the next showing.
    ruling = Ruling(Reason.NOT_SEEN, 1, story.moves[0].robot)
    return hypothesis.let_go()._replace(
        story=replace(story, ruling=ruling, doubtful_move=1, before_slip=None)
    )
