"""Frames of a timeline, cheaply: the scene is kept, and only hands and moving pieces are drawn anew."""

from __future__ import annotations

from dataclasses import replace
from itertools import chain
from random import Random

import cv2
import numpy as np

from simulation.arms import Arm, Head, Pose, draw_arm
from simulation.camera_faults import VideoCodec
from simulation.drawing import Box, Sprite
from simulation.renderer import Renderer, Setting
from simulation.room import UNIT_GAIN
from simulation.things import Robot, Thing
from simulation.timeline import Flicker, Timeline, Track, Values
from simulation.viewpoint import Viewpoint

_GLOW_REACH = 7


def view_at(setting: Setting, timeline: Timeline, time: float) -> Viewpoint:
    return setting.view.after_board_moved(*timeline.bump.at(time))


def _blurred(track: Track, opened: float, time: float) -> Thing:
    """The thing at this time. A robot also gets the way that it has come since the shutter opened."""
    thing = track.at(time)
    if not isinstance(thing, Robot) or opened >= track.motion.end:
        return thing
    x, y, *_ = track.motion.at(opened)
    return replace(thing, blur=(thing.x - x, thing.y - y))


class VideoRenderer:
    def __init__(self, setting: Setting, timeline: Timeline) -> None:
        self._setting, self._timeline = setting, timeline
        self._renderer = Renderer(setting)
        self._random = Random(setting.room.seed)
        self._bump: Values = (0, 0, 0)
        self._light: Values = (1, 1, 1)
        self.people: dict[tuple[Arm | Head, Pose, Pose], list[Sprite]] = {}
        """The arms and heads of the latest frame, with their poses as the shutter closed and opened."""
        self._glow: tuple[Flicker, Box, np.ndarray] | None = None
        self._scene = np.empty((*setting.view.size[::-1], 3), np.uint8)
        self._shown: object = None
        self._codec = VideoCodec(timeline.camera.quality) if timeline.camera.quality else None

    def frame(self, time: float) -> np.ndarray:
        """A new BGR picture."""
        timeline, renderer = self._timeline, self._renderer
        self._follow_the_room(time)
        frame = self._scene_at(time)
        if timeline.flicker and time * timeline.flicker.per_second % 1 > 0.5:
            box, glow = self._glow_of(timeline.flicker)
            frame = frame.copy()
            cv2.add(box.of(frame), glow, box.of(frame))
        camera, size = timeline.camera, renderer.view.size
        if camera.shake:
            frame = cv2.warpAffine(frame, camera.shaking(size, time), size, borderMode=cv2.BORDER_REPLICATE)
        frame, noise = camera.exposed(frame, time), renderer.noise.draw(self._random)
        return self._codec.code(frame, noise, time) if self._codec else cv2.add(frame, noise)

    def _scene_at(self, time: float) -> np.ndarray:
        """The lit table with the people over it. It is drawn again only if something has moved."""
        timeline = self._timeline
        opened = time - timeline.camera.exposure
        things = [_blurred(track, opened, time) for track in timeline.tracks.values()]
        arms = [
            (part, Pose(*motion.at(time)), Pose(*motion.at(opened)))
            for part, motion, _ in (*timeline.hands, *timeline.heads)
        ]
        if (things, arms) != self._shown:
            self._shown = things, arms
            np.copyto(self._scene, self._renderer.picture(things))
            arms = sorted(arms, key=lambda arm: arm[1].height)
            self.people = {arm: self.people.get(arm) or self._draw(*arm) for arm in arms}
            for sprite in chain(*self.people.values()):
                sprite.lay_on(self._scene)
        return self._scene

    def _follow_the_room(self, time: float) -> None:
        bump, light = self._timeline.bump.at(time), self._timeline.light.at(time)
        if bump != self._bump:
            view = view_at(self._setting, self._timeline, time)
            self._renderer.look_from(view, table_too=self._timeline.camera_bumped)
        if light != self._light:
            self._renderer.relight(light)
        if (bump, light) != (self._bump, self._light):
            self._bump, self._light, self.people, self._glow, self._shown = bump, light, {}, None, None

    def _draw(self, arm: Arm | Head, pose: Pose, earlier: Pose) -> list[Sprite]:
        view = self._renderer.view
        here, there = view.project([pose[:3], earlier[:3]])
        column, row = np.clip(here, 0, np.array(view.size) - 1).astype(int)
        light = self._renderer.light[row, column] / UNIT_GAIN
        smear_x, smear_y = here - there
        return draw_arm(arm, pose, self._setting.room, view, light, (smear_x, smear_y))

    def _glow_of(self, flicker: Flicker) -> tuple[Box, np.ndarray]:
        if self._glow is None or self._glow[0] != flicker:
            view = self._renderer.view
            middle = view.project([flicker.at])
            whole = Box.around(middle, _GLOW_REACH * float(view.scale_at((*flicker.at, 0))))
            steps = np.linspace(-1, 1, 32)
            fading = np.clip(1 - np.hypot(*np.meshgrid(steps, steps)), 0, 1) ** 1.5
            glow = cv2.resize((fading[..., None] * flicker.glow).astype(np.uint8), whole.size)
            box = whole.within(view.frame)
            self._glow = flicker, box, box.of(glow, whole)
        return self._glow[1:]
