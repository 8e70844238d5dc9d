"""A table that is played on for as long as one likes, and filmed as it goes."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from engine.board import Board, Face
from engine.deal import random_robots
from engine.pieces import FLOOR, Cell, Chip, Color, Robots
from simulation.placing import chip_in_centre, marker_on, spot_on
from simulation.plans import Step, position_after
from simulation.players import Player
from simulation.renderer import Setting, random_faces
from simulation.room import Room
from simulation.things import CARD, Disc, Plate, Robot, SandTimer
from simulation.timeline import Timeline, Track
from simulation.video import VideoRenderer
from simulation.viewpoint import Viewpoint

_PILE = (18.0, 12.0)


def ideal_setting(random: Random, size: tuple[int, int] = (1280, 960)) -> Setting:
    """A random board under a well-hung camera in good light."""
    view = Viewpoint(size, focal=1.3 * size[1], distance=25.5, aim=(8, 8.3), tilt=0.24, roll=0.03)
    return Setting(random_faces(random), room=Room(light=(0.98, 1.0, 1.03), seed=5), view=view)


class SimulatedTable:
    """Each action starts at the time of the last frame, or once the actions before it are done.

    `robots`, `markers` and `chip` say how the table will lie after all of them.
    """

    timeline: Timeline
    robots: dict[Color, Cell]
    markers: dict[Color, Cell]
    chip: Chip | None
    player: Player
    """Whose hands do the next action."""
    _video: VideoRenderer | None

    def __init__(self, seed: int = 0, setting: Setting | None = None, robots: Robots | int = 4) -> None:
        self._random = Random(f"table {seed}")
        self.time = 0.0
        self._set_up(setting or ideal_setting(self._random), robots)

    @property
    def board(self) -> Board:
        return self.setting.board

    @property
    def busy_until(self) -> float:
        return max(self.player.now, self.timeline.bump.end, self.timeline.light.end)

    def frame(self, time: float) -> np.ndarray:
        """The picture at this time, which must not be before the last."""
        self.time = time
        self.timeline.forget_before(time - 1)
        self._video = self._video or VideoRenderer(self.setting, self.timeline)
        return self._video.frame(time)

    def seat(self, place: float) -> Player:
        """A further player, so many degrees clockwise from the board's north."""
        return Player(
            self.timeline, self.setting, place, Random(self._random.random()), along=0, seated_at=self.time
        )

    def hand_over(self, player: Player, time: float = 0) -> None:
        """This player does the next actions, from this time or once their own last is done."""
        player.now, self.player = max(player.now, time), player

    def turn_up(self, chip: Chip | None) -> None:
        """Take the chip in the centre away, and lay this one there."""
        player, track = self._begin(), self.timeline.tracks["chip"]
        if self.chip:
            player.carry("chip", [_PILE], CARD, arc=1.5)
            track.become(player.now, Disc(None, *_PILE))
            player.let_go()
            player.wait(0.2, 0.4)
        if chip:
            disc = chip_in_centre(chip, self._random)
            start, end = player.carry("chip", [(disc.x, disc.y)], disc.height, arc=1.5)
            track.become((start + end) / 2, disc)
        player.withdraw()
        self.chip = chip

    def demonstrate(
        self, steps: Sequence[Step], style: str = "hover", fumbles: Collection[str] = ()
    ) -> list[tuple[float, float]]:
        """Returns when each step begins and ends."""
        times = self._begin().demonstrate(self.board, self.robots, steps, style, fumbles)
        self.robots = position_after(self.robots, steps)
        return times

    def place(self, wanted: Robots) -> None:
        """Lift the robots to these cells."""
        player = self._begin()
        while astray := [robot for robot in wanted if self.robots[robot] != wanted[robot]]:
            free = [robot for robot in astray if wanted[robot] not in self.robots.values()]
            if free:
                robot, cell = free[0], wanted[free[0]]
            else:
                robot = next(other for other, at in self.robots.items() if at == wanted[astray[0]])
                cell = self._free_cell_near(self.robots[robot], wanted.values())
            player.set_down(robot, cell)
            self.robots[robot] = cell
        player.withdraw()

    def put_back(self) -> None:
        self.place(self.markers)

    def tidy_markers(self) -> None:
        """Stand each robot that has moved aside, fetch its marker, and stand it on that."""
        player = self._begin()
        for robot, cell in self.robots.items():
            if self.markers[robot] != cell:
                player.set_down(robot, self._free_cell_near(cell, self.markers.values()))
                player.carry(("marker", robot), [spot_on(cell, self.setting, self._random, 0.08)], arc=1.2)
                player.set_down(robot, cell)
                self.markers[robot] = cell
        player.withdraw()

    def wait(self, seconds: float) -> None:
        self._begin().now += seconds

    def point_at(self, *cells: Cell) -> None:
        self._begin().point_at([(x + 0.5, y + 0.5) for x, y in cells])

    def bump(self, east: float = 0.4, south: float = -0.3, angle: float = 0.02) -> None:
        """Push the board at once to this far from where it first lay, in cells and radians."""
        self.timeline.bump.glide(self.time, self.time + 0.2, (east, south, angle))

    def relight(self, blue: float, green: float, red: float, seconds: float = 0.3) -> None:
        """Begin at once to make the light so many times what it first was."""
        self.timeline.light.glide(self.time, self.time + seconds, (blue, green, red))

    def rebuild(self, faces: Sequence[Face] | None = None, robots: Robots | None = None) -> None:
        """Lay out another board, from one frame to the next."""
        setting = replace(self.setting, faces=faces or random_faces(self._random))
        self._set_up(setting, robots or len(self.robots))

    def _set_up(self, setting: Setting, robots: Robots | int) -> None:
        random, self.setting = self._random, setting
        self.robots = dict(random_robots(random, self.board, robots) if isinstance(robots, int) else robots)
        self.markers = dict(self.robots)
        self.chip = None
        self.timeline = Timeline({"plate": Track(Plate()), "timer": Track(SandTimer(-2.2, 4))})
        for number in range(7):
            x, y = random.gauss(_PILE[0] + 0.6, 0.5), random.gauss(_PILE[1], 0.9)
            self.timeline.tracks[number] = Track(Disc(None, x, y, 0, random.uniform(0, math.tau)))
        self.timeline.tracks["chip"] = Track(Disc(None, *_PILE, CARD))
        for color, cell in self.robots.items():
            self.timeline.tracks["marker", color] = Track(marker_on(color, cell, setting, random))
            self.timeline.tracks[color] = Track(Robot(color, *spot_on(cell, setting, random, 0.08), CARD))
        self.player = Player(self.timeline, setting, 180, random)
        self.player.pace, self.player.claws = 1.0, (0, 0.4)
        self._video = None

    def _begin(self) -> Player:
        self.player.now = max(self.player.now, self.time)
        return self.player

    def _free_cell_near(self, cell: Cell, also_taken: Collection[Cell]) -> Cell:
        taken = {*self.robots.values(), *also_taken, *self.board.barriers}
        return min((other for other in FLOOR if other not in taken), key=lambda other: math.dist(cell, other))
