"""A weapon or a check in a few characters, for its button."""

from ..log.scene import Scene
from ..log.sheets import CarriedWeapon, Member
from ..rules.attack import Attack, Weapon
from ..rules.creature import Role, Sheet
from ..rules.damage import own_terms
from ..rules.dice.wording import Style, in_words
from ..rules.errors import RulesError
from ..rules.expression import Part, Sum, has_dice
from ..rules.fields import Record
from ..rules.resolve import plan_attack, save_difficulty, shots_of
from ..rules.ruleset import Check, Ruleset, SomeAttempt
from ..rules.terms import Outcome, Plan, Term, summed


def weapon_summary(scene: Scene, member: Member, weapon: CarriedWeapon) -> str:
    """As it would be rolled with no options: "+5 · 1d6+4"."""
    known = scene.sheets.summaries
    if (member.key, weapon.key) not in known:
        known[member.key, weapon.key] = _summary(scene.rules, scene.house, member.role, member.sheet, weapon.stats)
    return known[member.key, weapon.key]


def full_summary(scene: Scene, member: Member, weapon: CarriedWeapon) -> str:
    """With all that is done to its dice: "+5 · 2d6+4, rerolling 1s and 2s"."""
    return _summary(scene.rules, scene.house, member.role, member.sheet, weapon.stats, "full")


def _summary(rules: Ruleset, house: Record, role: Role, sheet: Sheet, weapon: Weapon, style: Style = "brief") -> str:
    actor, target = (rules.creature("", "", role, each, {}) for each in (sheet, rules.sheet()))
    attack = Attack(
        actor=actor, target=target, weapon=weapon, options=rules.options(), house=house, table=rules.table(0, {})
    )
    if weapon.sequence:
        return "1 attack" if shots_of(rules, attack) == 1 else f"{shots_of(rules, attack)} attacks"
    if weapon.helps or (weapon.gives == "nothing" and weapon.always_lands):
        has_amount = weapon.damage and weapon.gives != "nothing"
        return _tidied(own_terms(attack.ability, actor, target), style) if has_amount else ""
    try:
        bonus = _bonus(plan_attack(rules, attack))
        damage, shots = _tidied(list(rules.damage(attack, Outcome("hit"))), style), shots_of(rules, attack)
        if weapon.allows_save:
            bonus = f"DC {save_difficulty(rules, attack)}"
    except RulesError:
        return ""
    if weapon.gives == "nothing":
        return bonus
    if weapon.always_lands:
        bonus = "hits"
    return f"{bonus} · {f'{shots}× ' if shots > 1 else ''}{damage}"


def check_summary(check: Check, attempt: SomeAttempt) -> str:
    return _bonus(check.plan(attempt)) if check.plan else ""


def _bonus(plan: Plan) -> str:
    text = _tidied(list(plan.terms))
    return text if text.startswith("−") else f"+{text}"


def _tidied(terms: list[Term], style: Style = "brief") -> str:
    parts = summed(terms).parts
    flat = sum(part.sign * part.node for part in parts if isinstance(part.node, int))
    dice = [Part(part.node, part.sign) for part in parts if has_dice(part.node)]
    number = [Part(abs(flat), -1 if flat < 0 else 1)] if flat or not dice else []
    return in_words(Sum((*dice, *number)), style)
