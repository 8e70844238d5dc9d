"""Follows a try from its sightings, counts its moves, and gives a verdict that no later frame changes."""

from __future__ import annotations

import math
from collections.abc import Hashable
from dataclasses import replace
from itertools import pairwise

from engine.board import Puzzle
from engine.judging import costs, words
from engine.judging.bare_markers import BareMarkers
from engine.judging.beam import Beam
from engine.judging.blind_spots import BlindSpots, has_room_to_turn
from engine.judging.budget import Budget
from engine.judging.evidence import Evidence
from engine.judging.guess import Guess
from engine.judging.rests import Rests
from engine.judging.sighting import Sighting
from engine.judging.story import FAULTS_OF_ONE_ROBOT, Ruling, Story
from engine.judging.watch import Watch
from engine.moves import Move, Reason
from engine.pieces import Color
from engine.rules import Rules
from engine.verdict import Progress, Verdict

DEFAULT_BUDGET = 200_000
MOST_MOVES = 200

# In seconds.
_SHORTEST_FRAME, _LONGEST_FRAME = 0.045, 0.17
_AT_REST = 0.35
_NOT_COMING_BACK = 1.5
"""After which a robot that is missing from a clear board is no longer waited for."""
_IDLE = 2.0

_MOST_BLIND_FRAMES = 12
_ANNOUNCING_MARGIN = 1.5


class Judge:
    """Give it each `Sighting` of one try in order, and call `finish` when the try is declared over.

    A verdict, once given, stays. `bid` is None if none is known. `budget` is the steps of work that a burst
    may take; a tenth of it comes back each second, and the verdict is unsure if it runs out.
    """

    def __init__(self, puzzle: Puzzle, rules: Rules, bid: int | None, budget: int = DEFAULT_BUDGET) -> None:
        self._puzzle = puzzle
        self._budget = Budget(budget)
        self._watch = Watch(puzzle.robots)
        self._bare_markers = BareMarkers(puzzle.robots)
        self._blind_spots = BlindSpots(puzzle.robots)
        self._rests = Rests()
        self._beam = Beam(Story.begin(puzzle, rules, bid), self._watch, self._budget)
        self._last: Sighting | None = None
        self._changed_at = -math.inf
        self._progress = Progress()

    def see(self, sighting: Sighting) -> Progress:
        last = self._last
        seconds = sighting.time - last.time if last else costs.FRAME
        if not seconds >= _SHORTEST_FRAME or len(self._progress.moves) >= MOST_MOVES:
            return self._progress
        self._last = sighting
        self._budget.earn(seconds)
        if last is None or replace(last, time=sighting.time) != sighting:
            self._changed_at = sighting.time
        elif last.time - self._changed_at > _IDLE:
            return self._progress
        if not self._budget.is_spent:
            self._follow(last or sighting, sighting, seconds)
        verdict = self._progress.verdict
        if verdict is None and (self._budget.is_spent or len(self._best.story.moves) >= MOST_MOVES):
            verdict = words.unsure(_moves(self._best))
        self._progress = Progress(self._counted(), verdict or self._early_verdict())
        return self._progress

    def finish(self) -> Progress:
        self._progress = Progress(_moves(self._best), self.conclude())
        return self._progress

    def conclude(self) -> Verdict:
        """The verdict if the try ends now."""
        return self._progress.verdict or self._last_verdict()

    @property
    def _best(self) -> Guess:
        return self._beam.guesses[0]

    def _follow(self, last: Sighting, sighting: Sighting, seconds: float) -> None:
        """Time between frames that are far apart is time in which anything may have happened."""
        unseen = min(math.ceil(min(seconds, 60.0) / _LONGEST_FRAME) - 1, _MOST_BLIND_FRAMES)
        step = seconds / (unseen + 1)
        frames = [Sighting.blind(sighting.time - step * n) for n in range(unseen, 0, -1)]
        for before, frame in pairwise((last, *frames, sighting)):
            evidence = Evidence(frame, before, min(step, _LONGEST_FRAME), self._puzzle.robots)
            self._bare_markers.remove_from(evidence)
            self._rests.add_to(evidence)
            self._watch.see(evidence)
            self._blind_spots.see(evidence)
            evidence.long_from_home = self._watch.long_from_home
            evidence.shows_arm = not self._watch.clear_seconds
            self._beam.see(evidence)

    def _counted(self) -> tuple[Move, ...]:
        """A move is counted once the likeliest guesses agree, and taken off only when all robots are seen."""
        close = [guess for guess in self._beam.guesses if guess.cost < _ANNOUNCING_MARGIN]
        count = min(len(guess.story.moves) for guess in close)
        if count < len(self._progress.moves) and self._unaccounted(_AT_REST):
            return self._progress.moves
        return _moves(self._best)[:count]

    def _unaccounted(self, seconds: float) -> list[Color]:
        """The robots that have not been seen at rest where the best guess has them."""
        best = self._best
        return [
            robot
            for robot, cell in best.story.attempt.robots.items()
            if not self._watch.stands_on(robot, cell, seconds)
            or (robot is best.robot and not best.is_at_rest)
        ]

    def _rivals(self, ending: Hashable) -> list[Guess]:
        margin = costs.FAILURE_MARGIN if ending == "failure" else costs.SUCCESS_MARGIN
        close = (guess for guess in self._beam.guesses if guess.cost < margin)
        return [guess for guess in close if not _only_doubts(guess.story, self._best.story)]

    def _early_verdict(self) -> Verdict | None:
        """With every robot in sight and at rest, later frames cost all stories the same."""
        ending = self._best.story.ending
        if ending is None:
            return None
        if self._unaccounted(_AT_REST):
            return self._last_verdict() if self._watch.clear_seconds > _NOT_COMING_BACK else None
        rivals = self._rivals(ending)
        undecided = [rival for rival in rivals if rival.story.ending is None]
        if any(rival.story.position != self._best.story.position or not rival.is_at_rest for rival in rivals):
            return None if any(rival.story.ending != ending for rival in rivals) else self._verdict([])
        if undecided and ending == "failure":
            return None
        return self._verdict([rival for rival in rivals if rival.story.ending != ending])

    def _last_verdict(self) -> Verdict:
        best = self._best
        ending = best.story.ending or "failure"
        for robot in self._unaccounted(0.0):
            is_missing = robot in self._watch.vanished or self._watch.clear_seconds > 0
            if _hangs_on(best, robot) or (is_missing and _needs_all_robots(best.story)):
                return words.unsure_of_robot(_moves(best), robot)
        return self._verdict([r for r in self._rivals(ending) if (r.story.ending or "failure") != ending])

    def _verdict(self, dissenters: list[Guess]) -> Verdict:
        best = self._best
        story, moves = best.story, _moves(best)
        if dissenters:
            number = _parting_move(story, dissenters[0].story)
            return words.unsure_of_move(story, moves, number) if number else words.unsure(moves)
        if story.ruling is None:
            return words.unfinished(story, moves)
        if story.ending != "failure" and (guessed := _guessed_move(best, story.ruling)):
            return words.unsure_of_move(story, moves, guessed)
        if _ends_elsewhere(best, story.ruling):
            return words.unsure_of_move(story, moves, story.ruling.number)
        if hidden := self._move_in_blind_spot(story, story.ruling):
            return words.unsure_of_move(story, moves, hidden)
        return words.ruled(story, story.ruling, moves)

    def _move_in_blind_spot(self, story: Story, ruling: Ruling) -> int | None:
        if ruling.reason is Reason.REACHED:
            return self._blind_spots.move_after_shift(story, ruling.number)
        if ruling.reason in FAULTS_OF_ONE_ROBOT:
            return None
        if (
            ruling.reason is Reason.DIRECT_ARRIVAL
            and self._watch.may_have_looped(ruling.robot)
            and has_room_to_turn(story, ruling)
        ):
            return ruling.number
        return self._blind_spots.unseen_round_trip(story.moves[: ruling.number])


