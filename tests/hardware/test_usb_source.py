import os
import time

import cv2
import numpy as np
import pytest

from hardware.cameras import CameraOptions, CameraState
from hardware.cameras.camera import CameraError
from hardware.cameras.discovery import Source
from hardware.cameras.usb_source import FocusLock, UsbSource


def noise(seed):
    return np.random.default_rng(seed).integers(0, 256, (48, 64, 3), np.uint8)


class Webcam:
    """As V4L2 does, it answers a size with its nearest. None among its pictures is a damaged one."""

    def __init__(self, pictures, sizes):
        self.pictures, self.sizes, self.asked = iter(pictures), sizes, {}
        self.now = 100.0

    def isOpened(self):
        return True

    def set(self, name, value):
        self.asked[name] = value

    @property
    def size(self):
        width, height = self.asked[cv2.CAP_PROP_FRAME_WIDTH], self.asked[cv2.CAP_PROP_FRAME_HEIGHT]
        return min(self.sizes, key=lambda size: abs(size[0] - width) + abs(size[1] - height))

    def get(self, name):
        return self.size[1] if name == cv2.CAP_PROP_FRAME_HEIGHT else 1000 * (self.now - 0.04)

    def grab(self):
        self.now += 1 / 30
        self.picture = next(self.pictures, False)
        return self.picture is not False

    def retrieve(self):
        return self.picture is not None, self.picture


@pytest.fixture
def plug(monkeypatch, tmp_path):
    def plug(pictures, sizes=((1280, 960),), **options):
        webcam = Webcam(pictures, sizes)
        (tmp_path / "video0").touch()
        monkeypatch.setattr(cv2, "VideoCapture", lambda *_: webcam)
        monkeypatch.setattr(time, "monotonic", lambda: webcam.now)
        return UsbSource(Source("device", path=str(tmp_path / "video0")), CameraOptions(**options)), webcam

    return plug


@pytest.mark.parametrize(
    ("sizes", "chosen"),
    [
        ([(640, 480), (1280, 960), (1920, 1080)], (1280, 960)),
        ([(640, 480), (1280, 720), (1920, 1080)], (1920, 1080)),
        ([(640, 480), (1280, 720)], (1280, 720)),
    ],
)
def test_it_takes_the_size_that_shows_a_square_board_best(plug, sizes, chosen):
    assert plug([noise(0)], sizes)[1].size == chosen


@pytest.mark.parametrize("rate", [30, 20, 10])
def test_frames_come_at_the_rate_asked_with_the_drivers_time(plug, rate):
    source, webcam = plug(map(noise, range(200)), frame_rate=rate)
    frames = [source.read() for _ in range(41)]
    assert 40 / (frames[-1].time - frames[0].time) == pytest.approx(rate, rel=0.05)
    assert frames[-1].time == pytest.approx(webcam.now - 0.04)


def test_repeated_and_damaged_frames_are_held_back_but_darkness_is_not(plug):
    dark = np.zeros((48, 64, 3), np.uint8)
    source, _ = plug([noise(0), noise(1), noise(1), None, noise(1), noise(2), dark, dark])
    assert [source.read().image.sum() for _ in range(4)] == [noise(1).sum(), noise(2).sum(), 0, 0]


def test_a_camera_that_opens_but_does_not_stream_is_busy(plug):
    with pytest.raises(CameraError) as caught:
        plug([])
    assert caught.value.status.state is CameraState.BUSY


def test_a_pulled_plug_is_told_from_other_failures(plug, tmp_path):
    source, _ = plug([noise(0)])
    with pytest.raises(CameraError, match="no usable pictures"):
        source.read()
    (tmp_path / "video0").unlink()
    with pytest.raises(CameraError, match="unplugged"):
        source.read()


@pytest.mark.parametrize(("hertz", "menu"), [(50, 1), (60, 2)])
def test_the_mains_frequency_is_set(plug, tmp_path, monkeypatch, hertz, menu):
    (tmp_path / "v4l2-ctl").write_text(f'#!/bin/sh\necho "$@" > {tmp_path}/asked\n')
    (tmp_path / "v4l2-ctl").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    plug([noise(0)], mains_hertz=hertz)
    asked = (tmp_path / "asked").read_text()
    assert asked == f"--device {tmp_path}/video0 --set-ctrl=power_line_frequency={menu}\n"


class Lens:
    """Sharp while it focuses by itself, or is held at the `right` position."""

    def __init__(self, is_truthful):
        self.is_truthful, self.right, self.time = is_truthful, 30, 0.0
        self.controls = {cv2.CAP_PROP_AUTOFOCUS: 0, cv2.CAP_PROP_FOCUS: 0}
        self.lock = FocusLock(self)

    def set(self, name, value):
        self.controls[name] = value
        return True

    def get(self, name):
        return self.right if self.is_truthful else 0

    def run(self, seconds):
        """Return the position at which it is held, or None."""
        for _ in range(seconds * 4):
            self.time += 0.25
            held = None if self.controls[cv2.CAP_PROP_AUTOFOCUS] else self.controls[cv2.CAP_PROP_FOCUS]
            image = noise(0) if held in (None, self.right) else cv2.blur(noise(0), (9, 9))
            self.lock.update(image, self.time)
        return held


def test_the_focus_is_held_and_found_again_when_the_camera_is_raised():
    lens = Lens(is_truthful=True)
    assert (lens.run(3), lens.run(6)) == (None, 30)
    lens.right = 10
    assert lens.run(12) == 10


def test_a_camera_that_blurs_when_it_is_held_goes_on_focusing():
    assert Lens(is_truthful=False).run(9) is None
