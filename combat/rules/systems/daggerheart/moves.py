"""Death moves and rest moves."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal

from ...creature import Ruling, ruling
from ...errors import Refused
from ...expression import Pool
from ...ruleset import Check, Rest, SomeCreature
from ...terms import Outcome, Plan, Term, Throw
from ...tracks import put
from ...wording import Phrase
from .hope import gain
from .sheets import BLAZING, DEAD, DUALITY, DYING, FATES, RESTS, UNCONSCIOUS, Attempt

LAST_ATTACK = Phrase("last_attack", "has one last attack: a critical.")
FALLS_UNCONSCIOUS = Phrase("falls_unconscious", "falls unconscious.")
SCARRED = Phrase("scarred", "gains a scar.")
LAST_SCAR = Phrase("last_scar", "gains a last scar, and must retire.")
DIES = Phrase("dies_risking_it_all", "dies.")
RALLIES = Phrase("rallies", "clears {hp} HP, {stress} Stress.")
WAKES = Phrase("wakes", "wakes.")


# Death moves


def unjudged(*dice: Term) -> Callable[[Attempt], Plan]:
    return lambda attempt: Plan(dice, (), lambda throw: Outcome(""))


def go_blazing(attempt: Attempt, outcome: Outcome, throw: Throw) -> Ruling:
    actor = attempt.actor
    return ruling(put(actor.key, "fate", FATES.index(BLAZING)), actor.note(LAST_ATTACK))


def avoid_death(attempt: Attempt, outcome: Outcome, throw: Throw) -> Ruling:
    actor = attempt.actor
    fallen = ruling(put(actor.key, "fate", FATES.index(UNCONSCIOUS)), actor.note(FALLS_UNCONSCIOUS))
    if throw.total > actor.sheet.level:
        return fallen
    return fallen.plus(ruling(actor.add("scars", 1), actor.note(LAST_SCAR if actor["scars"] >= 5 else SCARRED)))


def risk_it_all(attempt: Attempt, outcome: Outcome, throw: Throw) -> Ruling:
    actor, (hope, fear) = attempt.actor, throw.natural
    if fear > hope:
        return ruling(put(actor.key, "fate", FATES.index(DEAD)), actor.note(DIES))
    worth = actor.sheet.max_hp + actor["stress"] if hope == fear else hope
    healed = min(worth, actor.sheet.max_hp)
    calmed = min(worth - healed, actor["stress"])
    return ruling(*actor.heal(healed), actor.add("stress", -calmed), actor.note(RALLIES, hp=healed, stress=calmed))


def death_moves() -> Iterator[Check]:
    move = partial(Check, group="Death moves", offered=lambda attempt: attempt.actor.has(DYING))
    yield move("blaze_of_glory", "Blaze of Glory", then=go_blazing)
    yield move("avoid_death", "Avoid Death", plan=unjudged(DUALITY[0]), then=avoid_death)
    yield move("risk_it_all", "Risk It All", plan=unjudged(*DUALITY), then=risk_it_all)


# Rests

RECOVERY = {"hp": "Tend wounds", "stress": "Clear Stress", "armor": "Repair armor"}
PREPARATION = {1: "Prepare", 2: "Prepare with an ally"}


def short_rest_roll(attempt: Attempt) -> Plan:
    tier = attempt.sheet.tier
    return Plan((Term("", Pool(1, 4), key="rest"),), (Term("Tier", tier, key="tier"),), lambda throw: Outcome(""))


def recover(track: str, rest: str, attempt: Attempt, outcome: Outcome, throw: Throw) -> Ruling:
    actor = attempt.actor
    amount = throw.total if rest == "short" else actor.tracks[track].most
    if track == "hp":
        return ruling(*actor.heal(amount))
    return ruling(actor.add(track, -amount if track == "stress" else amount))


def prepare(hope: int, attempt: Attempt, outcome: Outcome, throw: Throw) -> Ruling:
    return gain(attempt.actor, "hope", hope)


def rest_moves(rest: str) -> Iterator[Check]:
    move = partial(
        Check,
        group="Rest moves",
        costs=lambda attempt: ruling(attempt.actor.spend(f"{rest}_moves", 1, "A rest move")),
        offered=lambda attempt: attempt.actor[f"{rest}_moves"],
    )
    roll = short_rest_roll if rest == "short" else None
    for track, label in RECOVERY.items():
        yield move(f"{rest}_{track}", label, plan=roll, then=partial(recover, track, rest))
    for hope, label in PREPARATION.items():
        yield move(f"{rest}_hope_{hope}", label, then=partial(prepare, hope))


def give_moves(rest: str, each: SomeCreature) -> Ruling:
    """One who avoided death sleeps through a short rest. Waking takes a Hit Point, or they would fall again."""
    if each.has(UNCONSCIOUS) and rest == "short":
        return Ruling()
    moves = ruling(*(put(each.key, f"{kind}_moves", 2 if kind == rest else None) for kind in RESTS))
    return moves.plus(ruling(*each.heal(1), each.note(WAKES))) if each.has(UNCONSCIOUS) else moves


def rest_fear(rest: str, table: SomeCreature, rolled: int, party: int) -> Ruling:
    if rest == "short" and table["short_rests"] >= 3:
        raise Refused("After three short rests, the next must be a long one.")
    fear = rolled + (party if rest == "long" else 0)
    counted = table.add("short_rests", 1 if rest == "short" else -3)
    return gain(table, "fear", fear).plus(ruling(counted))


def rest_of(key: Literal["short", "long"]) -> Rest:
    fear = (Term("Fear", Pool(1, 4), key="Fear"),)
    return Rest(key, f"{key.title()} rest", each=partial(give_moves, key), dice=fear, then=partial(rest_fear, key))
