"""The print on a section, and four sections laid together."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from engine.board import Face
from engine.pieces import Shape
from simulation.drawing import Box, Pen, Sprite, oblong, ring, rotation
from simulation.look import Bgr, Look, dimmed, mixed
from simulation.symbols import draw_symbol, vortex_print

PRINT_PIXELS = 64
"""Per cell, in a section's picture."""
MARGIN = 0.5
"""Cells round the grid in the pictures of a section and of the board."""

_FINE = 3


def _fine_pen(ground: np.ndarray) -> Pen:
    size = PRINT_PIXELS * _FINE
    return Pen(cv2.resize(ground, (size, size), interpolation=cv2.INTER_NEAREST), size, (size / 2, size / 2))


def _coarse(pen: Pen) -> np.ndarray:
    return cv2.resize(pen.image, (PRINT_PIXELS, PRINT_PIXELS), interpolation=cv2.INTER_AREA)


def _floor_tile(look: Look) -> np.ndarray:
    pen = _fine_pen(np.full((1, 1, 4), (*look.grid, 255), np.uint8))
    inner = 0.5 - look.grid_width / 2
    grey = mixed(look.panel, (130, 130, 134), 0.45)
    pen.box(-inner, -inner, inner, inner, mixed(look.floor, (240, 240, 240), 0.5))
    pen.box(0.02 - inner, 0.02 - inner, inner, inner, look.floor)
    pen.box(-0.32, -0.32, 0.32, 0.32, look.panel)
    pen.outline(oblong(-0.32, -0.32, 0.32, 0.32), grey, 0.014)
    pen.outline(oblong(-0.285, -0.285, 0.285, 0.285), grey, 0.01)
    for x, y in ring(0.39, 4):
        pen.at(x, y).fill(ring(0.016, 8), grey)
    half = round(0.165 * len(pen.image))
    rows, columns = np.mgrid[: 2 * half, : 2 * half]
    patch = slice(len(pen.image) // 2 - half, len(pen.image) // 2 + half)
    striped = ((rows + columns) * 7 // (4 * half) % 2)[..., None]
    pen.image[patch, patch, :3] = np.where(striped, mixed(grey, look.panel, 0.2), look.stripe)
    return _coarse(pen)


def _bar(pen: Pen, start: float, end: float, width: float, color: Bgr, random: Random) -> None:
    """A stretch of machinery along the pen's x axis."""
    half = width / 2 - 0.5 / PRINT_PIXELS
    pen.box(start, -half, end, half, dimmed(color, 0.6))
    x = start + 0.02
    while x < end - 0.08:
        length = min(random.uniform(0.08, 0.26), end - 0.02 - x)
        top, bottom = -half * random.uniform(0.5, 1.05), half * random.uniform(0.5, 1.05)
        pen.box(x, top, x + length - 0.04, bottom, dimmed(color, random.uniform(0.8, 1.3)))
        if random.random() < 0.3:
            glint = (50, 95, 200) if random.random() < 0.25 else mixed(color, (220, 220, 220), 0.4)
            pen.outline([(x, top / 2), (x + length / 2, bottom / 2)], glint, 0.02, closed=False)
        x += length


def draw_section(face: Face, look: Look) -> np.ndarray:
    """The face as it lies in the north-west: BGRA, with a hole at the centre and `MARGIN` on two sides."""
    random = Random(f"{look.seed} {face.id}")
    tile = _floor_tile(look)
    turns = [np.ascontiguousarray(np.rot90(tile, k)) for k in range(2)]
    edge = round(MARGIN * PRINT_PIXELS)
    image = np.zeros((edge + 8 * PRINT_PIXELS,) * 2 + (4,), np.uint8)

    def cell(x: int, y: int) -> np.ndarray:
        return image[edge + y * PRINT_PIXELS :, edge + x * PRINT_PIXELS :][:PRINT_PIXELS, :PRINT_PIXELS]

    for x, y in np.ndindex(8, 8):
        cell(x, y)[:] = random.choice(turns)
    for place, chip in sorted(face.targets):
        if chip.shape is Shape.VORTEX:
            size = PRINT_PIXELS - 12
            cell(*place)[6:-6, 6:-6, :3] = vortex_print(size, size / PRINT_PIXELS, look)
        else:
            fine = _fine_pen(tile)
            draw_symbol(fine.at(0, 0, random.randrange(4) * math.pi / 2), chip, look)
            cell(*place)[:] = _coarse(fine)

    pen = Pen(image, PRINT_PIXELS, (edge, edge))
    for (x, y), color, slope in sorted(face.diagonals):
        across = pen.at(x + 0.5, y + 0.5, math.pi / 4 * (1 if slope == "\\" else -1))
        _bar(across, -0.54, 0.54, look.wall_width * 0.85, look.inks[color], random)
    for x, y, side in [*sorted(face.walls), (6, 7, "E"), (7, 6, "S")]:
        along = pen.at(x + 1, y, math.pi / 2) if side == "E" else pen.at(x, y + 1)
        _bar(along, -0.05, 1.05, look.wall_width, look.wall, random)
    rim = look.border_width
    for along in (pen.at(0, -rim / 2), pen.at(-rim / 2, 0, math.pi / 2)):
        _bar(along, -rim, 8, rim, look.wall, random)
    cell(7, 7)[8:, 8:] = 0
    return image


@dataclass(frozen=True)
class Gaps:
    """How far each section lies from its perfect place, clockwise from the north-west."""

    shifts: tuple[tuple[float, float], ...] = ((0.0, 0.0),) * 4
    angles: tuple[float, ...] = (0.0,) * 4

    def moved(self, points: np.ndarray, section: int) -> np.ndarray:
        return (points - 8) @ rotation(self.angles[section]) + 8 + self.shifts[section]

    def place(self, x: float, y: float) -> tuple[float, float]:
        """Where a point of the grid really lies on the table."""
        section = ((0, 3), (1, 2))[int(x >= 8)][int(y >= 8)]
        real_x, real_y = self.moved(np.array([x, y]), section)
        return float(real_x), float(real_y)


def random_gaps(random: Random) -> Gaps:
    """Seams of up to 4 mm."""
    most = random.choice((0.01, 0.03, 0.075))
    outwards = ((-1, -1), (1, -1), (1, 1), (-1, 1))
    return Gaps(
        tuple((x * random.uniform(0, most), y * random.uniform(0, most)) for x, y in outwards),
        tuple(random.uniform(-most, most) / 20 for _ in outwards),
    )


def draw_board(faces: Sequence[Face], look: Look, gaps: Gaps, pixels_per_cell: int) -> np.ndarray:
    """The board from straight above: premultiplied BGRA, with `MARGIN` all round."""
    size = round((16 + 2 * MARGIN) * pixels_per_cell)
    board = np.zeros((size, size, 4), np.uint8)
    section_size = round((8 + MARGIN) * min(pixels_per_cell, PRINT_PIXELS))
    outline = oblong(-MARGIN, -MARGIN, 8, 8)
    for k, face in enumerate(faces):
        section = cv2.resize(draw_section(face, look), (section_size,) * 2, interpolation=cv2.INTER_AREA)
        corners = gaps.moved((outline - 8) @ rotation(k * math.pi / 2) + 8, k)
        corners = (corners + MARGIN) * pixels_per_cell - 0.5
        box = Box.around(corners, 1).within(Box(0, 0, size, size))
        own = oblong(0, 0, section_size, section_size).astype(np.float32) - 0.5
        matrix = cv2.getAffineTransform(own[:3], (corners - box[:2])[:3].astype(np.float32))
        laid = cv2.warpAffine(section, matrix, box.size)
        Sprite(box, cv2.merge([255 - laid[..., 3]] * 4), laid).lay_on(board)
    return board
