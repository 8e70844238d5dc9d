"""The likeliest hypotheses, carried from frame to frame."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Hashable, Iterator
from functools import cache
from typing import NamedTuple

from engine.judging import lost_robots
from engine.judging.actions import DEPTH, continuations
from engine.judging.courses import middle
from engine.judging.evidence import Evidence
from engine.judging.history import History
from engine.judging.hypothesis import LOST, Hypothesis
from engine.judging.story import Story
from engine.judging.tolerances import FAST, HIDDEN_FAULT_MARGIN
from engine.moves import Move

_WIDTH = 20  # Hypotheses. Twice as many are kept while retracing.
_RESERVED = 6  # Further places for those without a fault, so that a legal story outlives bad frames.
_FOUND = "just after a lost robot was found"
_SPARES: dict[Hashable, int] = {LOST: 1, _FOUND: 2}  # Further places for those that pay off late.
_LOSING = 2  # The best so many may lose a robot.
_PROSPECTS = 2  # Alike hypotheses that are kept for their different strokes.
_RETRACED = 150  # Frames that can be gone over again, each once at most.


class _Step(NamedTuple):
    """A frame, and the beam just before it."""

    evidence: Evidence
    hypotheses: list[Hypothesis]
    paid: float


class Beam:
    def __init__(self, story: Story, history: History) -> None:
        self.hypotheses = [Hypothesis(story)]
        """The best first. It costs 0."""
        self._history = history
        self._paid = 0.0
        """What has been taken off every cost, to make that so."""
        self._steps: deque[_Step] = deque(maxlen=_RETRACED)

    def see(self, evidence: Evidence) -> None:
        self._steps.append(_Step(evidence, self.hypotheses, self._paid))
        hypotheses = _rested(self.hypotheses, evidence)
        self._keep([*_continued(hypotheses, evidence), *self._searches(hypotheses, evidence)])
        close = (hypothesis for hypothesis in self.hypotheses if hypothesis.cost < HIDDEN_FAULT_MARGIN)
        since = self._steps[0].evidence.time
        if found := next((h for h in close if _was_found(h) and h.times[-1][1] >= since), None):
            self._keep([*self.hypotheses, *self._retraced(found.story.moves[-1], *found.times[-1])])
            self.forget_past()
        evidence.forget_hypotheses()

    def forget_past(self) -> None:
        """No frame so far will be retraced. Call it when the hypotheses are changed from outside."""
        self._steps.clear()

    def _keep(self, forks: list[Hypothesis]) -> None:
        self.hypotheses, least = _likeliest(forks, _WIDTH)
        self._paid += least

    def _searches(self, hypotheses: list[Hypothesis], evidence: Evidence) -> Iterator[Hypothesis]:
        lost = [hypothesis for hypothesis in hypotheses if hypothesis.action is LOST]
        resting = [hypothesis for hypothesis in hypotheses if hypothesis.is_at_rest]
        innocent = [hypothesis for hypothesis in resting if hypothesis.story.ending != "failure"]
        for hypothesis in (innocent or resting)[:_LOSING]:
            lost += lost_robots.losses(hypothesis, evidence, self._history)
        for hypothesis in lost:
            yield from lost_robots.searches(hypothesis, evidence, self._history)

    def _retraced(self, move: Move, lost_at: float, found_at: float) -> list[Hypothesis]:
        """Hypotheses from a second pass over the frames since a robot was lost, knowing where it ended.

        While a robot is hidden, "it has not moved" is so cheap that its true way may be crowded out.
        """
        steps = [step for step in self._steps if step.evidence.time > lost_at] or [self._steps[-1]]
        frames = [step.evidence for step in steps]

        @cache
        def last_reached(place: complex) -> float:
            """When a hand was last slow enough to take a robot from there."""
            hands = ((frame, frame.hand_near(place)) for frame in frames)
            return max((f.time for f, hand in hands if hand and f.speed(hand) < FAST), default=-math.inf)

        def can_arrive(hypothesis: Hypothesis, time: float) -> bool:
            place = hypothesis.story.places[move.robot]
            is_moving = hypothesis.robot is move.robot and not hypothesis.is_at_rest
            return is_moving or place == middle(move.end) or not last_reached(place) < time <= found_at

        _, hypotheses, paid = steps[0]
        for evidence in frames:
            forks = _continued(_rested(hypotheses, evidence), evidence)
            if not (hopeful := [fork for fork in forks if can_arrive(fork, evidence.time)]):
                return []
            hypotheses, least = _likeliest(hopeful, 2 * _WIDTH)
            evidence.forget_hypotheses()
            paid += least
        return [hypothesis.fork(paid - self._paid) for hypothesis in hypotheses]


def _rested(hypotheses: list[Hypothesis], evidence: Evidence) -> list[Hypothesis]:
    """With their strokes weighed if a hand has rested. They are copies, so earlier steps are unchanged."""
    if not evidence.rests:
        return hypotheses
    forks = [hypothesis.fork() for hypothesis in hypotheses]
    for fork in forks:
        fork.weigh_rest(evidence)
    return forks


def _continued(hypotheses: list[Hypothesis], evidence: Evidence) -> Iterator[Hypothesis]:
    return (fork for hypothesis in hypotheses for fork in continuations(hypothesis, evidence))


def _likeliest(forks: list[Hypothesis], width: int) -> tuple[list[Hypothesis], float]:
    """The best first, and what was taken off each cost so that the best's is 0."""
    forks.sort(key=lambda hypothesis: hypothesis.cost)
    least = forks[0].cost
    kept: list[Hypothesis] = []
    scenes: dict[Hashable, float] = {}
    states: dict[Hashable, list[Hashable]] = {}
    spares = dict(_SPARES)
    for hypothesis in forks:
        behind = hypothesis.cost - least
        # However dear it is, a robot must be found again, or the round would be stuck.
        kind = _FOUND if behind > DEPTH else hypothesis.action
        is_spare = spares.get(kind, 0) > 0
        if kind is _FOUND and not (is_spare and behind < 2 * DEPTH and _was_found(hypothesis)):
            continue
        if len(kept) >= width + _RESERVED * (hypothesis.story.ending != "failure") and not is_spare:
            continue
        scene = hypothesis.scene()
        # Hypotheses at the same scene pay alike from now on, so one that is far behind stays so.
        if hypothesis.cost >= scenes.setdefault(scene, hypothesis.cost) + HIDDEN_FAULT_MARGIN:
            continue
        if _adds_to(
            states.setdefault(
                (scene, hypothesis.story.state, hypothesis.closed and hypothesis.closed.story.ending), []
            ),
            hypothesis,
        ):
            kept.append(hypothesis)
            if is_spare:
                spares[kind] -= 1
    for hypothesis in kept:
        hypothesis.cost -= least
    return kept, least


def _was_found(hypothesis: Hypothesis) -> bool:
    moves = hypothesis.story.moves
    return hypothesis.is_at_rest and bool(moves) and not moves[-1].seen


def _adds_to(prospects: list[Hashable], hypothesis: Hypothesis) -> bool:
    """A hypothesis is worth keeping beside a cheaper one in its state if its stroke may yet earn more."""
    prospect = hypothesis.stroke and hypothesis.stroke.prospect
    if prospects and (len(prospects) == _PROSPECTS or not prospect or prospect in prospects):
        return False
    prospects.append(prospect)
    return True
