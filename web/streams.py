"""Server-sent events for every page, from the server's event loop.

A stream holds no thread, and no client is ever waited for: each event is the whole state, so a client that
falls behind just misses some. One thread waits for the game to change, and wakes the loop.
"""

import asyncio
import threading
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field

from engine.notation import Json
from web import limits
from web.backend import Backend
from web.wire import encode

STREAM_LANGUAGE = "referee.stream_language"
"""The route sets this key of the WSGI environment to have its response go on as a stream."""

HEARTBEAT_SECONDS = 5  # only a write shows that a client has gone
_WAIT_SECONDS = 0.1  # how long the waiting thread may take to notice that it should stop

Write = Callable[[bytes], Awaitable[None]]


@dataclass(eq=False)
class _Stream:
    address: str
    language: str
    revision: int = -1
    next_event: asyncio.Future[bytes] | None = None
    """Set while all has been written and the stream waits."""
    sender: asyncio.Task[None] = field(init=False)

    @property
    def is_waiting(self) -> bool:
        return self.next_event is not None and not self.next_event.done()

    def wake(self, event: bytes) -> None:
        if self.next_event and self.is_waiting:
            self.next_event.set_result(event)


class Streams:
    """Use it on the event loop only."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._code = backend.access.table_code
        self._streams: list[_Stream] = []
        self._revision = -1
        self._closed = threading.Event()

    def __len__(self) -> int:
        return len(self._streams)

    async def run(self) -> None:
        """Send the game's changes until `close`."""
        await asyncio.to_thread(self._watch_game, asyncio.get_running_loop())

    def close(self) -> None:
        self._closed.set()
        self._end(self._streams)

    async def serve(
        self, address: str, language: str, write: Write, until: Callable[[], Awaitable[object]]
    ) -> None:
        """Write events until the client hangs up, which `until` waits for, or the stream is ended."""
        if self._closed.is_set():
            return
        self._follow_code()
        self._make_room()
        stream = _Stream(address, language)
        stream.sender = asyncio.create_task(self._send_events(stream, write))
        self._streams.append(stream)
        hang_up = asyncio.ensure_future(until())
        try:
            await asyncio.wait([stream.sender, hang_up], return_when=asyncio.FIRST_COMPLETED)
        finally:
            hang_up.cancel()
            self._end([stream])

    async def _send_events(self, stream: _Stream, write: Write) -> None:
        with suppress(TimeoutError):
            while True:
                if stream.revision < max(self._revision, 0):
                    state = self._backend.state()
                    stream.revision, event = state["revision"], _event(state, stream.language)
                else:
                    stream.next_event = asyncio.get_running_loop().create_future()
                    event = await stream.next_event
                async with asyncio.timeout(limits.STALLED_SECONDS):
                    await write(event)

    def _make_room(self) -> None:
        if len(self._streams) >= limits.STREAMS:
            counts = Counter(stream.address for stream in self._streams)
            self._end([max(self._streams, key=lambda s: (not s.is_waiting, counts[s.address]))])

    def _follow_code(self) -> None:
        """A new table code shuts out those who are already watching too."""
        if (code := self._backend.access.table_code) != self._code:
            self._code = code
            self._end(self._streams)

    def _end(self, streams: list[_Stream]) -> None:
        for stream in streams:
            stream.sender.cancel()
        ended = set(streams)
        self._streams = [stream for stream in self._streams if stream not in ended]

    def _watch_game(self, loop: asyncio.AbstractEventLoop) -> None:
        revision, beat_at = -1, time.monotonic() + HEARTBEAT_SECONDS
        while not self._closed.is_set():
            latest = self._backend.wait_for_change(revision, _WAIT_SECONDS)
            if latest > revision:
                revision = latest
                loop.call_soon_threadsafe(self._broadcast, revision)
            if time.monotonic() >= beat_at:
                beat_at = time.monotonic() + HEARTBEAT_SECONDS
                loop.call_soon_threadsafe(self._beat)

    def _broadcast(self, revision: int) -> None:
        """Render the state once for each language."""
        self._revision = revision
        if behind := [stream for stream in self._streams if stream.is_waiting and stream.revision < revision]:
            state = self._backend.state()
            events = {language: _event(state, language) for language in {s.language for s in behind}}
            for stream in behind:
                stream.revision = state["revision"]
                stream.wake(events[stream.language])

    def _beat(self) -> None:
        self._follow_code()
        for stream in self._streams:
            stream.wake(b": \n\n")


def _event(state: Json, language: str) -> bytes:
    return b"data: %b\n\n" % encode(state, language)
