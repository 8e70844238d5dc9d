"""Real sockets to a real server."""

import json
import select
import socket
from contextlib import ExitStack, closing
from http.client import HTTPConnection, HTTPResponse

import pytest

from engine.game.commands import Correct, Join, Rename, Request
from engine.notation import read_board
from tests.web.tables import BOARD, open_table, wait_until
from web import limits, streams

JSON_POST = b"POST /api/players HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
CHUNK = b"10000\r\n" + b" " * 0x10000 + b"\r\n"


@pytest.fixture
def server(service):
    return service.server


@pytest.fixture
def send(service):
    """Send bytes on a new connection, and return the response once its head is in."""
    with ExitStack() as connections:

        def exchange(request, receive_bytes=None):
            connection = connections.enter_context(socket.socket())
            connection.settimeout(20)
            if receive_bytes:
                connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_bytes)
            connection.connect(("127.0.0.1", service.port))
            connection.sendall(request)
            response = connections.enter_context(HTTPResponse(connection))
            connection.close()  # It closes in fact with the response.
            response.begin()
            return response

        yield exchange


def events(language="en", version="1.1"):
    return f"GET /api/events?language={language} HTTP/{version}\r\nHost: localhost\r\n\r\n".encode()


def json_post(body, length=None):
    return JSON_POST + b"Content-Length: %d\r\n\r\n%b" % (length or len(body), body)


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
    for stream in opened:
        next_state(stream)
    rendered, encode = [], streams.encode
    monkeypatch.setattr(
        streams, "encode", lambda s, code: rendered.append((s["revision"], code)) or encode(s, code)
    )
    service.submit(Request(Join("Ana")))
    told = [next_state(stream)["log"][0]["message"] for stream in opened]
    assert told == ["Ana joins.", "Ana rejoint la partie."] * 3
    assert len(rendered) == len(set(rendered)) == 2


def test_streams_hold_no_threads(service, server, send):
    opened = [send(events()) for _ in range(limits.THREADS + 20)]
    assert send(json_post(b'{"name": "Ana"}')).status == 200
    assert all(state_with(stream, "Ana") for stream in opened)
    assert len(server.streams) == len(opened)


def test_a_client_that_falls_behind_skips_to_the_newest_state(service, send):
    asleep = send(events(), receive_bytes=2048)
    rename_often(service, 100)
    revisions = state_with(asleep, "Last")
    assert revisions == sorted(set(revisions))
    assert len(revisions) < 80


def test_a_client_that_never_reads_is_dropped(service, server, send, monkeypatch):
    monkeypatch.setattr(limits, "STALLED_SECONDS", 0.2)
    next_state(send(events(), receive_bytes=2048))
    assert len(server.streams) == 1
    rename_often(service, 100)
    wait_until(lambda: len(server.streams) == 0)


def test_abandoned_streams_free_their_places(service, server, send, monkeypatch):
    monkeypatch.setattr(limits, "STREAMS", 5)
    watching = send(events())
    for _ in range(20):
        with send(events()) as abandoned:
            next_state(abandoned)
            assert len(server.streams) == 2
        wait_until(lambda: len(server.streams) == 1)
    service.submit(Request(Join("Ana")))
    assert state_with(watching, "Ana")


def test_the_oldest_stream_makes_way_at_the_limit(server, send, monkeypatch):
    monkeypatch.setattr(limits, "STREAMS", 2)
    opened = []
    for _ in range(3):
        opened.append(send(events(version="1.0")))
        assert next_state(opened[-1])["phase"] == "setup"
    assert b"data: " not in opened[0].read()
    assert len(server.streams) == 2


def test_a_new_table_code_ends_the_open_streams(service, send):
    watching = send(events(version="1.0"))
    next_state(watching)
    service.access.renew_code()
    send(events())
    assert b"data: " not in watching.read()


