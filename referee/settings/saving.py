"""Changing single settings in a file, while keeping its comments and everything else."""

import re
import stat
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit

from referee.files.atomic import write_atomically
from referee.files.errors import writing
from referee.settings.loading import Settings, settings_from_text
from referee.settings.syntax import Key, SettingsError, parse, plain_name, read_toml

TEMPLATE = Path(__file__).with_name("settings.toml")

_NO_QUOTES_NEEDED = re.compile(r"[1-9][0-9]{0,8}|0|true|false|\[ *([1-9][0-9]?(, *| *(?=\])))*\]")


def save_settings(path: Path, changes: Mapping[Key, object]) -> Settings:
    """Store values, or text as it was typed, and return the file's settings.

    A missing file starts as the commented template. Nothing is written that would not load.
    """
    with writing(path, "bad_settings"):
        if path.exists() and not path.is_file():
            raise SettingsError(f"{path} is not a plain file, so settings cannot be saved in it.")
        text = read_toml(path if path.exists() else TEMPLATE)
        list(parse(text, path))  # It explains a fault of syntax better than tomlkit does.
        document = tomlkit.parse(text.rstrip("\n") + "\n")
        for key, value in changes.items():
            if isinstance(value, str):
                value = tomlkit.value(value) if _NO_QUOTES_NEEDED.fullmatch(value) else value.strip("\"'")
            _put(document, key, value)
        settings = settings_from_text(document.as_string(), path)
        # An owner may have closed the file to others, since a stream's address can hold a password.
        mode = stat.S_IMODE(path.stat().st_mode) if path.exists() else 0o644
        write_atomically(path.resolve(), document.as_string(), mode)
    return settings


def _put(table: dict[str, Any], key: Key, value: object) -> None:
    """Set a value, under the file's own spelling of its key."""
    name = next((name for name in table if plain_name(name) == key[0]), key[0])
    if len(key) > 1 and isinstance(table.get(name), dict):
        _put(table[name], key[1:], value)
    else:
        table[name] = {key[1]: value} if len(key) > 1 else value
