"""What release 0.1.0 stored still opens. It wrote every file in fixtures/format-1, so never edit those."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from engine.faces import FACES
from engine.game.options import read_options
from engine.rules import OFFICIAL
from referee.access.credentials import Credentials
from referee.camera.corners import load_corners
from referee.files.faces import load_faces
from referee.settings import load_settings, save_settings


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(Path(__file__).parent / "fixtures" / "format-1", tmp_path / "stored")


def test_settings(stored):
    settings = load_settings(stored / "settings.toml")
    assert (settings.language, settings.camera_source, settings.server.port) == ("fr", "usb:1", 80)
    assert (settings.pins.seats, settings.pins.ring_pixels, settings.pins.bar) == ((5, 6), 24, ())
    assert (settings.sound.speech, settings.sound.volume) == (True, "quiet")
    game = read_options(settings.game_table)
    assert (game.rules, game.hourglass_seconds) == (OFFICIAL, 45)


def test_saving_settings_keeps_every_other_byte(stored):
    path = stored / "settings.toml"
    before = path.read_text("utf-8")
    save_settings(path, {("language",): "de"})
    assert path.read_text("utf-8") == before.replace('language = "fr"', 'language = "de"')


def test_credentials(stored):
    credentials = Credentials(stored)
    assert credentials.table_code == "G3BV76GT"
    assert (credentials.check_pin("2468"), credentials.check_pin("2469")) == (True, False)


def test_saved_faces(stored):
    assert load_faces(stored)["attic"] == replace(FACES["2D"], id="attic", group=None)


def test_corners(stored):
    assert load_corners(stored) == ((0.2, 0.1), (0.8, 0.12), (0.82, 0.9), (0.18, 0.88))
