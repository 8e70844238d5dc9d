"""USB and built-in webcams, through OpenCV."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np

from hardware.cameras.camera import (
    NO_CAMERA,
    CameraError,
    CameraOptions,
    CameraState,
    Frame,
    FrameThinner,
    Image,
    capture_time,
)
from hardware.cameras.discovery import Source, device_name, usb_cameras
from hardware.cameras.scene_change import Change, SceneChangeDetector, sharpness
from hardware.cameras.video_file import decode_grabbed
from hardware.machine import guess_mains_hertz

# Shapes in the order tried. Most webcams have a 16:9 sensor and crop its sides for 4:3, which a square board
# does not miss. Those with a 4:3 sensor crop top and bottom for 16:9, which it does.
_ASPECTS = (4 / 3, 16 / 9)
_MOST_DAMAGED_FRAMES = 10
_FOCUSING_SECONDS = 5.0
_LENS_SECONDS = 1.0
_AS_SHARP = 0.75
"""The share of its sharpness that the picture must keep once the lens is held."""


class UsbSource:
    """Exposure stays with the camera: many jump to stale values when their automatics go off."""

    is_dim = False

    def __init__(self, source: Source, options: CameraOptions) -> None:
        self._device = _find_device(source)
        if self._device is None:
            self.name = f"camera {source.number}"
            self._capture = cv2.VideoCapture(source.number)
        else:
            self.name = device_name(self._device)
            self._capture = cv2.VideoCapture(str(self._device), cv2.CAP_V4L2)
        if not self._capture.isOpened():
            raise self._why_no_picture()
        self._choose_mode(options)
        # V4L2 lets anyone open a camera: only starting its stream shows that it is taken.
        if not self._capture.grab():
            raise self._why_no_picture()
        self._thinner = FrameThinner(options.frame_rate)
        self._previous: Image | None = None
        self._focus = FocusLock(self._capture)
        if self._device is not None:
            _set_mains_frequency(self._device, options.mains_hertz or guess_mains_hertz())

    def read(self) -> Frame:
        damaged = 0
        while damaged < _MOST_DAMAGED_FRAMES:
            # Every frame is taken from the driver, or the next would be stale. Only those wanted are decoded.
            if not self._capture.grab():
                break
            captured = capture_time(self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, time.monotonic())
            if not self._thinner.keeps(captured):
                continue
            image = decode_grabbed(self._capture)
            if image is None:
                damaged += 1
            elif not self._is_repeat(image):
                self._focus.update(image, captured)
                return Frame(image, captured)
        if self._device is not None:
            time.sleep(0.2)  # The device's file outlasts its plug by a moment.
            if self._device.exists():
                raise CameraError(CameraState.FROZEN, f"{self.name} sends no usable pictures.")
        raise CameraError(CameraState.UNPLUGGED, f"{self.name} was unplugged.")

    def _choose_mode(self, options: CameraOptions) -> None:
        # Uncompressed, USB 2 carries only about 7 such frames a second.
        self._capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter_fourcc(*"MJPG"))
        offered = {}
        for aspect in _ASPECTS:
            asked = round(options.resolution * aspect), options.resolution
            offered[asked] = self._ask_for(*asked)
            if offered[asked] >= options.resolution:
                break
        else:
            self._ask_for(*max(offered, key=offered.__getitem__))
        self._capture.set(cv2.CAP_PROP_FPS, 30)

    def _ask_for(self, width: int, height: int) -> float:
        """Return the height of the nearest size that the camera has."""
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, width)
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, height)
        return float(self._capture.get(cv2.CAP_PROP_FRAME_HEIGHT))

    def _is_repeat(self, image: Image) -> bool:
        """A live sensor's noise never repeats, unless the picture is all black or all white."""
        sample, previous = image[::7, ::7].copy(), self._previous
        self._previous = sample
        return previous is not None and np.array_equal(sample, previous) and bool(sample.std() > 8)

    def _why_no_picture(self) -> CameraError:
        if self._device is None or not self._device.exists():
            return CameraError(CameraState.ABSENT, f"{self.name} is not attached.")
        if not os.access(self._device, os.R_OK | os.W_OK):
            return CameraError(
                CameraState.FAILED, f"This user may not open {self._device}: join the group video."
            )
        return CameraError(CameraState.BUSY, f"{self.name} does not start: another program may be using it.")


class FocusLock:
    """Lets a webcam focus, then holds its lens there, or it would hunt after every hand."""

    def __init__(self, capture: cv2.VideoCapture) -> None:
        self._capture = capture
        self._scene: SceneChangeDetector | None = None
        self._sharpness: float | None = None
        self._due: float | None = None
        self._can_lock = bool(capture.set(cv2.CAP_PROP_AUTOFOCUS, 1))

    def update(self, image: Image, time: float) -> None:
        if self._scene is not None:
            if self._scene.detect(image, time) is Change.VIEW:
                self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 1)
                self._scene = self._sharpness = self._due = None
        elif self._due is None:
            self._due = time + _FOCUSING_SECONDS
        elif self._can_lock and time >= self._due:
            self._lock_or_check(image, time)

    def _lock_or_check(self, image: Image, time: float) -> None:
        if self._sharpness is None:
            position = self._capture.get(cv2.CAP_PROP_FOCUS)
            self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 0)
            self._capture.set(cv2.CAP_PROP_FOCUS, position)
            self._sharpness, self._due = sharpness(image), time + _LENS_SECONDS
        elif sharpness(image) > _AS_SHARP * self._sharpness:
            self._scene = SceneChangeDetector(image, time)
        else:  # This camera does not say truly where its lens is, so it must go on focusing by itself.
            self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 1)
            self._can_lock = False


def _set_mains_frequency(device: Path, hertz: int) -> None:
    """Webcams come set to 60 Hz, which draws bands under a 50 Hz lamp. OpenCV cannot reach this control."""
    # V4L2_CID_POWER_LINE_FREQUENCY is a menu: 1 is 50 Hz, and 2 is 60.
    control = f"--set-ctrl=power_line_frequency={1 if hertz == 50 else 2}"
    with suppress(OSError, subprocess.TimeoutExpired):
        subprocess.run(["v4l2-ctl", "--device", device, control], capture_output=True, timeout=5, check=False)


def _find_device(source: Source) -> Path | None:
    """None off Linux, where OpenCV numbers the cameras itself."""
    if source.kind == "device":
        return Path(source.path)
    if sys.platform != "linux":
        return None
    cameras = usb_cameras()
    if source.number >= len(cameras):
        detail = f"There is no usb:{source.number}: the first is usb:0." if cameras else NO_CAMERA
        raise CameraError(CameraState.ABSENT, detail)
    return cameras[source.number]
