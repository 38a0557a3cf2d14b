"""One hub in each process holds its open streams, and feeds them when their campaign changes."""

import asyncio
import logging
from collections.abc import AsyncGenerator
from functools import partial

from django.db import Error, connection

from .threads import Threads
from .updates import GOODBYE, HEARTBEAT, Ticket, updates

HEARTBEAT_SECONDS = 15
RETRY_SECONDS = 1
CATCHING_UP_AT_ONCE = 8
"""Each may be owed hundreds of cards, so a crowd's events are not all made before any is sent."""
logger = logging.getLogger(__name__)


class Stream:
    """Holds at most one event. A viewer who does not read falls behind on their cursor, and costs no more memory."""

    __slots__ = ("catching_up", "missed", "ticket", "waiting")

    def __init__(self, ticket: Ticket) -> None:
        self.ticket = ticket
        self.waiting: asyncio.Future[bytes] | None = None
        self.missed = self.catching_up = True

    @property
    def is_ready(self) -> bool:
        return self.waiting is not None and not self.waiting.done()

    def give(self, event: bytes) -> None:
        if self.waiting is not None and not self.waiting.done():
            self.waiting.set_result(event)

    def take(self) -> bytes:
        """What it was given. It keeps no copy, which would last for as long as the viewer does not read."""
        given, self.waiting = self.waiting, None
        return given.result() if given else b""


class Hub:
    def __init__(self, threads: Threads) -> None:
        self.versions: dict[int, int] = {}
        """Of each campaign with a viewer: the last version of its table that was read."""
        self._loop = asyncio.get_running_loop()
        self._streams: dict[int, set[Stream]] = {}
        self._pumps: dict[int, asyncio.Task[None]] = {}
        self._stale: set[int] = set()
        self._failing: set[int] = set()
        """Campaigns whose error has been logged, so that an outage is not reported once a second."""
        self._threads = threads
        self._closed = False
        self._beat = self._loop.call_later(HEARTBEAT_SECONDS, self._heartbeat)

    async def events(self, ticket: Ticket) -> AsyncGenerator[bytes, None]:
        campaign_id, stream = ticket.viewer.campaign_id, Stream(ticket)
        self._streams.setdefault(campaign_id, set()).add(stream)
        self.versions.setdefault(campaign_id, -1)
        try:
            while not self._closed:
                stream.waiting = self._loop.create_future()
                stream.catching_up = stream.missed or ticket.behind
                if stream.catching_up:
                    self._wake(campaign_id)
                last = await stream.waiting == GOODBYE
                yield stream.take()
                if last:
                    return
        finally:
            self._streams[campaign_id].discard(stream)
            if not self._streams[campaign_id]:
                del self._streams[campaign_id], self.versions[campaign_id]

    def wake(self, campaign_id: int) -> None:
        """From any thread."""
        if campaign_id in self.versions and not self._closed:
            self._loop.call_soon_threadsafe(self._wake, campaign_id)

    def close(self) -> None:
        """End every stream. Browsers reconnect by themselves."""
        self._closed = True
        self._beat.cancel()
        for streams in self._streams.values():
            for stream in streams:
                stream.give(b"")

    def _wake(self, campaign_id: int) -> None:
        self._stale.add(campaign_id)
        if campaign_id not in self._pumps:
            self._pumps[campaign_id] = self._loop.create_task(self._pump(campaign_id))

    async def _pump(self, campaign_id: int) -> None:
        while campaign_id in self._stale and not self._closed:
            self._stale.discard(campaign_id)
            streams = self._streams.get(campaign_id, set())
            for stream in streams:
                stream.missed = not stream.is_ready
            if ready := [stream for stream in streams if stream.is_ready]:
                await self._feed(campaign_id, ready)
        del self._pumps[campaign_id]
        self._failing.discard(campaign_id)

    async def _feed(self, campaign_id: int, streams: list[Stream]) -> None:
        versions = []
        try:
            for group in _groups(streams):
                versions.append(await self._feed_group(campaign_id, group))
        except Exception:
            if campaign_id not in self._failing:
                self._failing.add(campaign_id)
                logger.exception("Could not read campaign %s for its viewers; trying again.", campaign_id)
            await asyncio.sleep(RETRY_SECONDS)
            self._stale.add(campaign_id)
            return
        if campaign_id in self.versions:
            # If another process wrote between two groups, the watcher must see that the first is behind.
            self.versions[campaign_id] = versions[0]

    async def _feed_group(self, campaign_id: int, streams: list[Stream]) -> int:
        tickets = [stream.ticket for stream in streams]
        events, version = await self._threads.feed(partial(_read, campaign_id, tickets))
        for stream, event in zip(streams, events, strict=True):
            stream.catching_up = False
            if event or stream.ticket.behind:
                stream.give(event)
        return version

    def _heartbeat(self) -> None:
        self._beat = self._loop.call_later(HEARTBEAT_SECONDS, self._heartbeat)
        for campaign_id, streams in self._streams.items():
            # A stream that is being fed must stay ready for what is on its way.
            for stream in streams if campaign_id not in self._pumps else ():
                stream.give(HEARTBEAT)


def _groups(streams: list[Stream]) -> list[list[Stream]]:
    """Those that are up to date, all together; then the others, a few at a time."""
    current = [stream for stream in streams if not stream.catching_up]
    late = [stream for stream in streams if stream.catching_up]
    groups = [late[start : start + CATCHING_UP_AT_ONCE] for start in range(0, len(late), CATCHING_UP_AT_ONCE)]
    return [current, *groups] if current else groups


def _read(campaign_id: int, tickets: list[Ticket]) -> tuple[list[bytes], int]:
    try:
        return updates(campaign_id, tickets)
    except Error:
        # A connection that the database has dropped is found out only by using it.
        connection.close()
        return updates(campaign_id, tickets)
