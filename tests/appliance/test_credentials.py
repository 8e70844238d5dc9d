import json
import stat

import pytest

from engine.errors import InputError, RefereeError
from referee.access.credentials import Credentials

FIRST_FORMAT = {
    "format": 1,
    "table_code": "B2C3D4F5",
    "pin": {
        "salt": "0" * 32,
        "rounds": 1000,
        "digest": "17b430861e81b79e26f01ba3bb7ace3058ea9f8778c47cc9fb9a4d329b2d365b",
    },
}


def test_each_table_has_its_own_lasting_code_and_no_pin(tmp_path):
    first = Credentials(tmp_path / "a")
    assert (
        first.table_code == Credentials(tmp_path / "a").table_code != Credentials(tmp_path / "b").table_code
    )
    assert not first.has_pin
    assert not any(map(first.check_pin, ["", "0000", "1234"]))


def test_a_pin_is_stored_hashed_and_reaches_a_running_referee(tmp_path):
    running = Credentials(tmp_path)
    code = running.table_code
    Credentials(tmp_path).set_pin("864209753")
    assert [running.check_pin(pin) for pin in ("864209753", "864209754", "\ud800")] == [True, False, False]
    assert running.table_code == code
    assert "864209753" not in (tmp_path / "credentials.json").read_text()
    assert stat.S_IMODE((tmp_path / "credentials.json").stat().st_mode) == 0o600


def test_the_first_format_still_opens(tmp_path):
    (tmp_path / "credentials.json").write_text(json.dumps(FIRST_FORMAT))
    credentials = Credentials(tmp_path)
    assert (credentials.table_code, credentials.check_pin("2468")) == ("B2C3D4F5", True)
    credentials.renew_code()
    assert credentials.table_code != "B2C3D4F5"
    assert credentials.check_pin("2468")


@pytest.mark.parametrize("pin", ["", "123", "abcd", "１２３４", "1" * 13])
def test_a_pin_must_be_digits(tmp_path, pin):
    with pytest.raises(InputError, match="4 to 12 digits"):
        Credentials(tmp_path).set_pin(pin)


@pytest.mark.parametrize(
    "content",
    ["", "\0" * 90, "[]", json.dumps(FIRST_FORMAT)[:50], json.dumps(FIRST_FORMAT | {"table_code": ""})],
)
def test_a_damaged_file_is_set_aside(tmp_path, content):
    (tmp_path / "credentials.json").write_text(content)
    credentials = Credentials(tmp_path)
    assert (len(credentials.table_code), credentials.has_pin) == (8, False)
    assert (tmp_path / "credentials.damaged-1").read_text() == content


def test_a_newer_file_is_left_alone(tmp_path):
    (tmp_path / "credentials.json").write_text('{"format": 2}')
    with pytest.raises(RefereeError, match="newer release"):
        Credentials(tmp_path)
    assert (tmp_path / "credentials.json").read_text() == '{"format": 2}'


def test_without_a_disk_the_game_still_has_a_code(tmp_path):
    (tmp_path / "file").touch()
    credentials = Credentials(tmp_path / "file/data")
    assert len(credentials.table_code) == 8
    with pytest.raises(RefereeError, match="cannot be written"):
        credentials.set_pin("2468")
