"""A stand-in for a tunnel, on loopback: it ends TLS, and adds the headers that Tailscale and Cloudflare add."""

import asyncio
import ssl
import threading
from contextlib import closing, contextmanager, suppress
from urllib.parse import urlsplit

import trustme

from . import chromium

VISITOR = "203.0.113.9"
ADDED = f"X-Forwarded-For: {VISITOR}\r\nX-Forwarded-Proto: https\r\nConnection: close\r\n\r\n".encode()


class Tunnel:
    def __init__(self, screens, carries_streams):
        self._screens, self._port, self._carries_streams = screens, urlsplit(screens.origin).port, carries_streams
        self.origin = ""

    def player(self, campaign, name):
        local, self._screens.origin = self._screens.origin, self.origin
        try:
            return self._screens.player(campaign, name, ignore_https_errors=True)
        finally:
            self._screens.origin = local

    async def serve(self, ready, stop):
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        trustme.CA().issue_cert(chromium.AWAY_HOST).configure_cert(context)
        with closing(await asyncio.start_server(self._connect, "127.0.0.1", 0, ssl=context)) as relay:
            self.origin = f"https://{chromium.AWAY_HOST}:{relay.sockets[0].getsockname()[1]}"
            ready.set()
            await asyncio.to_thread(stop.wait)

    async def _connect(self, from_phone, to_phone):
        """One request for each connection, so that only its first bytes need reading."""
        with closing(to_phone), suppress(OSError, EOFError, asyncio.CancelledError):
            lines = (await from_phone.readuntil(b"\r\n\r\n")).splitlines(keepends=True)[:-1]
            from_server, to_server = await asyncio.open_connection("127.0.0.1", self._port)
            to_server.write(b"".join(each for each in lines if not each.startswith(b"Connection:")) + ADDED)
            sending = asyncio.ensure_future(_carry(from_phone, to_server))
            if self._carries_streams:
                await _carry(from_server, to_phone)
            else:
                # As Cloudflare's quick tunnels do, hold a reply back until it has ended.
                to_phone.write(await from_server.read())
            sending.cancel()


async def _carry(reader, writer):
    with closing(writer), suppress(OSError):
        while data := await reader.read(65536):
            writer.write(data)


@contextmanager
def open_tunnel(screens, settings, carries_streams=True):
    tunnel, ready, stop = Tunnel(screens, carries_streams), threading.Event(), threading.Event()
    thread = threading.Thread(target=lambda: asyncio.run(tunnel.serve(ready, stop)))
    thread.start()
    ready.wait()
    settings.TUNNEL_URL, settings.ALLOWED_HOSTS = tunnel.origin, [*settings.ALLOWED_HOSTS, chromium.AWAY_HOST]
    try:
        yield tunnel
    finally:
        for context in screens.contexts:
            for page in context.pages:
                page.close()
        stop.set()
        thread.join()
