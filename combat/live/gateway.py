"""The ASGI application. It keeps slow clients away from Django's few threads, and takes streams over from it."""

import asyncio
import io
import re
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, asynccontextmanager, closing, suppress
from functools import partial
from typing import IO, Any, TypeAlias

from a2wsgi.wsgi import build_environ
from django.http import FileResponse

from characters.portraits import pictures

from ..log import wake
from .hub import Hub
from .lanes import Lanes
from .threads import Threads
from .updates import TICKET
from .watcher import Watcher

THREADS = 4
MAX_BODY = 256 * 1024
MAX_UPLOAD = 12 * 1024 * 1024
"""For the admin, where files are imported. Only a signed-in GM may send more than MAX_BODY there."""
CAMPAIGN_IMPORT = "/admin/import-campaign/"
MAX_CAMPAIGN_UPLOAD = 256 * 1024 * 1024
"""For that page, whose uploads wait on disk."""
TAKES_PORTRAIT = re.compile(r"/(?:gm|play)/\w+/portrait/|/admin/characters/character/(?:add|\d+/change)/")
MAX_PORTRAIT_UPLOAD = pictures.MAX_BYTES + MAX_BODY
"""A picture, with the rest of its form. These wait on disk too."""
MAX_ON_DISK = 2 * MAX_CAMPAIGN_UPLOAD
MAX_BUFFERED = 64 * 1024 * 1024
"""Of all unanswered requests together, past the first SMALL bytes of each."""
SMALL = 8 * 1024
BODY_SECONDS = 30
SLOWEST_UPLOAD = 100 * 1024
"""A large request gets a second more for each this many bytes that arrive."""
PIECE = 16 * 1024
"""An event is sent in pieces, so that the connection does not keep a second copy of what is unread."""
HELD = "tohit.held"
"""Where a stream notes, in the ASGI scope, the size of the event that it is sending."""

Message: TypeAlias = dict[str, Any]
Receive: TypeAlias = Callable[[], Awaitable[Message]]
Send: TypeAlias = Callable[[Message], Awaitable[None]]


class Rejected(Exception):
    def __init__(self, status: int, reason: str, drain: bool = False) -> None:
        self.status, self.reason, self.drain = status, reason, drain

    async def answer(self, receive: Receive, send: Send) -> None:
        text = self.reason.encode()
        headers = [(b"content-type", b"text/plain; charset=utf-8"), (b"content-length", b"%d" % len(text))]
        headers.append((b"connection", b"close"))
        await send({"type": "http.response.start", "status": self.status, "headers": headers})
        await send({"type": "http.response.body", "body": text, "more_body": True})
        # A browser that is cut off while it is sending shows a network error, and not the reason.
        with suppress(TimeoutError):
            async with asyncio.timeout(BODY_SECONDS):
                while self.drain and (await receive()).get("more_body"):
                    pass
        await send({"type": "http.response.body", "body": b""})


