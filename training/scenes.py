"""Crowded corners of a board, as `vision.reading.flat` would give them, with the truth."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator

from calibration import CameraPose
from engine.pieces import CHIP_COLORS, CHIPS, ROBOT_COLORS, VORTEX, Chip, Color, Shape
from simulation.drawing import Pen, ring, rotation, unit
from training import emblems, solids
from training.camera import photograph
from training.hands import draw_cover
from training.layout import CELLS, Layout
from training.paint import PIXELS, Decal, grey, in_color, pigment
from vision.networks import Print
from vision.reading.flat import PIXELS_PER_CELL, even_light

Scene = dict[str, Any]
"""`image`; `camera` (x, y, height); `top`, a small map of `Top`; and tables with a row for each thing:

- `robots`: x, y, index in ROBOT_COLORS, share in sight
- `prints`: x, y, `Print`, index in CHIP_COLORS or -1, index in Shape or -1, share in sight
- `edges`: x, y, upright, wall, share in sight
- `decoys`: x, y of things that a network might take for a piece
"""
TOP_PIXELS = 12


class Top:
    """What the camera sees at a point."""

    FLOOR, BLANK, PIECE, COVER = range(4)


class _Painter:
    def __init__(self, random: Generator) -> None:
        self.random = random
        self.layout = Layout(random)
        self.canvas = self.layout.canvas
        steepness = random.uniform(
            *((0, 0.3), (0.2, 0.85), (0.7, 1.8))[random.choice(3, p=(0.42, 0.42, 0.16))]
        )
        self.height = random.uniform(13, 36)
        self.nadir = CELLS / 2 - unit(random.uniform(0, 7)) * steepness * self.height
        elevation = random.uniform(0.4, 1.5)
        self.lamp = np.append(unit(random.uniform(0, 7)) * np.cos(elevation), np.sin(elevation))
        blank = np.where(self.layout.floor, Top.FLOOR, Top.BLANK).astype(np.uint8)
        self.top = cv2.resize(blank, self.canvas.shape[:2], interpolation=cv2.INTER_NEAREST)
        self.owner = np.zeros_like(self.top)
        """0 where the print shows, else the number of the last thing drawn."""
        self.things = 0
        self.cells = np.array(self.layout.floor_cells()) + 0.5
        self.prints: list[tuple[np.ndarray, Print, Chip | Color, int]] = []
        self.robots: list[tuple[np.ndarray, Color, int, int]] = []
        self.decoys: list[np.ndarray] = list(self.layout.centres)

    def lean(self, at: np.ndarray) -> np.ndarray:
        return CameraPose(*self.nadir, self.height).lean(at)

    def some_chip(self) -> Chip:
        return VORTEX if self.random.random() < 0.08 else CHIPS[self.random.integers(len(CHIPS))]

    def print_symbols(self) -> None:
        random = self.random
        for number, at in enumerate(random.permutation(self.cells)[: random.integers(9, 16)]):
            if number < 2:
                color, rising = CHIP_COLORS[random.integers(4)], random.random() < 0.5
                turn = np.pi / 4 * (-1 if rising else 1)
                emblems.barrier(random, color).placed(at, random.uniform(0.5, 0.66), turn).lay_on(self.canvas)
                self.prints.append((at, Print.RISING if rising else Print.FALLING, color, 0))
                continue
            chip, at = self.some_chip(), at + random.normal(0, 0.02, 2)
            turn = random.integers(4) * np.pi / 2 + np.pi / 4 * (chip.shape is Shape.SQUARE)
            emblems.target(random, chip).placed(at, random.uniform(0.36, 0.47), turn).lay_on(self.canvas)
            if number < 5:
                self.lay_chip(at + random.normal(0, 0.07, 2), chip)
            else:
                self.prints.append((at, Print.TARGET, chip, 0))

    def lay_card(
        self, decal: Decal, outline: np.ndarray, at: np.ndarray, radius: float, turn: float, top: int
    ) -> None:
        """A piece of cardboard, with its shadow and its cut edge."""
        outline = outline @ rotation(turn) * radius + at
        thickness = self.random.uniform(0.02, 0.1)
        for shift, paint in (
            (-self.lamp[:2] * thickness, grey(self.random, 20, 130)),
            (-self.lean(at) * thickness, grey(self.random, 30, 190)),
        ):
            Pen(self.canvas, PIXELS).fill((outline - at) * 0.97 + at + shift, paint)
        decal.placed(at, radius, turn).lay_on(self.canvas)
        self.things += 1
        Pen(self.owner, PIXELS).fill(outline, [self.things])
        Pen(self.top, PIXELS).fill(outline, [top])
        self.decoys.append(at)

    def lay_chip(self, at: np.ndarray, chip: Chip) -> None:
        random, face_up = self.random, self.random.random() < 0.8
        decal = emblems.chip_face(random, chip) if face_up else emblems.chip_back(random)
        self.lay_card(decal, ring(1, 24, 0), at, random.uniform(0.35, 0.47), random.uniform(0, 7), Top.BLANK)
        if face_up:
            self.prints.append((at, Print.CHIP, chip, self.things))

    def lay_marker(self, at: np.ndarray, color: Color) -> None:
        random = self.random
        silver = color is Color.BLACK and random.random() < 0.35
        decal = emblems.marker(random, grey(random, 110, 200) if silver else pigment(random, color))
        turn = random.integers(4) * np.pi / 2 + random.normal(0, random.choice([0.06, 0.06, 0.4]))
        self.lay_card(decal, ring(2**0.5, 4, np.pi / 4), at, random.uniform(0.36, 0.45), turn, Top.PIECE)

    def some_robot(self) -> Color:
        return ROBOT_COLORS[self.random.choice(5, p=(0.15, 0.15, 0.17, 0.16, 0.37))]

    def place_pieces(self) -> None:
        random = self.random
        standing: list[tuple[np.ndarray, Color | None]] = []
        for centre in self.layout.centres:
            if random.random() < 0.72:
                self.lay_chip(centre + random.uniform(-0.55, 0.55, 2), self.some_chip())
            if random.random() < 0.3:
                standing.append((centre + random.uniform(-0.5, 0.5, 2), None))
        for at in random.permutation(self.cells)[: random.integers(3, 8)]:
            self.lay_marker(at + random.normal(0, 0.07, 2), self.some_robot())
        for y, x in random.permutation(np.argwhere(~self.layout.on_board))[:2]:
            self.lay_chip(np.array([x, y]) + 0.5, self.some_chip())
        if random.random() < 0.5:
            standing.append((random.uniform(-0.5, CELLS + 0.5, 2), None))
        for _ in range(random.integers(8, 15)):
            foot = self._some_foot([at for at, _ in standing])
            if all(np.linalg.norm(foot - at) > 0.82 for at, _ in standing):
                color = self.some_robot()
                standing.append((foot, color))
                if random.random() < 0.6:
                    marker = color if random.random() < 0.9 else self.some_robot()
                    self.lay_marker(foot + random.normal(0, 0.06, 2), marker)
        self._stand(standing)

    def _some_foot(self, taken: list[np.ndarray]) -> np.ndarray:
        random, chance = self.random, self.random.random()
        if chance < 0.1 and taken:  # Behind another, as the camera sees it.
            lean = self.lean(taken[-1])
            return (
                taken[-1]
                + lean / np.linalg.norm(lean) * random.uniform(0.85, 1.2)
                + random.normal(0, 0.15, 2)
            )
        if chance < 0.22 and taken:
            return (
                taken[-1]
                + unit(random.integers(4) * np.pi / 2) * random.uniform(0.8, 1.05)
                + random.normal(0, 0.05, 2)
            )
        if chance < 0.3:
            return random.uniform(0.5, CELLS - 0.5, 2)
        at = self.prints[random.integers(len(self.prints))][0] if chance < 0.42 else random.choice(self.cells)
        return at + random.normal(0, random.choice([0.06, 0.2]), 2)

    def _stand(self, standing: list[tuple[np.ndarray, Color | None]]) -> None:
        random = self.random
        standing.sort(key=lambda piece: -np.linalg.norm(piece[0] - self.nadir))
        bodies = [
            solids.robot(random, color) if color else solids.sand_timer(random) for _, color in standing
        ]
        # The lamp's shadows, then either the dark at each foot or a second lamp's.
        for slant in (-self.lamp[:2] / self.lamp[2], random.normal(0, random.choice([0.05, 0.7]), 2)):
            shadow = np.zeros(self.top.shape, np.float32)
            for (foot, _), body in zip(standing, bodies, strict=True):
                body.outline(shadow, foot, slant, 1.0)
            shadow = cv2.blur(shadow, (int(random.integers(2, 14)) * 2 + 1,) * 2)
            self.canvas *= in_color(1 - shadow * 0.62 * random.random() ** 1.5)
        for (foot, _), body in list(zip(standing, bodies, strict=True))[::2]:
            self.decoys.append(foot - self.lamp[:2] / self.lamp[2] * body.heights[-1] * 0.8)
        for (foot, color), body in zip(standing, bodies, strict=True):
            drawn = solids.draw_solid(random, body, foot, self.lean(foot), self.lamp)
            drawn.lay_on(self.canvas)
            self.things += 1
            half_opaque = 255 - 128 * body.opacity
            drawn.mark(self.owner, self.things, half_opaque)
            drawn.mark(self.top, Top.PIECE if color else Top.BLANK, half_opaque)
            self.decoys.append(foot + self.lean(foot) * body.heights[-1] * random.uniform(0.6, 1))
            if color:
                self.robots.append((foot, color, self.things, max(1, np.sum(self.owner == self.things))))
            else:
                self.decoys += [foot + self.lean(foot) * body.heights[-1] * share for share in (0, 0.5, 0.85)]

    def cover(self) -> np.ndarray:
        """Maybe add a hand, and return the part that is out of the frame."""
        random = self.random
        outside = np.zeros(self.top.shape, np.uint8)
        if random.random() < 0.12:
            heading = random.uniform(0, 7)
            edge = ring(20, 4, heading + np.pi / 4) + CELLS / 2 + unit(heading) * random.uniform(16.5, 19)
            Pen(outside, PIXELS).fill(edge, [1])
        hidden = outside > 0
        if random.random() < 0.22:
            hidden |= draw_cover(random, self.canvas)
        self.top[hidden], self.owner[hidden] = Top.COVER, 255
        return outside

    def in_sight(self, at: np.ndarray, reach: np.ndarray | float, owner: int) -> float:
        (left, top), (right, bottom) = (
            np.maximum((at + way * reach) * PIXELS, 0).astype(int) for way in (-1, 1)
        )
        part = self.owner[top:bottom, left:right]
        return np.count_nonzero(part == owner) / max(1, part.size)

    def truth(self) -> Scene:
        prints = []
        for at, kind, what, owner in self.prints:
            color, shape = what if isinstance(what, Chip) else (what, None)
            hue = CHIP_COLORS.index(color) if color in CHIP_COLORS else -1
            prints.append(
                (*at, kind, hue, list(Shape).index(shape) if shape else -1, self.in_sight(at, 0.26, owner))
            )
        seen = np.bincount(self.owner.ravel(), minlength=256)
        robots = [(*at, ROBOT_COLORS.index(c), seen[owner] / area) for at, c, owner, area in self.robots]
        edges = [
            (*edge, self.in_sight(np.array(edge[:2]), np.roll([0.4, 0.1], int(edge[2])), 0))
            for edge in self.layout.edges
        ]
        step = PIXELS // TOP_PIXELS
        return {
            "camera": np.append(self.nadir, self.height),
            "top": self.top[step // 2 :: step, step // 2 :: step].copy(),
            "robots": np.array(robots).reshape(-1, 4),
            "prints": np.array(prints),
            "edges": np.array(edges),
            "decoys": np.array(self.decoys + [at for at, *_ in self.prints]),
        }


def random_scene(seed: int) -> Scene:
    random = np.random.default_rng(seed)
    painter = _Painter(random)
    painter.print_symbols()
    painter.place_pieces()
    outside = painter.cover()
    image = photograph(random, painter.canvas, painter.lean(np.full(2, CELLS / 2)))
    image[cv2.resize(outside, (CELLS * PIXELS_PER_CELL,) * 2) > 0] = 0
    in_frame = outside[PIXELS // 2 :: PIXELS, PIXELS // 2 :: PIXELS] == 0
    return {"image": even_light(image, painter.layout.floor & in_frame)[0], **painter.truth()}


def painted_floor(random: Generator) -> tuple[np.ndarray, np.ndarray]:
    """A scene's canvas with nothing standing on it, and a mask of the floor in that."""
    painter = _Painter(random)
    painter.print_symbols()
    return painter.canvas.clip(0, 255).astype(np.uint8), (painter.top == Top.FLOOR).astype(np.uint8)


def random_scenes(first_seed: int) -> Iterator[Scene]:
    return map(random_scene, count(first_seed))
