"""The camera over the simulated table."""

import math
import time
from collections.abc import Callable

from hardware.cameras import CameraState, CameraStatus, Frame
from simulation.table import SimulatedTable


class SimulatedCamera:
    """Films a simulated table, `speed` times as fast as life.

    Frames carry the table's own time, which advances by one frame each. So a busy machine slows the player
    down, rather than hiding moves from the referee.
    """

    status = CameraStatus(CameraState.LIVE, "simulated")
    frame_rate: float = 15

    def __init__(
        self, table: SimulatedTable, speed: float = 1.0, before_frame: Callable[[], None] = lambda: None
    ) -> None:
        self._table, self._speed, self._before_frame = table, speed, before_frame
        self._due = -math.inf

    def next_frame(self, timeout: float) -> Frame | None:
        wait = self._due - time.monotonic()
        if wait > 0:
            time.sleep(min(wait, timeout))
            if wait > timeout:
                return None
        self._due = max(self._due + 1 / (self.frame_rate * self._speed), time.monotonic())
        self._before_frame()
        now = self._table.time + 1 / self.frame_rate
        return Frame(self._table.frame(now), now)

    def close(self) -> None:
        """There is no device to release."""
