import io
from dataclasses import fields

import cv2
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engine.game import commands
from simulation.stills import random_still
from tests.web.tables import BOARD, CHIP, ROBOTS, SECTIONS, post, refusal
from web import limits
from web.routes.game import COMMANDS

UPLOAD = {"X-Referee-Upload": "photo"}


def state(client):
    return client.get("/api/state").json


def test_the_contracts_routes_play_a_round(client):
    ana, ben = (post(client, "players", name=name)["id"] for name in ("Ana", "Ben"))
    post(client, "round", target={"color": "red", "shape": "circle"})
    post(client, "button")
    post(client, "bids", player=ben, moves=5)
    post(client, "bids", player=ana, moves=7, opening=True)
    bidding = state(client)
    assert (bidding["phase"], bidding["paused"], bidding["saved"]) == ("bidding", False, True)
    assert [(bid["player"], bid["moves"]) for bid in bidding["bids"]] == [(ben, 5), (ana, 7)]
    assert 0 < bidding["seconds_left"] <= 60
    post(client, "hourglass/end")
    post(client, "verdict", success=True)
    assert [player["chips"] for player in state(client)["players"]] == [0, 1]
    post(client, "undo")
    undone = state(client)
    assert [player["chips"] for player in undone["players"]] == [0, 0]
    assert undone["revision"] > bidding["revision"]


def test_every_command_has_a_route():
    assert set(commands.Command.__subclasses__()) == {
        *COMMANDS.values(),
        commands.Photograph,
        commands.ForgetHistory,
    }


def test_a_repeat_gets_the_first_answer(client):
    first = post(client, "players", name="Ana", request_id="a")
    assert post(client, "players", name="Ana", request_id="a") == first
    assert refusal(client.post("/api/players", json={"name": "Ana"})) == (409, "name_taken")


@pytest.mark.parametrize("path", ["button", "undo", "simulation", "camera/corners", "faces"])
def test_a_stale_round_is_refused(client, path):
    post(client, "round", target=CHIP)
    body = {"round": 0, "action": "next_chip", "walls": []}
    assert refusal(client.post(f"/api/{path}", json=body)) == (409, "stale_round")


def test_the_log_says_whose_phone_it_was(client):
    ana = post(client, "players", name="Ana")["id"]
    post(client, "round", target=CHIP, by=ana)
    assert state(client)["log"][0]["by"] == "Ana"


def test_an_empty_body_is_no_fields(client):
    assert client.post("/api/button", content_type="application/json; charset=utf-8").status_code == 200


@pytest.mark.parametrize(
    ("method", "path", "request_options", "expected"),
    [
        ("GET", "/api/nothing", {}, (404, "not_found")),
        ("POST", "/nothing", {"json": {}}, (404, "not_found")),
        ("GET", "/static/../app.py", {}, (404, "not_found")),
        ("GET", "/api/history/7", {}, (404, "no_game")),
        ("GET", "/api/history/" + "9" * 5000, {}, (404, "not_found")),
        ("GET", "/api/replays/%00..", {}, (404, "no_replay")),
        ("GET", "/api/replays/none/export", {}, (404, "no_replay")),
        ("GET", "/api/camera/view", {}, (404, "no_picture")),
        ("GET", "/api/invitation.svg", {}, (404, "no_address")),
        ("GET", "/api/button", {}, (405, "wrong_method")),
        ("POST", "/api/button", {"data": "{}", "content_type": "text/plain"}, (415, "not_json")),
        ("POST", "/api/players", {"data": {"name": "Ana"}}, (415, "not_json")),
        ("POST", "/api/players", {"json": {"name": "a" * limits.JSON_BYTES}}, (413, "too_large")),
        ("POST", "/api/players", {"json": {}}, (400, "missing_field")),
        ("POST", "/api/players", {"json": ["Ana"]}, (400, "invalid_value")),
        ("POST", "/api/simulation", {"json": {"action": "next_chip"}}, (409, "not_simulated")),
        ("POST", "/api/camera/corners", {"json": {"corners": [[0, 0]] * 3}}, (400, "invalid_value")),
        ("POST", limits.PHOTO_PATH, {"data": b"x"}, (415, "not_an_upload")),
    ],
)
def test_every_refusal_has_a_code_and_a_sentence(client, method, path, request_options, expected):
    assert refusal(client.open(path, method=method, **request_options)) == expected


