"""What a phone with an empty cache downloads for the table's page."""

import asyncio
import re
from urllib.parse import urljoin, urlsplit

from .client import PATIENCE, Failure
from .screen import Screen

MOST_FILES = 200
LINKS = {
    "": re.compile(r'<(?:link|script|img)\b[^>]*?\b(?:href|src)="([^"]+)"'),
    "js": re.compile(r"""(?:\bfrom|\bimport)\s*\(?["']([./][^"']+)["']"""),
    "css": re.compile(r"""(?:url\(["']?|@import\s+["'])(?!data:|#)([^"')]+)"""),
}


async def first_load(seat: Screen) -> dict[str, int]:
    """Bytes on the wire for each file, with its headers. Icons named only by the manifest come when it is installed."""
    sizes, wanted = {}, [seat.base]
    async with asyncio.timeout(PATIENCE):
        while wanted and len(sizes) < MOST_FILES:
            path = wanted.pop(0)
            if path in sizes:
                continue
            if urlsplit(path).netloc:
                raise Failure(f"the page needs {path}, from another server")
            reply = await seat.browser.get(path)
            sizes[path] = reply.wire_bytes
            if links := LINKS.get(urlsplit(path).path.rpartition("/")[2].rpartition(".")[2]):
                wanted += [urljoin(path, link) for link in links.findall(reply.text)]
    return {"page" if path == seat.base else path: size for path, size in sizes.items()}
