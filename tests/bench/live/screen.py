"""One open page, and the requests that it makes by itself. It follows table.js, attack.js, log.js and sending.js."""

import asyncio
import html
import re
import secrets
from collections import Counter
from collections.abc import Awaitable, Callable
from urllib.parse import urlencode

from .client import PATIENCE, TROUBLE, Browser, Failure
from .forms import OPENING, Fields, Form, form_in

REDRAW_AFTER = 0.05
HEADER = re.compile(rb'<div id="header"([^>]*)>')
DATA = re.compile(rb'data-(form|log)="([^"]*)"')
ROW = re.compile(rb'<li id="row-([^"]+)"[^>]*? data-stamp="([^"]*)"')
EARLIER = re.compile(r'id="earlier"[^>]*>\s*<a [^>]*?hx-get="([^"]*)"')
PROBLEM = re.compile(r'class="problem"[^>]*>(.*?)</p>', re.DOTALL)


class Screen:
    def __init__(self, base: str, browser: Browser, errors: Counter[str]) -> None:
        self.base, self.browser = base, browser
        self.is_seated = not base.startswith("/tv/")
        self.form: Form | None = None
        self.asked: Counter[str] = Counter()
        """Its own requests by kind, and how many of those for the form brought something new."""
        self.cards: list[bytes] = []
        self.latest = b""
        """The last event with a card in it."""
        self.latest_at = 0.0
        self.streamed_bytes = 0
        self.is_open = False
        self.requests: set[asyncio.Task[None]] = set()
        """Those that are due or unanswered."""
        self._errors = errors
        self._header: dict[bytes, bytes] = {}
        self._rows: dict[bytes, bytes] = {}
        self._is_sending = False
        self._updates = 0
        """Of the table, since the form was last asked for."""
        self._edits = 0
        """A form that was asked for before the latest tap is thrown away."""
        self._timer: asyncio.Task[None] | None = None

    async def choose(self, choices: dict[str, list[str]]) -> None:
        """Has the form drawn with these choices in place of its own."""
        kept = [each for each in self.form.fields if each[0] not in choices] if self.form else []
        async with asyncio.timeout(PATIENCE):
            self.form = await self._drawn(kept + [(name, each) for name in choices for each in choices[name]])

    async def tap(self, button: str = "") -> None:
        """Posts the attack form, or else the address of a card's button."""
        fields = [each for each in self.form.fields if each[0] != "token"] if not button else self._csrf
        self._is_sending, self._edits = True, self._edits + 1
        try:
            reply = await self.browser.post(
                button or f"{self.base}attack/", [*fields, ("token", secrets.token_hex(12))]
            )
        finally:
            self._is_sending = False
        text = reply.text
        self._patch(reply.body)
        if OPENING in text:
            self.form = form_in(text)
        self._redraw_if_out_of_date()
        if problem := PROBLEM.search(text):
            raise Failure(html.unescape(problem[1]))

    def receive(self, update: bytes) -> None:
        self.streamed_bytes += len(update)
        self._patch(update)
        self._updates += 1
        self._redraw_if_out_of_date()

    def say_here(self) -> None:
        self.asked["here"] += 1
        self._start(lambda: self.browser.post(f"{self.base}here/", self._csrf, htmx=False))

    @property
    def _csrf(self) -> Fields:
        return [each for each in self.form.fields if each[0] == "csrfmiddlewaretoken"]

    def _patch(self, elements: bytes) -> None:
        self._rows.update(ROW.findall(elements))
        if header := HEADER.search(elements):
            before, self._header = self._header, dict(DATA.findall(header[1]))
            if before and before[b"log"] != self._header[b"log"]:
                self._start(self._reread_cards)

    def _is_out_of_date(self) -> bool:
        if not (self.form and self._updates):
            return False
        table, *rows = self.form.stamp.encode().split(b" ")
        named = (each.split(b":") for each in rows)
        return table != self._header.get(b"form") or any(self._rows.get(key) != stamp for key, stamp in named)

    def _redraw_if_out_of_date(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self._start(self._redraw) if self._is_out_of_date() else None

    async def _redraw(self) -> None:
        await asyncio.sleep(REDRAW_AFTER)
        self._timer = None
        if self._is_sending or not self._is_out_of_date():
            return
        self._edits += 1
        old, edits, updates = self.form, self._edits, self._updates
        fresh = await self._drawn([*old.fields, ("untouched", "")])
        self.asked.update(form=1, form_changed=int(fresh.looks != old.looks), odds_changed=int(fresh.odds != old.odds))
        if edits == self._edits:
            self.form, self._updates = fresh, self._updates - updates

    async def _drawn(self, fields: Fields) -> Form:
        values = urlencode([each for each in fields if each[0] != "csrfmiddlewaretoken"])
        reply = (await self.browser.get(f"{self.base}attack/?{values}", htmx=True)).text
        return form_in(reply) if OPENING in reply or not self.form else self.form.with_odds(reply)

    async def _reread_cards(self) -> None:
        """The TV reads one page of them. Others go back as far as the cards that they have been streamed."""
        address, left = f"{self.base}cards/", len(self.cards) if self.is_seated else 0
        while address:
            self.asked["cards"] += 1
            page = (await self.browser.get(address)).text
            left -= page.count("<article ")
            earlier = EARLIER.search(page)
            address = html.unescape(earlier[1]) if earlier and left > 0 else ""

    def _start(self, request: Callable[[], Awaitable[object]]) -> asyncio.Task[None]:
        async def make() -> None:
            try:
                async with asyncio.timeout(PATIENCE):
                    await request()
            except TROUBLE as error:
                self._errors[f"a page's own request failed: {str(error) or type(error).__name__}"] += 1

        task = asyncio.create_task(make())
        self.requests.add(task)
        task.add_done_callback(self.requests.discard)
        return task


class BaselineScreen(Screen):
    """It asks for nothing by itself, and its form needs no token."""

    async def tap(self, button: str = "") -> None:
        await self.browser.post(f"{self.base}attack/", self.form.fields)

    def receive(self, update: bytes) -> None:
        self.streamed_bytes += len(update)
