"""Damage, and the Hit Points that it marks."""

from dataclasses import replace

from ...creature import Creature, Ruling, ruling
from ...damage import DAMAGE, first_pool, typed_terms, types_of, with_extras
from ...dice.notation import parse
from ...expression import Keep, Pool, Sum, maximised, repeated, with_pools
from ...terms import Outcome, Term
from ...wording import Phrase
from .sheets import Attack, Blow, Sheet

MARKS = Phrase("marks_hp", "marks {amount} HP.")
MARKS_ARMOR = Phrase("marks_armor", "marks an Armor Slot.")


def damage(attack: Attack, outcome: Outcome) -> list[Term]:
    """A critical adds the most that the dice could show. It is all summed before resistance, so it has one type."""
    own = weapon_dice(attack)
    terms = with_extras(attack, own + joining_in(attack, own))
    if outcome.critical:
        top = sum(maximised(term.amount) for term in terms if term.amount and term.has_dice and term.sign > 0)
        terms.append(Term("Critical", top, type=terms[0].type, note="the dice at their highest", key="critical"))
    kind = "/".join(dict.fromkeys(each for kind in types_of(terms) for each in kind.split("/")))
    return [replace(term, type=kind) for term in terms]


def weapon_dice(attack: Attack) -> list[Term]:
    """A die with no count is rolled Proficiency times. Then the weapon's features change the dice."""
    weapon, count = attack.weapon, attack.sheet.proficiency if attack.actor.is_pc else 1

    def counted(pool: Pool) -> Pool:
        return replace(pool, count=count) if pool.bare else pool

    written = weapon.damage or parse("d4").dice
    dice = Sum(tuple(replace(part, node=with_pools(part.node, counted)) for part in written.parts))
    terms = typed_terms(DAMAGE, dice, "magic" if weapon.is_spell else "physical")
    if is_weakened(attack):
        terms = [replace(each, note="weakened") for each in typed_terms(DAMAGE, attack.sheet.horde, terms[0].type)]
    if "powerful" in weapon.traits or "massive" in weapon.traits:
        terms = first_pool(terms, one_more_dropping_lowest, "Powerful" if "powerful" in weapon.traits else "Massive")
    if "brutal" in weapon.traits:
        terms = first_pool(terms, exploding, "Brutal")
    return terms


def is_weakened(attack: Attack) -> bool:
    """A Horde's standard attack, once half or more of its Hit Points are marked."""
    weapon, sheet = attack.weapon, attack.sheet
    is_standard = weapon.rolls_to_hit and (weapon.is_plain or weapon.standard)
    return bool(sheet.horde) and is_standard and 2 * attack.actor["hp"] <= sheet.max_hp


def joining_in(attack: Attack, own: list[Term]) -> list[Term]:
    """In a Group Attack, each of the others deals the same damage."""
    count = len(attack.options.minions) if attack.weapon.group_attack else 0
    return [
        replace(term, label=f"{count} more", amount=repeated(term.amount, count), key=f"others {term.key}")
        for term in own
        if count and term.amount is not None
    ]


def one_more_dropping_lowest(pool: Pool) -> Pool:
    # Keeping the highest drops the lowest anyway, and exploding dice with two keeps are too slow for exact odds.
    if any(pool.keeps == (Keep("kh", kept),) for kept in range(1, pool.count + 1)):
        return replace(pool, count=pool.count + 1)
    return replace(pool, count=pool.count + 1, keeps=(Keep("dl", 1), *pool.keeps))


def exploding(pool: Pool) -> Pool:
    return replace(pool, explode=frozenset({pool.sides} - {1}))


def resist(target: Creature[Sheet], kind: str, amount: int) -> tuple[int, str]:
    kinds = set(kind.split("/"))
    if kinds <= set(target.sheet.immune):
        return 0, "immune"
    if kinds <= {*target.sheet.resistant, *target.sheet.immune}:
        return half(amount), "resistant"
    return amount, ""


def half(amount: int) -> int:
    return (amount + 1) // 2


def uses_armor(blow: Blow) -> bool:
    attack = blow.attack
    if attack is None:
        return bool("armor_slot" in blow.answered and blow.amount)
    return bool(attack.options.armor_slot and "direct" not in attack.weapon.traits and blow.amount)


def marks(blow: Blow) -> int:
    sheet, amount = blow.target.sheet, blow.amount
    if amount <= 0:
        return 0
    marked = 2 if sheet.major and amount >= sheet.major else 1
    if sheet.severe and amount >= sheet.severe:
        marked = 4 if blow.house.massive_damage and amount >= 2 * sheet.severe else 3
    if uses_armor(blow):
        marked -= 1
    if marked >= 3 and blow.attack and "deadly" in blow.attack.weapon.traits:
        marked += 1
    return marked


def wound(blow: Blow) -> Ruling:
    target = blow.target
    fresh_fate = target.reset("heal") if target["fate"] and not target.is_down else []
    marked = ruling(*fresh_fate, target.add("hp", -marks(blow)), target.note(MARKS, numbers=True, amount=marks(blow)))
    if not uses_armor(blow):
        return marked
    return ruling(target.spend("armor", 1, "An Armor Slot"), target.note(MARKS_ARMOR)).plus(marked)
