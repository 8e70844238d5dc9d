"""The child process that captures frames. `supervisor.py` starts it, and documents its messages."""

import json
import math
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Protocol

import cv2

from hardware.cameras.camera import CameraError, CameraOptions, CameraState, Frame, Image
from hardware.cameras.discovery import Source, pi_camera_present, usb_cameras
from hardware.cameras.file_source import FileSource
from hardware.cameras.pi_source import PiSource
from hardware.cameras.shared_frames import OVERSIZE, SharedFrames, most_pixels
from hardware.cameras.stream_source import StreamSource
from hardware.cameras.usb_source import UsbSource
from hardware.machine import is_raspberry_pi


class FrameSource(Protocol):
    name: str

    @property
    def is_dim(self) -> bool: ...

    def read(self) -> Frame | None:
        """Wait for a frame, however long. None is a sign of life with no usable picture."""


def open_source(source: Source, options: CameraOptions) -> FrameSource:
    match source.kind:
        case "file":
            return FileSource(source.path, options)
        case "stream":
            return StreamSource(source.path, options)
        case "pi":
            return PiSource(source.number, options)
        case "usb" | "device":
            return UsbSource(source, options)
    # On a Pi with nothing else to try, ask libcamera even if sysfs shows no receiver that we know.
    if pi_camera_present() or (is_raspberry_pi() and not usb_cameras()):
        try:
            return PiSource(0, options)
        except CameraError as error:
            if error.status.state is not CameraState.ABSENT or not usb_cameras():
                raise
    return UsbSource(Source("usb"), options)


def shrink(image: Image, resolution: int) -> Image:
    height, width = image.shape[:2]
    if min(height, width) <= resolution * OVERSIZE and height * width <= most_pixels(resolution):
        return image
    scale = min(resolution / min(height, width), math.sqrt(most_pixels(resolution) / (height * width)) / 1.01)
    size = max(1, round(width * scale)), max(1, round(height * scale))
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA)


def capture(source: Source, options: CameraOptions, send: Callable[[dict[str, Any]], None]) -> None:
    frames, number = SharedFrames(sys.stdin.fileno()), 0
    camera = open_source(source, options)
    send({"opened": camera.name})
    while True:
        if (frame := camera.read()) is None:
            send({})
            continue
        image, number = shrink(frame.image, options.resolution), number + 1
        frames.write(number, image)
        send({"frame": [number, *image.shape[:2]], "time": frame.time, "dim": camera.is_dim})


def main() -> None:
    pipe = os.dup(sys.stdout.fileno())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    def send(message: dict[str, Any]) -> None:
        os.write(pipe, json.dumps(message).encode() + b"\n")

    cv2.setNumThreads(1)
    request = json.loads(os.environ["REFEREE_CAPTURE"])
    with suppress(BrokenPipeError):  # The referee has gone.
        try:
            capture(Source(**request["source"]), CameraOptions(**request["options"]), send)
        except CameraError as error:
            send({"state": error.status.state, "detail": error.message})
        except Exception as error:  # Drivers raise whatever they like, and the table must be told.
            send({"state": CameraState.FAILED, "detail": f"{type(error).__name__}: {error}"})
    # Not by the usual way out, where picamera2 would wait for ever to stop a camera that has failed.
    os._exit(1)


if __name__ == "__main__":
    main()
