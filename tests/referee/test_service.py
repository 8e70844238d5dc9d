"""The whole table on mock pins, with a clock that the test moves."""

import json
import shutil
import socket
import subprocess
import sys
import time
from dataclasses import replace

import pytest

from engine.errors import InputError
from engine.game import events
from engine.notation import board_json, robots_json
from referee.access.credentials import Credentials
from referee.cli import main
from referee.service import Service
from referee.settings import ServerOptions, Settings
from tests.engine.game.play import BOARD, CHIP, START
from tests.support.served import Served, ask


class Clock:
    now = 5000.0

    def __call__(self):
        return self.now


class Table:
    def __init__(self, folder, clock=None, **game):
        self.clock = clock or Clock()
        settings = Settings(camera_source="none", server=ServerOptions(port=0, data=folder), game_table=game)
        self.service = Service(settings, clock=self.clock)
        self.button = self.service.panel.pin_factory.pin(settings.pins.button)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.service.__exit__()

    def post(self, path, **body):
        status, answer = ask(self.service.port, "/api" + path, body)
        assert status == 200, answer
        return answer

    @property
    def state(self):
        return ask(self.service.port, "/api/state")[1]

    def wait(self, seconds):
        self.clock.now += seconds
        self.service.panel.step()
        self.service.loop.post(events.Tick())
        ask(self.service.port, "/api/bids", {"player": 999, "moves": 1})  # Refused, once the queue is empty.

    def hold(self, seconds):
        self.button.drive_low()
        for _ in range(seconds * 2 + 1):
            self.wait(0)
            self.wait(0.5)
        self.button.drive_high()
        self.wait(0.5)

    def bid(self, name="Ann", moves=5):
        player = self.post("/players", name=name)["id"]
        if self.state["phase"] == "setup":
            self.post("/round", target=CHIP)
        self.post("/bids", player=player, moves=moves)


def test_a_restart_resumes_the_game_paused_with_the_time_that_was_left(tmp_path):
    with Table(tmp_path) as table:
        table.bid()
        table.wait(25)
        before = table.state
    clock = Clock()
    clock.now = 3.0
    with Table(tmp_path, clock) as table:
        table.wait(500)
        after = table.state
        assert (after["paused"], after["seconds_left"], after["bids"]) == (True, 35, before["bids"])
        assert after["revision"] > before["revision"]
        table.hold(0)
        table.wait(35)
        assert table.state["phase"] == "demonstrating"


@pytest.mark.parametrize("seconds", [0, 1.5, 43, 44.5, 59.5])
def test_the_hourglass_survives_a_pulled_plug_to_within_two_seconds(tmp_path, seconds):
    with Table(tmp_path / "running") as table:
        table.bid()
        for _ in range(int(2 * seconds)):
            table.wait(0.5)
        table.post("/pause", paused=False)  # Changes nothing, and waits for the disk.
        shutil.copytree(tmp_path / "running", tmp_path / "cut", ignore=shutil.ignore_patterns("*backup*"))
    with Table(tmp_path / "cut") as table:
        assert (table.state["paused"], table.state["bids"][0]["correction_seconds"]) == (True, 0)
        assert table.state["seconds_left"] == pytest.approx(60 - seconds, abs=1.3)


def test_a_wall_clock_that_jumps_changes_nothing(tmp_path, monkeypatch):
    with Table(tmp_path) as table:
        table.bid()
        before = table.state
        monkeypatch.setattr(time, "time", lambda: 86400.0)
        table.bid("Ben", 4)
        assert table.state["seconds_left"] == 60
    with Table(tmp_path) as table:
        assert [bid["moves"] for bid in table.state["bids"]] == [4, 5]
        assert table.state["revision"] > before["revision"]


def test_a_repeated_request_gets_the_first_answer_even_after_a_restart(tmp_path):
    with Table(tmp_path) as table:
        first = table.post("/players", name="Ann", request_id="a")
        assert table.post("/players", name="Ann", request_id="a") == first
    with Table(tmp_path) as table:
        assert table.post("/players", name="Ann", request_id="a") == first
        assert len(table.state["players"]) == 1


def test_the_press_that_starts_the_hourglass_never_becomes_a_hold(tmp_path):
    with Table(tmp_path) as table:
        table.post("/round", target=CHIP)
        table.hold(11)
        assert (table.state["phase"], table.service.stopping.is_set()) == ("bidding", False)
        table.hold(2)
        assert table.state["phase"] == "thinking"
        table.post("/undo")
        assert table.state["phase"] == "bidding"


def test_a_long_hold_between_rounds_shuts_down_and_leaves_no_round_behind(tmp_path):
    with Table(tmp_path) as table:
        table.hold(10)
        assert table.service.stopping.is_set()
    with Table(tmp_path) as table:
        assert (table.state["phase"], table.state["paused"]) == ("setup", False)


@pytest.mark.parametrize(
    "part", ["referee.loop.game_loop.handle", "referee.loop.camera_link.CameraLink.describe"]
)
def test_a_fault_of_the_referee_is_no_refusal_and_does_not_stop_the_game(tmp_path, monkeypatch, part):
    with Table(tmp_path) as table:
        with monkeypatch.context() as broken:
            broken.setattr(part, lambda *_: 1 / 0)
            status, answer = ask(table.service.port, "/api/button", {})
        assert (status, answer["code"]) == (500, "internal_error")
        table.bid()
        assert len(table.state["bids"]) == 1


