"""How the panel is wired, and how it should sound."""

from dataclasses import dataclass
from enum import StrEnum

SPI_PINS = (7, 8, 9, 10, 11)
"""The kernel takes all of these once SPI is on, though the ring listens only to GPIO 10."""


@dataclass(frozen=True)
class Pins:
    """GPIO (BCM) numbers. None or an empty tuple leaves a part out."""

    button: int | None = 17
    seats: tuple[int, ...] = ()
    """One more button for each seat, from seat 1 on."""
    buzzer: int | None = 18
    status_led: int | None = 27
    bar: tuple[int, ...] = (22, 23, 24, 25, 12, 13, 16, 26, 20, 21)
    """The first is the last to go out."""
    ring_pixels: int = 0
    ring_brightness: int = 15
    """In per cent."""


class BuzzerKind(StrEnum):
    PASSIVE = "passive"
    ACTIVE = "active"


class Volume(StrEnum):
    NORMAL = "normal"
    QUIET = "quiet"
    OFF = "off"


@dataclass(frozen=True)
class SoundOptions:
    buzzer: BuzzerKind = BuzzerKind.PASSIVE
    inverted: bool = False
    """For buzzer modules that sound while their pin is low."""
    volume: Volume = Volume.NORMAL
    speech: bool = False
