"""Games on disk, in SQLite, so that a pulled plug loses nothing that was acknowledged."""

from referee.journal.journal import Answered, Journal

__all__ = ["Answered", "Journal"]
