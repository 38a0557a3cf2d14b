"""Attack rolls, checks and saves."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from ...attack import bonuses, edges, printed
from ...errors import Refused
from ...expression import Keep, Pool
from ...shared import d20
from ...terms import Judge, Outcome, Plan, Term, Throw
from .actions import haste_and_care
from .sheets import OFF_GUARD, PRONE, Attack, Attempt, can_charge, charged

# The attack roll

BONUS_DIE = Term("Bonus Die", key="Bonus Die")
PENALTY_DIE = Term("Penalty Die", sign=-1, key="Penalty Die")
BEING_OFF_GUARD = Term("Off-Guard", -3, key="off guard")


def attribute(attack: Attack) -> Term:
    weapon = attack.weapon
    usual = attack.sheet.spell_ability if weapon.is_spell else "dexterity" if weapon.is_ranged else "strength"
    others = [name for trait, name in (("finesse", "dexterity"), ("zen", "wisdom")) if trait in weapon.traits]
    if attack.sheet.attack_attribute and not weapon.is_spell:
        others.append(attack.sheet.attack_attribute)
    return d20.best(attack.sheet, [usual, *others], value=int)


def ladder(die: Term, stages: int, d20s: Pool) -> Iterator[Term]:
    """A d12 for every five stages, then d4 to d10. Advantage and Disadvantage roll those d12s twice too."""
    higher = (d20s == d20.BEST_OF_TWO) == (die.sign > 0)
    d12 = Pool(1, 12) if d20s == d20.D20 else Pool(2, 12, (Keep("kh" if higher else "kl", 1),))
    for _ in range(stages // 5):
        yield replace(die, amount=d12)
    if stages % 5:
        yield replace(die, amount=Pool(1, 2 + 2 * (stages % 5)))


def d20_roll(attempt: Attempt, hasty: int = 0, careful: int = 0, prone: bool = False) -> tuple[tuple[Term], list[Term]]:
    """A purchase brings Disadvantage or Advantage; where the roll already has that, a stage of dice instead."""
    options = attempt.options
    advantages, disadvantages = edges(attempt, "advantage"), edges(attempt, "disadvantage")
    if prone:
        disadvantages.append("target Prone")
    if hasty and not disadvantages:
        disadvantages, hasty = ["1 action"], hasty - 1
    if careful and not advantages:
        advantages, careful = ["3 actions"], careful - 1
    pool, terms = d20.d20(advantages, disadvantages)
    terms += ladder(BONUS_DIE, options.bonus_stages + careful, pool)
    terms += ladder(PENALTY_DIE, options.penalty_stages + hasty, pool)
    if attempt.actor.has(OFF_GUARD):
        terms.append(BEING_OFF_GUARD)
    return d20.natural(pool), terms


@cache  # One for each way that a weapon can be critical.
def judge(margin: int, crit_range: int, multiplier: int, natural_one_can_hit: bool) -> Judge:
    def verdict(throw: Throw) -> Outcome:
        (face,), over = throw.natural, throw.total - throw.defense
        if face == 1 and (over < 0 or not natural_one_can_hit):
            return Outcome("critical_miss", "natural 1")
        if over < 0 and face != 20:
            return Outcome("miss")
        degrees = 0 if over < margin else 1 + (over - margin) // 10
        reasons = [f"{margin + 10 * (degrees - 1)} or more over AC"] if degrees else []
        if face >= crit_range:
            degrees += 1
            reasons.append(f"natural {face}")
        if not degrees:
            return Outcome("hit", multiplier=1)
        return Outcome("critical", " and ".join(reasons), multiplier + degrees - 1)

    return verdict


def two_handed(attack: Attack) -> bool:
    return attack.options.two_handed or "two_hand_only" in attack.weapon.traits


def check_charge(attack: Attack) -> None:
    if not can_charge(attack.weapon):
        raise Refused("Only a weapon with Charging Strikes can be charged.")
    if attack.options.off_hand:
        raise Refused("An off-hand attack cannot be charged.")
    if charged(attack) < 2:
        raise Refused("Bank two Attacks or more, to charge with them.")


def to_hit(attack: Attack) -> Plan:
    weapon, target = attack.weapon, attack.target
    if attack.options.charge:
        check_charge(attack)
    if attack.options.off_hand and "agile" not in weapon.traits:
        raise Refused("An off-hand attack needs an Agile weapon.")
    if attack.options.off_hand and two_handed(attack):
        raise Refused("A weapon held in two hands is not in the off hand.")
    natural, dice = d20_roll(attack, *haste_and_care(attack), prone=target.has(PRONE) and weapon.is_ranged)
    terms = printed(weapon) or [attribute(attack), attack.sheet.pb, *d20.enchantment(weapon)]
    if attack.house.multiattack_penalty and attack.actor["penalty"]:
        terms.append(Term("Multiattack Penalty", -attack.actor["penalty"], key="penalty"))
    verdict = judge(weapon.crit_margin, weapon.crit_range, weapon.crit_multiplier, attack.house.natural_one_can_hit)
    off_guard = (BEING_OFF_GUARD,) if target.has(OFF_GUARD) else ()
    return Plan(natural, (*terms, *dice, *bonuses(attack, "attack")), verdict, off_guard)


# Checks and saves


def against_dc(throw: Throw) -> Outcome:
    over = throw.total - throw.defense
    if over >= 10 or (over >= 0 and throw.natural == (20,)):
        return Outcome("critical")
    return d20.meets(throw)


def check(attributes: tuple[str, ...], save: str, attempt: Attempt) -> Plan:
    sheet = attempt.sheet
    natural, dice = d20_roll(attempt)
    proficient = save in sheet.saves if save else attempt.options.skilled
    terms = [d20.best(sheet, attributes, value=int)]
    if proficient:
        terms.append(sheet.pb)
    return Plan(natural, (*terms, *dice, *bonuses(attempt, "save" if save else "check")), against_dc)


def save_dc(attack: Attack) -> int:
    return 10 + attack.sheet.proficiency_bonus + d20.flat(attribute(attack))
