"""A table as its browsers see it: screens whose streams collect cards, and taps that must reach them all."""

import asyncio
import html
import re
import time
from collections import Counter
from contextlib import aclosing
from typing import Any

from .client import PATIENCE, TROUBLE, Browser
from .screen import BaselineScreen, Screen

CURSOR = re.compile(rb"^id: (.*)$", re.MULTILINE)


class Table:
    SCREEN = Screen
    CARD = re.compile(rb'<article id="card-(\w+)"')
    OPENED = b"event: update"

    def __init__(self, port: int, seats: list[dict[str, Any]], roller: int, cursor: str = "") -> None:
        self.errors: Counter[str] = Counter()
        self.seats = [self.SCREEN(each["base"], Browser(port, each["cookies"]), self.errors) for each in seats]
        self.roller = self.seats[roller]
        self.watching: list[Screen] = []
        self.rolls = 0
        """Posts that were accepted."""
        self._cursor = cursor
        self._followers: list[asyncio.Task[None]] = []
        self._turn = asyncio.Lock()
        self._news = asyncio.Event()

    @property
    def callers(self) -> list[Screen]:
        """Those who say that they are here. The GM is last, since that call clears anyone who has been quiet."""
        return [seat for seat in reversed(self.seats) if seat.is_seated]

    async def arrive(self, seat: Screen) -> None:
        """Opens the page. If it is open already, opens a second with the same form."""
        if seat in self.watching:
            first, seat = seat, self.SCREEN(seat.base, seat.browser, self.errors)
            seat.form = first.form
        elif seat.is_seated:
            await self.draw_form(seat)
        await self.watch(seat)
        if seat.is_seated:
            seat.say_here()
            await asyncio.wait(seat.requests)

    async def watch(self, seat: Screen) -> None:
        """Opens a stream, and returns once the server has spoken on it."""
        # A latecomer's page would hold the earlier cards.
        seat.cards, opened = list(self.watching[0].cards) if self.watching else [], asyncio.Event()
        self.watching.append(seat)
        self._followers.append(asyncio.create_task(self._follow(seat, opened)))
        async with asyncio.timeout(PATIENCE):
            await opened.wait()

    async def draw_form(self, seat: Screen) -> None:
        await seat.choose({})

    async def attack(self, seat: Screen | None = None) -> float | None:
        """The moment at which the last viewer had the card, or None if it failed."""
        return await self._play(seat or self.roller, "")

    async def undo(self, seat: Screen) -> float | None:
        """Taps Undo on the newest card, which must be this seat's."""
        button = re.search(r'formaction="([^"]*/undo/[^"]*)"', seat.latest.decode())
        if button is None:
            self.errors["the card has no Undo"] += 1
            return None
        return await self._play(seat, html.unescape(button[1]))

    async def settle(self) -> None:
        """Returns once every request that the pages make by themselves has been answered."""
        while requests := [task for each in self.watching for task in each.requests]:
            await asyncio.wait(requests)

    def tally(self) -> Counter[str]:
        """The rolls so far, the pages' own requests by kind, and the bytes streamed."""
        found = Counter(rolls=self.rolls, gm_bytes=self.seats[0].streamed_bytes)
        for each in self.watching:
            found["bytes"] += each.streamed_bytes
            for kind, count in each.asked.items():
                found[f"roller_{kind}" if each is self.roller and kind != "here" else kind] += count
        return found

    def audit(self) -> Counter[str]:
        """All errors so far, and any viewer who has not had exactly one card for each post that was accepted."""
        first = self.watching[0].cards
        wrong = sum(each.cards != first or len(each.cards) != self.rolls for each in self.watching)
        return self.errors + Counter({"a viewer's cards differ from what was posted": wrong})

    async def leave(self) -> None:
        tasks = [*self._followers, *(task for each in {*self.seats, *self.watching} for task in each.requests)]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        for seat in self.seats:
            seat.browser.close()

    async def _play(self, seat: Screen, button: str) -> float | None:
        try:
            # One post at a time, as a page sends them. The caller's clock runs on meanwhile.
            async with asyncio.timeout(PATIENCE), self._turn:
                wanted = max(len(each.cards) for each in self.watching) + 1
                await seat.tap(button)
                self.rolls += 1
                while any(len(each.cards) < wanted for each in self.watching):
                    self._news.clear()
                    await self._news.wait()
                return max(each.latest_at for each in self.watching)
        except TROUBLE as error:
            self.errors[str(error) or type(error).__name__] += 1
            return None

    async def _follow(self, seat: Screen, opened: asyncio.Event) -> None:
        try:
            async with aclosing(seat.browser.events(f"{seat.base}stream/?after={self._cursor}")) as events:
                async for event in events:
                    if cards := self.CARD.findall(event):
                        seat.cards += cards
                        seat.latest, seat.latest_at = event, time.perf_counter()
                        if cursor := CURSOR.search(event):
                            self._cursor = cursor[1].decode()
                        self._news.set()
                    if cards or event.startswith(self.OPENED):
                        seat.receive(event)
                        seat.is_open = True
                        opened.set()
            self.errors["a stream ended"] += 1
        except TROUBLE as error:
            self.errors[f"a stream failed: {error}"] += 1
        finally:
            seat.is_open = False
            opened.set()


class BaselineTable(Table):
    """Its cards are lines of text. Only the roller has a form, and nobody says that they are here."""

    SCREEN = BaselineScreen
    CARD = re.compile(rb"^event: message\nid: (\S+)\ndata: .")
    OPENED = b"event: stream-open"

    @property
    def callers(self) -> list[Screen]:
        return []

    async def arrive(self, seat: Screen) -> None:
        if seat is self.roller:
            await self.draw_form(seat)
        await self.watch(seat)
