"""Watching the table between tries: cheaply while nothing happens, and reading it again once it rests."""

from vision.watching.survey import Findings
from vision.watching.watcher import Shot, Watcher

__all__ = ["Findings", "Shot", "Watcher"]