def _only_doubts(story: Story, best: Story) -> bool:
    """Whether it tells the very same moves, and is merely less sure that they were seen."""
    if story.ending != "unsure" or best.ending == "unsure":
        return False
    return [move[:4] for move in story.moves] == [move[:4] for move in best.moves]


def _moves(guess: Guess) -> tuple[Move, ...]:
    """A move was seen if its robot was seen at both ends."""
    start_seen: dict[Color, bool] = {}
    moves = []
    for index, move in enumerate(guess.story.moves):
        end_seen = bool(guess.confirmed >> index & 1)
        moves.append(move._replace(seen=move.seen and end_seen and start_seen.get(move.robot, True)))
        start_seen[move.robot] = end_seen
    return tuple(moves)


def _guessed_move(guess: Guess, ruling: Ruling) -> int | None:
    """The first move that counts and is a mere guess: neither the robot nor the hand was seen at its end.

    Or the last, if its robot was not seen on the target and is next found beside it.
    """
    story, count = guess.story, ruling.number
    unseen = (n + 1 for n in range(count) if not (guess.confirmed | guess.witnessed) >> n & 1)
    after = _move_on_unseen(guess, ruling)
    is_beside = after and math.dist(after.end, story.moves[count - 1].end) < 2
    return story.doubtful_move or next(unseen, count if is_beside else None)


def _ends_elsewhere(guess: Guess, ruling: Ruling) -> bool:
    """Whether a hidden slide at fault must be followed by a carry, to reach where the robot was next seen.

    Two faults in a row under the hand are more likely one track that went astray.
    """
    after = _move_on_unseen(guess, ruling) if ruling.course else None
    return after is not None and after.direction is None


def _move_on_unseen(guess: Guess, ruling: Ruling) -> Move | None:
    """The next move of the robot that ended the try, if it was not seen where it ended it."""
    if guess.confirmed >> ruling.number - 1 & 1:
        return None
    return next((move for move in guess.story.moves[ruling.number :] if move.robot is ruling.robot), None)


def _hangs_on(guess: Guess, robot: Color) -> bool:
    """Whether the verdict rests on a place where this robot, which is now out of sight, was never seen."""
    story, ruling = guess.story, guess.story.ruling
    if ruling is None:
        return story.attempt.puzzle.goal.accepts(robot)
    own = [index for index, move in enumerate(story.moves) if move.robot is robot]
    counting = [index for index in own if index < ruling.number]
    return bool(counting) and not any(guess.confirmed >> index & 1 for index in own if index >= counting[-1])


def _needs_all_robots(story: Story) -> bool:
    """Whether a robot that went somewhere unnoticed would change the count, or what is legal."""
    return story.ruling is not None and story.ruling.reason not in (*FAULTS_OF_ONE_ROBOT, Reason.OVER_BID)


def _parting_move(story: Story, other: Story) -> int:
    """The number of the first of `story`'s moves that the other tells differently; 0 if it has none."""
    pairs = enumerate(zip(story.moves, other.moves, strict=False), 1)
    parting = next((n for n, (a, b) in pairs if a[:4] != b[:4]), len(other.moves) + 1)
    return min(parting, len(story.moves))
