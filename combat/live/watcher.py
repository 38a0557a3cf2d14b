"""Notices what other processes write: by NOTIFY on PostgreSQL, and by the file's version on SQLite."""

import logging
import threading
from typing import Any

from django.db import connection
from django.db.models import QuerySet

from characters.compiled_sql import compiled_once

from ..log.wake import CHANNEL
from ..models import LogPosition
from .hub import Hub

POLL_SECONDS = 0.25
SWEEP_SECONDS = 5
"""With no word from PostgreSQL for this long, look anyway, which also finds a dead connection."""
RETRY_SECONDS = 1
logger = logging.getLogger(__name__)


class Watcher(threading.Thread):
    def __init__(self, hub: Hub) -> None:
        super().__init__(name="watcher", daemon=True)
        self._hub = hub
        self.stopping = threading.Event()

    def run(self) -> None:
        while not self.stopping.is_set():
            try:
                self._listen() if connection.vendor == "postgresql" else self._poll()
            except Exception as error:
                logger.warning("Lost the database while watching for changes; reconnecting. %s", error)
                self.stopping.wait(RETRY_SECONDS)
            finally:
                connection.close()

    def _poll(self) -> None:
        seen = None
        while not self.stopping.wait(POLL_SECONDS):
            with connection.cursor() as cursor:
                (version,) = cursor.execute("PRAGMA data_version").fetchone()
            if version != seen:
                seen = version
                self._compare(None)

    def _listen(self) -> None:
        with connection.cursor() as cursor:
            cursor.execute(f"LISTEN {CHANNEL}")
        # Whatever was written while nobody listened is found by the first comparison.
        named: set[int] | None = None
        while not self.stopping.is_set():
            self._compare(named)
            heard = connection.connection.notifies(timeout=SWEEP_SECONDS, stop_after=1)
            named = {int(each.payload) for each in heard if each.payload.isdecimal()} or None

    def _compare(self, named: set[int] | None) -> None:
        """Wake those of these campaigns, or of all, that have viewers here and have changed."""
        watched = [key for key in self._hub.versions.copy() if not named or key in named]
        if not watched:
            return
        stored = {row[0]: row[1] for row in _versions(min(watched), max(watched))}
        for campaign_id in watched:
            if stored.get(campaign_id) != self._hub.versions.get(campaign_id):
                self._hub.wake(campaign_id)


@compiled_once(1, 2)
def _versions(first: int, last: int) -> QuerySet[LogPosition, Any]:
    return LogPosition.objects.filter(pk__gte=first, pk__lte=last).values_list("pk", "version")
