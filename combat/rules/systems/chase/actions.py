"""A turn has three actions. They buy Attacks, and pay for all else that a character does."""

from ...creature import Ruling, ruling
from ...errors import Refused
from ...wording import Phrase
from .sheets import (
    Attack,
    Attempt,
    buys,
    charged,
    is_bought,
)

BANKS_MORE = Phrase("banks_more", "banks {count} more by Additional Attack.")
SPENDS_ACTION = Phrase("spends_action", "spends an action.")

USUAL_PRICE = 2


def price(attempt: Attempt, actions: int) -> int:
    if attempt.house.multiattack_penalty:
        return 1
    if actions != 2 and not attempt.actor.is_pc:
        raise Refused("Only player characters can attack for 1 or 3 actions.")
    return actions


def attack_action(attempt: Attempt, actions: int) -> Ruling:
    return start_attack(attempt, price(attempt, actions))


def start_attack(attempt: Attempt, actions: int) -> Ruling:
    """Pay for one Attack. The turn's first also brings the Additional Attacks."""
    actor = attempt.actor
    paid = ruling(actor.spend("actions", actions, "This Attack"), actor.add("attack_actions", 1))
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


def spend_action(attempt: Attempt) -> Ruling:
    """For whatever has no record, such as opening a door."""
    return ruling(attempt.actor.spend("actions", 1, "This"), attempt.actor.note(SPENDS_ACTION))


def may_spend_action(attempt: Attempt) -> bool:
    return attempt.in_turn and attempt.actor["actions"] > 0 and not attempt.actor.is_down


def costs(attack: Attack) -> Ruling:
    """Actions are counted only on a character's own turn."""
    weapon, options = attack.weapon, attack.options
    if weapon.sequence and (options.actions != USUAL_PRICE or options.off_hand or options.charge):
        raise Refused("Several attacks in turn have one price, and cannot be bought in another way.")
    if not attack.in_turn:
        return Ruling()
    if is_bought(weapon):
        return off_hand_cost(attack) if options.off_hand else main_hand_cost(attack)
    actions = options.actions if weapon.actions is None else weapon.actions
    if weapon.rolls_to_hit:
        return start_attack(attack, actions).plus(growing_penalty(attack), haste_and_care_used(attack))
    paid = ruling(attack.actor.spend("actions", actions, "This"))
    return paid.plus(haste_and_care_used(attack)) if weapon.sequence else paid


def main_hand_cost(attack: Attack) -> Ruling:
    """With a weapon, it earns an off-hand attack."""
    earned = [] if attack.weapon.is_spell else [attack.actor.add("off_hand", 1)]
    return purchase(attack).plus(growing_penalty(attack), ruling(*earned), haste_and_care_used(attack))


def purchase(attack: Attack) -> Ruling:
    """Charge an Attack, buy one, or use a banked one."""
    actor = attack.actor
    if attack.options.charge == "banked":
        return ruling(actor.add("banked", -charged(attack)))
    if charged(attack):
        return start_attack(attack, charged(attack))
    return attack_action(attack, attack.options.actions) if buys(attack) else ruling(actor.add("banked", -1))


def haste_and_care_used(attack: Attack) -> Ruling:
    actor = attack.actor
    return ruling(*(actor.add(pending, -actor[pending]) for pending in ("hasty", "careful") if actor[pending]))


def off_hand_cost(attack: Attack) -> Ruling:
    if not attack.actor["off_hand"]:
        raise Refused("An off-hand attack must follow a main-hand Attack.")
    return growing_penalty(attack).plus(ruling(attack.actor.add("off_hand", -1)))


def growing_penalty(attack: Attack) -> Ruling:
    """Under the Multiattack Penalty, each weapon attack makes the next harder: by 3, or by 2 if it is light.

    Spells do not, nor do maneuvers, which deal no damage.
    """
    if not attack.house.multiattack_penalty or attack.weapon.is_spell or attack.weapon.gives != "damage":
        return Ruling()
    light = attack.options.off_hand or "agile" in attack.weapon.traits
    return ruling(attack.actor.add("penalty", 2 if light else 3))


def haste_and_care(attack: Attack) -> tuple[int, int]:
    """How many 1-action and how many 3-action purchases bear on this roll."""
    if attack.options.off_hand or attack.house.multiattack_penalty or not attack.weapon.rolls_to_hit:
        return 0, 0
    bought_now = buys(attack) and is_bought(attack.weapon) and not charged(attack)
    actions = price(attack, attack.options.actions) if bought_now else USUAL_PRICE
    return attack.actor["hasty"] + (actions == 1), attack.actor["careful"] + (actions == 3)
