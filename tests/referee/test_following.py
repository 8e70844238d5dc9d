from concurrent.futures import Future
from dataclasses import replace

import pytest

from engine.board import Goal
from engine.game.events import JudgedUntil, ShowingSeen, TableSeen
from engine.game.expectation import Call
from engine.judging import ShowingJudge
from engine.showings import End
from engine.verdict import Outcome
from hardware.cameras import CameraState, CameraStatus
from referee.camera import judging, status, tracking
from referee.files.tries import Doubt, read_try
from referee.workers import InlineWorker, start_worker
from tests.support.camera_rig import Rig, easy_round
from vision.tracking import Tracker, tracker
from vision.tracking.background import Background


@pytest.fixture
def rig(tmp_path):
    rig = Rig(tmp_path)
    rig.run(0.3)
    return rig


def show(rig, steps):
    rig.table.demonstrate(steps, "hover")
    rig.run_until_at_rest()


def outcomes(rig):
    return [(showing.end, showing.verdict and showing.verdict.outcome) for showing in rig.showings()]


def fail(*_):
    raise ZeroDivisionError


def test_an_eager_player_is_followed_from_the_last_clear_frame_and_counted_move_by_move(rig):
    watch, plan = easy_round(rig.table)
    rig.table.demonstrate(plan.steps, "hover")
    rig.run(0.6)
    rig.watch(watch)
    rig.run_until_at_rest()
    assert {len(event.showing.moves) for event in rig.told(ShowingSeen)} >= set(range(1, plan.bid + 1))
    assert outcomes(rig) == [(End.TARGET, Outcome.SUCCESS)]
    assert rig.told(TableSeen)[-1].robots == rig.table.robots

    (showing,) = rig.showings()
    export = rig.folder / "replays" / f"{showing.id}.try"
    assert read_try(export).judged() == showing.verdict
    assert rig.store.get(f"{showing.id}.webp")[8:12] == b"WEBP"
    rig.archive.label({showing.id: Call(7, showing.verdict, start_in_doubt=True)})
    assert (read_try(export).bid, read_try(export).doubt) == (7, Doubt.START)


def test_an_idle_table_is_seldom_tracked_and_shows_nothing(rig, monkeypatch):
    tracked, track = [], Tracker.track
    monkeypatch.setattr(Tracker, "track", lambda *given: tracked.append(given[2]) or track(*given))
    rig.watch(easy_round(rig.table)[0])
    rig.run(12)
    assert rig.showings() == []
    assert 3 <= len(tracked) <= 7
    assert rig.told(JudgedUntil)[-1].time > rig.table.time - 2.5


def test_a_corrected_target_judges_what_was_shown_again(rig):
    watch, plan = easy_round(rig.table)
    other = next(cell for cell, _ in sorted(rig.table.board.targets) if cell != watch.puzzle.goal.cell)
    rig.watch(
        replace(watch, id="misread", puzzle=replace(watch.puzzle, goal=Goal(other, watch.puzzle.goal.color)))
    )
    show(rig, plan.steps)
    rig.watch(watch)
    rig.run(0.2)
    cut, again = rig.showings()
    assert (cut.id.split("-")[0], cut.end) == ("misread", End.CUT)
    assert (again.verdict.outcome, again.begun_at) == (Outcome.SUCCESS, pytest.approx(cut.begun_at, abs=0.2))
    assert rig.archive.get(again.id).footage.frames[0][0] < again.begun_at


def test_a_watch_that_begins_with_robots_astray_waits_for_them_and_the_next_chip_is_still_seen(rig):
    watch, plan = easy_round(rig.table)
    show(rig, plan.steps[:1])
    rig.watch(watch)
    chip = min(rig.table.board.targets).chip
    rig.table.turn_up(chip)
    rig.run_until_at_rest()
    assert rig.told(TableSeen)[-1].chip == chip
    rig.table.put_back()
    rig.run_until_at_rest()
    assert rig.showings() == []
    show(rig, plan.steps)
    assert outcomes(rig) == [(End.TARGET, Outcome.SUCCESS)]


