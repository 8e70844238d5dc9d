"""Moments of play on a part of a table, each with the picture from before play, and the truth."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, zip_longest
from random import Random
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from engine.pieces import ROBOT_COLORS, SIZE, Color
from simulation.drawing import Box, unit
from simulation.look import random_look
from simulation.placing import chip_in_centre, random_clutter, random_plate
from simulation.renderer import Renderer, Setting, random_faces
from simulation.room import random_room
from simulation.sections import random_gaps
from training.layout import CELLS as PAINTED_CELLS
from training.paint import in_color
from training.scenes import Scene, painted_floor
from training.tracking.arms import GRIP_HEIGHT, ArmPicture, random_arm_picture, random_head_picture
from training.tracking.lighting import Lighting
from training.tracking.pieces import GameBox, Piece, moved
from training.tracking.slanted import FINE, Slanted
from vision.tracking.top_view import CELL

CELLS = 16
"""A moment's side.

A moment has `plan`; `before`, and the `homes` of the robots in that; the `lean` at its middle, which grows by
`nearness` a cell; `arms`, a mask at a quarter of the plan's size; and rows of `robots` (x, y, index in
ROBOT_COLORS, share in sight) and of `grips` (x, y, 0, share of the hand in sight). A robot that is lifted is
where its foot seems to be, and so is a grip.
"""
_TABLE_MARGIN = 5
_SIDE = CELLS * FINE
_FRAME = Box(0, 0, _SIDE, _SIDE)
_PARTS, _MOMENTS = 4, 4
"""Of each table, and of each part."""
_HEAD_CHANCE = 0.2
ARM = 200
"""In a map of what each pixel shows, robots count from 1 and arms from here."""


class Standing(NamedTuple):
    color: Color
    piece: Piece
    place: np.ndarray
    lift: float = 0.0
    smear: tuple[int, int] = (1, 1)


class Reach(NamedTuple):
    place: np.ndarray
    lift: float
    is_open: bool
    smear: tuple[int, int]


class Play(NamedTuple):
    """What is on a stage in one moment."""

    table: np.ndarray
    flat: list[tuple[Piece, np.ndarray]]
    robots: list[Standing]
    reaches: list[Reach]
    """The lowest first."""
    arms: list[ArmPicture]
    """One for each reach, and then anything else that is over the table."""


def random_moments(first_seed: int) -> Iterator[Scene]:
    return (stage.moment() for stage in random_stages(first_seed) for _ in range(_MOMENTS))


def random_stages(first_seed: int) -> Iterator[Stage]:
    for seed in count(first_seed):
        random, chooser = np.random.default_rng([seed, 1]), Random(f"moments {seed}")
        lean = tuple((unit(random.uniform(0, 7)) * random.uniform(0, 1.15) ** 1.5).tolist())
        look = replace(random_look(chooser), silver=random.random() < 0.65)
        room = replace(
            random_room(chooser), light=(1, 1, 1), unevenness=0, shade=0, glare=0, blur=0.3, noise=0
        )
        room = replace(room, shadow=random.uniform(0.08, 0.55))
        side = (SIZE + 2 * _TABLE_MARGIN) * FINE
        view = Slanted((side, side), lean=lean, margin=_TABLE_MARGIN)
        setting = Setting(random_faces(chooser), look, room, view, random_gaps(chooser))
        table, floor = _table(random, chooser, setting)
        box = GameBox(random, look, room, lean)
        for left, top in random.integers(2 * _TABLE_MARGIN + 1, size=(_PARTS, 2)) * FINE:
            part = np.s_[top : top + _SIDE, left : left + _SIDE]
            yield Stage(random, table[part], floor[part], box, setting, lean)


def hand_share(arm: np.ndarray, palm: np.ndarray, pixels_per_cell: int) -> float:
    """How much of a hand is in sight, from the mask of its arm and the place of its palm in cells."""
    x, y = (palm * pixels_per_cell).astype(int)
    near = Box(x, y, x, y).grown(3 * pixels_per_cell).within(Box.of_image(arm))
    return 0 if near.empty else min(1, np.count_nonzero(near.of(arm)) / pixels_per_cell**2 / 10)


def arm_mask(owner: np.ndarray) -> np.ndarray:
    side = CELLS * CELL // 4
    return cv2.resize(cv2.compare(owner, ARM, cv2.CMP_GE), (side, side), interpolation=cv2.INTER_AREA)


def _table(random: Generator, chooser: Random, setting: Setting) -> tuple[np.ndarray, np.ndarray]:
    """Its picture, and where the board is in that."""
    side = setting.view.size[0]
    if random.random() < 0.4:
        picture, floor = (
            cv2.resize(part, (PAINTED_CELLS * FINE,) * 2, interpolation=cv2.INTER_AREA)
            for part in painted_floor(random)
        )
        more = side - len(picture)
        picture, floor = (
            cv2.copyMakeBorder(p, 0, more, 0, more, cv2.BORDER_REFLECT) for p in (picture, floor)
        )
        return picture, floor > 0
    things = [
        random_plate(chooser),
        chip_in_centre(chooser.choice(sorted(setting.board.targets)).chip, chooser),
    ]
    floor = np.pad(np.ones((SIZE * FINE,) * 2, bool), _TABLE_MARGIN * FINE)
    return Renderer(setting).picture([*things, *random_clutter(chooser, setting)]), floor


class Stage:
    def __init__(
        self,
        random: Generator,
        table: np.ndarray,
        floor: np.ndarray,
        box: GameBox,
        setting: Setting,
        lean: tuple[float, float],
    ) -> None:
        self._random, self._box, self._room, self._floor = random, box, setting.room, floor
        self._view, self.lean = Slanted(_FRAME.size, lean=lean), np.array(lean)
        self._cells = np.argwhere(floor[FINE // 2 :: FINE, FINE // 2 :: FINE])[:, ::-1] + 0.5
        self._lighting = Lighting(random, CELLS * CELL, np.median(table[::3, ::3][floor[::3, ::3]], axis=0))
        self._table = self._lighting.glaring(table)
        self._homes: list[Standing] = []
        for _ in range(random.integers(4, 9)):
            self._add(self._homes, self._some_place(self._homes))
        self._markers = [self._marker_under(home) for home in self._homes]
        self._litter = [self._some_litter() for _ in range(3)]
        reaches = [self._reach(random.uniform(0, CELLS, 2), is_open=True)] * (random.random() < 0.1)
        flat = [marker for marker in self._markers if marker] + self._litter
        play = self._with_arms(self._table, flat, self._homes, reaches)
        self.before = self._lighting.plan(self._draw(play)[0], is_later=False)

    def moment(self) -> Scene:
        homes = np.array([home.place for home in self._homes])
        camera = {"lean": self.lean, "nearness": np.array(self._random.uniform(0.02, 0.07))}
        return {"before": self.before, "homes": homes, **camera, **self.picture(self.random_play())}

    def picture(self, play: Play) -> Scene:
        """The plan and the truth."""
        picture, truth = self._draw(play)
        return {"plan": self._lighting.plan(picture, is_later=True), **truth}

    def random_play(self) -> Play:
        random = self._random
        robots: list[Standing] = []
        bare: list[Standing] = []
        flat = [litter if random.random() < 0.7 else self._some_litter() for litter in self._litter]
        for home, marker in zip(self._homes, self._markers, strict=True):
            fate = random.choice(["stays", "nudged", "gone", "dragged"], p=(0.47, 0.13, 0.3, 0.1))
            if fate in ("stays", "nudged"):
                robots.append(
                    home._replace(place=home.place + random.normal(0, 0.14 * (fate == "nudged"), 2))
                )
            else:
                bare.append(home)
            if marker:
                shift = random.normal(0, random.choice([0.2, 3]) * (fate == "dragged"), 2)
                flat.append((marker[0], marker[1] + shift))
        for _ in range(random.integers(2, 7)):
            home = self._homes[random.integers(len(self._homes))]
            if random.random() < 0.2:
                self._add(
                    robots,
                    home.place + random.normal(0, 0.3, 2),
                    home.color if random.random() < 0.5 else None,
                )
            elif self._add(robots, self._some_place(robots)) and random.random() < 0.12:
                flat += filter(None, [self._marker_under(robots[-1])])
        reaches = [
            self._play(robots, bare) for _ in range(random.choice([0, 1, 2, 3], p=(0.04, 0.36, 0.48, 0.12)))
        ]
        if len(reaches) > 1 and random.random() < 0.3:
            reaches[-1] = self._reach(
                reaches[0].place + unit(random.uniform(0, 7)) * random.uniform(2.5, 6), True
            )
        play = self._with_arms(self._pushed_table(), flat, robots, reaches)
        if reaches and random.random() < _HEAD_CHANCE:
            middle = reaches[0].place + unit(random.uniform(0, 7)) * random.uniform(3, 7)
            play.arms.append(random_head_picture(random, middle, self._view))
        return play

    def _pushed_table(self) -> np.ndarray:
        """A board that was bumped lies on another part of the table."""
        if self._random.random() > 0.12:
            return self._table
        board = cv2.dilate(self._floor.astype(np.uint8), np.ones((25, 25), np.uint8))
        shifted = np.roll(self._table, self._random.integers(-7, 8, 2), (0, 1))
        return cv2.copyTo(self._table, board, shifted)

    def _some_place(self, robots: list[Standing]) -> np.ndarray:
        random = self._random
        if robots and random.random() < 0.25:
            cell = np.floor(robots[random.integers(len(robots))].place) + 0.5 + random.integers(-1, 2, 2)
        else:
            cell = self._cells[random.integers(len(self._cells))]
        return cell + random.normal(0, random.choice([0.06, 0.06, 0.2]), 2)

    def _add(self, robots: list[Standing], place: np.ndarray, color: Color | None = None) -> bool:
        if any(np.linalg.norm(place - other.place) < 0.8 for other in robots):
            return False
        color = color or ROBOT_COLORS[self._random.choice(5, p=(0.17, 0.16, 0.16, 0.18, 0.33))]
        robots.append(Standing(color, self._box.robots[color], (place * FINE).round() / FINE))
        return True

    def _marker_under(self, robot: Standing) -> tuple[Piece, np.ndarray] | None:
        random = self._random
        marker = self._box.markers[robot.color][random.integers(2)]
        return (marker, robot.place + random.normal(0, 0.07, 2)) if random.random() < 0.9 else None

    def _some_litter(self) -> tuple[Piece, np.ndarray]:
        others = [*self._box.others, *(markers[0] for markers in self._box.markers.values())]
        return others[self._random.integers(len(others))], self._some_place([])

    def _reach(self, place: np.ndarray, is_open: bool) -> Reach:
        random = self._random
        lift = random.uniform(0, 1.8) * (is_open or random.random() < 0.25)
        smear = np.abs(random.normal(0, random.choice([1, 1, 5, 12]), 2)) * random.integers(2, size=2)
        return Reach(place, lift, is_open, (1 + 2 * int(smear[0] / 2), 1 + 2 * int(smear[1] / 2)))

    def _play(self, robots: list[Standing], bare: list[Standing]) -> Reach:
        """Have a hand hold a robot, or hover. `bare` are the homes that are left. Changes both lists."""
        random = self._random
        index = int(random.integers(len(robots))) if robots else None
        if index is None or random.random() < 0.15:
            return self._reach(random.uniform(0, CELLS, 2), is_open=True)
        if bare and random.random() < 0.45:
            # The hardest to tell from a robot: its marker, half under the hand that has just taken it.
            home = bare.pop()
            step = unit(random.integers(4) * np.pi / 2) * random.uniform(0.6, 3.5) + random.normal(0, 0.08, 2)
            if self._add(robots, home.place + step, home.color):
                reach = self._reach(robots[-1].place, is_open=False)
                robots[-1] = robots[-1]._replace(lift=reach.lift, smear=reach.smear)
                return reach
        robot = robots[index]
        if random.random() < 0.3:
            if random.random() < 0.2:
                robots[index] = robot._replace(piece=self._box.fallen(robot.color))
            return self._reach(robot.place + random.normal(0, 1.3, 2), is_open=True)
        reach = self._reach(robot.place, is_open=False)
        if random.random() < 0.5:
            place = robot.place + unit(random.integers(4) * np.pi / 2) * random.uniform(0, 1.2)
            if all(np.linalg.norm(place - other.place) > 0.8 for other in robots if other is not robot):
                reach = reach._replace(place=place)
        robots[index] = robot._replace(place=reach.place, lift=reach.lift, smear=reach.smear)
        return reach

    def _with_arms(
        self,
        table: np.ndarray,
        flat: list[tuple[Piece, np.ndarray]],
        robots: list[Standing],
        reaches: list[Reach],
    ) -> Play:
        random, reaches = self._random, sorted(reaches, key=lambda reach: reach.lift)
        arms = []
        for place, lift, is_open, _ in reaches:
            grip = np.append(place, lift + GRIP_HEIGHT)
            arm = random_arm_picture(random, grip, is_open, self._room, self._view)
            shadow = cv2.blur(arm.shadow, (int(random.integers(3, 30)),) * 2)
            darkness = self._room.shadow * random.uniform(0.6, 1.1)
            arms.append(arm._replace(shadow=cv2.convertScaleAbs(shadow, alpha=darkness)))
        return Play(table, flat, robots, reaches, arms)

    def _draw(self, play: Play) -> tuple[np.ndarray, Scene]:
        table, flat, robots, reaches, arms = play
        random, picture = self._random, table.copy()
        owner = np.zeros(_FRAME.size, np.uint8)
        for piece, place in flat:
            moved(piece.shadow, place).lay_on(picture)
            moved(piece.body, place).lay_on(picture)
        slant = -np.array(self._room.lamp[:2]) / self._room.lamp[2]
        for robot in robots:
            moved(robot.piece.shadow, robot.place + slant * robot.lift).lay_on(picture)
        robots = sorted(robots, key=lambda robot: (robot.lift > 0.5, -robot.place @ self.lean))
        areas = [self._stand(robot, number, picture, owner) for number, robot in enumerate(robots, 1)]
        for arm in arms:
            cv2.multiply(picture, in_color(255 - arm.shadow), picture, scale=1 / 255)
        for number, (arm, reach) in enumerate(zip_longest(arms, reaches), ARM):
            paint, cover = arm.paint, arm.cover
            if arm.heights is not None and not reach.is_open:  # A robot's head stands out from fingertips.
                behind = (owner > 0) & (owner < ARM) & (arm.heights < 0.55)
                paint, cover = paint.copy(), cover.copy()
                paint[behind], cover[behind] = 0, 0
            kernel = tuple(n + 2 * int(random.integers(2)) for n in (reach.smear if reach else (3, 3)))
            cover = cv2.blur(cover, kernel)
            cv2.multiply(picture, in_color(255 - cover), picture, scale=1 / 255)
            cv2.add(picture, cv2.blur(paint, kernel), picture)
            owner[cover > 127] = number
        owner[cv2.resize(self._lighting.outside, _FRAME.size) > 0] = 0
        return picture, self._truth(owner, robots, areas, reaches)

    def _stand(self, robot: Standing, number: int, picture: np.ndarray, owner: np.ndarray) -> int:
        """Draw it, and return its area."""
        body = moved(robot.piece.body, robot.place + self.lean * robot.lift)
        body.blurred(*robot.smear).lay_on(picture)
        return body.mark(owner, number)

    def _truth(
        self, owner: np.ndarray, robots: list[Standing], areas: list[int], reaches: list[Reach]
    ) -> Scene:
        seen = np.bincount(owner.ravel(), minlength=ARM)
        feet = [
            (*(robot.place + self.lean * robot.lift), ROBOT_COLORS.index(robot.color), seen[number] / area)
            for number, (robot, area) in enumerate(zip(robots, areas, strict=True), 1)
        ]
        grips = []
        for number, reach in enumerate(reaches, ARM):
            share = hand_share(owner == number, reach.place + self.lean * (reach.lift + 2.5), FINE)
            grips.append((*(reach.place + self.lean * reach.lift), 0, share))
        arms = arm_mask(owner)
        return {"robots": np.reshape(feet, (-1, 4)), "grips": np.reshape(grips, (-1, 4)), "arms": arms}
