"""What surrounds the game: the table's surface, the light, and the camera's faults."""

from __future__ import annotations

import math
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from simulation.drawing import rotation, smooth_noise
from simulation.look import Bgr, mixed, varied
from simulation.viewpoint import Viewpoint

SURFACES = ("wood", "cloth", "plain", "checked", "stone")
UNIT_GAIN = 128
"""The value in a light map that leaves a colour as it is."""

_SURFACE_PIXELS = 12
_NOISE_ROWS, _NOISE_COLUMNS = 211, 307  # Of the patch of noise that is tiled.
_WOODS: tuple[Bgr, ...] = ((125, 170, 205), (55, 105, 165), (35, 48, 72), (105, 112, 120), (30, 85, 175))
_CLOTHS: tuple[Bgr, ...] = ((45, 38, 150), (60, 105, 40), (120, 65, 35), (60, 180, 215), (35, 33, 33))
_PLAINS: tuple[Bgr, ...] = ((228, 228, 228), (185, 200, 215), (28, 28, 30), (140, 140, 140))
_LAMPS: tuple[Bgr, ...] = ((0.55, 0.8, 1.08), (1.1, 0.98, 0.82), (0.92, 0.86, 1.05), (0.8, 1.0, 0.95))


@dataclass(frozen=True)
class Room:
    """The defaults are a wooden table under an even, white light."""

    surface: str = "wood"
    surface_color: Bgr = (95, 140, 185)
    light: Bgr = (1.0, 1.0, 1.0)
    """Exposure and colour cast, as a factor per channel."""
    unevenness: float = 0.1
    lamp: tuple[float, float, float] = (-0.35, -0.25, 0.9)
    """The direction towards it."""
    shadow: float = 0.3
    """The share of light that a piece or a hand keeps off the board."""
    shade: float = 0.0
    """The same, for a broad shadow with an edge across the board."""
    glare: float = 0.0
    glare_at: tuple[float, float] = (4.0, 4.0)
    glare_radius: float = 3.0
    blur: float = 0.6
    """In pixels."""
    noise: float = 1.5
    seed: int = 0

    def glare_on(self, points: np.ndarray) -> np.ndarray:
        """The share of white that the glare mixes into points of the board."""
        return self.glare * np.exp(-((points - self.glare_at) ** 2).sum(axis=-1) / (2 * self.glare_radius**2))


def random_room(random: Random) -> Room:
    surface = random.choices(SURFACES, (5, 2, 2, 1, 1))[0]
    colors = {"wood": _WOODS, "cloth": _CLOTHS, "checked": _CLOTHS}.get(surface, _PLAINS)
    cast = mixed((1, 1, 1), random.choice(_LAMPS), random.random() ** 1.5)
    exposure = random.uniform(0.45, 0.75) if random.random() < 0.2 else random.uniform(0.8, 1.08)
    bearing, slant = random.uniform(0, math.tau), random.uniform(0.1, 0.85)
    return Room(
        surface=surface,
        surface_color=varied(random, random.choice(colors), 0.12, 6),
        light=mixed((0, 0, 0), cast, exposure),
        unevenness=random.uniform(0.03, 0.3),
        lamp=(math.cos(bearing) * math.sin(slant), math.sin(bearing) * math.sin(slant), math.cos(slant)),
        shadow=random.uniform(0.12, 0.45),
        shade=random.uniform(0.15, 0.42) if random.random() < 0.3 else 0,
        glare=random.uniform(0.15, 0.55) if random.random() < 0.4 else 0,
        glare_at=(random.uniform(0, 16), random.uniform(0, 16)),
        glare_radius=random.uniform(1.5, 4.5),
        blur=random.uniform(0.4, 1.15),
        noise=random.uniform(0.8, 3.0) / math.sqrt(exposure),
        seed=random.getrandbits(32),
    )


def draw_surface(room: Room, view: Viewpoint) -> np.ndarray:
    """The bare table, as this camera sees it."""
    generator, size = np.random.default_rng(room.seed), (384, 384)
    layers = {
        "wood": ((4, 40, 0.06), (14, 220, 0.05)),
        "stone": ((9, 9, 0.06), (60, 60, 0.05), (200, 200, 0.04)),
        "plain": ((5, 5, 0.015),),
    }.get(room.surface, ((7, 5, 0.035), (300, 300, 0.04)))
    grain = 1 + np.sum(
        [smooth_noise(generator, size[0], columns, rows) * depth for columns, rows, depth in layers], axis=0
    )
    if room.surface == "wood" and generator.random() < 0.4:
        grain[:: generator.integers(40, 90)] *= 0.55
    texture = grain[..., None] * np.array(room.surface_color, np.float32)
    if room.surface == "checked":
        bands = (np.arange(size[0]) // generator.choice((8, 16, 24, 32)) % 2).astype(np.float32)
        texture += (225 - texture) * (bands[:, None, None] + bands[None, :, None]) / 2
    matrix = rotation(generator.uniform(0, math.tau)) * _SURFACE_PIXELS
    places = view.texture_map(view.frame, matrix, (192, 192))
    texture = np.clip(texture, 0, 255).astype(np.uint8)
    return cv2.remap(texture, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)


def light_map(room: Room, size: tuple[int, int]) -> np.ndarray:
    """The light on each pixel, in `UNIT_GAIN`s: its colour, slope, vignette and broad shadow."""
    generator, coarse = np.random.default_rng(room.seed + 1), (128, 96)
    spots = np.dstack(np.meshgrid(*(np.linspace(-1, 1, n) for n in coarse)))
    slope, edge = (spots @ rotation(generator.uniform(0, math.tau))[0] for _ in range(2))
    gain = 1 + room.unevenness * (0.7 * slope - 0.6 * (spots**2).sum(axis=-1))
    edge += 0.08 * cv2.resize(smooth_noise(generator, coarse[0], 4), coarse) - generator.uniform(-0.2, 0.5)
    shaded = room.shade * np.clip(edge / generator.uniform(0.04, 0.4), 0, 1)
    # A shadow is lit by the rest of the room, which has another colour.
    gains = gain[..., None] * (1 - shaded[..., None] * generator.uniform(0.85, 1.15, 3)) * room.light
    return cv2.resize(np.clip(gains * UNIT_GAIN, 0, 255).astype(np.uint8), size)


class Noise:
    """Sensor noise, made once and laid on each frame from another starting point."""

    def __init__(self, room: Room, size: tuple[int, int]) -> None:
        self._width, self._height = size
        self.offset = math.ceil(3 * room.noise)
        """The noise's mean, to be taken off the picture first: adding unsigned bytes is much the fastest."""
        generator = np.random.default_rng(room.seed + 2)
        patch = generator.standard_normal((_NOISE_ROWS, _NOISE_COLUMNS, 1), np.float32) * 0.85
        patch = patch + generator.standard_normal((_NOISE_ROWS, _NOISE_COLUMNS, 3), np.float32) * 0.5
        patch = cv2.GaussianBlur(patch, (3, 3), 0.5) * 1.55 * room.noise + self.offset + 0.5
        repeats = (size[1] // _NOISE_ROWS + 2, size[0] // _NOISE_COLUMNS + 2, 1)
        self._field = np.tile(np.clip(patch, 0, 255).astype(np.uint8), repeats)

    def draw(self, random: Random) -> np.ndarray:
        top, left = random.randrange(_NOISE_ROWS), random.randrange(_NOISE_COLUMNS)
        return self._field[top : top + self._height, left : left + self._width]
