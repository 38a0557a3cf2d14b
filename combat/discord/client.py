"""One request to Discord, and what its answer means.

This uses `http.client`, which follows no redirect and logs nothing. An exception's text could hold the address, so
none is passed on.
"""

import json
import ssl
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache
from http.client import HTTPConnection, HTTPException, HTTPMessage, HTTPSConnection
from importlib.metadata import version
from typing import Literal, TypeAlias

import msgspec
import truststore

from .address import Address, BadAddress, read_address
from .steps import Step

SILENCE_SECONDS = 15
LONGEST_WAIT = 24 * 60 * 60
USUAL_WAIT = 5
"""After a 429 that gives no time."""
MAX_REPLY = 256 * 1024
SUPPRESS_EMBEDS = 1 << 2

UNKNOWN_MESSAGE = 10008
BLOCKED_CONTENT = (200000, 200001, 240000)
DELETED = "The webhook has been deleted in Discord. Make a new one, and paste its address."
WRONG_TOKEN = "Discord does not accept the address. Copy it again, whole, and paste it."
HOPELESS = {
    10003: "The channel or thread no longer exists in Discord.",
    10015: DELETED,
    50027: WRONG_TOKEN,
    220001: "That channel is a forum. Add ?thread_id= and the number of one of its posts to the address.",
}

Result: TypeAlias = Literal["done", "missing", "refused", "limited", "outage", "stopped"]
"""`missing` and `refused` are about one message; the last three are about the webhook."""


@dataclass(frozen=True)
class Answer:
    result: Result
    failure: str = ""
    message: str = ""
    """The id of a new one."""
    wait: float = 0
    """Seconds that Discord asks for before the next request."""
    is_global: bool = False
    """The wait is for every webhook that this machine uses."""
    is_server_error: bool = False
    """An outage, unless it is something in this one message that Discord fails on."""


class Reply(msgspec.Struct):
    id: str = ""
    code: int = 0
    retry_after: float | None = None
    is_global: bool = msgspec.field(default=False, name="global")


def send(stored_address: str, step: Step) -> Answer:
    try:
        # Checked every time, since the operator may have taken back the host that they allowed.
        status, headers, body = _request(read_address(stored_address), step)
    except BadAddress as error:
        return Answer("stopped", str(error))
    except TimeoutError:
        return Answer("outage", f"Discord did not answer within {SILENCE_SECONDS} seconds.")
    except ssl.SSLError:
        return Answer("outage", "No secure connection to Discord could be made. Check this machine's clock.")
    except (OSError, HTTPException, ValueError):
        return Answer("outage", "Discord could not be reached. Check that this machine is online.")
    try:
        reply = msgspec.json.decode(body, type=Reply)
    except (msgspec.DecodeError, UnicodeError):
        reply = Reply()
    if status == 429:
        wait = _seconds(reply.retry_after) or _seconds(headers["Retry-After"]) or USUAL_WAIT
        return Answer("limited", wait=wait, is_global=reply.is_global)
    is_spent = headers["X-RateLimit-Remaining"] == "0"
    return replace(_meaning(step, status, reply), wait=_seconds(headers["X-RateLimit-Reset-After"]) if is_spent else 0)


def _request(address: Address, step: Step) -> tuple[int, HTTPMessage, bytes]:
    scheme, _, host = address.origin.partition("://")
    if scheme == "https":
        connection: HTTPConnection = HTTPSConnection(
            host, timeout=SILENCE_SECONDS, context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        )
    else:
        connection = HTTPConnection(host, timeout=SILENCE_SECONDS)
    headers, body = {"User-Agent": _user_agent()}, None
    if step.method != "DELETE":
        headers["Content-Type"] = "application/json"
        # An edit that left out `allowed_mentions` would get Discord's default, whatever the message first had.
        body = json.dumps({"content": step.text, "allowed_mentions": {"parse": []}, "flags": SUPPRESS_EMBEDS}).encode()
    with closing(connection):
        connection.request(step.method, address.path(step.message), body, headers)
        with connection.getresponse() as response:
            return response.status, response.headers, response.read(MAX_REPLY)


@cache
def _user_agent() -> str:
    """Discord asks for a URL and a version in this form. ToHit has no home page, so it gives its name."""
    return f"DiscordBot (tohit, {version('tohit')})"


def _meaning(step: Step, status: int, reply: Reply) -> Answer:
    if 200 <= status < 300:
        if step.method == "POST" and not (reply.id.isascii() and reply.id.isdecimal()):
            return Answer("refused", "Discord took a message without giving its number, so it cannot be changed later.")
        return Answer("done", message=reply.id)
    if reply.code == UNKNOWN_MESSAGE and step.message:
        return Answer("missing")
    if reply.code in HOPELESS or status in (401, 404):
        return Answer("stopped", HOPELESS.get(reply.code, WRONG_TOKEN))
    error = f"error {reply.code or status}"
    about_this_message = reply.code in BLOCKED_CONTENT or bool(step.message and reply.code)
    if status in (400, 413) or (status == 403 and about_this_message):
        consequence = {
            "POST": "a message ({}), so it was left out.",
            "PATCH": "to change a message ({}), so it is deleted instead.",
            "DELETE": "to delete a message ({}). It may hold a secret: delete it in Discord.",
        }
        return Answer("refused", "Discord refused " + consequence[step.method].format(error))
    if 300 <= status < 400:
        return Answer("outage", "The answer was a redirect, which ToHit never follows.")
    return Answer("outage", f"Discord is not taking messages ({error}).", is_server_error=status >= 500)


def _seconds(given: str | float | None) -> float:
    try:
        seconds = float(given or 0)
    except ValueError:
        return 0
    return min(seconds, LONGEST_WAIT) if seconds > 0 else 0
