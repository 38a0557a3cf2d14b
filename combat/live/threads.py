"""Runs Django's work off the event loop: one job at a time on one thread, for as long as jobs are quick.

Python's threads only take turns, and each turn moves the work to a core that has none of it in its cache. Quick jobs
that run side by side take half as long again as the same jobs in a row.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from typing import TypeVar

from django.db import connection

QUICK_SECONDS = 0.04
"""After this long, the next job starts on another thread."""

T = TypeVar("T")


class Threads:
    def __init__(self, requests: int) -> None:
        """There is one thread more, so that streams are fed even while so many requests are stuck."""
        self._all = [ThreadPoolExecutor(1, "django") for _ in range(requests + 1)]
        self._idle = asyncio.LifoQueue[ThreadPoolExecutor]()
        for thread in self._all:
            self._idle.put_nowait(thread)
        self._requests = asyncio.Semaphore(requests)
        self._feeds = asyncio.Semaphore(1)
        self._next_request = asyncio.Lock()
        self._turn = asyncio.Lock()

    async def answer(self, request: Callable[[], T]) -> T:
        return await self._run(request, self._requests, self._next_request)

    async def feed(self, streams: Callable[[], T]) -> T:
        """This goes ahead of the requests that wait, so a roll's cards go out before the next roll is made."""
        return await self._run(streams, self._feeds, None)

    def close_connections(self) -> None:
        for thread in self._all:
            # `connection` stands for that of whichever thread asks.
            thread.submit(lambda: connection.close())

    async def _run(self, job: Callable[[], T], room: asyncio.Semaphore, queue: asyncio.Lock | None) -> T:
        async with room:
            async with queue or nullcontext(), self._turn:
                thread = await self._idle.get()
                running = asyncio.get_running_loop().run_in_executor(thread, job)
                running.add_done_callback(lambda _: self._idle.put_nowait(thread))
                await asyncio.wait([running], timeout=QUICK_SECONDS)
            # A job cannot be stopped, so its thread is not idle just because nobody waits for it.
            return await asyncio.shield(running)
