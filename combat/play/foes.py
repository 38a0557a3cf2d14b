"""Bringing foes to the table, and deciding what players know of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from characters.copies import Batch, Pattern, make_copies
from characters.models import MAX_COPIES, Character

from ..log.entries import DeclaredCheck
from ..log.order import turn_order
from ..log.presence import presence_in
from ..log.scene import Scene
from ..log.sheets import Member
from ..log.sight import Sight
from ..log.state import StandingChanges, set_standing
from ..rules.creature import Ruling, note_on, ruling
from ..rules.errors import Refused
from ..rules.ruleset import INITIATIVE
from ..rules.wording import Phrase
from .command import Command, Context, played
from .rolling import USUAL, roll

MAX_AT_TABLE = 200

ARRIVES = Phrase("arrives", "arrives.")

Showing: TypeAlias = Literal["reveal", "hide", "unveil", "veil", "defense", "all", "nothing", "leave"]
SHOWINGS: dict[Showing, tuple[StandingChanges, Phrase | None]] = {
    "reveal": ({"hidden": False}, Phrase("appears", "appears.")),
    "hide": ({"hidden": True}, Phrase("is_hidden", "is hidden from players.")),
    "unveil": ({"veiled": False, "alias_number": None}, Phrase("known_by_name", "is now known by name.")),
    "veil": ({"veiled": True}, None),
    "defense": ({"known": "defense"}, Phrase("shows_defense", "shows its defense.")),
    "all": ({"known": "all"}, Phrase("shows_all", "shows its defense, hit points and resistances.")),
    "nothing": ({"known": None}, None),
    "leave": ({"present": False, "cleared_away": None}, Phrase("leaves", "leaves the table.")),
}


class Wave(NamedTuple):
    original: str
    """The key of the foe to copy."""
    number: int
    hidden: bool = False


@dataclass(frozen=True)
class AddFoes(Command):
    """Numbered copies, each with tracks of its own. Those that join a fight take their kind's initiative, or roll."""

    wave: Wave

    def check(self, sight: Sight) -> None:
        original = sight.scene.members.get(self.wave.original)
        if original is None or original.role != "npc":
            raise Refused("That foe is no longer in the campaign.")
        if not 1 <= self.wave.number <= MAX_COPIES:
            raise Refused(f"Add from 1 to {MAX_COPIES} at a time.")

    def carry_out(self, context: Context) -> None:
        context.record(bring(context, [self.wave]))
        foes_roll_initiative(context)


@dataclass(frozen=True)
class Show(Command):
    character: str
    how: Showing
    others: tuple[str, ...] = ()
    """Its copies, if they are shown with it."""

    def check(self, sight: Sight) -> None:
        if any(played(sight, key).role == "pc" for key in (self.character, *self.others)):
            raise Refused("Player characters have no secrets from the table.")

    def is_news(self, scene: Scene) -> bool:
        """Whether it is worth a button. A second tap does no harm."""
        hidden, veiled = scene.is_hidden(self.character), bool(scene.alias(self.character))
        known = scene.standing(self.character).known
        news = {"reveal": hidden, "hide": not hidden, "unveil": veiled, "veil": not veiled}
        news |= {"defense": not known, "all": known != "all", "nothing": bool(known)}
        return news.get(self.how, True)

    def carry_out(self, context: Context) -> None:
        (changes, phrase), before = SHOWINGS[self.how], context.scene
        # Numbers that players have seen stay as they are, and a newcomer to their view takes the next.
        keys = dict.fromkeys((self.character, *self.others))
        made = ruling(*before.keeping_alias_numbers(), *(each for key in keys for each in set_standing(key, **changes)))
        made = made.plus(ruling(*before.after(made.effects).keeping_alias_numbers()))
        context.record(made.plus(ruling(*(note_on(key, phrase) for key in keys))) if phrase else made)


def originals(scene: Scene) -> dict[str, Member]:
    """Each kind of foe by its name. One whose original is gone, or was never there, is copied from a copy."""
    foes = [each for each in scene.members.values() if each.role == "npc"]
    return {each.group: each for each in foes if each.group} | {each.name: each for each in foes if not each.group}


def bring(context: Context, waves: Sequence[Wave], leaving: Sequence[str] = ()) -> Ruling:
    """Make the copies, and return what brings them to the table in place of those `leaving`."""
    made = ruling(*(effect for key in leaving for effect in set_standing(key, present=False)))
    scene = context.scene.after(made.effects)
    made = made.plus(ruling(*scene.keeping_alias_numbers()))
    if len(scene.present) + sum(wave.number for wave in waves) > MAX_AT_TABLE:
        raise Refused(f"The limit is {MAX_AT_TABLE} characters at the table. Take some off first.")
    characters = Character.objects.filter(campaign=scene.campaign.pk)
    batches = [Batch(Pattern.of(characters.get(key=key)), number, hidden) for key, number, hidden in waves]
    copies = make_copies(scene.campaign.pk, batches, presence_in(scene), in_reserve=True)
    context.log.reread_sheets()
    for batch, each_copy in zip(batches, copies, strict=True):
        kin = (each.key for each in scene.present if each.group == batch.pattern.kind)
        initiative = next((scene.standing(key).initiative for key in kin), None)
        for copy in each_copy:
            arrives = set_standing(copy.key, present=True, hidden=batch.hidden, initiative=initiative)
            made = made.plus(ruling(*arrives, note_on(copy.key, ARRIVES)))
    return made.plus(ruling(*context.scene.after(made.effects).keeping_alias_numbers()))


def foes_roll_initiative(context: Context) -> None:
    """For those that have none. Foes of a kind share a roll, which one that players can see makes."""
    scene = context.scene
    if not scene.fight.is_on or INITIATIVE not in scene.rules.check:
        return
    for slot in turn_order(scene, (each for each in scene.present if each.role == "npc")):
        if slot.initiative is None:
            first, *alike = sorted(slot.keys, key=scene.is_hidden)
            roll(context, "check", DeclaredCheck(actor=first, check=INITIATIVE, alike=tuple(alike)), USUAL)
