"""What Baldur's Gate 3 and 5e agree on: the sheet, abilities, criticals, spells, checks and saves."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any, Self, TypeAlias

from .. import attack as core
from ..abilities.owned import key_of
from ..attack import MAX_VOLLEY
from ..creature import Condition, Creature, Status
from ..damage import each_pool, first_pool
from ..errors import Refused
from ..expression import Pool, repeated
from ..fields import Choice, Flags, Number, Numbers, OptionalNumber, Record, Toggle, Words, titled
from ..ruleset import Check, Reaction
from ..terms import Judge, Outcome, Plan, Term, Throw
from ..tracks import Moment
from . import classes, d20
from .skills import LABELS, SKILLS, PrintedSkills

ABILITIES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
CASTERS = {
    **dict.fromkeys(("wizard", "arcane_trickster", "eldritch_knight"), "intelligence"),
    **dict.fromkeys(("cleric", "druid", "ranger"), "wisdom"),
    **dict.fromkeys(("bard", "paladin", "sorcerer", "warlock"), "charisma"),
}
NON_CASTERS = {"fighter": "intelligence", "rogue": "intelligence", "monk": "wisdom", "barbarian": "charisma"}
FEATS = (
    "agonising_blast",
    "archery",
    "critical_immunity",
    "great_weapon_fighting",
    "halfling_luck",
    "shield_spell",
    "two_weapon_fighting",
)
TRAITS = ("finesse", "thrown", "light", "two_handed", "magical", "silvered", "adamantine")
SCALING = {
    "none": "Does not grow",
    "cantrip_dice": "A cantrip: more dice with level",
    "cantrip_beams": "A cantrip: more beams with level",
    "slot_dice": "One more die for each slot level",
    "slot_darts": "One more dart for each slot level",
}
SHIELD = Status("Shield", defense=5, key="shield")
CAST_SHIELD = Reaction("shield", "Shield", "hit", lambda each: False, status=SHIELD)
"""Only for cards of release 0.1.0. Shield is now an ability, which the feat brings."""
TYPES = (
    *("aberration", "beast", "celestial", "construct", "dragon", "elemental", "fey", "fiend", "giant", "humanoid"),
    *("monstrosity", "ooze", "plant", "undead"),
)


class Sheet(d20.Sheet):
    level = Number("Level", 1, 1, 30)
    class_ = Choice("Class", "fighter", titled(*sorted(CASTERS | NON_CASTERS)))
    proficiency_bonus = OptionalNumber("Proficiency bonus", high=20, help="Leave empty to go by level.")
    strength = Number("Strength", 10, 1, 30)
    dexterity = Number("Dexterity", 10, 1, 30)
    constitution = Number("Constitution", 10, 1, 30)
    intelligence = Number("Intelligence", 10, 1, 30)
    wisdom = Number("Wisdom", 10, 1, 30)
    charisma = Number("Charisma", 10, 1, 30)
    saves = Flags("Proficient saves", titled(*ABILITIES))
    save_bonus = Number("Bonus to all saves", 0, -20, 20, help="From a ring or a cloak. A printed save already has it.")
    strength_save = OptionalNumber(
        "Printed Strength save", low=-20, rare=True, help="A printed save replaces the usual one."
    )
    dexterity_save = OptionalNumber("Printed Dexterity save", low=-20, rare=True)
    constitution_save = OptionalNumber("Printed Constitution save", low=-20, rare=True)
    intelligence_save = OptionalNumber("Printed Intelligence save", low=-20, rare=True)
    wisdom_save = OptionalNumber("Printed Wisdom save", low=-20, rare=True)
    charisma_save = OptionalNumber("Printed Charisma save", low=-20, rare=True)
    skills = Flags("Proficient skills", LABELS)
    expertise = Flags("Expertise", LABELS, rare=True, help="These add twice the proficiency bonus.")
    printed_skills = PrintedSkills("Printed skills", rare=True, help="For a stat block: Perception +4, Stealth +6")
    crit_range = Number("Lowest critical face", 20, 1, 20)
    feats = Flags("Feats and features", titled(*FEATS))

    type_ = Choice("Creature type", "", {"": "Not given", **titled(*TYPES)})
    condition_immunities = Words("Immune to conditions", rare=True, help="Such as poisoned, charmed.")
    resistant_nonmagical = Words("Resistant to, from nonmagical attacks", typed=True, rare=True)
    immune_nonmagical = Words("Immune to, from nonmagical attacks", typed=True, rare=True)
    bypassed_by = Flags("Except from weapons that are", titled("silvered", "adamantine"), rare=True)
    magic_weapons = Toggle("Its weapon attacks are magical", rare=True)
    counts_hit_dice = Toggle(
        "Count Hit Dice", role="pc", suggested=True, help="The player spends them after a short rest."
    )
    slots_by_class = Toggle(
        "Spell slots follow class and level", suggested=True, help="With no slots, spells cost nothing."
    )
    slots = Numbers("Spell slots", help="To type them instead, as for a multiclass. From the first level: 4, 3, 2")
    casting_ability = Choice("Spellcasting ability", "", {"": "By class", **titled(*ABILITIES)}, rare=True)
    spell_dc = OptionalNumber("Printed spell save DC", low=1, rare=True)
    spell_attack = OptionalNumber("Printed spell attack bonus", low=-20, rare=True)

    @property
    def spell_slots(self) -> tuple[int, ...]:
        return self.slots or (classes.slots_of(self.class_, self.level) if self.slots_by_class else ())

    @property
    def slots_return(self) -> Moment:
        return "short" if self.class_ == "warlock" else "long"

    @property
    def creature_type(self) -> str:
        return self.type_

    @property
    def immune_conditions(self) -> tuple[str, ...]:
        return self.condition_immunities

    @property
    def at_a_glance(self) -> tuple[tuple[str, int], ...]:
        return (("Passive Perception", 10 + d20.flat(*self.skill_terms("perception"))),)

    def struck_by(self, attack: "Attack") -> Self:
        if not (self.resistant_nonmagical or self.immune_nonmagical):
            return self
        weapon = attack.weapon
        magical = weapon.is_spell or weapon.enchantment > 0 or attack.sheet.magic_weapons
        if magical or {"magical", *self.bypassed_by} & set(weapon.traits):
            return self
        return self.but(
            resistant=self.resistant + self.resistant_nonmagical, immune=self.immune + self.immune_nonmagical
        )

    def skill_terms(self, skill: str, skilled: bool = False) -> list[Term]:
        """`skilled` is the player's word that they are proficient, where the sheet does not say so."""
        if (printed := dict(self.printed_skills).get(LABELS[skill])) is not None:
            return [Term("Printed skill", printed, key="printed skill")]
        terms = [d20.best(self, [SKILLS[skill]])]
        if skill in self.expertise:
            return [*terms, Term("Expertise", 2 * d20.flat(self.proficiency), key="expertise")]
        return [*terms, self.proficiency] if skilled or skill in self.skills else terms

    def lists(self, *names: str) -> bool:
        """Whether it has any of these from the catalogue."""
        return any(isinstance(each, str) and key_of(each) in map(key_of, names) for each in self.abilities)

    def figure(self, name: str) -> int:
        if name == "level":
            return self.level
        return (
            d20.flat(self.proficiency)
            if name == "proficiency"
            else d20.modifier(self[self.spell_ability if name == "spell" else name])
        )

    @property
    def proficiency(self) -> Term:
        given = self.proficiency_bonus
        return Term("Proficiency", d20.bonus_by_level(self.level) if given is None else given, key="proficiency")

    @property
    def spell_ability(self) -> str:
        return self.casting_ability or (CASTERS | NON_CASTERS)[self.class_]