class Gateway:
    def __init__(self, django: Any) -> None:
        self._django = django
        self._threads = Threads(THREADS)
        self._lanes = Lanes()
        self._held = {"memory": 0, "disk": 0}
        self._hub: Hub | None = None
        self._watcher: Watcher | None = None
        self._closed = False

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        try:
            async with self._body(scope, receive) as body:
                start, content = await self._ask_django(scope, body, send)
        except Rejected as rejected:
            await rejected.answer(receive, send)
            return
        if start and scope[TICKET] and start["status"] == 200 and scope["method"] == "GET" and not self._closed:
            await self._stream(scope, start, receive, send)
            return
        if start:
            await send(start)
        await send({"type": "http.response.body", "body": content})

    def close(self) -> None:
        self._closed = True
        if self._hub and self._watcher:
            wake.listeners.remove(self._hub.wake)
            self._watcher.stopping.set()
            self._hub.close()
            self._threads.close_connections()
            self._watcher = None

    @asynccontextmanager
    async def _body(self, scope: Message, receive: Receive) -> AsyncIterator[IO[bytes]]:
        """The whole of it. It counts toward MAX_BUFFERED or MAX_ON_DISK until Django is done with it."""
        # PostgreSQL cannot even look for this character, so no view should have to think of it.
        if "\0" in scope["path"] or b"%00" in scope["query_string"]:
            raise Rejected(400, "The address holds a NUL character.")
        headers = dict(scope["headers"])
        stated = int(headers.get(b"content-length", 0))
        limit = await self._limit(scope) if stated > MAX_BODY or b"transfer-encoding" in headers else MAX_BODY
        if stated > limit:
            raise _too_large(scope["path"], limit, drain=_takes_files(scope["path"]))
        place, room = ("disk", MAX_ON_DISK) if limit > MAX_UPLOAD else ("memory", MAX_BUFFERED)
        charged, more, began = 0, True, asyncio.get_running_loop().time()
        with tempfile.SpooledTemporaryFile(SMALL) if place == "disk" else io.BytesIO() as body:
            try:
                while more:
                    seconds = BODY_SECONDS + (body.tell() // SLOWEST_UPLOAD if limit > MAX_BODY else 0)
                    more = await _receive_into(body, receive, began, seconds)
                    self._held[place] += max(0, body.tell() - SMALL) - charged
                    charged = max(0, body.tell() - SMALL)
                    if body.tell() > limit:
                        raise _too_large(scope["path"], limit, drain=False)
                    if charged and self._held[place] > room:
                        raise Rejected(503, "Too many uploads are under way. Try again in a moment.")
                yield body
            finally:
                self._held[place] -= charged

    async def _limit(self, scope: Message) -> int:
        """Before a large body is read, Django is asked whether its sender may open the admin, or that page."""
        path = scope["path"]
        if not _takes_files(path):
            return MAX_BODY
        door = CAMPAIGN_IMPORT if path.startswith("/admin/") else path
        question = scope | {"method": "HEAD", "path": door, "raw_path": door.encode()}
        async with self._lanes.turn(question):
            answer, _ = await self._threads.answer(partial(self._run_django, question, io.BytesIO(), lambda _: None))
        if not answer or answer["status"] != 200:
            return MAX_BODY
        if TAKES_PORTRAIT.fullmatch(path):
            return MAX_PORTRAIT_UPLOAD
        return MAX_CAMPAIGN_UPLOAD if path == CAMPAIGN_IMPORT else MAX_UPLOAD

    async def _ask_django(self, scope: Message, body: IO[bytes], send: Send) -> tuple[Message | None, bytes]:
        """Returns what is still to be sent. A page that reports its progress is sent as it is made."""
        loop, early = asyncio.get_running_loop(), asyncio.Queue[Message | None]()

        def pass_on(message: Message) -> None:
            loop.call_soon_threadsafe(early.put_nowait, message)

        async def run() -> tuple[Message | None, bytes]:
            # Apart from the sending, so that a client who does not read holds up no lane.
            async with self._lanes.turn(scope):
                return await self._threads.answer(partial(self._run_django, scope, body, pass_on))

        job = asyncio.ensure_future(run())
        job.add_done_callback(lambda _: early.put_nowait(None))
        try:
            while message := await early.get():
                await send(message)
        finally:
            job.cancel()
        return job.result()

    def _run_django(self, scope: Any, body: Any, pass_on: Callable[[Message], None]) -> tuple[Message | None, bytes]:
        """On one of the threads, which never waits for the client or the loop."""
        start: Message = {"type": "http.response.start"}

        def start_response(status: str, headers: list[tuple[str, str]]) -> None:
            start["status"] = int(status[:3])
            start["headers"] = [(name.lower().encode(), value.strip().encode("latin-1")) for name, value in headers]

        scope[TICKET] = None
        environ = build_environ(scope, body)
        # Django reads only as much as Content-Length says, which a chunked request leaves out.
        environ["CONTENT_LENGTH"] = str(body.tell())
        body.seek(0)
        with closing(self._django(environ, start_response)) as response:
            if isinstance(response, FileResponse) or not response.streaming:
                return start, b"".join(response)
            pass_on(start)
            for piece in response:
                pass_on({"type": "http.response.body", "body": piece, "more_body": True})
            return None, b""

    async def _stream(self, scope: Message, start: Message, receive: Receive, send: Send) -> None:
        if self._hub is None:
            self._hub = Hub(self._threads)
            self._watcher = Watcher(self._hub)
            self._watcher.start()
            wake.listeners.append(self._hub.wake)
        await send({**start, "headers": [each for each in start["headers"] if each[0] != b"content-length"]})
        # These would be held all evening.
        start["headers"].clear()
        scope["headers"].clear()
        relay = asyncio.ensure_future(_relay(self._hub, scope, send))
        hang_up = asyncio.ensure_future(receive())
        try:
            await asyncio.wait((relay, hang_up), return_when=asyncio.FIRST_COMPLETED)
        finally:
            relay.cancel()
            hang_up.cancel()


def _takes_files(path: str) -> bool:
    return path.startswith("/admin/") or bool(TAKES_PORTRAIT.fullmatch(path))


def _too_large(path: str, limit: int, drain: bool) -> Rejected:
    if limit == MAX_PORTRAIT_UPLOAD:
        return Rejected(413, f"{pictures.TOO_MANY_BYTES} Go back, and choose another.", drain)
    if _takes_files(path) and not path.startswith("/admin/"):
        return Rejected(413, "This device may not set that portrait. Open the table again, or ask your GM.", drain)
    if not path.startswith("/admin/"):
        return Rejected(413, f"That is too large to send: the limit is {limit // 1024:,} kB.")
    if limit == MAX_BODY:
        return Rejected(413, f"Only a GM may send over {limit // 1024:,} kB. Sign in, then send it again.", drain)
    reason = f"That is too large to send: the limit is {limit // 1024**2:,} MB."
    if path == CAMPAIGN_IMPORT:
        reason += " Send the gzipped export instead, or import the file on the server with `tohit import_campaign`."
    return Rejected(413, reason, drain)


async def _receive_into(body: IO[bytes], receive: Receive, began: float, seconds: float) -> bool:
    """Returns whether there is more to come."""
    try:
        async with asyncio.timeout_at(began + seconds):
            message = await receive()
    except TimeoutError:
        raise Rejected(408, f"The request took more than {seconds} seconds to arrive.") from None
    if message["type"] != "http.request":
        raise Rejected(400, "The request was cut short.")
    try:
        body.write(message.get("body", b""))
    except OSError as error:
        raise Rejected(507, f"The server has no room for this upload ({error.strerror}).") from None
    return bool(message.get("more_body"))


async def _relay(hub: Hub, scope: Message, send: Send) -> None:
    """While a viewer does not read, `send` waits, and so the hub is asked for nothing more."""
    with suppress(OSError):
        async with aclosing(hub.events(scope[TICKET])) as events:
            async for event in events:
                scope[HELD] = len(event)
                # `send` waits only before it writes, so the last piece is empty.
                for start in range(0, len(event) + PIECE, PIECE):
                    await send({"type": "http.response.body", "body": event[start : start + PIECE], "more_body": True})
                del event
        await send({"type": "http.response.body", "body": b""})
