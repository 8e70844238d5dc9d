"""The settings file. `settings.toml`, beside this module, is its commented original."""

from referee.settings.loading import (
    LANGUAGES,
    ServerOptions,
    Settings,
    SettingsError,
    load_settings,
)
from referee.settings.saving import save_settings

__all__ = [
    "LANGUAGES",
    "ServerOptions",
    "Settings",
    "SettingsError",
    "load_settings",
    "save_settings",
]
