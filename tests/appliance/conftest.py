import pytest


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keeps every test from this machine's own settings and data."""
    for name in ("REFEREE_SETTINGS", "REFEREE_DATA"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setattr("referee.settings.places.SYSTEM_FILE", tmp_path / "etc.toml")
    return tmp_path
