"""The pages and routes through which players reach the table."""

from web.server import Server, listen
from web.table import Backend

__all__ = ["Backend", "Server", "listen"]
