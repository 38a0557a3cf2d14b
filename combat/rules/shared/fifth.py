"""What Baldur's Gate 3 and 5e agree on: options, abilities, criticals, spells, checks and saves."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any, TypeAlias

from .. import attack as core
from ..abilities.owned import key_of
from ..attack import MAX_VOLLEY
from ..creature import Condition, Creature
from ..damage import each_pool, first_pool
from ..errors import Refused
from ..expression import Pool, repeated
from ..fields import Number, Record, Toggle
from ..ruleset import Check
from ..terms import Judge, Outcome, Plan, Term, Throw
from . import d20
from .fifth_sheets import (
    ABILITIES,
    SHIELD,
    Sheet,
    Weapon,
)
from .skills import LABELS, SKILLS


class Options(d20.Options):
    advantage = Number("Advantage", 0, checks=True, prominent=True, stacks=False)
    disadvantage = Number("Disadvantage", 0, checks=True, prominent=True, stacks=False)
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
