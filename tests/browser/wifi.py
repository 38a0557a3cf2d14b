"""Weak Wi-Fi: a relay on loopback, between a browser and the test's server, that delays bytes and loses replies."""

import asyncio
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

from . import chromium

LATENCY = 0.3
FAULTS = ["ERR_EMPTY_RESPONSE", "ERR_CONNECTION_", "ERR_INTERNET_DISCONNECTED", "ERR_INCOMPLETE_CHUNKED", "htmx:"]
"""What a browser logs when a reply is lost."""


class Wifi:
    def __init__(self, server):
        self._port = urlsplit(server).port
        self.origin = ""
        self.loses = None
        """While it is set: the replies to requests whose first line holds this text. The server still acts on them."""
        self.lost = 0

    async def serve(self, ready, stop):
        async with await asyncio.start_server(self._connect, "127.0.0.1", 0) as relay:
            self.origin = f"http://{chromium.HOST}:{relay.sockets[0].getsockname()[1]}"
            ready.set()
            await asyncio.to_thread(stop.wait)

    async def _connect(self, from_phone, to_phone):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self._port)
        doomed = False

        def send(data):
            nonlocal doomed
            if data.startswith((b"GET ", b"HEAD ", b"POST ")):
                doomed = self.loses is not None and self.loses.encode() in data.partition(b"\r\n")[0]
            to_server.write(data)

        def reply(data):
            if not doomed:
                to_phone.write(data)
            elif not to_phone.is_closing():
                self.lost += 1
                to_phone.close()

        with suppress(asyncio.CancelledError):
            await asyncio.gather(_carry(from_phone, send, to_server), _carry(from_server, reply, to_phone))
        to_phone.close()
        to_server.close()


async def _carry(reader, deliver, writer):
    loop = asyncio.get_running_loop()
    with suppress(OSError):
        while data := await reader.read(65536):
            loop.call_later(LATENCY / 2, deliver, data)
    await asyncio.sleep(LATENCY / 2)
    writer.close()


@contextmanager
def weak_wifi(screens):
    """Every screen that is opened inside this reaches the server through it."""
    wifi, ready, stop = Wifi(screens.origin), threading.Event(), threading.Event()
    thread = threading.Thread(target=lambda: asyncio.run(wifi.serve(ready, stop)))
    thread.start()
    ready.wait()
    screens.origin = wifi.origin
    screens.expected_faults += FAULTS
    try:
        yield wifi
    finally:
        stop.set()
        thread.join()


def tap_twice(button, apart=0.15):
    """A finger comes down on the same spot, whatever is there by then. The gap is the gesture's, not a wait."""
    button.scroll_into_view_if_needed()
    button.tap(trial=True)
    page, box = button.page, button.bounding_box()
    spot = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    touch = page.context.new_cdp_session(page)
    for gap in (apart, 0):
        touch.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [spot]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        threading.Event().wait(gap)
