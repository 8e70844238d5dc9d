"""Decides, frame by frame, when the table is worth reading again.

A frame costs one thumbnail. Any change in it is first put to the board follower, so a bump is followed
before it is compared. Once the thumbnail has rested, a survey goes to the worker; its findings are dropped
if anything moves before they are back.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, replace

import numpy as np

from calibration import BoardFollower, BoardView
from engine.board import Board, Face
from engine.errors import InputError
from engine.faces import FACES
from engine.sightings import TableSeen
from vision.reading.chips import NO_PRIOR
from vision.reading.table import Reading
from vision.watching.survey import Findings, Snapshot, Survey
from vision.watching.thumbnails import Thumbnailer, arms, changes, differs, is_dark, near, only_fidgets

REST_SECONDS = 0.4  # For which nothing must move before the table is read.
ARM_REST_SECONDS = 3.0  # For which an arm that keeps still over the board is waited for.
RESTLESS_SECONDS = 4.0  # For which changes with no arm, such as a flickering lamp's, are waited for.
BLIND_SECONDS = 3.0  # Without a board, before it counts as lost.
SEARCH_SECONDS = 1.0  # Between searches for a board.
SECOND_LOOK_SECONDS = 5.0  # After which a reading with an arm in it is repeated.
DOUBT_SECONDS = 1.0  # After which a new reading with a doubt is repeated, once.
CHECK_SECONDS = 30.0  # Between readings of a table at rest, for what is too slow or small for a thumbnail.

_CHIP_AWAY_SECONDS = 0.25  # For which the chip's place must look different, to be worth a reading.
_THOROUGH_EVERY = 6  # One search in so many goes on to the slow ways.


@dataclass(frozen=True)
class _Pending:
    future: Future[Findings]
    survey: Survey
    movements: int


class Watcher:
    """Call everything from one thread. Surveys run on `worker`."""

    def __init__(
        self,
        worker: Executor,
        faces: Callable[[], Mapping[str, Face]] = lambda: FACES,
        corners: Sequence[Sequence[float]] | None = None,
    ) -> None:
        """`corners`, as fractions of the picture's size, are where a person has said that the board is."""
        self.findings: Findings | None = None
        self.refusal: InputError | None = None
        """Why no board has been seen for a while."""
        self.last_rest: Snapshot | None = None
        """The latest frame that shows what `findings` says, with no arm over the board."""
        self.prior = NO_PRIOR
        """For the next reading."""
        self._worker, self._faces, self._corners = worker, faces, corners
        self._expected: Board | None = None
        self._follower: BoardFollower | None = None
        self._thumbnailer: Thumbnailer | None = None
        self._anchor = self._bare = np.zeros(0)
        self._earlier: Reading | None = None
        self._pending: _Pending | None = None
        self._movements, self._movements_read, self._refusals = 0, -1, 0
        self._moved_at = self._calm_at = self._surveyed_at = -math.inf
        self._refused_since = self._lost_since = self._chip_changed_at = math.inf
        self._check_after = CHECK_SECONDS
        self._arms: np.ndarray | None = None
        self._meanwhile: Snapshot | None = None
        self._owes_report = self._chip_was_away = False

    @property
    def view(self) -> BoardView | None:
        return self._follower.view if self._follower else None

    @property
    def is_at_rest(self) -> bool:
        """Whether nothing has moved since the last reading."""
        return self._movements == self._movements_read

    def expect(self, board: Board | None) -> None:
        """Keep the view turned to fit this board, and report the table afresh once it is at rest."""
        if board != self._expected and self.findings and board not in (None, self.findings.reading.board):
            self._movements += 1
        self._expected, self._owes_report = board, True

    def see(self, image: np.ndarray, time: float) -> list[TableSeen]:
        """Take a frame, and return what there is to report."""
        if self._pending and self._pending.future.done():
            pending, self._pending = self._pending, None
            self._collect(pending, time)
        if self._follower and self._follower.view.size != image.shape[1::-1]:
            self._lose_board()
        if self._follower:
            self._watch(self._follower, image, time)
        if self._pending is None and self._is_due(time):
            self._start_survey(image, time)
        if not (self.findings and self.view and self.is_at_rest):
            return []
        if self._arms is None:
            self.last_rest = Snapshot(image, self.view, time)
        if not self._owes_report:
            return []
        seen = self.findings.reading.seen
        reports = [replace(seen, chip=None), seen] if self._chip_was_away else [seen]
        self._owes_report = self._chip_was_away = False
        return reports

    def _watch(self, follower: BoardFollower, image: np.ndarray, time: float) -> None:
        thumbnail = self._thumbnail(follower.view, image)
        has_changed = self._has_changed(thumbnail)
        if has_changed or self._lost_since < time:
            before = follower.view
            if follower.follow(image) is not before:
                thumbnail = self._thumbnail(follower.view, image)
                has_changed = self._has_changed(thumbnail)
                if self.is_at_rest and self._arms is None and not has_changed:
                    self._bare = thumbnail  # The table beside a bumped board looks different.
            self._lost_since = min(self._lost_since, time) if follower.lost_frames else math.inf
            if has_changed:
                self._note_movement(thumbnail, Snapshot(image, follower.view, time))
        if self.is_at_rest or self._arms is not None:
            self._calm_at = time

    def _has_changed(self, thumbnail: np.ndarray) -> bool:
        if self._arms is None:
            return differs(thumbnail, self._anchor)
        has_moved = differs(thumbnail, self._anchor) and not only_fidgets(self._arms, thumbnail, self._anchor)
        return has_moved or not arms(thumbnail, self._bare).any()

    def _note_movement(self, thumbnail: np.ndarray, snapshot: Snapshot) -> None:
        self._anchor, self._moved_at = thumbnail, snapshot.time
        mask = arms(thumbnail, self._bare)
        self._arms = mask if mask.any() else None
        # A survey made because the table would not rest must not be dropped for the same reason.
        if self._arms is not None or snapshot.time - self._calm_at < RESTLESS_SECONDS:
            self._movements += 1
        place = self._earlier and self._earlier.chip_place
        if place and not near(mask, place, 1.0) and near(changes(thumbnail, self._bare), place, 0.3):
            self._chip_changed_at = min(self._chip_changed_at, snapshot.time)
            if self._meanwhile is None and snapshot.time - self._chip_changed_at >= _CHIP_AWAY_SECONDS:
                self._meanwhile = snapshot
        else:
            self._chip_changed_at = math.inf

    def _thumbnail(self, view: BoardView, image: np.ndarray) -> np.ndarray:
        if self._thumbnailer is None or self._thumbnailer.view is not view:
            self._thumbnailer = Thumbnailer(view)
        return self._thumbnailer.thumbnail(image)

    def _is_due(self, time: float) -> bool:
        waited = time - self._surveyed_at
        is_blind = self._refused_since < math.inf or time - self._lost_since > BLIND_SECONDS
        if self._follower is None or is_blind:
            return waited >= SEARCH_SECONDS
        if self.is_at_rest:
            return waited >= self._check_after
        is_arm = self._arms is not None and not is_dark(self._anchor)
        rest = ARM_REST_SECONDS if is_arm else REST_SECONDS
        return time - self._moved_at >= rest or time - self._calm_at >= RESTLESS_SECONDS

    def _start_survey(self, image: np.ndarray, time: float) -> None:
        view, size = None, (image.shape[1], image.shape[0])
        if self._follower:
            view = self._follower.follow(image)
        elif self._corners:
            view = BoardView.from_corners(np.array(self._corners) * size - 0.5, size)
        survey = Survey(
            image,
            self._faces,
            view,
            view_is_lost=self._lost_since <= time and not self._corners,
            view_is_dragged=self._follower is None,
            thorough=self._refusals % _THOROUGH_EVERY == 0,
            expected=self._expected,
            earlier=self._earlier,
            is_unmoved=self.is_at_rest and self._arms is None,
            arms=self._arms,
            arms_rest=time - self._moved_at >= ARM_REST_SECONDS + SECOND_LOOK_SECONDS,
            meanwhile=self._meanwhile,
            prior=self.prior,
        )
        self._pending = _Pending(self._worker.submit(survey.run), survey, self._movements)

    def _collect(self, pending: _Pending, time: float) -> None:
        self._surveyed_at = time
        try:
            findings = pending.future.result()
        except InputError as refusal:
            self._refused_since = min(self._refused_since, time)
            if self._follower is None or time - self._refused_since >= BLIND_SECONDS:
                self._lose_board()
                # Only a thorough search knows the cause.
                if pending.survey.thorough or self.refusal is None:
                    self.refusal = InputError(refusal.code, refusal.phrase)
            self._refusals += 1
            return
        view, image = findings.reading.view, pending.survey.image
        if self._follower is None or self._lost_since < math.inf or view is not pending.survey.view:
            self._follower, self.last_rest = BoardFollower(view, image), None
            self._anchor = self._bare = self._thumbnail(view, image)
            self._arms = self._arms if findings.hidden else None
        self.refusal, self._refusals = None, 0
        self._refused_since = self._lost_since = math.inf
        if pending.movements == self._movements:
            self._take(findings, image)

    def _take(self, findings: Findings, image: np.ndarray) -> None:
        reading, before = findings.reading, self.findings and self.findings.reading
        has_moved = not self.is_at_rest
        is_news = has_moved or not before or before.seen != reading.seen
        self._owes_report |= is_news
        self._chip_was_away |= findings.chip_was_away
        self.findings, self._movements_read, self.last_rest = findings, self._movements, None
        if not findings.hidden:
            self._earlier, self._meanwhile = reading, None
            # What looked like an arm, but has stayed and hides nothing, is a shadow or another layout.
            if self._arms is None or not is_news or not before or before.board != reading.board:
                self._bare, self._arms = self._thumbnail(reading.view, image), None
        if self._arms is not None:
            self._check_after = SECOND_LOOK_SECONDS
        else:
            self._check_after = DOUBT_SECONDS if has_moved and reading.unsure else CHECK_SECONDS

    def _lose_board(self) -> None:
        self._follower = self._thumbnailer = self.findings = self.last_rest = None
        self._arms = self._meanwhile = self._pending = None
        self._lost_since = math.inf
        self._movements += 1
