"""Class features of the fifth edition. Figures are from the SRD 5.1 by Wizards of the Coast LLC, CC BY 4.0."""

from pathlib import Path

from ..abilities.owned import Catalogue, Stats, key_of, read_catalogue
from .classes import reached
from .fifth_sheets import Sheet


def sneak_attack(sheet: Sheet) -> Stats:
    dice = f"{(min(sheet.level, 20) + 1) // 2}d6"
    return {"when": "after_my_hit", "only_with": "finesse_or_ranged", "per": "turn", "damage": dice}


def rage(sheet: Sheet) -> Stats:
    uses = 2 + reached(sheet.level, 3, 6, 12, 17)
    return {
        "whom": "self",
        "uses": 0 if sheet.level >= 20 else uses,
        "only_with": "strength_melee",
        "to_damage": str(2 + reached(sheet.level, 9, 16)),
        "resists": ["bludgeoning", "piercing", "slashing"],
        "grants": ["advantage_saves", "advantage_checks"],
        "only_rolls": ["strength", "strength_save", "athletics"],
        "rounds": 10,
        "ends_early": ["down"],
        "text": "Not in heavy armor, and no spells meanwhile. End it after a round without a blow.",
    }


def lay_on_hands(sheet: Sheet) -> Stats:
    return {
        "whom": "ally",
        "does": "healing",
        "uses": 5 * sheet.level,
        "pool": True,
        "not_types": ["undead", "construct"],
    }


def ki(sheet: Sheet) -> Stats:
    return {"when": "always", "whom": "self", "uses": sheet.level, "per": "short"}


def martial_arts(sheet: Sheet) -> Stats:
    die = 4 + 2 * reached(sheet.level, 5, 11, 17)
    return {"kind": "unarmed", "damage": f"1d{die}[bludgeoning]", "traits": ["finesse"]}


def stunning_strike(sheet: Sheet) -> Stats:
    return {
        "when": "after_my_hit",
        "only_with": "melee_weapon",
        "spends": "Ki",
        "then_save": "constitution_save",
        "then_dc": max(1, 8 + sheet.figure("proficiency") + sheet.figure("wisdom")),
        "conditions": ["stunned"],
        "ends": "my_turn_end",
    }


def bardic_inspiration(sheet: Sheet) -> Stats:
    die = f"1d{6 + 2 * reached(sheet.level, 5, 10, 15)}"
    return {
        "whom": "ally",
        "uses_plus": "charisma",
        "per": "short" if sheet.level >= 5 else "long",
        "grants": ["offered"],
        **dict.fromkeys(("to_attacks", "to_saves", "to_checks"), die),
        "ends": "short",
        "text": "For someone other than yourself. The die keeps for ten minutes.",
    }


def potion_of_healing(sheet: Sheet) -> Stats:
    names = {"potion", "healing_potion", "potion_of_healing"}
    supply = next((name for name, _ in sheet.supplies if key_of(name).replace("potions", "potion") in names), "")
    return {"whom": "ally", "does": "healing", "damage": "2d4+2", "spends": supply}


FEATURES: Catalogue = {
    "Bardic Inspiration": bardic_inspiration,
    "Danger Sense": {
        "when": "always",
        "grants": ["advantage_saves"],
        "only_rolls": ["dexterity_save"],
        "text": "Only against what you can see, and not while blinded, deafened or incapacitated.",
    },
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
    "Flurry of Blows": {"kind": "unarmed", "spends": "Ki", "sequence": ["Unarmed Strike 2"]},
    "Improved Divine Smite": {"when": "on_my_hit", "only_with": "melee_weapon", "damage": "1d8[radiant]"},
    "Ki": ki,
    "Lay on Hands": lay_on_hands,
    "Martial Arts": martial_arts,
    "Patient Defense": {
        "whom": "self",
        "spends": "Ki",
        "grants": ["disadvantage_against", "advantage_saves"],
        "only_rolls": ["dexterity_save"],
        "ends": "my_turn_start",
    },
    "Potion of Healing": potion_of_healing,
    "Rage": rage,
    "Reckless Attack": {
        "whom": "self",
        "only_with": "strength_melee",
        "grants": ["advantage_attacks", "advantage_against"],
        "ends": "my_turn_start",
    },
    "Second Wind": {"whom": "self", "does": "healing", "damage": "1d10", "plus": "level", "uses": 1, "per": "short"},
    "Sneak Attack": sneak_attack,
    "Stunning Strike": stunning_strike,
    "Uncanny Dodge": {"when": "when_hit", "whom": "self", "reaction": True, "grants": ["halves"]},
}
SPELLS = {
    name: stats
    for path in sorted(Path(__file__).with_name("spells").glob("*.toml"))
    for name, stats in read_catalogue(path).items()
}
CATALOGUE: Catalogue = {**FEATURES, **SPELLS}
