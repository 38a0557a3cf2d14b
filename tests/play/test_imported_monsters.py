"""Fights with monsters that were pasted as stat blocks."""

import pytest

from .fights import cases, fight, play, step

pytestmark = pytest.mark.django_db

TOP = "Mire Thing\nMedium undead, unaligned\nArmor Class 12\nHit Points 30\n"
GORE = "Actions\nGore. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 5 (1d6 + 2) piercing damage.\n"
BLADES = [
    {"name": "Sword", "damage": "10[slashing]", "attack_bonus": "0"},
    {"name": "Silver", "damage": "10[slashing]", "attack_bonus": "0", "traits": ["silvered"]},
]
HERO = {"name": "Hero", "role": "pc", "defense": 12, "max_hp": 40, "weapons": BLADES}


def cast(text):
    return [{"import": TOP + text, "name": "It"}, HERO]


def gore(expect, **more):
    return step("use", {"Hero": expect}, by="It", what="Gore", at=["Hero"], **more)


def strike(what, hp, **more):
    return step("use", {"It": {"hp": hp}}, by="Hero", what=what, at=["It"], **more)


@pytest.mark.parametrize("case", cases("imported"), ids=lambda case: case["name"])
def test_a_listed_fight(case):
    assert len(play(case)) == len(case["steps"])


@pytest.mark.parametrize("ruleset", ["5e", "bg3"])
def test_a_charge_and_pack_tactics_count_only_when_ticked(ruleset):
    traits = (
        "Charge. If the thing moves at least 20 feet straight toward a target and then hits it with a gore attack on "
        "the same turn, the target takes an extra 4 (1d8) piercing damage. If the target is a creature, it must "
        "succeed on a DC 11 Strength saving throw or be knocked prone.\n"
        "Pack Tactics. The thing has advantage on an attack roll against a creature if a friend is next to it.\n"
    )
    fight(
        ruleset,
        cast(traits + GORE),
        gore({"hp": 37, "lacks": ["prone"]}, d20=[10], d6=[1]),
        gore({"hp": 34}, options={"using": ["pack_tactics"]}, d20=[2, 10], d6=[1]),
        gore({"hp": 26, "has": ["prone"]}, options={"using": ["charge"]}, d20=[10, 10], d6=[1], d8=[5]),
    )


def test_the_2024_charge_is_an_option_too():
    action = (
        "Actions\nGore. Melee Attack Roll: +4, reach 5 ft. Hit: 5 (1d6 + 2) Piercing damage. If the target is a Large "
        "or smaller creature and the thing moved 20+ feet straight toward it immediately before the hit, the target "
        "takes an extra 4 (1d8) Piercing damage and has the Prone condition."
    )
    fight(
        "5e",
        cast(action),
        gore({"hp": 37, "lacks": ["prone"]}, d20=[10], d6=[1]),
        gore({"hp": 29, "has": ["prone"]}, options={"using": ["gore_charge"]}, d20=[10], d6=[1], d8=[5]),
    )


def test_silver_gets_past_and_a_parry_turns_a_hit():
    text = (
        "Damage Immunities bludgeoning, piercing, and slashing from nonmagical attacks that aren't silvered\n"
        f"{GORE}Reactions\nParry. The thing adds 2 to its AC against one melee attack that would hit it."
    )
    parry = step("react", {"It": {"hp": 30}}, by="It", what="Parry")
    fight("5e", cast(text), strike("Sword", 30, d20=[15]), strike("Silver", 20, d20=[13]), parry)


def test_undead_fortitude_keeps_it_up():
    trait = (
        "Undead Fortitude. If damage reduces it to 0 Hit Points, it makes a Constitution saving throw (DC 5 plus "
        "the damage taken) unless the damage is Radiant or from a Critical Hit. On a successful save, it has 1 left.\n"
    )
    hurt = step("set", at="It", tracks={"hp": 5})
    fight("5e", cast(trait + GORE), hurt, strike("Sword", 1, d20=[15, 15]), strike("Sword", 0, d20=[15, 14]))


def test_an_innate_spell_has_uses_and_the_printed_dc():
    action = (
        "Actions\nSpellcasting. The thing casts one of these, using Wisdom as the spellcasting ability (spell save DC "
        "14):\nAt Will: Light\n1/Day Each: Fireball (level 4 version), Fly"
    )
    blast = {"by": "It", "what": "Fireball", "at": ["Hero"]}
    first = step("use", {"Hero": {"hp": 31}}, **blast, d6=[1] * 9, d20=[13])
    fight("5e", cast(action), first, step("use", refused=True, **blast))


def test_two_breaths_share_one_recharge():
    action = (
        "Actions\nBreath Weapons (Recharge 5–6). The thing uses one of the following breath weapons.\n"
        "Hot Breath. Each creature in a cone must make a DC 11 Dexterity saving throw, taking 3 (1d6) fire damage on a "
        "failed save, or half as much damage on a successful one.\n"
        "Dull Breath. Each creature must succeed on a DC 11 Constitution saving throw or be blinded for 1 minute."
    )
    dull = step("use", {"Hero": {"has": ["blinded"]}}, by="It", what="Dull Breath", at=["Hero"], d20=[10])
    fight("5e", cast(action), dull, step("use", refused=True, by="It", what="Hot Breath", at=["Hero"]))


SAVE = "must succeed on a DC 15 Constitution saving throw"
BITE = "Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 1 piercing damage, and the target"


@pytest.mark.parametrize(
    ("passage", "is_magic"),
    [
        (f"Each creature in a 15-foot cone {SAVE} or take 7 (2d6) fire damage.", False),
        (f"Each creature in a 15-foot cone {SAVE} or be poisoned. Only magic can cure it.", False),
        (f"Each creature near it {SAVE} against this magic or take 7 (2d6) fire damage.", True),
        (f"It sings a magical song. Each creature near it {SAVE} or be charmed.", True),
        (f"{BITE} {SAVE} or be poisoned.", False),
        (f"{BITE} {SAVE} or be magically poisoned.", True),
    ],
)
def test_magic_resistance_helps_only_against_what_is_magic(passage, is_magic):
    warded = HERO | {"abilities": [{"name": "Ward", "when": "always", "grants": ["advantage_against_spells"]}]}
    faces = [19] * ("to hit" in passage) + [20] * (1 + is_magic)
    fight(
        "5e",
        [{"import": f"{TOP}{GORE}Blight. {passage}", "name": "It"}, warded],
        step("use", by="It", what="Blight", at=["Hero"], d20=faces, others=1),
    )
