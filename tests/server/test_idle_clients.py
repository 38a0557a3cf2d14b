"""Clients that send nothing, or read nothing, are let go."""

import socket
from contextlib import ExitStack, closing, suppress

import pytest

from config.hosting.server import listen

from .clients import Table
from .hosts import PATIENCE, linux_only, until

LIMITS = "from config.hosting import protocol; "


@pytest.fixture
def hasty(host, libraries):
    return Table(host.serve_after(libraries + LIMITS + "protocol.HEADER_SECONDS = 1").port, host.keys)


@pytest.mark.parametrize("sent", [b"", b"GET / HTTP/1.1\r\nHost: 127."], ids=["silent", "half a header"])
def test_a_connection_that_never_makes_a_request_is_closed_and_a_quiet_stream_is_not(hasty, follow, sent):
    stream = follow(hasty.tv)
    with socket.create_connection(("127.0.0.1", hasty.tv.port), PATIENCE) as raw:
        raw.sendall(sent)
        assert raw.recv(1) == b""
    hasty.gm.note("Still here.")
    stream.shows("Still here.")
    assert stream.openings == 1


def test_a_second_request_that_drips_in_is_given_up_on(hasty):
    with closing(hasty.tv.connect()) as connection:
        connection.request("GET", "/")
        assert connection.getresponse().read()
        raw = connection.sock
        raw.sendall(b"GET /")
        raw.settimeout(0.1)

        def is_closed_after_another_byte():
            try:
                raw.sendall(b"a")
                return raw.recv(1) == b""
            except TimeoutError:
                return False
            except ConnectionError:
                return True

        assert until(is_closed_after_another_byte, "it hangs up")


@linux_only
def test_the_kernel_holds_little_for_each_client_even_if_python_has_no_name_for_that_option(monkeypatch):
    monkeypatch.delattr(socket, "TCP_NOTSENT_LOWAT", raising=False)
    with listen("127.0.0.1", 0) as listener:
        assert listener.getsockopt(socket.IPPROTO_TCP, 25) == 64 * 1024


def with_a_long_log(host, libraries, limits):
    """Catching up on it takes more than the kernel will hold for a client."""
    server = host.serve_after(libraries + LIMITS + limits)
    table = Table(server.port, host.keys)
    for _ in range(60):
        table.gm.note("&" * 900)
    return server, table


@linux_only
@pytest.mark.parametrize("path", ["stream/", "stream/?once"], ids=["a stream", "a plain reply"])
def test_what_is_never_read_is_dropped_and_whoever_reads_stays(host, libraries, follow, path):
    server, table = with_a_long_log(host, libraries, "protocol.UNREAD_SECONDS = 1; protocol.BYTES_A_SECOND = 10**9")
    with table.tv.open_raw(f"GET {table.tv.base}{path} HTTP/1.1", receive_buffer=1024) as raw:
        assert raw.recv(12) == b"HTTP/1.1 200"
        stream = follow(table.tv)
        until(lambda: not server.is_connected_to(raw), "it is dropped")
        # Had it only been closed, the rest would still come.
        assert len(read_to_the_end(raw)) < len(stream.text)
    table.gm.note("Still here.")
    stream.shows("Still here.")
    assert (stream.cards, stream.openings, server.complaints) == (table.cards, 1, "")


def read_to_the_end(raw):
    data = b""
    with suppress(ConnectionError):
        while piece := raw.recv(65_536):
            data += piece
    return data


@linux_only
def test_unread_streams_share_a_fixed_amount_of_memory_and_the_oldest_go_first(host, libraries, follow):
    room = 4 * 1024 * 1024
    server, table = with_a_long_log(host, libraries, f"protocol.UNREAD_SECONDS = 3600; protocol.MAX_UNREAD = {room}")
    owed = len(table.tv.get("stream/?once").text)
    before = server.status("VmHWM")
    with ExitStack() as stack:
        request = f"GET {table.tv.base}stream/ HTTP/1.1"
        crowd = [stack.enter_context(table.tv.open_raw(request, receive_buffer=1024)) for _ in range(200)]
        assert [each.recv(12) for each in crowd] == [b"HTTP/1.1 200"] * 200
        # It comes after them, so once it has its cards, they have been sent theirs.
        stream = follow(table.player)
        last = stack.enter_context(table.tv.open_raw(request, receive_buffer=1024))
        assert last.recv(12) == b"HTTP/1.1 200"
        table.gm.note("Still here.")
        stream.shows("Still here.")
        kept = [each for each in crowd if server.is_connected_to(each)]
        assert 0 < len(kept) <= room / owed
        assert (crowd[0] in kept, server.is_connected_to(last)) == (False, True)
        assert (server.status("VmHWM") - before) * 1024 < 200 * owed / 4
    assert (stream.cards, stream.openings, server.complaints) == (table.cards, 1, "")
