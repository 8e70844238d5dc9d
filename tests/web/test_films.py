import pytest

from engine.notation import board_json, chip_json, robots_json
from tests.support.films import chip_of, film_a_try
from tests.web.tables import post, refusal, wait_until


@pytest.fixture(scope="module")
def filmed(tmp_path_factory):
    path = tmp_path_factory.mktemp("film") / "try.avi"
    return *film_a_try(path), path.read_bytes()


def upload(client, film):
    return client.post("/api/films", data=film, headers={"X-Referee-Upload": "film"})


def start_round(client, puzzle, robots):
    post(client, "position", board=board_json(puzzle.board), robots=robots_json(robots))
    post(client, "round", target=chip_json(chip_of(puzzle)))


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