class Weapon(d20.Weapon):
    figure_names = {"": "Nothing", "spell": "Spellcasting modifier", **titled("level", "proficiency", *ABILITIES)}  # noqa: RUF012
    traits = Flags("Properties", titled(*TRAITS))
    proficient = Toggle("Proficient", True)
    save = Choice("Save", "", d20.save_choices(dict.fromkeys(ABILITIES)))
    scaling = Choice("Spell scaling", "none", SCALING)
    stopped_by_shield = Toggle("Shield stops it", group="does")

    @property
    def can_be_warded(self) -> bool:
        return self.rolls_to_hit or self.is_magic_missile

    @property
    def is_magic_missile(self) -> bool:
        """Release 0.1.0 had no field for it."""
        return self.stopped_by_shield or (
            self.scaling == "slot_darts" and self.resolution == "automatic" and self.is_plain
        )


class Options(d20.Options):
    advantage = Number("Advantage", 0, checks=True, prominent=True)
    disadvantage = Number("Disadvantage", 0, checks=True, prominent=True)
    use = d20.use_field()
    threatened = Toggle("Threatened", when=lambda attack: ranged(attack) and attack.weapon.rolls_to_hit)
    off_hand = Toggle("Off hand", when=lambda attack: attack.weapon.kind in ("melee", "ranged"))
    upcast = Number(
        "Higher slot levels",
        0,
        0,
        8,
        when=lambda attack: attack.weapon.scaling.startswith("slot") and not attack.weapon.level,
    )
    skilled = d20.skilled_field()


Attempt: TypeAlias = core.Attempt[Sheet, Options, Record]
Attack: TypeAlias = core.Attack[Sheet, Weapon, Options, Record]


# How the weapon is used


def ranged(attack: Attack) -> bool:
    return d20.at_range(attack.weapon, attack.options.use)