def test_the_simulated_table_takes_the_real_tables_code(tmp_path, monkeypatch):
    def serve(settings, **options):
        with Service(replace(settings, camera_source="none"), **options) as service:
            assert service.access.table_code == Credentials(tmp_path).table_code
        raise KeyboardInterrupt

    monkeypatch.setenv("REFEREE_DATA", str(tmp_path))
    monkeypatch.setattr("referee.cli.serve.Service", serve)
    monkeypatch.setattr("referee.cli.serve.tune_process", lambda: None)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    (settings := tmp_path / "settings.toml").touch()
    assert main(["serve", "--camera", "simulated", "--port", "0", "--settings", str(settings)]) == 130
    assert (tmp_path / "simulated" / "journal.sqlite").exists()


def test_an_unusable_data_folder_only_warns(tmp_path):
    (tmp_path / "journal.sqlite").mkdir()
    with Table(tmp_path) as table:
        table.bid()
        assert (table.state["saved"], table.state["phase"]) == (False, "bidding")
        assert [warning["code"] for warning in table.state["warnings"]] == ["not_saved"]


def test_the_settings_file_counts_when_it_changes_and_the_page_otherwise(tmp_path):
    with Table(tmp_path, hourglass_seconds=30) as table:
        assert table.state["settings"]["hourglass_seconds"] == 30
        table.post("/settings", settings={"hourglass_seconds": 45})
    with Table(tmp_path, hourglass_seconds=30, rules="official") as table:
        assert (table.state["settings"]["hourglass_seconds"], table.state["settings"]["rules"]) == (
            45,
            "official",
        )
    with Table(tmp_path) as table:
        assert (table.state["settings"]["hourglass_seconds"], table.state["settings"]["rules"]) == (
            60,
            "classic",
        )


def test_the_shortest_way_reaches_the_state_and_the_history_only_after_the_round(tmp_path):
    with Table(tmp_path) as table:
        table.post("/position", board=board_json(BOARD), robots=robots_json(START), target=CHIP)
        table.bid()
        revision, deadline = table.state["revision"], time.monotonic() + 120
        while table.service.loop.session.live.solved is None and time.monotonic() < deadline:
            time.sleep(0.05)
        assert (table.state["revision"], table.service.table.history.game_record(1)["rounds"]) == (
            revision,
            [],
        )
        table.post("/round/award", player=1)
        assert table.state["last_round"]["shortest"]["count"] == 3
        table.post("/game/new")
        assert table.service.table.history.game_record(1)["rounds"][0]["shortest"]["count"] == 3
        assert [(row["name"], row["chips"]) for row in table.service.table.history.figures()] == [("Ann", 1)]
        table.service.table.history.delete_history()
        assert table.service.table.history.games() == []


def test_a_port_in_use_is_a_clear_error_and_frees_the_data_folder(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        server = ServerOptions(port=taken.getsockname()[1], data=tmp_path)
        with pytest.raises(InputError, match="--port"):
            Service(replace(Settings(), camera_source="none", server=server))
    with Table(tmp_path) as table:
        assert table.state["phase"] == "setup"


def test_serve_ends_cleanly_when_it_is_told_to(tmp_path):
    with Served(tmp_path / "data", "--camera", "none") as served:
        assert served.state["phase"] == "setup"
    assert served.process.returncode == 0


SERVE_BESIDE_ENDLESS_VISION = """
import cv2, numpy, referee.cli, referee.workers

def blur_for_ever():
    while True:
        cv2.blur(numpy.zeros((200, 200)), (9, 9))

referee.workers.start_worker("reading").submit(blur_for_ever)
referee.cli.main()
"""


def test_serve_ends_cleanly_while_a_worker_is_inside_opencv(tmp_path):
    (settings := tmp_path / "settings.toml").touch()
    flags = ["--camera", "none", "--port", "0", "--data", tmp_path, "--settings", settings]
    command = [sys.executable, "-c", SERVE_BESIDE_ENDLESS_VISION, "serve", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as serving:
        try:
            assert any("Ctrl+C" in line for line in serving.stdout)
            serving.terminate()
            assert (serving.communicate(timeout=60)[1], serving.returncode) == ("", 0)
        finally:
            serving.kill()


@pytest.mark.parametrize(
    ("bid", "moves", "status", "expected"),
    [
        ("3", "red down, red right, red up", 0, {"verdict": "success", "count": 3}),
        ("2", "red down, red right, red up", 0, {"verdict": "failure", "reason": "over_bid"}),
        ("3", "red sideways", 2, {"id": "board.json", "code": "invalid_value"}),
        ("0", "red down", 2, {"code": "invalid_bid"}),
    ],
)
def test_check(tmp_path, capsys, bid, moves, status, expected):
    puzzle = tmp_path / "board.json"
    puzzle.write_text(json.dumps({**board_json(BOARD), "robots": robots_json(START)}))
    assert main(["check", str(puzzle), "--target", CHIP, "--bid", bid, "--moves", moves, "--json"]) == status
    assert json.loads(capsys.readouterr().out).items() >= expected.items()
