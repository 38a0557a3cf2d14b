"""A stand-in for Discord's webhook routes, on loopback. It keeps to what Discord's documentation says of them."""

import json
import re
import threading
from collections import deque
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

TOKEN = "Hush-hush_token"
HANG_UP = "hang up"
"""As a next answer: the request is carried out, and its answer is lost."""


class StandIn(ThreadingHTTPServer):
    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.origin = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.requests, self.messages, self.next_answers = [], {}, deque()
        self.on_request = lambda request: None
        self._ids = count(1000)

    def address(self, webhook=1):
        return f"{self.origin}/api/webhooks/{webhook}/{TOKEN}"

    def channel(self, webhook=1):
        return [text for (hook, _), text in self.messages.copy().items() if hook == str(webhook)]

    @property
    def methods(self):
        return [request.method for request in self.requests]

    def answer_next(self, status, body=None, headers=None):
        self.next_answers.append((status, body, headers or {}))

    def answer(self, request):
        self.requests.append(request)
        self.on_request(request)
        planned = self.next_answers.popleft() if self.next_answers else None
        if planned == HANG_UP:
            self._carry_out(request)
            return None
        return planned or (*self._carry_out(request), {})

    def _carry_out(self, request):
        if request.token != TOKEN:
            return 401, {"code": 50027, "message": "Invalid Webhook Token"}
        if not re.match(r"DiscordBot \(.+, .+\)", request.headers["User-Agent"]):
            return 403, {"code": 40333}
        key = request.webhook, request.message or str(next(self._ids))
        if request.method != "POST" and key not in self.messages:
            return 404, {"code": 10008, "message": "Unknown Message"}
        if request.method == "DELETE":
            del self.messages[key]
            return 204, None
        if not 0 < len(request.body["content"].strip()) <= 2000:
            return 400, {"code": 50035, "message": "Invalid Form Body"}
        self.messages[key] = request.body["content"]
        is_silent = request.method == "POST" and request.query.get("wait") != "true"
        return (204, None) if is_silent else (200, {"id": key[1], "content": request.body["content"]})


class Handler(BaseHTTPRequestHandler):
    def respond(self):
        url, sent = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
        route = re.fullmatch(r"/api/v10/webhooks/(\d+)/([^/]+)(?:/messages/(\d+))?", url.path)
        request = SimpleNamespace(method=self.command, headers=self.headers, query=dict(parse_qsl(url.query)))
        request.webhook, request.token, request.message = route.groups() if route else (None, None, None)
        request.body = json.loads(sent) if sent else None
        if (answer := self.server.answer(request)) is None:
            return
        status, body, headers = answer
        content = body if isinstance(body, bytes) else b"" if body is None else json.dumps(body).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in (headers | {"Content-Length": len(content)}).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

    do_POST = do_PATCH = do_DELETE = do_GET = respond

    def log_message(self, *_):
        pass


@contextmanager
def standing_in(tls=None):
    with StandIn(tls) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()
