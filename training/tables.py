"""Crowded tables from `simulation`, found and flattened as a photograph is, with the truth."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

import cv2
import numpy as np

from calibration import BoardView, NoBoardError, find_board
from engine.pieces import CHIP_COLORS, CHIPS, FLOOR, ROBOT_COLORS, SIZE, VORTEX, Cell, Chip, Color, Shape
from simulation.arms import Pose, draw_arm, random_arm
from simulation.drawing import Pen, through_jpeg
from simulation.look import random_look
from simulation.placing import chip_in_centre, marker_on, random_clutter, random_plate, spot_on
from simulation.renderer import Renderer, Setting, random_setting
from simulation.room import UNIT_GAIN
from simulation.stills import SIZES, random_timer
from simulation.things import CARD, Disc, Marker, Robot, SandTimer, Thing, silhouette
from training.scenes import TOP_PIXELS, Scene, Top
from vision.networks import Print
from vision.reading.flat import MARGIN, FlatBoard
from vision.reading.prints import EDGES

_ARRANGEMENTS = 3
"""For each table, since setting one up costs more than a picture of it."""
_ARM = 255
_SLOPES = {"/": Print.RISING, "\\": Print.FALLING}


def random_tables(first_seed: int) -> Iterator[Scene]:
    """The seeds are of their own kind, so no table here is one of the benchmarks'."""
    random = Random(f"training tables {first_seed}")
    while True:
        setting = random_setting(random, size=random.choice(SIZES), max_tilt=random.choice((50, 54)))
        setting = replace(setting, look=replace(random_look(random), silver=random.random() < 0.7))
        renderer = Renderer(setting)
        try:
            view = find_board(renderer.photograph([], random))
        except NoBoardError:
            continue
        if np.abs(view.corners - setting.corners).max() < 0.4 * view.cell_pixels:
            yield from (_scene(random, renderer, view) for _ in range(_ARRANGEMENTS))


def _scene(random: Random, renderer: Renderer, view: BoardView) -> Scene:
    things = _flat_things(random, renderer.setting)
    things += _standing_things(random, renderer.setting, things)
    image = renderer.photograph(things, random)
    sight = _Sight(things, renderer.setting, view)
    for _ in range(random.choice((0, 0, 0, 1, 2))):
        robot = random.choice([thing for thing in things if isinstance(thing, Robot)])
        _reach_for(robot, random, renderer, image, sight.arms)
    flat = FlatBoard.of(through_jpeg(image, random.randint(55, 95)), view)
    return {"image": flat.image, "camera": np.add(view.camera, (MARGIN, MARGIN, 0)), **sight.truth()}


def _some_robot(random: Random) -> Color:
    return random.choices(ROBOT_COLORS, (1, 1, 1, 1, 2.2))[0]


def _flat_things(random: Random, setting: Setting) -> list[Thing]:
    has_plate = random.random() < 0.6
    things: list[Thing] = [random_plate(random)] if has_plate else []
    things += random_clutter(random, setting)
    if random.random() < 0.85:
        things.append(chip_in_centre(random.choice((None, random.choice(CHIPS))), random, has_plate))
    # On its own cell the vortex chip is the same picture as the print, and would only confuse.
    targets = sorted(target for target in setting.board.targets if target.chip != VORTEX)
    chips: dict[Cell, Chip | None] = dict(random.sample(targets, 3))
    for cell, chip in chips.items():
        things.append(Disc(chip, *spot_on(cell, setting, random, 0.12), 0, random.uniform(0, math.tau)))
    for cell in {*random.sample(FLOOR, 8), random.choice(targets).cell} - {*chips}:
        things.append(marker_on(_some_robot(random), cell, setting, random))
    return things


def _standing_things(random: Random, setting: Setting, flat: Sequence[Thing]) -> list[Thing]:
    """With the markers on which some of them stand."""
    standing: list[Thing] = [random_timer(random, 0.0)] if random.random() < 0.45 else []
    for _ in range(3):
        along, out = random.uniform(-1, SIZE + 1), random.uniform(0.7, 2.5)
        x, y = random.choice(((along, -out), (along, SIZE + out), (-out, along), (SIZE + out, along)))
        x, y = (x, y) if random.random() < 0.4 else (random.uniform(0, SIZE), random.uniform(0, SIZE))
        standing.append(replace(random_timer(random, 0.0), x=x, y=y))
    markers: list[Thing] = []
    last = random.choice(FLOOR)
    for _ in range(22):
        near = [(last[0] + x, last[1] + y) for x in (-1, 0, 1) for y in (-1, 0, 1)]
        targets = sorted(target.cell for target in setting.board.targets)
        edge = [cell for cell in FLOOR if {0, SIZE - 1} & set(cell)]
        cell = random.choice(random.choices((FLOOR, near, targets, edge), (4, 3, 2, 1.5))[0])
        foot = spot_on(cell, setting, random, random.choice((0.08, 0.25)))
        others = [*standing, *(thing for thing in flat if isinstance(thing, Disc))]
        if max(abs(n - SIZE / 2) for n in foot) < 1 or any(math.dist(foot, (t.x, t.y)) < 0.8 for t in others):
            continue
        last, color, is_home = cell, _some_robot(random), random.random() < 0.5
        markers += [marker_on(color, cell, setting, random)] * is_home
        standing.append(Robot(color, *foot, CARD * is_home))
    return markers + standing


