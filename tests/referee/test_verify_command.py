import gzip
import json
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from engine.errors import InputError
from engine.pieces import Color, Direction
from engine.rules import OFFICIAL
from referee.files.tries import Doubt, RecordedTry, read_try, try_bytes, write_try
from simulation.demonstrations import random_demonstration
from tests.engine.judging.scripts import Script
from tests.engine.solver.arenas import puzzle
from tests.support.videos import write_video
from vision.reading.table import read_table

TABLE = puzzle("red:C12 blue:N14", "red:J4", walls="C3S J4E")
RECORDED = RecordedTry(TABLE, OFFICIAL, 3, tuple(Script(TABLE).play("red C16 C4 J4").sightings))


@pytest.fixture(scope="module")
def filmed(tmp_path_factory):
    shown = random_demonstration(4, fps=8, style="continuous", disturbances=[], size=(960, 720))
    images = [image for _, image in shown.frames()]
    return shown, images, write_video(tmp_path_factory.mktemp("video") / "try.avi", images, 8)


def test_a_video_is_judged_and_its_export_replays_to_the_same_verdict(verify, filmed, tmp_path):
    shown, _, video = filmed
    status, answer = verify(video, "--bid", shown.bid, "--export", tmp_path / "a.try")
    assert (status, answer["verdict"], answer["count"]) == (0, "success", len(shown.plan.steps))
    assert set(answer["moves"][0]) == {"robot", "direction", "from", "to", "seen"}
    _, replayed = verify(tmp_path / "a.try")
    assert {**replayed, "file": 0, "ms": 0} == {**answer, "file": 0, "ms": 0}


