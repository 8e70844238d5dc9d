import errno
import io
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from PIL import Image, ImageSequence

from calibration import BoardView
from engine.board import Board, Diagonal, Goal, Puzzle
from engine.game.expectation import Call, Watch
from engine.judging import Sighting
from engine.moves import Move, Reason
from engine.phrases import say
from engine.pieces import Color, Direction
from engine.reasons import gave_up
from engine.rules import CLASSIC
from engine.showings import Showing
from engine.verdict import Outcome, Verdict
from referee.replays import archive, recorder
from referee.replays.drawing import MOST_FRAMES, replay_webp, timed_pictures
from referee.replays.footage import Crop, Footage, Picture
from referee.replays.store import KEEP_FREE_BYTES, KEPT_IN_MEMORY, ReplayStore
from referee.workers import InlineWorker
from vision.watching import Snapshot

GREY = np.full((100, 100, 3), 128, np.uint8)
VIEW = BoardView.from_corners([(10, 10), (90, 10), (90, 90), (10, 90)], (100, 100))
BOARD = Board(frozenset(), frozenset({Diagonal((5, 2), Color.BLUE, "\\")}))
PUZZLE = Puzzle(BOARD, {Color.RED: (0, 2)}, Goal((12, 12), Color.RED))
WATCH = Watch("r1", 1, PUZZLE, CLASSIC)


def frames_of(webp):
    with Image.open(io.BytesIO(webp)) as film:
        return [(np.array(f.convert("RGB"), int), f.info["duration"]) for f in ImageSequence.Iterator(film)]


def is_painted(picture, x, y):
    return np.ptp(picture[round((y + 1.5) * 24), round((x + 1.5) * 24)]) > 80


def footage(times):
    jpeg = cv2.imencode(".jpg", GREY)[1].tobytes()
    return Footage(Picture(VIEW, jpeg), tuple((time, Picture(VIEW, jpeg)) for time in times))


def test_a_replay_shows_each_move_from_when_it_was_made_and_circles_the_fault():
    moves = (Move(Color.RED, Direction.RIGHT, (0, 2), (5, 10)),)
    verdict = Verdict(Outcome.FAILURE, Reason.STOPPED_SHORT, say("Short."), moves, (5, 10), 1)
    frames = frames_of(replay_webp(footage([0, 30, 30.2, 30.5]), PUZZLE, moves, [(30.1, 1)], verdict))
    assert [duration for _, duration in frames] == [500, 200, 300, 3000]
    round_the_barrier, circle = [(3, 2), (5, 8)], (6, 10)
    assert not any(is_painted(frames[1][0], *cell) for cell in (*round_the_barrier, circle))
    assert all(is_painted(frames[2][0], *cell) for cell in (*round_the_barrier, circle))
    assert not is_painted(frames[2][0], 2.5, 6)


def test_a_replay_with_no_time_left_still_shows_the_end():
    webp = replay_webp(footage([0, 1, 2]), PUZZLE, (), (), None, has_time=lambda: False)
    assert [duration for _, duration in frames_of(webp)] == [3000]


def test_a_long_replay_is_thinned_out():
    frames = list(timed_pictures(footage(np.arange(3 * MOST_FRAMES) / 8)))
    assert MOST_FRAMES - 1 <= len(frames) <= MOST_FRAMES + 1
    assert frames[0][2] == pytest.approx(3 / 8)


def test_a_crop_keeps_the_board_in_place_and_nothing_beyond_its_margin():
    view = BoardView.from_corners([(800, 300), (1300, 800), (800, 1300), (300, 800)], (1600, 1600))
    image = np.full((1600, 1600, 3), 200, np.uint8)
    cv2.circle(image, view.to_image([(3.5, 12.5)])[0].astype(int).tolist(), 12, (0, 0, 255), -1)
    crop = Crop(view)
    picture = Picture(crop.view_of(view), crop.jpeg(image))
    cropped = picture.decode()
    marked, margin, beyond = (
        cropped[y, x] for x, y in picture.view.to_image([(3.5, 12.5), (-3.5, 8), (-4.5, 8)]).astype(int)
    )
    assert cropped.shape[1::-1] == picture.view.size
    assert np.abs(np.array([marked, margin, beyond], int) - [(0, 0, 255), (200,) * 3, (0,) * 3]).max() < 25


