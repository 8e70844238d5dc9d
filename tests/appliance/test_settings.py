import re
from collections import defaultdict
from dataclasses import replace
from itertools import product
from pathlib import Path
from random import Random

import pytest

from engine.game.options import DEFAULT_OPTIONS, read_options
from engine.rules import OFFICIAL
from hardware.panel import Volume
from referee.settings import Settings, SettingsError, load_settings, save_settings
from referee.settings.loading import READERS
from referee.settings.syntax import key_lines

ROOT = Path(__file__).parents[2]
ORIGINAL = (ROOT / "referee/settings/settings.toml").read_text("utf-8")
SAMPLE = """# Réglages
language = "fr"
[pins]
button = 4  # the big one
seats = [5, 6]
[sound]
volume = "quiet"
speech = true
[game]
rules = "official"
hold_faults = true
"""


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "settings.toml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_settings(path)

    return load


@pytest.mark.parametrize(
    "content",
    [
        SAMPLE,
        SAMPLE.encode("utf-8-sig"),
        SAMPLE.encode("utf-16"),
        SAMPLE.encode("utf-16-be"),
        SAMPLE.encode("cp1252"),
        SAMPLE.replace("\n", "\r\n") + "\x1a",
        SAMPLE.replace("\n", "\r"),
        SAMPLE.upper(),
        SAMPLE.title(),
        SAMPLE.replace('"', ""),
        SAMPLE.replace(" = ", "\xa0=\t"),
        re.sub('"(.*)"', r"“\1”", SAMPLE),
        re.sub('"(.*)"', r"« \1 »", SAMPLE),
        SAMPLE.replace("true", "yes")
        .replace("4", "GPIO4")
        .replace("hold_", "hold-")
        .replace('"fr"', '"Français"'),
    ],
    ids=range(14),
)
def test_files_work_as_people_save_them(load, content):
    settings = load(content)
    assert (settings.language, settings.pins.button, settings.pins.seats) == ("fr", 4, (5, 6))
    assert (settings.sound.volume, settings.sound.speech) == (Volume.QUIET, True)
    assert read_options(settings.game_table) == replace(DEFAULT_OPTIONS, rules=OFFICIAL, hold_faults=True)


