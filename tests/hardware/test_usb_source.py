import time

import cv2
import numpy as np
import pytest

from hardware.cameras import CameraOptions, CameraState
from hardware.cameras.camera import CameraError
from hardware.cameras.finding import Source
from hardware.cameras.opencv_sources import UsbSource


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
