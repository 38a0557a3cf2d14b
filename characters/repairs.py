"""What is wrong with stored sheets, weapons and house rules that the rules can no longer read."""

from django.db.models import Model

from combat.rules.fields import Record

from .library.models import LibraryAttack, LibraryCreature, LibraryWeapon
from .models import Campaign, Character, Weapon


def problems_of(row: Model) -> list[str]:
    """Those of a creature include its weapons'. Saving the row's form repairs them."""
    match row:
        case Campaign():
            return _problems(row.rules.house_rules, row.house_rules, "House rules")
        case Weapon():
            return _problems(row.character.campaign.rules.weapon, row.stats, row.name)
        case LibraryAttack():
            return _problems(row.creature.rules.weapon, row.stats, row.name)
        case LibraryWeapon():
            return _problems(row.rules.weapon, row.stats, row.name)
        case Character():
            rules, weapons = row.campaign.rules, [(each.name, each.stats) for each in row.weapons.all()]
        case LibraryCreature():
            rules, weapons = row.rules, [(each.name, each.stats) for each in row.attacks.all()]
        case _:
            return []
    found = _problems(rules.sheet, row.sheet, "Sheet")
    for name, stats in weapons:
        found += _problems(rules.weapon, stats, name)
    return found


def _problems(record: type[Record], stored: object, part: str) -> list[str]:
    return [f"{part}: {problem}" for problem in record.salvage(stored)[1]]
