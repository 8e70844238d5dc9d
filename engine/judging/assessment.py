"""What can be said of a showing, given the best hypothesis, its rivals, and what went unseen."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property

from engine.judging import verdicts
from engine.judging.doubts import doubted_move
from engine.judging.fewest_moves import fewest_moves
from engine.judging.history import History
from engine.judging.hypothesis import Hypothesis
from engine.judging.story import FAULTS_OF_ONE_ROBOT, Story
from engine.judging.sure_stops import sure_stops
from engine.judging.tolerances import FAILURE_MARGIN, HIDDEN_FAULT_MARGIN, LONG, SUCCESS_MARGIN
from engine.judging.visibility import Visibility
from engine.pieces import Color
from engine.verdict import Verdict


class Assessment:
    """`hypotheses` have the best first."""

    def __init__(self, hypotheses: Sequence[Hypothesis], history: History) -> None:
        self._accounts = [(hypothesis.cost, hypothesis.closed or hypothesis) for hypothesis in hypotheses]
        self._history, self.best = history, self._accounts[0][1]
        self._visibility = Visibility(self.best, history)
        self.story, self.moves = self.best.story, self._visibility.moves

    def rivals(self) -> list[Story]:
        return self._stories_within(self._margin())

    def is_decided(self) -> bool:
        """Whether, with every robot in sight and at rest, waiting would tell no more."""
        story = self.story
        if story.ending is None or story.awaits_next_move:
            return False
        rivals = self.rivals()
        if any(rival.position != story.position for rival in rivals):
            return all(rival.ending == story.ending and not rival.before_slip for rival in rivals)
        return story.ending != "failure" or story.is_on_target or all(rival.ending for rival in rivals)

    def verdict(self, unaccounted: Sequence[Color] = ()) -> Verdict:
        """If the showing ends here. `unaccounted` are the robots that are not seen where they should be."""
        story, moves, ruling = self.story, self.moves, self.story.ruling
        needs_all_robots = ruling and ruling.reason not in FAULTS_OF_ONE_ROBOT
        for robot in unaccounted:
            is_missed = needs_all_robots and not self._history.may_be_under_arm(robot)
            if self._visibility.hangs_on(robot) or is_missed:
                return verdicts.unsure_of_robot(moves, robot)
        for rival in self.rivals():
            if (rival.ending or "failure") != (story.ending or "failure"):
                number = _parting_move(story, rival)
                return verdicts.unsure_of_move(story, moves, number) if number else verdicts.unsure(moves)
        if number := min(self._doubted_move or 0, len(moves)):
            return verdicts.unsure_of_move(story, moves, number)
        return verdicts.ruled(story, ruling, moves) if ruling else verdicts.unfinished(story, moves)

    def spent(self) -> int:
        """How many moves were surely made without reaching the target."""
        count = min(map(_spent, self._stories_within(max(FAILURE_MARGIN, self._margin()))))
        if self.story.ending == "failure" and self._doubted_move:
            count = min(count, self._doubted_move - 1)
        if self.story.may_end_in_shove and self._history.clear_seconds < LONG:
            count = min(count, len(self.moves) - 1)
        unseen = sum(map(self._visibility.is_unseen, range(len(self.moves))))
        return int(max(0, min(count, len(self.moves)) - unseen, self._moves_needed() - 1))

    def _margin(self) -> float:
        if (self.story.ending or "failure") != "failure":
            return SUCCESS_MARGIN
        ruling = self.story.ruling
        is_hidden = ruling and ruling.number and not self._visibility.confirmed[ruling.number - 1]
        return HIDDEN_FAULT_MARGIN if is_hidden else FAILURE_MARGIN

    def _stories_within(self, margin: float) -> list[Story]:
        close = (hypothesis.story for cost, hypothesis in self._accounts if cost < margin)
        return [story for story in close if not _only_doubts(story, self.story)]

    @cached_property
    def _doubted_move(self) -> int | None:
        return doubted_move(self._visibility)

    def _moves_needed(self) -> int:
        """The fewest moves to the target through the sure stops. 0 if a close story shows a legal way."""
        story, attempt = self.story, self.story.attempt
        if self._history.gaps or not story.is_on_target:
            return 0
        if any(isinstance(close.ending, int) for close in (story, *self.rivals())):
            return 0
        return fewest_moves(attempt.puzzle, attempt.rules, sure_stops(self._visibility))


def _spent(story: Story) -> float:
    """The highest bid that this story surely loses."""
    if story.before_slip:
        return _spent(story.before_slip)
    if story.ending == "failure":
        return math.inf
    count = story.ruling.number - 1 if story.ruling else len(story.moves)
    return min(count, story.doubtful_move - 1) if story.doubtful_move else count


def _only_doubts(story: Story, best: Story) -> bool:
    """Whether it tells the very same moves, and is merely less sure that they were seen."""
    if story.ending != "unsure" or best.ending == "unsure":
        return False
    return [move[:4] for move in story.moves] == [move[:4] for move in best.moves]


def _parting_move(story: Story, other: Story) -> int:
    """The number of the first of `story`'s moves that the other tells differently; 0 if it has none."""
    pairs = enumerate(zip(story.moves, other.moves, strict=False), 1)
    parting = next((n for n, (a, b) in pairs if a[:4] != b[:4]), len(other.moves) + 1)
    return min(parting, len(story.moves))
