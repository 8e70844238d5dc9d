"""Turns each frame of a try into a sighting."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from calibration import BoardFollower, BoardView
from engine.board import Board
from engine.judging import Glimpse, Sighting
from engine.pieces import SIZE, Robots
from vision.following.arms import ArmFinder
from vision.following.background import Background
from vision.following.hands import HandFollower
from vision.following.patches import Patch
from vision.following.plan import (
    CELL,
    MARGIN,
    REACH,
    SIDE,
    Pixels,
    Projection,
    doubled,
    grown,
    halved,
    middle,
    window,
)
from vision.following.robots import RobotFinder, Scene

_STILL_LEVELS = 9
_SETTLING_SECONDS = 0.6
_REFRESH_SECONDS = 1.0
_LEARNING_INTERVAL = 0.2
_SPOILT_SHARE = 0.7


class Tracker:
    """Follows the robots from a picture in which they stand on known cells.

    It reports what it sees and how well, and knows nothing of the rules.
    """

    def __init__(self, image: Pixels, view: BoardView, board: Board, robots: Robots, time: float) -> None:
        self.view = view
        self._follower = BoardFollower(view, image)
        self._projection = Projection(view)
        self._arms = ArmFinder(self._projection)
        plan = self._projection.plan(image)
        self._hands = HandFollower()
        self._background = Background(plan)
        feet = {robot: middle(cell) for robot, cell in robots.items()}
        self._robots = RobotFinder(feet, self._projection, self._background)
        self._learnt_at = self._moved_at = time
        self._thumbnail = _thumbnail(plan)
        self._last = self._look(plan, time)

    def see(self, image: Pixels, time: float) -> Sighting:
        """While nothing changes, this costs little and repeats the last sighting."""
        if image.shape[1::-1] != self.view.size:
            return Sighting.blind(time)
        plan = self._projection.plan(image)
        if cv2.norm(_thumbnail(plan), self._thumbnail, cv2.NORM_INF) > _STILL_LEVELS:
            self._moved_at = time
            if self._follow_board(image):
                plan = self._projection.plan(image)
        elif time - self._moved_at > _SETTLING_SECONDS and time - self._last.time < _REFRESH_SECONDS:
            return replace(self._last, time=time)
        self._thumbnail = _thumbnail(plan)
        self._last = self._look(plan, time)
        return self._last

    def _follow_board(self, image: Pixels) -> bool:
        view = self._follower.follow(image)
        if view is self.view:
            return False
        self.view = view
        self._projection = self._robots.projection = Projection(view)
        self._arms = ArmFinder(self._projection)
        return True

    def _look(self, plan: Pixels, time: float) -> Sighting:
        plan = self._background.levelled(plan)
        change = self._background.compare(plan)
        if _board_share(change.other) > _SPOILT_SHARE:
            return Sighting.blind(time)
        labels = self._robots.palette.labels(plan)
        changed = doubled(change.other)
        vivid = self._robots.vivid_patches(labels, grown(changed, 2))
        arms, ends = self._arms.find(change, halved(_mask_of([p for ps in vivid.values() for p in ps])))
        hands = self._hands.follow(plan, arms, ends, time, self._projection)
        scene = Scene(time, plan, labels, changed, doubled(change.solid), doubled(arms), hands)
        glimpses = self._robots.find(scene, vivid)
        if time - self._learnt_at >= _LEARNING_INTERVAL:
            seconds, self._learnt_at = time - self._learnt_at, time
            robots = self._projection.outlines([(glimpse.x, glimpse.y) for glimpse in glimpses], 3)
            self._background.learn(plan, change, arms, cv2.compare(halved(robots), 0, cv2.CMP_GT), seconds)
        return Sighting(time, glimpses, hands, self._covered(scene.arms), self._projection.camera)

    def _covered(self, arms: Pixels) -> int:
        """The cells on which a robot would touch an arm, or be out of the picture."""
        hiding = cv2.dilate(arms, np.ones((CELL + 1, CELL + 1), np.uint8)) | ~self._projection.in_view
        middles = np.arange(SIZE) + 0.5
        covered = np.zeros((SIZE, SIZE), bool)
        for height in (0.0, 0.9):
            raised = np.array([self._projection.raised((n, n), height) for n in middles])
            columns, rows = ((raised + MARGIN) * CELL).astype(int).clip(0, SIDE - 1).T
            covered |= hiding[rows[:, None], columns] > 0
        return int.from_bytes(np.packbits(covered, bitorder="little").tobytes(), "little")


def _thumbnail(plan: Pixels) -> Pixels:
    return cv2.resize(halved(plan), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def _board_share(mask: Pixels) -> float:
    board = slice(MARGIN * CELL // 2, (MARGIN + SIZE) * CELL // 2)
    return cv2.countNonZero(mask[board, board]) / mask[board, board].size


def _mask_of(patches: list[Patch]) -> Pixels:
    mask = np.zeros((SIDE, SIDE), np.uint8)
    for patch in patches:
        mask[patch.window] |= patch.mask * 255
    return grown(mask, 2)
