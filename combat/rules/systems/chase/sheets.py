"""What is written down: sheets, weapons, options, conditions and tracks."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeAlias

from ... import attack as core
from ...creature import Condition, Creature, names_of
from ...fields import Chip, Choice, Flags, Fold, Number, OptionalNumber, Record, Toggle, Words, titled
from ...ruleset import TEMPORARY_HP, hit_points
from ...shared import d20
from ...terms import Term
from ...tracks import Track

ATTRIBUTES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
SAVES = {
    "fortitude": ("constitution", "charisma"),
    "reflex": ("strength", "dexterity"),
    "will": ("intelligence", "wisdom"),
}
BOUGHT = ("Disadvantage", "plain", "Advantage")

OFF_GUARD = Condition("off_guard", "Off-Guard")
PRONE = Condition("prone", "Prone")
BLOODIED = Condition("bloodied", "Bloodied")
DYING = Condition("dying", "Dying", helpless=True)
CONDITIONS = (OFF_GUARD, PRONE)
FIGURES = {"": "Nothing", "spell": "Spell attribute", "proficiency": "PB", **titled(*ATTRIBUTES)}
CHARGES = {"": "No charge", "2": "Charge ◆◆", "3": "Charge ◆◆◆", "banked": "Charge banked"}


class Sheet(d20.Sheet):
    defense = Number("Armor Class", 10)
    armor_hp = Number("Armor HP", 0, 0, 9_999)
    proficiency_bonus = Number("Proficiency Bonus", 1, 0, 30)
    strength = Number("Strength", 0, -5, 20)
    dexterity = Number("Dexterity", 0, -5, 20)
    constitution = Number("Constitution", 0, -5, 20)
    intelligence = Number("Intelligence", 0, -5, 20)
    wisdom = Number("Wisdom", 0, -5, 20)
    charisma = Number("Charisma", 0, -5, 20)
    spell_ability = Choice("Spell attribute", "intelligence", titled(*ATTRIBUTES))
    attack_attribute = Choice(
        "Class's attack attribute",
        "",
        {"": "None", **titled(*ATTRIBUTES)},
        fold=Fold.FEATURES,
        help="Weapons use it where it is higher than their own.",
    )
    damage_reduction = Number(
        "Damage Reduction", 0, 0, 999, rare=True, fold=Fold.DEFENSES, help="Taken off each type of damage."
    )
    reduces = Words(
        "Damage Reduction is only for",
        typed=True,
        rare=True,
        fold=Fold.DEFENSES,
        help="Damage types. Leave empty for all.",
    )
    saves = Flags("Proficient saves", titled(*SAVES))
    additional_attacks = Number("Additional Attacks", 0, 0, 9, fold=Fold.FEATURES)
    multiweapon_fighting = Toggle("Multiweapon Fighting", fold=Fold.FEATURES)
    breakpoint = Toggle(
        "Blockstun at Bloodied", role="npc", fold=Fold.FEATURES, help="Every player character has this."
    )

    @property
    def pb(self) -> Term:
        return Term("PB", self.proficiency_bonus, key="pb")

    def figure(self, name: str) -> int:
        return int(self[{"spell": self.spell_ability, "proficiency": "proficiency_bonus"}.get(name, name)])


class Weapon(d20.Weapon):
    condition_names = names_of(CONDITIONS)
    figure_names = FIGURES
    traits = Flags("Traits", titled("finesse", "zen", "agile", "two_hand_only", "charging_strikes"))
    actions = OptionalNumber("Actions", high=3, group="cost", help="Leave empty to choose each time.")
    crit_margin = Number("Critical margin", 10, 1, 30, fold=Fold.RARE, help="How far over AC a critical begins.")
    crit_range = Number("Lowest critical face", 20, 2, 20, fold=Fold.RARE)
    crit_multiplier = Number("Critical multiplier", 2, 1, 10, fold=Fold.RARE)
    save = Choice("Save", "", d20.save_choices(SAVES))


class Options(d20.Options):
    actions = Number(
        "Actions",
        2,
        1,
        3,
        prominent=True,
        lasting=True,
        priced=True,
        for_any_ability=True,
        when=lambda attack: chooses_actions(attack),
        chips=lambda attack: prices(attack),
    )
    charge = Choice(
        "Charging Strikes",
        "",
        CHARGES,
        prominent=True,
        when=lambda attack: can_charge(attack.weapon),
        chips=lambda attack: charges(attack),
    )
    off_hand = Toggle(
        "Off hand", when=lambda attack: attack.weapon.kind in ("melee", "ranged") and is_bought(attack.weapon)
    )
    bonus_stages = Number("Bonus Dice", 0, checks=True)
    penalty_stages = Number("Penalty Dice", 0, checks=True)
    skilled = d20.skilled_field()


class HouseRules(Record):
    multiattack_penalty = Toggle(
        "Multiattack Penalty", help="Every Attack costs 1 action, and each in a turn is harder than the last."
    )
    natural_one_can_hit = Toggle("A natural 1 can hit", help="If its total reaches the AC.")
    full_off_hand = Toggle("Full off-hand damage", help="The off hand keeps its die size and its attribute.")


Attempt: TypeAlias = core.Attempt[Sheet, Options, HouseRules]
Attack: TypeAlias = core.Attack[Sheet, Weapon, Options, HouseRules]
Blow: TypeAlias = core.Blow[Sheet, Weapon, Options, HouseRules]


def buys(attack: Attack) -> bool:
    """An off-hand attack is free, and a banked Attack is rolled before another is bought."""
    return not attack.options.off_hand and not attack.actor["banked"]


def is_bought(weapon: Weapon) -> bool:
    """It is rolled with an Attack from the Attack Action, and has no price of its own."""
    return weapon.rolls_to_hit and weapon.actions is None


def prices(attack: Attack) -> list[Chip]:
    rolls = attack.weapon.rolls_to_hit
    return [Chip(str(n), f"{n} {'◆' * n}", hint if rolls else "") for n, hint in enumerate(BOUGHT, 1)]


def can_charge(weapon: Weapon) -> bool:
    return "charging_strikes" in weapon.traits and is_bought(weapon)


def charges(attack: Attack) -> list[Chip]:
    chips = [Chip("", CHARGES[""]), *(Chip(str(n), "Charge", f"{'◆' * n} ×{n}") for n in (2, 3))]
    if (banked := attack.actor["banked"]) > 1:
        chips.append(Chip("banked", "Charge", f"banked ×{banked}"))
    return chips


def charged(attack: Attack) -> int:
    """How many actions or Attacks go into this one roll, by Charging Strikes. 0 if it is not charged."""
    charge = attack.options.charge if can_charge(attack.weapon) else ""
    return attack.actor["banked"] if charge == "banked" else int(charge or 0)


def chooses_actions(attack: Attack) -> bool:
    """CHASE gives no cost for what has no attack roll, so unless its record does, that one is asked for."""
    if attack.weapon.actions is not None or attack.weapon.sequence or charged(attack):
        return False
    varies = attack.actor.is_pc and buys(attack) and not attack.house.multiattack_penalty
    return varies or not attack.weapon.rolls_to_hit


def bloodied_at(sheet: Sheet) -> int:
    return (sheet.max_hp + 1) // 2


def tracks(creature: Creature[Sheet]) -> Iterator[Track]:
    sheet = creature.sheet
    yield from (hit_points(sheet), TEMPORARY_HP)
    if sheet.armor_hp:
        yield Track("armor_hp", "Armor HP", sheet.armor_hp, sheet.armor_hp, resets=("fight", "short", "long"))
    yield from TURN_TRACKS


BOOKKEEPING = {
    "hasty": "1-action Attacks banked",
    "careful": "3-action Attacks banked",
    "off_hand": "Off-hand attacks earned",
    "attack_actions": "Attack Actions taken",
}
LAPSING = Track("", "", 0, 20, "none", ("turn_end", "fight"), quiet=True)
TURN_TRACKS = (
    Track("actions", "Actions", 3, 3, "pips", resets=("turn", "fight")),
    replace(LAPSING, key="banked", label="Banked Attacks", look="number"),
    replace(LAPSING, key="penalty", label="Multiattack Penalty", look="number", most=9),
    *(replace(LAPSING, key=key, label=label) for key, label in BOOKKEEPING.items()),
)


def implied(creature: Creature[Sheet]) -> list[Condition]:
    if creature.is_down:
        return [DYING] if creature.is_pc else []
    return [BLOODIED] if creature.is_pc and creature["hp"] <= bloodied_at(creature.sheet) else []
