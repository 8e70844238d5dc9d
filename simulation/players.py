"""How people's hands play: they reach, take hold, slide, hop, fumble, point and withdraw."""

from __future__ import annotations

import math
from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace
from itertools import pairwise
from random import Random

from engine.board import Board
from engine.moves import slide
from engine.pieces import DIRECTIONS, Cell, Color, Robots
from simulation.arms import Pose, random_arm
from simulation.arranging import spot_on
from simulation.studio import Setting
from simulation.things import CARD, Marker, Robot
from simulation.timeline import Hand, Motion, Timeline
from simulation.ways import Step, corners_of

STYLES = ("stepwise", "hover", "continuous", "hop", "two-hands")
FUMBLES = ("off-centre", "pause", "taken-back", "nudge", "knocked-over", "marker-dragged")

Point = tuple[float, float]
_SIDES = (1j, -1, -1j, 1)


def _beside(side: int, out: float, along: float) -> Point:
    """A point this far from the board's middle towards the south, west, north or east."""
    point = 8 + 8j + _SIDES[side % 4] * complex(out, along)
    return point.real, point.imag


class Player:
    """Writes one person's doings into a timeline, each after the last. `now` is how far that has come."""

    def __init__(
        self, timeline: Timeline, setting: Setting, side: int, random: Random, robot_sleeve: bool = False
    ) -> None:
        self.now = 0.0
        self.pace = random.uniform(0.8, 1.25)
        """Everything takes this many times as long as usual."""
        self.claws = random.choice(((0, 0.4), (0.3, 1), (0.8, 1.1)))
        """The range of `Pose.claw` in this person's grips."""
        self.setting, self._timeline, self._random = setting, timeline, random
        self._seat = side, random.uniform(-5, 5)
        self._arm = random_arm(random, (0, 0), setting.look, robot_sleeve)
        self._hands: dict[bool, Hand] = {}
        self._hand = self._hand_of(self._arm.left)
        self._held: Hashable | None = None
        self._claw = 0.0

    def wait(self, least: float, most: float) -> None:
        self.now += self._random.uniform(least, most) * self.pace

    def take(self, key: Hashable) -> None:
        if self._held == key:
            return
        self.let_go()
        x, y, height, *_ = self._timeline.props[key].motion.last
        self._claw = self._random.uniform(*self.claws)
        grip = self._grip(key, x, y, height)
        self._reach(grip._replace(height=grip.height + 0.5, open=1), arc=0.8)
        self._move_hand(0.14, grip)
        self._held = key
        self.wait(0.03, 0.15)

    def let_go(self) -> None:
        if self._held is not None:
            self._held = None
            self.wait(0.05, 0.15)
            pose = Pose(*self._hand.motion.last)
            self._move_hand(0.15, pose._replace(height=pose.height + 0.7, open=1))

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
    ) -> tuple[float, float]:
        """Take a piece through these points, and keep hold of it. Returns when it set off and arrived."""
        self.take(key)
        motion = self._timeline.props[key].motion
        length = sum(math.dist(a, b) for a, b in pairwise([motion.last[:2], *points]))
        start, self.now = self.now, self.now + (0.3 + 0.035 * length + 0.1 * (len(points) - 1)) * self.pace
        self.now += self._random.uniform(0, 0.1)
        motion.glide(start, self.now, *((x, y, height, 0, motion.last[4]) for x, y in points), arc=arc)
        self._hand.motion.glide(start, self.now, *(self._grip(key, x, y, height) for x, y in points), arc=arc)
        if along:
            self._timeline.props[along].motion.glide(start, self.now, *((x, y, 0, 0, 0) for x, y in points))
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
        if "pause" in when:
            when["pause"] = max(slides, key=lambda index: len(steps[index].path))
        if "marker-dragged" in when:
            when["marker-dragged"] = 0
        keeps_hold = style == "continuous" or (style in ("hop", "two-hands") and random.random() < 0.6)
        for index, step in enumerate(steps):
            due = {fumble for fumble, chosen in when.items() if chosen == index}
            if style == "two-hands" and index and self._held != step.robot:
                self._change_hands()
            if "nudge" in due:
                robot = random.choice(list(cells))
                self.carry(
                    robot, [spot_on(cells[robot], self.setting, random, 0.15)], arc=random.choice((0, 0.6))
                )
            if "taken-back" in due:
                self._false_start(board, cells, step.robot)
            times.append(self._play(step, style, due, 0.32 if "off-centre" in fumbles else 0.12))
            cells[step.robot] = step.path[-1]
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
        return times

    def _play(self, step: Step, style: str, due: Collection[str], spread: float) -> tuple[float, float]:
        random = self._random
        points = [spot_on(cell, self.setting, random, 0.1) for cell in corners_of(step.path)[1:-1]]
        points.append(spot_on(step.path[-1], self.setting, random, spread))
        lifted = step.kind != "slide"
        arc = random.uniform(1.3, 1.9) if lifted else random.uniform(0.4, 1.0) if style == "hop" else 0
        self.take(step.robot)
        start, marker = self.now, ("marker", step.robot)
        dragged = "marker-dragged" in due and not arc and marker in self._timeline.props
        if "pause" in due and not arc and len(points) == 1 and len(step.path) > 2:
            halfway = spot_on(random.choice(step.path[1:-1]), self.setting, random, 0.15)
            self.carry(step.robot, [halfway], CARD * dragged, along=marker if dragged else None)
            self.wait(0.4, 1.2)
            dragged = False
        height = CARD if dragged else self._floor_at(points[-1])
        return start, self.carry(step.robot, points, height, arc, marker if dragged else None)[1]

    def _false_start(self, board: Board, cells: Robots, robot: Color) -> None:
        """Set off, think better of it well before the obstacle, and slide back."""
        pushes = [slide(board, cells, robot, direction) for direction in DIRECTIONS]
        roomy = [made for made in pushes if len(made.path) > 3 and not made.deflected]
        if roomy:
            x, y, height, *_ = self._timeline.props[robot].motion.last
            cell = self._random.choice(self._random.choice(roomy).path[1:-2][:4])
            self.carry(robot, [spot_on(cell, self.setting, self._random, 0.1)])
            self.wait(0.1, 0.5)
            self.carry(robot, [(x, y)], height)
            self.wait(0.1, 0.3)

    def _knock_over(self, robot: Color) -> None:
        motion = self._timeline.props[robot].motion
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
        self._hand = self._hand_of(not self._hand.arm.left)
        self.now = max(released - 0.35, min(released, self._hand.motion.end))

    def _hand_of(self, left: bool) -> Hand:
        if left not in self._hands:
            side, seat = self._seat
            along = seat + (5 if left else -5)
            rest = Pose(*_beside(side, self._random.uniform(12, 16), along * 0.8), 0.2, open=0.6)
            arm = replace(self._arm, shoulder=_beside(side, 26, along), left=left)
            self._hands[left] = Hand(arm, Motion(rest), rest)
            self._timeline.hands.append(self._hands[left])
        return self._hands[left]

    def _floor_at(self, spot: Point) -> float:
        things = (prop.last for prop in self._timeline.props.values())
        return CARD * any(isinstance(t, Marker) and math.dist(spot, (t.x, t.y)) < 0.55 for t in things)

    def _grip(self, key: Hashable, x: float, y: float, height: float) -> Pose:
        tall = isinstance(self._timeline.props[key].last, Robot)
        return Pose(x, y, height + (1.0 if tall else 0.25), claw=self._claw)

    def _reach(self, pose: Pose, arc: float) -> None:
        distance = math.dist(self._hand.motion.last[:2], pose[:2])
        self._move_hand(0.2 + 0.025 * distance, pose, arc * min(1, distance / 4))

    def _move_hand(self, seconds: float, pose: Pose, arc: float = 0) -> None:
        start, self.now = self.now, self.now + seconds * self.pace
        self._hand.motion.glide(start, self.now, pose, arc=arc)
