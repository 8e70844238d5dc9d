"""What earlier frames say of each robot, whatever the story."""

from __future__ import annotations

import math
from collections import deque

from engine.judging.courses import cell_at, middle
from engine.judging.evidence import Evidence
from engine.judging.sighting import EVERYWHERE
from engine.judging.tolerances import (
    GRIP_REACH,
    HAND_REACH,
    INSTANT,
    JITTER,
    LONG,
    MOMENT,
    NEXT_CELL,
    OFF_CENTRE,
    SAME_CELL,
    SLOW,
)
from engine.moves import Move
from engine.pieces import Cell, Color, Robots

_ARM_CELLS = 6  # Newly covered cells that mean an arm.
_REMEMBERED = 1000  # Frames: a minute of play.


class History:
    def __init__(self, robots: Robots) -> None:
        self._places = {robot: [middle(cell)] for robot, cell in robots.items()}
        self._homes = {robot: middle(cell) for robot, cell in robots.items()}
        self._missed_at_home = dict.fromkeys(robots, 0.0)
        self._bare_markers: set[Color] = set()
        """The robots that were seen far from home, where no hand can have been since."""
        self._always_covered = EVERYWHERE
        self.robot_away_at = -math.inf
        """When a robot was last plainly off its start."""
        self.clear_seconds = 0.0
        """For how long no arm has been over the board."""
        self._vanished: set[Color] = set()
        """The robots that are neither seen, nor hidden where they were last seen."""
        self._arrived_at = dict.fromkeys(robots, -math.inf)
        self._seen_at = dict.fromkeys(robots, -math.inf)
        self._long_hidden: deque[tuple[Color, float, float]] = deque(maxlen=_REMEMBERED)
        self._touched_at: dict[Color, float] = {}
        """When a hand was last seen on a robot, if it has not been seen to leave."""
        self.handled_unseen: dict[tuple[Color, float], float] = {}
        """From when until when a robot and the hand on it were both out of sight for long."""
        self._seen_on: dict[tuple[Color, Cell], float] = {}
        self.frames: deque[Evidence] = deque(maxlen=_REMEMBERED)
        """The latest with a hand in them."""
        self.unwatched_at = dict.fromkeys(robots, -math.inf)
        """When the robot was last out of sight where a hand could have taken it."""

    def see(self, evidence: Evidence) -> None:
        """Also adds to the evidence what earlier frames say."""
        if evidence.hands:
            self.frames.append(evidence)
        self._always_covered &= evidence.covered
        is_clear = not evidence.hands and (evidence.covered ^ self._always_covered).bit_count() < _ARM_CELLS
        is_clear &= not evidence.is_blind
        self.clear_seconds = self.clear_seconds + evidence.seconds if is_clear else 0.0
        for robot, home in self._homes.items():
            self._remove_marker(robot, home, evidence)
            if evidence.shows(robot, home):
                self._missed_at_home[robot] = 0.0
            elif not evidence.covers(home):
                self._missed_at_home[robot] += evidence.seconds
            if evidence.is_away(robot, home):
                self.robot_away_at = evidence.time
        missed = self._missed_at_home.items()
        evidence.long_from_home = {robot for robot, seconds in missed if seconds > MOMENT}
        evidence.shows_arm, evidence.robot_away_at = not is_clear, self.robot_away_at
        for robot, known in self._places.items():
            places = [found.place for found in evidence.candidates[robot] if found.is_clear]
            if places or evidence.may_hide(robot, known[0]):
                self._vanished.discard(robot)
            else:
                self._vanished.add(robot)
            self._note_touch(robot, known[0], bool(places), evidence)
            if places:
                if any(min(abs(place - old) for old in known) > JITTER for place in places):
                    self._arrived_at[robot] = evidence.time
                    self._places[robot] = places
                elif len(places) < len(known):
                    self._places[robot] = places
                if LONG + MOMENT < evidence.time - self._seen_at[robot] < math.inf:
                    self._long_hidden.append((robot, self._seen_at[robot], evidence.time))
                self._seen_at[robot] = evidence.time
                self._seen_on.update({(robot, cell_at(place)): evidence.time for place in places})
            elif evidence.hand_near(known[0]) or evidence.is_blind or robot in self._vanished:
                self.unwatched_at[robot] = evidence.time

    def stands_on(self, robot: Color, cell: Cell, seconds: float) -> bool:
        """Whether the robot was seen at rest there for this long, and no hand can have taken it since."""
        gaps = (place - middle(cell) for place in self._places[robot])
        return (
            any(max(abs(gap.real), abs(gap.imag)) <= 0.65 for gap in gaps)
            and self._seen_at[robot] >= self.unwatched_at[robot]
            and not self._seen_at[robot] - self._arrived_at[robot] < seconds
        )

    def is_missing(self, robot: Color) -> bool:
        """Whether no arm can be the reason that the robot is not seen where a story has it."""
        is_in_sight = self._seen_at[robot] > self.unwatched_at[robot] and robot not in self._touched_at
        return is_in_sight or robot in self._vanished or self.clear_seconds > 0

    def was_long_hidden(self, robot: Color, start: float, end: float) -> bool:
        """Whether the robot was out of sight for long between these times."""
        stretches = ((since, until) for other, since, until in self._long_hidden if other is robot)
        return any(min(until, end) - max(since, start) > LONG + MOMENT for since, until in stretches)

    def bears_out(self, move: Move, start: float, end: float, pause: float) -> bool:
        """Whether a hand slowed down at the end of a move made between these times.

        If the hand was long about it, or a long `pause` followed, it must also have gone just as far.
        """
        grips = self._grips(move.end, start, end + MOMENT)
        if pause < 2 * MOMENT and end - start < 3 * MOMENT:
            return bool(grips)
        earlier = self._grips(move.start, start - MOMENT, start + INSTANT)
        return any(abs(grip - other) < 2 * OFF_CENTRE for grip in grips for other in earlier)

    def _grips(self, cell: Cell, start: float, end: float) -> list[complex]:
        """From the cell to each slow hand near it, between these times."""
        frames = (frame for frame in self.frames if start <= frame.time <= end)
        slow = (hand for frame in frames for hand in frame.hands if frame.speed(hand) < SLOW)
        return [grip for hand in slow if abs(grip := hand.place - middle(cell)) < GRIP_REACH]

    def arms_crossed(self, move: Move, start: float, end: float) -> bool:
        """Whether arms crossed between these times, with no whole hand on the way of the move."""
        ends = middle(move.start), middle(move.end)

        def is_on_the_way(place: complex) -> bool:
            return sum(abs(place - at) for at in ends) < abs(ends[0] - ends[1]) + GRIP_REACH

        return any(
            frame.is_crowded and not any(hand.whole and is_on_the_way(hand.place) for hand in frame.hands)
            for frame in self.frames
            if start <= frame.time <= end
        )

    def standing_at(self, robot: Color, cell: Cell) -> float:
        """When the robot was last seen on this cell."""
        return self._seen_on.get((robot, cell), -math.inf)

    def _note_touch(self, robot: Color, place: complex, is_seen: bool, evidence: Evidence) -> None:
        hand = evidence.hand_near(place)
        if hand and abs(hand.place - place) < NEXT_CELL:
            self._touched_at[robot] = evidence.time
        elif hand or is_seen or evidence.shows_whole_hands:
            self._touched_at.pop(robot, None)
        elif evidence.time - self._touched_at.get(robot, math.inf) > MOMENT:
            self.handled_unseen[robot, self._touched_at[robot]] = evidence.time

    def _remove_marker(self, robot: Color, home: complex, evidence: Evidence) -> None:
        """A detection on the start of a robot that has left is its marker, unless a hand has been there."""
        candidates = evidence.candidates[robot]
        away = [found for found in candidates if abs(found.place - home) > SAME_CELL]
        hand_may_be_hidden = not evidence.hands or (evidence.is_crowded and evidence.covers(home))
        is_near = any(abs(found.place - home) < HAND_REACH for found in away)
        if hand_may_be_hidden or is_near or evidence.hand_near(home):
            self._bare_markers.discard(robot)
        elif robot in self._bare_markers:
            evidence.candidates[robot] = away
        elif away == candidates and not evidence.covers(home) and evidence.clear_cell(robot):
            self._bare_markers.add(robot)
