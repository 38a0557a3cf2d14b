"""What is written down: sheets, weapons, options, conditions and tracks."""

from collections.abc import Iterator
from typing import TypeAlias

from ... import attack as core
from ...creature import Condition, Creature, names_of
from ...damage_types import DamageTypes
from ...fields import Chip, Choice, Flags, Fold, Number, OptionalNumber, Record, Toggle, titled
from ...ruleset import TEMPORARY_HP, hit_points
from ...scenery import is_scenery
from ...shared import d20
from ...terms import Term
from ...tracks import Track
from .objects import ITEMS

ABILITIES = ("strength", "dexterity", "constitution", "knowledge", "perception", "charisma")
SAVES = {
    "scuffle": ("strength", "dexterity"),
    "grit": ("strength", "constitution"),
    "reflex": ("dexterity", "perception"),
    "will": ("knowledge", "charisma"),
}
STRIKE = ("bash", "pierce", "slash")
DAMAGE_TYPES = DamageTypes(
    (*STRIKE, "strike", *d20.ELEMENTS),
    "1d8[slash]+1d6[fire]",
    d20.OTHER_WORDS
    | dict.fromkeys(("bludgeoning", "bludgeon", "blunt", "bashing"), "bash")
    | {"piercing": "pierce", "slashing": "slash", "physical": "strike"},
)
IMPROVISED_RANGE = 20

BLINDED = Condition("blinded", "Blinded", own="disadvantage", against="advantage")
INVISIBLE = Condition("invisible", "Invisible", own="advantage", against="disadvantage")
ELSEWHERE = Condition("elsewhere", "Not where guessed", secret=True)
PRONE = Condition("prone", "Prone", own="disadvantage")
GRAPPLED = Condition("grappled", "Grappled")
HELPED = Condition("helped", "Helped", own="advantage")
UNDERWATER = Condition("underwater", "Underwater")
INCAPACITATED = Condition("incapacitated", "Incapacitated", helpless=True)
UNCONSCIOUS = Condition("unconscious", "Unconscious", helpless=True)
DEFEATED = Condition("defeated", "Defeated", helpless=True, out=True)
CONDITIONS = (BLINDED, GRAPPLED, HELPED, INCAPACITATED, INVISIBLE, ELSEWHERE, PRONE, UNCONSCIOUS, UNDERWATER)
FIGURES = {"": "Nothing", "spell": "Spell modifier", "level": "Level", "proficiency": "PB", **titled(*ABILITIES)}


class Sheet(d20.Sheet):
    damage_types = DAMAGE_TYPES
    defense = Number("Defense", 10, help="8 + PB + Dexterity modifier + armor, 25 at most; then add a shield.")
    level = Number("Level", 1, 1, 30)
    proficiency_bonus = OptionalNumber("PB", high=20, fold=Fold.RARE, help="Leave empty to go by level.")
    strength = Number("Strength", 10, 1, 30)
    dexterity = Number("Dexterity", 10, 1, 30)
    constitution = Number("Constitution", 10, 1, 30)
    knowledge = Number("Knowledge", 10, 1, 30)
    perception = Number("Perception", 10, 1, 30)
    charisma = Number("Charisma", 10, 1, 30)
    spell_ability = Choice("Spell ability", "charisma", titled(*ABILITIES))
    reach = Number("Reach, in feet", 5, 0, 500, fold=Fold.FEATURES)
    size = Choice("Size", "medium", d20.SIZES, fold=Fold.FEATURES)
    rerolls = Toggle(
        "Has rerolls",
        fold=Fold.FEATURES,
        help="Offers a reroll on the card of a missed attack, a check or a failed save.",
    )

    @property
    def in_a_line(self) -> str:
        return f"Level {self.level}"

    @property
    def pb(self) -> int:
        return d20.bonus_by_level(self.level) if self.proficiency_bonus is None else self.proficiency_bonus

    def figure(self, name: str) -> int:
        if name == "level":
            return self.level
        return self.pb if name == "proficiency" else d20.modifier(self[self.spell_ability if name == "spell" else name])


