"""Moments cut from simulated demonstrations, which have a true perspective and all the hardships."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache, partial
from itertools import count
from random import Random

import cv2
import numpy as np

from calibration import BoardView
from calibration.geometry import BOARD_CORNERS
from engine.pieces import ROBOT_COLORS
from simulation.arms import Pose
from simulation.demonstrations import DISTURBANCES, Demonstration, by_chance, random_demonstration
from simulation.things import draw_thing
from simulation.video import VideoRenderer
from training.scenes import Scene
from training.tracking.arms import GRIP_HEIGHT
from training.tracking.hand_pairs import Frame
from training.tracking.moments import ARM, CELLS, arm_mask, hand_share
from vision.tracking.background import Background
from vision.tracking.top_view import CELL, MARGIN, SIDE, Projection

_SIZE = (720, 540)  # Pixels. Twice as fine as the top view is enough, and quick to draw.
_MOMENTS = 12  # Of each demonstration.
# What is rare and hard comes more often than in a benchmark.
_CHANCES = {"other-hand": 0.35, "head": 0.3, "finger-push": 0.1, "fifth-robot": 0.45}
_FINE_PLACES = (np.dstack(np.meshgrid(*[np.arange(2 * SIDE)] * 2)) + 0.5) / (2 * CELL) - MARGIN


def filmed_moments(first_seed: int) -> Iterator[Scene]:
    for shown, random in demonstrations(first_seed, _CHANCES):
        film = Film(shown)
        for time in sorted(some_time(shown, random) for _ in range(_MOMENTS)):
            yield film.moment(time, random)


def demonstrations(first_seed: int, chances: Mapping[str, float]) -> Iterator[tuple[Demonstration, Random]]:
    """The seeds are far from those of the benchmarks. The board must lie still."""
    for seed in count(10**7 + first_seed):
        random = Random(seed)
        disturbances = by_chance({**DISTURBANCES, **chances, "bump": 0, "shake": 0}, random)
        yield random_demonstration(seed, disturbances=disturbances, hardships=True, size=_SIZE), random


def some_time(shown: Demonstration, random: Random) -> float:
    start, end = random.choice(shown.times)
    return random.uniform(start - 0.5, end + 0.4)


class Film:
    def __init__(self, shown: Demonstration) -> None:
        setting, self._timeline, self._robots = shown.setting, shown.timeline, shown.puzzle.robots
        self._video = VideoRenderer(setting, shown.timeline)
        self._draw = cache(partial(draw_thing, look=setting.look, room=setting.room, view=setting.view))
        self._camera, self._corners = setting.view.position, setting.view.project(BOARD_CORNERS)
        pixels = setting.view.project(_FINE_PLACES[::8, ::8] + 3.5 / (2 * CELL)).astype(np.float32)
        self._fine_map, self._map = (cv2.resize(pixels, (side, side)) for side in (2 * SIDE, SIDE))
        self.background = Background(self._top_view(0))

    def moment(self, time: float, random: Random) -> Scene:
        top_view, owner = self._top_view(time), np.zeros(_SIZE[::-1], np.uint8)
        robots = [self._timeline.tracks[robot].at(time) for robot in self._robots]
        robots.sort(key=lambda robot: -np.hypot(*self._camera[:2] - (robot.x, robot.y)))
        areas = [self._draw(robot).body.mark(owner, number) for number, robot in enumerate(robots, 1)]
        hands = self._mark_people(owner)
        seen = np.bincount(owner[owner > 0], minlength=ARM)
        owner = cv2.remap(owner, self._map, None, cv2.INTER_NEAREST)
        feet = [
            (*self._seeming(robot.x, robot.y, robot.height), ROBOT_COLORS.index(robot.color), seen[n] / area)
            for n, (robot, area) in enumerate(zip(robots, areas, strict=True), 1)
        ]
        grips = self._grips(hands, owner)
        corner = self._corner_near(max(grips, key=lambda grip: grip[3] + random.random())[:2], random)
        left, top = (corner * CELL).round().astype(int)
        part = np.s_[top : top + CELLS * CELL, left : left + CELLS * CELL]
        return {
            "plan": self.background.levelled(top_view, cv2.compare(owner, ARM, cv2.CMP_GE))[part].copy(),
            "before": self.background.picture[part],
            "homes": np.array(list(self._robots.values())) + 0.5 + MARGIN - corner,
            "lean": self.lean(corner + CELLS / 2),
            "nearness": np.array(1 / (self._camera[2] - 1)),
            "robots": np.array(feet) - (*corner, 0, 0),
            "grips": np.array(grips) - (*corner, 0, 0),
            "arms": arm_mask(owner[part]),
        }

    def frame(self, time: float) -> tuple[Frame, np.ndarray]:
        """The whole top view, and the mask of its arms."""
        top_view, owner = self._top_view(time), np.zeros(_SIZE[::-1], np.uint8)
        hands = self._mark_people(owner)
        owner = cv2.remap(owner, self._map, None, cv2.INTER_NEAREST)
        return Frame(self.background.levelled(top_view, owner), np.array(self._grips(hands, owner))), owner

    def projection(self) -> Projection:
        """As the tracker would have it."""
        return Projection(BoardView.from_corners(self._corners, _SIZE))

    def lean(self, place: np.ndarray) -> np.ndarray:
        return (place - MARGIN - self._camera[:2]) / (self._camera[2] - 1)

    def _mark_people(self, owner: np.ndarray) -> dict[int, Pose]:
        """The hands' poses by their numbers in `owner`, in the same order in every frame."""
        hands = {}
        for number, ((part, pose, _), sprites) in enumerate(self._video.people.items(), ARM):
            for sprite in sprites:
                sprite.mark(owner, number)
            hands[part] = number, pose
        return dict(hands[hand.arm] for hand in self._timeline.hands)

    def _grips(self, hands: dict[int, Pose], owner: np.ndarray) -> list[tuple[float, ...]]:
        grips = []
        for number, pose in hands.items():
            share = hand_share(owner == number, self._seeming(pose.x, pose.y, pose.height + 1.5), CELL)
            grips.append((*self._seeming(pose.x, pose.y, max(0, pose.height - GRIP_HEIGHT)), 0, share))
        return grips

    def _top_view(self, time: float) -> np.ndarray:
        fine = cv2.remap(self._video.frame(time), self._fine_map, None, cv2.INTER_LINEAR)
        return cv2.resize(fine, (SIDE, SIDE), interpolation=cv2.INTER_AREA)

    def _seeming(self, x: float, y: float, height: float) -> np.ndarray:
        """Where a raised point shows, in cells from the top view's corner."""
        below, scale = self._camera[:2], self._camera[2] / (self._camera[2] - height)
        return below + ((x, y) - below) * scale + MARGIN

    def _corner_near(self, place: tuple[float, ...], random: Random) -> np.ndarray:
        """Of a moment that holds this place, on a whole pixel."""
        corner = np.array([n - random.uniform(4, CELLS - 4) for n in place]).clip(0, 2 * MARGIN)
        return (corner * CELL).round() / CELL
