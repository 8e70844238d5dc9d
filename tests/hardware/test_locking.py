"""The locks on a modelled camera, whose automatics, lens and delay behave as libcamera documents."""

from collections import deque

import cv2
import numpy as np
import pytest

from hardware.cameras import CameraOptions, Frame
from hardware.cameras.locking import ControlLock, steady_exposure

MODULE_2 = ["ExposureTime", "AnalogueGain", "AwbEnable", "ColourGains", "AeFlickerMode", "AeFlickerPeriod"]
MODULE_3 = [*MODULE_2, "AfMode", "AfTrigger", "LensPosition"]


class Room:
    def __init__(self, offered=MODULE_3, **options):
        self.offered = offered
        self.locks = ControlLock(dict.fromkeys(offered), CameraOptions(**{"mains_hertz": 50, **options}))
        self.board = np.kron(np.random.default_rng(1).uniform(0.6, 1, (24, 32)), np.ones((5, 5)))[..., None]
        self.lamp = np.array([1.0, 1.0, 1.0])
        self.dioptres, self.focusable, self.arm = 1.4, True, None
        self.time, self.exposure, self.gains, self.lens, self.focused_at = 0.0, None, None, 1.0, None
        self.in_flight = deque([self.locks.first_controls(), {}, {}])
        self.sent, self.rate = [], options.get("frame_rate", 10)
        self.metered = np.array([33_000.0, 1, 1])

    def run(self, seconds):
        """Return the controls set meanwhile."""
        before = len(self.sent)
        for _ in range(round(seconds * self.rate)):
            self.time += 1 / self.rate
            self._apply(self.in_flight.popleft())
            controls = self.locks.update(*self._capture())
            self.in_flight.append(controls)
            self.sent += [controls] if controls else []
        return self.sent[before:]

    def _apply(self, controls):
        assert set(controls) <= set(self.offered)
        if "ExposureTime" in controls:
            self.exposure = controls["ExposureTime"] * controls["AnalogueGain"] or None
        self.gains = None if controls.get("AwbEnable") else controls.get("ColourGains", self.gains)
        self.lens = controls.get("LensPosition", self.lens)
        if "AfTrigger" in controls:
            self.focused_at, self.lens = self.time + 2, 9.0

    def _capture(self):
        state = 0
        if self.focused_at:
            state = 1 if self.time < self.focused_at else 2 if self.focusable else 3
            if state == 2:
                self.lens = self.dioptres
            self.focused_at = self.focused_at if "LensPosition" not in self.sent[-1] else None
        wanted = np.array([33_000 / self.lamp[1], self.lamp[1] / self.lamp[2], self.lamp[1] / self.lamp[0]])
        self.metered += (wanted - self.metered) * (0.15, 0.05, 0.05)
        self.metered[:] = self.exposure or self.metered[0], *(self.gains or self.metered[1:])
        exposure, red, blue = self.metered
        light = self.board * self.lamp * (blue, 1, red) * exposure / 110_000
        if self.arm is not None:
            light[:, self.arm(self.time)] *= 0.3
        self.image = (255 * np.clip(light, 0, 1) ** 0.45).astype(np.uint8)
        if "AfMode" in self.offered:
            self.image = cv2.GaussianBlur(
                self.image, (0, 0), 0.1 + 4 * min(1, abs(self.lens - self.dioptres))
            )
        metadata = {"ExposureTime": 30_000, "AnalogueGain": exposure / 30_000, "ColourGains": (red, blue)}
        return Frame(self.image, self.time), metadata | {"AfState": state, "LensPosition": self.lens}


@pytest.fixture
def room():
    room = Room()
    room.run(6)
    return room


def test_it_measures_focuses_and_locks_before_any_frame_is_used():
    room = Room()
    assert room.run(2) == [
        {"ExposureTime": 0, "AnalogueGain": 0, "AwbEnable": True, "AfMode": 1, "AfTrigger": 0}
    ]
    assert not room.locks.usable
    assert room.run(12) == [
        {
            "ExposureTime": 10_000,
            "AnalogueGain": pytest.approx(3.3),
            "ColourGains": (1, 1),
            "AfMode": 0,
            "LensPosition": 1.4,
        }
    ]
    assert room.locks.usable


def test_a_camera_without_focus_is_not_asked_for_it():
    assert [sorted(controls) for controls in Room(MODULE_2).run(10)] == [
        ["AnalogueGain", "AwbEnable", "ExposureTime"],
        ["AnalogueGain", "ColourGains", "ExposureTime"],
    ]


def test_a_given_distance_and_sixty_hertz_are_obeyed():
    room = Room(focus_cm=50, mains_hertz=60)
    sent = room.run(10)
    assert (room.lens, sent[-1]["ExposureTime"]) == (2.0, 8333)
    assert not any("AfTrigger" in controls for controls in sent)


def test_a_failed_focus_falls_back_to_a_tables_distance():
    room = Room()
    room.focusable = False
    assert room.run(10)[-1]["LensPosition"] == pytest.approx(100 / 65)


@pytest.mark.parametrize("lamp", [(0.5, 0.5, 0.5), (0.05, 0.05, 0.05), (2.5, 2.5, 2.5), (0.65, 1, 1.3)])
def test_another_lamp_is_measured_once_and_the_picture_is_as_before(room, lamp):
    before = room.image.astype(int)
    room.lamp = np.array(lamp)
    unlock, _ = room.run(16)
    assert "AfTrigger" not in unlock
    assert np.abs(room.image - before).max() <= 2


@pytest.mark.parametrize("rate", [5, 15, 30])
def test_a_glaring_lamp_is_measured_to_the_end_at_any_frame_rate(rate):
    room = Room(frame_rate=rate)
    room.run(12)
    before = room.image.astype(int)
    room.lamp *= 20
    room.run(20)
    assert np.abs(room.image - before).max() <= 2


def test_a_lamp_that_never_settles_is_locked_in_the_end():
    room = Room()
    for second in range(14):
        room.lamp[:] = 1 + second % 2
        room.run(1)
    assert room.locks.usable


def test_a_long_exposure_is_reported_until_there_is_more_light(room):
    assert not room.locks.is_dim
    for lamp, is_dim in ((0.3, True), (1.0, False)):
        room.lamp[:] = lamp
        room.run(12)
        assert room.locks.is_dim == is_dim


def test_dusk_is_followed_in_a_few_steps(room):
    sent = []
    for _ in range(25):
        room.lamp *= 0.96
        sent += room.run(1)
    assert 2 <= len(sent) <= 8


@pytest.mark.parametrize(
    "arm",
    [lambda time: slice(55, 100), lambda time: slice(30 + round(time * 40) % 25, 160)],
    ids=["resting", "busy"],
)
def test_arms_change_nothing(room, arm):
    room.arm = arm
    assert room.run(12) == []


def test_a_passing_shadow_changes_nothing(room):
    room.lamp /= 4
    room.run(1)
    room.lamp *= 4
    assert room.run(10) == []


def test_a_raised_camera_is_focused_again(room):
    room.dioptres = 0.9
    assert room.run(12)[-1]["LensPosition"] == 0.9


@pytest.mark.parametrize(
    ("light", "expected"),
    [(4000, (4000, 1)), (16_000, (10_000, 1.6)), (60_000, (20_000, 3)), (300_000, (30_000, 10))],
)
def test_exposure_is_the_fewest_whole_flickers_that_give_a_clean_picture(light, expected):
    assert steady_exposure(light, 10_000, 33_333) == pytest.approx(expected)