def test_the_original_shows_the_true_defaults_and_the_manual_has_every_key(load):
    uncommented = re.sub(r"(?m)^# (\w+ = )", r"\1", ORIGINAL)
    settings = load(uncommented)
    assert replace(settings, path=None, game_table={}) == Settings()
    assert read_options(settings.game_table) == DEFAULT_OPTIONS
    keys = {key for key in READERS if key[0] != "game"}
    assert keys - set(key_lines(uncommented)) == {("server", "data")}
    manual = (ROOT / "docs/settings.md").read_text("utf-8")
    assert [key for key in keys if f"`{key[-1]}`" not in manual] == []


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("[pins]\n\nbuton = 4", "line 3: There is no setting buton. Did you mean button?"),
        ("[pin]\nbutton = 4\nbuzzer = 5", "line 1: There is no section [pin]. Did you mean [pins]?"),
        ("[game]\nlanguage = 'fr'", "line 2: There is no setting language here. Put language at the top"),
        ("volume = 'off'", "line 1: There is no setting volume here. Put volume under [sound]."),
        ("camera = 'pi'", "line 1: camera is a section."),
        ("[sound]\nvolume = 'quite'", 'Did you mean "quiet"?'),
        ("[sound]\nspeech = 2", "line 2: speech is 2, but must be true or false."),
        ("[camera]\nsource = 'usb0'", 'line 2: "usb0" is neither a camera nor a file. Did you mean "usb:0"?'),
        ("[camera]\nfocus_cm = 'near'", 'a whole number from 10 to 300, or "auto"'),
        ("[pins]\nbutton = 40", "not the place on the header"),
        ("[pins]\nbutton = true", "line 2: button is True, but must be a GPIO number"),
        ("[pins]\nbutton = 5\nbuzzer = 5", "line 3: buzzer and button both have GPIO 5. Free pins: 4, 6,"),
        ("[pins]\nbutton = 22", "line 2: button has GPIO 22, the default of bar."),
        ("[pins]\nseats = [5, 5]", "line 2: seats has GPIO 5 twice."),
        ("[pins]\nbutton = 9\nring_pixels = 12", "line 2: button cannot have GPIO 9: the ring's SPI"),
        ("[server]\nhost = 'pi:80'", "an address with no port"),
        ("[game]\nhourglass_seconds = 0", "line 2: hourglass_seconds is 0, but must be a whole number"),
        ("[game]\nhourglas_seconds = 9", "Did you mean hourglass_seconds?"),
        ("[pins]\nbutton = 4\nButton = 5", "line 3: button is set twice."),
        ("[pins]\nbutton = 4\nbutton = 5", "line 3: `button = 5` is not understood. This is already"),
        ("[pins]\nbutton: 4", "line 2: `button: 4` is not understood. Write a setting as name = value"),
        ("[pins]\nseats = [5, 6", "line 2: `seats = [5, 6` is not understood. A list"),
        ('[server]\ndata = "C:\\Users"', "'single quotes'"),
        ("[server]\ndata = /srv/games#2", "line 2: `data = /srv/games#2` is not understood. Put a path in"),
        ('[server]\ndata = "$HOME/games"', "Write ~ for the home folder"),
        ("[server]\ndata = '%APPDATA%/games'", "a path with no variable"),
        ("[server]\nport = 8.000", "line 2: port is '8.000', but must be a whole number"),
        ("[game]\nextra_minute_after = 1.000", "must be a whole number"),
        ('[server]\ndata = "zoé"\n'.encode() + "# réglé".encode("latin-1"), "save the file as UTF-8"),
        ("format = 2", "newer release"),
        ("{\\rtf1 language}", "not plain text"),
        pytest.param("a = " + "[" * 5000, "far too large", id="deep"),
        pytest.param("[server]\nport = 0x" + "f" * 9000, "far too large", id="huge"),
        pytest.param("#" * 200_000, "too long", id="long"),
    ],
)
def test_a_mistake_is_reported_with_its_line_and_a_suggestion(load, content, complaint):
    with pytest.raises(SettingsError) as caught:
        load(content)
    assert complaint in str(caught.value)
    assert len(str(caught.value).splitlines()) == 1


def test_all_mistakes_are_reported_at_once_in_order(load):
    with pytest.raises(SettingsError) as caught:
        load("language = 'es'\n[server]\nport = 0\n[sound]\nloud = true")
    assert re.findall(r"line (\d)", str(caught.value)) == ["1", "3", "5"]


def test_any_part_can_be_left_out_and_a_ring_replaces_the_bar(load):
    pins = load('[pins]\nbutton = "none"\nbuzzer = false\nring_pixels = 24\nseats = [22, 17]').pins
    assert (pins.button, pins.buzzer, pins.bar, pins.seats) == (None, None, (), (22, 17))


def test_paths_are_taken_from_the_files_folder(load, tmp_path):
    (tmp_path / "Pit.mp4").touch()
    settings = load('camera.source = "Pit.mp4"\nserver = { data = "games" }')
    assert (settings.camera_source, settings.server.data) == (str(tmp_path / "Pit.mp4"), tmp_path / "games")


def test_the_file_is_looked_for_in_order(home, monkeypatch):
    assert load_settings().path is None
    for path in (home / "etc.toml", home / "config/ricochet-referee/settings.toml"):
        save_settings(path, {})
        assert load_settings().path == path
    monkeypatch.setenv("REFEREE_SETTINGS", str(home / "absent.toml"))
    with pytest.raises(SettingsError, match=r"absent\.toml: The file cannot be read"):
        load_settings()


def test_saving_changes_only_what_is_asked(load):
    path = load(SAMPLE.encode("utf-16")).path
    save_settings(path, {("pins", "button"): "19", ("sound", "buzzer"): "active", ("server", "port"): "80"})
    expected = SAMPLE.replace("= 4", "= 19").replace("[game]\n", 'buzzer = "active"\n[game]\n')
    assert path.read_text("utf-8") == expected + "\n[server]\nport = 80\n"


