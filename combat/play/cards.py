"""What can be done about a card that is already in the log."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from ..log import reading
from ..log.entries import Body, Declared, LogEntry
from ..log.scene import Scene
from ..log.sight import Sight
from ..log.state import set_fight
from ..rules.errors import Refused
from ..rules.wording import Phrase
from .command import Command, Context
from .revising import Revision, as_corrected, as_it_was, change, noting, revise
from .rolling import RollSettings

UNDID = Phrase("undid", "undid this")
REDID = Phrase("redid", "redid this")
REJUDGED = Phrase("rejudged", "had this judged again")
TOOK_BACK = Phrase("took_back", "took that back")
REVEALED = Phrase("revealed", "revealed this")

CLOSED = "That card is from an earlier game session, and is closed."
NOT_YOURS = "That card is not yours to change."


class CardRef(NamedTuple):
    """A card, in the version that someone was looking at."""

    card: str
    version: str

    @classmethod
    def of(cls, entry: LogEntry) -> "CardRef":
        return cls(entry.body.card, entry.body.version)


@dataclass(frozen=True)
class CardCommand(Command):
    rereads_log = True

    card: CardRef

    def check(self, sight: Sight) -> None:
        self.check_card(sight, current(sight, self.card))

    def check_card(self, sight: Sight, head: LogEntry) -> None:
        raise NotImplementedError

    def carry_out(self, context: Context) -> None:
        self.change_card(context, current(context.sight, self.card))

    def change_card(self, context: Context, head: LogEntry) -> None:
        raise NotImplementedError


def current(sight: Sight, ref: CardRef) -> LogEntry:
    """A card that this viewer is not shown gets the same refusal as one that does not exist."""
    head = reading.head_of_card(sight.viewer.campaign_id, ref.card)
    if head is None or not sight.is_shown(head.body):
        raise Refused("That card is not in the log.")
    if head.body.version != ref.version:
        raise Refused("Someone has just changed this card. Look at it again, then make your change.")
    return head


def check_correctable(sight: Sight, head: LogEntry) -> None:
    """The GM corrects any card of this game session. A player, their own notes and taps, and their latest roll."""
    viewer, scene, body = sight.viewer, sight.scene, head.body
    if head.session != scene.session:
        raise Refused(CLOSED)
    if body.kind in ("turn", "session", "edit"):
        raise Refused(NOT_YOURS)
    if viewer.is_gm:
        return
    gm_has_ruled = any(not each.who and not each.secret for each in body.history)
    if not viewer.plays(body.author) or gm_has_ruled or body.secrecy == "blind" or not scene.campaign.players_correct:
        raise Refused(NOT_YOURS)
    if body.kind != "note" and (fate := scene.creature(viewer.character).beyond_healing):
        raise Refused(
            f"{scene.members[viewer.character].name} is {fate.label}. Only the GM can change how that came about."
        )
    if body.declared and head.thread != scene.seq and head.thread != _latest_roll(sight):
        raise Refused("You can correct only your latest roll. Ask the GM.")


def _latest_roll(sight: Sight) -> int | None:
    key = sight.viewer.character
    return sight.scene.once((_latest_roll, key), lambda: reading.latest_roll(sight.viewer.campaign_id, key))


def standing_roll(head: LogEntry) -> Declared:
    if head.body.declared is None:
        raise Refused("This card has no dice to keep. Undo it instead.")
    if head.body.undone:
        raise Refused("That card is undone. Redo it first.")
    return head.body.declared


def same_dice(context: Context, body: Body, typed: Mapping[str, int]) -> RollSettings:
    """Real dice stay real, and only whoever plays the roller may type them."""
    real = context.scene.campaign.real_dice and bool(body.typists or body.report.awaiting)
    return RollSettings(real=real, typed=typed if context.viewer.plays(body.report.actor) else {})


def written_with(head: LogEntry, campaign_id: int) -> list[LogEntry]:
    """The later cards that the same command wrote."""
    return reading.followers(campaign_id, head.body.follows or head.thread, after=head.thread)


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
