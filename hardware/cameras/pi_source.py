"""The cameras on the Pi's ribbon cable, through picamera2."""

import math
import os
import time
from collections.abc import Mapping, Sequence
from typing import Any

import cv2

from hardware.cameras.camera import CameraError, CameraOptions, CameraState, Frame, Image, capture_time
from hardware.cameras.locking import ControlLock

Size = tuple[int, int]

# Left to itself, picamera2 takes the mode nearest the output's size, and small modes see only the middle.
FULL_VIEW_MODES = {
    "ov5647": (1296, 972),
    "imx219": (1640, 1232),
    "imx708": (2304, 1296),
    "imx477": (2028, 1520),
}


def full_view_mode(modes: Sequence[Mapping[str, Any]], options: CameraOptions) -> Size | None:
    """Choose among `Picamera2.sensor_modes` the smallest that sees everything and is fine and fast enough."""
    areas = [(mode, math.prod(mode["crop_limits"][2:])) for mode in modes if "crop_limits" in mode]
    largest = max((area for _, area in areas), default=0)
    whole = [mode for mode, area in areas if area >= 0.97 * largest]

    def shortcomings(mode: Mapping[str, Any]) -> tuple[float, float, int]:
        height = mode["size"][1]
        return max(0, 15 - mode["fps"]), max(0, options.resolution - height), height

    return min(whole, key=shortcomings)["size"] if whole else None


def output_size(sensor: Size, resolution: int) -> Size:
    """Keep the sensor's shape, or the picture would be cropped to fit."""
    height = min(resolution, sensor[1]) // 2 * 2
    return round(height * sensor[0] / sensor[1] / 2) * 2, height


class PiSource:
    def __init__(self, number: int, options: CameraOptions) -> None:
        self._camera = camera = _acquire(number)
        self.name = str(camera.camera_properties.get("Model", "Pi camera"))
        mode = FULL_VIEW_MODES.get(self.name.split("_")[0]) or full_view_mode(camera.sensor_modes, options)
        mode = mode or tuple(camera.sensor_resolution)
        camera.configure(
            camera.create_video_configuration(
                # Named as a little-endian word: the bytes are blue, green, red.
                main={"format": "RGB888", "size": output_size(mode, options.resolution)},
                sensor={"output_size": mode},
                buffer_count=4,
            )
        )
        self._stream = camera.camera_configuration()["main"]
        self._controls = ControlLock(camera.camera_controls, options)
        camera.set_controls(self._controls.first_controls())
        camera.start()

    @property
    def is_dim(self) -> bool:
        return self._controls.is_dim

    def read(self) -> Frame | None:
        # With no time limit: stopping a camera that has timed out can hang too, so the supervisor kills us.
        request = self._camera.capture_request()
        try:
            image, metadata = self._picture(request), request.get_metadata()
        finally:
            request.release()
        frame = Frame(image, capture_time(metadata.get("SensorTimestamp", 0) / 1e9, time.monotonic()))
        if controls := self._controls.update(frame, metadata):
            self._camera.set_controls(controls)
        return frame if self._controls.usable else None

    def _picture(self, request: Any) -> Image:
        if self._stream["format"] == "RGB888":
            return request.make_array("main")
        # libcamera substitutes a format of its own where a camera has no image processor behind it.
        if self._stream["format"] == "NV12":
            (width, height), stride = self._stream["size"], self._stream["stride"]
            planes = request.make_buffer("main")[: stride * height * 3 // 2].reshape(-1, stride)
            return cv2.cvtColor(planes[:, :width], cv2.COLOR_YUV2BGR_NV12)
        raise CameraError(CameraState.FAILED, f"{self.name} offers only the format {self._stream['format']}.")


def _acquire(number: int) -> Any:
    os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "*:ERROR")
    try:
        from picamera2 import Picamera2
    except (ImportError, ValueError) as error:  # ValueError: it was built against another numpy.
        raise CameraError(
            CameraState.FAILED, f"picamera2 does not load ({error}). On a Pi, run install.sh again."
        ) from error
    # picamera2 lists USB cameras too, after the others.
    attached = [camera for camera in Picamera2.global_camera_info() if "/usb" not in camera["Id"]]
    if number >= len(attached):
        raise CameraError(CameraState.ABSENT, "No camera answers on the ribbon cable.")
    try:
        return Picamera2(number)
    except RuntimeError as error:
        cause = str(error.__cause__ or error.__context__ or error)
        if "busy" in cause.lower():
            raise CameraError(CameraState.BUSY, "Another program is using the Pi's camera.") from error
        raise CameraError(CameraState.FAILED, f"The Pi's camera does not open: {cause}") from error
