"""Waitress, with three changes: streams are handed over, oversized bodies are not stored, errors are JSON."""

import logging
import socket
import threading
from typing import Any

from waitress import wasyncore
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server
from waitress.task import ErrorTask, WSGITask

from web import limits
from web.app import create_app, plain_refusal, too_large
from web.streams import STREAM_LANGUAGE, Streams
from web.table import Backend
from web.wire import encode


class Server:
    """Serves on a socket from `listen`, and closes it when it stops."""

    _waitress: Any

    def __init__(self, backend: Backend, listener: socket.socket) -> None:
        self.port: int = listener.getsockname()[1]
        self.streams = Streams(backend)
        self._sockets: dict[int, Any] = {}
        self._waitress = create_server(
            create_app(backend),
            map=self._sockets,
            sockets=[listener],
            ident="referee",
            threads=limits.THREADS,
            connection_limit=limits.CONNECTIONS,
            channel_timeout=limits.IDLE_SECONDS,
            cleanup_interval=limits.IDLE_SECONDS // 4,
            max_request_header_size=limits.HEADER_BYTES,
            outbuf_high_watermark=limits.UNSENT_BYTES,
            asyncore_use_poll=True,
            log_socket_errors=False,
            # The guard must see them, to tell a proxy from this machine's own browser.
            clear_untrusted_proxy_headers=False,
        )
        self._waitress.channel_class = _Channel
        self._waitress.streams = self.streams
        self._thread = threading.Thread(target=self._waitress.run, name="web", daemon=True)
        # It warns whenever a page's files have to queue for a moment.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)

    def start(self) -> None:
        self.streams.start()
        self._thread.start()

    def stop(self) -> None:
        self._waitress.task_dispatcher.shutdown(timeout=2)
        if self._thread.is_alive():
            self._waitress.trigger.pull_trigger(lambda: wasyncore.close_all(self._sockets))
            self._thread.join()
        else:
            wasyncore.close_all(self._sockets)
        self.streams.stop()


def listen(host: str, port: int) -> socket.socket:
    """Raises `OSError`. Port 0 takes a free one."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    both = host == "::" and socket.has_dualstack_ipv6()
    listener = socket.create_server((host, port), family=family, dualstack_ipv6=both)
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        # Connections inherit it. Waitress itself waits for ever for a client that does not read.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, limits.STALLED_SECONDS * 1000)
    return listener


class _Task(WSGITask):
    channel: Any

    def finish(self) -> None:
        language = (self.environ or {}).get(STREAM_LANGUAGE)
        if language is None or self.channel.total_outbufs_len:
            super().finish()
            return
        head = self.build_response_header()
        # Waitress closes its own descriptor, which leaves the connection open through the copy.
        self.close_on_finish = True
        connection, address = self.channel.socket.dup(), self.channel.addr[0]
        self.channel.server.streams.add(connection, address, language, head, self.chunked_response)


class _ErrorTask(ErrorTask):
    """For requests that are too broken to reach the app."""

    request: Any

    def execute(self) -> None:
        error = self.request.error
        status = 400 if error.code == 501 else error.code
        refusal = too_large(self.request.path) if status == 413 else plain_refusal(status)
        body = encode({"code": refusal.code, "error": refusal.phrase}, "en")
        self.status = f"{status} {error.reason}"
        self.response_headers = [("Content-Type", "application/json")]
        self.set_close_on_finish()
        self.content_length = len(body)
        self.write(body)


class _CappedBuffer(OverflowableBuffer):
    """Counts all, and keeps no more than the cap. Hanging up would hide the refusal from the client."""

    def __init__(self, overflow: int, cap: int) -> None:
        super().__init__(overflow)
        self._cap, self._received = cap, 0

    def __len__(self) -> int:
        return self._received

    def append(self, s: bytes) -> None:
        self._received += len(s)
        if self._received <= self._cap:
            super().append(s)


class _Parser(HTTPRequestParser):
    path: str

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.body_rcv is not None:
            self.body_rcv.buf = _CappedBuffer(self.adj.inbuf_overflow, limits.body_bytes(self.path))


class _Channel(HTTPChannel):
    task_class = _Task
    error_task_class = _ErrorTask
    parser_class = _Parser
