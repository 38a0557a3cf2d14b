"""Saves that players roll for themselves. The card fills in as they answer."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from dataclasses import replace as but

from msgspec.structs import replace

from ...log import reading
from ...log.entries import Body, DeclaredWithSaves, LogEntry, Stats
from ...log.sight import Sight
from ...rules.dice.throwing import Dice, DiceNeeded, Die, Source
from ...rules.errors import Refused
from ...rules.wording import Phrase
from ..command import Command, Context
from ..rolling import USUAL, RollSettings
from .catching_up import revise_and_catch_up
from .command import same_dice, standing_roll
from .revising import Revision, as_corrected, as_it_was, change, changed_verdicts, noting

TYPED_SAVE = Phrase("typed_save", "typed real dice for the save of")
TYPED_OWN_SAVE = Phrase("typed_own_save", "saved with real dice")

ROLLED = "That save has already been rolled."


class SavesByHand(Dice):
    """The dice of these saves are typed in. The app rolls any others."""

    def __init__(self, known: Mapping[str, int], source: Source, save_ids: Iterable[str]) -> None:
        super().__init__(known, source)
        self._ids = sorted(save_ids, key=len, reverse=True)

    def throw(self, dice: Sequence[Die]) -> list[int]:
        for save_id in self._ids:
            if missing := [die for die in dice if die.key.startswith(save_id) and die.key not in self._known]:
                raise DiceNeeded(but(die, name=die.name.removeprefix(save_id).strip()) for die in missing)
        return super().throw(dice)


@dataclass(frozen=True)
class RollSave(Command):
    """It names no version of the card, since several players answer one card at once."""

    for_players = True
    rereads_log = True

    card: str
    character: str
    settings: RollSettings = USUAL
    advantage: bool = False
    disadvantage: bool = False

    def check(self, sight: Sight) -> None:
        if not sight.viewer.plays(self.character) or self.card not in sight.scene.owed(self.character):
            raise Refused(ROLLED)

    def carry_out(self, context: Context) -> None:
        head = _head(context, self.card)
        ids = [each.save_id for each in head.body.report.waiting if each.target == self.character]
        body, saves = self._with_options(head, ids), None
        if self.settings.real:
            if not context.scene.campaign.real_dice:
                raise Refused("The GM has switched real dice off for this campaign.")
            typed = {key: face for key, face in self.settings.typed.items() if key.startswith(tuple(ids))}
            saves = SavesByHand(typed | body.faces, context.source, ids)
            own = self.character == context.viewer.character
            body = noting(
                body, change(context, TYPED_OWN_SAVE) if own else change(context, TYPED_SAVE, (self.character,))
            )
        _fill_in(context, head, _with_saves(context, head, body, ids, saves))

    def _with_options(self, head: LogEntry, ids: list[str]) -> Body:
        chosen: Stats = {name: 1 for name in ("advantage", "disadvantage") if getattr(self, name)}
        declared = head.body.declared
        if not chosen or not isinstance(declared, DeclaredWithSaves):
            return head.body
        options = declared.save_options | dict.fromkeys(ids, chosen)
        return replace(head.body, declared=replace(declared, save_options=options))


@dataclass(frozen=True)
class RollTheRest(Command):
    """Every save that a card waits for, and any that those set off."""

    rereads_log = True

    card: str

    def check(self, sight: Sight) -> None:
        if not any(self.card in sight.scene.owed(key) for key in sight.scene.state):
            raise Refused("Everyone has already rolled.")

    def carry_out(self, context: Context) -> None:
        _roll_for(context, _head(context, self.card), list(context.scene.state))


def roll_owed_saves(context: Context, keys: Iterable[str], leaving: str = "") -> None:
    """No save waits past the end of its character's next turn, the fight, a rest or the game session."""
    late = list(keys)
    cards = dict.fromkeys(card for key in late for card in context.scene.owed(key) if card != leaving)
    for thread in sorted(_head(context, card).thread for card in cards):
        if head := reading.head(context.viewer.campaign_id, thread):
            _roll_for(context, head, late)


def roll_for_the_fallen(context: Context) -> None:
    """A save that was owed before the fall, such as for concentration, would only puzzle them now."""
    scene = context.scene
    fallen = [each.key for each in scene.players if scene.owed(each.key) and scene.creature(each.key).is_down]
    latest = reading.head(context.viewer.campaign_id, scene.seq) if fallen else None
    roll_owed_saves(context, fallen, leaving=latest.body.card if latest else "")


def _roll_for(context: Context, head: LogEntry, keys: list[str]) -> None:
    body = head.body
    while ids := [each.save_id for each in body.report.waiting if each.target in keys]:
        body = _with_saves(context, head, body, ids)
    _fill_in(context, head, body)


def _fill_in(context: Context, head: LogEntry, body: Body) -> None:
    """A save that is owed must always be able to arrive."""
    revise_and_catch_up(context, Revision(head, body), refusable=False)


def _head(context: Context, card: str) -> LogEntry:
    if (head := reading.head_of_card(context.viewer.campaign_id, card)) is None:
        raise Refused("That card is not in the log.")
    return head


def _with_saves(context: Context, head: LogEntry, body: Body, ids: list[str], saves: Dice | None = None) -> Body:
    declared, settings = standing_roll(replace(head, body=body)), same_dice(context, body, {})
    assert isinstance(declared, DeclaredWithSaves)
    declared = replace(declared, rolled_saves=(*declared.rolled_saves, *ids))
    try:
        body = as_it_was(context, replace(body, declared=declared), settings, saves)
    except DiceNeeded:
        if saves:
            raise
        # The save has changed a later attack of the roller's, who is not there to throw for it.
        body = as_it_was(context, replace(body, declared=declared), USUAL)
    # Earlier cards may have had their saves since this one was rolled, and their damage comes first.
    if changed_verdicts(context, replace(head, body=body)) != set():
        return body
    return as_corrected(context, head, body, declared, settings)