def misused(attack: Attack) -> bool:
    return d20.misused(attack.weapon, attack.options.use)


def shot(attack: Attack) -> bool:
    return attack.weapon.kind == "ranged" and ranged(attack)


def swung(attack: Attack) -> bool:
    return attack.weapon.kind == "melee" and not ranged(attack)


def in_two_hands(attack: Attack) -> bool:
    return swung(attack) and (attack.options.two_handed or "two_handed" in attack.weapon.traits)


def feat(attack: Attack, name: str) -> bool:
    return name in attack.sheet.feats and not attack.weapon.attack_bonus


def check_grip(attack: Attack) -> None:
    if attack.weapon.kind == "unarmed" and ranged(attack):
        raise Refused("An unarmed strike cannot be made at range.")
    if attack.options.off_hand and (in_two_hands(attack) or "two_handed" in attack.weapon.traits):
        raise Refused("A weapon held in two hands is not in the off hand.")


# The attack roll


def ability(attack: Attack) -> Term:
    """For a spell, or a weapon used as it was made to be."""
    weapon, sheet = attack.weapon, attack.sheet
    if weapon.is_spell:
        return d20.best(sheet, [sheet.spell_ability])
    if "finesse" in weapon.traits:
        return d20.best(sheet, ["strength", "dexterity"])
    return d20.best(sheet, ["dexterity" if weapon.is_ranged and "thrown" not in weapon.traits else "strength"])


def printed_bonus(attack: Attack) -> list[Term]:
    """The weapon's own, or else for a spell the sheet's."""
    bonus = attack.sheet.spell_attack
    if attack.weapon.attack_bonus or bonus is None or not attack.weapon.is_spell:
        return core.printed(attack.weapon)
    return [Term("Spell attack bonus", bonus, key="spell attack")]


def save_dc(attack: Attack, *terms: Term) -> int:
    """`terms` are the ability modifier and the proficiency bonus."""
    return (attack.weapon.is_spell and attack.sheet.spell_dc) or 8 + d20.flat(*terms)


def archery(attack: Attack) -> list[Term]:
    return [Term("Archery", 2, key="archery")] if feat(attack, "archery") and shot(attack) else []


def d20_roll(
    attempt: Attempt, advantages: Iterable[str] = (), disadvantages: Iterable[str] = (), *, luck_on_both: bool
) -> tuple[tuple[Term], list[Term]]:
    """The sources given are in addition to those chosen, and to those of conditions."""
    pool, remarks = d20.d20(
        [*core.edges(attempt, "advantage"), *advantages], [*core.edges(attempt, "disadvantage"), *disadvantages]
    )
    if "halfling_luck" not in attempt.sheet.feats:
        return d20.natural(pool), remarks
    lucky = replace(pool, reroll=frozenset({1}), reroll_one_die=pool.count > 1 and not luck_on_both)
    return (Term("", lucky, note="Halfling Luck", key="d20"),), remarks


def judge(attack: Attack, always_hit: Sequence[Condition] = (), hits_crit: Sequence[Condition] = ()) -> Judge:
    """The conditions are those that, on the target, would make this attack hit, or make its hit critical."""
    target = attack.target
    crit_immune = "critical_immunity" in target.sheet.feats
    return _judge(attack.sheet.crit_range, crit_immune, _because(target, always_hit), _because(target, hits_crit))


def _because(target: Creature[Sheet], conditions: Sequence[Condition]) -> str:
    """The first of these that the target has, as a reason."""
    return next((f"target {label}" for label in labels(target, conditions)), "")


@cache  # One for each critical range and condition.
def _judge(crit_range: int, crit_immune: bool, always_hit: str, hits_crit: str) -> Judge:
    def verdict(throw: Throw) -> Outcome:
        (face,) = throw.natural
        if face == 1 and not always_hit:
            return Outcome("critical_miss", "natural 1")
        if face >= max(crit_range, 2) and not crit_immune:
            return Outcome("critical", f"natural {face}")
        if throw.total < throw.defense and not always_hit:
            return Outcome("miss")
        return Outcome("critical", hits_crit) if hits_crit and not crit_immune else Outcome("hit", always_hit)

    return verdict


def labels(creature: Creature[Sheet], conditions: Iterable[Condition]) -> list[str]:
    """The names of those of these conditions that it has."""
    return [each.label for each in conditions if creature.has(each)]


# Damage


def upcast(attack: Attack) -> int:
    return attack.steps_above if attack.weapon.level else attack.options.upcast


def cantrip_step(attack: Attack, levels: Sequence[int]) -> int:
    return 1 + sum(attack.sheet.level >= level for level in levels)


def volley(cantrip_levels: Sequence[int], attack: Attack) -> int:
    weapon = attack.weapon
    if weapon.scaling == "cantrip_beams":
        return min(weapon.rolls * cantrip_step(attack, cantrip_levels), MAX_VOLLEY)
    return min(weapon.rolls + (upcast(attack) if weapon.scaling == "slot_darts" else 0), MAX_VOLLEY)


