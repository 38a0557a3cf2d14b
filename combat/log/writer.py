"""The one way into the log: lock, look for the token, act, append, fold, commit, wake."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from datetime import timedelta

import msgspec
from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone
from msgspec.structs import replace

from characters.models import new_key

from ..models import Checkpoint, Entry, LogPosition
from ..rules.tracks import State, fold
from . import reading
from .entries import Body, LogEntry
from .scene import Scene, position_of, scene_at
from .wake import wake

CHECKPOINT_EVERY = 50

# SQLite has one writer, and makes the others sleep and retry. Queueing here wakes each as soon as it may go.
_SQLITE_QUEUE = threading.RLock()


class LogWriter:
    """Appends to one campaign's log, inside its lock."""

    def __init__(self, table: LogPosition, token: str) -> None:
        self._table = table
        self._token = token
        self.first: LogEntry | None = None
        self.scene = scene_at(table)

    def reread_sheets(self) -> None:
        """After characters have been added."""
        self._table.refresh_from_db(fields=["edition"])
        self.scene = scene_at(self._table)

    def append(self, body: Body) -> LogEntry:
        """Start a new card."""
        table = self._table
        table.session += body.kind == "session"
        table.state = fold(table.state, body.effects)
        return self._store(body, thread=None, session=table.session)

    def revise(self, head: LogEntry, body: Body, before: State) -> list[tuple[LogEntry, State]]:
        """Replace a card, and fold again from `before` it. Returns it and each later card, with the state before."""
        table = self._table
        self._store(replace(body, version=""), head.thread, head.session)
        state, refolded = before, []
        points = list(Checkpoint.objects.filter(campaign_id=table.pk, seq__gte=head.thread).defer("state"))
        waiting = sorted(points, key=lambda point: -point.seq)
        for entry in reading.heads(table.pk, head.thread - 1, table.seq):
            while waiting and waiting[-1].seq < entry.thread:
                waiting.pop().state = state
            refolded.append((entry, state))
            state = fold(state, entry.body.effects)
        for point in waiting:
            point.state = state
        Checkpoint.objects.bulk_update(points, ["state"], batch_size=100)
        table.state = state
        self.scene = scene_at(table)
        return refolded

    def flag(self, head: LogEntry, flagged: bool) -> None:
        self._store(replace(head.body, flagged=flagged), head.thread, head.session)

    def _store(self, body: Body, thread: int | None, session: int) -> LogEntry:
        table, ref, now = self._table, new_key(), timezone.now()
        table.seq += 1
        # Browsers order cards by their time, so it must grow even if a clock steps back.
        table.at = at = max(now, table.at + timedelta(microseconds=1)) if table.at else now
        if thread is None:
            body = replace(body, card=ref, began=at)
        body = replace(body, version=body.version or ref)
        entry = LogEntry(seq=table.seq, thread=thread or table.seq, session=session, ref=ref, at=at, body=body)
        row_of(table.pk, entry, token="" if self.first else self._token).save(force_insert=True)
        if table.seq % CHECKPOINT_EVERY == 0:
            Checkpoint.objects.create(campaign_id=table.pk, seq=table.seq, state=table.state)
        self.first = self.first or entry
        self.scene = scene_at(table)
        return entry


def row_of(campaign_id: int, entry: LogEntry, token: str = "") -> Entry:
    body = entry.body
    return Entry(
        campaign_id=campaign_id,
        seq=entry.seq,
        thread=entry.thread,
        session=entry.session,
        ref=entry.ref,
        # Only the first entry of a post has its token. The rest take one that no form has.
        token=token or entry.ref,
        roller=body.author if body.declared and entry.seq == entry.thread else "",
        at=entry.at,
        body=msgspec.json.encode(body).decode(),
    )


def writers_queue() -> AbstractContextManager[object]:
    """Hold this around a transaction. One that is already open holds SQLite's lock, and must not wait here too."""
    return _SQLITE_QUEUE if connection.vendor == "sqlite" and not connection.in_atomic_block else nullcontext()


def write(campaign_id: int, token: str, act: Callable[[LogWriter], object]) -> tuple[LogEntry | None, Scene]:
    """Run `act` once for this token. Returns the first entry that it wrote, now or before, and the scene after.

    If `act` raises, nothing is written.
    """
    with writers_queue(), transaction.atomic():
        table = position_of(campaign_id, lock=True)
        if earlier := reading.by_token(campaign_id, token):
            return earlier, scene_at(table)
        log = LogWriter(table, token)
        act(log)
        if log.first:
            LogPosition.objects.filter(pk=campaign_id).update(
                seq=table.seq, session=table.session, at=table.at, state=table.state, version=F("version") + 1
            )
            wake(campaign_id)
        return log.first, log.scene
