"""Edits to a character's sheet and weapons, made at the table.

A weapon's commands write a silent entry, so that their tokens work only once.
"""

from dataclasses import dataclass
from typing import ClassVar

from characters.models import Character, Weapon
from characters.signals import edited

from ..log.sight import Sight
from ..rules.attack import Weapon as Stats
from ..rules.creature import Ruling, Sheet
from ..rules.errors import Refused
from .admin_edits import uses_kept
from .command import Command, Context

MAX_WEAPONS = 40


def may_edit(sight: Sight, character: str) -> bool:
    viewer, scene = sight.viewer, sight.scene
    return character in scene.members and viewer.plays(character) and (viewer.is_gm or scene.campaign.players_edit)


@dataclass(frozen=True)
class SheetCommand(Command):
    for_players: ClassVar[bool] = True
    character: str

    def check(self, sight: Sight) -> None:
        if not may_edit(sight, self.character):
            raise Refused("That character is not yours to edit.")

    def check_carried(self, sight: Sight, weapon: str) -> None:
        if all(each.key != weapon for each in sight.scene.members[self.character].weapons):
            raise Refused("That weapon has been removed.")

    def stored(self, context: Context) -> Character:
        return Character.objects.get(campaign=context.viewer.campaign_id, key=self.character)


@dataclass(frozen=True)
class EditSheet(SheetCommand):
    """It writes no entry of its own: saving twice is harmless, and what listens to the save may write to the log."""

    name: str
    sheet: Sheet

    def carry_out(self, context: Context) -> None:
        character = self.stored(context)
        character.name, character.sheet = self.name, self.sheet.as_json()
        character.save()


@dataclass(frozen=True)
class SaveWeapon(SheetCommand):
    name: str
    stats: Stats
    weapon: str = ""
    """The key of the one to change, or empty to add one."""

    def check(self, sight: Sight) -> None:
        super().check(sight)
        if self.weapon:
            self.check_carried(sight, self.weapon)
        elif len(sight.scene.members[self.character].weapons) >= MAX_WEAPONS:
            raise Refused(f"The limit is {MAX_WEAPONS} weapons. Remove one first.")

    def carry_out(self, context: Context) -> None:
        character = self.stored(context)
        if not self.weapon:
            Weapon.objects.create(character=character, name=self.name, stats=self.stats.as_json())
            context.record(Ruling(), kind="edit")
            return
        old = next(each for each in context.scene.members[self.character].weapons if each.key == self.weapon)
        # Not by `save`, whose listener would write to the log that this command holds.
        character.weapons.filter(key=self.weapon).update(name=self.name, stats=self.stats.as_json())
        edited(character.campaign_id)
        context.log.reread_sheets()
        context.record(Ruling(uses_kept(context.scene, self.character, old, self.name)), kind="edit")


@dataclass(frozen=True)
class RemoveWeapon(SheetCommand):
    weapon: str

    def check(self, sight: Sight) -> None:
        super().check(sight)
        self.check_carried(sight, self.weapon)

    def carry_out(self, context: Context) -> None:
        self.stored(context).weapons.get(key=self.weapon).delete()
        context.record(Ruling(), kind="edit")
