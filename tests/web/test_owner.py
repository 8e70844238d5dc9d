"""The routes of the owner's page."""

import cv2
import pytest

from hardware.cameras import AttachedCamera
from referee.settings import load_settings
from simulation.table import SimulatedTable
from tests.web.tables import CHIP, open_table, post, refusal, wait_until
from web.app import create_app

PIN = "4711"


@pytest.fixture(autouse=True)
def webcam(monkeypatch):
    monkeypatch.setattr("referee.access.owner.list_cameras", lambda: [AttachedCamera("usb:9", "Webcam")])


@pytest.fixture
def owner(service, client):
    service.access.set_pin(PIN)
    return client


def change(client, **settings):
    return client.post("/api/owner/settings", json={"pin": PIN, "settings": settings})


def checks(client, language="en"):
    return {
        check["part"]: check for check in post(client, f"owner/checks?language={language}", pin=PIN)["checks"]
    }


def test_every_owners_route_needs_the_pin(app, owner):
    paths = [rule.rule for rule in app.url_map.iter_rules() if rule.rule.startswith("/api/owner")]
    assert len(paths) == 6
    assert {refusal(owner.post(path, json={})) for path in paths} == {(403, "pin_required")}
    assert refusal(owner.get("/owner/card?key=é")) == (404, "not_found")


def test_only_the_own_browser_sets_the_first_pin_and_only_the_first(service, client, guest):
    body, code = {"new_pin": PIN}, {"X-Table-Code": service.access.table_code}
    assert refusal(guest.post("/api/owner/pin", json=body, headers=code)) == (403, "no_pin")
    proxied = code | {"X-Forwarded-For": "192.0.2.7"}
    assert refusal(client.post("/api/owner/pin", json=body, headers=proxied)) == (403, "no_pin")
    assert refusal(client.post("/api/owner/pin", json={"new_pin": "12"})) == (400, "bad_pin")
    post(client, "owner/pin", new_pin=PIN)
    assert refusal(client.post("/api/owner/pin", json={"new_pin": "0000"})) == (403, "pin_required")
    post(client, "owner/pin", pin=PIN, new_pin="0815")
    assert service.access.check_pin("0815")


def test_a_change_holds_at_once_is_saved_and_keeps_the_game(tmp_path, service, owner):
    post(owner, "round", target=CHIP)
    post(owner, "bids", player=post(owner, "players", name="Ana")["id"], moves=5)
    pins = service.panel.pin_factory
    assert (
        change(
            owner, language="de", volume="off", camera="phone", speech=None, record_megabytes=500
        ).status_code
        == 200
    )
    saved, state = load_settings(tmp_path / "settings.toml"), owner.get("/api/state").json
    assert (saved.language, saved.sound.volume, saved.camera_source) == ("de", "off", "phone")
    assert (state["bids"][0]["moves"], state["paused"], state["camera"]["source"]) == (5, True, "phone")
    assert (service.table.language, service.panel.pin_factory, service.panel.problems) == ("de", pins, {})
    assert saved.record_megabytes == service.table.settings.record_megabytes == 500
    assert 'lang="de"' in owner.get(post(owner, "owner", pin=PIN)["card"]).text


@pytest.mark.parametrize(
    ("settings", "code"),
    [
        ({"language": "xx"}, "bad_settings"),
        ({"volume": ["off"]}, "invalid_value"),
        ({"port": 80}, "invalid_value"),
        ({"camera": __file__}, "unknown_camera"),
        ({"camera": f"file://{__file__}"}, "bad_settings"),
        ({"camera": f"{__file__}/../://"}, "bad_settings"),
    ],
)
def test_a_bad_change_changes_nothing(tmp_path, service, owner, settings, code):
    table = service.table
    assert refusal(change(owner, speech=True, **settings)) == (400, code)
    assert (service.table, (tmp_path / "settings.toml").exists()) == (table, False)


def test_the_own_browser_is_offered_the_webcam(tmp_path, service, client, guest):
    code = {"X-Table-Code": service.access.table_code}
    assert guest.get("/api/camera/webcams", headers=code).json == {"cameras": []}
    refused = guest.post("/api/camera/webcam", json={"source": "usb:9"}, headers=code)
    assert refusal(refused) == (403, "not_own_browser")
    assert refusal(client.post("/api/camera/webcam", json={"source": "none"})) == (409, "unknown_camera")
    (offered,) = client.get("/api/camera/webcams").json["cameras"]
    post(client, "camera/webcam", source=offered["source"])
    assert service.state()["camera"]["source"] == "attached"
    assert load_settings(tmp_path / "settings.toml").camera_source == "usb:9"


def test_a_new_code_shuts_out_all_but_the_owner(service, owner, guest):
    old = service.access.table_code
    guest.get(f"/?code={old}")
    post(guest, "owner/code", pin=PIN)
    assert (service.access.table_code != old, guest.get("/api/state").status_code) == (True, 200)


def test_the_checks_see_through_the_running_camera(tmp_path):
    cv2.imwrite(source := str(tmp_path / "table.jpg"), SimulatedTable(3).frame(0))
    with open_table(tmp_path, source) as service:
        service.access.set_pin(PIN)
        wait_until(
            lambda: service.state()["camera"]["state"] == "ready" and len(service.table.real_camera.times) > 1
        )
        found = checks(create_app(service).test_client(), "fr")
    assert "table.jpg" in found["camera"]["message"]
    assert "avec 4 robots et aucun jeton" in found["view"]["message"]
    assert {part: found[part]["status"] for part in ("light", "network", "host_pin")} == {
        "light": "ok",
        "network": "warning",
        "host_pin": "ok",
    }


def test_the_checks_give_the_cure_of_a_fault(service, owner, monkeypatch):
    change(owner, camera="usb:9")
    monkeypatch.setattr("referee.doctor.wiring.is_raspberry_pi", lambda: True)
    monkeypatch.setattr("hardware.panel.Panel.problems", {"bar": "GPIO busy"})
    found = checks(owner)
    assert [found[part]["status"] for part in ("camera", "bar", "button")] == ["fault", "fault", "untested"]
    assert "ribbon cable" in found["camera"]["mend"]
    assert "uses the pins" in found["bar"]["mend"]
    assert "GPIO 17" in found["button"]["mend"]
