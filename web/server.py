"""The web server: uvicorn on a thread of its own, listening on any number of sockets, with or without TLS."""

import asyncio
import logging
import socket
import threading
import time
from pathlib import Path
from typing import Any

import uvicorn

from web import limits
from web.app import create_app
from web.asgi import AsgiApp
from web.backend import Backend
from web.streams import Streams

_LAST_REQUESTS_SECONDS = 2  # how long stopping waits for the requests that are under way


class Server:
    """Runs from its creation until `stop`."""

    def __init__(self, backend: Backend) -> None:
        self.streams = Streams(backend)
        self._app = AsgiApp(create_app(backend), self.streams)
        self._servers: list[uvicorn.Server] = []
        self._tasks: list[asyncio.Task[None]] = []
        self._stopping = asyncio.Event()
        self._runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self._loop = self._runner.get_loop()
        self._thread = threading.Thread(target=self._run, name="web", daemon=True)
        self._thread.start()
        # It warns of every request that it cannot read, such as a browser's try at TLS on the plain port.
        logging.getLogger("uvicorn.error").setLevel(logging.ERROR)

    def listen(self, host: str, port: int, certificate: Path | None = None) -> int:
        """Return the port, which for 0 is any free one. Raises `OSError`.

        With a PEM file of a key and its certificate, speak HTTPS.
        """
        config = uvicorn.Config(
            self._app,
            interface="asgi3",
            http="h11",
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            server_header=False,
            # The guard must see the true address, to tell a proxy from this machine's own browser.
            proxy_headers=False,
            limit_concurrency=limits.CONNECTIONS,
            timeout_keep_alive=limits.IDLE_SECONDS,
            # Above our own limit, so that the app can refuse in JSON.
            h11_max_incomplete_event_size=2 * limits.HEADER_BYTES,
            ssl_certfile=certificate,
        )
        config.load()
        listener = _open_socket(host, port)
        port = listener.getsockname()[1]
        self._loop.call_soon_threadsafe(self._add, uvicorn.Server(config), listener)
        return port

    def stop(self) -> None:
        self._loop.call_soon_threadsafe(self._stopping.set)
        self._thread.join()

    def _add(self, server: uvicorn.Server, listener: socket.socket) -> None:
        self._servers.append(server)
        self._tasks.append(self._loop.create_task(server.serve([listener])))

    def _connections(self) -> list[Any]:
        return [connection for server in self._servers for connection in server.server_state.connections]

    def _run(self) -> None:
        with self._runner:
            self._runner.run(self._serve_until_stopped())

    async def _serve_until_stopped(self) -> None:
        self._tasks.append(asyncio.create_task(self.streams.run()))
        closing_idle = asyncio.create_task(self._close_idle_connections())
        await self._stopping.wait()
        closing_idle.cancel()
        self.streams.close()
        for server in self._servers:
            server.should_exit = server.force_exit = True
        await asyncio.gather(*self._tasks)
        deadline = time.monotonic() + _LAST_REQUESTS_SECONDS
        while self._app.routes_running and time.monotonic() < deadline:
            await asyncio.sleep(0.02)
        # A phone that is asleep neither reads nor answers the end of TLS.
        for connection in self._connections():
            connection.transport.abort()
        await asyncio.sleep(0.02)
        self._app.close()

    async def _close_idle_connections(self) -> None:
        """uvicorn times the silence after a response, but not a request's head that never comes whole."""
        idle: set[tuple[Any, Any]] = set()
        while True:
            requests = [(connection, connection.cycle) for connection in self._connections()]
            earlier, idle = idle, {(c, last) for c, last in requests if not last or last.response_complete}
            for connection, _ in earlier & idle:
                connection.transport.close()
            await asyncio.sleep(limits.IDLE_SECONDS)


def _open_socket(host: str, port: int) -> socket.socket:
    """Connections inherit the options that are set here."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    both = host == "::" and socket.has_dualstack_ipv6()
    listener = socket.create_server((host, port), family=family, dualstack_ipv6=both)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, limits.SEND_BUFFER_BYTES)
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, limits.STALLED_SECONDS * 1000)
    return listener