def _reach_for(robot: Robot, random: Random, renderer: Renderer, image: np.ndarray, mask: np.ndarray) -> None:
    bearing, reach = random.uniform(0, math.tau), random.choice((0, 1.5))
    shoulder = (8 + 26 * math.cos(bearing), 8 + 26 * math.sin(bearing))
    arm = random_arm(random, shoulder, renderer.setting.look, random.random() < 0.3)
    x, y = (random.gauss(n, reach) for n in (robot.x, robot.y))
    pose = Pose(x, y, 1 + reach, open=reach / 2, claw=random.random())
    light = np.median(renderer.light[::32, ::32], axis=(0, 1)) / UNIT_GAIN
    for sprite in draw_arm(arm, pose, renderer.setting.room, renderer.view, light):
        sprite.lay_on(image)
        sprite.mark(mask, _ARM, below=90)


class _Sight:
    """Which thing the camera sees at each point of the flat picture. Places include its margin."""

    def __init__(self, things: Sequence[Thing], setting: Setting, view: BoardView) -> None:
        self._setting, self._view = setting, view
        self.arms = np.zeros(view.size[::-1], np.uint8)
        """To be painted, in the camera's picture."""
        flat = [thing for thing in things if isinstance(thing, Marker | Disc)]
        standing = [thing for thing in things if isinstance(thing, Robot | SandTimer)]
        standing.sort(key=lambda thing: -math.dist((thing.x, thing.y), setting.view.position[:2]))
        self._things = dict(enumerate([*flat, *standing], 1))
        side = (SIZE + 2 * MARGIN) * TOP_PIXELS
        self._owner = np.zeros((side, side), np.uint8)
        self._areas = {}
        for number, thing in self._things.items():
            outline = view.to_board(silhouette(thing, setting.look, setting.view)) + MARGIN
            Pen(self._owner, TOP_PIXELS).fill(outline, [number])
            self._areas[number] = max(1, np.count_nonzero(self._owner == number))

    def truth(self) -> Scene:
        pixels = self._view.pixel_map(TOP_PIXELS, MARGIN)
        self._owner |= cv2.remap(self.arms, pixels, None, cv2.INTER_NEAREST, borderValue=_ARM)
        prints = self._prints()
        robots = [
            (*self._place(thing), ROBOT_COLORS.index(thing.color), np.sum(self._owner == n) / self._areas[n])
            for n, thing in self._things.items()
            if isinstance(thing, Robot)
        ]
        return {
            "top": self._top(),
            "robots": np.array(robots),
            "prints": prints,
            "edges": self._edges(),
            "decoys": np.vstack([prints[::2, :2], *self._decoys()]),
        }

    def _place(self, thing: Thing, height: float = 0.0) -> np.ndarray:
        height += CARD * isinstance(thing, Disc)
        pixel = self._setting.view.project([(thing.x, thing.y, thing.height + height)])
        return self._view.to_board(pixel, thing.height * isinstance(thing, Robot))[0] + MARGIN

    def _in_sight(self, at: np.ndarray, reach: np.ndarray | float, owner: int) -> float:
        (left, top), (right, bottom) = (
            np.maximum((at + way * reach) * TOP_PIXELS, 0).round().astype(int) for way in (-1, 1)
        )
        part = self._owner[top:bottom, left:right]
        return np.count_nonzero(part == owner) / max(1, part.size)

    def _top(self) -> np.ndarray:
        floor = np.full((SIZE + 2 * MARGIN,) * 2, Top.BLANK, np.uint8)
        floor[tuple(np.array(FLOOR).T + MARGIN)] = Top.FLOOR
        tops = np.full(256, Top.COVER, np.uint8)
        for number, thing in self._things.items():
            tops[number] = Top.PIECE if isinstance(thing, Robot | Marker) else Top.BLANK
        return np.where(self._owner, tops[self._owner], floor.repeat(TOP_PIXELS, 0).repeat(TOP_PIXELS, 1))

    def _prints(self) -> np.ndarray:
        board = self._setting.board
        prints: list[tuple[np.ndarray, Print, Color, Shape | None, int]] = [
            (self._place(thing), Print.CHIP, *thing.chip, number)
            for number, thing in self._things.items()
            if isinstance(thing, Disc) and thing.chip
        ]
        prints += [
            (at, Print.TARGET, *chip, 0)
            for cell, chip in sorted(board.targets)
            for at in [np.add(cell, MARGIN + 0.5)]
            if all(math.dist(at, other[0]) > 0.5 for other in prints)
        ]
        for cell, color, slope in sorted(board.diagonals):
            prints.append((np.add(cell, MARGIN + 0.5), _SLOPES[slope], color, None, 0))
        rows = [
            (
                *at,
                kind,
                CHIP_COLORS.index(color) if color in CHIP_COLORS else -1,
                list(Shape).index(shape) if shape else -1,
                self._in_sight(at, 0.26, owner),
            )
            for at, kind, color, shape, owner in prints
            if at.min() > 0.5 and at.max() < SIZE + 2 * MARGIN - 0.5
        ]
        return np.array(rows)

    def _edges(self) -> np.ndarray:
        walls = self._setting.board.walls
        middles = np.array([edge.cells for edge in EDGES]).mean(1) + MARGIN + 0.5
        reaches = {"E": np.array([0.1, 0.4]), "S": np.array([0.4, 0.1])}
        return np.array(
            [
                (*at, edge.side == "E", edge in walls, self._in_sight(at, reaches[edge.side], 0))
                for edge, at in zip(EDGES, middles, strict=True)
            ]
        )

    def _decoys(self) -> Iterator[np.ndarray]:
        """Heads, markers, chips, the centre, and the whole length of each sand timer."""
        for thing in self._things.values():
            heights = {SandTimer: (0, 0.7, 1.4, 2, 2.4, 2.9), Robot: (1.2,)}.get(type(thing), (0,))
            for height in heights:
                at = self._place(thing, height)
                if at.min() > 1 and at.max() < SIZE + 2 * MARGIN - 1:
                    yield at
        yield np.full((10, 2), SIZE / 2 + MARGIN)
