"""A turn has three actions, and they buy Attacks."""

from ...creature import Ruling, ruling
from ...errors import Refused
from ...wording import Phrase
from .sheets import (
    Attack,
    Attempt,
    buys,
)

BANKS_MORE = Phrase("banks_more", "banks {count} more by Additional Attack.")


def price(attempt: Attempt, actions: int) -> int:
    if attempt.house.multiattack_penalty:
        return 1
    if actions != 2 and not attempt.actor.is_pc:
        raise Refused("Only player characters can attack for 1 or 3 actions.")
    return actions


def attack_action(attempt: Attempt, actions: int) -> Ruling:
    """Pay for one Attack. The turn's first also brings the Additional Attacks."""
    actor = attempt.actor
    paid = ruling(actor.spend("actions", price(attempt, actions), "This Attack"), actor.add("attack_actions", 1))
    if actor["attack_actions"] or not (extra := actor.sheet.additional_attacks):
        return paid
    return paid.plus(ruling(actor.add("banked", extra), actor.note(BANKS_MORE, count=extra)))


def bank(actions: int, attempt: Attempt) -> Ruling:
    actor = attempt.actor
    pending = {} if attempt.house.multiattack_penalty else {1: "hasty", 3: "careful"}
    effects = [actor.add(pending[actions], 1)] if actions in pending else []
    return attack_action(attempt, actions).plus(ruling(actor.add("banked", 1), *effects))


def may_bank(actions: int, attempt: Attempt) -> bool:
    prices = (1,) if attempt.house.multiattack_penalty else (1, 2, 3) if attempt.actor.is_pc else (2,)
    return attempt.in_turn and actions in prices and attempt.actor["actions"] >= actions and not attempt.actor.is_down


def costs(attack: Attack) -> Ruling:
    """Actions are counted only on a character's own turn."""
    if not attack.in_turn:
        return Ruling()
    if not attack.weapon.rolls_to_hit:
        return ruling(attack.actor.spend("actions", attack.options.actions, "This"))
    return off_hand_cost(attack) if attack.options.off_hand else main_hand_cost(attack)


def main_hand_cost(attack: Attack) -> Ruling:
    """Buy an Attack, or use a banked one. With a weapon, it earns an off-hand attack."""
    actor = attack.actor
    paid = attack_action(attack, attack.options.actions) if buys(attack) else ruling(actor.add("banked", -1))
    earned = [] if attack.weapon.is_spell else [actor.add("off_hand", 1)]
    used = [actor.add(pending, -actor[pending]) for pending in ("hasty", "careful") if actor[pending]]
    return paid.plus(growing_penalty(attack), ruling(*earned, *used))


def off_hand_cost(attack: Attack) -> Ruling:
    if not attack.actor["off_hand"]:
        raise Refused("An off-hand attack must follow a main-hand Attack.")
    return growing_penalty(attack).plus(ruling(attack.actor.add("off_hand", -1)))


def growing_penalty(attack: Attack) -> Ruling:
    """Under the Multiattack Penalty, each weapon attack makes the next harder: by 3, or by 2 if it is light."""
    if not attack.house.multiattack_penalty or attack.weapon.is_spell:
        return Ruling()
    light = attack.options.off_hand or "agile" in attack.weapon.traits
    return ruling(attack.actor.add("penalty", 2 if light else 3))


def haste_and_care(attack: Attack) -> tuple[int, int]:
    """How many 1-action and how many 3-action purchases bear on this roll."""
    if attack.options.off_hand or attack.house.multiattack_penalty or not attack.weapon.rolls_to_hit:
        return 0, 0
    actions = price(attack, attack.options.actions) if buys(attack) else 2
    return attack.actor["hasty"] + (actions == 1), attack.actor["careful"] + (actions == 3)
