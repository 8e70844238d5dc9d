"""One hypothesis: the story so far, what the hand is doing now, and what the frames have cost it."""

from __future__ import annotations

import math
from collections.abc import Hashable
from enum import IntEnum, auto
from typing import NamedTuple

from engine.judging import costs
from engine.judging.courses import Course, cell_at
from engine.judging.evidence import Candidate, Evidence
from engine.judging.sighting import cell_bits
from engine.judging.story import Story
from engine.judging.strokes import Stroke
from engine.judging.tolerances import HAND_REACH, JITTER, MOMENT, NEXT_CELL, OFF_CENTRE, SAME_CELL
from engine.moves import Attempt, Reason
from engine.pieces import Color

# A hand that is far from its robot may only be badly placed, so beyond this cost its surprise grows slowly.
_OUTLIER = 2.4
_OUTLIER_SLOPE = 0.6  # More for each factor of e.
_STRETCH = 4  # Cells of a course within which sliding hypotheses compete.

# The variance of the grip, in square cells.
GRIP_VARIANCE = 0.28  # Before anything is known of it.
GRIP_DRIFT_CELL = 0.035  # More for each cell moved.
GRIP_DRIFT_SECOND = 0.03  # More for each second held.


class Action(IntEnum):
    NOTHING = auto()
    HOLDING = auto()
    """The robot stands on its cell."""
    SLIDING = auto()
    """Or hopping, along a course."""
    CARRYING = auto()
    LOST = auto()
    """The robot is on its way somewhere, and the camera has lost track of the hand."""


NOTHING, HOLDING, SLIDING, CARRYING, LOST = Action


class Tumble(NamedTuple):
    robot: Color
    place: complex
    due: float
    """What it may yet cost that this robot has been knocked over."""


