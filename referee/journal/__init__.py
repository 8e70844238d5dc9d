"""Games on disk, in SQLite, so that a pulled plug loses nothing that was acknowledged.

What a game holds is declared in `engine.game.state`. A new field there needs a default, so old games open.

`journal` is the way in. `codec` turns steps into JSON, `writer` appends them, and `database` has the file's
format and migrations. `recovery` keeps the backup and chooses what to open, and `history` reads past games.
"""

from referee.journal.journal import Answered, Journal

__all__ = ["Answered", "Journal"]
