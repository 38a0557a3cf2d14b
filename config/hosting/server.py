"""Listens on a port and runs the gateway under uvicorn, in one process or several."""

import asyncio
import ctypes
import errno
import gc
import logging
import multiprocessing
import os
import platform
import signal
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from ipaddress import ip_address
from multiprocessing import resource_tracker
from multiprocessing.process import BaseProcess
from typing import NoReturn

import uvicorn
from django.conf import settings
from django.urls import get_resolver

from .accepting import Acceptor
from .environment import SetupError

M_ARENA_MAX = -8
BACKLOG = 4096
OPEN_FILES = 65_536
GRACE_SECONDS = 0.25
"""For requests under way at Ctrl-C. One that is cut off is either wholly written or not at all, and is sent again."""
RESPAWN_SECONDS = 1
TICK_SECONDS = 0.1
# Connections inherit these from the listener. Not every system has them all.
TCP_OPTIONS = {
    # Without it, a card that follows its headers can wait 40 ms for an acknowledgement.
    "TCP_NODELAY": 1,
    # The kernel would otherwise hold megabytes for each viewer who does not read.
    "TCP_NOTSENT_LOWAT": 64 * 1024,
    # Let go of a phone that has left the building, or has read nothing for two minutes.
    "TCP_USER_TIMEOUT": 120_000,
    "TCP_KEEPIDLE": 60,
}
# A Python that was built to run on old systems too, as conda's is, has no name for this one.
LINUX_OPTION_NUMBERS = {"TCP_NOTSENT_LOWAT": 25} if sys.platform == "linux" else {}

_signals: list[int] = []


def stop_when_signalled() -> None:
    """From now on, Ctrl-C and SIGTERM only ask for a stop. Raising at once would cut short whatever is starting."""
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, lambda number, _: _signals.append(number))


def listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65_535:
        raise SetupError(f"port {port} does not exist; choose one from 1 to 65535.")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        # Links give IPv4 addresses, which :: does not serve unless it is asked to.
        both = family == socket.AF_INET6 and _is_everywhere(host) and socket.has_dualstack_ipv6()
        listener = socket.create_server((host, port), family=family, backlog=BACKLOG, dualstack_ipv6=both)
    except (TypeError, UnicodeError):
        raise SetupError(f"cannot listen on {host}, which is neither an address nor a name.") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise SetupError(f"port {port} is already in use; choose another with --port.") from None
        raise SetupError(f"cannot listen on {host}, port {port} ({error.strerror}).") from None
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name, value in TCP_OPTIONS.items():
        if option := getattr(socket, name, LINUX_OPTION_NUMBERS.get(name)):
            with suppress(OSError):
                listener.setsockopt(socket.IPPROTO_TCP, option, value)
    return listener


def _is_everywhere(host: str) -> bool:
    try:
        return ip_address(host).is_unspecified
    except ValueError:
        return False


def on_windows() -> bool:
    return platform.system() == "Windows"


class Server(uvicorn.Server):
    _acceptor: Acceptor | None = None

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        if not (sockets and on_windows()):
            await super().startup(sockets)
            return
        from .protocol import ImpatientProtocol

        await super().startup([])
        (listener,) = sockets
        self._acceptor = Acceptor(listener, lambda: ImpatientProtocol(self.config, self.server_state, {}))
        self._acceptor.start()

    async def on_tick(self, counter: int) -> bool:
        parent = multiprocessing.parent_process()
        is_orphan = parent is not None and not parent.is_alive()
        # uvicorn knows only of the signals that came after it had started.
        return await super().on_tick(counter) or is_orphan or bool(_signals)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # uvicorn waits for replies to finish, and a stream never would.
        from ..asgi import application

        if self._acceptor:
            await self._acceptor.stop()
        application.close()
        asyncio.get_running_loop().call_later(GRACE_SECONDS, self._hang_up)
        await super().shutdown(sockets)

    def _hang_up(self) -> None:
        # uvicorn would report each request that it now has to cancel, with a traceback.
        logging.getLogger("uvicorn.error").disabled = True
        for connection in list(self.server_state.connections):
            connection.transport.abort()


def run(listener: socket.socket) -> None:
    # In this order, and not before: a worker has no Django until the first has set it up.
    from ..asgi import application
    from .protocol import ImpatientProtocol

    _raise_open_file_limit()
    _calm_the_collector()
    _share_one_heap()
    config = uvicorn.Config(
        application,
        http=ImpatientProtocol,
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        backlog=BACKLOG,
        timeout_keep_alive=30,
        forwarded_allow_ips=settings.TRUSTED_PROXIES,
        timeout_graceful_shutdown=GRACE_SECONDS,  # type: ignore[arg-type]
    )
    with _posting_to_discord():
        Server(config).run([listener])


@contextmanager
def _posting_to_discord() -> Iterator[None]:
    from combat.discord.sender import Sender

    sender = Sender()
    sender.start()
    try:
        yield
    finally:
        sender.stop()


def leave() -> NoReturn:
    """Python's own exit would wait for every thread, and one may be deep in an export or waiting for the database."""
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0)


def _work(listener: socket.socket) -> None:
    stop_when_signalled()
    run(listener)
    leave()


def run_workers(listener: socket.socket, count: int) -> None:
    """Each takes connections from the one socket. One that dies is replaced."""
    workers = [_start_worker(listener) for _ in range(count)]
    while not _signals:
        time.sleep(TICK_SECONDS)
        for place, worker in enumerate(workers):
            if not (worker.is_alive() or _signals):
                print("tohit: a worker has stopped; starting another.", file=sys.stderr)
                time.sleep(RESPAWN_SECONDS)
                workers[place] = _start_worker(listener)
    for worker in workers:
        worker.terminate()
    for worker in workers:
        worker.join()


def _start_worker(listener: socket.socket) -> BaseProcess:
    """It inherits a block on Ctrl-C, which would print a traceback if it came while Python was starting."""
    worker = multiprocessing.get_context("spawn").Process(target=_work, args=(listener,))
    resource_tracker.ensure_running()  # Starting it lifts the block.
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        worker.start()
    finally:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    return worker


def _calm_the_collector() -> None:
    """By default, a quarter of a busy server's time goes on searching its code and its idle streams for garbage."""
    get_resolver().resolve("/")  # Imports every view, so that they are frozen too.
    gc.collect()
    gc.freeze()
    gc.set_threshold(4_000, 20, 100)


def _share_one_heap() -> None:
    """glibc gives each thread a heap of its own. Python's threads take turns anyway, so those only take memory."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def _raise_open_file_limit() -> None:
    """Each stream is an open file, and the usual limit is 256 or 1,024."""
    if sys.platform == "win32":
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in (OPEN_FILES, hard, 10_240):
        with suppress(ValueError, OSError):
            if wanted > soft:
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
                return
