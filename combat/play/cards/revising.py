"""Replaces cards in the log. Later cards are flagged if they would now differ, and are not judged again here."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from ...log import reading
from ...log.entries import Body, Change, Declared, LogEntry, Snapshot
from ...log.scene import Scene
from ...rules.dice.throwing import Dice, DiceNeeded
from ...rules.errors import RulesError
from ...rules.tracks import State, tracks_for
from ...rules.wording import Phrase
from ..command import Context
from ..rolling import RollSettings, judged
from ..running import cast_of, replay, rules_fingerprint
from ..running.attacks import has_fallen
from .overdrawing import check_not_overdrawn, spent_anew

CALLED_OFF = Phrase("called_off", "called this off, as its target had fallen")
CALLED_ON = Phrase("called_on", "put this back, as its target stands after all")


class Revision(NamedTuple):
    head: LogEntry
    body: Body


def change(
    context: Context, phrase: Phrase, about: tuple[str, ...] = (), secret: bool = False, detail: str = "", **values: str
) -> Change:
    who, stored = context.viewer.character, dict[str, int | str](values)
    return Change(
        who=who,
        text=phrase.said(values),
        phrase=phrase.key,
        values=stored,
        about=about,
        secret=secret,
        detail=detail,
        gm=context.log.gm,
    )


def noting(body: Body, *changes: Change) -> Body:
    return replace(body, history=(*body.history, *changes))


def revise(context: Context, *revisions: Revision, refusable: bool = True) -> None:
    """Raises Refused if it would overdraw anything. Dice that were owed are not `refusable`."""
    revisions += tuple(later for each in revisions for later in _called_on_again(context, *each))
    log, bodies = context.log, {head.thread: body for head, body in revisions}
    refold = log.refold(bodies, reading.state_before(context.viewer.campaign_id, min(bodies)))
    if refusable:
        purses = {purse for head, body in revisions for purse in spent_anew(context.sight, head.body, body)}
        check_not_overdrawn(context.sight, purses, refold.cards)
    flags = []
    for entry, state in refold.cards:
        if entry.body.declared and not entry.body.undone and entry.session == log.scene.session:
            stale = _would_differ(log.scene, entry.body, state)
            if entry.thread in bodies:
                bodies[entry.thread] = replace(entry.body, flagged=stale)
            elif stale != entry.body.flagged:
                flags.append((entry, stale))
    log.adopt(refold)
    for head, _ in revisions:
        log.revise(head, bodies[head.thread])
    for entry, stale in flags:
        log.flag(entry, stale)


def felled_by(scene: Scene, body: Body) -> set[str]:
    before = scene.as_recorded(body, body.tracks)
    after = before.after(body.effects)
    return {each.target for each in body.report.results if each.target and has_fallen(before, after, each.target)}


def _called_on_again(context: Context, head: LogEntry, body: Body) -> Iterator[Revision]:
    """The attacks of a group that were called off because of a blow that now fells nobody."""
    if not head.body.typists or body.report.awaiting:
        return
    spared = felled_by(context.scene, head.body) - felled_by(context.scene, body)
    first = head.body.follows or head.thread
    for later in reading.followers(context.viewer.campaign_id, first, after=head.thread) if spared else ():
        card = later.body
        if card.undone and card.history[-1].phrase == CALLED_OFF.key and card.report.results[0].target in spared:
            yield Revision(later, replace(noting(card, change(context, CALLED_ON)), undone=False))


def _would_differ(scene: Scene, body: Body, state: State) -> bool:
    if body.declared and tracks_for(state, cast := cast_of(scene, body.declared)) == tracks_for(body.tracks, cast):
        return False
    try:
        # What another release judged is held against what this one makes of the same tracks.
        stands = body.report if body.rules == rules_fingerprint() else replay(scene, body, body.tracks)
        return replay(scene, body, state) != stands
    except (RulesError, DiceNeeded):
        return True


def as_it_was(context: Context, body: Body, settings: RollSettings, saves: Dice | None = None) -> Body:
    """Run again on the tracks that it first saw, so that nothing already shown can change."""
    if body.declared is None:
        return body
    return judged(context, context.scene.as_recorded(body, body.tracks), body, body.declared, settings, saves)


def as_corrected(context: Context, head: LogEntry, body: Body, declared: Declared, settings: RollSettings) -> Body:
    """Run again in the light of corrections to earlier cards."""
    scene = context.scene
    newcomers = [key for key in cast_of(scene, declared) if key not in body.cast]
    sheets = replace(body, cast=_sheets_since(scene, head, newcomers) | body.cast)
    then = scene.as_recorded(sheets, reading.state_before(scene.campaign.pk, head.thread))
    return judged(context, then, body, declared, settings)


def changed_verdicts(context: Context, head: LogEntry) -> set[str] | None:
    """The targets whose hit, miss or save would change in the light of earlier cards. None if it cannot be run."""
    try:
        now = replay(context.scene, head.body, reading.state_before(context.viewer.campaign_id, head.thread))
    except (RulesError, DiceNeeded):
        return None
    if len(now.results) != len(before := head.body.report.results):
        return None
    return {old.target for old, new in zip(before, now.results, strict=True) if old.outcome != new.outcome}


def _sheets_since(scene: Scene, head: LogEntry, keys: list[str]) -> dict[str, Snapshot]:
    """The sheets that these had at the time of a card, where a maximum has been changed since."""
    later = reading.edits(scene.campaign.pk, head.thread) if keys else []
    return {
        key: then for entry in reversed(later) for key, then in entry.body.cast.items() if key in keys and then.sheet
    }
