"""What an ability costs, and what is left to pay it with, in a few characters."""

from collections.abc import Iterator
from typing import NamedTuple

from ..log.scene import Scene
from ..play.cards.answering import OFFERED
from ..rules.abilities.costs import can_pay, ordinal, slot_levels, uses_left, usual_slot
from ..rules.abilities.lasting import Clock
from ..rules.abilities.owned import Owned
from ..rules.ruleset import SomeCreature
from ..rules.tracks import STATUS


class Price(NamedTuple):
    text: str = ""
    payable: bool = True


def price_of(scene: Scene, key: str, ability: Owned) -> Price:
    creature, stats = scene.creature(key), ability.stats
    if stats.is_plain:
        return Price()
    if scene.sustained_slot(key, ability) is not None:
        return Price("again, free")
    if can_pay(creature, scene.table, ability, scene.clock):
        return Price(" · ".join(_costs(scene, creature, ability)))
    if stats.level and any(creature.sheet.spell_slots) and not slot_levels(creature, ability):
        return Price("no slot left", False)
    if uses_left(creature, ability, scene.clock) == 0:
        spent = {"recharge": "recharging", "turn": "used this turn"}
        return Price(spent.get(stats.per, "none left"), False)
    if can_pay(creature, scene.table, ability, Clock()):
        return Price("reaction used", False)
    return Price(f"needs {stats.cost} {stats.spends}", False)


def _costs(scene: Scene, creature: SomeCreature, ability: Owned) -> Iterator[str]:
    stats = ability.stats
    if stats.level:
        yield ordinal(usual_slot(creature, ability))
    if stats.per != "turn" and (left := uses_left(creature, ability, scene.clock)) is not None:
        yield f"{left} left"
    for holder in (creature, scene.table) if stats.spends else ():
        if key := holder.track_named(stats.spends):
            track = holder.tracks[key]
            yield f"{stats.cost} {track.label}" if track.fills else f"{stats.cost} of {holder[key]} {track.label}"
            return


def means_for_offers(scene: Scene, key: str) -> list[object]:
    """It changes whenever this character may have become able, or unable, to pay for a button on a card."""
    creature = scene.creature(key)
    means: list[object] = [each.track for each in creature.statuses if "offered" in each.grants]
    for ability in (each for each in creature.abilities if each.stats.when in OFFERED):
        means += [slot_levels(creature, ability), can_pay(creature, scene.table, ability, Clock())]
    # Only how many: their names count turns, and some turns are secret.
    used = sum(track.startswith(f"{STATUS}~used ") for track in creature.values)
    return [*means, used] if means else []
