"""Reads entries. The cost of each function goes with what it returns, not with the length of the log."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec
from django.db.models import F, Max, Min, QuerySet

from characters.compiled_sql import compiled_once

from ..models import Checkpoint, Entry
from ..rules.tracks import State, fold
from .entries import Body, LogEntry

BATCH = 200
PAGE_BATCH = 40
COLUMNS = ("seq", "thread", "session", "ref", "at", "body")
_BODY = msgspec.json.Decoder(Body)


def _entries(campaign_id: int, **where: Any) -> QuerySet[Entry]:
    return Entry.objects.filter(campaign_id=campaign_id, **where)


def _read(entries: QuerySet[Entry], limit: int | None = None) -> list[LogEntry]:
    return _written(entries.values_list(*COLUMNS)[:limit])


def _written(rows: Iterable[Sequence[Any]]) -> list[LogEntry]:
    return [
        LogEntry(seq=seq, thread=thread, session=session, ref=ref, at=at, body=_BODY.decode(body))
        for seq, thread, session, ref, at, body in rows
    ]


def _is_ref(text: str) -> bool:
    return text.isascii() and text.isalnum()


def since(campaign_id: int, seq: int) -> list[LogEntry]:
    """Up to BATCH entries, in the order written, revisions included."""
    return _written(_between(campaign_id, seq, seq + BATCH))


@compiled_once(1, 2, 3)
def _between(campaign_id: int, after: int, last: int) -> QuerySet[Entry, Any]:
    return _entries(campaign_id, seq__gt=after, seq__lte=last).order_by("seq").values_list(*COLUMNS)


def latest(campaign_id: int, last: int, limit: int) -> list[LogEntry]:
    """Entries up to `last`, revisions included, the newest first."""
    return _read(_entries(campaign_id, seq__lte=last).order_by("-seq"), limit)


def everything(campaign_id: int, last: int, after: int = 0) -> Iterator[LogEntry]:
    seq = after
    while batch := [entry for entry in since(campaign_id, seq) if entry.seq <= last]:
        yield from batch
        seq = batch[-1].seq


def seq_of(campaign_id: int, ref: str) -> int | None:
    return _entries(campaign_id, ref=ref).values_list("seq", flat=True).first() if _is_ref(ref) else None


def by_token(campaign_id: int, token: str) -> LogEntry | None:
    return next(iter(_written(_with_token(campaign_id, token))), None)


@compiled_once(1, "token")
def _with_token(campaign_id: int, token: str) -> QuerySet[Entry, Any]:
    return _entries(campaign_id, token=token).values_list(*COLUMNS)


def head(campaign_id: int, thread: int) -> LogEntry | None:
    """The latest revision of a thread."""
    found = _read(_entries(campaign_id, thread=thread).order_by("-seq"), 1)
    return found[0] if found else None


def revisions(campaign_id: int, thread: int) -> list[LogEntry]:
    return _read(_entries(campaign_id, thread=thread).order_by("seq"))


def head_of_card(campaign_id: int, card: str) -> LogEntry | None:
    thread = seq_of(campaign_id, card)
    return head(campaign_id, thread) if thread else None


def heads(campaign_id: int, after: int, last: int) -> Iterator[LogEntry]:
    """The latest revision of each thread in this range, oldest thread first."""
    for low in range(after, last, BATCH):
        yield from _heads(campaign_id, low, min(low + BATCH, last))


def heads_backwards(campaign_id: int, last: int) -> Iterator[LogEntry]:
    for high in range(last, 0, -PAGE_BATCH):
        yield from reversed(_heads(campaign_id, max(high - PAGE_BATCH, 0), high))


def _heads(campaign_id: int, after: int, last: int) -> list[LogEntry]:
    entries = _read(_entries(campaign_id, thread__gt=after, thread__lte=last).order_by("thread", "seq"))
    return list({entry.thread: entry for entry in entries}.values())


def edits(campaign_id: int, after: int) -> list[LogEntry]:
    """The entries since this one that were written because a sheet was edited."""
    return _read(_entries(campaign_id, seq__gt=after, body__startswith='{"kind":"edit"').order_by("seq"))


def followers(campaign_id: int, first: int, after: int) -> list[LogEntry]:
    """The cards after this thread that were written with the card `first`, as they now stand. They come together."""
    found: list[LogEntry] = []
    while (entry := head(campaign_id, after + len(found) + 1)) and entry.body.follows == first:
        found.append(entry)
    return found


def session_span(campaign_id: int, session: int) -> tuple[int, int]:
    """`after` and `last`, for the threads of a game session."""
    span = _entries(campaign_id, session=session).aggregate(first=Min("thread"), last=Max("thread"))
    return (span["first"] - 1, span["last"]) if span["first"] else (0, 0)


def latest_roll(campaign_id: int, character: str) -> int | None:
    mine = _entries(campaign_id, roller=character, seq=F("thread"))
    return mine.order_by("-seq").values_list("seq", flat=True).first()


def state_before(campaign_id: int, thread: int) -> State:
    """The fold of all earlier threads, from the nearest checkpoint."""
    earlier = Checkpoint.objects.filter(campaign_id=campaign_id, seq__lt=thread).order_by("-seq")
    seq, state = earlier.values_list("seq", "state").first() or (0, {})
    return fold(state, (effect for entry in heads(campaign_id, seq, thread - 1) for effect in entry.body.effects))
