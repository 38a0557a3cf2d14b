"""What abilities cost. Only what a sheet lists is counted."""

from collections.abc import Iterable, Iterator
from typing import Any

from ..creature import Creature, Ruling, Sheet, ruling
from ..errors import Refused
from ..tracks import SLOT, USES, Moment, Track
from ..wording import Phrase
from .lasting import Clock, reaction_used, used_this_turn
from .owned import Owned

RESETS: dict[str, tuple[Moment, ...]] = {
    "long": ("long",),
    "short": ("short",),
    "recharge": ("short",),
    "round": ("turn", "fight", "short"),
}

SPENDS_SLOT = Phrase("spends_slot", "spends a {level}-level slot.")
SPENDS = Phrase("pays_amount", "spends {amount} of {track}.")
MARKS = Phrase("marks_amount", "marks {amount} {track}.")


def ordinal(level: int) -> str:
    return {1: "1st", 2: "2nd", 3: "3rd"}.get(level, f"{level}th")


def tracks_for(sheet: Sheet, abilities: Iterable[Owned]) -> Iterator[Track]:
    for level, count in enumerate(sheet.spell_slots, 1):
        if count:
            yield Track(f"{SLOT}{level}", f"{ordinal(level)} slots", count, count, "pips", (sheet.slots_return,))
    for ability in abilities:
        stats = ability.stats
        if stats.is_limited and stats.per != "turn":
            uses = max(1, stats.uses + (sheet.figure(stats.uses_plus) if stats.uses_plus else 0))
            yield Track(
                USES + ability.name, ability.name, uses, uses, "number" if stats.pool else "pips", RESETS[stats.per]
            )


def uses_left(creature: Creature[Any], ability: Owned, clock: Clock) -> int | None:
    """None if there is no limit."""
    if ability.stats.per == "turn":
        return int(used_this_turn(ability, clock).track not in creature.values)
    return creature[USES + ability.name] if USES + ability.name in creature.tracks else None


def slot_levels(creature: Creature[Any], ability: Owned, left: bool = True) -> list[int]:
    """Those that could pay for it; with `left`, only those that are not all spent."""
    keys = {level: f"{SLOT}{level}" for level in range(ability.stats.level, 10) if ability.stats.level}
    return [level for level, key in keys.items() if key in creature.tracks and (creature[key] or not left)]


def usual_slot(creature: Creature[Any], ability: Owned) -> int:
    return next(iter(slot_levels(creature, ability) or slot_levels(creature, ability, left=False)), ability.stats.level)


def pay(
    payer: Creature[Any], table: Creature[Any], ability: Owned, clock: Clock, slot: int = 0, amount: int = 0
) -> Ruling:
    """Raises Refused. Reactions and once-a-turn limits count only in a fight."""
    stats = ability.stats
    paid = _slot(payer, ability, slot or stats.level).plus(_uses(payer, ability, amount), _track(payer, table, ability))
    markers = [reaction_used(payer.key, clock)] if stats.reaction else []
    markers += [used_this_turn(ability, clock)] if stats.per == "turn" else []
    for marker in markers if clock.is_on else ():
        if marker.track in payer.values:
            raise Refused(
                f"{payer.name} has already used {'that this turn' if marker.name == ability.name else 'a reaction'}."
            )
        paid = paid.plus(ruling(marker.on(payer.key)))
    return paid


def can_pay(payer: Creature[Any], table: Creature[Any], ability: Owned, clock: Clock, slot: int = 0) -> bool:
    try:
        pay(payer, table, ability, clock, slot or usual_slot(payer, ability), 1)
    except Refused:
        return False
    return True


def _slot(payer: Creature[Any], ability: Owned, slot: int) -> Ruling:
    if slot < ability.stats.level:
        raise Refused(f"{ability.name} needs a slot of {ordinal(ability.stats.level)} level or higher.")
    if not ability.stats.level or not any(payer.sheet.spell_slots):
        return Ruling()
    if not payer[f"{SLOT}{slot}"]:
        raise Refused(f"{payer.name} has no {ordinal(slot)} slot left.")
    return ruling(payer.add(f"{SLOT}{slot}", -1), payer.private_note(SPENDS_SLOT, level=ordinal(slot)))


def _uses(payer: Creature[Any], ability: Owned, amount: int) -> Ruling:
    if ability.stats.pool and amount < 1:
        raise Refused(f"Say how much of {ability.name} to spend.")
    key = USES + ability.name
    return _spend(payer, key, amount if ability.stats.pool else 1, ability.name) if key in payer.tracks else Ruling()


def _track(payer: Creature[Any], table: Creature[Any], ability: Owned) -> Ruling:
    for holder in (payer, table) if ability.stats.spends else ():
        if key := holder.track_named(ability.stats.spends):
            return _spend(holder, key, ability.stats.cost, ability.name)
    return Ruling()


def _spend(payer: Creature[Any], key: str, amount: int, purpose: str) -> Ruling:
    track = payer.tracks[key]
    if not track.fills:
        return ruling(payer.spend(key, amount, purpose), payer.private_note(SPENDS, amount=amount, track=track.label))
    if payer[key] + amount > track.most:
        raise Refused(f"{purpose} needs {amount} {track.label}, and {payer.name} has no room to mark it.")
    return ruling(payer.add(key, amount), payer.private_note(MARKS, amount=amount, track=track.label))
