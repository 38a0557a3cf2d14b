"""What the server makes of requests that no browser sends, whichever parser reads them."""

import asyncio
import socket
from contextlib import suppress
from unittest.mock import Mock

import pytest
import uvicorn
from uvicorn.server import ServerState

from config.hosting.protocol import ImpatientProtocol

from .clients import Table
from .conftest import new_host
from .hosts import PATIENCE, until
from .test_idle_clients import read_to_the_end
from .test_sharing import run

GET = b"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\n"
CHUNKED = b"POST / HTTP/1.1\r\nHost: 127.0.0.1\r\nTransfer-Encoding: chunked\r\nConnection: close\r\n\r\n"
REPORT = """
import asyncio
from config.hosting import protocol, server
async def startup(self, sockets, real=server.Server.startup):
    print("Running on", type(asyncio.get_running_loop()).__module__, protocol.ImpatientProtocol.__mro__, flush=True)
    await real(self, sockets)
server.Server.startup = startup
"""


@pytest.fixture(scope="module")
def running(seeded, tmp_path_factory, libraries):
    with new_host(tmp_path_factory.mktemp("odd"), seeded) as host:
        server = host.serve_after(libraries + REPORT)
        until(lambda: server.complaints.endswith("\n"), "it says what it runs on")
        yield server, Table(server.port, host.keys)


@pytest.fixture
def port(running):
    server, _ = running
    yield server.port
    assert server.complaints.splitlines()[1:] == []


def reply_to(port, request):
    with socket.create_connection(("127.0.0.1", port), PATIENCE) as raw:
        with suppress(ConnectionError):
            raw.sendall(request)
        return read_to_the_end(raw)


def test_the_fast_libraries_are_used_if_they_are_there_and_a_roll_needs_neither(running, libraries, follow):
    server, table = running
    used = [name in server.complaints for name in ("uvloop", "HttpTools", "H11")]
    assert used == ([False, False, True] if libraries else [True, True, False])
    stream = follow(table.tv)
    assert table.player.attack().status == 200
    assert stream.first(1) == table.cards


@pytest.mark.parametrize(
    "opening", [b"GET /", GET + b"Long: ", GET + b"Many: a\r\n" * 1000 + b"Last: "], ids=["address", "one", "many"]
)
def test_headers_that_go_on_and_on_are_refused_at_once(port, opening):
    assert reply_to(port, opening.ljust(16 * 1024 + 1, b"a")).startswith(b"HTTP/1.1 400")


def test_so_are_trailers(port):
    with socket.create_connection(("127.0.0.1", port), PATIENCE) as raw:
        raw.sendall(CHUNKED + b"1\r\na\r\n0\r\nLong: ")
        with pytest.raises(ConnectionError):
            raw.sendall(b"a" * 64 * 1024 * 1024)


def test_long_cookies_and_bodies_are_not_taken_for_that(running):
    _, table = running
    assert table.tv.get(Cookie="a=" + "a" * 15_000).status == 200
    table.gm.note("Hello.", padding="a" * 200_000)


@pytest.mark.parametrize(
    "request_",
    [
        "GET /?q=é HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode(),
        "GET /é HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode(),
        GET + b"Content-Length: many\r\n\r\n",
        GET + b"Content-Length: 1\r\nContent-Length: 2\r\n\r\nab",
        GET + b"Host: localhost\r\nConnection: close\r\n\r\n",
        b"\x16\x03\x01\x02\x00\r\n\r\n",
    ],
    ids=["raw query", "raw path", "no number", "two lengths", "two hosts", "TLS"],
)
def test_a_malformed_request_is_refused_without_a_word_on_the_console(port, request_):
    assert reply_to(port, request_).startswith(b"HTTP/1.1 400")


def test_a_body_is_never_read_as_a_request(port):
    inner = b"GET /join/wrong/ HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n"
    head = GET + b"Connection: Upgrade\r\nUpgrade: h2c\r\nContent-Length: %d\r\n\r\n" % len(inner)
    with socket.create_connection(("127.0.0.1", port), PATIENCE) as raw, suppress(ConnectionError):
        raw.sendall(head)
        raw.sendall(inner + GET + b"Connection: close\r\n\r\n")
        reply = read_to_the_end(raw)
        assert reply.startswith(b"HTTP/1.1 ")
        assert b"HTTP/1.1 404" not in reply


def serve_in_memory(app, *pieces):
    """Returns the protocol, once it has been given these and the application has had a turn."""

    async def play():
        protocol = ImpatientProtocol(uvicorn.Config(app, log_config=None, ws="none"), ServerState(), {})
        protocol.connection_made(Mock(get_extra_info={"peername": ("127.0.0.1", 1)}.get, is_closing=lambda: False))
        for piece in pieces:
            protocol.data_received(piece)
        await asyncio.sleep(0)
        protocol.connection_lost(None)
        await asyncio.gather(*protocol.tasks)
        return protocol

    return run(play())


def test_a_trailer_cannot_name_the_visitor():
    clients = []

    async def app(scope, receive, send):
        clients.append(scope["client"][0])
        while (await receive())["type"] != "http.disconnect":
            pass

    head = CHUNKED.replace(b"Host:", b"X-Forwarded-For: 203.0.113.9\r\nHost:")
    serve_in_memory(app, head + b"0\r\nX-Forwarded-For: 192.168.1.7\r\n\r\n")
    assert clients == ["203.0.113.9"]


def test_requests_sent_behind_a_stream_are_not_queued_and_do_not_hide_that_its_reader_has_gone():
    ended = []

    async def stream(scope, receive, send):
        while (await receive())["type"] != "http.disconnect":
            pass
        ended.append(scope["path"])

    more = b"GET /more HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n" * 100
    protocol = serve_in_memory(stream, GET + b"\r\n" + more, more)
    assert (ended, protocol.scope["path"]) == (["/"], "/")


def test_a_reply_to_a_connection_that_has_just_broken_is_dropped_quietly():
    uvloop = pytest.importorskip("uvloop")
    outcome = []

    async def play():
        async def app(scope, receive, send):
            transport.abort()
            await send({"type": "http.response.start", "status": 200})
            await send({"type": "http.response.body", "body": b"Too late."})
            outcome.append("sent")

        ours, theirs = socket.socketpair()
        protocol = ImpatientProtocol(uvicorn.Config(app, log_config=None, ws="none"), ServerState(), {})
        with theirs:
            transport, _ = await asyncio.get_running_loop().connect_accepted_socket(lambda: protocol, ours)
            protocol.data_received(GET + b"\r\n")
            await asyncio.gather(*protocol.tasks)

    run(asyncio.to_thread(uvloop.run, play()))
    assert outcome == ["sent"]
