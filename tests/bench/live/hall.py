"""Many tables on one server, and the loads that are put on them."""

import asyncio
import itertools
import json
import math
import time
from collections import Counter, deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from . import processes
from .plan import RATE, TABLES
from .screen import Screen
from .tables import BaselineTable, Table

VIEWERS = 6
ROLLERS = 5
"""The TV, which comes last, cannot attack."""
ARRIVING_AT_ONCE = 16
HERE_EVERY = 60


class Hall:
    def __init__(self, server: processes.Server, tables: list[Table]) -> None:
        self.server = server
        self.tables: list[Table] = []
        """Those that have been seated."""
        self.overloaded = False
        self._unseated = tables
        self._waiting: deque[Table] = deque()
        self._callers: deque[Screen] = deque()

    @property
    def open_streams(self) -> int:
        return sum(each.is_open for table in self.tables for each in table.watching)

    @property
    def errors(self) -> dict[str, int]:
        return dict(sum((table.audit() for table in self.tables), Counter()))

    def tally(self) -> Counter[str]:
        return sum((table.tally() for table in self.tables), Counter())

    async def seat(self, count: int) -> None:
        """At this many more tables, everyone opens their page."""
        arriving, self._unseated = self._unseated[:count], self._unseated[count:]
        self.tables += arriving
        self._waiting += arriving
        self._callers += (seat for table in arriving for seat in table.callers)
        await _in_turns(partial(table.arrive, seat) for table in arriving for seat in table.seats)

    async def settle(self) -> None:
        for table in self.tables:
            await table.settle()

    async def leave(self) -> None:
        await asyncio.gather(*(table.leave() for table in self.tables))

    async def fill(self, streams: int) -> None:
        """Opens further screens for the people who are seated, until there are this many streams."""
        places = ((table, table.seats[place % VIEWERS]) for place in itertools.count() for table in self.tables)
        present = sum(len(table.watching) for table in self.tables)
        await _in_turns(partial(table.arrive, seat) for table, seat in itertools.islice(places, present, streams))

    async def attack(self, count: int) -> None:
        await _in_turns((self._next().attack for _ in range(count)), at_once=4)
        await self.settle()

    async def paced(self, seconds: float, backlog: int) -> list[float]:
        """Each attack's seconds to the last viewer, from when it was due: a slow server cannot put off the next.

        One that fails takes for ever.
        """

        async def timed(table: Table, due: float) -> float:
            return (await table.attack() or math.inf) - due

        start, attacks = time.perf_counter(), []
        async with self._in_play(), asyncio.TaskGroup() as group:
            for number in range(round(seconds * RATE)):
                due = start + number / RATE
                await asyncio.sleep(due - time.perf_counter())
                if sum(not each.done() for each in attacks) >= backlog:
                    self.overloaded = True
                    break
                attacks.append(group.create_task(timed(self._next(), min(due, time.perf_counter()))))
        return [each.result() for each in attacks]

    async def flat_out(self, seconds: float, at_once: int) -> float:
        """Attacks a second that reached every viewer. The clock runs until all that they led to has been answered."""
        start, delivered = time.perf_counter(), 0

        async def keep_attacking() -> None:
            nonlocal delivered
            while time.perf_counter() < start + seconds:
                arrived = await self._next().attack()
                delivered += arrived is not None

        async with self._in_play():
            await _in_turns([keep_attacking] * at_once, at_once)
        return delivered / (time.perf_counter() - start)

    @asynccontextmanager
    async def _in_play(self) -> AsyncIterator[None]:
        """Pages say that they are here only during their own server's turn, so that it costs the other nothing."""

        async def call_in_turn() -> None:
            due = time.perf_counter()
            while self._callers:
                due += HERE_EVERY / len(self._callers)
                await asyncio.sleep(due - time.perf_counter())
                self._callers[0].say_here()
                self._callers.rotate(-1)

        calling = asyncio.create_task(call_in_turn())
        try:
            yield
        finally:
            calling.cancel()
        await self.settle()

    def _next(self) -> Table:
        self._waiting.rotate(-1)
        return self._waiting[-1]


@asynccontextmanager
async def tohit_hall(folder: Path, workers: int = 1, database: str = "") -> AsyncIterator[Hall]:
    """Serves a folder that has been seeded."""
    seeded = json.loads((folder / "tables.json").read_text())
    async with processes.tohit(folder, workers, database) as server:
        tables = [Table(server.port, roller=number % ROLLERS, **each) for number, each in enumerate(seeded)]
        hall = Hall(server, tables)
        try:
            yield hall
        finally:
            await hall.leave()


@asynccontextmanager
async def baseline_hall(folder: Path) -> AsyncIterator[Hall]:
    async with processes.baseline(folder) as server:
        seats = ([{"base": f"/table-{number}/", "cookies": {}}] * VIEWERS for number in range(TABLES))
        hall = Hall(server, [BaselineTable(server.port, each, roller=0) for each in seats])
        try:
            yield hall
        finally:
            await hall.leave()


async def _in_turns(jobs: Iterable[Callable[[], Awaitable[object]]], at_once: int = ARRIVING_AT_ONCE) -> None:
    left = iter(jobs)

    async def work() -> None:
        for job in left:
            await job()

    async with asyncio.TaskGroup() as group:
        for _ in range(at_once):
            group.create_task(work())
