"""The likeliest hypotheses, carried from frame to frame."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from engine.judging import lost_robots
from engine.judging.actions import DEPTH, continuations
from engine.judging.evidence import Evidence
from engine.judging.history import History
from engine.judging.hypothesis import CARRYING, LOST, Hypothesis
from engine.judging.story import Story
from engine.judging.tolerances import HIDDEN_FAULT_MARGIN

_WIDTH = 20  # Hypotheses. More decided no more tries.
_RESERVED = 6  # Further places for those without a fault, so that a legal story outlives bad frames.
_SET_DOWN = "just after a robot was carried"
_FOUND = "just after a lost robot was found"
_SPARES: dict[Hashable, int] = {LOST: 1, _FOUND: 2, CARRYING: 3, _SET_DOWN: 2}  # For those that pay off late.
_LOSING = 2  # The best so many may lose a robot.
_PROSPECTS = 2  # Alike hypotheses that are kept for their different strokes.


class Beam:
    def __init__(self, story: Story, history: History) -> None:
        self.hypotheses = [Hypothesis(story)]
        """The best first. It costs 0."""
        self._history = history

    def see(self, evidence: Evidence) -> None:
        if evidence.rests:
            for hypothesis in self.hypotheses:
                hypothesis.weigh_rest(evidence)
        forks = sorted(self._forks(evidence), key=lambda hypothesis: hypothesis.cost)
        self.hypotheses = _likeliest(forks)
        evidence.forget_hypotheses()
        least = forks[0].cost
        for hypothesis in self.hypotheses:
            hypothesis.cost -= least

    def _forks(self, evidence: Evidence) -> Iterator[Hypothesis]:
        lost = []
        for hypothesis in self.hypotheses:
            if hypothesis.action is LOST:
                lost.append(hypothesis)
            else:
                yield from continuations(hypothesis, evidence)
        resting = [hypothesis for hypothesis in self.hypotheses if hypothesis.is_at_rest]
        innocent = [hypothesis for hypothesis in resting if hypothesis.story.ending != "failure"]
        for hypothesis in (innocent or resting)[:_LOSING]:
            lost += lost_robots.losses(hypothesis, evidence, self._history)
        for hypothesis in lost:
            yield from lost_robots.searches(hypothesis, evidence, self._history)


def _likeliest(forks: list[Hypothesis]) -> list[Hypothesis]:
    kept: list[Hypothesis] = []
    scenes: dict[Hashable, float] = {}
    states: dict[Hashable, list[Hashable]] = {}
    spares = dict(_SPARES)
    for hypothesis in forks:
        behind = hypothesis.cost - forks[0].cost
        # However dear it is, a robot must be found again, or the round would be stuck.
        kind = _FOUND if behind > DEPTH else _kind_of(hypothesis)
        is_spare = spares.get(kind, 0) > 0
        if kind is _FOUND and not (is_spare and behind < 2 * DEPTH and _was_found(hypothesis)):
            continue
        if len(kept) >= _WIDTH + _RESERVED * (hypothesis.story.ending != "failure") and not is_spare:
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
    return kept


def _kind_of(hypothesis: Hypothesis) -> Hashable:
    moves = hypothesis.story.moves
    return _SET_DOWN if hypothesis.is_at_rest and moves and moves[-1].direction is None else hypothesis.action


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
