"""Three successes or three failures at 0 hit points, as Baldur's Gate 3 and 5e both count them."""

from collections.abc import Callable, Iterator
from typing import Any

from ..attack import AnyBlow
from ..creature import Condition, Creature, Ruling, ruling
from ..ruleset import Check
from ..terms import Outcome, Plan, Throw
from ..tracks import Track, put
from ..wording import Phrase
from . import d20

STABLE = Condition("stable", "Stable", helpless=True)
DEAD = Condition("dead", "Dead", helpless=True, out=True)

MADE = Phrase("death_save_made", "has made {count} of 3 death saves.", vague="makes a death save.")
FAILED = Phrase("death_save_failed", "has failed {count} of 3 death saves.", vague="fails a death save.")
IS_STABLE = Phrase("is_stable", "is stable.")
DIES = Phrase("dies", "dies.")


def tracks(creature: Creature[Any]) -> Iterator[Track]:
    if creature.is_pc:
        yield Track("death_successes", "Death saves made", 0, 3, "pips", ("heal", "long"), quiet=True)
        yield Track("death_failures", "Death saves failed", 0, 3, "pips", ("heal", "long"), quiet=True)


def fate(creature: Creature[Any], dying: Condition) -> list[Condition]:
    """`dying` is the game's name for one who still has saves to make."""
    if not creature.is_pc or not creature.is_down:
        return []
    return [DEAD if creature["death_failures"] == 3 else STABLE if creature["death_successes"] == 3 else dying]


def succeed(creature: Creature[Any]) -> Ruling:
    successes = creature["death_successes"] + 1
    note = creature.note(IS_STABLE) if successes == 3 else creature.note(MADE, count=successes)
    return ruling(creature.add("death_successes", 1), note)


def fail(creature: Creature[Any], count: int) -> Ruling:
    failures = min(3, creature["death_failures"] + count)
    note = creature.note(DIES) if failures == 3 else creature.note(FAILED, count=failures)
    return ruling(creature.add("death_failures", count), note)


def after_blow(blow: AnyBlow) -> Ruling:
    """A fall starts a fresh count. Damage at 0 is a failure, or two if critical, and ends being stable."""
    target = blow.target
    if not target.is_pc or target.is_out or d20.past_zero(target, blow.amount) is None:
        return Ruling()
    if not target.is_down:
        return ruling(*target.reset("heal"))
    failure = fail(target, 2 if blow.critical else 1)
    return ruling(put(target.key, "death_successes", None)).plus(failure) if target.has(STABLE) else failure


def check(dying: Condition, plan: Callable[[Any], Plan], then: Callable[[Any, Outcome, Throw], Ruling]) -> Check:
    return Check(
        "death_save", "Death save", "At 0 HP", plan, then, difficulty=10, offered=lambda each: each.actor.has(dying)
    )
