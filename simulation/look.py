"""The colours and proportions of one box of the game. Colours are BGR, as under white light."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random

from engine.pieces import Color

Bgr = tuple[float, float, float]

_INKS: Mapping[Color, Bgr] = {
    Color.RED: (55, 45, 215),
    Color.GREEN: (55, 150, 85),
    Color.BLUE: (145, 75, 40),
    Color.YELLOW: (45, 178, 245),
    Color.BLACK: (48, 46, 46),
}
_PLASTICS: Mapping[Color, Bgr] = {
    Color.RED: (40, 28, 205),
    Color.GREEN: (45, 170, 60),
    Color.BLUE: (155, 58, 22),
    Color.YELLOW: (20, 162, 245),
    Color.BLACK: (36, 34, 34),
}


def mixed(one: Bgr, other: Bgr, share: float) -> Bgr:
    """`one`, with this share of `other`."""
    blue, green, red = (a + (b - a) * share for a, b in zip(one, other, strict=True))
    return blue, green, red


def dimmed(color: Bgr, factor: float) -> Bgr:
    blue, green, red = (min(255.0, channel * factor) for channel in color)
    return blue, green, red


def varied(random: Random, color: Bgr, brightness: float, hue: float) -> Bgr:
    """The colour times up to 1 ± `brightness`, with each channel off by up to `hue` levels."""
    factor = random.uniform(1 - brightness, 1 + brightness)
    blue, green, red = (min(255.0, max(0.0, c * factor + random.uniform(-hue, hue))) for c in color)
    return blue, green, red


@dataclass(frozen=True)
class Look:
    """The defaults are a typical box. Lengths are in cells."""

    floor: Bgr = (190, 203, 220)
    panel: Bgr = (208, 214, 222)
    stripe: Bgr = (130, 205, 238)
    grid: Bgr = (60, 68, 84)
    wall: Bgr = (78, 76, 80)
    plate: Bgr = (64, 62, 62)
    inks: Mapping[Color, Bgr] = field(default_factory=lambda: _INKS)
    """Of targets, chips, barriers and markers."""
    plastics: Mapping[Color, Bgr] = field(default_factory=lambda: _PLASTICS)
    """Of robots."""
    silver: bool = False
    """Whether the fifth robot is silver rather than black."""
    grid_width: float = 0.035
    wall_width: float = 0.25
    border_width: float = 0.22
    symbol_scale: float = 1.0
    outline_width: float = 0.014
    robot_height: float = 1.4
    robot_width: float = 0.78
    gloss: float = 0.35
    seed: int = 0
    """Decides the small marks in the print."""


def random_look(random: Random) -> Look:
    """A box as another print run and another camera's colour processing would show it."""
    typical = Look()
    floor = varied(random, mixed((170, 190, 222), (208, 212, 216), random.random()), 0.04, 3)
    panel = mixed(floor, (220, 223, 226), random.uniform(0.35, 0.8))
    fading = random.uniform(0, 0.16)
    inks = {color: mixed(varied(random, ink, 0.14, 14), panel, fading) for color, ink in _INKS.items()}
    return Look(
        floor=floor,
        panel=panel,
        stripe=mixed(varied(random, (110, 202, 244), 0.03, 8), panel, random.uniform(0, 0.6)),
        grid=mixed(varied(random, (40, 48, 66), 0.3, 8), floor, random.uniform(0, 0.35)),
        wall=varied(random, typical.wall, 0.3, 6),
        plate=varied(random, typical.plate, 0.35, 4),
        inks=inks,
        plastics={color: varied(random, plastic, 0.18, 15) for color, plastic in _PLASTICS.items()},
        silver=random.random() < 0.5,
        grid_width=random.uniform(0.025, 0.045),
        wall_width=random.uniform(0.22, 0.28),
        border_width=random.uniform(0.19, 0.26),
        symbol_scale=random.uniform(0.93, 1.06),
        outline_width=random.uniform(0.008, 0.02),
        robot_height=random.uniform(1.32, 1.48),
        robot_width=random.uniform(0.72, 0.82),
        gloss=random.uniform(0.1, 0.55),
        seed=random.getrandbits(32),
    )
