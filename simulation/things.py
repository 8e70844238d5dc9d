"""The things on the table, and how each is drawn. Places are in cells, as the board lies."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from random import Random

import cv2
import numpy as np

from engine.pieces import Chip, Color
from simulation.drawing import FRACTION_BITS, Box, Pen, Sprite, fixed_point, oblong, ring, rotation
from simulation.look import Bgr, Look, dimmed, mixed
from simulation.room import Room
from simulation.solids import Solid, chrome, draw_shadow, draw_solid, plastic
from simulation.symbols import CHIP_RADIUS, MARKER_HALF, chip_tile, marker_tile
from simulation.viewpoint import Viewpoint

CARD = 0.07
"""The thickness of chips, markers and the centre plate."""

# Height and radius, for a robot 1 tall and 1 wide: a foot, a belly, a collar and a pointed head.
_BULLET = np.array([
    (0, 0), (0, 0.4), (0.06, 0.41), (0.1, 0.36), (0.19, 0.46), (0.32, 0.5), (0.44, 0.48), (0.55, 0.41),
    (0.575, 0.36), (0.6, 0.4), (0.72, 0.35), (0.83, 0.27), (0.93, 0.16), (0.985, 0.07), (1, 0),
])  # fmt: skip
# Height and radius, in cells.
_TIMER = np.array([
    (0, 0), (0, 0.42), (0.3, 0.42), (0.3, 0.34), (0.8, 0.33), (1.45, 0.07), (2.1, 0.33), (2.6, 0.34),
    (2.6, 0.42), (2.9, 0.42), (2.9, 0),
])  # fmt: skip


@dataclass(frozen=True)
class Robot:
    color: Color
    x: float
    y: float
    height: float = 0.0
    lean: float = 0.0
    """From upright: a right angle once it is knocked over."""
    towards: float = 0.0
    blur: tuple[float, float] = (0.0, 0.0)
    """How far it moves during the exposure."""


@dataclass(frozen=True)
class Marker:
    color: Color
    x: float
    y: float
    height: float = 0.0
    angle: float = 0.0


@dataclass(frozen=True)
class Disc:
    """A chip; None lies face down."""

    chip: Chip | None
    x: float
    y: float
    height: float = 0.0
    angle: float = 0.0


@dataclass(frozen=True)
class Plate:
    x: float = 8.0
    y: float = 8.0
    height: float = 0.0
    angle: float = 0.0
    half: float = 1.0


@dataclass(frozen=True)
class SandTimer:
    x: float
    y: float
    height: float = 0.0
    caps: Bgr = (40, 36, 36)


@dataclass(frozen=True)
class Clutter:
    """A box, a leaflet or a phone."""

    x: float
    y: float
    angle: float
    half: float
    thickness: float
    color: Bgr
    height: float = 0.0


Standing = Robot | SandTimer
Lying = Marker | Disc | Plate | Clutter
Thing = Standing | Lying


@dataclass
class Drawn:
    body: Sprite
    shadow: Sprite

    @cached_property
    def box(self) -> Box:
        return self.body.box.joined(self.shadow.box)


def _solid(thing: Standing, look: Look) -> Solid:
    foot = (thing.x, thing.y, thing.height)
    if isinstance(thing, SandTimer):
        return Solid.turned(_TIMER, foot)
    return Solid.turned(_BULLET * (look.robot_height, look.robot_width), foot, thing.lean, thing.towards)


def _prism(thing: Lying) -> np.ndarray:
    """The outline at the bottom and at the top."""
    if isinstance(thing, Disc):
        outline = ring(CHIP_RADIUS, 16)
    else:
        outline = oblong(-1, -1, 1, 1) * (MARKER_HALF if isinstance(thing, Marker) else thing.half)
    outline = outline @ rotation(thing.angle) + (thing.x, thing.y)
    top = thing.height + (thing.thickness if isinstance(thing, Clutter) else CARD)
    return np.array([np.insert(outline, 2, level, axis=1) for level in (thing.height, top)])


def silhouette(thing: Thing, look: Look, view: Viewpoint) -> np.ndarray:
    """The convex outline of a thing in the picture."""
    points = _solid(thing, look).points if isinstance(thing, Standing) else _prism(thing)
    return cv2.convexHull(view.project(points.reshape(-1, 3)).astype(np.float32))[:, 0]


def _cover(thing: Clutter) -> np.ndarray:
    random = Random(str(thing))
    pen = Pen(np.full((128, 128, 4), (*thing.color, 255), np.uint8), 128)
    for _ in range(random.randrange(14)):
        patch = oblong(0, 0, random.uniform(0.05, 0.5), random.uniform(0.01, 0.2))
        ink = (random.uniform(0, 255), random.uniform(0, 255), random.uniform(0, 255))
        pen.at(random.uniform(0.05, 0.6), random.uniform(0.05, 0.8)).fill(patch, ink)
    return pen.image


def _top(thing: Lying, look: Look) -> tuple[np.ndarray, float, Bgr]:
    """The print on top, half its width in cells, and the colour of the sides."""
    if isinstance(thing, Marker):
        return marker_tile(thing.color, look), 0.5, mixed(look.inks[thing.color], (150, 155, 160), 0.6)
    if isinstance(thing, Disc):
        return chip_tile(thing.chip, look), 0.5, (70, 72, 76)
    if isinstance(thing, Plate):
        return np.full((64, 64, 4), (*look.plate, 255), np.uint8), thing.half, dimmed(look.plate, 0.6)
    return _cover(thing), thing.half, dimmed(thing.color, 0.6)


def _draw_flat(thing: Lying, look: Look, room: Room, view: Viewpoint) -> Drawn:
    prism = _prism(thing)
    tile, half, side = _top(thing, look)
    pixels = view.project(prism.reshape(-1, 3))
    box = Box.around(pixels, 2).within(view.frame.grown(64))
    if box.empty:
        box = Box(-2, -2, -1, -1)  # Out of sight, but OpenCV needs a pixel to draw on.
    body = np.zeros((*box.size[::-1], 4), np.uint8)
    hull = cv2.convexHull(fixed_point((pixels - pixels.mean(axis=0)) * 0.96 + pixels.mean(axis=0) - box[:2]))
    cv2.fillConvexPoly(body, hull, (*side, 255), cv2.LINE_8, FRACTION_BITS)
    square = oblong(-half, -half, half, half) @ rotation(thing.angle) + (thing.x, thing.y)
    corners = view.project(np.insert(square, 2, prism[1, 0, 2], axis=1)) - box[:2]
    size = int(np.clip(1.4 * np.hypot(*(corners[2] - corners[0])) / 2**0.5, 8, len(tile)))
    tile = cv2.resize(tile, (size, size), interpolation=cv2.INTER_AREA)
    own = oblong(0, 0, size, size) - 0.5
    matrix = cv2.getPerspectiveTransform(own.astype(np.float32), corners.astype(np.float32))
    top = cv2.warpPerspective(tile, matrix, box.size)
    Sprite(box, cv2.merge([255 - top[..., 3]] * 4), top).lay_on(body, box)
    glare = 0.7 * float(room.glare_on(np.array([thing.x, thing.y])))
    body = cv2.addWeighted(body, 1 - glare, cv2.merge([body[..., 3].copy()] * 4), glare, 0)
    shadow = draw_shadow(prism.reshape(-1, 3), room, view, softness=0.06)
    return Drawn(Sprite.from_bgra(box, body), shadow)


def draw_thing(thing: Thing, look: Look, room: Room, view: Viewpoint) -> Drawn:
    if not isinstance(thing, Standing):
        return _draw_flat(thing, look, room, view)
    solid = _solid(thing, look)
    opacity: np.ndarray | float = 1
    if isinstance(thing, SandTimer):
        bands = np.array([thing.caps] * 3 + [(215, 225, 232)] * 4 + [thing.caps] * 3)
        colors = plastic(solid, bands[:, None], 0.6, room, view)
        opacity = np.array([1, 1, 1, 0.95, 0.6, 0.4, 0.4, 1, 1, 1])[:, None, None]
    elif thing.color is Color.BLACK and look.silver:
        colors = chrome(solid, look, room, view)
    else:
        colors = plastic(solid, look.plastics[thing.color], look.gloss, room, view)
    body, shadow = draw_solid(solid, colors, view, opacity), draw_shadow(solid.points, room, view)
    if isinstance(thing, Robot) and any(thing.blur):
        here, there = view.project(np.add([(0, 0), thing.blur], (thing.x, thing.y)))
        body, shadow = body.blurred(*(there - here)), shadow.blurred(*(there - here))
    return Drawn(body, shadow)
