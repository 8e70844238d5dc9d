"""The settings file. `settings.toml`, beside this module, is its commented original."""

from referee.settings.loading import (
    LANGUAGES,
    ServerOptions,
    Settings,
    SettingsError,
    add_settings_flags,
    chosen_settings,
    load_settings,
)
from referee.settings.places import default_data_folder
from referee.settings.saving import save_settings

__all__ = [
    "LANGUAGES",
    "ServerOptions",
    "Settings",
    "SettingsError",
    "add_settings_flags",
    "chosen_settings",
    "default_data_folder",
    "load_settings",
    "save_settings",
]
