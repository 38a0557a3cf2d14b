"""Damage, and the breakpoints that stop it."""

from dataclasses import replace
from typing import NamedTuple

from ...creature import Creature, Ruling, ruling
from ...damage import first_pool, with_extras
from ...expression import Node, Pool, repeated
from ...shared import d20
from ...terms import Outcome, Term
from ...wording import Phrase
from .rolls import (
    attribute,
    two_handed,
)
from .sheets import (
    OFF_GUARD,
    Attack,
    Blow,
    Sheet,
    bloodied_at,
    charged,
)

SMALLER_DIE = {12: 10, 10: 8, 8: 6, 6: 4}


TAKES_PART = Phrase("takes_part", "takes {amount} of it.")
BLOCKSTUN = Phrase("blockstun", "is in Blockstun.")
BLOCKSTUN_OFF_GUARD = Phrase("blockstun_off_guard", "is in Blockstun, and Off-Guard.")


def smaller(pool: Pool) -> Node:
    if pool.sides <= 4:
        return len(pool.kept(pool.count))
    sides = SMALLER_DIE.get(pool.sides, min(pool.sides - 1, 12))
    reroll = frozenset(face for face in pool.reroll if face < sides)
    explode = frozenset(min(face, sides) for face in pool.explode)
    endless = len(explode | reroll) == sides
    return replace(pool, sides=sides, reroll=reroll, explode=frozenset() if endless else explode)


def damage(attack: Attack, outcome: Outcome) -> list[Term]:
    weapon = attack.weapon
    own, modifier = d20.weapon_dice(attack, True, "bludgeoning"), attribute(attack)
    if attack.options.off_hand and not attack.house.full_off_hand:
        own = first_pool(own, smaller, "off hand: a smaller die")
        modifier = modifier if attack.sheet.multiweapon_fighting else modifier.lost("off hand")
    modifiers = [modifier] if weapon.rolls_to_hit and not weapon.attack_bonus else []
    modifiers += d20.enchantment(weapon)
    times = outcome.multiplier or (weapon.crit_multiplier if outcome.critical else 1)
    weapons_own = {term.key for term in (*own, *modifiers)}
    return [
        multiplied(term, times, charged(attack) if term.key in weapons_own else 0)
        for term in with_extras(attack, own, modifiers)
    ]


def multiplied(term: Term, times: int, charge: int) -> Term:
    """Multipliers add: a charge of 3 with a critical of 2 makes 4."""
    times += max(0, charge - 1)
    if times == 1 or not term.amount or not term.counted:
        return term
    return term.becomes(repeated(term.amount, times), f"×{times}, charged" if charge else f"×{times}")


def resist(target: Creature[Sheet], kind: str, amount: int) -> tuple[int, str]:
    """Damage Reduction comes last."""
    sheet = target.sheet
    taken, why = d20.halve_or_double(amount, kind in sheet.immune, kind in sheet.resistant, kind in sheet.vulnerable)
    if not (taken and sheet.damage_reduction) or (sheet.reduces and kind not in sheet.reduces):
        return taken, why
    reasons = filter(None, (why, f"Damage Reduction {sheet.damage_reduction}"))
    return max(0, taken - sheet.damage_reduction), ", ".join(reasons)


def can_be_blocked(attack: Attack) -> bool:
    if attack.weapon.allows_save or charged(attack):
        return False
    return attack.weapon.is_ranged or not two_handed(attack)


class Harm(NamedTuple):
    """A blow's damage. Poison goes past Armor HP, so it is counted apart."""

    usual: int
    poison: int


def wound(blow: Blow) -> Ruling:
    """Temporary HP, then Armor HP, then HP. Blockstun stops a blow at a breakpoint, and the rest is lost."""
    target, poison = blow.target, blow.by_type.get("poison", 0)
    harm = Harm(blow.amount - poison, poison)
    if blow.attack and can_be_blocked(blow.attack) and (stopped := up_to_breakpoint(target, harm)):
        return take(target, stopped).plus(blockstun(target, stopped))
    return take(target, harm)


def take(target: Creature[Sheet], harm: Harm) -> Ruling:
    return ruling(target.drain(("temp_hp", "armor_hp", "hp"), harm.usual), target.drain(("temp_hp", "hp"), harm.poison))


def reaching_hp(target: Creature[Sheet], harm: Harm) -> int:
    past_armor = max(0, harm.usual - target["temp_hp"] - target["armor_hp"])
    temporary_left = max(0, target["temp_hp"] - harm.usual)
    return past_armor + max(0, harm.poison - temporary_left)


def up_to_breakpoint(target: Creature[Sheet], harm: Harm) -> Harm | None:
    """What is dealt before the blow is stopped. None if it reaches no breakpoint."""
    by_armor = stopped_by_armor(target, harm)
    return stopped_at_bloodied(target, by_armor or harm) or by_armor


def stopped_by_armor(target: Creature[Sheet], harm: Harm) -> Harm | None:
    """The last point of Armor HP is a breakpoint. For a foe, so is poison that gets past it."""
    if not target["armor_hp"]:
        return None
    room = target["temp_hp"] + target["armor_hp"]
    if harm.usual >= room:
        return Harm(room, harm.poison)
    return harm if not target.is_pc and reaching_hp(target, harm) else None


def stopped_at_bloodied(target: Creature[Sheet], harm: Harm) -> Harm | None:
    """Bloodied is a breakpoint for player characters, and for foes that have one. Poison is lost first."""
    room = target["hp"] - bloodied_at(target.sheet)
    lost = reaching_hp(target, harm) - room
    if not (target.is_pc or target.sheet.breakpoint) or room <= 0 or lost < 0:
        return None
    return Harm(harm.usual - max(0, lost - harm.poison), max(0, harm.poison - lost))


def blockstun(target: Creature[Sheet], taken: Harm) -> Ruling:
    """A foe is also Off-Guard until its next turn."""
    part = target.note(TAKES_PART, numbers=True, amount=sum(taken))
    if target.is_pc:
        return ruling(part, target.note(BLOCKSTUN))
    return ruling(
        part, target.gain(OFF_GUARD, f"turn:{target.key}", "fight", "short"), target.note(BLOCKSTUN_OFF_GUARD)
    )
