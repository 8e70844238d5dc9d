"""How people's hands play: they reach, take hold, slide, hop, fumble, point and withdraw."""

from __future__ import annotations

import cmath
import math
from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace
from itertools import pairwise
from random import Random

from engine.board import Board
from engine.moves import slide
from engine.pieces import DIRECTIONS, Cell, Color, Robots
from simulation.arms import HEAD_RADIUS, Pose, random_arm, random_head
from simulation.placing import spot_on
from simulation.plans import Step, corners_of
from simulation.renderer import Setting
from simulation.things import CARD, Marker, Robot
from simulation.timeline import Hand, Motion, Timeline

STYLES = ("stepwise", "hover", "continuous", "hop", "two-hands")
FUMBLES = ("off-centre", "pause", "taken-back", "nudge", "knocked-over", "marker-dragged")

HABITS = {"finger-push": 0.1, "wrist": 0.2, "regrip": 0.2, "shove": 0.15}
"""Further legal ways of handling robots, with the chance of each."""

Point = tuple[float, float]

_WRIST_REACH = 1.8  # Cells that the fingertips travel while the forearm lies still.
_FINGER_BEHIND = 0.6  # Cells from a pushing fingertip to the robot's middle.
_SHOVE_REACH = 3.0  # Cells from the fingertips to the heel of the hand.


def _beside(place: float, out: float, along: float) -> Point:
    """A point `out` cells from the board's middle towards `place`, and `along` cells to the left of there."""
    point = 8 + 8j + cmath.rect(1, math.radians(place - 90)) * complex(out, along)
    return point.real, point.imag


def _nearest_pass(robots: Robots, steps: Sequence[Step]) -> tuple[int, Color] | None:
    """The step that ends nearest to another robot, and that robot, if a hand could touch it from there."""
    cells, passes = dict(robots), []
    for index, step in enumerate(steps):
        end = cells[step.robot] = step.path[-1]
        passes += [(math.dist(end, at), index, other) for other, at in cells.items() if other != step.robot]
    distance, index, robot = min(passes)
    return (index, robot) if distance <= _SHOVE_REACH else None


