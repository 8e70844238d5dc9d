"""The likeliest hypotheses, carried from frame to frame."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Hashable
from typing import NamedTuple

from engine.judging import lost_robots
from engine.judging.evidence import Evidence
from engine.judging.forks import DEPTH, Forks, StandingCosts, tumbles
from engine.judging.history import History
from engine.judging.hypothesis import Hypothesis
from engine.judging.rests import Rest, Rests
from engine.judging.story import Story
from engine.judging.strokes import Stroke
from engine.judging.tolerances import HIDDEN_FAULT_MARGIN

# These bound the work.
_WIDTH = 16  # Hypotheses.
_RESERVED = 6  # Further places for those without a fault.
_OUT_OF_REACH = HIDDEN_FAULT_MARGIN + 2  # By which one may trail another at the same scene.
_LONGEST_STROKE = 60  # Frames.
_RESTS_EACH = 4  # Of one hand or robot, from which a stroke may set off.
_MOST_RESTS = 24  # Of all together.


class _Departure(NamedTuple):
    """A rest, with its last frame and the hypotheses after that."""

    rest: Rest
    frame: Evidence
    hypotheses: list[Hypothesis]


class Beam:
    def __init__(self, story: Story, history: History) -> None:
        self._history, self._rests = history, Rests()
        self._frames: deque[Evidence] = deque(maxlen=_LONGEST_STROKE)
        self._departures: list[_Departure] = []
        self._keep([Hypothesis(0.0, story)])

    def see(self, evidence: Evidence) -> None:
        rests, kept = self._rests.before(evidence), self._kept
        if self._frames:
            forks = self._forks([rest for rest in rests if rest.since == self._frames[-1].time])
            kept = _likeliest(kept + forks, evidence) if forks else kept
            self._remember(rests, kept)
        kept = [*kept, *tumbles(kept, evidence), *lost_robots.found(kept, evidence, self._history)]
        self._keep(_likeliest([hypothesis.after_frame(evidence) for hypothesis in kept], evidence))
        self._frames.append(evidence)

    @property
    def is_move_under_way(self) -> bool:
        """Whether a robot is plainly not where the best hypothesis has it."""
        places = self._kept[0].story.places.items()
        return any(self._frames[-1].is_away(robot, place) for robot, place in places)

    def change(self, change: Callable[[Hypothesis], Hypothesis]) -> None:
        """Also those from which a stroke may be under way."""
        self._departures = [d._replace(hypotheses=list(map(change, d.hypotheses))) for d in self._departures]
        self._keep(list(map(change, self._kept)))

    def _keep(self, kept: list[Hypothesis]) -> None:
        self._kept = kept
        self.hypotheses = [hypothesis._replace(cost=hypothesis.cost - kept[0].cost) for hypothesis in kept]
        """The best first. It costs 0."""

    def _forks(self, arrivals: list[Rest]) -> list[Hypothesis]:
        made: list[Hypothesis] = []
        frames, ceiling = list(self._frames), self._kept[0].cost + DEPTH
        standing = StandingCosts(frames)
        for arrival in arrivals:
            for rest, frame, hypotheses in self._departures:
                if rest.may_lead_to(arrival):
                    forks = Forks(Stroke(rest, arrival, frames[frames.index(frame) :]), standing, ceiling)
                    made += forks.of(hypotheses)
                    ceiling = forks.ceiling
        return made

    def _remember(self, rests: list[Rest], hypotheses: list[Hypothesis]) -> None:
        """A rest that goes on takes the place of its earlier self."""
        newest = [_Departure(rest, self._frames[-1], hypotheses) for rest in rests]
        latest: dict[Hashable, _Departure] = {}
        counts: Counter[Hashable] = Counter()
        for departure in newest + [d for d in self._departures if d.frame is not self._frames[0]]:
            rest, owner = departure.rest, departure.rest.mover.robot or departure.rest.track
            if (rest.track, rest.since) not in latest and counts[owner] < _RESTS_EACH:
                latest[rest.track, rest.since] = departure
                counts[owner] += 1
        self._departures = list(latest.values())[:_MOST_RESTS]


def _likeliest(hypotheses: list[Hypothesis], evidence: Evidence) -> list[Hypothesis]:
    """The best first, and only the best of those that would be judged alike whatever follows."""
    hypotheses.sort(key=lambda hypothesis: hypothesis.cost)
    least, misfit = hypotheses[0].cost, hypotheses[0].frame_cost(evidence)
    kept: dict[Hashable, Hypothesis] = {}
    scenes: dict[Hashable, float] = {}
    for hypothesis in hypotheses:
        cost, story, closed = hypothesis.cost, hypothesis.story, hypothesis.closed
        has_room = cost <= least + DEPTH and len(kept) < _WIDTH + _RESERVED * (story.ending != "failure")
        # However dear it is, a lost robot must be found again, or the round would be stuck.
        if has_room or (misfit and len(kept) < 2 * _WIDTH and hypothesis.frame_cost(evidence) < misfit):
            scene = story.position, hypothesis.fallen
            # Hypotheses at the same scene pay alike from now on, so one that is far behind stays so.
            if cost < scenes.setdefault(scene, cost) + _OUT_OF_REACH:
                kept.setdefault(
                    (scene, story.state, hypothesis.is_paused, closed and closed.story.ending), hypothesis
                )
    return list(kept.values())
