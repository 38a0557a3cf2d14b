"""The options of a roll that every ruleset shares."""

from typing import TYPE_CHECKING

from ..abilities import costs
from ..fields import Chip, DiceField, Number, Record, Words
from ..tracks import SLOT

if TYPE_CHECKING:
    from .snapshots import AnyAttack, AnyAttempt


def _slots(attack: "AnyAttack") -> list[Chip]:
    actor, weapon = attack.actor, attack.weapon
    if attack.sustained_slot is not None:
        return []
    if not any(attack.sheet.spell_slots):
        levels = range(weapon.level, 10)[:4] if weapon.grows_with_slot else ()
        return [Chip(str(level), costs.ordinal(level)) for level in levels]
    left = {level: actor[f"{SLOT}{level}"] for level in costs.slot_levels(actor, attack.ability)}
    return [Chip(str(level), costs.ordinal(level), f"{count} left") for level, count in left.items()]


def _amounts(attack: "AnyAttack") -> list[Chip]:
    left = costs.uses_left(attack.actor, attack.ability, attack.clock) or 0
    return [Chip(str(amount), str(amount)) for amount in sorted({1, 5, 10, left // 2, left}) if 0 < amount <= left]


def _optional(attempt: "AnyAttempt") -> list[Chip]:
    found = (each for each in attempt.actor.abilities if each.stats.when == "option")
    return [Chip(each.key, each.name) for each in found if attempt.can_use(each.stats)]


class Options(Record):
    """What the player chooses for one roll."""

    advantage = Number("Advantage", 0, checks=True)
    disadvantage = Number("Disadvantage", 0, checks=True)
    bonus = DiceField("Bonus to the roll", checks=True, lasting=True, help="Such as 1d4 or -2. It stays until cleared.")
    extra_damage = DiceField("Extra damage", typed=True, help="Such as 2d6. With no type, it takes the weapon's.")
    slot = Number(
        "Slot", 0, 0, 9, prominent=True, for_any_ability=True, chips=_slots, when=lambda attack: attack.weapon.level
    )
    amount = Number(
        "Amount",
        0,
        0,
        999,
        prominent=True,
        for_any_ability=True,
        chips=_amounts,
        when=lambda attack: attack.weapon.pool,
    )
    using = Words("Using", checks=True, prominent=True, chips=_optional)
