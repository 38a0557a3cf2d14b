"""Copies from the library into a campaign."""

from collections.abc import Mapping, Sequence

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Least

from ..copies import Batch, Pattern, PatternWeapon, make_copies
from ..models import MAX_COPIES, Campaign, Character, Fight, FightFoe, Weapon
from ..presence import presence_of
from ..signals import edited
from .models import LibraryCreature, LibraryWeapon


@transaction.atomic
def add_to_campaign(counts: Mapping[LibraryCreature, int], campaign: Campaign, starts: str) -> list[Character]:
    """A foe in reserve is a pattern, so one is enough. At the table, several are numbered on from those there."""
    Campaign.objects.select_for_update(no_key=True).get(pk=campaign.pk)
    added, batches = [], []
    for creature, count in counts.items():
        if creature.role == "npc" and starts != Character.Starts.RESERVE:
            batches.append(Batch(_pattern(creature), count, hidden=starts == Character.Starts.HIDDEN))
        elif not campaign.characters.filter(name=creature.name, role=creature.role, group="").exists():
            added.append(_add_one(creature, campaign, starts if creature.role == "npc" else Character.Starts.TABLE))
    for copies in make_copies(campaign.pk, batches, presence_of(campaign.pk)):
        added += copies
    return added


def _pattern(creature: LibraryCreature) -> Pattern:
    weapons = tuple(PatternWeapon(each.name, each.stats) for each in creature.attacks.all())
    return Pattern(creature.name, creature.sheet, weapons)


def _add_one(creature: LibraryCreature, campaign: Campaign, starts: str) -> Character:
    added = campaign.characters.create(
        name=creature.name, role=creature.role, starts=starts, sheet=creature.sheet or {}
    )
    Weapon.objects.bulk_create(
        Weapon(character=added, name=each.name, stats=each.stats or {}) for each in creature.attacks.all()
    )
    edited(campaign.pk)
    return added


@transaction.atomic
def add_to_fight(counts: Mapping[LibraryCreature, int], fight: Fight, hidden: bool) -> None:
    add_to_campaign(counts, fight.campaign, Character.Starts.RESERVE)
    patterns = {each.name: each for each in fight.campaign.characters.filter(role="npc", group="")}
    for creature, count in counts.items():
        if creature.role == "npc":
            listed = fight.foes.filter(character=patterns[creature.name], hidden=hidden)
            if not listed.update(count=Least(F("count") + count, MAX_COPIES)):
                FightFoe.objects.create(fight=fight, character=patterns[creature.name], count=count, hidden=hidden)


@transaction.atomic
def give(weapons: Sequence[LibraryWeapon], character: Character) -> list[Weapon]:
    """Those that it does not have already."""
    carried = set(character.weapons.values_list("name", flat=True))
    given = Weapon.objects.bulk_create(
        Weapon(character=character, name=each.name, stats=each.stats or {})
        for each in weapons
        if each.name not in carried
    )
    edited(character.campaign_id)
    return given
