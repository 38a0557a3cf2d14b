"""Copies from the library into a campaign."""

from collections.abc import Mapping, Sequence
from itertools import count as counting
from string import ascii_uppercase

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Least

from combat.rules.ruleset import Ruleset

from ..copies import STEM, Batch, Pattern, PatternWeapon, make_copies
from ..models import MAX_COPIES, Campaign, Character, Fight, FightFoe, Weapon
from ..presence import presence_of
from ..signals import edited
from .models import LibraryCreature, LibraryWeapon


@transaction.atomic
def add_to_campaign(
    counts: Mapping[LibraryCreature, int], campaign: Campaign, starts: str, use_namesakes: bool = False
) -> list[Character]:
    """Returns those that are new. A foe in reserve is a pattern, so one is enough; so is one player character."""
    campaign.lock()
    added, batches = [], []
    for creature, count in counts.items():
        if creature.role == "pc":
            if not campaign.characters.filter(name=creature.name, role="pc").exists():
                added.append(_add_one(creature, campaign, creature.name))
        elif starts == Character.Starts.RESERVE:
            foe, is_new = _in_reserve(creature, campaign, use_namesakes)
            if is_new:
                added.append(foe)
        else:
            batches.append(Batch(_pattern(creature), count, hidden=starts == Character.Starts.HIDDEN))
    if batches:
        added += [copy for copies in make_copies(campaign.pk, batches, presence_of(campaign.pk)) for copy in copies]
    return added


@transaction.atomic
def add_to_fight(
    counts: Mapping[LibraryCreature, int], fight: Fight, hidden: bool, use_namesakes: bool = False
) -> list[Character]:
    """Takes only foes. Returns the campaign's foe that stands for each."""
    fight.campaign.lock()
    foes = []
    for creature, count in counts.items():
        foe, _ = _in_reserve(creature, fight.campaign, use_namesakes)
        if not fight.foes.filter(character=foe, hidden=hidden).update(count=Least(F("count") + count, MAX_COPIES)):
            FightFoe.objects.create(fight=fight, character=foe, count=count, hidden=hidden)
        foes.append(foe)
    return foes


def different_namesake(creature: LibraryCreature, campaign: Campaign) -> Character | None:
    """The campaign's foe of this name, unless it has one with the same figures."""
    namesakes = list(campaign.characters.filter(role="npc", group="", name=creature.name))
    return None if any(_alike(each, creature) for each in namesakes) else next(iter(namesakes), None)


def _in_reserve(creature: LibraryCreature, campaign: Campaign, use_namesakes: bool) -> tuple[Character, bool]:
    """The campaign's foe for this entry, and whether it is new. Beside a different Goblin, it is Goblin B."""
    if use_namesakes and (namesake := different_namesake(creature, campaign)):
        return namesake, False
    name = creature.name
    for tries in counting(1):
        namesakes = list(campaign.characters.filter(role="npc", group="", name=name))
        if not namesakes:
            break
        if same := next((each for each in namesakes if _alike(each, creature)), None):
            return same, False
        laps, letter = divmod(tries, len(ascii_uppercase))
        name = f"{creature.name[: STEM - 5]} {ascii_uppercase[letter]}{laps or ''}"
    return _add_one(creature, campaign, name), True


def _alike(foe: Character, creature: LibraryCreature) -> bool:
    return _figures(Pattern.of(foe), creature.rules) == _figures(_pattern(creature), creature.rules)


def _figures(pattern: Pattern, rules: Ruleset) -> object:
    """A foe is the same one whatever has been written about it."""
    weapons = {each.name: rules.weapon.salvage(each.stats)[0].as_json() | {"text": ""} for each in pattern.weapons}
    return rules.sheet.salvage(pattern.sheet)[0].as_json() | {"printed": "", "notes": ""}, weapons


def _pattern(creature: LibraryCreature) -> Pattern:
    weapons = tuple(PatternWeapon(each.name, each.stats) for each in creature.attacks.all())
    return Pattern(creature.name, creature.sheet, weapons, imported=creature.imported)


def _add_one(creature: LibraryCreature, campaign: Campaign, name: str) -> Character:
    starts = Character.Starts.TABLE if creature.role == "pc" else Character.Starts.RESERVE
    added = campaign.characters.create(
        name=name, role=creature.role, starts=starts, sheet=creature.sheet or {}, imported=creature.imported
    )
    Weapon.objects.bulk_create(
        Weapon(character=added, name=each.name, stats=each.stats or {}) for each in creature.attacks.all()
    )
    edited(campaign.pk)
    return added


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