def test_saving_fills_in_the_original_and_refuses_what_would_not_load(tmp_path):
    path = tmp_path / "new.toml"
    save_settings(path, {("language",): "de", ("sound", "buzzer"): "active"})
    with pytest.raises(SettingsError, match="GPIO 18"):
        save_settings(path, {("pins", "button"): "18"})
    saved = load_settings(path)
    assert (saved.language, saved.sound.buzzer, saved.pins.button) == ("de", "active", 17)
    added = set(path.read_text("utf-8").splitlines()) ^ set(ORIGINAL.splitlines())
    assert added == {'language = "de"', 'buzzer = "active"'}


@pytest.mark.parametrize(
    "content",
    [
        "[PINS]\nSeats = [4]\n[Sound]\nSpeech = no",
        "pins.seats = []\nsound = { speech = false }",
        "format = 1",
    ],
)
def test_saving_takes_values_or_typed_text_however_the_file_spells_its_keys(load, content):
    path = load(content).path
    changes = {
        ("pins", "seats"): "[5, 6]",
        ("sound", "speech"): True,
        ("pins", "button"): 4,
        ("language",): "fr",
    }
    saved = save_settings(path, changes)
    assert (saved.pins.seats, saved.sound.speech, saved.pins.button, saved.language) == (
        (5, 6),
        True,
        4,
        "fr",
    )
    assert load_settings(path) == saved


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("folder", ["zoé", "l’été", "Âge d’or", "Größe #2", "ÉÈÊ", "5$"])
def test_the_data_folder_is_the_one_that_was_typed(load, tmp_path, encoding, folder):
    settings = load(f'[server]\ndata = "{folder}"\nport = 80.0'.encode(encoding))
    assert (settings.server.data, settings.server.port) == (tmp_path / folder, 80)


def test_saving_keeps_a_private_file_private(load):
    path = load(SAMPLE.encode()).path
    path.chmod(0o600)
    save_settings(path, {("language",): "de"})
    assert path.stat().st_mode & 0o777 == 0o600


def test_saving_replaces_nothing_but_a_plain_file(tmp_path):
    with pytest.raises(SettingsError, match="not a plain file"):
        save_settings(tmp_path, {("language",): "de"})


ODD_VALUES = ["0", "-1", "1e999", "nan", "17.0", "true", '""', '"~nobody-here"', "[]", "[[]]", "{}", "{a=1}"]
ODD_VALUES += ["2020-01-01", "12:00:00", '"\\u0000"', '["none", 5]', "none"]


def test_an_odd_value_is_refused_by_line_unless_it_has_a_meaning_there(load):
    taken = defaultdict(set)
    for key, value in product([*READERS, ("pins",), ("other",)], ODD_VALUES):
        try:
            load(f"{'.'.join(key)} = {value}")
            taken[key].add(value)
        except SettingsError as error:
            assert "line 1" in str(error)
    assert taken["server", "port"] == taken["game", "hourglass_seconds"] == {"17.0"}
    assert taken["pins", "button"] == {"17.0", '""', "none"}
    assert taken["sound", "speech"] == taken["game", "hints"] == {"true"}
    assert taken["language",] == taken["other",] == set()


def test_a_damaged_file_is_read_rightly_or_refused_by_name(load):
    random, refused = Random(0), 0
    for _ in range(200):
        at = random.randrange(SAMPLE.index("[sound]"), len(SAMPLE))
        typed = "".join(random.choices("[]{}=\"'#.,\\\n“ a1", k=random.randint(1, 3)))
        try:
            settings = load(SAMPLE[:at] + typed + SAMPLE[at:])
        except SettingsError as error:
            assert "settings.toml, " in str(error)
            refused += 1
        else:
            assert (settings.language, settings.pins.button, settings.pins.seats) == ("fr", 4, (5, 6))
    assert 100 < refused < 200
