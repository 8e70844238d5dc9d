"""The camera's side of a running table: it watches, follows tries, keeps replays and tells the game."""

from referee.lookout.following import export_name, replay_name
from referee.lookout.lookout import Lookout
from referee.lookout.shelf import Shelf
from referee.lookout.status import Status
from referee.lookout.workers import InlineWorker

__all__ = ["InlineWorker", "Lookout", "Shelf", "Status", "export_name", "replay_name"]