def own_dice(attack: Attack, cantrip_levels: Sequence[int]) -> list[Term]:
    if misused(attack):
        return d20.improvised_dice("bludgeoning")
    terms = d20.weapon_dice(attack, not ranged(attack), "bludgeoning")
    step, higher = cantrip_step(attack, cantrip_levels), upcast(attack)
    if attack.weapon.scaling == "cantrip_dice" and step > 1:
        return first_pool(terms, lambda pool: repeated(pool, step), f"level {attack.sheet.level}")
    if attack.weapon.scaling == "slot_dice" and higher:
        return first_pool(terms, lambda pool: replace(pool, count=pool.count + higher), "higher slot")
    return terms


def damage_modifier(attack: Attack, modifier: Term) -> Iterator[Term]:
    """What becomes of the ability modifier that the attack was made with."""
    if attack.weapon.is_spell:
        if feat(attack, "agonising_blast") and attack.weapon.scaling == "cantrip_beams":
            yield Term("Agonising Blast", max(0, d20.modifier(attack.sheet.charisma)), key="agonising blast")
    elif not attack.weapon.attack_bonus:
        weak_hand = attack.options.off_hand and not feat(attack, "two_weapon_fighting")
        yield modifier.lost("off hand") if weak_hand and d20.flat(modifier) > 0 else modifier


def landing(attack: Attack, outcome: Outcome, terms: list[Term]) -> list[Term]:
    """Shield stops Magic Missile's darts, and a critical hit rolls twice as many dice."""
    if attack.weapon.is_magic_missile and SHIELD.track in attack.target.values:
        return [term.lost("blocked by Shield") for term in terms]
    return each_pool(terms, lambda pool: repeated(pool, 2), "doubled") if outcome.critical else terms


def great_weapon_fighting(attack: Attack, terms: list[Term]) -> list[Term]:
    def reroll_low_faces(pool: Pool) -> Pool:
        return pool if pool.reroll_until_clear else replace(pool, reroll=pool.reroll | {1, min(2, pool.sides)})

    applies = feat(attack, "great_weapon_fighting") and in_two_hands(attack)
    return each_pool(terms, reroll_low_faces, "Great Weapon Fighting") if applies else terms


# Checks and saves


def check_terms(name: str, attempt: Attempt) -> list[Term]:
    """`name` is an ability or a skill."""
    if name in SKILLS:
        return attempt.sheet.skill_terms(name, attempt.options.skilled) + core.bonuses(attempt, "check")
    terms = [d20.best(attempt.sheet, [name])]
    if attempt.options.skilled:
        terms.append(attempt.sheet.proficiency)
    return terms + core.bonuses(attempt, "check")


def save_terms(name: str, attempt: Attempt) -> list[Term]:
    sheet, others = attempt.sheet, core.bonuses(attempt, "save")
    if (printed := sheet[f"{name}_save"]) is not None:
        return [Term("Printed save", printed, key="printed save"), *others]
    terms = [d20.best(sheet, [name])]
    if name in sheet.saves:
        terms.append(sheet.proficiency)
    if sheet.save_bonus:
        terms.append(Term("Bonus to saves", sheet.save_bonus, key="save bonus"))
    return terms + others


def save_judge(name: str, attempt: Attempt, immobile: Iterable[Condition]) -> Judge:
    """A creature that cannot move fails every Strength and Dexterity save."""
    causes = labels(attempt.actor, immobile) if name in ("strength", "dexterity") else []
    return d20.fails(causes[0]) if causes else d20.meets


def checks_and_saves(check: Callable[[str, Any], Plan], save: Callable[[str, Any], Plan]) -> Iterator[Check]:
    yield from (Check(name, name.capitalize(), "Checks", partial(check, name)) for name in ABILITIES)
    yield from (Check(f"{name}_save", f"{name.capitalize()} save", "Saves", partial(save, name)) for name in ABILITIES)
    yield from (Check(name, label, "Skills", partial(check, name)) for name, label in LABELS.items())


# Abilities


def concentration(damage: int) -> tuple[str, int]:
    return "constitution_save", max(10, damage // 2)


def implied_abilities(sheet: Sheet) -> list[str]:
    """What spends ki brings it, unless a counter holds it."""
    counts_ki = any(key_of(name) == "ki" for name, _ in sheet.counters)
    implied = {
        "Shield": "shield_spell" in sheet.feats,
        "Ki": sheet.lists("Flurry of Blows", "Patient Defense", "Stunning Strike") and not counts_ki,
        "Martial Arts": sheet.lists("Flurry of Blows"),
    }
    return [name for name, follows in implied.items() if follows]
