import io
import json
import re
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from referee.access.credentials import Credentials
from referee.access.network import lan_addresses
from referee.cli import main
from referee.settings import load_settings


@pytest.fixture(autouse=True)
def machine(monkeypatch):
    addresses = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "169.254.3.3", "wlan0": "192.168.1.20"}
    adapters = [
        SimpleNamespace(name=name, ips=[SimpleNamespace(ip=("fe80::1", 0, 0)), SimpleNamespace(ip=address)])
        for name, address in addresses.items()
    ]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: adapters)
    monkeypatch.setattr("socket.gethostname", lambda: "Games.lan")


def scan(dark):
    picture = np.kron(np.pad(~np.array(dark), 8, constant_values=True), np.full((8, 8), 255)).astype(np.uint8)
    # OpenCV's search for the corners fails on a few of the random codes.
    x, y, width, height = cv2.boundingRect(255 - picture)
    corners = np.float32([[(x, y), (x + width, y), (x + width, y + height), (x, y + height)]]) - 0.5
    return cv2.QRCodeDetector().decode(picture, corners)[0]


def scan_card(html):
    """Each code is one path of level strokes."""
    for path in re.findall(r'class="qrline"[^>]* d="([^"]+)"', html):
        dark, x, y = np.zeros((60, 60), bool), 0, 0
        for right, down, length in re.findall(r"[Mm](-?\d+) (-?\d+)(?:\.5)?h(\d+)", path):
            x, y = x + int(right), y + int(down)
            dark[y, x : x + int(length)] = True
            x += int(length)
        yield scan(dark)


def set_up(capsys, *flags):
    assert main(["setup", "--json", *flags]) == 0
    return json.loads(capsys.readouterr().out)


def test_only_addresses_that_a_phone_can_reach_are_offered():
    assert lan_addresses() == ["192.168.1.20"]


def test_the_terminals_code_scans_to_the_table(capsys):
    assert main(["setup", "--pin", "2468", "--set", "server.port=80"]) == 0
    rows = [row for row in capsys.readouterr().out.splitlines() if "█" in row or "▀" in row]
    dark = [[letter not in light for letter in row] for row in rows for light in ("█▀", "█▄")]
    assert (
        scan(dark[:-1]) == f"http://192.168.1.20/?code={Credentials(load_settings().server.data).table_code}"
    )


@pytest.mark.parametrize(("host", "is_warned"), [("127.0.0.1", True), ("0.0.0.0", False)])
def test_a_code_that_phones_cannot_reach_comes_with_the_cure(capsys, monkeypatch, host, is_warned):
    monkeypatch.setattr("referee.cli.setup.is_raspberry_pi", lambda: False)
    assert main(["setup", "--no-questions", "--set", f"server.host={host}"]) == 0
    assert ("--host 0.0.0.0" in capsys.readouterr().out) == is_warned


@pytest.mark.parametrize(
    ("language", "words"), [("en", "Table code"), ("FR", "Code de la"), ("Deutsch", "Tischcode")]
)
def test_the_card_is_in_the_language_chosen(capsys, language, words):
    assert words in Path(set_up(capsys, "--language", language)["card"]).read_text("utf-8")


def test_every_code_on_the_card_scans(capsys, home):
    (home / "hotspot.toml").write_text('name = "Table"\npassword = "abcd2345"')
    done = set_up(capsys, "--settings", str(home / "settings.toml"))
    ending = f":8000/?code={done['table_code']}"
    assert list(scan_card(Path(done["card"]).read_text("utf-8"))) == [
        f"http://games.local{ending}",
        f"http://192.168.1.20{ending}",
        "WIFI:T:WPA;S:Table;P:abcd2345;;",
        f"http://10.42.0.1{ending}",
    ]


def test_running_it_again_keeps_everything_until_told(capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("2468\n"))
    first = set_up(capsys, "--language", "de", "--pin", "-")
    assert (first["language"], first["has_pin"]) == ("de", True)
    assert set_up(capsys) == first
    assert set_up(capsys, "--new-code")["table_code"] != first["table_code"]


def test_on_a_terminal_it_asks_until_the_answers_will_do(monkeypatch):
    languages, pins = iter(["Klingon", "fr"]), iter(["", "12", "1357", "1358", "2468", "2468"])
    monkeypatch.setattr("sys.stdin", SimpleNamespace(isatty=lambda: True))
    monkeypatch.setattr("builtins.input", lambda _: next(languages))
    monkeypatch.setattr("getpass.getpass", lambda _: next(pins))
    assert main(["setup"]) == 0
    settings = load_settings()
    assert (settings.language, Credentials(settings.server.data).check_pin("2468")) == ("fr", True)


@pytest.mark.parametrize(
    "flags", [["--pin", "12"], ["--language", "xx"], ["--set", "port"], ["--set", "pins.buton=4"]]
)
def test_a_bad_flag_changes_nothing(capsys, home, flags):
    assert main(["setup", *flags]) == 2
    assert capsys.readouterr().err.startswith("referee setup: ")
    assert list(home.iterdir()) == []
