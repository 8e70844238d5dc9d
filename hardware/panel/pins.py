"""gpiozero's pin factory: the only layer that differs between a Pi, the demo and the tests."""

import os
import tempfile
import time
from collections import deque
from collections.abc import Callable
from contextlib import chdir, nullcontext, suppress
from pathlib import Path
from typing import Any, NamedTuple

from gpiozero import Factory
from gpiozero.pins.mock import MockFactory, MockPWMPin

DEVICES = Path("/dev")
_HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")


class PinChange(NamedTuple):
    time: float
    level: float
    """From 0 to 1; between them, a duty cycle."""
    hertz: float | None


def real_pins() -> Factory:
    """Use lgpio, the only back end that works on a Pi 5. Raises whatever that raises."""
    # On import it makes a pipe in the working directory.
    with nullcontext() if os.access(".", os.W_OK) else chdir(tempfile.mkdtemp(prefix="referee-")):
        import lgpio
        from gpiozero.pins.lgpio import LGPIOFactory

    return LGPIOFactory(chip=_header_chip(lgpio))


def _header_chip(lgpio: Any) -> int | None:
    """gpiozero assumes chip 0 or 4, but the Pi 5's has moved between kernels. Its label has not."""
    for device in sorted(DEVICES.glob("gpiochip[0-9]*")):
        number = int(device.name.removeprefix("gpiochip"))
        with suppress(lgpio.error):
            handle = lgpio.gpiochip_open(number)
            try:
                if lgpio.gpio_get_chip_info(handle)[3].startswith(_HEADER_LABELS):
                    return number
            finally:
                lgpio.gpiochip_close(handle)
    return None


def mock_pins(clock: Callable[[], float] = time.monotonic) -> Factory:
    """Pins with nothing behind them.

    `.pin(17).drive_low()` presses a button and `.drive_high()` lets it go; `.pin(18).changes` holds that
    pin's last thousand `PinChange`s.
    """

    class RecordingPin(MockPWMPin):
        def __init__(self, factory: Factory, info: Any) -> None:
            self.changes: deque[PinChange] = deque(maxlen=1000)
            super().__init__(factory, info)

        def _change_state(self, value: float) -> bool:
            changed: bool = super()._change_state(value)
            if changed:
                self.changes.append(PinChange(clock(), float(value), self._frequency))
                del self.states[:-1]  # gpiozero's own record would grow all evening.
            return changed

    return MockFactory(pin_class=RecordingPin)
