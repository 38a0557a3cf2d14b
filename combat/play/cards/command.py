"""What every command on a card shares: which version it is for, and who may change it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ...log import reading
from ...log.entries import Body, Declared, LogEntry
from ...log.sight import Sight
from ...rules.errors import Refused
from ..command import Command, Context
from ..rolling import RollSettings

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