def test_a_stream_follows_another_request_on_one_connection(service):
    with closing(HTTPConnection("127.0.0.1", service.port, timeout=20)) as connection:
        connection.request("GET", "/api/state")
        revision = json.load(connection.getresponse())["revision"]
        connection.request("GET", "/api/events")
        with connection.getresponse() as stream:
            assert next_state(stream)["revision"] >= revision


@pytest.mark.parametrize(
    ("request_bytes", "status", "code"),
    [
        (JSON_POST + b"Cookie: %b\r\n\r\n" % (b"x" * 40_000), 431, "bad_request"),
        (
            JSON_POST + b"Connection: close\r\nContent-Length: 9000000\r\n\r\n" + b" " * 9_000_000,
            413,
            "too_large",
        ),
        (JSON_POST + b"Content-Length: 99999999999\r\n\r\n", 413, "too_large"),
        (JSON_POST + b"Content-Length: 3000000\r\n\r\n" + b" " * 3_000_000, 413, "too_large"),
        (JSON_POST + b"Transfer-Encoding: chunked\r\n\r\n" + CHUNK * 3 + b"0\r\n\r\n", 413, "too_large"),
        (JSON_POST + b"X-Forwarded-For: 192.0.2.7\r\n\r\n", 403, "code_required"),
        (b"GET /api/events HTTP/1.0\r\n\r\n", 403, "code_required"),
    ],
    ids=["headers", "closing", "huge", "large", "chunked", "proxied", "no host"],
)
def test_the_server_refuses_in_json_too(send, request_bytes, status, code):
    response = send(request_bytes)
    assert (response.status, json.load(response)["code"]) == (status, code)


@pytest.mark.parametrize(
    "request_bytes", [b"nonsense\r\n\r\n", JSON_POST + b"Transfer-Encoding: gzip\r\n\r\n"]
)
def test_what_is_not_http_is_refused(send, request_bytes):
    assert send(request_bytes).status == 400


def test_a_body_may_come_in_chunks(send):
    chunks = b'7\r\n{"name"\r\n8\r\n: "Ana"}\r\n0\r\n\r\n'
    assert json.load(send(JSON_POST + b"Transfer-Encoding: chunked\r\n\r\n" + chunks))["id"] == 1


def test_a_body_that_stops_short_is_not_taken_for_whole(service, send, monkeypatch):
    monkeypatch.setattr(limits, "IDLE_SECONDS", 0.2)
    assert send(json_post(b'{"name": "Ana"}', length=20)).status == 400
    assert service.state()["players"] == []


def test_slow_requests_hold_no_threads(service, send):
    with ExitStack() as stack:
        for _ in range(limits.THREADS + 5):
            slow = stack.enter_context(socket.create_connection(("127.0.0.1", service.port)))
            slow.sendall(json_post(b"{", length=20))
        assert send(json_post(b'{"name": "Ana"}')).status == 200
        assert select.select([slow], [], [], 0)[0] == []


@pytest.mark.parametrize("sent", [b"", b"GET /api/state HTTP/1.1\r\nHo"])
def test_a_silent_connection_is_closed(tmp_path, monkeypatch, sent):
    monkeypatch.setattr(limits, "IDLE_SECONDS", 0.2)
    with open_table(tmp_path) as table, socket.create_connection(("127.0.0.1", table.port), 20) as silent:
        silent.sendall(sent)
        assert silent.recv(1) == b""


def test_stopping_ends_the_streams_even_of_a_client_that_does_not_read(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(limits, "STALLED_SECONDS", 3600)
    with socket.socket() as asleep:
        asleep.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
        with open_table(tmp_path) as table:
            asleep.connect(("127.0.0.1", table.port))
            asleep.sendall(events())
            rename_often(table, 100)
            assert len(table.server.streams) == 1
        assert len(table.server.streams) == 0
    assert caplog.text == ""


def test_a_port_in_use_is_an_error(service):
    with pytest.raises(OSError, match="in use"):
        service.server.listen("127.0.0.1", service.port)
