"""Sets pieces down as people do, a little off centre, and strews the table round the board."""

import math
from collections.abc import Sequence
from random import Random

import cv2
import numpy as np

from engine.pieces import CHIPS, Cell, Chip, Color
from simulation.drawing import oblong
from simulation.renderer import Setting
from simulation.things import CARD, Clutter, Disc, Marker, Plate, Robot, SandTimer, Thing, silhouette


def spot_on(cell: Cell, setting: Setting, random: Random, spread: float) -> tuple[float, float]:
    """A point of the table up to `spread` cells from the middle of the cell."""
    angle, reach = random.uniform(0, math.tau), spread * math.sqrt(random.random())
    x, y = setting.gaps.place(cell[0] + 0.5, cell[1] + 0.5)
    return x + reach * math.cos(angle), y + reach * math.sin(angle)


def marker_on(color: Color, cell: Cell, setting: Setting, random: Random) -> Marker:
    angle = random.randrange(4) * math.pi / 2 + random.gauss(0, 0.12)
    return Marker(color, *spot_on(cell, setting, random, 0.1), angle=angle)


def random_plate(random: Random) -> Plate:
    return Plate(angle=random.gauss(0, 0.01), half=random.uniform(0.92, 1.05))


def chip_in_centre(chip: Chip | None, random: Random, on_plate: bool = True) -> Disc:
    x, y = (8 + max(-0.5, min(0.5, random.gauss(0, 0.2))) for _ in range(2))
    return Disc(chip, x, y, CARD * on_plate, random.uniform(0, math.tau))


def overlap(one: np.ndarray, other: np.ndarray) -> float:
    """The share of the first convex outline that the second covers."""
    if (one.min(axis=0) > other.max(axis=0)).any() or (one.max(axis=0) < other.min(axis=0)).any():
        return 0.0
    return float(cv2.intersectConvexConvex(one, other)[0] / cv2.contourArea(one))


def all_in_sight(wanted: Sequence[Thing], things: Sequence[Thing], setting: Setting) -> bool:
    """Whether a person could make out each of `wanted`: most of a robot, and nearly all of a chip."""
    view = setting.view
    frame = oblong(0, 0, *view.size).astype(np.float32)
    standing = {t: silhouette(t, setting.look, view) for t in things if isinstance(t, Robot | SandTimer)}

    def distance(thing: Thing) -> float:
        return math.dist((thing.x, thing.y), view.position[:2])

    for thing in wanted:
        outline = silhouette(thing, setting.look, view)
        is_chip = isinstance(thing, Disc)
        in_front = [standing[other] for other in standing if is_chip or distance(other) < distance(thing)]
        hidden = 1 - overlap(outline, frame) + sum(overlap(outline, shape) for shape in in_front)
        if hidden > (0.08 if is_chip else 0.4):
            return False
    return True


def random_clutter(random: Random, setting: Setting, spare_robots: Sequence[Color] = ()) -> list[Thing]:
    """Loose chips, boxes, the sand timer and robots out of play, none of them hiding the board."""

    def beside(clearance: float) -> tuple[float, float]:
        along, out = random.uniform(-2, 18), 0.5 + clearance + random.expovariate(0.7)
        return random.choice(((along, -out), (along, 16 + out), (-out, along), (16 + out, along)))

    things: list[Thing] = []
    for _ in range(random.choice((0, 0, 1, 2))):
        half, thickness = random.uniform(1.5, 4.5), random.choice((0.02, 0.3, 1.5))
        grey = random.choice((30, 120, 225))
        blue, green, red = (grey + random.uniform(-25, 25) for _ in range(3))
        color = blue, green, red
        things.append(Clutter(*beside(half * 1.3), random.uniform(0, math.tau), half, thickness, color))
    x, y = beside(1.5)
    for _ in range(random.choice((0, 4, 9))):
        things.append(Disc(None, random.gauss(x, 0.7), random.gauss(y, 0.7), 0, random.uniform(0, math.tau)))
    for chip in random.sample(CHIPS, random.choice((0, 1, 3))):
        things.append(Disc(chip, *beside(0.5), 0, random.uniform(0, math.tau)))
    if random.random() < 0.3:
        things.append(SandTimer(*beside(0.6)))
    things += [Robot(color, *beside(0.5)) for color in spare_robots]
    board = cv2.convexHull(setting.view.project(oblong(-0.35, -0.35, 16.35, 16.35)).astype(np.float32))[:, 0]
    return [thing for thing in things if overlap(board, silhouette(thing, setting.look, setting.view)) == 0]
