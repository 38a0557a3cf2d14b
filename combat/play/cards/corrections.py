"""Corrections of one tap: undo, redo, judge again, reveal, and taking a change back."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from ...log import reading
from ...log.entries import Body, LogEntry
from ...log.scene import Scene
from ...log.sight import Sight
from ...log.state import set_fight
from ...rules.errors import Refused
from ...rules.wording import Phrase
from ..command import Context
from .command import CLOSED, CardCommand, check_correctable, same_dice, standing_roll, written_with
from .revising import Revision, as_corrected, as_it_was, change, noting, revise

UNDID = Phrase("undid", "undid this")
REDID = Phrase("redid", "redid this")
REJUDGED = Phrase("rejudged", "had this judged again")
TOOK_BACK = Phrase("took_back", "took that back")
REVEALED = Phrase("revealed", "revealed this")


@dataclass(frozen=True)
class Undo(CardCommand):
    """An event takes the rolls that it set off with it, such as the initiative of the foes that it brought."""

    for_players = True

    def check_card(self, sight: Sight, head: LogEntry) -> None:
        check_correctable(sight, head)
        if head.body.undone:
            raise Refused("That card is already undone.")

    def change_card(self, context: Context, head: LogEntry) -> None:
        body = head.body
        # A roll that could not use an undone roll's dice leaves those waiting, or it would be a way to fish.
        kept = body.again_after if body.again_after and not body.second_hand else head.thread
        withdrawn = kept if body.declared and not context.viewer.is_gm else 0
        _set_undone(context, head, True, withdrawn)


@dataclass(frozen=True)
class Redo(CardCommand):
    for_players = True

    def check_card(self, sight: Sight, head: LogEntry) -> None:
        check_correctable(sight, head)
        if not head.body.undone:
            raise Refused("That card is not undone.")
        _check_not_done_again(sight.scene, head.body)

    def change_card(self, context: Context, head: LogEntry) -> None:
        _set_undone(context, head, False, 0)


def _check_not_done_again(scene: Scene, body: Body) -> None:
    """Between an undo and its redo, the same fight may have been started, or the same foes brought."""
    if body.kind != "event":
        return
    if scene.fight.is_on and set_fight(is_on=True)[0] in body.report.effects:
        raise Refused("A fight is already on.")
    here = {each.name for each in scene.present}
    for member in scene.after(body.report.effects).present:
        if member.name in here and not scene.is_present(member.key):
            raise Refused(f"Another {member.name} has come to the table since. Add foes instead.")


def _set_undone(context: Context, head: LogEntry, undone: bool, withdrawn: int) -> None:
    set_off = written_with(head, context.viewer.campaign_id) if head.body.kind == "event" else []
    said = change(context, UNDID if undone else REDID)
    cards = [each for each in (head, *set_off) if each.body.undone != undone]
    revise(
        context,
        *(Revision(each, replace(noting(each.body, said), undone=undone, withdrawn=withdrawn)) for each in cards),
    )


@dataclass(frozen=True)
class Rejudge(CardCommand):
    """As it was declared, in the light of corrections to earlier cards."""

    typed: Mapping[str, int] = field(default_factory=dict)

    def check_card(self, sight: Sight, head: LogEntry) -> None:
        check_correctable(sight, head)
        standing_roll(head)

    def change_card(self, context: Context, head: LogEntry) -> None:
        try:
            body = as_corrected(
                context, head, head.body, standing_roll(head), same_dice(context, head.body, self.typed)
            )
        except Refused as reason:
            raise Refused(f"As corrected, this could not have happened. {reason} Undo it, or let it stand.") from None
        revise(context, Revision(head, noting(body, change(context, REJUDGED))))


@dataclass(frozen=True)
class Reveal(CardCommand):
    def check_card(self, sight: Sight, head: LogEntry) -> None:
        if head.body.secrecy == "public":
            raise Refused("That card is not secret.")
        if not sight.onlooker.is_shown(replace(head.body, secrecy="public", revealed=True)):
            raise Refused("Players would see nothing of this card. Reveal the foe, or its numbers, first.")

    def change_card(self, context: Context, head: LogEntry) -> None:
        body = replace(head.body, secrecy="public", revealed=True)
        if head.session == context.scene.session:
            body = as_it_was(context, body, same_dice(context, body, {}))
        else:
            body = replace(body, ruled_as=head.body.secrecy)
        revise(context, Revision(head, noting(body, change(context, REVEALED))))


@dataclass(frozen=True)
class TakeBack(CardCommand):
    """Puts a card back as it was before its latest change. Dice thrown since stay with it."""

    seq: int
    """Of the entry that made the change."""

    def check_card(self, sight: Sight, head: LogEntry) -> None:
        if head.session != sight.scene.session:
            raise Refused(CLOSED)

    def change_card(self, context: Context, head: LogEntry) -> None:
        changes = [each for each in reading.revisions(context.viewer.campaign_id, head.thread) if not each.only_flags]
        place = next((place for place, each in enumerate(changes) if each.seq == self.seq), 0)
        now = head.body.declared, head.body.undone
        if not place or now != (changes[place].body.declared, changes[place].body.undone):
            raise Refused("That card has been changed again since. Take back the later change first.")
        body = replace(changes[place - 1].body, faces=head.body.faces, history=head.body.history)
        revise(context, Revision(head, noting(body, change(context, TOOK_BACK))))
