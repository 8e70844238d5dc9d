import io
import json
import math
import shutil
import zipfile
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

import referee
from engine.game.expectation import Call
from referee.cli import main
from referee.demo.player import NEXT_CHIP, RIGHT, Demo
from referee.reports import zip_file
from referee.reports.zip_file import read_report
from tests.support.camera_rig import Rig, easy_round
from tests.web.tables import open_table, post, refusal, wait_until
from training import fit_judge
from web.app import create_app

FIXTURES = Path(__file__).with_name("fixtures") / "reports"
"""Reports in format 1, of the simulated table. Each must agree with its table."""


def changed(path, fixture="showing.zip", *, files=None, folder="", **fields):
    """A copy of a fixture with other fields in its manifest, and other files. None removes a file."""
    with zipfile.ZipFile(FIXTURES / fixture) as original:
        members = {name: original.read(name) for name in original.namelist()}
    members["report.json"] = json.dumps(json.loads(members["report.json"]) | fields)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
        for name, content in (members | (files or {})).items():
            if content is not None:
                copy.writestr(folder + name, content)
    return path


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*.zip")), ids=lambda path: path.stem)
def test_every_kept_report_agrees_with_its_table(path):
    assert referee.verify(path)["agreement"] == "agrees"


@pytest.mark.parametrize("option", [{"bid": 3}, {"rules": "official"}, {"target": "red-circle"}])
def test_an_option_that_a_report_would_ignore_is_refused(option):
    with pytest.raises(referee.RefereeError, match="brings its own"):
        referee.verify(min(FIXTURES.glob("*.zip")), **option)


def test_an_overruled_verdict_is_reported_previewed_and_replayed(tmp_path, verify):
    demo = Demo(0, math.inf, by_itself=False)
    with open_table(tmp_path / "data", "simulated", demo=demo) as service:
        client = create_app(service).test_client()
        player = post(client, "players", name="Anastasia")["id"]
        wait_until(lambda: service.state()["camera"]["state"] == "ready")
        demo.act(NEXT_CHIP)
        post(client, "bids", player=player, moves=wait_until(lambda: demo.describe()["moves"]))
        misreading = post(client, "reports", misreading=True)
        demo.act(RIGHT)
        post(client, "hourglass/end")
        (won,) = wait_until(lambda: (service.state()["last_round"] or {}).get("tries"), 120)
        assert won["verdict"] == "success"
        post(client, "verdict", success=False)

        made = post(client, "reports", showing=won["replay"])
        with Image.open(io.BytesIO(client.get(made["preview"]).data)) as preview:
            assert preview.n_frames > 5
        for name, report in (("call.zip", made), ("reading.zip", misreading)):
            with client.get(report["file"]) as download:
                (tmp_path / name).write_bytes(download.data)
        assert refusal(client.post("/api/reports", json={"showing": "r9-1"})) == (409, "no_pictures")
        assert refusal(client.post("/api/reports", json={})) == (400, "invalid_value")
        assert refusal(client.get("/api/reports/r9-1")) == (404, "no_report")
        assert not (tmp_path / "data" / "recordings").exists()

    _, call, reading = verify(tmp_path / "call.zip", tmp_path / "reading.zip")
    assert (call["said"]["verdict"], made["success"]) == ("success", False)
    assert (call["verdict"], call["count"], call["agreement"]) == ("success", won["count"], "disagrees")
    assert reading["agreement"] == "agrees"
    (case,) = fit_judge.read_cases(tmp_path)
    assert (case.winning_count, len(case.recorded.judged().moves)) == (None, won["count"])
    with zipfile.ZipFile(tmp_path / "call.zip") as archive:
        manifest = archive.read("report.json").decode()
    assert "Anastasia" not in manifest
    assert json.loads(manifest)["camera"]["size"] == [1280, 960]


