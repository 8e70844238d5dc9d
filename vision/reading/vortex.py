"""Tells the vortex chip from the printed vortex under it, which is the same picture.

On every printed face the swirl has its eye in the middle of the cell, and its red arm pointing one way.
A chip lies as it happened to fall. Compression moves colours but hardly brightness, so a turn of the red arm
is believed only if the swirl's brightest arm has turned with it.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from engine.pieces import Cell
from vision.reading.flat import MARGIN, PIXELS_PER_CELL, FlatBoard
from vision.reading.sections import quarter_of

# In cells, and clockwise from the east as the face lies in the north-west.
_ARM_RADII = np.linspace(0.22, 0.32, 7)
_ARM_ANGLES = np.radians(np.linspace(-99, -134, 7))
_BRIGHT_RADII = np.linspace(0.18, 0.26, 5)
_BRIGHT_ANGLES = np.radians(np.linspace(-30, -110, 5))
_EYE = 0.04  # Cells: the radius of the dark middle.
_IRIS = 0.15  # Cells: the radius of the warm ring round it.

# Degrees. On real photographs the print is measured within 13 of where it should be.
_TURNED = 20.0
_TURN_ERROR = 2.0  # Degrees.
_SAME_TURN = 30.0  # Degrees between the turns of the two arms.
_SHARP = 0.85  # The focus of a clear picture.
_SMEARED_TURN = 150.0  # Degrees of error for a whole unit less of focus.
_FAINT = 3.0  # Levels of its colour below which an arm is lost.
_PLAIN = 10.0  # Levels of red below which it only hints.
_WHOLE_IRIS = 0.7  # The share of the ring that must show.
DOUBTFUL_CHANCE = 0.4
"""A chance that is a doubt, but never the answer."""

_AROUND = np.exp(2j * np.pi * np.arange(32) / 32)
_STEPS = np.linspace(-0.1, 0.1, 17)
_SHIFTS = (_STEPS + 1j * _STEPS[:, None]).ravel()


class VortexSeen(NamedTuple):
    """Measurements of the swirl on the vortex's cell."""

    turn: float
    """Degrees from the way that it is printed."""
    strength: float
    iris: float
    """The share of the warm ring round the eye that shows. A thing over the rest may hide some of the arm."""
    focus: float
    """1 if all that is red lies along the arm. A picture whose colours are smeared also misplaces the arm."""
    blue: float
    """Levels, of the thin blue arm. Compression that is coarse enough to lose it also moves the red one."""
    bright_turn: float
    """The same as `turn`, but of the brightest arm, whatever its colour."""

    @property
    def chance_of_chip(self) -> float:
        chance = 1 / (1 + math.exp((_TURNED - abs(self.turn)) / _TURN_ERROR))
        smear = _SMEARED_TURN * max(0.0, _SHARP - self.focus)
        is_clear = self.strength >= _PLAIN and self.iris >= _WHOLE_IRIS and self.blue >= _FAINT
        arms_agree = abs((self.turn - self.bright_turn + 180) % 360 - 180) < _SAME_TURN
        both_turned = abs(self.turn) > _TURNED + smear and abs(self.bright_turn) > _TURNED
        is_plain = is_clear and arms_agree and both_turned
        return 0.0 if self.strength < _FAINT else min(chance, 0.98 if is_plain else DOUBTFUL_CHANCE)


def measure_vortex(flat: FlatBoard, cell: Cell, near: np.ndarray) -> VortexSeen:
    """The swirl on this cell, whose eye is close to `near`."""
    places = complex(*near) + _SHIFTS
    iris, eye = (np.sqrt(_sample(flat, places[:, None] + r * _AROUND)[..., 2]) for r in (_IRIS, _EYE))
    middle = places[(iris.mean(1) - eye.mean(1)).argmax()]
    blue, green, red = cv2.split(_sample(flat, middle + _ARM_RADII[:, None] * _AROUND))
    # Not orange, which a camera's tone curve spreads or shrinks.
    redness = np.maximum(red - green - np.maximum(green - blue, 0), 0) ** 2
    arm = _against_print(redness, _ARM_ANGLES, cell)
    grey = cv2.cvtColor(_sample(flat, middle + _BRIGHT_RADII[:, None] * _AROUND), cv2.COLOR_BGR2GRAY)
    ring = _sample(flat, middle + _IRIS * _AROUND[None])
    warm = ring[..., 2] > 1.1 * ring[..., 0]
    return VortexSeen(
        float(np.angle(arm, deg=True)),
        float(abs(arm)) ** 0.5,
        float(warm.mean()),
        float(abs(arm) / (redness.mean() + 1)),
        float(np.percentile(blue - np.maximum(red, green), 95)),
        float(np.angle(_against_print(grey, _BRIGHT_ANGLES, cell), deg=True)),
    )


def _against_print(rings: np.ndarray, printed_angles: np.ndarray, cell: Cell) -> complex:
    """An arm that is sampled in these rings: its angle is the turn from the print, its size the strength."""
    printed = np.exp(1j * printed_angles) * 1j ** quarter_of(cell)
    return complex((rings * _AROUND / printed[:, None]).mean())


def _sample(flat: FlatBoard, places: np.ndarray) -> np.ndarray:
    x, y = (((n + MARGIN) * PIXELS_PER_CELL - 0.5).astype(np.float32) for n in (places.real, places.imag))
    return cv2.remap(flat.image, x, y, cv2.INTER_LINEAR).astype(np.float32)
