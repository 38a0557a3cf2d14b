"""uvicorn's HTTP, made to let go of clients that send nothing or read nothing. By itself it waits for ever."""

import asyncio
from collections.abc import Mapping
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from combat.live.gateway import HELD

if TYPE_CHECKING or find_spec("httptools"):
    from .fast_parser import BoundedProtocol as HttpProtocol
else:
    from uvicorn.protocols.http.h11_impl import H11Protocol as HttpProtocol

HEADER_SECONDS: float = 30
"""From connecting, or from the last reply, until a request's headers have all arrived."""
UNREAD_SECONDS: float = 60
"""How long a client may go without reading any of what waits for it."""
BYTES_A_SECOND = 100_000
"""A large reply gets extra time at this rate, since Windows reports no progress until all of it has gone."""
MAX_UNREAD = 16 * 1024 * 1024
"""Bytes that may wait for all of a process's streams together."""
IPV4_IN_IPV6 = "::ffff:"


class StalledStreams:
    """Streams with bytes that wait to be read. A browser whose stream is dropped opens another, and misses nothing."""

    def __init__(self) -> None:
        self._sizes: dict[asyncio.WriteTransport, int] = {}
        self._total = 0

    def add(self, transport: asyncio.WriteTransport, size: int) -> None:
        """Drops those that have waited longest, if there is no room for this one."""
        while self._sizes and self._total + size > MAX_UNREAD:
            oldest = next(iter(self._sizes))
            self.remove(oldest)
            oldest.abort()
        self._sizes[transport] = size
        self._total += size

    def remove(self, transport: asyncio.WriteTransport) -> None:
        self._total -= self._sizes.pop(transport, 0)


_stalled = StalledStreams()


class ImpatientProtocol(HttpProtocol):
    __slots__ = ("_header_timer", "_unread_timer")

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self._header_timer: asyncio.TimerHandle | None = None
        self._unread_timer: asyncio.TimerHandle | None = None
        super().connection_made(transport)
        # A listener on :: gives an IPv4 client's address in IPv6's form, which TOHIT_PROXIES would not match.
        if self.client and "." in self.client[0]:
            self.client = (self.client[0].removeprefix(IPV4_IN_IPV6), self.client[1])
        # So that `pause_writing` is called as soon as anything has to wait.
        transport.set_write_buffer_limits(0)
        self._wait_for_headers()

    def on_response_complete(self) -> None:
        if not self.transport.is_closing():
            self._wait_for_headers()
        super().on_response_complete()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._wait_for_reader()
        scope: Mapping[str, Any] = self.scope or {}
        if HELD in scope:
            _stalled.add(self.transport, scope[HELD])

    def resume_writing(self) -> None:
        super().resume_writing()
        self._stop_waiting_for_reader()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._stop_waiting_for_reader()
        if self._header_timer:
            self._header_timer.cancel()

    def _wait_for_headers(self) -> None:
        if self._header_timer:
            self._header_timer.cancel()
        self._header_timer = self.loop.call_later(HEADER_SECONDS, self._close_unless_answering)

    def _close_unless_answering(self) -> None:
        self._header_timer = None
        if self.cycle is None or self.cycle.response_complete:
            self.transport.close()

    def _wait_for_reader(self) -> None:
        unread = self.transport.get_write_buffer_size()
        seconds = UNREAD_SECONDS + unread / BYTES_A_SECOND
        self._unread_timer = self.loop.call_later(seconds, self._drop_unless_reading, unread)

    def _drop_unless_reading(self, unread_before: int) -> None:
        if self.transport.get_write_buffer_size() < unread_before:
            self._wait_for_reader()
        else:
            # `close` would wait for the rest to be read.
            self.transport.abort()

    def _stop_waiting_for_reader(self) -> None:
        _stalled.remove(self.transport)
        if self._unread_timer:
            self._unread_timer.cancel()