def test_a_video_that_breaks_off_is_unsure_rather_than_given_up(verify, filmed, tmp_path):
    shown, _, video = filmed
    (tmp_path / "cut.avi").write_bytes(video.read_bytes()[: video.stat().st_size // 3])
    _, answer = verify(tmp_path / "cut.avi", "--bid", shown.bid)
    assert (answer["verdict"], answer["message"]) == (
        "unsure",
        "The recording breaks off before the try is over.",
    )


def test_a_video_may_begin_with_the_board_covered(verify, filmed, tmp_path):
    shown, images, _ = filmed
    covered = images[0].copy()
    covered[:, : covered.shape[1] // 2] = (90, 120, 170)
    _, answer = verify(write_video(tmp_path / "late.avi", [covered] * 4 + images, 8), "--bid", shown.bid)
    assert (answer["verdict"], answer["count"]) == ("success", len(shown.plan.steps))


def test_bad_files_are_named_and_do_not_stop_the_others(verify, filmed, tmp_path):
    files = {"empty.mp4": b"", "noise.mp4": bytes(range(256)) * 40, "puzzle.json": b'{"walls": []}'}
    files |= {
        "cut.try": try_bytes(RECORDED)[:300],
        "photo.png": cv2.imencode(".png", filmed[1][0])[1].tobytes(),
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    write_try(tmp_path / "good.try", RECORDED)
    (tmp_path / "folder").mkdir()
    status, *answers = verify(
        *(tmp_path / name for name in (*files, "absent.mp4", "folder", "good.try")), "--bid", 3
    )
    assert status == 2
    assert [answer.get("code") or answer["verdict"] for answer in answers] == [
        "empty_file",
        "unreadable_video",
        "not_a_try",
        "damaged_try",
        "not_a_video",
        "unreadable_file",
        "not_a_file",
        "success",
    ]


def test_a_video_needs_a_bid_and_a_board(verify, tmp_path):
    video = write_video(tmp_path / "wall.avi", [np.full((480, 640, 3), 120, np.uint8)] * 2, 8)
    assert verify(video)[1]["code"] == "no_bid"
    status, answer = verify(video, "--bid", 3)
    assert status == 2
    assert "board" in answer["error"]


def test_an_exported_try_brings_its_rules_and_bid_unless_others_are_given(verify, tmp_path):
    write_try(path := tmp_path / "a.try", RECORDED)
    assert read_try(path) == RECORDED
    assert verify(path)[1]["reason"] == "reached"
    assert verify(path, "--rules", "classic")[1]["reason"] == "straight_back"
    assert verify(path, "--bid", 2)[1]["reason"] == "over_bid"
    write_try(path, replace(RECORDED, doubt=Doubt.START))
    assert verify(path)[1]["verdict"] == "unsure"


def test_an_export_never_replaces_another_kind_of_file(verify, tmp_path):
    write_try(tmp_path / "a.try", RECORDED)
    (tmp_path / "puzzle.json").write_text("{}")
    assert verify(tmp_path / "a.try", "--export", tmp_path / "puzzle.json")[1]["code"] == "file_exists"


@pytest.mark.parametrize(
    ("edit", "code"),
    [
        (lambda text: text.replace('"format":1', '"format":2'), "newer_try"),
        (lambda text: text[: text.rindex("{")], "damaged_try"),
        (lambda text: text.replace('"arrival":"after_turn"', '"arrival":7'), "invalid_value"),
    ],
)
def test_an_edited_try_is_checked(tmp_path, edit, code):
    (tmp_path / "a.try").write_text(edit(gzip.decompress(try_bytes(RECORDED)).decode()))
    with pytest.raises(InputError) as refusal:
        read_try(tmp_path / "a.try")
    assert refusal.value.code == code


def test_a_try_in_the_first_format_is_still_read(tmp_path):
    heading = {
        "kind": "ricochet-referee try",
        "format": 1,
        "puzzle": {"walls": [], "robots": {"red": [2, 11]}, "target": {"cell": [0, 0], "color": "red"}},
        "rules": {"straight_back": True},
        "bid": None,
    }
    sighting = {"time": 1, "glimpses": [["red", 2.5, 11.5, 1, 0, False]], "hands": [[1, 2, True]]}
    lines = [heading, {**sighting, "covered": "2", "camera": [8, 8, 25]}]
    (tmp_path / "a.try").write_text("\r\n".join(json.dumps(line, indent=2) for line in lines), "utf-16")
    recorded = read_try(tmp_path / "a.try")
    assert recorded.rules.straight_back
    assert recorded.sightings[0].covers((1, 0))


def test_a_restarted_try_that_the_first_release_exported_is_still_won(verify):
    path = Path(__file__).parent / "fixtures" / "format-1-restart.try"
    assert [verify(path)[1][key] for key in ("verdict", "count")] == ["success", 2]
    assert verify(path, "--rules", "classic")[1]["reason"] == "gave_up"


def test_an_export_keeps_when_its_try_began_and_the_true_moves(tmp_path):
    recorded = replace(RECORDED, begun_at=0.5, true_moves=((Color.RED, Direction.UP),))
    write_try(tmp_path / "a.try", recorded)
    assert read_try(tmp_path / "a.try") == recorded


@pytest.mark.parametrize(
    ("edit", "code"),
    [
        (lambda heading, line: "[" + "[]," * 10**6 + "[]]", "not_a_try"),
        (lambda heading, line: '{"kind":[' + "[]," * 10**6 + "[]]}", "damaged_try"),
        (lambda heading, line: heading + '{"glimpses":[' + "[]," * 10**6 + "[]]}", "damaged_try"),
        (lambda heading, line: heading.replace('"sightings":', '"sightings":9999') + line, "file_too_large"),
    ],
    ids=["lists", "long heading", "long sighting", "too many sightings"],
)
def test_an_exported_try_past_the_limits_is_refused_unparsed(tmp_path, edit, code):
    heading, line, *_ = gzip.decompress(try_bytes(RECORDED)).decode().splitlines()
    (tmp_path / "a.try").write_text(edit(heading, line))
    with pytest.raises(InputError) as refusal:
        read_try(tmp_path / "a.try")
    assert refusal.value.code == code


@pytest.mark.parametrize(
    ("other_chance", "chance", "outcome"),
    [(0.6, 0.35, "success"), (0.6, 0.05, "unsure"), (0.98, 0.01, "unsure"), (0.99, 0.0005, "failure")],
)
def test_the_way_that_was_shown_settles_a_doubtful_chip(
    verify, filmed, monkeypatch, other_chance, chance, outcome
):
    shown, _, video = filmed

    def misread(image, faces):
        reading = read_table(image, faces=faces)
        other = next(target.chip for target in sorted(reading.board.targets) if target.chip != reading.chip)
        chances, confidence = (
            {other: other_chance, reading.chip: chance},
            {**reading.confidence, "chip": other_chance},
        )
        return replace(reading, chip=other, chip_chances=chances, confidence=confidence)

    monkeypatch.setattr("vision.tracking.opening.read_table", misread)
    assert verify(video, "--bid", shown.bid)[1]["verdict"] == outcome


@pytest.mark.parametrize(("is_the_cheat", "outcome"), [(False, "failure"), (True, "unsure")])
def test_a_way_through_a_wall_needs_a_sure_start_of_that_robot_alone(
    verify, tmp_path, monkeypatch, is_the_cheat, outcome
):
    shown = random_demonstration(2, fault="through-wall", style="stepwise", disturbances=[], size=(960, 720))
    cheat = shown.plan.steps[shown.plan.fault_move - 1].robot
    doubtful = next(robot for robot in shown.puzzle.robots if (robot is cheat) == is_the_cheat)

    def read_in_doubt(image, faces):
        reading = read_table(image, faces=faces)
        return replace(reading, confidence={**reading.confidence, doubtful: 0.7})

    monkeypatch.setattr("vision.tracking.opening.read_table", read_in_doubt)
    video = write_video(tmp_path / "wall.avi", [image for _, image in shown.frames()], 15)
    assert verify(video, "--bid", shown.bid)[1]["verdict"] == outcome


def test_a_mirrored_video_is_judged_with_its_moves_as_it_shows_them(verify, filmed, tmp_path):
    shown, images, video = filmed
    mirrored = write_video(tmp_path / "mirrored.avi", [image[:, ::-1].copy() for image in images], 8)
    (_, plain), (_, answer) = (verify(each, "--bid", shown.bid) for each in (video, mirrored))
    assert answer["verdict"] == "success"
    assert [move["to"] for move in answer["moves"]] == [[15 - m["to"][0], m["to"][1]] for m in plain["moves"]]
