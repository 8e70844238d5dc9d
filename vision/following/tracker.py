"""Turns each frame of a try into a sighting."""

from __future__ import annotations

import math
from dataclasses import replace

import cv2
import numpy as np

from calibration import BoardFollower, BoardView
from engine.board import Board
from engine.judging import Sighting, cell_bits
from engine.pieces import SIZE, Robots
from vision.following.arms import ArmFinder
from vision.following.background import Background, Change
from vision.following.hands import HandFollower
from vision.following.plan import CELL, MARGIN, SIDE, Pixels, Projection, doubled, grown, middle, shrunk_mask
from vision.following.robots import RobotFinder
from vision.following.scene import Scene

_STILL_LEVELS = 12
_TABLE_SLIP = 0.1
"""Cells by which the board may move before the table round it is looked at again."""
_IN_REGISTER = 0.9
_LEAST_REGISTER = 0.25

# In seconds.
_SETTLING = 0.6
_REFRESH = 1.0
_LEARNING_INTERVAL = 0.25
_SURVEY_INTERVAL = 3.0
_UNSTEADY_FOR = 1.0
_BOARD_CHECK_INTERVAL = 0.7


class Tracker:
    """Follows the robots from a picture in which they stand on known cells.

    It reports what it sees and how well, and knows nothing of the rules. `view` follows the board.
    """

    def __init__(self, image: Pixels, view: BoardView, board: Board, robots: Robots, time: float) -> None:
        self.view = view
        self._follower = BoardFollower(view, image)
        self._projection = self._table = Projection(view)
        self._arms = ArmFinder(self._projection)
        self._hands = HandFollower()
        self._background = Background(self._projection.plan(image))
        feet = {robot: middle(cell) for robot, cell in robots.items()}
        self._robots = RobotFinder(feet, self._projection, self._background)
        self._learnt_at = self._surveyed_at = self._stirred_at = self._board_checked_at = time
        self._board_moved_at = -math.inf
        self._glance = self._projection.glance(image)
        self._last = self._look(image, time)

    def see(self, image: Pixels, time: float) -> Sighting:
        """While nothing changes, this costs little and repeats the last sighting."""
        if image.shape[1::-1] != self.view.size:
            return Sighting.blind(time)
        glance = self._projection.glance(image)
        if glance.shape != self._glance.shape or cv2.norm(glance, self._glance, cv2.NORM_INF) > _STILL_LEVELS:
            self._stirred_at = time
        elif time - self._stirred_at > _SETTLING and time - self._last.time < _REFRESH:
            return replace(self._last, time=time)
        self._glance = glance
        self._last = self._look(image, time)
        return self._last

    def _look(self, image: Pixels, time: float) -> Sighting:
        plan, change = self._compare(image, time)
        if change.register < _LEAST_REGISTER:
            return Sighting.blind(time)
        labels = self._robots.labels(plan)
        vivid = self._robots.vivid_patches(labels, doubled(grown(change.other, 1)))
        robots = np.zeros((SIDE, SIDE), np.uint8)
        for patches in vivid.values():
            for patch in patches:
                robots[patch.window] |= grown(patch.mask, 1)
        arms, ends = self._arms.find(change, shrunk_mask(robots))
        hands = self._hands.follow(plan, arms, ends, time, self._projection)
        scene = Scene(time, plan, labels, doubled(change.other), doubled(arms), hands)
        glimpses = self._robots.find(scene, vivid)
        if time - self._learnt_at >= _LEARNING_INTERVAL:
            seconds, self._learnt_at = time - self._learnt_at, time
            robots = self._projection.outlines([(glimpse.x, glimpse.y) for glimpse in glimpses], 3)
            self._background.learn(plan, change, arms, shrunk_mask(robots), seconds)
        if time - self._surveyed_at >= _SURVEY_INTERVAL and not hands:
            self._surveyed_at = time
            self._background.measure_shade()
            self._robots.note_background()
        covered = self._covered(scene.arms) | cell_bits(self._robots.unclear)
        return Sighting(time, glimpses, hands, covered, self._projection.camera)

    def _compare(self, image: Pixels, time: float) -> tuple[Pixels, Change]:
        """The levelled plan and its changes. The board is looked for only when it may have moved."""
        is_unsteady = time - self._board_moved_at < _UNSTEADY_FOR
        is_checked = is_unsteady or time - self._board_checked_at > _BOARD_CHECK_INTERVAL
        if is_checked:
            self._follow_board(image, time)
        plan = self._background.levelled(self._projection.plan(image))
        if np.abs(self.view.corners - self._table.view.corners).max() > _TABLE_SLIP * self.view.cell_pixels:
            self._background.keep_table_still(self._projection.homography_to(self._table), plan)
            self._table = self._projection
        change = self._background.compare(plan)
        if not is_checked and change.register < _IN_REGISTER and self._follow_board(image, time):
            return self._compare(image, time)
        return plan, change

    def _follow_board(self, image: Pixels, time: float) -> bool:
        self._board_checked_at = time
        view = self._follower.follow(image)
        if view is self.view:
            return False
        self.view, self._board_moved_at = view, time
        self._projection = self._robots.projection = Projection(view, self._projection)
        self._arms = ArmFinder(self._projection)
        return True

    def _covered(self, arms: Pixels) -> int:
        """The cells on which a robot would touch an arm, or be out of the picture."""
        hiding = cv2.dilate(arms, np.ones((CELL + 1, CELL + 1), np.uint8)) | ~self._projection.in_view
        middles = np.arange(SIZE) + 0.5
        covered = np.zeros((SIZE, SIZE), bool)
        for height in (0.0, 0.9):
            raised = np.array(self._projection.raised((middles, middles), height))
            columns, rows = ((raised + MARGIN) * CELL).astype(int).clip(0, SIDE - 1)
            covered |= hiding[rows[:, None], columns] > 0
        return int.from_bytes(np.packbits(covered, bitorder="little").tobytes(), "little")
