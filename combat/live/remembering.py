"""Keeps the attack form's controls as they were drawn, since few of them change from one drawing to the next."""

import threading
from collections.abc import Callable, Hashable

from cachetools import LRUCache
from django.utils.safestring import SafeString

CACHE_BYTES = 2_000_000
OVERHEAD = 600

# A key is the frozen values that the HTML is drawn from, so it cannot go stale. It is about as large as the HTML.
_drawn: LRUCache[Hashable, SafeString] = LRUCache(CACHE_BYTES, lambda html: min(CACHE_BYTES, OVERHEAD + 3 * len(html)))
_lock = threading.Lock()


def remembered(key: Hashable, draw: Callable[[], SafeString]) -> SafeString:
    # A long key is slow to hash, and the cache hashes it several times.
    quick = _Key(key)
    with _lock:
        html = _drawn.get(quick)
    if html is None:
        html = draw()
        with _lock:
            _drawn[quick] = html
    return html


class _Key:
    __slots__ = ("hash", "value")

    def __init__(self, value: Hashable) -> None:
        self.value, self.hash = value, hash(value)

    def __hash__(self) -> int:
        return self.hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Key) and self.value == other.value
