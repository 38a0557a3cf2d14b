"""What an imported record does, in a few words, for a preview."""

from collections.abc import Iterator

from combat.rules.abilities.record import ENDS, GRANTS, PER, WHEN
from combat.rules.attack import Weapon


def behaviour(stats: Weapon, rolled: bool = True) -> str:
    """Without `rolled`, its first roll and damage are left out, as they are shown already."""
    parts = [*(_roll(stats) if rolled else ()), *_effect(stats), *_price(stats)]
    if stats.when != "action":
        parts.insert(0, WHEN[stats.when])
    return " · ".join(parts)


def _save(key: str, dc: int | None) -> str:
    return (f"DC {dc} " if dc else "") + key.replace("_", " ").capitalize()


def _roll(stats: Weapon) -> Iterator[str]:
    if stats.sequence:
        yield ", ".join(f"{count} × {name}" for name, count in stats.sequence)
    if stats.allows_save:
        yield _save(stats.save, stats.save_dc)
    if stats.damage:
        yield f"{'heals ' if stats.gives == 'healing' else ''}{stats.damage}"


def _effect(stats: Weapon) -> Iterator[str]:
    if stats.then_save:
        harm = f" against {stats.then_damage}{', for half' if stats.then_half else ''}" if stats.then_damage else ""
        yield _save(stats.then_save, stats.then_dc) + harm
    if conditions := (*stats.conditions, *stats.inflicts):
        yield ", ".join(stats.condition_names.get(each, each) for each in conditions)
    yield from (GRANTS[each] for each in stats.grants)
    if stats.to_defense:
        yield f"{stats.to_defense:+} to defense"
    if stats.each_turn:
        yield f"{stats.each_turn} each turn"
    if stats.stopped_by:
        yield f"not after {' or '.join(stats.stopped_by)} damage"
    if stats.rounds or stats.ends:
        yield f"for {stats.rounds} rounds" if stats.rounds else f"ends {ENDS[stats.ends].lower()}"
    if "saved" in stats.ends_early:
        yield "the save is repeated"


def _price(stats: Weapon) -> Iterator[str]:
    if stats.per == "recharge":
        yield f"recharges on {stats.recharge} or more"
    elif stats.is_limited:
        yield f"{stats.uses or 1} for each {PER[stats.per].lower()}"
    if stats.spends:
        yield f"spends {stats.cost} of {stats.spends}"
    if stats.reaction:
        yield "a reaction"
