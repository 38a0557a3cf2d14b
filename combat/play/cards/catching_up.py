"""A late save or reaction is no correction, so the cards after it take account of it by themselves."""

from ...log import reading
from ...log.entries import Body, LogEntry
from ...rules.wording import Phrase
from ..command import Context
from .command import same_dice
from .revising import Revision, as_corrected, change, changed_verdicts, noting, revise

AFTER_REACTION = Phrase("after_reaction", "had this judged again, after a reaction to an earlier card")


def revise_and_catch_up(context: Context, revision: Revision, guarded: str = "", refusable: bool = True) -> None:
    """A card is flagged instead if a hit, a miss or a save would change, other than one on whoever is `guarded`."""
    flagged = {each.thread for each in _flagged(context, revision.head.thread)}
    revise(context, revision, refusable=refusable)
    thread = revision.head.thread
    while card := next((each for each in _flagged(context, thread) if each.thread not in flagged), None):
        thread = card.thread
        if body := _caught_up(context, card, guarded):
            revise(context, Revision(card, body), refusable=False)


def _flagged(context: Context, after: int) -> list[LogEntry]:
    later = reading.heads(context.viewer.campaign_id, after, context.scene.seq)
    return [each for each in later if each.body.flagged and not each.body.undone]


def _caught_up(context: Context, card: LogEntry, guarded: str) -> Body | None:
    changed, body = changed_verdicts(context, card), card.body
    if body.declared is None or changed is None or changed - ({guarded} if guarded else set()):
        return None
    body = as_corrected(context, card, body, body.declared, same_dice(context, body, {}))
    if not changed:
        return body
    # The line would tell of a target that players cannot see on the card.
    return noting(body, change(context, AFTER_REACTION, secret=body.cast[guarded].hidden))
