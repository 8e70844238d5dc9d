"""Server-sent events for every page from one thread.

A WSGI stream holds a thread for as long as it is open, and waitress blocks that thread when the client stops
reading. So the server hands each stream's socket over to us. We never wait for a client: each event is the
whole state, so one that falls behind just misses some, and costs one event's worth of memory.
"""

import logging
import socket
import threading
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

from engine.notation import Json
from web import limits
from web.table import Backend
from web.wire import encode

log = logging.getLogger(__name__)

STREAM_LANGUAGE = "referee.stream_language"
"""The route sets this key of the WSGI environment to ask for the hand-over."""

HEARTBEAT_SECONDS = 5
_SEND_BUFFER_BYTES = 64 * 1024
_RETRY_SECONDS = 0.05
_IDLE_SECONDS = 0.1


@dataclass(eq=False)
class _Stream:
    connection: socket.socket
    address: str
    language: str
    chunked: bool
    unsent: bytes
    revision: int = -1
    progressed_at: float = field(default_factory=time.monotonic)

    def send(self, event: bytes = b"") -> bool:
        """Whether the client is still worth keeping."""
        if event:
            self.unsent += b"%x\r\n%b\r\n" % (len(event), event) if self.chunked else event
        try:
            self.unsent = self.unsent[self.connection.send(self.unsent) :]
            self.progressed_at = time.monotonic()
        except BlockingIOError:
            return time.monotonic() - self.progressed_at < limits.STALLED_SECONDS
        except OSError:
            return False
        return True

    def has_hung_up(self) -> bool:
        try:
            return not self.connection.recv(4096)
        except BlockingIOError:
            return False
        except OSError:
            return True


class Streams:
    def __init__(self, backend: Backend) -> None:
        self._table, self._access = backend.table, backend.access
        self._code = self._access.table_code
        self._streams: list[_Stream] = []
        self._lock = threading.Lock()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="streams", daemon=True)

    def __len__(self) -> int:
        return len(self._streams)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join()
        with self._lock:
            self._drop(self._streams)

    def add(self, connection: socket.socket, address: str, language: str, head: bytes, chunked: bool) -> None:
        """Take the socket over, and send it the response's `head` and the present state."""
        connection.setblocking(False)
        with suppress(OSError):
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)
        stream = _Stream(connection, address, language, chunked, head)
        with self._lock:
            self._follow_code()
            self._make_room()
            self._streams.append(stream)
            state = self._table.state()
            stream.revision = state["revision"]
            if self._stopping.is_set() or not stream.send(_event(state, language)):
                self._drop([stream])

    def _make_room(self) -> None:
        if len(self._streams) >= limits.STREAMS:
            self._drop([stream for stream in self._streams if stream.has_hung_up()])
        if len(self._streams) >= limits.STREAMS:
            counts = Counter(stream.address for stream in self._streams)
            self._drop([max(self._streams, key=lambda s: (bool(s.unsent), counts[s.address]))])

    def _follow_code(self) -> None:
        """A new table code shuts out those who are already watching too."""
        if (code := self._access.table_code) != self._code:
            self._code = code
            self._drop(self._streams)

    def _drop(self, streams: list[_Stream]) -> None:
        for stream in streams:
            stream.connection.close()
        gone = set(streams)
        self._streams = [stream for stream in self._streams if stream not in gone]

    def _run(self) -> None:
        revision, beat_at = -1, time.monotonic() + HEARTBEAT_SECONDS
        while not self._stopping.is_set():
            is_held_up = any(stream.unsent for stream in self._streams)
            try:
                revision = self._table.wait_for_change(
                    revision, _RETRY_SECONDS if is_held_up else _IDLE_SECONDS
                )
                with self._lock:
                    self._catch_up(revision)
                    if time.monotonic() >= beat_at:
                        beat_at = time.monotonic() + HEARTBEAT_SECONDS
                        self._beat()
            except Exception:
                log.exception("The state could not be sent to the pages")
                self._stopping.wait(1)

    def _catch_up(self, revision: int) -> None:
        self._drop([stream for stream in self._streams if stream.unsent and not stream.send()])
        behind = [stream for stream in self._streams if stream.revision < revision and not stream.unsent]
        if behind:
            state = self._table.state()
            events = {language: _event(state, language) for language in {s.language for s in behind}}
            for stream in behind:
                stream.revision = state["revision"]
            self._drop([stream for stream in behind if not stream.send(events[stream.language])])

    def _beat(self) -> None:
        """Only a write shows that a client has gone."""
        self._follow_code()
        quiet_since = time.monotonic() - HEARTBEAT_SECONDS / 2
        quiet = [s for s in self._streams if not s.unsent and s.progressed_at < quiet_since]
        self._drop([stream for stream in quiet if not stream.send(b": \n\n")])


def _event(state: Json, language: str) -> bytes:
    return b"data: %b\n\n" % encode(state, language)
