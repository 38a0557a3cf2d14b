"""Checks a log that came from a file. Everything else trusts the log, since only the writer makes one."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

import msgspec

from ..log.entries import Body, LogEntry
from ..log.state import ASKED, COUNTDOWN, OWES, CountdownSetup, Fight, RollRequest, Standing
from ..rules.creature import Status
from ..rules.dice.notation import parse
from ..rules.errors import RulesError
from ..rules.tracks import STATUS

SHAPES: dict[str, Any] = {
    **{each.encode_name: each.type for kind in (Fight, Standing) for each in msgspec.structs.fields(kind)},
    STATUS: Status,
    ASKED: RollRequest,
    OWES: str,
    COUNTDOWN: CountdownSetup,
}
"""What a track holds, by its key or the start of it. Any other holds a number."""
MAX_VALUE = 2**62


def check_log(log: list[LogEntry]) -> None:
    """Raises RulesError, with the entry and the cause."""
    for seq, entry in enumerate(log, 1):
        try:
            _check_place(log, seq)
            check_effects(entry.body)
        except RulesError as error:
            raise RulesError(f"Entry {seq} of the log cannot be used: {error}") from None


def check_effects(body: Body) -> None:
    """Whatever the entry could leave in a track has the shape that the rest of ToHit expects. Raises RulesError."""
    try:
        for track, value in _values(body):
            _check_value(track, value)
    except msgspec.ValidationError as error:
        raise RulesError(f"{error}.") from None


def _check_place(log: list[LogEntry], seq: int) -> None:
    entry = log[seq - 1]
    if entry.seq != seq:
        raise RulesError("it is missing or out of order.")
    first = log[entry.thread - 1] if 1 <= entry.thread <= seq else None
    named = _is_ref(entry.ref) and _is_ref(entry.body.version)
    if not (named and first and first.seq == first.thread and first.ref == entry.body.card):
        raise RulesError("it does not belong to any card.")
    if not 1 <= entry.session <= seq + 1 or entry.session != first.session:
        raise RulesError(f"it cannot be of session {entry.session}.")
    if not (_is_time(entry.at) and _is_time(entry.body.began or entry.at)):
        raise RulesError("its time is out of range, or has no time zone.")
    if entry.body.author and not _is_ref(entry.body.author):
        raise RulesError("its author is not a character.")


def _is_ref(text: str) -> bool:
    return text.isascii() and text.isalnum() and len(text) <= 16


def _is_time(time: datetime) -> bool:
    return time.tzinfo is not None and 1970 < time.year < 9000


def _values(body: Body) -> Iterator[tuple[str, object]]:
    """Whatever the entry could leave in a track."""
    for values in body.tracks.values():
        yield from values.items()
    for effect in body.report.effects:
        yield from ((gauge.track, bound) for gauge in effect.gauges for bound in (gauge.start, gauge.most))
        if effect.op == "expire":
            msgspec.convert(effect.value, list[str])
        elif effect.op == "set" and effect.value is not None:
            yield effect.track, effect.value
        if effect.gauges and effect.op in ("set", "expire"):
            raise RulesError(f"“{effect.op}” takes no gauges.")
        if effect.op == "resize" and len(effect.gauges) != 2:
            raise RulesError("“resize” takes two gauges.")


def _check_value(track: str, value: object) -> None:
    kind, colon, _ = track.partition(":")
    try:
        read = msgspec.convert(value, SHAPES.get(kind + colon, int))
    except msgspec.ValidationError as error:
        raise RulesError(f"{track}: {error}.") from None
    if isinstance(read, int) and abs(read) > MAX_VALUE:
        raise RulesError(f"{track} is out of range.")
    if isinstance(read, Status):
        if not isinstance(value, dict) or "until" not in value or value.keys() - set(Status.__slots__):
            raise RulesError(f"{track} is not a condition or an effect.")
        if any(moment.startswith("round:") and not re.match("round:[0-9]{1,9}(:|$)", moment) for moment in read.until):
            raise RulesError(f"{track} ends in a round that is no number.")
        for notation in filter(None, (read.attack, read.save, read.check, read.damage, read.each_turn)):
            parse(notation)
