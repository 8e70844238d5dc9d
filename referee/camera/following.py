"""Follows the robots of the round that the game names, and reports its showings."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from enum import IntEnum

import numpy as np

from engine.game.events import CameraEvent, JudgedUntil, ShowingSeen
from engine.game.expectation import Watch
from engine.judging import Sighting
from engine.judging.sighting import EVERYWHERE
from engine.pieces import Robots
from engine.showings import End, Showing, lost_sight
from hardware.cameras import Frame
from referee.camera import judging, tracking
from referee.camera.clock import CaptureClock
from referee.camera.judging import Judged, LiveJudge
from referee.camera.tracking import LiveTracker
from referee.camera.watching import TableState
from referee.replays.recorder import ShowingRecorder
from vision.watching import Snapshot

_REJUDGED_SIGHTINGS = 1800  # That are kept for a corrected round: two minutes of them.
_RECENT_REST = 3.0  # Seconds within which the last frame at rest counts as the first of a round.
_MOVED_BOARD = 1.0  # Cells by which the board may shift before the tracker starts afresh.
_RESTART_SECONDS = 2.0  # Between fresh starts of a tracker that sees nothing of a board that can be read.
_PROGRESS_SECONDS = 1.0  # Between two `JudgedUntil`.


class _Background(IntEnum):
    """How good a frame is to start tracking from."""

    UNREAD = 0  # The table has not been at rest, so an arm may be in it.
    ROBOTS_ASTRAY = 1
    CLEAR = 2


class RoundFollower:
    """Takes each frame through the tracker, the judge and the recorder, on the frame loop's thread."""

    def __init__(
        self,
        tracker: LiveTracker,
        judge: LiveJudge,
        recorder: ShowingRecorder | None,
        report: Callable[[CameraEvent], None],
        clock: CaptureClock,
    ) -> None:
        self.dropped = 0
        """Frames that the tracker or the judge had no time for, so far."""
        self._tracker, self._judge, self._recorder = tracker, judge, recorder
        self._report, self._clock = report, clock
        self._watch: Watch | None = None
        self._start: tuple[Snapshot, _Background] | None = None
        """What the tracker started from, while it runs."""
        self._is_judging = False
        self._open: tuple[Watch, Showing] | None = None
        self._history: deque[Sighting] = deque(maxlen=_REJUDGED_SIGHTINGS)
        """The round's sightings since its last showing ended."""
        self._told_until = self._frame_time = -math.inf

    @property
    def is_busy(self) -> bool:
        """Whether `collect` will soon have more to do."""
        return bool(self._tracker.waiting) or self._judge.is_busy

    @property
    def stirred_at(self) -> float:
        """The capture time of the last followed frame that differed from the one before."""
        return self._tracker.stirred_at

    @property
    def is_behind(self) -> bool:
        """Whether another frame might have to be dropped."""
        room = judging.MOST_WAITING - self._judge.waiting
        return self._tracker.waiting >= min(tracking.MOST_WAITING, room - 1)

    def follow(self, watch: Watch | None) -> None:
        """Cut the open showing, if the watch has changed. A corrected round keeps its sightings."""
        before, self._watch = self._watch, watch
        if watch == before:
            return
        self.collect()
        self._judge.finish()
        self._is_judging = False
        if not (before and watch and _sightings_hold_for(before, watch)):
            self._stop_tracking()
        elif watch.puzzle.robots != before.puzzle.robots:
            self._start = None

    def see(self, frame: Frame, table: TableState) -> None:
        """The table must have a view."""
        watch, self._frame_time = self._watch, frame.time
        if watch is None:
            return
        self._start_tracker_if_due(watch.puzzle.robots, frame, table)
        if not self._is_judging:
            # The time makes the name new also when a watch is taken up again.
            self._judge.start(watch, f"{watch.id}-{int(frame.time * 1000):x}", self._history)
            self._is_judging = True
        self.dropped += not self._tracker.see(frame.image, frame.time)

    def collect(self) -> None:
        """Pass on what the workers have done. Raises what they raised."""
        for tracked in self._tracker.take():
            self._history.append(tracked.sighting)
            if self._recorder:
                self._recorder.add_frame(*tracked)
            if self._is_judging:
                self.dropped += not self._judge.see(tracked.sighting)
        for judged in self._judge.take():
            self._take(judged)

    def break_off(self) -> None:
        """The frames have stopped, or vision has failed. Following starts again with the next frame."""
        self._judge.abandon()
        self._is_judging = False
        if self._open:
            watch, showing = self._open
            verdict = showing.verdict or lost_sight(showing.moves)
            cut = replace(showing, verdict=verdict, end=End.CUT, ended_at=self._frame_time)
            self._announce(watch, cut, is_broken_off=showing.verdict is None)
        self._stop_tracking()

    def _stop_tracking(self) -> None:
        self._tracker.stop()
        self._history.clear()
        self._start = None

    def _start_tracker_if_due(self, markers: Robots, frame: Frame, table: TableState) -> None:
        """Start from the last frame at rest, since an eager hand may be over the board already."""
        assert table.view is not None
        start, robots, background = (
            Snapshot(frame.image, table.view, frame.time),
            markers,
            _Background.UNREAD,
        )
        if table.last_rest and table.findings:
            start, read = table.last_rest, table.findings.reading
            robots = {
                r: cell if r in read.unsure else read.robots.get(r, cell) for r, cell in markers.items()
            }
            background = _Background.CLEAR if robots == markers else _Background.ROBOTS_ASTRAY
        if self._start:
            before, background_before = self._start
            is_better = background > background_before and not self._open
            is_blind = self._history and self._history[-1].covered == EVERYWHERE
            is_lost = _has_moved(before, start) or (is_blind and start.time - before.time > _RESTART_SECONDS)
            if not (table.is_at_rest and (is_better or is_lost)):
                return
        self._tracker.start(start, robots, markers)
        self._start = start, background
        if self._recorder:
            self._recorder.start(start)
        is_first = not self._history and not self._is_judging
        if is_first and background is _Background.CLEAR and 0 < frame.time - start.time < _RECENT_REST:
            self._tracker.see(start.image, start.time)

    def _take(self, judged: Judged) -> None:
        for showing in judged.showings:
            self._announce(judged.watch, showing)
        if judged.until - self._told_until >= _PROGRESS_SECONDS:
            self._told_until = judged.until
            self._report(JudgedUntil(self._clock.convert(judged.until)))

    def _announce(self, watch: Watch, showing: Showing, *, is_broken_off: bool = False) -> None:
        self._open = None if showing.end else (watch, showing)
        if showing.end in (End.TARGET, End.PUT_BACK) and showing.ended_at is not None:
            while self._history and self._history[0].time < showing.ended_at:
                self._history.popleft()
        if self._recorder:
            self._recorder.update(watch, showing, is_broken_off=is_broken_off)
        self._report(ShowingSeen(watch, self._clock.convert_showing(showing)))


def _sightings_hold_for(before: Watch, watch: Watch) -> bool:
    """Whether the watch corrects the same round, and asks for no robot that was not tracked."""
    return before.round == watch.round and before.puzzle.robots.keys() == watch.puzzle.robots.keys()


def _has_moved(before: Snapshot, now: Snapshot) -> bool:
    if now.view is before.view:
        return False
    shift = float(np.abs(now.view.corners - before.view.corners).max())
    return now.view.size != before.view.size or shift > _MOVED_BOARD * now.view.cell_pixels
