"""Turned solids in perspective, and their shadows: robots and the sand timer."""

from __future__ import annotations

import math
from typing import NamedTuple

import cv2
import numpy as np

from simulation.drawing import FRACTION_BITS, Box, Sprite, fixed_point, ring
from simulation.look import Bgr, Look
from simulation.room import Room
from simulation.viewpoint import Viewpoint

_SECTORS = 18
_AROUND = ring(1, _SECTORS)
_BETWEEN = ring(1, _SECTORS, -math.pi / 2 + math.pi / _SECTORS)
_FINE = 2


class Solid(NamedTuple):
    facets: np.ndarray
    """[band, sector, corner, xyz]"""
    normals: np.ndarray
    """[band, sector, xyz]"""

    @classmethod
    def turned(
        cls, profile: np.ndarray, foot: tuple[float, ...], lean: float = 0, towards: float = 0
    ) -> Solid:
        """Spin (height, radius) pairs round an axis that leans this far from upright, resting at `foot`."""
        heights, radii = profile.T
        points = np.empty((len(profile), _SECTORS, 3))
        points[..., :2], points[..., 2] = radii[:, None, None] * _AROUND, heights[:, None]
        steps = np.diff(profile, axis=0)
        steps /= np.hypot(*steps.T)[:, None]
        normals = np.empty((len(steps), _SECTORS, 3))
        normals[..., :2], normals[..., 2] = steps[:, :1, None] * _BETWEEN, -steps[:, 1:]
        if lean:
            tipping = cv2.Rodrigues(np.array([-math.sin(towards), math.cos(towards), 0]) * lean)[0].T
            points, normals = points @ tipping, normals @ tipping
            points[..., 2] -= points[..., 2].min()
        points += foot
        following = np.roll(points, -1, axis=1)
        return cls(np.stack([points[:-1], following[:-1], following[1:], points[1:]], axis=2), normals)

    @property
    def points(self) -> np.ndarray:
        return self.facets[:, :, 3].reshape(-1, 3)


def _towards_camera(solid: Solid, view: Viewpoint) -> np.ndarray:
    line = view.position - solid.facets[len(solid.facets) // 2, 0, 0]
    return line / np.linalg.norm(line)


def plastic(solid: Solid, color: Bgr | np.ndarray, gloss: float, room: Room, view: Viewpoint) -> np.ndarray:
    """The colour of each facet."""
    halfway = _towards_camera(solid, view) + room.lamp
    shine = np.maximum(solid.normals @ (halfway / np.linalg.norm(halfway)), 0) ** 24
    lit = 0.6 + 0.12 * solid.normals[..., 2] + 0.42 * np.maximum(solid.normals @ room.lamp, 0)
    return lit[..., None] * color + (shine * gloss * 170)[..., None]


def chrome(solid: Solid, look: Look, room: Room, view: Viewpoint) -> np.ndarray:
    """The colour of each facet of a silver robot, which mirrors the board below and the room above."""
    eye = _towards_camera(solid, view)
    mirrored = 2 * (solid.normals @ eye)[..., None] * solid.normals - eye
    walls = 125 + 60 * np.sin(3 * np.arctan2(mirrored[..., 1], mirrored[..., 0]) + room.seed % 7)
    board = np.clip(-mirrored[..., 2:] * 2.5 - 0.3, 0, 1)
    seen = walls[..., None] * (1 - board) + np.array(look.floor) * 0.8 * board
    return 0.6 * seen + 0.4 * plastic(solid, (175, 172, 170), 2.0, room, view)


def draw_solid(solid: Solid, colors: np.ndarray, view: Viewpoint, opacity: np.ndarray | float = 1) -> Sprite:
    offsets = view.position - solid.facets.mean(axis=2)
    facing = (offsets * solid.normals).sum(axis=-1) > 0
    far_first = np.argsort(-(offsets[facing] ** 2).sum(axis=-1))
    pixels = view.project(solid.facets[facing][far_first])
    box = Box.around(pixels.reshape(-1, 2), 2)
    paints = np.concatenate([np.minimum(colors, 255), np.full_like(colors[..., :1], 255)], axis=-1) * opacity
    fine = np.zeros((box.size[1] * _FINE, box.size[0] * _FINE, 4), np.uint8)
    corners = fixed_point((pixels - box[:2] + 0.5) * _FINE - 0.5)
    for facet, paint in zip(corners, paints[facing][far_first].tolist(), strict=True):
        cv2.fillConvexPoly(fine, facet, paint, cv2.LINE_8, FRACTION_BITS)
    return Sprite.from_bgra(box, cv2.resize(cv2.blur(fine, (3, 3)), box.size, interpolation=cv2.INTER_AREA))


def cast_down(points: np.ndarray, room: Room) -> np.ndarray:
    """Where the lamp throws these points on the table."""
    return points[..., :2] - points[..., 2:] * (np.array(room.lamp[:2]) / room.lamp[2])


def draw_shadow(points: np.ndarray, room: Room, view: Viewpoint, softness: float = 0.16) -> Sprite:
    """The shadow of a convex thing."""
    pixels = view.project(cast_down(points, room))
    spread = 2 * round(softness * float(view.scale_at(points[0])) / 2) + 1
    box = Box.around(pixels, spread)
    keep = np.full(box.size[::-1], 255, np.uint8)
    hull = cv2.convexHull(fixed_point(pixels - box[:2]))
    cv2.fillConvexPoly(keep, hull, 255 * (1 - room.shadow), cv2.LINE_8, FRACTION_BITS)
    keep = cv2.blur(cv2.blur(keep, (spread, spread)), (spread, spread))
    return Sprite(box, cv2.cvtColor(keep, cv2.COLOR_GRAY2BGR))
