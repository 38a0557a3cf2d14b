"""Shares Django's few threads out, so that one table's slow or waiting requests cannot take them all.

A request waits its turn in a lane, where it holds no thread. Each table has one lane for reading, one for posting and
one for long work. So does each GM in the admin.
"""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from typing import Any, Literal, NamedTuple
from weakref import WeakValueDictionary

from django.conf import settings
from django.http import parse_cookie

LONG_AT_ONCE = 2
"""Of all tables together. The other threads are kept for play."""
LONG_PAGES = re.compile(r"/(?:gm|play)/\w+/(?:recap/|export\.)")
LONG_POSTS = re.compile(
    r"/admin/(?:import-campaign/|characters/campaign/(?:\d+/delete/)?$|characters/\w+/import/)"
    r"|/(?:gm|play)/\w+/portrait/"
)


class Lane(NamedTuple):
    whose: str
    kind: Literal["reading", "posting", "long"]


def lane_of(scope: dict[str, Any]) -> Lane:
    path, posting = scope["path"], scope["method"] == "POST"
    # A table's key follows /gm/ and /play/ alike.
    area, _, rest = path.removeprefix("/").partition("/")
    whose = rest.partition("/")[0]
    if area == "admin":
        cookies = parse_cookie(dict(scope["headers"]).get(b"cookie", b"").decode("latin-1"))
        whose = f"admin {cookies.get(settings.SESSION_COOKIE_NAME, '')}"
    if (LONG_POSTS if posting else LONG_PAGES).match(path):
        return Lane(whose, "long")
    return Lane(whose, "posting" if posting else "reading")


class Lanes:
    def __init__(self) -> None:
        # A lane is forgotten as soon as no request is in it.
        self._lanes = WeakValueDictionary[Lane, asyncio.Lock]()
        self._long = asyncio.Semaphore(LONG_AT_ONCE)

    @asynccontextmanager
    async def turn(self, scope: dict[str, Any]) -> AsyncIterator[None]:
        lane = lane_of(scope)
        async with self._lanes.setdefault(lane, asyncio.Lock()), self._long if lane.kind == "long" else nullcontext():
            yield
