"""Real sockets to a real waitress."""

import json
import socket
import threading
from contextlib import ExitStack, closing
from http.client import HTTPConnection, HTTPResponse

import pytest

from engine.game.commands import Correct, Join, Rename, Request
from engine.notation import read_board
from tests.web.tables import BOARD, wait_until
from web import Backend, Server, limits, listen, streams


@pytest.fixture
def server(service):
    serving = Server(Backend(service, service.sight, service.history, service.access), listen("127.0.0.1", 0))
    serving.start()
    yield serving
    serving.stop()


@pytest.fixture
def send(server):
    """Send bytes on a new connection, and return the response once its head is in."""
    with ExitStack() as connections:

        def exchange(request, receive_bytes=None):
            connection = connections.enter_context(socket.socket())
            connection.settimeout(20)
            if receive_bytes:
                connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_bytes)
            connection.connect(("127.0.0.1", server.port))
            connection.sendall(request)
            response = connections.enter_context(HTTPResponse(connection))
            connection.close()  # It closes in fact with the response.
            response.begin()
            return response

        yield exchange


def events(language="en", version="1.1"):
    return f"GET /api/events?language={language} HTTP/{version}\r\nHost: localhost\r\n\r\n".encode()


def next_state(stream):
    return json.loads(next(line for line in stream if line.startswith(b"data: "))[6:])


def state_with(stream, name):
    revisions = []
    while True:
        state = next_state(stream)
        revisions.append(state["revision"])
        if [player["name"] for player in state["players"]] == [name]:
            return revisions


def rename_often(service, times):
    service.submit(Request(Correct(board=read_board(BOARD))))
    player = service.submit(Request(Join("Ana")))["id"]
    for number in range(times):
        service.submit(Request(Rename(player, f"Ana {number}")))
    service.submit(Request(Rename(player, "Last")))


@pytest.mark.parametrize("version", ["1.0", "1.1"])
def test_a_stream_sends_the_state_at_once_and_then_each_change(service, send, version):
    stream = send(events(version=version))
    assert stream.headers.get_content_type() == "text/event-stream"
    first = next_state(stream)
    service.submit(Request(Join("Ana")))
    assert first["players"] == []
    assert state_with(stream, "Ana")[0] > first["revision"]


def test_a_revision_is_rendered_once_for_each_language(service, send, monkeypatch):
    opened = [send(events(language)) for language in ("en", "fr") * 3]
    rendered, encode = [], streams.encode
    monkeypatch.setattr(
        streams, "encode", lambda s, code: rendered.append((s["revision"], code)) or encode(s, code)
    )
    for stream in opened:
        next_state(stream)
    service.submit(Request(Join("Ana")))
    told = [next_state(stream)["log"][0]["message"] for stream in opened]
    assert told == ["Ana joins.", "Ana rejoint la partie."] * 3
    assert len(rendered) == len(set(rendered)) == 2


def test_streams_hold_no_threads(service, server, send):
    threads = threading.active_count()
    opened = [send(events()) for _ in range(limits.THREADS + 20)]
    service.submit(Request(Join("Ana")))
    assert all(state_with(stream, "Ana") for stream in opened)
    assert threading.active_count() <= threads


def test_a_client_that_falls_behind_skips_to_the_newest_state(service, send):
    asleep = send(events(), receive_bytes=2048)
    rename_often(service, 100)
    revisions = state_with(asleep, "Last")
    assert revisions == sorted(set(revisions))
    assert len(revisions) < 80


def test_a_client_that_never_reads_is_dropped(service, server, send, monkeypatch):
    monkeypatch.setattr(limits, "STALLED_SECONDS", 0.2)
    send(events(), receive_bytes=2048)
    rename_often(service, 100)
    wait_until(lambda: len(server.streams) == 0)


def test_abandoned_streams_make_way_before_open_ones(service, server, send, monkeypatch):
    monkeypatch.setattr(limits, "STREAMS", 5)
    watching = send(events())
    for _ in range(20):
        send(events()).close()
    service.submit(Request(Join("Ana")))
    assert state_with(watching, "Ana")
    assert len(server.streams) <= 5


def test_the_oldest_stream_makes_way_at_the_limit(send, monkeypatch):
    monkeypatch.setattr(limits, "STREAMS", 2)
    oldest, *_, newest = [send(events(version="1.0")) for _ in range(3)]
    assert oldest.read().count(b"data: ") == 1
    assert next_state(newest)["phase"] == "setup"


def test_a_new_table_code_ends_the_open_streams(service, send):
    watching = send(events(version="1.0"))
    service.access.renew_code()
    send(events())
    assert watching.read().count(b"data: ") == 1


def test_a_stream_follows_another_request_on_one_connection(server):
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=20)) as connection:
        connection.request("GET", "/api/state")
        revision = json.load(connection.getresponse())["revision"]
        connection.request("GET", "/api/events")
        with connection.getresponse() as stream:
            assert next_state(stream)["revision"] >= revision


JSON_POST = b"POST /api/players HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
CHUNK = b"10000\r\n" + b" " * 0x10000 + b"\r\n"


@pytest.mark.parametrize(
    ("request_bytes", "status", "code"),
    [
        (b"nonsense\r\n\r\n", 400, "bad_request"),
        (JSON_POST + b"Transfer-Encoding: gzip\r\n\r\n", 400, "bad_request"),
        (JSON_POST + b"Content-Length: 99999999999\r\n\r\n", 413, "too_large"),
        (JSON_POST + b"Content-Length: 3000000\r\n\r\n" + b" " * 3_000_000, 413, "too_large"),
        (JSON_POST + b"Transfer-Encoding: chunked\r\n\r\n" + CHUNK * 3 + b"0\r\n\r\n", 413, "too_large"),
        (JSON_POST + b"X-Forwarded-For: 192.0.2.7\r\n\r\n", 403, "code_required"),
        (b"GET /api/events HTTP/1.0\r\n\r\n", 403, "code_required"),
    ],
    ids=["garbage", "encoding", "huge", "large", "chunked", "proxied", "no host"],
)
def test_the_server_refuses_in_json_too(send, request_bytes, status, code):
    response = send(request_bytes)
    assert (response.status, json.load(response)["code"]) == (status, code)


def test_a_port_in_use_is_an_error(service, server):
    with pytest.raises(OSError, match="in use"):
        listen("127.0.0.1", server.port)
