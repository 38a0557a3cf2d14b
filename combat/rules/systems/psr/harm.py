"""Damage, Tenacity and defeat."""

from dataclasses import replace

from ...creature import Creature, Ruling, ruling
from ...damage import each_pool, with_extras
from ...expression import maximised
from ...ruleset import lose_hit_points
from ...shared import d20
from ...terms import Outcome, Term
from ...wording import Phrase
from .rolls import (
    ability,
    enchantment,
    pb_goes_to_damage,
)
from .sheets import (
    STRIKE,
    Attack,
    Blow,
    Sheet,
    own_dice,
)

MASSIVE_DAMAGE = Phrase("defeated_by_massive_damage", "is defeated by massive damage.")
OUT_OF_TENACITY = Phrase("out_of_tenacity", "has no Tenacity left, and is defeated.")
LOSES_TENACITY = Phrase("loses_tenacity", "loses 1 Tenacity.")


def among(kind: str, listed: tuple[str, ...]) -> bool:
    return kind in listed or (kind in STRIKE and "strike" in listed)


def damage(attack: Attack, outcome: Outcome) -> list[Term]:
    weapon, vulnerable = attack.weapon, attack.target.sheet.vulnerable
    is_weapon = weapon.rolls_to_hit or weapon.is_plain
    modifiers = [ability(attack)] if is_weapon and not weapon.attack_bonus and not weapon.is_spell else []
    if is_weapon and pb_goes_to_damage(attack):
        modifiers.append(Term("PB", attack.sheet.pb, note="dire", key="pb"))
    terms = with_extras(attack, own_dice(attack), modifiers + enchantment(attack))
    terms = [at_most(term) if outcome.critical or among(term.type, vulnerable) else term for term in terms]
    if attack.options.reroll_damage:
        return each_pool(terms, lambda pool: replace(pool, twice=True), "rerolled")
    return terms


def at_most(term: Term) -> Term:
    """Max damage: nothing is rolled, and each die counts as its top face."""
    if term.amount is None or not term.has_dice:
        return term
    return term.becomes(maximised(term.amount), f"max damage of {term.amount}")


def resist(target: Creature[Sheet], kind: str, amount: int) -> tuple[int, str]:
    sheet = target.sheet
    return d20.halve_or_double(amount, among(kind, sheet.immune), among(kind, sheet.resistant), vulnerable=False)


def wound(blow: Blow) -> Ruling:
    target, loss = blow.target, lose_hit_points(blow)
    left_over = d20.past_zero(target, blow.amount)
    if left_over is None or not target.is_pc or target.is_out:
        return loss
    if left_over >= target.sheet.max_hp:
        return loss.plus(ruling(target.add("defeated", 1), target.note(MASSIVE_DAMAGE)))
    if not target["tenacity"]:
        return loss.plus(ruling(target.add("defeated", 1), target.note(OUT_OF_TENACITY)))
    return loss.plus(ruling(*target.reset("heal"), target.add("tenacity", -1), target.note(LOSES_TENACITY)))
