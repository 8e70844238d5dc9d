"""Keeping the view on the board through a video: bumps, a shaking camera, arms and changing light.

Each step is tried only if the one before it fails:

1. a few landmarks are where they were, so nothing has moved;
2. all landmarks, each a little off, give the move;
3. blocks of a thumbnail give a jump of up to three cells;
4. now and then, the board is searched for afresh.

Frames are always compared with one remembered picture, never with each other, so errors do not add up.
"""

from dataclasses import replace

import numpy as np

from calibration.errors import NoBoardError
from calibration.finding import SURE, find_board
from calibration.fitting import homography_slopes, translation
from calibration.geometry import BOARD_CORNERS, HALF, Array, Image, transform
from calibration.jumps import find_jump, likeness, thumbnail
from calibration.landmarks import Landmarks, Shifts
from calibration.pose import recover_camera
from calibration.pyramid import Pyramid
from calibration.refining import CELL_MIDDLES, refine
from calibration.view import BoardView

_STILL = 0.025  # Cells of movement that count as none.
_AGREEING = 0.06  # Cells by which a landmark may differ from the common move.
_EXACT = 0.1  # Cells of movement that one step measures exactly.
_NEW_POSE = 0.4  # Cells of movement after which the camera's pose is worked out again.
_WORTH_REFITTING = 0.1  # Cells that a section must have moved.

_STILL_SHARE = 0.75  # Of the landmarks.
_SAME_LAYOUT = 0.6  # The likeness of two thumbnails of one board.
_QUICK_CHECK_LANDMARKS = 12
_FEWEST_LANDMARKS = 7  # That must agree on a move.
_STEPS = 5  # Of alignment in one frame.
_FEWEST_TO_GO_ON = 5  # Landmarks in sight.
_STALE_LANDMARKS = 6  # Missing at once: more than five robots explain.

_FULL_CHECK_PERIOD = 16  # Frames between measurements of all landmarks.
_JUMP_PERIOD = 4  # Frames between searches for a jump.
_MOST_STALE_FRAMES = 720  # The longest that refitting is put off.
_STALE_FRAMES = 45  # For which a landmark is missing before the board is fitted again.
_FIRST_SEARCH = 4  # Frames without the board.
_SEARCH_PERIOD = 32  # Frames.

_FROM_MIDDLE = translation(np.full(2, HALF))
_TO_MIDDLE = translation(np.full(2, -HALF))
# A frame's move is held to a turn and a shift unless the landmarks insist: arms may hide a whole side.
_BENDS = np.array(
    [
        [1, 0, 0, 0, -1, 0, 0, 0],
        [0, 1, 0, 1, 0, 0, 0, 0],
        [0, 0, 0, 0, 0, 0, 12, 0],
        [0, 0, 0, 0, 0, 0, 0, 12],
    ]
)
_STIFFNESS = 4.0 * _BENDS.T @ _BENDS + 1e-3 * np.eye(8)


