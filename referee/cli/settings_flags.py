"""`--settings` and `--data`, for the commands that take them."""

import argparse
from pathlib import Path

from referee.settings import Settings, load_settings


def add_settings_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--settings", type=Path, metavar="FILE", help="the settings file")
    parser.add_argument(
        "--data", type=Path, metavar="DIR", help="the folder for games, replays and the table code"
    )


def chosen_settings(options: argparse.Namespace) -> Settings:
    """Load what the flags of `add_settings_flags` ask for."""
    settings = load_settings(options.settings)
    return settings.with_server(data=options.data) if options.data else settings
