"""The hypotheses that a stroke was a move, or that a robot has been knocked aside."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from engine.judging import costs
from engine.judging.courses import middle
from engine.judging.evidence import Evidence
from engine.judging.hypothesis import Hypothesis, Observation
from engine.judging.paths import PathFit, path_fit
from engine.judging.strokes import Stroke
from engine.judging.tolerances import AT_REST, INSTANT
from engine.judging.ways import Way, ways_to
from engine.pieces import Cell, Color

DEPTH = 17.0  # A hypothesis that costs this much more than the best is dropped, or not made at all.
_MOST_EARNED = 2.0  # By a stroke's end, which has a negative cost if it fits well.


class StandingCosts:
    """What robots cost that stand through the last of these frames. Strokes that end together share it."""

    def __init__(self, frames: Sequence[Evidence]) -> None:
        self._frames = frames
        self._totals: defaultdict[tuple[Color, complex, bool], list[float]] = defaultdict(lambda: [0.0])
        """For no frame, the last one, the last two, and so on."""

    def of_others(self, parent: Hypothesis, moving: Color, frames: int) -> float:
        cost = 0.0
        for robot, place in parent.story.places.items():
            if robot is not moving:
                key = robot, place, robot is parent.fallen
                totals = self._totals[key]
                while len(totals) <= frames:
                    totals.append(totals[-1] + self._frames[-len(totals)].standing_cost(*key))
                cost += totals[frames]
        return cost


class Forks:
    """Forks the hypotheses at a stroke's departure. None is made above the `ceiling`, a cost that falls."""

    def __init__(self, stroke: Stroke, standing: StandingCosts, ceiling: float) -> None:
        self._stroke, self._standing, self.ceiling = stroke, standing, ceiling
        self._open_ends: dict[complex, set[Cell]] = {}
        self._paths: dict[tuple[Color, tuple[complex, ...], bool], PathFit] = {}

    def of(self, parents: Iterable[Hypothesis]) -> Iterator[Hypothesis]:
        least = self._stroke.own_cost + costs.MOVE - _MOST_EARNED
        for parent in (parent for parent in parents if parent.cost + least <= self.ceiling):
            for robot, start in parent.story.places.items():
                if self._stroke.may_take(robot, start):
                    yield from self._moves(parent, robot, start)

    def _moves(self, parent: Hypothesis, robot: Color, start: complex) -> Iterator[Hypothesis]:
        stroke, story, last = self._stroke, parent.story, self._stroke.frames[-1]
        earliest = max(
            parent.stopped_at, stroke.departure.since, stroke.frames[0].untouched_at[robot] + INSTANT
        )
        hurry = max(0.0, AT_REST - (last.time - earliest))
        start_cost, grip = stroke.start_cost(robot, start, parent.grip)
        paid = parent.cost + start_cost + costs.MOVE + costs.HURRY * hurry
        paid += self._standing.of_others(parent, robot, len(stroke.frames) - 1)
        if paid - _MOST_EARNED > self.ceiling:
            return
        if start not in self._open_ends:
            self._open_ends[start] = stroke.open_ends(start)
        slide_ends = {
            c.slide.end for c in story.courses(robot) if stroke.may_set_down(start, middle(c.slide.end))
        }
        for cell in sorted(slide_ends | self._open_ends[start]):
            end_cost = stroke.end_cost(start, middle(cell), grip)
            if (
                paid + end_cost + costs.PAUSE * (cell not in slide_ends and not story.before_slip)
                > self.ceiling
            ):
                continue
            for way in ways_to(parent, robot, cell):
                if (cost := paid + end_cost + way.cost) > self.ceiling:
                    continue
                path = self._path(robot, way, self.ceiling - cost)
                if cost + path.cost <= self.ceiling and (path.is_watched or not way.must_be_seen):
                    self.ceiling = min(self.ceiling, cost + path.cost + DEPTH)
                    observed = Observation(
                        stroke.frames[0].time,
                        last.time,
                        path.is_watched,
                        stroke.fits_hand(start, middle(cell)),
                    )
                    fork = parent._replace(
                        cost=cost + path.cost,
                        grip=stroke.grip_at(robot, middle(cell), grip),
                        is_paused=way.is_pause,
                        has_put_back=way.is_put_back,
                    )
                    yield fork.after_move(way.story(), robot, observed, last)

    def _path(self, robot: Color, way: Way, ceiling: float) -> PathFit:
        """The cheapest hypothesis asks first, so a path that is too dear for it is so for nearly all."""
        key = robot, way.corners, way.is_carry
        if key not in self._paths:
            self._paths[key] = path_fit(self._stroke, *key, ceiling + costs.PAUSE)
        return self._paths[key]


def tumbles(parents: Iterable[Hypothesis], evidence: Evidence) -> Iterator[Hypothesis]:
    """Forks in which a robot that is missed on its cell has been shoved or knocked over."""
    for parent in parents:
        for robot, place in parent.story.places.items():
            upright = evidence.standing_cost(robot, place)
            if (
                upright
                and robot is not parent.fallen
                and evidence.standing_cost(robot, place, True) < upright
            ):
                yield parent._replace(cost=parent.cost + costs.TUMBLE, fallen=robot)