class BoardFollower:
    """Follows the board from `view`, which must fit `image`. Board coordinates stay fixed to the board.

    `lost_frames` counts the frames since the board was last recognised; `view` stays as it was meanwhile.
    """

    def __init__(self, view: BoardView, image: Image) -> None:
        self.lost_frames = 0
        self._set_reference(view, image)

    def follow(self, image: Image) -> BoardView:
        """The view for this frame: the very same object as before, unless the board has moved."""
        self._frame += 1
        if (image.shape[1], image.shape[0]) == self.view.size and self._track(image):
            self.lost_frames = 0
            if self._frame % _FULL_CHECK_PERIOD == 0 and self._is_stale():
                self._refresh(image)
        else:
            self.lost_frames += 1
            if _is_due(self.lost_frames, _FIRST_SEARCH, _SEARCH_PERIOD):
                self._search(image)
        return self.view

    def _set_reference(self, view: BoardView, image: Image) -> None:
        self.view = self._posed = view
        self._landmarks = Landmarks(view, image)
        self._thumbnail = thumbnail(view, image)
        self._frame = 0
        self._last_seen = np.zeros(len(self._landmarks), int)
        self._stale_frames = _STALE_FRAMES

    def _track(self, image: Image) -> bool:
        homography = self.view.homography
        if self._frame % _FULL_CHECK_PERIOD:
            few = self._landmarks.measure(image, homography, _QUICK_CHECK_LANDMARKS)
            # One landmark may differ, as a robot that is being nudged does.
            if _count_still(few) >= max(_FEWEST_TO_GO_ON, len(few.offsets) - 1):
                return True
        settled = self._align(image, homography)
        if settled is None and _is_due(self.lost_frames + 1, 1, _JUMP_PERIOD):
            jump = find_jump(self._thumbnail, thumbnail(self.view, image))
            settled = None if jump is None else self._align(image, homography @ jump)
        if settled is not None and settled is not homography:
            self._move_to(settled)
        return settled is not None

    def _align(self, image: Image, homography: Array) -> Array | None:
        """The homography that puts enough landmarks in their places: the given one, if that does."""
        for step in range(_STEPS):
            shifts = self._landmarks.measure(image, homography)
            if len(shifts.places) < _FEWEST_TO_GO_ON:
                return None
            move, agreeing, size = _common_move(shifts)
            if not step and _count_still(shifts) > _STILL_SHARE * len(agreeing):
                size = 0
            if size >= _STILL or step:
                homography = homography @ move
            # Small moves are measured exactly at once, which spares a shaking video a second look.
            if size < _AGREEING or (size < _EXACT and len(agreeing) > len(self._landmarks) / 2):
                if len(agreeing) < _FEWEST_LANDMARKS:
                    return None
                self._last_seen[agreeing] = self._frame
                return homography
        return None

    def _is_stale(self) -> bool:
        """Whether more landmarks have long been missing than robots that moved would explain."""
        return bool((self._frame - self._last_seen > self._stale_frames).sum() >= _STALE_LANDMARKS)

    def _move_to(self, homography: Array) -> None:
        view = replace(self.view, homography=homography / homography[2, 2])
        since_pose = transform(np.linalg.solve(self._posed.homography, homography), BOARD_CORNERS)
        if np.abs(since_pose - BOARD_CORNERS).max() > _NEW_POSE:
            # Only the change is applied, which keeps a camera that the caller had refined.
            before, now = (recover_camera(each.homography, view.lens) for each in (self._posed, view))
            x, y, height = view.camera
            camera = (x + now.x - before.x, y + now.y - before.y, height * now.height / before.height)
            view = self._posed = view.with_camera(camera)
        self.view = view

    def _refresh(self, image: Image) -> None:
        """Unless an arm is resting on the board, a section was moved or changed: remember it as it is."""
        self._last_seen[:] = self._frame
        self._stale_frames = min(2 * self._stale_frames, _MOST_STALE_FRAMES)
        fitted = refine(Pyramid(image), self.view)
        if fitted is not None and fitted.is_uncovered:
            change = np.abs(self.view.to_board(fitted.view.to_image(CELL_MIDDLES)) - CELL_MIDDLES).max()
            view = fitted.view.with_camera(self.view.camera) if change > _WORTH_REFITTING else self.view
            self._set_reference(view, image)

    def _search(self, image: Image) -> None:
        try:
            found = find_board(image, thorough=False)
        except NoBoardError:
            return
        if found.confidence < SURE:
            return
        if self.view.is_mirrored:
            found = found.mirrored()
        turns = [found.turned(quarters) for quarters in range(4)]
        alike = [likeness(self._thumbnail, thumbnail(turn, image)) for turn in turns]
        if max(alike) > _SAME_LAYOUT:
            view = turns[int(np.argmax(alike))]
        else:
            # Another layout: north stays on the same side of the picture.
            old = self.view.corners - self.view.corners.mean(axis=0)
            view = max(turns, key=lambda turn: float((turn.corners * old).sum()))
        self.lost_frames = 0
        self._set_reference(view, image)


def _is_due(frames: int, first: int, period: int) -> bool:
    """At `first` frames, at each double of that, and then once a `period`."""
    return frames >= first and (frames % period == 0 or (frames < period and frames.bit_count() == 1))


def _count_still(shifts: Shifts) -> int:
    return int((np.abs(shifts.offsets).max(axis=1) < _STILL).sum())


def _common_move(shifts: Shifts) -> tuple[Array, Array, float]:
    """The homography that most landmarks moved by, which did, and how far it takes them."""
    slopes = homography_slopes(shifts.places - HALF)
    offsets = shifts.offsets.ravel()
    expected = np.tile(np.sort(shifts.offsets, axis=0)[len(shifts.offsets) // 2], len(shifts.offsets))
    for tolerance in (2 * _AGREEING, _AGREEING, _AGREEING / 2):
        squares = ((offsets - expected) ** 2).reshape(-1, 2).sum(axis=1)
        weighted = slopes.T * np.repeat(shifts.trust / (1 + squares / tolerance**2) ** 2, 2)
        step = np.linalg.solve(weighted @ slopes + _STIFFNESS, weighted @ offsets)
        expected = slopes @ step
    move = _FROM_MIDDLE @ (np.eye(3) + np.append(step, 0).reshape(3, 3)) @ _TO_MIDDLE
    return move, shifts.indices[squares < _AGREEING**2], float(np.abs(expected).max())