def test_recordings_stay_within_their_budget_and_can_be_reported_later(tmp_path):
    rig = Rig(tmp_path)
    watch, plan = easy_round(rig.table)
    rig.watch(watch)
    rig.run(0.3)
    rig.table.demonstrate(plan.steps, "continuous")
    rig.run_until_at_rest()
    (showing,) = rig.showings()
    rig.archive.label({showing.id: Call(plan.bid, showing.verdict)})
    record = rig.archive.get(showing.id)
    megabytes = math.ceil(1.2 * record.footage.size / 1e6)
    (tmp_path / "recordings").mkdir()
    (tmp_path / "recordings" / "old.zip").write_bytes(bytes(megabytes * 10**6 // 2))

    with open_table(tmp_path) as service:
        service.apply_settings(record_megabytes=megabytes)
        reports = service.table.reports
        reports.record(record)
        (kept,) = (tmp_path / "recordings").iterdir()
        assert read_report(kept).case.ruled == (True, None, True)
        first = (showing.moves[0].robot, showing.moves[0].direction)
        assert reports.of_showing(showing.id, None, (first,))["success"] is False
        service.table.history.delete_history()
        assert (kept.exists(), reports.open(showing.id)) == (False, None)


def test_a_folder_is_a_benchmark_of_reports_in_any_wrapping(tmp_path, capsys):
    folder = tmp_path / "reports"
    folder.mkdir()
    ruled = json.loads(zipfile.Path(FIXTURES / "reading.zip", "report.json").read_text())["ruled"]
    changed(folder / "zipped again.ZIP", "reading.zip", folder="report/")
    changed(folder / "misread.zip", "reading.zip", ruled=ruled | {"chip": "vortex"})
    changed(folder / "miscounted.zip", ruled={"success": True, "moves": "red up"})
    changed(folder / "silent.zip", ruled={})
    shutil.unpack_archive(FIXTURES / "reading.zip", folder / "unzipped")
    (folder / "cut.zip").write_bytes((FIXTURES / "reading.zip").read_bytes()[:5000])
    (folder / "notes.txt").write_text("From the club")
    assert main(["verify", str(folder)]) == 2
    totals = capsys.readouterr().out.splitlines()[-1]
    assert totals == "Of 6: 2 agree, 0 unsure, 2 disagree, 1 with no ruling, 1 refused"


LARGE_PICTURE = cv2.imencode(".jpg", np.zeros((3000, 3000), np.uint8))[1].tobytes()


@pytest.mark.parametrize(
    ("changes", "code", "cause"),
    [
        ({"format": 2}, "newer_report", "newer release"),
        ({"kind": "other"}, "not_a_report", "no report"),
        ({"files": {"report.json": None}}, "not_a_report", "no report"),
        ({"files": {"report.json": b"{"}}, "damaged_report", "not JSON"),
        ({"files": {"pictures/0002.jpg": None}}, "damaged_report", "0002.jpg is missing"),
        ({"files": {"pictures/0002.jpg": b"text"}}, "damaged_report", "no JPEG"),
        ({"files": {"pictures/0002.jpg": LARGE_PICTURE}}, "damaged_report", "pixels"),
        ({"files": {"pictures/0002.jpg": bytes(31_000_000)}}, "report_too_large", "unzips"),
        ({"frames": [[0, 10**6]]}, "damaged_report", "picture"),
        ({"frames": [[math.nan, 0]]}, "damaged_report", "time"),
        ({"frames": [[0, 0]] * (zip_file.MOST_FRAMES + 1)}, "damaged_report", "frames"),
        ({"view": {}}, "damaged_report", "view"),
        ({"puzzle": None}, "damaged_report", "puzzle"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_report_is_refused_with_the_cause(tmp_path, verify, changes, code, cause):
    status, answer = verify(changed(tmp_path / "report.zip", **changes))
    assert (status, answer["code"]) == (2, code)
    assert cause in answer["error"]


def test_an_oversized_report_is_refused_unread(tmp_path, verify):
    with (tmp_path / "report.zip").open("wb") as file:
        file.truncate(zip_file.MOST_BYTES + 1)
    assert verify(tmp_path / "report.zip")[1]["code"] == "report_too_large"
