"""Turns each frame into a sighting."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace

import cv2
import numpy as np

from calibration import BoardFollower, BoardView
from engine.judging import Sighting, cell_bits
from engine.pieces import Color, Robots
from vision.networks import warm_up
from vision.patches import ROBOT_WINDOW
from vision.tracking.background import Background
from vision.tracking.close_up import CloseUp
from vision.tracking.detections import arms_in, grips_in, robots_in
from vision.tracking.hand_patches import HAND_CHANNELS, PATCH, TopViews
from vision.tracking.hands import HandFollower
from vision.tracking.robots import ARM_REACH, RobotFinder
from vision.tracking.sides import with_sides
from vision.tracking.stillness import StillnessCheck
from vision.tracking.top_view import CELL, SIDE, Pixels, Point, Projection, middle, to_pixel
from vision.tracking.voting import Voting

_TABLE_SLIP = 0.1  # Cells by which the board may move before the table round it is looked at again.
_IN_REGISTER = 0.9  # Below this register, the board is looked for at once. Tuned.
_LEAST_REGISTER = 0.25  # Below this, the frame shows nothing of the board. Tuned.
_PLAIN_SHARE = 0.7  # Of each robot that must be in sight in a new background.
_RENEWAL_SECONDS = 15.0  # After which a clear frame becomes the background.
_UNSTEADY_SECONDS = 1.0  # After a bump, for which the board is looked for in every frame.
_BOARD_CHECK_SECONDS = 0.7  # Between looks for a board that seems to lie still.
_NEAR_AN_ARM = np.ones((2 * round(ARM_REACH * CELL) + 1,) * 2, np.uint8)


class Tracker:
    """Follows the robots from a picture in which they stand on known cells.

    It reports what it sees and how well, and knows nothing of the rules. `view` follows the board.
    """

    def __init__(
        self, image: Pixels, view: BoardView, robots: Robots, time: float, markers: Robots | None = None
    ) -> None:
        """`markers` are where the robots' markers lie, if not under the robots."""
        # Not at the first hand, when the frames that a stall drops would be missed.
        warm_up("hands", (HAND_CHANNELS, PATCH, PATCH))
        warm_up("robots", (3, ROBOT_WINDOW.height, ROBOT_WINDOW.width))
        self.view = view
        self._follower = BoardFollower(view, image)
        self._projection = Projection(view)
        self._voting = Voting()
        self._arms = np.zeros((SIDE, SIDE), np.uint8)
        self._hands = HandFollower()
        homes = {robot: middle(cell) for robot, cell in robots.items()}
        self._robots = RobotFinder({robot: middle(cell) for robot, cell in (markers or robots).items()})
        self._take_background(image, homes, time)
        self._board_checked_at = time
        self._board_moved_at = -math.inf
        self._stillness = StillnessCheck(view)
        self._last = self._sighting(image, time)

    def see(self, image: Pixels, time: float) -> Sighting:
        """While nothing changes, this costs little and repeats the last sighting."""
        if image.shape[1::-1] == self.view.size and not self._stillness.needs_tracking(image, time):
            return replace(self._last, time=time)
        return self.track(image, time)

    def track(self, image: Pixels, time: float) -> Sighting:
        """Look at the frame, whether or not it has changed."""
        if image.shape[1::-1] != self.view.size:
            return Sighting.blind(time)
        self._last = self._sighting(image, time)
        return self._last

    def _take_background(self, image: Pixels, feet: Mapping[Color, Point], time: float) -> None:
        self._background = Background(self._projection.top_view(image))
        self._table, self._feet, self._background_at = self._projection, feet, time
        self._write_surroundings()
        self._crop_background()

    def _crop_background(self) -> None:
        self._before = self._projection.cropped(self._background.picture)
        self._voting.forget()

    def _write_surroundings(self) -> None:
        homes = to_pixel(np.array(list(self._feet.values())))
        self._voting.set_surroundings(self._projection.leans(), homes)

    def _sighting(self, image: Pixels, time: float) -> Sighting:
        top_view, register = self._levelled_top_view(image, time)
        if register < _LEAST_REGISTER:
            return Sighting.blind(time)
        votes = self._voting.cast(top_view, self._before, self._hands.expected_grip(time))
        self._arms = arms_in(votes)
        close_up = CloseUp(image, self.view, self._background, self._arms)
        seen_robots = self._robots.seen_robots(robots_in(votes, self._feet), self._arms, close_up.judge)
        hands = self._hands.follow(
            TopViews(top_view, self._before), self._arms, grips_in(votes), time, self._projection
        )
        hands = with_sides(hands, self._arms, self._projection)
        if time - self._background_at > _RENEWAL_SECONDS and not self._arms.any():
            feet = {g.robot: (g.x, g.y) for g in seen_robots if g.share > _PLAIN_SHARE and not g.maybe_marker}
            if len(feet) == len(self._feet):  # The light drifts, and things are put down beside the board.
                self._take_background(image, feet, time)
        covered = self._covered() | cell_bits(self._robots.shaded(seen_robots, hands, self._arms))
        return Sighting(time, seen_robots, hands, covered, self._projection.camera)

    def _levelled_top_view(self, image: Pixels, time: float) -> tuple[Pixels, float]:
        """And how well it fits the background. The board is looked for only when it may have moved."""
        is_unsteady = time - self._board_moved_at < _UNSTEADY_SECONDS
        is_checked = is_unsteady or time - self._board_checked_at > _BOARD_CHECK_SECONDS
        if is_checked:
            self._follow_board(image, time)
        top_view = self._background.levelled(self._projection.top_view(image), self._arms)
        if np.abs(self.view.corners - self._table.view.corners).max() > _TABLE_SLIP * self.view.cell_pixels:
            self._background.keep_table_still(self._projection.homography_to(self._table), top_view)
            self._table = self._projection
            self._crop_background()
        register = self._background.register(top_view)
        if not is_checked and register < _IN_REGISTER and self._follow_board(image, time):
            return self._levelled_top_view(image, time)
        return top_view, register

    def _follow_board(self, image: Pixels, time: float) -> bool:
        self._board_checked_at = time
        view = self._follower.follow(image)
        if view is self.view:
            return False
        self.view, self._board_moved_at, self._stillness = view, time, StillnessCheck(view)
        camera, self._projection = self._projection.camera, Projection(view)
        if camera != self._projection.camera:
            self._write_surroundings()
        self._crop_background()
        return True

    def _covered(self) -> int:
        """The cells on which a robot would touch an arm, or be out of the picture."""
        hiding = cv2.dilate(self._arms, _NEAR_AN_ARM) | self._projection.out_of_view
        covered = hiding.take(self._projection.bodies).any(axis=0)
        return int.from_bytes(np.packbits(covered, bitorder="little").tobytes(), "little")
