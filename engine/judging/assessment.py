"""What can be said of a showing, given the best hypothesis, its rivals, and what went unseen."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import groupby

from engine.judging import verdicts
from engine.judging.fewest_moves import fewest_moves
from engine.judging.history import History
from engine.judging.hypothesis import Hypothesis, Observation
from engine.judging.story import FAULTS_OF_ONE_ROBOT, Ruling, Story
from engine.judging.tolerances import (
    FAILURE_MARGIN,
    HIDDEN_FAULT_MARGIN,
    LONG,
    MOMENT,
    SAME_STROKE,
    SUCCESS_MARGIN,
)
from engine.moves import Move, Reason
from engine.pieces import Cell, Color
from engine.verdict import Verdict


class Assessment:
    """`hypotheses` have the best first. `gaps` are the times of which there are no frames."""

    def __init__(
        self, hypotheses: Sequence[Hypothesis], history: History, gaps: Sequence[tuple[float, float]]
    ) -> None:
        self._accounts = [(hypothesis.cost, hypothesis.closed or hypothesis) for hypothesis in hypotheses]
        self._history, self._gaps = history, gaps
        self.best = self._accounts[0][1]
        self.story, self._observations = self.best.story, self.best.observations
        self._confirmed = [
            history.was_seen_on(
                move.robot, move.end, self._observations[index].end, self._next_observation(index).end
            )
            for index, move in enumerate(self.story.moves)
        ]
        """For each move, whether its robot was seen where it ends."""
        self.moves = tuple(self._seen_moves())

    def rivals(self) -> list[Story]:
        ruling, margin = self.story.ruling, SUCCESS_MARGIN
        if (self.story.ending or "failure") == "failure":
            is_hidden = ruling and ruling.number and not self._confirmed[ruling.number - 1]
            margin = HIDDEN_FAULT_MARGIN if is_hidden else FAILURE_MARGIN
        close = (hypothesis.story for cost, hypothesis in self._accounts if cost < margin)
        return [story for story in close if not _only_doubts(story, self.story)]

    def is_decided(self) -> bool:
        """Whether, with every robot in sight and at rest, waiting would tell no more."""
        story = self.story
        if story.ending is None or story.before_slip:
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
            if self._hangs_on(robot) or (needs_all_robots and not self._history.may_be_under_arm(robot)):
                return verdicts.unsure_of_robot(moves, robot)
        for rival in self.rivals():
            if (rival.ending or "failure") != (story.ending or "failure"):
                number = _parting_move(story, rival)
                return verdicts.unsure_of_move(story, moves, number) if number else verdicts.unsure(moves)
        if number := min(self._doubted_move() or 0, len(moves)):
            return verdicts.unsure_of_move(story, moves, number)
        return verdicts.ruled(story, ruling, moves) if ruling else verdicts.unfinished(story, moves)

    def spent(self) -> int:
        """How many moves were surely made without reaching the target."""
        close = [hypothesis.story for cost, hypothesis in self._accounts if cost < FAILURE_MARGIN]
        count = min(map(_spent, (*close, *self.rivals())))
        if self.story.ending == "failure" and (doubted := self._doubted_move()):
            count = min(count, doubted - 1)
        if self.story.may_end_in_shove and self._history.clear_seconds < LONG:
            count = min(count, len(self.moves) - 1)
        unseen = sum(self._has_gap(observed.start, observed.end) for observed in self._observations)
        return int(max(0, min(count, len(self.moves)) - unseen, self._moves_needed() - 1))

    def _moves_needed(self) -> int:
        """The fewest moves to the target through the sure stops. 0 if a close story shows a legal way."""
        story, attempt = self.story, self.story.attempt
        if self._gaps or not story.is_on_target:
            return 0
        if any(isinstance(close.ending, int) for close in (story, *self.rivals())):
            return 0
        return fewest_moves(attempt.puzzle, attempt.rules, self._sure_stops())

    def _sure_stops(self) -> Iterator[tuple[Color, Cell]]:
        """Where each robot was left before another was moved, up to the target or the first doubt."""
        moves, puzzle = self.story.moves, self.story.attempt.puzzle
        places = dict(puzzle.robots)
        for robot, run in groupby(range(len(moves)), lambda index: moves[index].robot):
            *_, index = run
            if not self._is_sure_stop(index, places[robot]):
                return
            places[robot] = moves[index].end
            yield robot, places[robot]
            if places[robot] == puzzle.goal.cell and puzzle.goal.accepts(robot):
                return

    def _is_sure_stop(self, index: int, left: Cell) -> bool:
        """Whether the robot has left that cell, and stood on this move's end while the next was moved."""
        move, (start, end, _, fits_hand) = self.story.moves[index], self._observations[index]
        # A robot on the next cell may only have fallen, and one that is still on its start is another.
        is_far = math.dist(left, move.end) >= 2 and self._history.last_seen_on(move.robot, left) < end
        until = max([end, *(later.start for later in self._observations[index + 1 : index + 2])])
        return (
            (fits_hand or is_far)
            and self._history.last_seen_on(move.robot, move.end) >= until
            and not self._others_may_have_moved(index, start - MOMENT if fits_hand else end)
        )

    def _next_moves(self, count: int) -> dict[Color, int]:
        """The index of each robot's first move after so many."""
        moves = self.story.moves
        return {moves[index].robot: index for index in reversed(range(count, len(moves)))}

    def _next_own_move(self, index: int) -> int | None:
        """The index of the next move of this move's robot."""
        moves = self.story.moves
        return next((n for n in range(index + 1, len(moves)) if moves[n].robot is moves[index].robot), None)

    def _next_observation(self, index: int) -> Observation:
        """That of the next move of this move's robot. Its times are infinite if there is none."""
        later = self._next_own_move(index)
        return Observation(math.inf, math.inf) if later is None else self._observations[later]

    def _seen_moves(self) -> Iterator[Move]:
        """A move was seen if its robot was seen at both ends, and it or the hand on the way."""
        start_seen: dict[Color, bool] = {}
        for move, observed, end_seen in zip(
            self.story.moves, self._observations, self._confirmed, strict=True
        ):
            has_gap = any(start < observed.end and end > observed.start for start, end in self._gaps)
            is_seen = observed.is_watched and end_seen and start_seen.get(move.robot, True) and not has_gap
            yield move._replace(seen=move.seen and is_seen)
            start_seen[move.robot] = end_seen

    def _doubted_move(self) -> int | None:
        """The number of a move that was too badly seen to bear the verdict."""
        story, ruling = self.story, self.story.ruling
        if ruling is None:
            return story.doubtful_move
        if story.ending != "failure":
            return story.doubtful_move or next(self._guessed_moves(ruling), None)
        is_doubted = self._fault_touches_gap(ruling) or self._fault_is_guessed(ruling)
        return (ruling.number or 1) if is_doubted else None

    def _guessed_moves(self, ruling: Ruling) -> Iterator[int]:
        """The numbers of the moves of a winning way that may have been otherwise."""
        moves, count = self.story.moves, ruling.number
        yield from (index + 1 for index in range(count) if not self._is_borne_out(index))
        nexts = self._next_moves(count)
        for robot, index in {move.robot: index for index, move in enumerate(moves[:count])}.items():
            # A robot was not seen at its last end, and is next found beside it, or never.
            is_beside = robot in nexts and math.dist(moves[nexts[robot]].end, moves[index].end) < 2
            if (is_beside and not self._confirmed[index]) or (
                robot is not ruling.robot and self._hangs_on(robot)
            ):
                yield index + 1
        if any(
            not self._observations[n].is_watched for robot, n in nexts.items() if robot is not ruling.robot
        ):
            yield count  # Another robot turns up elsewhere, and may have been moved before.
        for (robot, since), until in self._history.unseen_holds.items():
            # A robot and the hand on it were both hidden, and the story has it stay.
            own = (
                observed
                for move, observed in zip(moves, self._observations, strict=True)
                if move.robot is robot
            )
            if not any(observed.start < until + MOMENT and observed.end > since for observed in own):
                yield from (
                    n for n, observed in enumerate(self._observations[:count], 1) if observed.start > since
                )

    def _is_borne_out(self, index: int) -> bool:
        """Whether a move's end is known, or a slow hand was seen there.

        Before a long stop, the hand must also have gone just as far.
        """
        move, (start, end, _, fits_hand) = self.story.moves[index], self._observations[index]
        if fits_hand or self._has_known_end(index):
            return True
        offsets = self._history.slow_hands_near(move.end, start, end + MOMENT)
        if not 2 * MOMENT < self._next_observation(index).start - end < math.inf:
            return bool(offsets)
        earlier = self._history.slow_hands_near(move.start, start - MOMENT, start + MOMENT)
        return any(abs(offset - other) < SAME_STROKE for offset in offsets for other in earlier)

    def _fault_is_guessed(self, ruling: Ruling) -> bool:
        """Whether it was badly seen, or may hang on a robot that was moved unnoticed before it."""
        if ruling.reason is Reason.GAVE_UP:
            return False
        moves, index = self.story.moves, ruling.number - 1
        observed = self._observations[index]
        is_proved = ruling.reason is Reason.NOT_STRAIGHT and not moves[index].seen
        has_known_ends = (
            self._confirmed[index] and self._has_known_start(index) and not self._shows_on_start_again(index)
        )
        has_known_ends |= observed.fits_hand and not self._is_lost_after(index)
        if not (is_proved or (observed.is_watched and has_known_ends)):
            return True
        stands_alone = ruling.reason in FAULTS_OF_ONE_ROBOT and self.moves[index].seen
        return not stands_alone and self._others_may_have_moved(index, observed.start)

    def _others_may_have_moved(self, index: int, time: float) -> bool:
        """Whether another robot, which the story moves after this move, may have been moved by this time."""
        moves = self.story.moves
        return any(
            self._history.last_seen_on(robot, moves[n].start) < time and not self._observations[n].fits_hand
            for robot, n in self._next_moves(index + 1).items()
            if robot is not moves[index].robot
        )

    def _shows_on_start_again(self, index: int) -> bool:
        """Whether its robot shows on its start again with no move back. Then something else was seen."""
        move = self.story.moves[index]
        is_seen_there = self._history.last_seen_on(move.robot, move.start) > self._observations[index].end
        return is_seen_there and self._next_own_move(index) is None

    def _is_lost_after(self, index: int) -> bool:
        """Whether its robot makes a move that was not watched before it is seen again."""
        later = self._next_own_move(index)
        if self._confirmed[index] or later is None:
            return False
        return not self._observations[later].is_watched or self._is_lost_after(later)

    def _has_known_end(self, index: int) -> bool:
        """Whether its robot was seen there, or was taken from there by a hand that went just as far."""
        later = self._next_own_move(index)
        return self._confirmed[index] or (
            later is not None and self._observations[later].fits_hand and self._has_known_end(later)
        )

    def _has_known_start(self, index: int) -> bool:
        """Whether, shortly before a move, its robot was seen on its start or was seen to be taken there."""
        move, (start, end, *_) = self.story.moves[index], self._observations[index]
        own = (n for n in range(index) if self.story.moves[n].robot is move.robot)
        return self._history.was_seen_on(move.robot, move.start, start - LONG, end) or any(
            self._observations[n].is_watched
            and self._observations[n].end > start - LONG
            and self._is_borne_out(n)
            for n in list(own)[-1:]
        )

    def _fault_touches_gap(self, ruling: Ruling) -> bool:
        """Whether frames are missing from the move before the fault until its robot was seen again."""
        observations, index = self._observations, ruling.number - 1
        if not observations:
            return bool(self._gaps)
        start = -math.inf if ruling.reason is Reason.DIRECT_ARRIVAL else observations[max(index - 1, 0)].start
        is_confirmed = ruling.reason is not Reason.GAVE_UP and self._confirmed[index]
        return self._has_gap(start, observations[index].end if is_confirmed else math.inf)

    def _hangs_on(self, robot: Color) -> bool:
        """Whether the verdict rests on a place where this robot was never seen."""
        story, ruling = self.story, self.story.ruling
        if ruling is None:
            return story.attempt.puzzle.goal.accepts(robot)
        own = [index for index, move in enumerate(story.moves) if move.robot is robot]
        counting = [index for index in own if index < ruling.number]
        return bool(counting) and not any(self._confirmed[index] for index in own if index >= counting[-1])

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


def _parting_move(story: Story, other: Story) -> int:
    """The number of the first of `story`'s moves that the other tells differently; 0 if it has none."""
    pairs = enumerate(zip(story.moves, other.moves, strict=False), 1)
    parting = next((n for n, (a, b) in pairs if a[:4] != b[:4]), len(other.moves) + 1)
    return min(parting, len(story.moves))
