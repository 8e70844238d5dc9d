"""Keep a camera running. Capture can stick in the kernel, so a child process does it, which can be killed.

The child (`capture.py`) writes pictures to shared memory, and one JSON object a line to its output:
`{"opened": name}`, `{"frame": [number, height, width], "time": t, "dim": bool}`, `{}` while it is alive but
has no usable picture, and `{"state": s, "detail": d}` before it exits.
"""

import json
import logging
import os
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import IO, Any

from hardware.cameras.camera import NO_CAMERA, Camera, CameraOptions, CameraState, CameraStatus, Frame
from hardware.cameras.discovery import Source, parse_source, seems_absent, video_devices
from hardware.cameras.shared_frames import SharedFrames, new_frame_file

log = logging.getLogger(__name__)

CAPTURE_COMMAND = (sys.executable, "-P", "-m", "hardware.cameras.capture")
# On Windows, each setting of a webcam takes seconds unless this is off.
_OPENCV_SETTINGS = {"OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS": "0"}
_POLL_SECONDS = 0.1
_PLUG_SECONDS = 0.5
_GONE = (CameraState.ABSENT, CameraState.UNPLUGGED)


@dataclass(frozen=True)
class Timeouts:
    """In seconds."""

    frozen: float = 1.5
    """Silence after which a camera is shown as frozen."""
    restart: float = 4.0
    """Silence after which it is opened again."""
    slow_opening: float = 20.0
    """After which a camera that has not opened is shown as frozen."""
    opening: float = 90.0
    """After which it is tried again: not sooner, or a slow card would never finish loading the libraries."""
    first_retry: float = 0.5
    last_retry: float = 8.0
    absent_retry: float = 120.0
    """Only in case sysfs has misled us: a camera that is plugged in is noticed at once."""


def open_camera(spec: str, options: CameraOptions | None = None) -> Camera:
    """Return at once, also with no camera attached. Raise `HardwareError` only if `spec` means nothing."""
    return SupervisedCamera(parse_source(spec), options or CameraOptions(), Timeouts())


