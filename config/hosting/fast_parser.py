"""uvicorn's HTTP on httptools, held to the limits that h11 has by itself. Importing it fails without httptools."""

import asyncio

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

MAX_UNPARSED = 16 * 1024
"""As in h11: the bytes that may be held of a request's headers, or its trailers, while the rest is awaited."""


class BoundedProtocol(HttpToolsProtocol):
    # With more than 30 other attributes, each connection would take 1.5 kB more.
    __slots__ = ("_ignoring", "_in_body", "_unparsed")

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self._unparsed, self._in_body = 0, False
        self._ignoring = False
        """Whether all that follows is thrown away. The connection then closes after its reply."""
        super().connection_made(transport)

    def data_received(self, data: bytes) -> None:
        if self._ignoring:
            return
        self._unparsed += len(data)
        super().data_received(data)
        if self._unparsed > MAX_UNPARSED and not self.transport.is_closing():
            self.send_400_response("The request's headers are too long.")

    def on_message_begin(self) -> None:
        if self.cycle and not self.cycle.response_complete:
            # uvicorn would queue any number of requests behind an unanswered one. HTTP has the client send them again.
            self._ignoring, self.cycle.keep_alive = True, False
        else:
            super().on_message_begin()

    def on_url(self, url: bytes) -> None:
        if not self._ignoring:
            super().on_url(url)

    def on_header(self, name: bytes, value: bytes) -> None:
        # A trailer would pass for a header, and a proxy that vouches for X-Forwarded-For may not check those.
        if not self._ignoring and not self._in_body:
            super().on_header(name, value)

    def on_headers_complete(self) -> None:
        if self._ignoring:
            return
        if self.parser.should_upgrade() and self._promises_a_body():
            # httptools would skip the body, and then read it as another request.
            self._ignoring = True
            self.send_400_response("A request with a body cannot ask for an upgrade. Send it as plain HTTP/1.1.")
            return
        self._unparsed, self._in_body = 0, True
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        if not self._ignoring:
            self._unparsed = 0
            super().on_body(body)

    def on_message_complete(self) -> None:
        if not self._ignoring:
            self._unparsed, self._in_body = 0, False
            super().on_message_complete()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        if not self._in_body:
            # Most connections are idle, and need not hold their last request meanwhile.
            self.cycle = self.scope = self.headers = None  # type: ignore[assignment]

    def _promises_a_body(self) -> bool:
        headers = dict(self.headers)
        return b"transfer-encoding" in headers or int(headers.get(b"content-length", 0)) > 0
