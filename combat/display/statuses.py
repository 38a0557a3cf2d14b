"""Conditions and named effects in words: what each adds, and how long it has left."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..log.sight import Sight
from ..rules.creature import Status
from .rows import signed

ENDS = {"fight": "this fight", "short": "until a rest", "long": "until a long rest"}


@dataclass(frozen=True, slots=True)
class StatusTag:
    name: str
    left: str = ""
    adds: str = ""
    track: str = ""
    """Empty for a condition that follows from the character's tracks, and so cannot be ended by itself."""


def status_tags(sight: Sight, key: str) -> tuple[StatusTag, ...]:
    """Conditions first, then named effects."""
    statuses = sight.scene.creature(key).statuses
    given = {each.condition: each for each in statuses}
    conditions = [_tag(sight, key, each.label, given.get(each.key)) for each in sight.conditions(key)]
    return (*conditions, *(_tag(sight, key, each.name, each) for each in statuses if not each.condition))


def _tag(sight: Sight, key: str, name: str, status: Status | None) -> StatusTag:
    if status is None:
        return StatusTag(name)
    return StatusTag(name, _left(sight, key, status), ", ".join(_adds(sight, key, status)), status.track)


def _adds(sight: Sight, key: str, status: Status) -> Iterator[str]:
    if not sight.sees_dice_of(key):
        return
    by_amount: dict[str, list[str]] = {}
    dice = {"attacks": status.attack, "saves": status.save, "checks": status.check, "damage": status.damage}
    for what, amount in dice.items():
        if amount:
            by_amount.setdefault(amount.replace("-", "−") if amount[0] == "-" else f"+{amount}", []).append(what)
    yield from (f"{amount} to {' and '.join(whats)}" for amount, whats in by_amount.items())
    if status.defense:
        yield f"{signed(status.defense)} {sight.scene.rules.defense_words[sight.scene.members[key].role]}"


def _left(sight: Sight, key: str, status: Status) -> str:
    for kind, _, whose in (moment.partition(":") for moment in status.until):
        if kind == "turn" and whose == key:
            return "until next turn"
        if kind == "turn":
            return f"until {sight.name(whose)}'s turn" if sight.sees(whose) else "1 round"
    if status.last_round is not None:
        rounds = _rounds_left(sight, status, status.last_round)
        return "1 round" if rounds <= 1 else f"{rounds} rounds"
    return next((words for moment, words in ENDS.items() if moment in status.until), "")


def _rounds_left(sight: Sight, status: Status, last: int) -> int:
    """It counts down at the place in the round where it began."""
    fight = sight.scene.fight
    number = fight.round if sight.viewer.is_gm else fight.shown_round
    passed = (
        not number or number != fight.round or any(f"round:{last}:{key}" in status.until for key in fight.acted or ())
    )
    return last - number + (0 if passed else 1)
