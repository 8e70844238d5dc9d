import cv2
import numpy as np
import pytest

from engine.notation import board_json, robots_json
from tests.support.camera_rig import easy_round, small_table
from tests.support.videos import write_video
from tests.web.tables import post, refusal, wait_until


@pytest.fixture(scope="module")
def filmed(tmp_path_factory):
    """A try, filmed from the table's other side and with no chip in sight."""
    table, path = small_table(), tmp_path_factory.mktemp("film") / "try.avi"
    watch, plan = easy_round(table)
    table.wait(0.5)
    table.demonstrate(plan.steps, "continuous")
    frames = map(table.frame, np.arange(0, table.busy_until + 1, 0.1))
    write_video(path, [cv2.rotate(frame, cv2.ROTATE_180) for frame in frames], 10)
    return watch.puzzle, plan.bid, path.read_bytes()


def upload(client, film):
    return client.post("/api/films", data=film, headers={"X-Referee-Upload": "film"})


def start_round(client, puzzle, robots):
    chip = next(chip for cell, chip in puzzle.board.targets if cell == puzzle.goal.cell)
    post(client, "position", board=board_json(puzzle.board), robots=robots_json(robots))
    post(client, "round", target={"color": chip.color, "shape": chip.shape})


def test_an_uploaded_film_wins_the_chip_and_has_a_replay(client, service, filmed, tmp_path):
    puzzle, bid, film = filmed
    start_round(client, puzzle, puzzle.robots)
    post(client, "bids", player=post(client, "players", name="Ana")["id"], moves=bid)
    post(client, "hourglass/end")
    showing = upload(client, film).json["showing"]
    wait_until(lambda: service.state()["players"][0]["chips"])
    (tried,) = service.state()["last_round"]["tries"]
    assert (tried["verdict"], tried["count"], tried["replay"]) == ("success", bid, showing)
    assert client.get(f"/api/replays/{showing}").data[8:12] == b"WEBP"
    assert not (tmp_path / "upload.part").exists()


def test_a_film_that_cannot_be_stored_is_a_clear_refusal(client, filmed, tmp_path):
    puzzle, _, film = filmed
    start_round(client, puzzle, puzzle.robots)
    (tmp_path / "upload.part").mkdir()  # Like a read-only disk, it can be neither written nor deleted.
    assert refusal(upload(client, film)) == (409, "disk_full")


def test_a_film_that_is_no_try_of_this_round_changes_nothing(client, service, filmed):
    puzzle, _, film = filmed
    assert refusal(upload(client, film)) == (409, "no_puzzle")
    first, second, *_ = puzzle.robots
    start_round(client, puzzle, {**puzzle.robots, first: puzzle.robots[second], second: puzzle.robots[first]})
    assert refusal(client.post("/api/films", data=film)) == (415, "not_an_upload")
    assert refusal(upload(client, b"no video")) == (400, "unreadable_video")
    assert refusal(upload(client, film)) == (400, "not_at_start")
    assert service.state()["phase"] == "thinking"
