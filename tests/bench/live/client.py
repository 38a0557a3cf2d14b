"""Just enough HTTP/1.1 to be a browser. A client library would take much of the processor that the server needs."""

import asyncio
import gzip
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass
from urllib.parse import urlencode

HOST = "127.0.0.1"
PATIENCE = 20
"""Seconds, after which an unanswered request, or an attack that has not reached everyone, is an error."""
IDLE_SECONDS = 20
"""Under the servers' keep-alive, so that no request is sent on a connection that is just being closed."""


class Failure(Exception):
    """The server did not do what the page would expect."""


TROUBLE = (Failure, OSError, EOFError)


@dataclass(frozen=True)
class Reply:
    body: bytes
    wire_bytes: int
    """Headers and body, as sent."""

    @property
    def text(self) -> str:
        return self.body.decode()


class Browser:
    """Cookies, and connections that are kept alive. Another is opened when all are busy."""

    def __init__(self, port: int, cookies: dict[str, str]) -> None:
        self._port = port
        self._cookies = dict(cookies)
        self._idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter, float]] = []

    async def get(self, path: str, htmx: bool = False) -> Reply:
        return await self._ask(self._head("GET", path, ["HX-Request: true"] * htmx))

    async def post(self, path: str, fields: list[tuple[str, str]], htmx: bool = True) -> Reply:
        body = urlencode(fields).encode()
        headers = [
            *["HX-Request: true"] * htmx,
            f"Origin: http://{HOST}:{self._port}",
            "Content-Type: application/x-www-form-urlencoded",
            f"Content-Length: {len(body)}",
        ]
        return await self._ask(self._head("POST", path, headers) + body)

    async def events(self, path: str) -> AsyncIterator[bytes]:
        """Server-sent events, on a connection of their own."""
        reader, writer = await asyncio.open_connection(HOST, self._port)
        try:
            writer.write(self._head("GET", path, ["Accept: text/event-stream"]))
            headers, _ = await self._read_head(reader)
            if headers.get("transfer-encoding") != "chunked" or headers.get("content-encoding") == "gzip":
                raise Failure("the reply is not a plain stream")
            rest = b""
            while chunk := await _chunk(reader):
                *whole, rest = (rest + chunk).split(b"\n\n")
                for event in whole:
                    yield event
        finally:
            writer.transport.abort()

    def close(self) -> None:
        while self._idle:
            self._idle.pop()[1].transport.abort()

    def _head(self, method: str, path: str, more: list[str]) -> bytes:
        lines = [f"{method} {path} HTTP/1.1", f"Host: {HOST}:{self._port}", "Accept-Encoding: gzip, deflate", *more]
        if self._cookies:
            lines.append("Cookie: " + "; ".join(f"{name}={value}" for name, value in self._cookies.items()))
        return "\r\n".join([*lines, "", ""]).encode()

    async def _connection(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        while self._idle:
            reader, writer, used = self._idle.pop()
            if not reader.at_eof() and time.monotonic() - used < IDLE_SECONDS:
                return reader, writer
            writer.transport.abort()
        return await asyncio.open_connection(HOST, self._port)

    async def _ask(self, request: bytes) -> Reply:
        reader, writer = await self._connection()
        try:
            writer.write(request)
            headers, size = await self._read_head(reader)
            body = await reader.readexactly(int(headers.get("content-length", 0)))
            while "transfer-encoding" in headers and (chunk := await _chunk(reader)):
                body += chunk
        except BaseException:
            # What is left of this reply would be taken for the next.
            writer.transport.abort()
            raise
        self._idle.append((reader, writer, time.monotonic()))
        return Reply(gzip.decompress(body) if headers.get("content-encoding") == "gzip" else body, size + len(body))

    async def _read_head(self, reader: asyncio.StreamReader) -> tuple[dict[str, str], int]:
        head = await reader.readuntil(b"\r\n\r\n")
        status, *lines = head.decode("latin-1").strip().split("\r\n")
        if status.split()[1] not in ("200", "204"):
            raise Failure(status)
        headers = {}
        for line in lines:
            name, _, value = line.partition(":")
            headers[name.lower()] = value.strip()
            if name.lower() == "set-cookie":
                cookie, _, content = value.strip().partition(";")[0].partition("=")
                self._cookies[cookie] = content
        return headers, len(head)


async def _chunk(reader: asyncio.StreamReader) -> bytes:
    size = int(await reader.readuntil(b"\r\n"), 16)
    return (await reader.readexactly(size + 2))[:-2]
