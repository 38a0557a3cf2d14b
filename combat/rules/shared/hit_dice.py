"""Hit Dice, for a sheet that counts them: spent one at a time after a short rest."""

from collections.abc import Iterator

from ..attack import AnyBlow
from ..creature import Creature, Ruling, ruling
from ..expression import Pool
from ..ruleset import Check
from ..terms import Outcome, Plan, Term, Throw
from ..tracks import Track, put
from ..wording import Phrase
from . import d20
from .classes import HIT_DIE
from .fifth import Attempt
from .fifth_sheets import Sheet

LEFT = "hit_dice"
RESTED = Track("rested", "Has just rested", 0, 1, "none", ("fight", "long"))

REGAINS = Phrase("hit_die_heals", "regains {amount} HP.")


def tracks(creature: Creature[Sheet]) -> Iterator[Track]:
    if creature.sheet.counts_hit_dice:
        yield from (Track(LEFT, "Hit Dice", creature.sheet.level, creature.sheet.level, quiet=True), RESTED)


def short_rest(creature: Creature[Sheet]) -> Ruling:
    return ruling(put(creature.key, RESTED.key, 1)) if creature.sheet.counts_hit_dice else Ruling()


def long_rest(creature: Creature[Sheet]) -> Ruling:
    """Half of them come back, and at least one."""
    sheet = creature.sheet
    return ruling(creature.add(LEFT, max(1, sheet.level // 2))) if sheet.counts_hit_dice else Ruling()


def after_blow(blow: AnyBlow) -> Ruling:
    """The rest is over."""
    return ruling(put(blow.target.key, RESTED.key, None)) if blow.amount and blow.target[RESTED.key] else Ruling()


def is_open(attempt: Attempt) -> bool:
    actor = attempt.actor
    return bool(actor[RESTED.key] and actor[LEFT]) and 0 < actor["hp"] < actor.tracks["hp"].most


def plan(attempt: Attempt) -> Plan:
    die = Term("", Pool(1, HIT_DIE[attempt.sheet.class_]), key="hit die")
    return Plan((die,), (d20.best(attempt.sheet, ["constitution"]),), _no_verdict)


def _no_verdict(throw: Throw) -> Outcome:
    return Outcome("")


def spend(attempt: Attempt, outcome: Outcome, throw: Throw) -> Ruling:
    actor = attempt.actor
    amount = min(max(0, throw.total), actor.tracks["hp"].most - actor["hp"])
    return ruling(actor.add(LEFT, -1), *actor.heal(max(0, throw.total)), actor.note(REGAINS, amount=amount))


CHECK = Check("hit_die", "Spend a Hit Die", "After a short rest", plan, spend, offered=is_open)
