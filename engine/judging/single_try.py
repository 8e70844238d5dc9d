"""Judging a recording that holds one try."""

from __future__ import annotations

import math
from dataclasses import replace

from engine.board import Puzzle
from engine.judging import verdicts
from engine.judging.judge import ShowingJudge
from engine.judging.sighting import Sighting
from engine.moves import Reason
from engine.rules import Rules
from engine.showings import End, Showing, is_tidying, verdict_for
from engine.verdict import Verdict


class TryJudge:
    """Picks the showing that is the try: the first, but for tidying and for restarts that the rules allow.

    `since` is when the try's first robot moved, if the recording may begin in an earlier showing.
    """

    def __init__(self, puzzle: Puzzle, rules: Rules, bid: int | None, since: float | None = None) -> None:
        self.puzzle, self._rules, self._bid = puzzle, rules, bid
        self._since = -math.inf if since is None else since
        self._judge = ShowingJudge(puzzle, rules, "try")
        self.is_decided = False
        self.showing = Showing("", 0.0, 0.0)
        """The try as far as it has been followed."""

    def see(self, sighting: Sighting) -> bool:
        """Whether the try is decided, so that later frames change nothing."""
        for showing in self._judge.see(sighting):
            self._take(showing)
        return self.is_decided

    def finish(self, *, broken_off: bool = False) -> None:
        """There are no more frames. `broken_off` says that they ended by accident."""
        for showing in self._judge.finish(broken_off=broken_off):
            self._take(showing)
        if not self.is_decided:
            is_complete = self._judge.is_left_alone and not broken_off
            verdict = (self.showing.verdict or verdicts.no_move()) if is_complete else verdicts.broken_off(())
            self.showing = replace(self.showing, verdict=verdict)

    def verdict(self, *, start_in_doubt: bool = False) -> Verdict:
        """Once the try is decided or finished."""
        verdict = verdict_for(self.showing, self.puzzle, self._bid, start_in_doubt=start_in_doubt)
        assert verdict is not None
        return verdict

    def endings(self) -> dict[int | None, float]:
        """The least cost of winning with each number of moves, and under None that of not winning."""
        endings: dict[int | None, float] = {}
        for hypothesis in self._judge.hypotheses:
            ruling = (hypothesis.closed or hypothesis).story.ruling
            has_won = ruling and ruling.reason is Reason.REACHED and ruling.number <= (self._bid or math.inf)
            endings.setdefault(ruling.number if ruling and has_won else None, hypothesis.cost)
        return endings

    def _take(self, showing: Showing) -> None:
        is_earlier = showing.end not in (End.TARGET, End.CUT) and showing.moved_at <= self._since
        if not self.is_decided and not is_earlier:
            self.showing = showing
            has_verdict = verdict_for(showing, self.puzzle, self._bid) is not None
            self.is_decided = has_verdict and not self._may_be_passed_over(showing)

    def _may_be_passed_over(self, showing: Showing) -> bool:
        is_named = self._since > -math.inf
        if showing.end in (End.TARGET, End.CUT) or (is_named and showing.moves):
            return False
        is_given_up = showing.verdict is None or showing.verdict.reason is Reason.GAVE_UP
        is_restart = self._rules.restart_allowed and is_given_up and showing.spent <= (self._bid or math.inf)
        return is_restart or is_tidying(showing, self.puzzle)
