"""Letting phones in, HTTPS, and a phone's way from the simulated table to a real game."""

import json
import os
import ssl
import stat
import time
from contextlib import closing
from http.client import HTTPConnection, HTTPSConnection
from unittest.mock import Mock

import cv2
import pytest

from referee.access import certificate
from referee.access.guests import Access
from referee.journal import Journal
from simulation.table import SimulatedTable
from tests.web.tables import open_table, post, refusal, wait_until
from web import limits
from web.app import create_app

LAN = "127.0.0.2"
"""Stands in for this machine's address on the Wi-Fi."""
UPLOAD = {"X-Referee-Upload": "frame"}


@pytest.fixture(autouse=True)
def addresses(monkeypatch):
    present = [LAN]
    monkeypatch.setattr("referee.access.guests.lan_addresses", lambda: present)
    return present


@pytest.fixture(scope="module")
def picture():
    return SimulatedTable(3).frame(0)


def send_frame(client, token, image, **query):
    query = {"token": token, "captured": 1000 * time.monotonic(), **query}
    content = image if isinstance(image, bytes) else cv2.imencode(".jpg", image)[1].tobytes()
    return client.post(limits.FRAME_PATH, query_string=query, data=content, headers=UPLOAD)


def film_until(client, token, image, is_true):
    def film():
        assert send_frame(client, token, image).status_code == 200
        time.sleep(0.05)
        return is_true(state := client.get("/api/state").json) and state

    return wait_until(film)


def ask(connection, code=""):
    with closing(connection):
        connection.request("GET", "/api/state", headers={"Host": "laptop", "X-Table-Code": code})
        response = connection.getresponse()
        return response.status, json.load(response)


def trusting(folder):
    return ssl.create_default_context(cafile=folder / certificate.FILE_NAME)


def names(client):
    return [player["name"] for player in client.get("/api/state").json["players"]]


def test_one_tap_lets_phones_in_and_they_still_need_the_code(service, client, addresses):
    code = service.access.table_code
    with pytest.raises(ConnectionRefusedError):
        ask(HTTPConnection(LAN, service.port))
    post(client, "invitation/open")
    post(client, "invitation/open")
    assert client.get("/api/invitation").json["camera_urls"] == [
        f"http://{LAN}:{service.port}/camera?code={code}"
    ]
    assert [ask(HTTPConnection(LAN, service.port), given)[0] for given in ("", code)] == [403, 200]
    addresses[:] = ["127.0.0.3"]
    assert client.get("/api/invitation").json["urls"] == []
    addresses.clear()
    assert refusal(client.post("/api/invitation/open", json={})) == (409, "no_network")


def test_phones_do_not_inherit_the_language_of_the_tap_that_let_them_in(service):
    with closing(HTTPConnection("127.0.0.1", service.port)) as laptop:
        laptop.request("POST", "/api/invitation/open?language=de", "{}", {"Content-Type": "application/json"})
        assert json.load(laptop.getresponse()) == {}
    assert ask(HTTPConnection(LAN, service.port))[1]["error"].startswith("Scan the table's QR code")


def test_only_the_own_browser_lets_phones_in(service, client, guest):
    headers = {"X-Table-Code": service.access.table_code}
    assert refusal(guest.post("/api/invitation/open", json={}, headers=headers)) == (403, "not_own_browser")
    service.require_code = True
    assert refusal(client.post("/api/invitation/open", json={}, headers=headers)) == (403, "not_own_browser")


def test_the_certificate_is_made_on_first_use_and_serves_again_after_a_restart(tmp_path):
    pem = tmp_path / certificate.FILE_NAME
    with open_table(tmp_path) as service:
        client = create_app(service).test_client()
        post(client, "invitation/open")
        assert not pem.exists()
        port, code = post(client, "camera/https")["port"], service.access.table_code
        answers = [ask(HTTPSConnection(LAN, port, context=trusting(tmp_path)), given) for given in ("", code)]
        assert [status for status, _ in answers] == [403, 200]
        first = pem.read_text()
    assert stat.S_IMODE(pem.stat().st_mode) == 0o600
    with open_table(tmp_path) as service:
        service.access.let_phones_in()
        assert (
            ask(HTTPSConnection(LAN, service.access.https_port, context=trusting(tmp_path)), code)[0] == 200
        )
    assert pem.read_text() == first


def test_the_port_of_https_is_chosen_on_the_referee_s_own_address(tmp_path):
    server = Mock(**{"listen.return_value": 8443})
    access = Access(tmp_path, "127.0.0.1")
    access.listen(server, 8000)
    access.let_phones_in()
    access.serve_https()
    assert [call.args[0] for call in server.listen.call_args_list[-2:]] == ["127.0.0.1", LAN]