class SupervisedCamera:
    """A `Camera` whose frames come from a child process, which is restarted whenever it fails."""

    def __init__(
        self,
        source: Source,
        options: CameraOptions,
        timeouts: Timeouts,
        command: Sequence[str] = CAPTURE_COMMAND,
    ) -> None:
        self._source, self._options, self._timeouts = source, options, timeouts
        self._command = command
        # For the environment. In an argument, every user of the machine could read a stream's password.
        self._request = json.dumps({"source": asdict(source), "options": asdict(options)})
        self._status = CameraStatus(CameraState.STARTING, is_guess=True)
        if seems_absent(source):
            self._status = CameraStatus(CameraState.ABSENT, NO_CAMERA, is_guess=True)
        self._was_live = False
        self._newest: tuple[SharedFrames, dict[str, Any]] | None = None
        self._arrival = threading.Condition()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._keep_running, name="camera", daemon=True)
        self._thread.start()

    @property
    def status(self) -> CameraStatus:
        return self._status

    def next_frame(self, timeout: float) -> Frame | None:
        deadline = time.monotonic() + timeout
        while True:
            with self._arrival:
                self._arrival.wait_for(
                    lambda: self._newest or self._closed.is_set(), max(0.0, deadline - time.monotonic())
                )
                newest, self._newest = self._newest, None
            if newest is None:
                return None
            frames, message = newest
            if (image := frames.read(*message["frame"])) is not None:
                return Frame(image, message["time"])

    def close(self) -> None:
        self._closed.set()
        self._thread.join()
        with self._arrival:
            self._newest = None
            self._arrival.notify_all()

    def _keep_running(self) -> None:
        delay = self._timeouts.first_retry
        while not self._closed.is_set():
            attached = self._attached()
            try:
                if self._run_child():
                    delay = self._timeouts.first_retry
            except OSError as error:
                self._set_status(CameraState.FAILED, f"Capture could not start: {error}")
            # Each try loads the libraries again, so tries grow rare, unless something is plugged in.
            is_gone = self._status.state in _GONE and seems_absent(self._source)
            if self._wait_for_plug(attached, self._timeouts.absent_retry if is_gone else delay):
                delay = self._timeouts.first_retry
            else:
                delay = min(2 * delay, self._timeouts.last_retry)

    def _attached(self) -> object:
        """A value that changes when a camera is plugged in or pulled out."""
        return video_devices(), seems_absent(self._source)

    def _wait_for_plug(self, attached: object, seconds: float) -> bool:
        """Return whether the attached devices changed in that time."""
        deadline = time.monotonic() + seconds
        while not self._closed.wait(min(seconds, _PLUG_SECONDS)):
            if self._attached() != attached:
                return True
            if time.monotonic() >= deadline:
                break
        return False

    def _run_child(self) -> bool:
        """Run one child to its end, and return whether it delivered."""
        with new_frame_file(self._options.resolution) as file:
            frames = SharedFrames(file.fileno())
            # In a session of its own, so that Ctrl-C reaches only us.
            child = subprocess.Popen(
                self._command,
                stdin=file,
                stdout=subprocess.PIPE,
                env=os.environ | _OPENCV_SETTINGS | {"REFEREE_CAPTURE": self._request},
                start_new_session=True,
            )
        messages: queue.SimpleQueue[dict[str, Any] | None] = queue.SimpleQueue()
        threading.Thread(
            target=_listen, args=(child.stdout, messages), name="camera pipe", daemon=True
        ).start()
        try:
            return self._read_messages(messages, frames)
        finally:
            child.kill()
            # One that is stuck in the kernel outlives even this. The next child then finds the camera busy.
            with suppress(subprocess.TimeoutExpired):
                child.wait(2)

    def _read_messages(
        self, messages: queue.SimpleQueue[dict[str, Any] | None], frames: SharedFrames
    ) -> bool:
        name, delivered, last_heard = None, False, time.monotonic()
        while not self._closed.is_set():
            try:
                message = messages.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                if self._handle_silence(time.monotonic() - last_heard, name):
                    break
                continue
            last_heard = time.monotonic()
            if message is None:
                self._set_status(CameraState.FAILED, "Capture crashed.")
                break
            if "state" in message:
                self._set_status(CameraState(message["state"]), message["detail"])
                break
            if "opened" in message:
                name = message["opened"]
            elif "frame" in message:
                delivered = self._was_live = True
                height, width = message["frame"][1:]
                self._set_status(CameraState.LIVE, f"{name}, {width}×{height}", message["dim"])
                with self._arrival:
                    self._newest = frames, message
                    self._arrival.notify_all()
        return delivered

    def _handle_silence(self, silence: float, name: str | None) -> bool:
        """Show what the silence means, and return whether to end the child. It has a name once open."""
        if name is None:
            if silence > self._timeouts.slow_opening:
                self._set_status(CameraState.FROZEN, "The camera does not answer.")
            return silence > self._timeouts.opening
        if silence > self._timeouts.frozen:
            state = CameraState.FROZEN
            if self._source.kind != "pi" and seems_absent(self._source):
                state = CameraState.UNPLUGGED
            self._set_status(state, f"{name} sends no new pictures.")
        return silence > self._timeouts.restart

    def _set_status(self, state: CameraState, detail: str, is_dim: bool = False) -> None:
        if state is CameraState.ABSENT and self._was_live:
            state = CameraState.UNPLUGGED
        status = CameraStatus(state, detail, is_dim=is_dim)
        if status != self._status:
            level = logging.INFO if state is CameraState.LIVE else logging.WARNING
            log.log(level, "Camera %s: %s", state, detail)
            self._status = status


def _listen(output: IO[bytes], messages: queue.SimpleQueue[dict[str, Any] | None]) -> None:
    with output:
        for line in output:
            # A library may print as it loads, before the child has taken the pipe for itself.
            with suppress(ValueError):
                if isinstance(message := json.loads(line), dict):
                    messages.put(message)
    messages.put(None)
