"""Reads a webhook's address, and accepts only Discord's. Nothing here connects, and no message repeats the address."""

import re
from dataclasses import dataclass, field
from urllib.parse import urlencode

from django.conf import settings
from django.views.decorators.debug import sensitive_variables

ORIGINS = frozenset(
    f"https://{edition}{domain}" for edition in ("", "ptb.", "canary.") for domain in ("discord.com", "discordapp.com")
)
MAX_LENGTH = 400
# The whole text must match, so there is nothing for two parsers to disagree about.
_ORIGIN = re.compile(r"https?://[^/]*", re.ASCII | re.IGNORECASE)
_REST = re.compile(
    r"/api(?:/v\d{1,2})?/webhooks/(?P<id>\d{1,20})/(?P<token>[\w-]{1,200})/?"
    r"(?:\?(?:wait=\w+&?)?(?:thread_id=(?P<thread>\d{1,20}))?(?:&wait=\w+)?)?",
    re.ASCII,
)
EXAMPLE = "In Discord, use Copy Webhook URL: it starts with https://discord.com/api/webhooks/."


class BadAddress(Exception):
    pass


@dataclass(frozen=True)
class Address:
    origin: str
    id: str
    token: str = field(repr=False)
    thread: str = ""
    """Of a Discord thread within the webhook's channel."""

    @property
    def whole(self) -> str:
        query = f"?thread_id={self.thread}" if self.thread else ""
        return f"{self.origin}/api/webhooks/{self.id}/{self.token}{query}"

    @property
    def label(self) -> str:
        """Tells it from others, and lets nobody post."""
        return f"webhook {self.id}" + (f", thread {self.thread}" if self.thread else "")

    def path(self, message: str = "") -> str:
        """For a message, or for posting one. Without `wait`, Discord gives neither a new one's id nor its errors."""
        query = ({} if message else {"wait": "true"}) | ({"thread_id": self.thread} if self.thread else {})
        path = f"/api/v10/webhooks/{self.id}/{self.token}" + (f"/messages/{message}" if message else "")
        return f"{path}?{urlencode(query)}" if query else path


@sensitive_variables()
def read_address(text: str) -> Address:
    text = text.strip()
    if len(text) > MAX_LENGTH:
        raise BadAddress(f"That is too long for a webhook's address: the limit is {MAX_LENGTH} characters.")
    if not (start := _ORIGIN.match(text)):
        raise BadAddress(f"That is not a web address. {EXAMPLE}")
    origin = start[0].lower()
    if origin not in ORIGINS and origin != settings.DISCORD_ORIGIN:
        raise BadAddress(f"ToHit posts only to Discord's own hosts, over https. {EXAMPLE}")
    if not (parts := _REST.fullmatch(text, start.end())):
        raise BadAddress(f"That is not the whole address of a webhook. {EXAMPLE}")
    return Address(origin, parts["id"], parts["token"], parts["thread"] or "")