@pytest.mark.parametrize(
    "text", [b"{", b"\xff\xfe\xfd", b"[" * 50_000, b"[" * 900 + b"]" * 900, b'{"moves": %s}' % (b"9" * 5000)]
)
def test_broken_json_is_refused(client, text):
    response = client.post("/api/bids", data=text, content_type="application/json")
    assert refusal(response) == (400, "invalid_json")


FIELDS = sorted(
    {field.name for kind in COMMANDS.values() for field in fields(kind)}
    | {"round", "by", "request_id", "sections", "walls", "targets", "diagonals", "corners", "action", "pin"}
)
VALUES = st.recursive(
    st.sampled_from(
        [None, True, 0, 1, 7, -1, 10**30, 0.5, float("nan"), "", "red", "up", "1A", CHIP, "\ud800"]
    ),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from([*FIELDS, "red"]), inner, max_size=3)
    ),
    max_leaves=6,
)


@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(st.fixed_dictionaries({}, optional=dict.fromkeys(FIELDS, VALUES)))
def test_no_body_breaks_any_route(app, client, body):
    paths = [rule.rule for rule in app.url_map.iter_rules() if "POST" in rule.methods]
    assert len(paths) > len(COMMANDS)
    for path in paths:
        response = client.post(path, json=body)
        if response.status_code != 200:
            status, code = refusal(response)
            assert status < 500
            assert code != "internal_error"


def test_sections_are_laid_and_one_is_changed(client):
    response = client.post("/api/position/sections", json={"sections": ["1A", None, None, None]})
    assert refusal(response) == (400, "unknown_face")
    post(client, "position/sections", sections=SECTIONS)
    assert state(client)["board"] == BOARD
    post(client, "position/sections", sections=[None, "2D", None, None])
    assert state(client)["board"]["sections"] == ["1A", "2D", "3A", "4A"]


def test_a_face_of_ones_own_is_saved_once_and_laid(client):
    post(client, "position", board=BOARD, robots=ROBOTS)
    face = client.get("/api/faces").json["on_board"][1]
    face["walls"].append([3, 3, "E"])
    name = post(client, "faces", **face, request_id="f")["id"]
    assert post(client, "faces", walls=[], request_id="f")["id"] == name
    assert len(client.get("/api/faces").json["faces"]) == 17
    post(client, "position/sections", sections=[None, name, None, None])
    assert sorted(state(client)["board"]["walls"]) == sorted([*BOARD["walls"], [12, 3, "S"]])


def test_a_face_stays_within_its_quarter(client):
    assert refusal(client.post("/api/faces", json={"walls": [[8, 0, "E"]]})) == (400, "outside_face")


def test_a_photograph_sets_the_board(client):
    image, truth = random_still(0, max_tilt=20)
    ana = post(client, "players", name="Ana")["id"]
    photo = io.BytesIO(cv2.imencode(".jpg", image)[1].tobytes())
    response = client.post(f"{limits.PHOTO_PATH}?by={ana}", data=photo, headers=UPLOAD)
    assert response.status_code == 200
    assert state(client)["board"]["sections"] == list(truth["sections"])
    assert state(client)["log"][0]["by"] == "Ana"


def test_an_upload_that_is_no_picture_is_refused(client):
    assert refusal(client.post(limits.PHOTO_PATH, data=b"hello", headers=UPLOAD))[0] == 400


def test_one_photograph_is_read_at_a_time(app, client):
    with app.extensions["referee"].uploads.slot():
        assert refusal(client.post(limits.PHOTO_PATH, data=b"hello", headers=UPLOAD)) == (429, "busy")
