"""Accepts connections on a thread, for Windows.

There, asyncio closes the listener for good when one client gives up while it is being accepted, as a phone does that
drops off the Wi-Fi (https://github.com/python/cpython/issues/93821). Its other event loop holds only 512 sockets.
"""

import asyncio
import socket
import threading
from collections.abc import Callable

POLL_SECONDS = 0.2
RETRY_SECONDS = 0.05


class Acceptor(threading.Thread):
    def __init__(self, listener: socket.socket, new_protocol: Callable[[], asyncio.Protocol]) -> None:
        super().__init__(name="acceptor", daemon=True)
        self._listener, self._new_protocol = listener, new_protocol
        self._loop = asyncio.get_running_loop()
        self._stopping = threading.Event()
        listener.settimeout(POLL_SECONDS)

    def run(self) -> None:
        while not self._stopping.is_set():
            try:
                client, _ = self._listener.accept()
            except (TimeoutError, ConnectionError):
                continue
            except OSError:
                # Such as having no sockets left. Trying again at once would only keep a processor busy.
                self._stopping.wait(RETRY_SECONDS)
            else:
                asyncio.run_coroutine_threadsafe(self._serve(client), self._loop)

    async def stop(self) -> None:
        self._stopping.set()
        await asyncio.to_thread(self.join)

    async def _serve(self, client: socket.socket) -> None:
        try:
            await self._loop.connect_accepted_socket(self._new_protocol, client)
        except OSError:
            client.close()
