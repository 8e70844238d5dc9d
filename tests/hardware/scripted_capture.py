"""The real capturing child, on a camera that does whatever a file says: live, freeze, crash, or a state."""

import json
import os
import time
from pathlib import Path

import numpy as np

from hardware.cameras import capture
from hardware.cameras.camera import CameraError, CameraState, Frame

SCRIPT = Path(json.loads(os.environ["REFEREE_CAPTURE"])["source"]["path"])


class ScriptedCamera:
    name = "Scripted"

    def __init__(self, source, options):
        self.count = 0
        SCRIPT.with_suffix(".pid").write_text(str(os.getpid()))
        self.obey()

    def obey(self):
        order = SCRIPT.read_text()
        if order == "crash":
            os._exit(1)
        if order == "raise":
            raise OSError("the driver gave up")
        if order in ("absent", "busy"):
            raise CameraError(CameraState(order), order)
        if order == "stick" or (order == "freeze" and self.count) or order == f"freeze after {self.count}":
            time.sleep(60)

    def read(self):
        time.sleep(0.005)
        self.obey()
        self.count += 1
        self.is_dim = SCRIPT.read_text() == "dim"
        return Frame(np.full((48, 64, 3), self.count % 256, np.uint8), time.monotonic())


capture.open_source = ScriptedCamera
capture.main()
