"""Three successes or three failures at 0 hit points, as Baldur's Gate 3 and 5e both count them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from ..attack import AnyBlow
from ..creature import Condition, Creature, Ruling, ruling
from ..dice.notation import Secrecy
from ..ruleset import Check, SomeAttempt
from ..terms import Outcome, Plan, Throw
from ..tracks import Effect, Track, put
from ..wording import Phrase
from . import d20

STABLE = Condition("stable", "Stable", helpless=True)
DEAD = Condition("dead", "Dead", helpless=True, out=True)

MADE = Phrase("death_save_made", "has made {count} of 3 death saves.", "death_successes", "makes a death save.")
FAILED = Phrase("death_save_failed", "has failed {count} of 3 death saves.", "death_failures", "fails a death save.")
IS_STABLE = Phrase("is_stable", "is stable.")
DIES = Phrase("dies", "dies.")


SECRECIES: tuple[Secrecy, ...] = ("public", "gm", "blind")
SECRECY = Track("death_secrecy", "Secret death saves", 0, len(SECRECIES) - 1, "none", ("heal", "long"))
"""How secret the most secret of the saves so far was, as a place in SECRECIES."""


def tracks(creature: Creature[Any]) -> Iterator[Track]:
    """They count only at 0 hit points."""
    if not creature.is_pc:
        return
    idle = creature.values.get("hp") != 0
    secrecy = SECRECIES[0 if idle else min(creature.values.get(SECRECY.key, 0), SECRECY.most)]
    for key, label in (("death_successes", "Death saves made"), ("death_failures", "Death saves failed")):
        yield Track(key, label, 0, 3, "pips", ("heal", "long"), quiet=True, idle=idle, ruled=True, secrecy=secrecy)
    yield replace(SECRECY, secrecy=secrecy)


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
    def count(attempt: SomeAttempt, outcome: Outcome, throw: Throw) -> Ruling:
        return keep_secret(attempt).plus(then(attempt, outcome, throw))

    return Check(
        "death_save",
        "Death save",
        "At 0 HP",
        plan,
        count,
        difficulty=10,
        offered=lambda attempt: attempt.actor.has(dying),
        once_a_turn=True,
        counts_when_blind=True,
    )


def keep_secret(attempt: SomeAttempt) -> Ruling:
    """A secret save counts at once, and the count becomes a secret too."""
    actor, level = attempt.actor, SECRECIES.index(attempt.secrecy)
    return ruling(Effect("raise", actor.key, (actor.gauge(SECRECY.key),), level)) if level else Ruling()
