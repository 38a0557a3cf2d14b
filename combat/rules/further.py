"""Whom an ability can affect, and the further save that it may call for once it has taken hold."""

from dataclasses import replace
from typing import NamedTuple

from .abilities.record import EFFECT, SIZES
from .attack import Rider, Weapon
from .damage import own_terms
from .ruleset import Ruleset, SomeAttack, SomeCreature
from .terms import Outcome, Term

UNAFFECTED = Outcome("miss", "unaffected")


class FurtherSave(NamedTuple):
    attack: SomeAttack
    """The save as an attack of its own, with its difficulty printed."""
    terms: list[Term]
    """Its damage, which no critical doubles."""


def is_exempt(stats: Weapon, target: SomeCreature) -> bool:
    """Only where its sheet shows it."""
    kind, size = target.sheet.creature_type, target.sheet.given.get("size")
    if stats.up_to_size and size in SIZES and SIZES.index(size) > SIZES.index(stats.up_to_size):
        return True
    return bool(kind) and (kind in stats.not_types or (bool(stats.only_types) and kind not in stats.only_types))


def would_leave_anything(stats: Weapon, target: SomeCreature) -> bool:
    conditions = {*stats.conditions, *stats.inflicts}
    if conditions and conditions <= set(target.sheet.immune_conditions) and not stats.change:
        return any(stats[name] for name in EFFECT if name != "conditions")
    return bool(conditions or stats.has_effect or stats.change or (stats.has_end and not stats.sustained))


def _is_immune(rules: Ruleset, stats: Weapon, terms: list[Term], target: SomeCreature) -> bool:
    """To all that a save would bring. One that brings nothing that is counted here is still made."""
    if would_leave_anything(stats, target) or any(rules.resist(target, term.type, 1_000)[0] for term in terms):
        return False
    return bool(terms or stats.conditions or stats.inflicts)


def is_unaffected(rules: Ruleset, attack: SomeAttack) -> bool:
    """Then nothing is rolled."""
    weapon, target = attack.weapon, attack.target
    if is_exempt(weapon, target):
        # A bite still wounds one who is spared its curse.
        return not (weapon.rolls_to_hit and weapon.gives == "damage")
    if not weapon.allows_save or weapon.is_plain or weapon.then_save:
        return False
    return _is_immune(
        rules, weapon, list(rules.damage(attack, Outcome("hit"))) if weapon.gives == "damage" else [], target
    )


def causes_of(attack: SomeAttack) -> list[Rider]:
    """The ability itself, then whatever goes with its hit."""
    return [Rider(attack.ability, attack.options.slot), *(attack.riders if attack.weapon.rolls_to_hit else ())]


def further_save(rules: Ruleset, attack: SomeAttack, cause: Rider, is_rider: bool) -> FurtherSave | None:
    """A rider that allows a save of its own is one too."""
    stats, target = cause.ability.stats, attack.target
    if not (stats.then_save or (is_rider and stats.allows_save)) or is_exempt(stats, target):
        return None
    save = replace(attack, weapon=stats, name=cause.ability.name, taken=())
    weapon = stats.but(save_dc=stats.then_dc or stats.save_dc or rules.save_dc(save))
    if stats.then_save:
        resolution = "save_half" if stats.then_half else "save_none"
        kind = "melee_spell" if stats.is_magical else "melee"
        given = {"kind": kind, "resolution": resolution, "save": stats.then_save, "damage": stats.then_damage}
        weapon = type(stats)({**given, "save_dc": weapon.save_dc})
    save = replace(save, weapon=weapon)
    terms = own_terms(save.ability, attack.actor, target, cause.slot)
    return None if _is_immune(rules, stats, terms, target) else FurtherSave(save, terms)
