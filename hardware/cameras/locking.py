"""Lock a Pi camera's exposure, white balance and focus, and take them again when the room changes.

Left automatic, they would follow every sleeve, and the robots would change colour in the middle of a move.
This only turns frames and their metadata into libcamera controls; `pi_source.py` carries them both ways.
"""

from collections import deque
from collections.abc import Mapping
from typing import Any

import numpy as np

from hardware.cameras.camera import CameraOptions, Frame
from hardware.cameras.scene_change import Change, SceneChangeDetector
from hardware.machine import guess_mains_hertz

Controls = dict[str, Any]

# Values from libcamera's control_ids_core.yaml.
_FLICKER_MANUAL = 1
_AF_MANUAL, _AF_AUTO = 0, 1
_AF_TRIGGER_START = 0
_AF_FOCUSED, _AF_FAILED = 2, 3

# libcamera's automatics move by a share of their error in each frame, however long that takes: about 0.2 for
# exposure (agc_channel.cpp) and 0.05 for white balance (awb.cpp). They have settled once they have moved by
# less than this ratio in this many frames. Hands may keep them moving, but not for ever.
_SETTLED_RATIO = 1.03
_SETTLED_FRAMES = 20
_MOST_MEASURING_FRAMES = 120
_LONGEST_FOCUS_SECONDS = 4.0
_TAKING_EFFECT_FRAMES = 8  # Controls reach the picture several frames after they are set.
_BLURRING_EXPOSURE_US = 18_000  # A robot at 30 cells a second moves half a cell in this time.
_CLEAN_GAIN = 4.0
_LONGEST_EXPOSURE_US = 33_400
_USUAL_DISTANCE_CM = 65


def steady_exposure(light: float, flicker_us: int, frame_us: int) -> tuple[int, float]:
    """Split `light`, in microseconds at a gain of 1, into an exposure time and a gain.

    The time is a whole number of the lamps' flickers, so that no bands show, and the fewest that leave the
    picture clean, so that a sliding robot is sharp. Only light too bright for even one gets less.
    """
    if light < flicker_us:
        return round(light), 1.0
    longest = min(frame_us - 500, _LONGEST_EXPOSURE_US)
    exposure = flicker_us
    while light / exposure > _CLEAN_GAIN and exposure + flicker_us <= longest:
        exposure += flicker_us
    return exposure, light / exposure


def _light(metadata: Mapping[str, Any]) -> float:
    """The frame's exposure in microseconds at a gain of 1, or 0 if the camera does not say."""
    return (
        metadata.get("ExposureTime", 0) * metadata.get("AnalogueGain", 0) * metadata.get("DigitalGain", 1.0)
    )


class ControlLock:
    """Lets the automatics settle, fixes their values, and frees them again when the scene changes."""

    def __init__(self, offered: Mapping[str, Any], options: CameraOptions) -> None:
        """`offered` is `Picamera2.camera_controls`: setting any other control would raise."""
        self._offered = offered
        self._flicker_us = round(1e6 / (2 * (options.mains_hertz or guess_mains_hertz())))
        self._frame_us = round(1e6 / options.frame_rate)
        self._autofocus = "AfTrigger" in offered and options.focus_cm is None
        self._lens_position = 100 / (options.focus_cm or _USUAL_DISTANCE_CM)
        self._focusing = self._autofocus
        self._measuring_since: float | None = None
        self._frames = 0
        """Since the automatics were last switched on or off."""
        self._recent: deque[list[float]] = deque(maxlen=_SETTLED_FRAMES)
        self._is_locked = self.is_dim = False
        self._scene: SceneChangeDetector | None = None
        self.usable = False
        """False until the first lock, and while the lens hunts."""

    def first_controls(self) -> Controls:
        return self._only_offered(
            FrameDurationLimits=(self._frame_us, self._frame_us),
            AeFlickerMode=_FLICKER_MANUAL,
            AeFlickerPeriod=self._flicker_us,
            AfMode=_AF_MANUAL,
            LensPosition=self._lens_position,
        )

    def update(self, frame: Frame, metadata: Mapping[str, Any]) -> Controls:
        """Return the controls to set now, which is nearly always none."""
        if self._scene is not None:
            change = self._scene.detect(frame.image, frame.time)
            return {} if change is None else self._unlock(frame.time, refocus=change is Change.VIEW)
        self._frames += 1
        if self._is_locked:
            if self._frames >= _TAKING_EFFECT_FRAMES:
                self._scene, self.usable = SceneChangeDetector(frame.image, frame.time), True
            return {}
        if self._measuring_since is None:
            return self._unlock(frame.time, refocus=True)
        self._recent.append([_light(metadata) or 1.0, *metadata.get("ColourGains", (1.0, 1.0))])
        hunting = self._focusing and metadata.get("AfState") not in (_AF_FOCUSED, _AF_FAILED)
        may_go_on = frame.time < self._measuring_since + _LONGEST_FOCUS_SECONDS
        if not self._has_settled() or (hunting and may_go_on):
            return {}
        self._is_locked, self._frames = True, 0
        return self._lock(metadata)

    def _has_settled(self) -> bool:
        is_steady = (np.max(self._recent, axis=0) <= _SETTLED_RATIO * np.min(self._recent, axis=0)).all()
        has_waited = self._frames >= _TAKING_EFFECT_FRAMES + _SETTLED_FRAMES
        return bool(is_steady and has_waited) or self._frames >= _MOST_MEASURING_FRAMES

    def _unlock(self, time: float, refocus: bool) -> Controls:
        self._measuring_since, self._frames, self._is_locked, self._scene = time, 0, False, None
        self._focusing = refocus and self._autofocus
        # Zero means automatic. Since libcamera 0.5, picamera2 turns that into ExposureTimeMode and its like.
        controls = self._only_offered(ExposureTime=0, AnalogueGain=0.0, AwbEnable=True)
        if self._focusing:
            self.usable = False
            controls |= self._only_offered(AfMode=_AF_AUTO, AfTrigger=_AF_TRIGGER_START)
        return controls

    def _lock(self, metadata: Mapping[str, Any]) -> Controls:
        controls: Controls = {}
        if light := _light(metadata):
            exposure, gain = steady_exposure(light, self._flicker_us, self._frame_us)
            controls |= {"ExposureTime": exposure, "AnalogueGain": gain}
            self.is_dim = exposure > _BLURRING_EXPOSURE_US
        if "ColourGains" in metadata:
            controls["ColourGains"] = tuple(metadata["ColourGains"])
        if self._focusing:
            # A failed search, as over a bare table, ends anywhere: the last good position is the better bet.
            if metadata.get("AfState") == _AF_FOCUSED:
                self._lens_position = metadata.get("LensPosition", self._lens_position)
            controls |= {"AfMode": _AF_MANUAL, "LensPosition": self._lens_position}
        return self._only_offered(**controls)

    def _only_offered(self, **controls: Any) -> Controls:
        return {name: value for name, value in controls.items() if name in self._offered}
