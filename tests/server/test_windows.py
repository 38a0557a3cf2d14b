"""The way that ToHit serves on Windows, run here by a process that is told it is on Windows."""

from .clients import Table, at_once
from .hosts import linux_only

WINDOWS = "import platform, sys; platform.system = lambda: 'Windows'; sys.modules['uvloop'] = None"
# What Windows raises when a client has gone before it is accepted, and when there are no sockets left.
FAILING_ACCEPTS = """
import socket
def accept(listener, real=socket.socket.accept, faults=[ConnectionResetError(10054, ""), OSError(24, "")]):
    if faults:
        raise faults.pop()
    return real(listener)
socket.socket.accept = accept
"""


def test_it_goes_on_listening_after_an_accept_has_failed_and_stops_cleanly(host, libraries, follow):
    server = host.serve_after(libraries + WINDOWS + FAILING_ACCEPTS)
    table = Table(server.port, host.keys)
    stream = follow(table.tv)
    assert at_once(lambda _: table.player.attack().status, range(10)) == [200] * 10
    assert stream.first(10) == table.cards
    assert (server.interrupt(), server.complaints) == (0, "")


@linux_only
def test_more_workers_than_one_are_not_started_and_it_says_so(host):
    server = host.serve_after(WINDOWS, "--workers", 3)
    assert Table(server.port, host.keys).player.attack().status == 200
    assert "on Windows, processes cannot share a port" in server.console
    assert server.workers == []
