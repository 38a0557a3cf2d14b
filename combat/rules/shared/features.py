"""Class features of the fifth edition. Figures are from the SRD 5.1 by Wizards of the Coast LLC, CC BY 4.0."""

from pathlib import Path

from ..abilities.owned import Catalogue, Stats, read_catalogue
from .fifth import Sheet


def sneak_attack(sheet: Sheet) -> Stats:
    dice = f"{(min(sheet.level, 20) + 1) // 2}d6"
    return {"when": "after_my_hit", "only_with": "finesse_or_ranged", "per": "turn", "damage": dice}


def rage(sheet: Sheet) -> Stats:
    uses = 2 + sum(sheet.level >= level for level in (3, 6, 12, 17))
    return {
        "whom": "self",
        "uses": 0 if sheet.level >= 20 else uses,
        "only_with": "strength_melee",
        "to_damage": str(2 + sum(sheet.level >= level for level in (9, 16))),
        "resists": ["bludgeoning", "piercing", "slashing"],
        "grants": ["advantage_saves", "advantage_checks"],
        "only_rolls": ["strength", "strength_save", "athletics"],
        "rounds": 10,
        "ends_early": ["down"],
    }


def lay_on_hands(sheet: Sheet) -> Stats:
    return {
        "whom": "ally",
        "does": "healing",
        "uses": 5 * sheet.level,
        "pool": True,
        "not_types": ["undead", "construct"],
    }


CATALOGUE: Catalogue = {
    "Divine Smite": {
        "when": "after_my_hit",
        "only_with": "melee_weapon",
        "level": 1,
        "damage": "2d8[radiant]",
        "higher_damage": "1d8",
        "higher_most": 3,
        "more_against": ["undead", "fiend"],
        "more_damage": "1d8",
    },
    "Evasion": {"when": "always", "grants": ["evasion"], "only_rolls": ["dexterity_save"]},
    "Lay on Hands": lay_on_hands,
    "Rage": rage,
    "Reckless Attack": {
        "whom": "self",
        "only_with": "strength_melee",
        "grants": ["advantage_attacks", "advantage_against"],
        "ends": "my_turn_start",
    },
    "Second Wind": {"whom": "self", "does": "healing", "damage": "1d10", "plus": "level", "uses": 1, "per": "short"},
    "Sneak Attack": sneak_attack,
    "Uncanny Dodge": {"when": "when_hit", "whom": "self", "reaction": True, "grants": ["halves"]},
    **read_catalogue(Path(__file__).with_name("spells.toml")),
}