@pytest.mark.parametrize("part", ["camera", Tracker, ShowingJudge])
def test_a_failure_cuts_the_showing_as_unsure_and_following_resumes(rig, monkeypatch, part):
    watch, plan = easy_round(rig.table)
    rig.watch(watch)
    show(rig, plan.steps[:1])
    with monkeypatch.context() as patch:
        if part == "camera":
            patch.setattr(rig.camera, "status", CameraStatus(CameraState.UNPLUGGED))
            patch.setattr(rig.camera, "next_frame", lambda _: None)
        else:
            patch.setattr(part, "track" if part is Tracker else "see", fail)
            rig.table.point_at((8, 3))
        rig.run(1)
    assert outcomes(rig) == [(End.CUT, Outcome.UNSURE)]
    assert read_try(rig.folder / "replays" / f"{rig.showings()[0].id}.try").judged().outcome is Outcome.UNSURE

    rig.table.put_back()
    rig.run_until_at_rest()
    assert rig.frame_loop.status == ("ready", () if part == "camera" else (status.FAULT,))
    show(rig, plan.steps)
    assert outcomes(rig)[1:] == [(End.TARGET, Outcome.SUCCESS)]


def test_a_tracker_that_has_gone_blind_starts_again_from_the_table_at_rest(rig, monkeypatch):
    watch, plan = easy_round(rig.table)
    with monkeypatch.context() as patch:
        patch.setattr(tracker, "Background", lambda top_view: Background(top_view[::-1].copy()))
        rig.watch(watch)
        rig.run(0.3)
    rig.run(3)
    show(rig, plan.steps)
    assert outcomes(rig) == [(End.TARGET, Outcome.SUCCESS)]


class StuckWorker(InlineWorker):
    def __init__(self):
        self.tasks = 0

    def submit(self, task, /, *args):
        self.tasks += 1
        return Future()


@pytest.mark.parametrize(("job", "most_tasks"), [("tracking", tracking.MOST_WAITING + 2), ("judging", 2)])
def test_no_backlog_grows_for_a_slow_worker_and_the_pages_are_told(tmp_path, job, most_tasks):
    stuck = StuckWorker()
    rig = Rig(tmp_path, workers=lambda name: stuck if name == job else InlineWorker(), archive=None)
    rig.watch(easy_round(rig.table)[0])
    rig.table.point_at((3, 3), (12, 4), (4, 12), (12, 12))
    rig.run(judging.MOST_WAITING / 15 + 3)
    assert stuck.tasks <= most_tasks
    assert rig.frame_loop.is_slow


def test_in_child_processes_a_camera_with_its_own_clock_is_waited_for_and_converted(tmp_path):
    rig = Rig(tmp_path, workers=start_worker, own_clock=True, clock=lambda: 5000 + rig.table.time / 4)
    watch, plan = easy_round(rig.table)
    rig.watch(watch)
    try:
        while not rig.told(TableSeen):
            rig.frame_loop.step(0.01)
        begun = rig.table.time
        rig.table.demonstrate(plan.steps, "hover")
        while rig.table.time < rig.table.busy_until + 3:
            rig.frame_loop.step(0.01)
    finally:
        rig.frame_loop.stop()
    assert outcomes(rig) == [(End.TARGET, Outcome.SUCCESS)]
    (showing,) = rig.showings()
    assert 5000 + begun / 4 < showing.begun_at < showing.ended_at < 5000 + rig.table.time / 4


def test_a_mirrored_camera_follows_the_true_board(tmp_path):
    rig = Rig(tmp_path)
    film = rig.table.frame
    rig.table.frame = lambda time: film(time)[:, ::-1].copy()
    watch, plan = easy_round(rig.table)
    rig.watch(watch)
    rig.run(0.6)
    assert rig.told(TableSeen)[-1].board == rig.table.board
    show(rig, plan.steps)
    assert outcomes(rig) == [(End.TARGET, Outcome.SUCCESS)]
    assert rig.told(TableSeen)[-1].robots == rig.table.robots
    rig.frame_loop.set_corners(rig.frame_loop.corners)
    rig.run(0.6)
    assert (rig.frame_loop.status, rig.told(TableSeen)[-1].board) == (("ready", ()), rig.table.board)
