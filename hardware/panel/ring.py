"""A WS2812 ring on the SPI data pin, GPIO 10: the one way to drive it that works on a Pi 5 and without root.

Each of its bits is one SPI byte, high for a quarter or for five eighths of it. A whole byte, because the Pi
pauses between bytes: the pause then only stretches a low, which the LEDs do not mind.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hardware.errors import HardwareError
from hardware.panel.lights import BLACK, Colour

DEVICE = Path("/dev/spidev0.0")
HERTZ = 6_400_000
ZERO, ONE = 0b11000000, 0b11111000  # High for 0.31 and 0.78 µs of 1.25.
LATCH = bytes(250)  # Newer LEDs take a new picture only after 280 µs of low.
MOST_PIXELS = 144  # The kernel sends at most 4096 bytes without a break.

_BYTES = [bytes(ONE if value >> bit & 1 else ZERO for bit in range(7, -1, -1)) for value in range(256)]


def encode(pixels: Sequence[Colour], brightness: int) -> bytes:
    levels = (level for red, green, blue in pixels for level in (green, red, blue))
    return LATCH + b"".join(_BYTES[-(-level * brightness // 100)] for level in levels) + LATCH


class Ring:
    def __init__(self, size: int, brightness: int) -> None:
        if not DEVICE.exists():
            raise HardwareError("spi_off", "SPI is off. Run `sudo raspi-config nonint do_spi 0` and reboot.")
        from spidev import SpiDev

        self.size, self._brightness = size, brightness
        self._bus: Any = SpiDev()
        self._bus.open(0, 0)
        self._bus.mode, self._bus.max_speed_hz = 0, HERTZ

    def set(self, pixels: Sequence[Colour]) -> None:
        self._bus.writebytes2(encode(pixels, self._brightness))

    def close(self) -> None:
        try:
            self.set([BLACK] * self.size)
        finally:
            self._bus.close()
