"""Where the settings and the data live."""

import os
from pathlib import Path

NAME = "ricochet-referee"
SYSTEM_FILE = Path("/etc", NAME, "settings.toml")


def personal_file() -> Path:
    return _folder("XDG_CONFIG_HOME", ".config") / "settings.toml"


def find_settings_file() -> Path | None:
    """The file that $REFEREE_SETTINGS names, whether or not it exists; else the first that does."""
    if named := os.environ.get("REFEREE_SETTINGS"):
        return Path(named)
    # Path.is_file would raise inside a folder that is closed to us.
    return next((path for path in (personal_file(), SYSTEM_FILE) if os.path.isfile(path)), None)  # noqa: PTH113


def default_data_folder() -> Path:
    named = os.environ.get("REFEREE_DATA")
    return Path(named) if named else _folder("XDG_DATA_HOME", ".local/share")


def _folder(variable: str, in_home: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / in_home) / NAME
