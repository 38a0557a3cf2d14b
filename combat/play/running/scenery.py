"""Attacks on objects and places, and hits that are turned on an item."""

from dataclasses import replace

from ...rules.attack import Weapon
from ...rules.creature import Ruling, note_on, ruling
from ...rules.errors import Refused
from ...rules.resolve import Result
from ...rules.scenery import is_scenery, less_scenery, scenery_key
from .strikes import Strike
from .unfolding import CANNOT_USE, PrefixedDice, Unfolding


class AmongScenery(Unfolding):
    """The card shows the damage that an object takes, and nothing keeps count of it."""

    def apply(self, made: Ruling) -> None:
        super().apply(less_scenery(made))


def as_aimed(weapon: Weapon, target: str) -> Weapon:
    """An object makes no further save."""
    return weapon.but(then_save="") if is_scenery(target) else weapon


def diverted(strike: Strike, result: Result, ruled: int | None) -> Result | None:
    """If an ability was taken that gives up this hit for a second roll, at an item: the hit, and that roll."""
    card, attack = strike.card, strike.attack
    taken = [each for each in strike.answers if each.stats.get("when") == "after_my_hit"]
    for answer in taken if result.outcome.lands else ():
        try:
            item = card.rules.diverts(attack, card.ability_of(answer).stats)
        except Refused:
            card.apply(ruling(note_on(answer.who, CANNOT_USE, name=answer.name)))
            continue
        if item:
            key, prefix = scenery_key(item), f"{answer.key} "
            at_item = replace(attack, weapon=as_aimed(attack.weapon, key), target=card.scene.creature(key), boosts=())
            dice = PrefixedDice(strike.dice, prefix, f"{answer.name}: ")
            second = Strike(card, at_item, dice, strike.prefix + prefix, taken)
            rolled = second.finish(second.roll(), ruled)
            name = f"{answer.name}: {item}, defense {rolled.defense}"
            return replace(result, saves=(replace(rolled, target="", name=name, defense=None, saves=()), *rolled.saves))
    return None
