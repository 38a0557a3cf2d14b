"""The one way into the log: lock, look for the token, act, append, fold, commit, wake."""

import threading
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress
from datetime import timedelta
from typing import NamedTuple

import msgspec
from django.db import connection, transaction
from django.utils import timezone
from msgspec.structs import replace

from characters.compiled_sql import insert, update
from characters.models import new_key

from ..models import Checkpoint, Entry, LogPosition
from ..rules.tracks import State, fold
from . import reading
from .entries import Body, LogEntry
from .position import position_of
from .scene import Scene, scene_at, scene_of
from .wake import wake

CHECKPOINT_EVERY = 50
MOST_RECHECKED = 500
"""After a correction, only so many of the latest cards are looked at again."""
LATE_TRIES = 3
LONG_REFOLD = 1_000
"""Entries. A longer refold is carried on through new cards, as a busy table would overtake it every time."""

# SQLite has one writer, and makes the others sleep and retry. Queueing here wakes each as soon as it may go.
_SQLITE_QUEUE = threading.RLock()


class Overtaken(Exception):
    """Someone else wrote before the lock was taken."""


class Refold(NamedTuple):
    """The log as it would be with some cards replaced."""

    state: State
    checkpoints: list[Checkpoint]
    """Those that would change."""
    cards: list[tuple[LogEntry, State]]
    """The latest cards, from the first one replaced, each with the state before it."""
    length: int


class LogWriter:
    """Appends to one campaign's log."""

    def __init__(self, position: LogPosition, token: str, lock: Callable[[], LogPosition] | None = None) -> None:
        """With `lock`, the log is not locked yet, and will be when something is first written."""
        self._position = position
        self._token = token
        self._lock = lock
        self._first_card = 0
        self.first: LogEntry | None = None
        self.scene = scene_at(position)
        self.gm = ""
        """Which of several GMs is writing."""

    def reread_sheets(self) -> None:
        """After characters have been added or changed."""
        self._position.refresh_from_db(fields=["edition"])
        self.scene = scene_at(self._position)

    def append(self, body: Body) -> LogEntry:
        """Start a new card."""
        self._take_lock()
        position = self._position
        position.session += body.kind == "session"
        body = replace(body, card=new_key(), gm=self.gm, follows=self._first_card)
        position.state = fold(position.state, body.effects)
        entry = self._store(body, thread=None, session=position.session)
        self._first_card = self._first_card or entry.thread
        return entry

    def refold(self, bodies: Mapping[int, Body], before: State) -> Refold:
        """Fold again with these threads replaced, from `before` the first of them. This only reads."""
        position, first = self._position, min(bodies)
        points = deque(Checkpoint.objects.filter(campaign_id=position.pk, seq__gte=first).order_by("seq"))
        state, changed, cards = before, [], deque[tuple[LogEntry, State]](maxlen=MOST_RECHECKED)

        def settle_checkpoints(below: int) -> None:
            while points and points[0].seq < below:
                if (point := points.popleft()).state != state:
                    point.state = state
                    changed.append(point)

        for entry in reading.heads(position.pk, first - 1, position.seq):
            settle_checkpoints(entry.thread)
            if entry.thread in bodies:
                entry = replace(entry, body=bodies[entry.thread])
            cards.append((entry, state))
            state = fold(state, entry.body.effects)
        settle_checkpoints(position.seq + 1)
        return Refold(state, changed, list(cards), position.seq - first)

    def adopt(self, refold: Refold) -> None:
        """Follow this with `revise`, for each card that it replaced."""
        for entry in self._take_lock(catching_up=refold.length > LONG_REFOLD):
            refold = refold._replace(state=fold(refold.state, entry.body.effects))
            if entry.seq % CHECKPOINT_EVERY == 0:
                Checkpoint.objects.filter(campaign_id=self._position.pk, seq=entry.seq).update(state=refold.state)
        # An upsert, since `bulk_update` is many times slower.
        Checkpoint.objects.bulk_create(
            refold.checkpoints, 200, update_conflicts=True, update_fields=["state"], unique_fields=["id"]
        )
        self._position.state = refold.state

    def revise(self, head: LogEntry, body: Body) -> None:
        self._store(replace(body, version=""), head.thread, head.session)

    def flag(self, head: LogEntry, flagged: bool) -> None:
        self._store(replace(head.body, flagged=flagged), head.thread, head.session)

    def _take_lock(self, catching_up: bool = False) -> list[LogEntry]:
        """Raises Overtaken if anything has been written meanwhile; or if `catching_up`, anything but new cards."""
        if not self._lock:
            return []
        position, locked, self._lock = self._position, self._lock(), None
        if (locked.session, locked.edition) != (position.session, position.edition):
            raise Overtaken
        if locked.seq == position.seq:
            return []
        added = list(reading.everything(position.pk, locked.seq, position.seq)) if catching_up else []
        if not added or any(each.seq != each.thread for each in added):
            raise Overtaken
        position.seq, position.at = locked.seq, locked.at
        return added

    def _store(self, body: Body, thread: int | None, session: int) -> LogEntry:
        position, ref, now = self._position, new_key() if thread else body.card, timezone.now()
        position.seq += 1
        # Browsers order cards by their time, so it must grow even if a clock steps back.
        position.at = at = max(now, position.at + timedelta(microseconds=1)) if position.at else now
        if thread is None:
            body = replace(body, began=at)
        body = replace(body, version=body.version or ref)
        entry = LogEntry(seq=position.seq, thread=thread or position.seq, session=session, ref=ref, at=at, body=body)
        insert(row_of(position.pk, entry, token="" if self.first else self._token))
        if position.seq % CHECKPOINT_EVERY == 0:
            Checkpoint.objects.create(campaign_id=position.pk, seq=position.seq, state=position.state)
        self.first = self.first or entry
        self.scene = scene_at(position)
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


def write(
    campaign_id: int, token: str, act: Callable[[LogWriter], object], lock_late: bool = False
) -> tuple[LogEntry | None, Scene]:
    """Run `act` once for this token. Returns the first entry that it wrote, now or before, and the scene after.

    If `act` raises, nothing is written. With `lock_late`, it holds nobody up until it first writes, and is run again
    if someone else has written by then.
    """
    for _ in range(LATE_TRIES if lock_late else 0):
        with suppress(Overtaken):
            return _write(campaign_id, token, act, lock_late=True)
    return _write(campaign_id, token, act, lock_late=False)


def _write(
    campaign_id: int, token: str, act: Callable[[LogWriter], object], lock_late: bool
) -> tuple[LogEntry | None, Scene]:
    with ExitStack() as held:

        def lock() -> LogPosition:
            held.enter_context(writers_queue())
            held.enter_context(transaction.atomic())
            return position_of(campaign_id, lock=True)

        position = position_of(campaign_id) if lock_late else lock()
        if token and (earlier := reading.by_token(campaign_id, token)):
            return earlier, scene_of(campaign_id)
        log = LogWriter(position, token, lock if lock_late else None)
        act(log)
        if log.first:
            update(position, "seq", "session", "at", "state", counting="version")
            wake(campaign_id)
        return log.first, log.scene
