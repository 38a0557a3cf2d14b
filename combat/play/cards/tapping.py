"""Several taps on one counter make one card: each tap after the first is a revision of it."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta

from django.utils import timezone
from msgspec import structs

from ...log import reading
from ...log.entries import Body, LogEntry
from ...rules.creature import Note, Ruling
from ...rules.dice.notation import Secrecy
from ...rules.tracks import fold
from ..command import Context
from ..running.changes import NOW_HAS

LONGEST_PAUSE = timedelta(seconds=20)
MOST_UNSEEN = 20
"""Entries that are looked past, in search of the last tap."""


def add_to_last_tap(context: Context, step: Ruling, secrecy: Secrecy) -> bool:
    """False, with nothing written, if this step of a track needs a card of its own."""
    log, last = context.log, _last_seen(context, secrecy)
    if last is None or not _is_same_hand(context, last, secrecy) or not _continues(last.body, step):
        return False
    body = _with_step(last.body, step)
    refold = log.refold({last.thread: body}, reading.state_before(context.viewer.campaign_id, last.thread))
    # Something unseen may have changed the same track in between.
    if refold.state != fold(context.scene.state, step.effects):
        return False
    log.adopt(refold)
    log.revise(last, body)
    return True


def _last_seen(context: Context, secrecy: Secrecy) -> LogEntry | None:
    """By those who will see this tap: a second line would tell them that something secret came between."""
    sight = context.sight.onlooker if context.viewer.is_gm and secrecy == "public" else context.sight
    latest = reading.latest(context.viewer.campaign_id, context.scene.seq, MOST_UNSEEN)
    return next((each for each in latest if sight.is_shown(each.body)), None)


def _is_same_hand(context: Context, last: LogEntry, secrecy: Secrecy) -> bool:
    body = last.body
    is_recent = last.session == context.scene.session and timezone.now() - last.at <= LONGEST_PAUSE
    is_mine = (body.author, body.gm) == (context.viewer.character, context.log.gm)
    return is_recent and is_mine and body.secrecy == secrecy and not body.history


def _continues(body: Body, step: Ruling) -> bool:
    """Both are plain steps of one track, and the second starts where the first stopped."""
    report = body.report
    if body.declared or not _is_plain_step(report.notes) or not _is_plain_step(step.notes):
        return False
    (earlier, *_), (later, *more) = report.effects, step.effects
    is_same_track = (earlier.subject, earlier.gauges) == (later.subject, later.gauges)
    return is_same_track and not more and report.notes[0].values["value"] == step.notes[0].values["was"]


def _is_plain_step(notes: Iterable[Note]) -> bool:
    return [each.phrase for each in notes] == [NOW_HAS.key]


def _with_step(body: Body, step: Ruling) -> Body:
    (earlier, *others), (later,) = body.report.effects, step.effects
    values = {**step.notes[0].values, "was": body.report.notes[0].values["was"]}
    note = replace(step.notes[0], values=values, text=NOW_HAS.said(values))
    effects = (replace(earlier, amount=earlier.amount + later.amount), *others)
    return structs.replace(body, report=structs.replace(body.report, notes=(note,), effects=effects))