class Player:
    """Writes one person's doings into a timeline, each after the last. `now` is how far that has come."""

    def __init__(
        self,
        timeline: Timeline,
        setting: Setting,
        place: float,
        random: Random,
        robot_sleeve: bool = False,
        along: float | None = None,
        seated_at: float = -10.0,
    ) -> None:
        """`place` is the side of the table, in degrees clockwise from the board's north.

        The player sits `along` cells to the left of its middle, or else anywhere on it.
        """
        self.now = max(0.0, seated_at + 0.8)
        self.pace = random.uniform(0.8, 1.25)
        """Everything takes this many times as long as usual."""
        self.claws = random.choice(((0, 0.4), (0.3, 1), (0.8, 1.1)))
        """The range of `Pose.claw` in this person's grips."""
        self.setting, self._timeline, self._random = setting, timeline, random
        self._seat = place, random.uniform(-5, 5) if along is None else along
        self._seated_at = seated_at
        self._arm = random_arm(random, (0, 0), setting.look, robot_sleeve)
        self._hands: dict[bool, Hand] = {}
        self._hand = self._hand_of(self._arm.left)
        self._held: Hashable | None = None
        self._claw = 0.0
        self._pushing: complex | None = None
        """The direction in which a finger pushes the piece, in place of a grip."""
        self._wrist = 0j
        self._habits: Collection[str] = ()

    def wait(self, least: float, most: float) -> None:
        self.now += self._random.uniform(least, most) * self.pace

    def change_seat(self, place: float, time: float) -> None:
        """Take the hands off the table, and lay them down at the new place two seconds later."""
        time = max(time, self.now)
        for hand in self._hands.values():
            hand.motion.glide(time, time + 0.8, self._off_the_table(hand.rest))
        self._seat, self._seated_at, self._hands = (place, self._seat[1]), time + 1.2, {}
        self._hand, self.now = self._hand_of(self._arm.left), time + 2

    def take(self, key: Hashable, pushing: complex | None = None) -> None:
        if (self._held, self._pushing) == (key, pushing):
            return
        self.let_go()
        self._pushing, self._wrist = pushing, 0j
        x, y, height, *_ = self._timeline.tracks[key].motion.last
        self._claw = self._random.uniform(*self.claws)
        grip = self._grip(key, x, y, height)
        self._reach(grip._replace(height=grip.height + 0.5, open=1 - grip.point), arc=0.8)
        self._move_hand(0.14, grip)
        self._held = key
        self.wait(0.03, 0.15)

    def let_go(self) -> None:
        if self._held is not None:
            self._held = None
            self.wait(0.05, 0.15)
            pose = Pose(*self._hand.motion.last)
            self._move_hand(0.15, pose._replace(height=pose.height + 0.7, open=1 - pose.point))

    def withdraw(self) -> None:
        self.let_go()
        if self._hand.motion.last != self._hand.rest:
            self._reach(self._hand.rest, arc=1.0)

    def hover(self) -> None:
        self.let_go()
        x, y, *_ = self._hand.motion.last
        towards = math.atan2(self._hand.arm.shoulder[1] - y, self._hand.arm.shoulder[0] - x)
        for _ in range(2):
            angle, reach = self._random.gauss(towards, 0.7), self._random.uniform(0.8, 3.5)
            pose = Pose(x + reach * math.cos(angle), y + reach * math.sin(angle), 2.6, 0.7, self._claw)
            self._move_hand(self._random.uniform(0.2, 0.45), pose)

    def carry(
        self,
        key: Hashable,
        points: Sequence[Point],
        height: float = 0,
        arc: float = 0,
        along: Hashable = None,
        pushing: complex | None = None,
    ) -> tuple[float, float]:
        """Take a piece through these points, and keep hold of it. Returns when it set off and arrived."""
        self.take(key, pushing)
        motion = self._timeline.tracks[key].motion
        if "wrist" in self._habits:
            lag = self._wrist + complex(*motion.last[:2]) - complex(*points[-1])
            self._wrist = lag * _WRIST_REACH / max(abs(lag), _WRIST_REACH)
        length = sum(math.dist(a, b) for a, b in pairwise([motion.last[:2], *points]))
        start, self.now = self.now, self.now + (0.3 + 0.035 * length + 0.1 * (len(points) - 1)) * self.pace
        self.now += self._random.uniform(0, 0.1)
        motion.glide(start, self.now, *((x, y, height, 0, motion.last[4]) for x, y in points), arc=arc)
        self._hand.motion.glide(start, self.now, *(self._grip(key, x, y, height) for x, y in points), arc=arc)
        if along:
            self._timeline.tracks[along].motion.glide(start, self.now, *((x, y, 0, 0, 0) for x, y in points))
        return start, self.now

    def set_down(self, robot: Color, cell: Cell) -> None:
        """Lift a robot to a cell."""
        spot = spot_on(cell, self.setting, self._random, 0.1)
        self.carry(robot, [spot], self._floor_at(spot), arc=1.3)

    def point_at(self, spots: Sequence[Point]) -> None:
        for x, y in spots:
            self._reach(Pose(x, y, self._random.uniform(1.6, 2.6), point=1), arc=0.4)
            self.wait(0.2, 0.7)
        self.withdraw()

    def demonstrate(
        self, board: Board, robots: Robots, steps: Sequence[Step], style: str, fumbles: Collection[str] = ()
    ) -> list[tuple[float, float]]:
        """Play the steps, with each fumble once if they allow it. Returns when each began and ended."""
        random, cells, times = self._random, dict(robots), []
        slides = [index for index, step in enumerate(steps) if step.kind != "put-back"]
        when = {fumble: random.choice(slides) for fumble in sorted(fumbles)}
        self._habits = fumbles
        for fumble in {"pause", "regrip"} & when.keys():
            when[fumble] = max(slides, key=lambda index: len(steps[index].path))
        shove = _nearest_pass(robots, steps) if "shove" in fumbles else None
        if "marker-dragged" in when:
            when["marker-dragged"] = 0
        keeps_hold = style == "continuous" or (style in ("hop", "two-hands") and random.random() < 0.6)
        for index, step in enumerate(steps):
            due = {fumble for fumble, chosen in when.items() if chosen == index}
            if style == "two-hands" and index and self._held != step.robot:
                self._change_hands()
            if "nudge" in due:
                robot = random.choice(list(cells))
                spot = spot_on(cells[robot], self.setting, random, 0.15)
                self.carry(robot, [spot], arc=random.choice((0, 0.6)))
            if "taken-back" in due:
                self._false_start(board, cells, step.robot)
            times.append(self._play(step, style, due, 0.32 if "off-centre" in fumbles else 0.12))
            cells[step.robot] = step.path[-1]
            if shove and shove[0] == index:
                self._shove(shove[1], step)
            if "regrip" in fumbles and random.random() < 0.3:
                self.let_go()
            if "knocked-over" in due:
                self._knock_over(step.robot)
            if style == "stepwise":
                self.withdraw()
                self.wait(0.25, 0.6)
            elif style == "hover":
                self.hover()
            elif keeps_hold:
                self.wait(0.06, 0.28)
            else:
                self.let_go()
        self.withdraw()
        self._habits = ()
        return times

    def lean_in(self, start: float, end: float) -> None:
        """Between these times, hold the head so far over the board that it hides up to three rows."""
        random, (place, seat), camera = self._random, self._seat, self.setting.view.position
        height = min(random.uniform(8, 11), 0.45 * camera[2])
        nearness = height / camera[2]

        def hiding(rows: float) -> Pose:
            behind = _beside(place, 8 - rows + HEAD_RADIUS / (1 - nearness), seat + random.uniform(-1, 1))
            x, y = behind + (camera[:2] - behind) * nearness
            return Pose(x, y, height)

        rest, rows = hiding(-25), random.uniform(0.5, 2.5)
        motion = Motion(rest)
        head = random_head(random, self._arm, _beside(place, 60, seat))
        self._timeline.heads.append(Hand(head, motion, rest))
        motion.glide(start, start + 1.0, hiding(rows))
        while motion.end < end - 1.5:
            motion.glide(motion.end, motion.end + 1.5, hiding(rows + random.uniform(-0.5, 0.5)))
        motion.glide(motion.end, motion.end + 1.0, rest)

    def _play(self, step: Step, style: str, due: set[str], spread: float) -> tuple[float, float]:
        random = self._random
        points = [spot_on(cell, self.setting, random, 0.1) for cell in corners_of(step.path)[1:-1]]
        points.append(spot_on(step.path[-1], self.setting, random, spread))
        lifted = step.kind != "slide"
        arc = random.uniform(1.3, 1.9) if lifted else random.uniform(0.4, 1.0) if style == "hop" else 0
        heading = complex(*step.path[-1]) - complex(*step.path[0])
        is_plain_slide = not arc and len(points) == 1
        pushing = heading / abs(heading) if "finger-push" in self._habits and is_plain_slide else None
        self.take(step.robot, pushing)
        start, marker = self.now, ("marker", step.robot)
        dragged = marker if "marker-dragged" in due and not arc and marker in self._timeline.tracks else None
        if {"pause", "regrip"} & due and is_plain_slide and len(step.path) > 2:
            halfway = spot_on(random.choice(step.path[1:-1]), self.setting, random, 0.15)
            self.carry(step.robot, [halfway], CARD * bool(dragged), along=dragged, pushing=pushing)
            if "pause" in due:
                self.wait(0.4, 1.2)
            if "regrip" in due:
                self.let_go()
            dragged = None
        height = CARD if dragged else self._floor_at(points[-1])
        return start, self.carry(step.robot, points, height, arc, dragged, pushing)[1]

    def _shove(self, robot: Color, step: Step) -> None:
        """The step that has just ended has pushed this robot aside. Put it right."""
        motion = self._timeline.tracks[robot].motion
        x, y, height, *_ = motion.last
        away = cmath.phase(complex(x - 0.5, y - 0.5) - complex(*step.path[-1])) + self._random.gauss(0, 0.5)
        push = cmath.rect(self._random.uniform(0.3, 0.9), away)
        motion.glide(self.now - 0.1, self.now + 0.05, (x + push.real, y + push.imag, 0, 0, 0))
        self.wait(0.2, 0.6)
        self.carry(robot, [(x, y)], height)

    def _false_start(self, board: Board, cells: Robots, robot: Color) -> None:
        """Set off, think better of it well before the obstacle, and slide back."""
        pushes = [slide(board, cells, robot, direction) for direction in DIRECTIONS]
        roomy = [made for made in pushes if len(made.path) > 3 and not made.deflected]
        if roomy:
            x, y, height, *_ = self._timeline.tracks[robot].motion.last
            cell = self._random.choice(self._random.choice(roomy).path[1:-2][:4])
            self.carry(robot, [spot_on(cell, self.setting, self._random, 0.1)])
            self.wait(0.1, 0.5)
            self.carry(robot, [(x, y)], height)
            self.wait(0.1, 0.3)

    def _knock_over(self, robot: Color) -> None:
        motion = self._timeline.tracks[robot].motion
        x, y, height, *_ = motion.last
        self.let_go()
        towards = self._random.uniform(0, math.tau)
        motion.glide(self.now - 0.1, self.now - 0.1, (x, y, height, 0, towards))
        fallen = (x + 0.3 * math.cos(towards), y + 0.3 * math.sin(towards), 0, math.pi / 2, towards)
        motion.glide(self.now - 0.1, self.now + 0.15, fallen)
        self.hover()
        self.wait(0.1, 0.5)
        self.carry(robot, [(x, y)], height, arc=0.3)

    def _change_hands(self) -> None:
        """One hand leaves while the other comes."""
        self.let_go()
        released = self.now
        self.withdraw()
        self._hand = self._hand_of(not self._is_left)
        self.now = max(released - 0.35, min(released, self._hand.motion.end))

    def _hand_of(self, left: bool) -> Hand:
        self._is_left = left
        if left not in self._hands:
            place, seat = self._seat
            along = seat + (5 if left else -5)
            rest = Pose(*_beside(place, self._random.uniform(12, 16), along * 0.8), 0.2, open=0.6)
            arm = replace(self._arm, shoulder=_beside(place, 26, along), left=left)
            motion = Motion(self._off_the_table(rest))
            motion.glide(self._seated_at, self._seated_at + 0.8, rest)
            self._hands[left] = Hand(arm, motion, rest)
            self._timeline.hands.append(self._hands[left])
        return self._hands[left]

    def _off_the_table(self, rest: Pose) -> Pose:
        x, y = _beside(self._seat[0], 23, 0)
        return rest._replace(x=x, y=y, height=-8)

    def _floor_at(self, spot: Point) -> float:
        things = (track.last for track in self._timeline.tracks.values())
        return CARD * any(isinstance(t, Marker) and math.dist(spot, (t.x, t.y)) < 0.55 for t in things)

    def _grip(self, key: Hashable, x: float, y: float, height: float) -> Pose:
        tall = isinstance(self._timeline.tracks[key].last, Robot)
        wrist = {"wrist_x": self._wrist.real, "wrist_y": self._wrist.imag}
        if self._pushing is None:
            return Pose(x, y, height + (1.0 if tall else 0.25), claw=self._claw, **wrist)
        finger = complex(x, y) - _FINGER_BEHIND * self._pushing
        return Pose(finger.real, finger.imag, height + 0.6, point=1, **wrist)

    def _reach(self, pose: Pose, arc: float) -> None:
        distance = math.dist(self._hand.motion.last[:2], pose[:2])
        self._move_hand(0.2 + 0.025 * distance, pose, arc * min(1, distance / 4))

    def _move_hand(self, seconds: float, pose: Pose, arc: float = 0) -> None:
        start, self.now = self.now, self.now + seconds * self.pace
        self._hand.motion.glide(start, self.now, pose, arc=arc)