class Weapon(d20.Weapon):
    damage_types = DAMAGE_TYPES
    condition_names = names_of(CONDITIONS)
    figure_names = FIGURES
    traits = Flags("Properties", titled("finesse", "aimed", "reach", "thrown", "heavy", "dire"))
    proficient = Toggle("Proficient", True, fold=Fold.RARE)
    range = OptionalNumber("Range, in feet", high=99_999, help="Needed to shoot or throw.")
    long_range = OptionalNumber("Long range, in feet", high=99_999)
    save = Choice("Save", "", d20.save_choices(SAVES))
    size_limit = Toggle("Only on a creature at most one size larger", group="whom")
    sunders = Toggle("After my hit, it strikes an item instead", group="does")

    def validate(self) -> None:
        super().validate()
        d20.check_ranges(self.range, self.long_range)


def distances(attack: "Attack") -> list[Chip]:
    """A chip for each distance at which something changes."""
    if ranged(attack):
        short, long = ranges(attack)
        near = [20] if attack.target.has(PRONE) and short > 20 else []
        chips = [Chip(str(feet), f"to {feet} ft") for feet in (*near, short)]
        chips += [Chip(str(long), f"to {long} ft", "hindered")] if long > short else []
    else:
        long = reach(attack)
        chips = [Chip(str(long), f"to {long} ft")]
    return [*chips, Chip(str(long + 5), "Farther")]


class Options(d20.Options):
    damage_types = DAMAGE_TYPES
    distance = Number(
        "Distance",
        5,
        0,
        999_999,
        prominent=True,
        lasting=True,
        chips=distances,
        when=lambda attack: attack.weapon.is_hostile,
    )
    object_defense = OptionalNumber(
        "Its defense", help="If the narrator gives another.", when=lambda attack: is_scenery(attack.target.key)
    )
    cover = d20.cover_field()
    ability = Choice("Ability", "", {"": "The best", **titled(*ABILITIES)}, when=lambda attack: attack.weapon.is_spell)
    use = d20.use_field()
    threatened = Toggle("Threatened", when=lambda attack: ranged(attack))
    target_unseen = Toggle("Target unseen")
    attacker_unseen = Toggle("Attacker unseen")
    wrong_guess = Toggle("Wrong guess", gm_only=True)
    at_grappler = Toggle("At the grappler", when=lambda attack: attack.actor.has(GRAPPLED))
    reroll = Toggle("Reroll the d20", checks=True)
    reroll_damage = Toggle("Reroll the damage")
    item = Choice("If I sunder, the item is", "item", ITEMS, when=lambda attack: can_sunder(attack))
    hindrances = Number("Other hindrances", 0)


Attempt: TypeAlias = core.Attempt[Sheet, Options, Record]
Attack: TypeAlias = core.Attack[Sheet, Weapon, Options, Record]
Blow: TypeAlias = core.Blow[Sheet, Weapon, Options, Record]


# How a weapon is used


def ranged(attack: Attack) -> bool:
    return d20.at_range(attack.weapon, attack.options.use)


def improvised(attack: Attack) -> bool:
    return d20.misused(attack.weapon, attack.options.use)


def has(attack: Attack, trait: str) -> bool:
    return trait in attack.weapon.traits and not improvised(attack)


def can_sunder(attack: Attack) -> bool:
    return attack.weapon.gives == "damage" and attack.fits("melee_weapon") and not is_scenery(attack.target.key)


def reach(attack: Attack) -> int:
    return attack.sheet.reach + (5 if has(attack, "reach") else 0)


def ranges(attack: Attack) -> tuple[int, int]:
    short = attack.weapon.range or (IMPROVISED_RANGE if improvised(attack) else 0)
    return short, attack.weapon.long_range or short


def own_dice(attack: Attack) -> list[Term]:
    return d20.improvised_dice("bash") if improvised(attack) else d20.weapon_dice(attack, not ranged(attack), "bash")


def tracks(creature: Creature[Sheet]) -> Iterator[Track]:
    yield from (hit_points(creature.sheet), TEMPORARY_HP)
    if creature.is_pc:
        tenacity = max(0, creature.sheet.pb + d20.modifier(creature.sheet.constitution))
        yield Track("tenacity", "Tenacity", tenacity, tenacity, "pips")
        yield Track("exhaustion", "Exhaustion", 0, 10, quiet=True)
        yield Track("defeated", "Defeated", 0, 1, "none", resets=("heal",))


def implied(creature: Creature[Sheet]) -> list[Condition]:
    if not creature.is_pc or not creature.is_down:
        return []
    return [DEFEATED if creature["defeated"] else UNCONSCIOUS]
