"""A weapon or a check in a few characters, for its button."""

from ..log.scene import Scene
from ..log.sheets import CarriedWeapon, Member
from ..rules.attack import Attack, Weapon
from ..rules.creature import Role, Sheet
from ..rules.damage import own_terms
from ..rules.errors import RulesError
from ..rules.expression import Part, Sum, has_dice
from ..rules.fields import Record
from ..rules.resolve import plan_attack, shots_of
from ..rules.ruleset import Check, Ruleset, SomeAttempt
from ..rules.terms import Outcome, Plan, Term, summed
from .rows import signed


def weapon_summary(scene: Scene, member: Member, weapon: CarriedWeapon) -> str:
    """As it would be rolled with no options: "+5 · 1d6+4"."""
    known = scene.sheets.summaries
    if (member.key, weapon.key) not in known:
        known[member.key, weapon.key] = _summary(scene.rules, scene.house, member.role, member.sheet, weapon.stats)
    return known[member.key, weapon.key]


def _summary(rules: Ruleset, house: Record, role: Role, sheet: Sheet, weapon: Weapon) -> str:
    actor, target = (rules.creature("", "", role, each, {}) for each in (sheet, rules.sheet()))
    attack = Attack(
        actor=actor, target=target, weapon=weapon, options=rules.options(), house=house, table=rules.table(0, {})
    )
    if weapon.sequence:
        return "1 attack" if shots_of(rules, attack) == 1 else f"{shots_of(rules, attack)} attacks"
    if weapon.helps or (weapon.gives == "nothing" and weapon.always_lands):
        return _tidied(own_terms(attack.ability, actor, target)) if weapon.damage and weapon.gives != "nothing" else ""
    try:
        bonus = _bonus(plan_attack(rules, attack))
        damage, shots = _tidied(list(rules.damage(attack, Outcome("hit")))), shots_of(rules, attack)
        if weapon.allows_save:
            bonus = f"DC {weapon.save_dc or rules.save_dc(attack)}"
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


def _tidied(terms: list[Term]) -> str:
    parts = summed(terms).parts
    flat = sum(part.sign * part.node for part in parts if isinstance(part.node, int))
    dice = str(Sum(tuple(Part(part.node, part.sign) for part in parts if has_dice(part.node))))
    return (dice + (signed(flat) if flat else "") if dice else str(flat)).replace("-", "−")