@pytest.mark.parametrize("spoil", [lambda pem: pem.write_text("torn"), lambda pem: os.utime(pem, (0, 0))])
def test_a_damaged_or_old_certificate_is_made_again(tmp_path, spoil):
    pem = certificate.ensure_certificate(tmp_path, "küche.local", [LAN])
    spoil(pem)
    spoilt = pem.read_text()
    assert certificate.ensure_certificate(tmp_path, "küche.local", [LAN]).read_text() != spoilt
    ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(pem)


def test_a_certificate_that_cannot_be_saved_is_a_clear_refusal(tmp_path, client):
    (tmp_path / certificate.FILE_NAME).mkdir()
    assert refusal(client.post("/api/camera/https", json={})) == (409, "not_saved")


@pytest.mark.parametrize("simulated_folder", ["simulated", "."])
def test_a_phone_leads_from_the_simulated_table_to_a_game_of_its_own(tmp_path, simulated_folder):
    with open_table(tmp_path / simulated_folder, "simulated", home=tmp_path) as service:
        client = create_app(service).test_client()
        post(client, "players", name="Simulated")
        before = service.state()["revision"]
        token = post(client, "camera/phone")["token"]
        state = client.get("/api/state").json
        assert (state["simulation"], state["players"], state["revision"] > before) == (None, [], True)
        post(client, "players", name="Real")
        post(client, "camera/phone/stop", token=token)
        assert (names(client), service.state()["camera"]["state"]) == (["Real"], "none")
    with open_table(tmp_path) as service:
        assert names(create_app(service).test_client()) == ["Real"]


def test_the_simulated_table_goes_on_if_another_referee_has_the_real_games(tmp_path):
    with (
        closing(Journal(tmp_path)),
        open_table(tmp_path / "simulated", "simulated", home=tmp_path) as service,
    ):
        client = create_app(service).test_client()
        post(client, "players", name="Ana")
        assert refusal(client.post("/api/camera/phone", json={})) == (400, "data_in_use")
        post(client, "players", name="Ben")
        assert (names(client), service.state()["camera"]["source"]) == (["Ana", "Ben"], "simulated")


def test_the_board_keeps_its_north_while_the_phone_is_missing_and_turned(client, picture):
    token = post(client, "camera/phone")["token"]
    seen = film_until(client, token, picture, lambda state: state["board"] and state["camera"]["corners"])
    wait_until(lambda: client.get("/api/state").json["camera"]["state"] == "absent")
    assert "Wake it" in client.get("/api/state").json["camera"]["advice"][0]
    x, y = seen["camera"]["corners"][0]
    turned = film_until(
        client,
        token,
        cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE),
        lambda state: state["camera"]["state"] == "ready" and state["camera"]["corners"],
    )
    assert turned["camera"]["corners"][0] == pytest.approx([1 - y, x], abs=0.01)
    assert (turned["board"], turned["robots"]) == (seen["board"], seen["robots"])


def test_a_camera_that_sees_the_board_is_only_lent_and_only_after_asking(tmp_path, picture):
    cv2.imwrite(source := str(tmp_path / "table.jpg"), picture)
    with open_table(tmp_path, source) as service:
        client = create_app(service).test_client()
        wait_until(lambda: service.state()["camera"]["state"] == "ready")
        assert refusal(client.post("/api/camera/phone", json={})) == (409, "camera_taken")
        token = post(client, "camera/phone", take_over=True)["token"]
        assert service.state()["camera"]["source"] == "phone"
        post(client, "camera/phone/stop", token=token)
        assert service.state()["camera"]["source"] == "attached"
        assert refusal(send_frame(client, token, picture)) == (409, "camera_replaced")


def test_only_the_phone_stops_itself_while_it_sends(service, client, picture, monkeypatch):
    monkeypatch.setattr("referee.camera.phone._MISSING_SECONDS", 3600)
    send_frame(client, post(client, "camera/phone")["token"], picture)
    assert refusal(client.post("/api/camera/phone/stop", json={})) == (409, "not_the_camera")
    monkeypatch.setattr("referee.camera.phone._MISSING_SECONDS", 0)
    post(client, "camera/phone/stop")
    assert service.state()["camera"]["source"] == "none"


def test_bad_frames_and_claims_are_refused_clearly(client, picture):
    token = post(client, "camera/phone")["token"]
    for captured in ("", "soon", "nan", "inf", "-1"):
        assert refusal(send_frame(client, token, picture, captured=captured)) == (400, "invalid_value")
    assert refusal(send_frame(client, token, b"")) == (400, "bad_frame")
    assert refusal(send_frame(client, token, bytes(limits.FRAME_BYTES + 1))) == (413, "too_large")
    assert refusal(client.post(limits.FRAME_PATH, data=b"")) == (415, "not_an_upload")
    for body in ({"device": 5}, {"take_over": "perhaps"}):
        assert refusal(client.post("/api/camera/phone", json=body)) == (400, "invalid_value")
