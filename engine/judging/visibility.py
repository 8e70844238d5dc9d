"""How well each move of one hypothesis was seen."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from engine.judging.courses import middle
from engine.judging.evidence import Evidence
from engine.judging.history import History
from engine.judging.hypothesis import Hypothesis, Observation
from engine.judging.tolerances import INSTANT, LONG, MOMENT, SAME_STROKE, TWO_MOVES
from engine.moves import Move, Reason, Slide, slide
from engine.pieces import DIRECTIONS, Cell, Color


class Visibility:
    """Moves are given by their index."""

    def __init__(self, hypothesis: Hypothesis, history: History) -> None:
        self.story, self.observations = hypothesis.story, hypothesis.observations
        self.history = history
        self.confirmed = [
            history.was_seen_on(
                move.robot, move.end, self.observations[index].end, self._next_observation(index).end
            )
            for index, move in enumerate(self.story.moves)
        ]
        """For each move, whether its robot was seen where it ends."""
        self.moves = tuple(self._seen_moves())

    def has_gap(self, start: float, end: float) -> bool:
        return any(a < end + MOMENT and b > start - MOMENT for a, b in self.history.gaps)

    def next_moves(self, count: int) -> dict[Color, int]:
        """The index of each robot's first move after so many."""
        moves = self.story.moves
        return {moves[index].robot: index for index in reversed(range(count, len(moves)))}

    def last_moves(self, count: int) -> dict[Color, int]:
        """The index of each robot's last move among so many."""
        return {move.robot: index for index, move in enumerate(self.story.moves[:count])}

    def robots_after(self, count: int) -> dict[Color, Cell]:
        moved = {move.robot: move.end for move in self.story.moves[:count]}
        return {**self.story.attempt.puzzle.robots, **moved}

    def slides_after(self, count: int, robot: Color) -> Iterator[Slide]:
        """Those that take the robot somewhere, after so many moves."""
        board, robots = self.story.attempt.puzzle.board, self.robots_after(count)
        pushes = (slide(board, robots, robot, way) for way in DIRECTIONS)
        return (push for push in pushes if push.end != robots[robot])

    def is_unseen(self, index: int) -> bool:
        """Whether frames are missing near it, or neither its way nor its end was seen in its turn."""
        start, end, is_watched, _ = self.observations[index]
        has_known_end = self._has_known_end(index) and not self.ends_too_soon(index)
        return self.has_gap(start, end) or not (is_watched or has_known_end)

    def ends_too_soon(self, index: int) -> bool:
        """Whether its robot was already seen on its end before an earlier move of another robot began."""
        move, lasts = self.story.moves[index], self.last_moves(index)
        own = lasts.pop(move.robot, None)
        since = self.history.showing_since if own is None else self.observations[own].end
        since = min(since, self.observations[index].start)
        until = max((self.observations[other].start for other in lasts.values()), default=-math.inf)
        return since < until and self.history.was_seen_on(move.robot, move.end, since, until)

    def is_borne_out(self, index: int) -> bool:
        """Whether a move's end is known, or a slow hand was seen there.

        Before a long stop, the hand must also have gone just as far.
        """
        move, (start, end, _, fits_hand) = self.story.moves[index], self.observations[index]
        if fits_hand or self._has_known_end(index):
            return True
        at_end = self.history.slow_hands_near(move.end, start, end + MOMENT)
        if not TWO_MOVES < self._next_observation(index).start - end < math.inf:
            return bool(at_end)
        at_start = self.history.slow_hands_near(move.start, start - MOMENT, start + MOMENT)
        shift = middle(move.end) - middle(move.start)
        return any(abs(b.place - a.place - shift) < SAME_STROKE for a in at_start for b in at_end)

    def has_known_start(self, index: int) -> bool:
        """Whether, shortly before a move, its robot was seen on its start or was seen to be taken there."""
        move, (start, end, *_) = self.story.moves[index], self.observations[index]
        last = self.last_moves(index).get(move.robot)
        return self.history.was_seen_on(move.robot, move.start, start - LONG, end) or (
            last is not None
            and self.observations[last].is_watched
            and self.observations[last].end > start - LONG
            and self.is_borne_out(last)
            and self.has_known_start(last)
        )

    def has_hidden_wait(self, index: int) -> bool:
        """Whether its robot and the hand were both out of sight for a while, just before or after it."""
        move, (start, end, *_) = self.story.moves[index], self.observations[index]
        since = self.observations[index - 1].end if index else -math.inf
        until = min([math.inf, *(later.start for later in self.observations[index + 1 :])])
        # A robot that shows on the end for an instant may only be passing.
        before, after = self.history.between(since, start)[::-1], self.history.between(end + INSTANT, until)
        waits = _hidden_seconds(move.robot, move.start, before), _hidden_seconds(move.robot, move.end, after)
        return max(waits) > MOMENT

    def may_have_gone_straight_back(self, index: int) -> bool:
        """Whether it reverses its robot's last move, and may have come before the move that allows that."""
        move, (start, _, is_watched, _) = self.story.moves[index], self.observations[index]
        last = self.last_moves(index).get(move.robot)
        if is_watched or last is None or not ((way := self.story.moves[last].direction) and move.direction):
            return False
        before = replace(self.story.attempt, robots=self.robots_after(last))
        at_once = before.after(before.push(move.robot, way)).push(move.robot, move.direction)
        has_waited = self.history.was_seen_on(
            move.robot, move.start, self.observations[last + 1].start, start
        )
        return at_once.fault is Reason.STRAIGHT_BACK and not has_waited

    def may_be_two_slides(self, index: int) -> bool:
        """Whether no hand went as far, and its robot was seen on the way where one of its slides ends."""
        robot, (start, end, _, fits_hand) = self.story.moves[index].robot, self.observations[index]
        ends = (push.end for push in self.slides_after(index, robot))
        return not fits_hand and any(self.history.was_seen_on(robot, cell, start, end) for cell in ends)

    def is_back_untouched(self, count: int) -> bool:
        """Whether, after so many moves, a robot is on its start with no hand near since. It is the marker."""
        robots = self.story.attempt.robots
        return any(
            _is_untouched(middle(robots[robot]), self.history.between(self.observations[index].end, math.inf))
            for robot, index in self.last_moves(count).items()
            if self.story.is_home(robot, robots[robot])
        )

    def sets_off_untouched(self, index: int) -> bool:
        """Whether every hand was plainly elsewhere as it began. Then something else was seen on its start."""
        place, start = middle(self.story.moves[index].start), self.observations[index].start
        return _is_untouched(place, self.history.between(start - INSTANT, start + INSTANT))

    def shows_on_start_again(self, index: int) -> bool:
        """Whether its robot shows on its start again with no move back. Then something else was seen."""
        move = self.story.moves[index]
        is_seen_there = self.history.last_seen_on(move.robot, move.start) > self.observations[index].end
        return is_seen_there and self._next_own_move(index) is None

    def is_lost_after(self, index: int) -> bool:
        """Whether its robot makes a move that was not watched before it is seen again."""
        later = self._next_own_move(index)
        if self.confirmed[index] or later is None:
            return False
        return not self.observations[later].is_watched or self.is_lost_after(later)

    def may_have_lain_still(self, index: int) -> bool:
        """Whether its robot is brought back before it is seen. It may have lain on its start, undetected."""
        moves, later = self.story.moves, self._next_own_move(index)
        return not self.confirmed[index] and later is not None and moves[later].end == moves[index].start

    def others_may_have_moved(self, index: int, time: float) -> bool:
        """Whether another robot, which the story moves after this move, may have been moved by this time."""
        moves, observations = self.story.moves, self.observations
        # A later sight proves nothing: the robot may pass its start again on its way.
        return not all(
            observations[n].fits_hand
            or self.history.was_seen_on(robot, moves[n].start, time, observations[n].start)
            for robot, n in self.next_moves(index + 1).items()
            if robot is not moves[index].robot
        )

    def hangs_on(self, robot: Color) -> bool:
        """Whether the verdict rests on a place where this robot was never seen."""
        story, ruling = self.story, self.story.ruling
        if ruling is None:
            return story.attempt.puzzle.goal.accepts(robot)
        own = [index for index, move in enumerate(story.moves) if move.robot is robot]
        counting = [index for index in own if index < ruling.number]
        return bool(counting) and not any(self.confirmed[index] for index in own if index >= counting[-1])

    def _has_known_end(self, index: int) -> bool:
        """Whether its robot was seen there, or was taken from there by a hand that went just as far."""
        later = self._next_own_move(index)
        return self.confirmed[index] or (
            later is not None and self.observations[later].fits_hand and self._has_known_end(later)
        )

    def _next_own_move(self, index: int) -> int | None:
        """The index of the next move of this move's robot."""
        moves = self.story.moves
        return next((n for n in range(index + 1, len(moves)) if moves[n].robot is moves[index].robot), None)

    def _next_observation(self, index: int) -> Observation:
        """That of the next move of this move's robot. Its times are infinite if there is none."""
        later = self._next_own_move(index)
        return Observation(math.inf, math.inf) if later is None else self.observations[later]

    def _seen_moves(self) -> Iterator[Move]:
        """A move was seen if its robot was seen at both ends, and it or the hand on the way."""
        start_seen: dict[Color, bool] = {}
        for move, observed, end_seen in zip(self.story.moves, self.observations, self.confirmed, strict=True):
            has_gap = any(start < observed.end and end > observed.start for start, end in self.history.gaps)
            is_seen = observed.is_watched and end_seen and start_seen.get(move.robot, True) and not has_gap
            yield move._replace(seen=move.seen and is_seen)
            start_seen[move.robot] = end_seen


def _is_untouched(place: complex, frames: Sequence[Evidence]) -> bool:
    """Whether every hand was plainly elsewhere."""
    return bool(frames) and not any(frame.may_hide_hand or frame.hand_near(place) for frame in frames)


def _hidden_seconds(robot: Color, cell: Cell, frames: Iterable[Evidence]) -> float:
    """For how long a hand may have been at the robot unseen, until the robot or its empty cell shows."""
    place = middle(cell)
    hiding = takewhile(lambda frame: frame.covers(place) and not frame.shows(robot, place), frames)
    return sum(frame.seconds for frame in hiding if frame.may_hide_hand and not frame.hand_near(place))
