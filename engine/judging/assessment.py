"""What can be said of a showing, given the best hypothesis, its rivals, and what went unseen."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import chain

from engine.judging import verdicts
from engine.judging.first_shifts import FirstShifts
from engine.judging.history import History
from engine.judging.hypothesis import Hypothesis
from engine.judging.round_trips import RoundTrips
from engine.judging.story import FAULTS_OF_ONE_ROBOT, Ruling, Story
from engine.judging.tolerances import FAILURE_MARGIN, HIDDEN_FAULT_MARGIN, LONG, MOMENT, SUCCESS_MARGIN
from engine.moves import Move, Reason
from engine.pieces import Color
from engine.verdict import Verdict


class Assessment:
    """`accounts` are the hypotheses of one showing, the best first, with what each costs."""

    def __init__(
        self,
        accounts: Sequence[tuple[float, Hypothesis]],
        history: History,
        round_trips: RoundTrips,
        first_shifts: FirstShifts,
        gaps: Sequence[tuple[float, float]],
    ) -> None:
        self.best = accounts[0][1]
        self.story = self.best.story
        self._accounts, self._history, self._round_trips, self._gaps = accounts, history, round_trips, gaps
        self._first_shifts = first_shifts
        self.moves = tuple(
            move._replace(seen=False) if any(a < end and b > start for a, b in gaps) else move
            for move, (start, end) in zip(seen_moves(self.best), self.best.times, strict=True)
        )

    def rivals(self) -> list[Hypothesis]:
        ruling, margin = self.story.ruling, SUCCESS_MARGIN
        if (self.story.ending or "failure") == "failure":
            margin = HIDDEN_FAULT_MARGIN if ruling and self._is_hidden(ruling) else FAILURE_MARGIN
        close = (hypothesis for cost, hypothesis in self._accounts if cost < margin)
        return [hypothesis for hypothesis in close if not _only_doubts(hypothesis.story, self.story)]

    def is_decided(self) -> bool:
        """Whether, with every robot in sight and at rest, waiting would tell no more."""
        story = self.story
        if story.ending is None or story.before_slip:
            return False
        rivals = self.rivals()
        if any(rival.story.position != story.position or not rival.is_at_rest for rival in rivals):
            return all(rival.story.ending == story.ending and not rival.story.before_slip for rival in rivals)
        return story.ending != "failure" or story.is_on_target or all(r.story.ending for r in rivals)

    def verdict(self, unaccounted: Sequence[Color] = ()) -> Verdict:
        """If the showing ends here. `unaccounted` are the robots that are not seen where they should be."""
        best, story, moves = self.best, self.story, self.moves
        for robot in unaccounted:
            is_missing = self._history.is_missing(robot)
            if _hangs_on(best, robot) or (is_missing and _needs_all_robots(story)):
                return verdicts.unsure_of_robot(moves, robot)
        ending = story.ending or "failure"
        for rival in self.rivals():
            if (rival.story.ending or "failure") != ending:
                number = _parting_move(story, rival.story)
                return verdicts.unsure_of_move(story, moves, number) if number else verdicts.unsure(moves)
        if number := min(self._doubted_move() or 0, len(moves)):
            return verdicts.unsure_of_move(story, moves, number)
        return (
            verdicts.ruled(story, story.ruling, moves) if story.ruling else verdicts.unfinished(story, moves)
        )

    def spent(self) -> int:
        """How many moves were surely made without reaching the target."""
        close = [hypothesis for cost, hypothesis in self._accounts if cost < FAILURE_MARGIN]
        count = min(_spent(hypothesis.story) for hypothesis in (*close, *self.rivals()))
        if trip := self._round_trips.first_unseen(self.story.moves):
            count = min(count, trip - 1)
        if self.story.ending == "failure" and (doubted := self._doubted_move()):
            count = min(count, doubted - 1)
        if self.story.may_end_in_shove and self._history.clear_seconds < LONG:
            count = min(count, len(self.moves) - 1)
        unseen = sum(self._has_gap(*times) for times in self.best.times)
        return int(max(0, min(count, len(self.moves)) - unseen))

    def _doubted_move(self) -> int | None:
        """The number of a move that was too badly seen to bear the verdict."""
        best, story, ruling = self.best, self.story, self.story.ruling
        if ruling is None:
            return story.doubtful_move
        if story.ending != "failure":
            guessed = _guessed_move(best, ruling, self._history) or self._move_after_unseen_hold(ruling)
            return guessed or self._first_shifts.move_after_shift(story, ruling.number, best.confirmed)
        if self._fault_touches_gap(ruling):
            return ruling.number or 1
        if ruling.reason is Reason.GAVE_UP:
            return None
        move, times = self.moves[ruling.number - 1], best.times[ruling.number - 1]
        stands_alone = ruling.reason in FAULTS_OF_ONE_ROBOT
        if (
            self._adjoins_hidden_pause(ruling)
            or (self._is_hidden(ruling) and self._history.arms_crossed(move, *times))
            or (not (stands_alone and move.seen) and self._other_may_have_moved(ruling))
        ):
            return ruling.number
        return None if stands_alone else self._round_trips.first_unseen(story.moves[: ruling.number])

    def _move_after_unseen_hold(self, ruling: Ruling) -> int | None:
        """The first move after a hand and the robot under it went out of sight, and the story has it stay."""
        moves = [*zip(self.moves, self.best.times, strict=True)]
        for (robot, since), until in self._history.handled_unseen.items():
            own = (times for move, times in moves if move.robot is robot)
            is_of_this_showing = until > self.best.times[0][0] - LONG
            if is_of_this_showing and not any(start < until + MOMENT and end > since for start, end in own):
                later = (n for n, (_, (start, _)) in enumerate(moves[: ruling.number], 1) if start > since)
                if number := next(later, None):
                    return number
        return None

    def _is_hidden(self, ruling: Ruling) -> bool:
        """Whether the robot was not seen where the deciding move ends."""
        return ruling.number > 0 and not self.best.confirmed >> ruling.number - 1 & 1

    def _fault_touches_gap(self, ruling: Ruling) -> bool:
        """Whether frames are missing from the move before the fault until its robot was seen again."""
        times, index = self.best.times, ruling.number - 1
        if not times:
            return bool(self._gaps)
        start = -math.inf if ruling.reason is Reason.DIRECT_ARRIVAL else times[max(index - 1, 0)][0]
        is_confirmed = ruling.reason is not Reason.GAVE_UP and self.best.confirmed >> index & 1
        return self._has_gap(start, times[index][1] if is_confirmed else math.inf)

    def _adjoins_hidden_pause(self, ruling: Ruling) -> bool:
        """Whether the story has nothing happen next to the fault, while its robot is long out of sight."""
        times, index = self.best.times, ruling.number - 1
        own = [n for n, move in enumerate(self.moves[:index]) if move.robot is ruling.robot]
        before = own[-1] if own and not self.best.confirmed >> own[-1] & 1 else index - 1
        since = times[before][1] if index else -math.inf
        seen_at = self._history.standing_at(ruling.robot, self.moves[index].start)
        if ruling.course and since < seen_at < times[index][1]:
            since = seen_at  # It was still on the fault's start then, so earlier hiding excuses nothing.
        is_hidden_after = self._is_hidden(ruling) and _pause(self.best, index) > LONG + MOMENT
        return is_hidden_after or self._history.was_long_hidden(ruling.robot, since, times[index][0])

    def _other_may_have_moved(self, ruling: Ruling) -> bool:
        """Whether a later move of another robot, long out of sight, may have come before the fault."""
        times, number = self.best.times, ruling.number
        nexts = {
            move.robot: (move, start)
            for move, (start, _) in [*zip(self.story.moves, times, strict=True)][number:][::-1]
        }
        return any(
            self._history.standing_at(robot, move.start) < min(times[number - 1][0], start - LONG)
            for robot, (move, start) in nexts.items()
            if robot is not ruling.robot
        )

    def _has_gap(self, start: float, end: float) -> bool:
        return any(a < end + MOMENT and b > start - MOMENT for a, b in self._gaps)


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


def seen_moves(hypothesis: Hypothesis) -> tuple[Move, ...]:
    """A move was seen if its robot was seen at both ends."""
    start_seen: dict[Color, bool] = {}
    moves = []
    for index, move in enumerate(hypothesis.story.moves):
        end_seen = bool(hypothesis.confirmed >> index & 1)
        moves.append(move._replace(seen=move.seen and end_seen and start_seen.get(move.robot, True)))
        start_seen[move.robot] = end_seen
    return tuple(moves)


def _guessed_move(hypothesis: Hypothesis, ruling: Ruling, history: History) -> int | None:
    """The first move that counts and is a mere guess: neither the robot nor the hand was seen at its end.

    Or a robot's last, if it was not seen at that end and is next found beside it, or never where
    the story takes it. Or the winning move, if another robot then turns up: it may have been moved before.
    """
    story, count = hypothesis.story, ruling.number
    unseen = (
        n + 1
        for n, move in enumerate(story.moves[:count])
        if not (
            hypothesis.confirmed >> n & 1
            or history.bears_out(move, *hypothesis.times[n], _pause(hypothesis, n))
        )
    )
    lasts = {move.robot: index for index, move in enumerate(story.moves[:count])}
    afters = {move.robot: move for move in reversed(story.moves[count:])}
    beside = (
        n + 1
        for robot, n in lasts.items()
        if robot in afters
        and not hypothesis.confirmed >> n & 1
        and math.dist(afters[robot].end, story.moves[n].end) < 2
    )
    has_stray = any(not move.seen for robot, move in afters.items() if robot is not ruling.robot)
    never_found = (
        n + 1 for robot, n in lasts.items() if robot is not ruling.robot and _hangs_on(hypothesis, robot)
    )
    return story.doubtful_move or next(chain(unseen, beside, never_found), count if has_stray else None)


def _pause(hypothesis: Hypothesis, index: int) -> float:
    """Seconds from the end of a move until its robot's next, or 0 if it has none."""
    moves, times = hypothesis.story.moves, hypothesis.times
    later = (n for n in range(index + 1, len(moves)) if moves[n].robot is moves[index].robot)
    return next((times[n][0] - times[index][1] for n in later), 0.0)


def _hangs_on(hypothesis: Hypothesis, robot: Color) -> bool:
    """Whether the verdict rests on a place where this robot, which is now out of sight, was never seen."""
    story, ruling = hypothesis.story, hypothesis.story.ruling
    if ruling is None:
        return story.attempt.puzzle.goal.accepts(robot)
    own = [index for index, move in enumerate(story.moves) if move.robot is robot]
    counting = [index for index in own if index < ruling.number]
    return bool(counting) and not any(
        hypothesis.confirmed >> index & 1 for index in own if index >= counting[-1]
    )


def _needs_all_robots(story: Story) -> bool:
    """Whether a robot that went somewhere unnoticed would change the count, or what is legal."""
    return story.ruling is not None and story.ruling.reason not in FAULTS_OF_ONE_ROBOT


def _parting_move(story: Story, other: Story) -> int:
    """The number of the first of `story`'s moves that the other tells differently; 0 if it has none."""
    pairs = enumerate(zip(story.moves, other.moves, strict=False), 1)
    parting = next((n for n, (a, b) in pairs if a[:4] != b[:4]), len(other.moves) + 1)
    return min(parting, len(story.moves))
