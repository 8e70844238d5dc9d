"""Tells robots from their markers, which have their colours."""

from __future__ import annotations

from engine.judging import costs
from engine.judging.courses import middle
from engine.judging.evidence import Evidence
from engine.judging.tolerances import HAND_REACH, JITTER, MOMENT, SAME_CELL
from engine.pieces import Color, Robots


class Markers:
    def __init__(self, robots: Robots) -> None:
        self._homes = {robot: middle(cell) for robot, cell in robots.items()}
        self._missed_at_home = dict.fromkeys(robots, 0.0)
        self._bare: set[Color] = set()
        """The robots that were seen far from home, where no hand can have been since."""
        self._paid: dict[Color, dict[complex, float]] = {robot: {} for robot in robots}
        """What each detection that may be a marker has cost as a stray."""

    def correct(self, evidence: Evidence) -> None:
        for robot, home in self._homes.items():
            self._remove_bare(robot, home, evidence)
            self._excuse_dropped(robot, evidence)
            if evidence.shows(robot, home):
                self._missed_at_home[robot] = 0.0
            elif not evidence.covers(home):
                self._missed_at_home[robot] += evidence.seconds
        evidence.long_from_home = {
            robot for robot, seconds in self._missed_at_home.items() if seconds > MOMENT
        }

    def _remove_bare(self, robot: Color, home: complex, evidence: Evidence) -> None:
        """A detection on the start of a robot that has left is its marker, unless a hand has been there."""
        candidates = evidence.candidates[robot]
        away = [found for found in candidates if abs(found.place - home) > SAME_CELL]
        is_near = any(abs(found.place - home) < HAND_REACH for found in away) or evidence.hand_near(home)
        if is_near or not evidence.hands or (evidence.may_hide_hand and evidence.covers(home)):
            self._bare.discard(robot)
        elif robot in self._bare:
            evidence.candidates[robot] = away
        elif away == candidates and not evidence.covers(home) and evidence.clear_cell(robot):
            self._bare.add(robot)

    def _excuse_dropped(self, robot: Color, evidence: Evidence) -> None:
        """What may be a marker, and lies still, costs only so much in all."""
        candidates, paid = evidence.candidates[robot], {}
        for index, found in enumerate(candidates):
            if found.maybe_marker:
                earlier = (cost for at, cost in self._paid[robot].items() if abs(at - found.place) < JITTER)
                before = max(earlier, default=0.0)
                paid[found.place] = min(before + found.stray_cost, costs.DROPPED_MARKER)
                candidates[index] = found._replace(stray_cost=paid[found.place] - before)
        self._paid[robot] = paid or self._paid[robot]
