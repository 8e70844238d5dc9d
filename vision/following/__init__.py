"""Following robots and hands at frame rate, during a try."""

from vision.following.tracker import Tracker

__all__ = ["Tracker"]