class Hypothesis:
    """Changed only between `fork` and the end of that frame."""

    robot: Color
    """The one in the hand, or last in it."""
    course: Course | None = None
    along = farthest = 0.0
    """How far the robot is along its course, and the most that it has been from its cell."""
    place = 0j
    placed_at = 0.0
    """When the camera last said where the robot in the hand is."""
    bounds = (0.0, 0.0, 0.0, 0.0)
    """Least x, least y, most x and most y of a robot that is carried."""
    grip = 0j
    """From the robot to where the hand is reported."""
    grip_variance = complex(GRIP_VARIANCE, GRIP_VARIANCE)
    """Along x, and along y."""
    stopped_at = -math.inf
    slowest = 0.0
    """The hand's least speed since the robot stopped."""
    stroke: Stroke | None = None
    rested_at = -math.inf
    """When the hand took hold, or was seen to rest after its last stroke."""
    confirmed = 0
    """A bit for each move: whether the robot was seen where it ends."""
    tumble: Tumble | None = None
    markers: tuple[tuple[Color, complex], ...] = ()
    """Those that were dragged along and left on the way."""
    left_at = 0.0
    """When the robot in the hand left its cell."""
    times: tuple[tuple[float, float], ...] = ()
    """When each move began and ended."""
    closed: Hypothesis | None = None
    """This hypothesis as it was when all robots got back, until the judge has reported that."""

    def __init__(self, story: Story) -> None:
        self.story = story
        self.cost = 0.0
        self.action = NOTHING
        self.robot = Color.ANY

    def fork(self, cost: float = 0.0) -> Hypothesis:
        twin = object.__new__(Hypothesis)
        twin.__dict__ = self.__dict__.copy()
        twin.cost += cost
        return twin

    @property
    def is_at_rest(self) -> bool:
        return self.action is NOTHING or self.action is HOLDING

    def is_lying(self, robot: Color) -> bool:
        return self.tumble is not None and self.tumble.robot is robot

    def scene(self) -> Hashable:
        """Equal for hypotheses that the frames to come cannot tell apart."""
        if self.action is NOTHING:
            return self.story.position, len(self.markers)
        course = self.course and (self.course.slide.direction, self.course.lawful, self.course.length)
        stretch = self.along // _STRETCH
        return self.story.position, len(self.markers), self.action, self.robot, course, stretch

    def tell(self, story: Story, evidence: Evidence) -> None:
        """Go on with a story in which the robot in the hand has stopped."""
        old, new = self.story.moves, story.moves
        same = min(len(old), len(new))
        if same and old[same - 1][:4] != new[same - 1][:4]:  # A slide was finished.
            same -= 1
            self.left_at = self.times[same][0]
        kept = (1 << same) - 1
        self.times = self.times[:same] + ((self.left_at, evidence.time),) * (len(new) - same)
        self.tumble = None if self.is_lying(self.robot) else self.tumble
        self.story = story
        self.confirmed &= kept
        if story.ruling and story.is_all_home:
            self.close(evidence)

    def close(self, evidence: Evidence) -> None:
        """All robots are back, and the next showing may begin. One that nobody saw is forgotten."""
        is_reported = self.story.ruling is not None and self.story.ruling.reason is Reason.NOT_SEEN
        was_seen = self.times and evidence.robot_away_at >= self.times[0][0]
        if was_seen and not self.closed and not is_reported:
            self.closed = self.fork()
            self.closed.stopped_at = evidence.time
        self.start_again()

    def start_again(self) -> None:
        attempt = self.story.attempt
        self.story = Story(Attempt.begin(attempt.puzzle, attempt.rules), trails=self.story.trails)
        self.times, self.confirmed = (), 0

    def set_off(self, evidence: Evidence) -> None:
        self.stroke = Stroke.begin(self.place, self.rested_at, evidence)

    def weigh_rest(self, evidence: Evidence) -> None:
        """Earn what the stroke is worth, if a hand rested in the frame for which this hypothesis stands."""
        if self.is_at_rest and evidence.time - self.stopped_at > MOMENT:
            self.stroke = None
        if self.stroke is None:
            return
        worth = self.stroke.worth(self.place, evidence)
        if self.is_at_rest:
            # The best rest counts: a hop slows down once before it lands.
            if worth and worth > self.stroke.earned:
                self.cost -= worth - self.stroke.earned
                self.stroke, self.rested_at = self.stroke._replace(earned=worth), evidence.rests[0].time
        elif worth is None or not any(
            rest.is_still for rest in evidence.rests if abs(rest.place - self.place) < HAND_REACH
        ):
            return
        elif self.action is CARRYING:
            self.set_off(evidence)
        elif self.course and self.along < self.course.length - OFF_CENTRE:
            self.cost += costs.PAUSE * (not self.course.turns_near(self.along, OFF_CENTRE)) - worth
            self.rested_at = evidence.rests[0].time
            self.set_off(evidence)

    def candidates(self, robot: Color, evidence: Evidence) -> list[Candidate]:
        """The robot's candidates, without its marker."""
        candidates = evidence.candidates[robot]
        for owner, place in self.markers:
            if owner is robot:
                return [s for s in candidates if not (s.maybe_marker and abs(s.place - place) < SAME_CELL)]
        return candidates

    def weigh(self, evidence: Evidence, heading: complex = 0j) -> None:
        """Pay for what this frame shows. With a `heading`, the hand alone says how far the robot has slid."""
        action, story = self.action, self.story
        moving = None if action <= HOLDING else self.robot
        if self.markers or self.tumble:
            troubled = story.places
        else:
            troubled, shown = evidence.summary(story)
            self.confirmed |= shown & ~(1 << story.latest[moving] if moving and moving in story.latest else 0)
        for robot, place in troubled.items():
            if robot is not moving:
                self._weigh_standing(robot, place, evidence)
        if action is HOLDING:
            self._weigh_hand(evidence, heading, moving=False)
        elif action is LOST:
            self.cost += sum(found.stray_cost for found in self.candidates(self.robot, evidence))
        elif moving:
            cost = evidence.robot_cost(moving, self.candidates(moving, evidence), self.place, moving=True)
            self.cost += (
                costs.DROPPED_MARKER if self._drops_marker(moving, self.place, cost, evidence) else cost
            )
            self._weigh_hand(evidence, heading, moving=True)

    def _weigh_standing(self, robot: Color, place: complex, evidence: Evidence) -> None:
        cost, shows = evidence.standing(robot, place)
        if self.markers:
            cost = evidence.robot_cost(robot, self.candidates(robot, evidence), place)
        if cost or self.tumble:
            if self._drops_marker(robot, place, cost, evidence):
                cost = costs.DROPPED_MARKER
            elif cost > costs.TUMBLED_FRAME or self.is_lying(robot):
                cost = self._tumble_cost(robot, place, cost, evidence)
            self.cost += cost
        if shows and robot in self.story.latest:
            self.confirmed |= 1 << self.story.latest[robot]

    def _tumble_cost(self, robot: Color, place: complex, cost: float, evidence: Evidence) -> float:
        """Being seen beside its cell costs a robot only so much in all."""
        candidates = self.candidates(robot, evidence)
        if len(candidates) != 1 or abs(candidates[0].place - place) > NEXT_CELL:
            return cost
        lying = (costs.TUMBLED_FRAME if evidence.shows_arm else costs.LEFT_LYING_FRAME) * evidence.weight
        if cost <= lying:
            self.tumble = None if candidates[0].is_whole and not cost else self.tumble
            return cost
        tumble = self.tumble
        if not tumble or tumble.robot is not robot or abs(candidates[0].place - tumble.place) > SAME_CELL:
            tumble = Tumble(robot, candidates[0].place, costs.TUMBLE)
        paid = min(cost - lying, tumble.due)
        self.tumble = tumble._replace(due=tumble.due - paid)
        return paid + lying

    def _drops_marker(self, robot: Color, place: complex, cost: float, evidence: Evidence) -> bool:
        if cost <= costs.STRAY / 4:
            return False
        for found in self.candidates(robot, evidence):
            if found.maybe_marker and abs(found.place - place) > NEXT_CELL:
                trail = self.story.trails.get(robot, 0)
                if self.course and robot is self.robot:
                    trail |= cell_bits(self.course.cells[: int(self.along) + 1])
                if trail & cell_bits([cell_at(found.place)]):
                    others = (marker for marker in self.markers if marker[0] is not robot)
                    self.markers = (*others, (robot, found.place))
                    return True
        return False

    def _weigh_hand(self, evidence: Evidence, heading: complex, *, moving: bool) -> None:
        """A Kalman filter follows the grip, so a steady offset is paid for once and not in every frame."""
        if evidence.is_blind:
            self.cost += costs.BLIND * evidence.weight
            return
        expected = self.place + self.grip
        hand = evidence.hand_near(expected)
        most = evidence.no_hand_cost
        candidates = self.candidates(self.robot, evidence) if moving else ()
        if any(found.is_clear and abs(found.place - self.place) < SAME_CELL for found in candidates):
            most = min(most, costs.NO_HAND_EXCUSED * evidence.weight)
            self.loosen_grip(GRIP_DRIFT_CELL)
        if not moving and (hand or not evidence.shows_whole_hands):
            self.slowest = min(self.slowest, evidence.speed(hand))
        if hand is None:
            self.cost += most if evidence.covers(self.place) else costs.PLAINLY_LET_GO * evidence.weight
            return
        gap = hand.place - expected
        if moving:
            gap = evidence.without_lift(gap, self.place)
        noise = (JITTER if hand.whole else OFF_CENTRE) ** 2
        x_variance, y_variance = self.grip_variance.real, self.grip_variance.imag
        surprise = 0.5 * (gap.real**2 / (x_variance + noise) + gap.imag**2 / (y_variance + noise))
        if surprise > _OUTLIER:
            noise *= (surprise / _OUTLIER) ** 2
            surprise = _OUTLIER + _OUTLIER_SLOPE * math.log(surprise / _OUTLIER)
        self.cost += min(surprise, most)
        x_gain = 0.0 if heading.real else x_variance / (x_variance + noise)
        y_gain = 0.0 if heading.imag else y_variance / (y_variance + noise)
        self.grip += complex(gap.real * x_gain, gap.imag * y_gain)
        self.grip_variance = complex(x_variance * (1 - x_gain), y_variance * (1 - y_gain))

    def loosen_grip(self, variance: float) -> None:
        """Forget some of what is known of the grip. In the end it is as if nothing were."""
        kept = math.exp(-variance / GRIP_VARIANCE)
        self.grip *= math.sqrt(kept)
        self.grip_variance = self.grip_variance * kept + (1 + 1j) * GRIP_VARIANCE * (1 - kept)
