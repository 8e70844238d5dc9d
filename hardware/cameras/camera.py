"""What every camera offers, real or simulated."""

import math
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from hardware.errors import HardwareError

Image = NDArray[np.uint8]

NO_CAMERA = "No camera is attached."


@dataclass(frozen=True, eq=False)
class Frame:
    image: Image
    """Blue, green, red. It belongs to whoever took the frame."""
    time: float
    """When it was captured, by `time.monotonic()`."""


def capture_time(stamp: float, now: float) -> float:
    """Trust a driver's time stamp only where it is plainly on our clock."""
    return stamp if now - 1 < stamp <= now else now


class FrameThinner:
    """Chooses which frames to keep, so that on average no more than `rate` pass in a second."""

    def __init__(self, rate: float) -> None:
        self._interval = 1 / rate
        self._due = -math.inf

    def keeps(self, time: float) -> bool:
        # A frame may be a little early, or jitter would halve a rate that is just right.
        if time < self._due - self._interval / 4:
            return False
        self._due = max(self._due + self._interval, time + self._interval / 2)
        return True


class CameraState(StrEnum):
    STARTING = "starting"
    LIVE = "live"
    ABSENT = "absent"
    BUSY = "busy"
    FROZEN = "frozen"
    UNPLUGGED = "unplugged"
    FAILED = "failed"
    """Any other cause, such as a missing permission or library."""


@dataclass(frozen=True)
class CameraStatus:
    state: CameraState
    detail: str = ""
    """In English, for the log and `referee doctor`: the camera's name, or what went wrong."""
    is_guess: bool = False
    """Until the first try at opening the camera has ended."""
    is_dim: bool = False
    """Whether there is so little light that the exposure is long enough to blur a moving robot."""


class CameraError(HardwareError):
    def __init__(self, state: CameraState, message: str) -> None:
        super().__init__(state, message)
        self.status = CameraStatus(state, message)


@dataclass(frozen=True)
class CameraOptions:
    resolution: int = 960
    """Pixels on the picture's shorter side. The longer follows from the sensor's full view."""
    frame_rate: int = 30
    mains_hertz: int | None = None
    """Lamps flicker at twice this. None goes by the time zone."""
    focus_cm: int | None = None
    """Distance from the lens to the board. None focuses by itself."""


class Camera(Protocol):
    @property
    def status(self) -> CameraStatus: ...

    def next_frame(self, timeout: float) -> Frame | None:
        """Return the newest frame not yet returned, or None if none comes within `timeout` seconds."""

    def close(self) -> None: ...
