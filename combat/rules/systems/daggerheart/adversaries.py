"""The features that many adversaries share: Minion, Group Attack, Momentum, Terrifying and Relentless."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from ...abilities.costs import pay
from ...abilities.owned import Owned
from ...attack import Weapon
from ...creature import Ruling, ruling
from ...errors import Refused
from ...resolve import Result
from ...ruleset import SomeCreature
from ...teamwork import Spread, Struck
from ...terms import Outcome
from ...tracks import put
from ...wording import Phrase
from .hope import costs as hope_costs
from .hope import gain
from .sheets import Attack

JOINS = Phrase("joins_group_attack", "joins the attack.")
FALLS_TOO = Phrase("falls_too", "falls to the same blow.")
LOSES_HOPE = Phrase("loses_hope", "loses 1 Hope.")
NO_HOPE = Phrase("has_no_hope", "has no Hope to lose.")
OVER_LIMIT = Phrase("over_spotlight_limit", "has already had its {amount} spotlights in this GM turn.")


def attack_costs(attack: Attack) -> Ruling:
    """What a hit would cost is paid afterwards, but must be there to pay."""
    hit_cost(attack)
    return hope_costs(attack).plus(*(joins(attack, key) for key in attack.options.minions))


def hit_cost(attack: Attack) -> Ruling:
    """Raises Refused."""
    if not attack.weapon.hit_costs:
        return Ruling()
    price = Owned("", "A hit with this", Weapon({"spends": attack.weapon.hit_costs}))
    return pay(attack.actor, attack.table, price, attack.clock)


def joins(attack: Attack, key: str) -> Ruling:
    minion = attack.allies.get(key)
    if not attack.weapon.group_attack:
        raise Refused("Other foes can join only a Group Attack.")
    if minion is None or minion.is_pc or key in (attack.actor.key, attack.target.key):
        raise Refused("A Group Attack is joined by other foes at the table.")
    if minion.is_down:
        raise Refused(f"{minion.name} is defeated and cannot join the attack.")
    return ruling(minion.note(JOINS))


def after_hit(attack: Attack, outcome: Outcome) -> Ruling:
    """Once for an attack, however many it hits."""
    return hit_cost(attack).plus(fear_for_hit(attack)) if attack.weapon.rolls_to_hit and outcome.lands else Ruling()


def fear_for_hit(attack: Attack) -> Ruling:
    """Momentum and Terrifying each bring a Fear."""
    sheet, table, weapon = attack.sheet, attack.table, attack.weapon
    amount = int(sheet.momentum and attack.target.is_pc) + int(sheet.terrifying)
    if not amount:
        return Ruling()
    spent = len(attack.options.experiences) + (weapon.cost if table.track_named(weapon.spends) == "fear" else 0)
    spent += weapon.hit_costs == "fear"
    return gain(replace(table, values={**table.values, "fear": table["fear"] - spent}), "fear", amount)


def spreads(actor: SomeCreature, weapon: Weapon, struck: Sequence[Struck]) -> Iterator[Spread]:
    hit = tuple(target.key for target, result in struck if weapon.rolls_to_hit and result.outcome.lands)
    if actor.sheet.terrifying and hit:
        yield Spread("Terrifying", "Who else is in range, and loses a Hope?", has_hope_slots, lose_hope, at_once=hit)
    spills = [(target, result) for target, result in struck if actor.is_pc and overflow(target, result)]
    if spills:
        yield Spread(
            "Minion",
            "Which other Minions in range fall?",
            partial(would_fell, spills[0][1]),
            fall,
            most=sum(overflow(*each) for each in spills),
            like=spills[0][0].key,
        )


def has_hope_slots(creature: SomeCreature) -> bool:
    return creature.is_pc and not creature.is_out


def lose_hope(creature: SomeCreature) -> Ruling:
    return ruling(creature.add("hope", -1), creature.note(LOSES_HOPE if creature["hope"] else NO_HOPE))


def overflow(target: SomeCreature, result: Result) -> int:
    """How many more Minions this damage defeats."""
    if target.is_down or not (target.sheet.minion and result.damage):
        return 0
    return int(result.damage.dealt // target.sheet.minion)


def would_fell(result: Result, other: SomeCreature) -> bool:
    """It is a Minion that the same roll would hit, and the same damage hurt."""
    if other.is_pc or other.is_down or not other.sheet.minion:
        return False
    kinds = {kind for each in (result.damage.portions if result.damage else ()) for kind in each.type.split("/")}
    if kinds <= set(other.sheet.immune):
        return False
    if result.roll is None or result.saving or result.outcome.critical:
        return True
    # The GM may have overruled a miss.
    reached = max(result.roll.total, result.defense or 0)
    return bool(reached >= other.sheet.defense + sum(each.defense for each in other.effects))


def fall(minion: SomeCreature) -> Ruling:
    return ruling(minion.add("hp", -minion["hp"]), minion.note(FALLS_TOO))


def spotlit(chosen: SomeCreature, table: SomeCreature, everyone: Sequence[SomeCreature]) -> Ruling:
    """Counts a Relentless foe's spotlights. A GM turn ends with a player's spotlight, and begins with a free move."""
    afresh = chosen.is_pc or bool(table["gm_move"])
    made = ruling(*(put(each.key, "relentless", None) for each in everyone if afresh and "relentless" in each.values))
    if "relentless" not in chosen.tracks:
        return made
    if afresh or chosen["relentless"]:
        return made.plus(ruling(chosen.add("relentless", -1)))
    return ruling(chosen.private_note(OVER_LIMIT, amount=chosen.sheet.relentless))