def record_noise(seconds, begun_at):
    """The record of a showing that is filmed up to `seconds`, in pictures that pack badly."""
    records, random = [], np.random.default_rng(0)
    recording = recorder.ShowingRecorder(InlineWorker(), records.append)
    recording.start(Snapshot(GREY, VIEW, 0))
    showing = Showing("r1-1", begun_at, begun_at)
    for time in np.arange(0, seconds, 0.1):
        recording.add_frame(Sighting(time), VIEW, random.integers(0, 255, GREY.shape, np.uint8))
        if begun_at <= time < begun_at + 0.1:
            recording.update(WATCH, showing)
    recording.update(WATCH, showing)
    return records[-1]


def test_footage_begins_just_before_its_showing():
    assert record_noise(30, 25).footage.frames[0][0] == pytest.approx(23, abs=0.11)


def test_a_long_showing_keeps_its_whole_length_within_the_memory_limit(monkeypatch):
    monkeypatch.setattr(recorder, "MOST_PICTURE_BYTES", 500_000)
    kept = record_noise(60, 5).footage
    assert kept.size < 600_000
    assert kept.frames[0][0] < 5 and kept.frames[-1][0] > 59


def test_the_footage_of_showings_that_were_no_try_makes_way_first(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MOST_FOOTAGE_BYTES", footage([0]).size * 2)
    kept = archive.ShowingArchive(ReplayStore(tmp_path), InlineWorker())
    kept.label({"try": Call(3, gave_up(()))})
    for name in ("try", "fiddle", "newest"):
        kept.put(archive.RecordedShowing(WATCH, Showing(name, 0, 0), (), footage([0]), ()))
    assert [bool(kept.get(name).footage) for name in ("try", "fiddle", "newest")] == [True, False, True]


def test_the_oldest_files_make_way_within_the_budget(tmp_path):
    store = ReplayStore(tmp_path, budget=250)
    for age, name in enumerate(("c.webp", "a.webp", "b.webp")):
        store.put(name, bytes(100))
        os.utime(tmp_path / name, (age, age))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.webp", "b.webp"]
    assert (store.get("c.webp"), store.get("b.webp")) == (None, bytes(100))


def test_the_last_of_the_disk_is_left_to_the_journal(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=KEEP_FREE_BYTES + 50))
    store = ReplayStore(tmp_path)
    store.put("a.webp", bytes(100))
    assert (list(tmp_path.iterdir()), store.get("a.webp"), store.failing) == ([], bytes(100), True)


def test_a_full_disk_keeps_the_last_few_in_memory_and_leaves_no_scraps(tmp_path, monkeypatch):
    def fill_up(path, _):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    store = ReplayStore(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", fill_up)
        for number in range(KEPT_IN_MEMORY + 1):
            store.put(f"r{number}.webp", b"film")
    assert (store.get("r0.webp"), store.get("r1.webp"), store.failing) == (None, b"film", True)
    assert list(tmp_path.iterdir()) == []
    store.put("later.webp", b"film")
    assert not store.failing


@pytest.mark.parametrize(
    "name", ["../secret.webp", "/secret.webp", "", ".webp", "a\0.webp", "x" * 500 + ".webp"]
)
def test_a_name_from_a_page_reaches_nothing_outside_the_store(tmp_path, name):
    (tmp_path / "secret.webp").write_bytes(b"secret")
    store = ReplayStore(tmp_path / "replays")
    store.put("a.webp", b"film")
    assert store.get(name) is None


def test_a_page_waits_for_a_replay_that_is_on_its_way(tmp_path):
    store = ReplayStore(tmp_path)
    store.announce("r1")
    with ThreadPoolExecutor() as pages:
        asked = pages.submit(store.get, "r1.webp", 30)
        store.put("r1.webp", b"film")
        assert not asked.done()
        store.complete("r1")
        assert asked.result() == b"film"


def test_deleting_history_keeps_only_the_named_tries(tmp_path):
    store = ReplayStore(tmp_path)
    for name in ("r1.webp", "r1.try", "r2.webp", "r2.try"):
        store.put(name, b"film")
    store.keep({"r2"})
    assert sorted(path.name for path in tmp_path.iterdir()) == ["r2.try", "r2.webp"]
