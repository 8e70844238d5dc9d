"""What earlier frames say of each robot, whatever the story."""

from __future__ import annotations

import math
from collections import defaultdict, deque
from itertools import takewhile

from engine.judging.courses import cell_at, middle
from engine.judging.evidence import Evidence, TrackedHand
from engine.judging.markers import Markers
from engine.judging.sighting import EVERYWHERE
from engine.judging.tolerances import GRIP_REACH, JITTER, SLOW
from engine.pieces import Cell, Color, Robots

_ARM_CELLS = 6  # Newly covered cells that mean an arm.
_ON_CELL = 0.65  # Cells from the middle, along x and y, within which a robot stands on a cell.
_REMEMBERED = 1000  # Frames: a minute of play.


class History:
    def __init__(self, robots: Robots) -> None:
        self._homes, self._markers = robots, Markers(robots)
        self._always_covered = EVERYWHERE
        self.clear_seconds = 0.0
        """For how long no arm has been over the board."""
        self.robot_away_at = -math.inf
        """When a robot was last plainly off its start."""
        self.frames: deque[Evidence] = deque(maxlen=_REMEMBERED)
        """The latest with an arm in them."""
        self._places = {robot: [middle(cell)] for robot, cell in robots.items()}
        self._arrived_at = dict.fromkeys(robots, -math.inf)
        self._seen_at = dict.fromkeys(robots, -math.inf)
        self._stays: defaultdict[tuple[Color, Cell], list[tuple[float, float]]] = defaultdict(list)
        """From when until when a robot was seen on a cell."""
        self._vanished: set[Color] = set()
        """The robots that are neither seen, nor hidden where they were last seen."""
        self.unwatched_at = dict.fromkeys(robots, -math.inf)
        """When the robot was last out of sight where a hand could have taken it."""
        self._untouched_at = dict.fromkeys(robots, -math.inf)
        self.gaps: list[tuple[float, float]] = []
        """The times of which there are no frames."""
        self.showing_since = -math.inf
        """When the robots were last known to be on their starts."""

    def see(self, evidence: Evidence) -> None:
        """Also adds to the evidence what earlier frames say."""
        self._always_covered &= evidence.covered
        is_covered = (evidence.covered ^ self._always_covered).bit_count() >= _ARM_CELLS
        evidence.shows_arm = bool(evidence.hands) or is_covered or evidence.is_blind
        if evidence.shows_arm:
            self.frames.append(evidence)
        self.clear_seconds = 0.0 if evidence.shows_arm else self.clear_seconds + evidence.seconds
        self._markers.correct(evidence)
        if any(evidence.is_away(robot, middle(cell)) for robot, cell in self._homes.items()):
            self.robot_away_at = evidence.time
        evidence.robot_away_at = self.robot_away_at
        for robot, (known, *_) in self._places.items():
            places = [found.place for found in evidence.candidates[robot] if found.is_clear]
            is_vanished = not (places or evidence.may_hide(robot, known))
            (self._vanished.add if is_vanished else self._vanished.discard)(robot)
            if places:
                self._note_places(robot, places, evidence.time)
                if not any(evidence.covers(place) or evidence.hand_near(place) for place in places):
                    self._untouched_at[robot] = evidence.time
            elif (
                is_vanished
                or evidence.is_blind
                or evidence.hand_near(known)
                or evidence.has_lost_hand_near(known)
            ):
                self.unwatched_at[robot] = evidence.time
        evidence.untouched_at = self._untouched_at.copy()

    def note_gap(self, start: float, end: float) -> None:
        is_same_gap = self.gaps and self.gaps[-1][1] >= start
        self.gaps.append((self.gaps.pop()[0] if is_same_gap else start, end))

    def begin_showing(self, since: float) -> None:
        """What went unseen before casts no doubt on it."""
        self.showing_since = since
        self.gaps = [gap for gap in self.gaps if gap[1] > since]

    def stands_on(self, robot: Color, cell: Cell, seconds: float) -> bool:
        """Whether the robot was seen at rest there for this long, and no hand can have taken it since."""
        gaps = (place - middle(cell) for place in self._places[robot])
        return (
            any(max(abs(gap.real), abs(gap.imag)) <= _ON_CELL for gap in gaps)
            and self._seen_at[robot] >= self.unwatched_at[robot]
            and not self._seen_at[robot] - self._arrived_at[robot] < seconds
        )

    def may_be_under_arm(self, robot: Color) -> bool:
        is_in_sight = self._seen_at[robot] > self.unwatched_at[robot]
        return not (is_in_sight or robot in self._vanished or self.clear_seconds > 0)

    def last_seen_on(self, robot: Color, cell: Cell) -> float:
        stays = self._stays[robot, cell]
        return stays[-1][1] if stays else -math.inf

    def was_seen_on(self, robot: Color, cell: Cell, start: float, end: float) -> bool:
        return any(since <= end and until >= start for since, until in reversed(self._stays[robot, cell]))

    def between(self, start: float, end: float) -> list[Evidence]:
        """The frames with an arm in them."""
        latest = takewhile(lambda frame: frame.time >= start, reversed(self.frames))
        return [frame for frame in latest if frame.time <= end][::-1]

    def slow_hands_near(self, cell: Cell, start: float, end: float) -> list[TrackedHand]:
        hands = (hand for frame in self.between(start, end) for hand in frame.hands)
        return [hand for hand in hands if hand.speed < SLOW and abs(hand.place - middle(cell)) < GRIP_REACH]

    def _note_places(self, robot: Color, places: list[complex], time: float) -> None:
        known = self._places[robot]
        has_moved = any(min(abs(place - old) for old in known) > JITTER for place in places)
        if has_moved:
            self._arrived_at[robot] = time
        if has_moved or len(places) < len(known):
            self._places[robot] = places
        for place in places:
            stays = self._stays[robot, cell_at(place)]
            is_same_stay = stays and stays[-1][1] >= max(self._seen_at[robot], self.unwatched_at[robot])
            stays.append((stays.pop()[0] if is_same_stay else time, time))
            del stays[:-_REMEMBERED]
        self._seen_at[robot] = time
