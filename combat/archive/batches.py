"""Long writes, cut into transactions so short that no other table notices them."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from ..log.writer import writers_queue

ROWS = 200
"""Of one table, in one transaction."""


@contextmanager
def short_transaction() -> Iterator[None]:
    """Do all the preparing before this. On SQLite it holds the one lock that every table needs."""
    with writers_queue(), transaction.atomic():
        began = time.monotonic()
        yield
    # Other processes do not queue for SQLite's lock. They try it now and then, so it must be free half of the time.
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(time.monotonic() - began)
