"""Conditions and named effects in words: what each does, and when it ends."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..log.sight import Sight
from ..rules.abilities.record import GRANTS, ONLY_WITH
from ..rules.creature import Status
from ..rules.dice.wording import in_words
from ..rules.tracks import CONCENTRATION
from .rows import signed

ENDS = {"fight": "this fight", "short": "until a rest", "long": "until a long rest"}
ENDS_EARLY = {"used": "once used", "hurt": "on taking damage", "down": "on dropping"}


@dataclass(frozen=True, slots=True)
class StatusTag:
    name: str
    left: str = ""
    adds: str = ""
    track: str = ""
    """Empty for a condition that follows from the character's tracks, and so cannot be ended by itself."""
    ends: str = ""
    """What would end it sooner than `left` says."""

    @property
    def details(self) -> str:
        return " · ".join(filter(None, (self.adds, self.ends)))


def status_tags(sight: Sight, key: str) -> tuple[StatusTag, ...]:
    """Conditions first, then named effects. A condition that an effect brings is on that effect's tag."""
    statuses = sight.scene.creature(key).statuses
    given = {each.condition: each for each in statuses}
    brought = {condition for each in statuses for condition in each.conditions} - set(given)
    own = (each for each in sight.conditions(key) if each.key not in brought)
    conditions = [_tag(sight, key, each.label, given.get(each.key)) for each in own]
    return (*conditions, *(_tag(sight, key, _name(sight, key, each), each) for each in statuses if not each.condition))


def _name(sight: Sight, key: str, status: Status) -> str:
    brought = " and ".join(each.label for each in sight.conditions(key) if each.key in status.conditions)
    return f"{brought} ({status.name})" if brought and brought != status.name else status.name


def _tag(sight: Sight, key: str, name: str, status: Status | None) -> StatusTag:
    if status is None:
        return StatusTag(name)
    adds, ends = "; ".join(_adds(sight, key, status)), ", or ".join(_ends_early(sight, status))
    return StatusTag(name, _left(sight, key, status), adds, status.track, ends and f"ends {ends}")


def _adds(sight: Sight, key: str, status: Status) -> Iterator[str]:
    if sight.sees_dice_of(key) and (numbers := ", ".join(_numbers(sight, key, status))):
        yield numbers + _only_with(status)
    # What a foe's ability does for a foe is on its sheet.
    if sight.knows_sheet(key) or _knows_source(sight, status):
        yield from _rules(sight, status)


def _knows_source(sight: Sight, status: Status) -> bool:
    return sight.viewer.is_gm or (status.source in sight.scene.members and sight.knows_sheet(status.source))


def _only_with(status: Status) -> str:
    return f" ({_lowered(ONLY_WITH[status.only_with])})" if status.only_with and status.only_with in ONLY_WITH else ""


def _numbers(sight: Sight, key: str, status: Status) -> Iterator[str]:
    by_amount: dict[str, list[str]] = {}
    dice = {"attacks": status.attack, "saves": status.save, "checks": status.check}
    dice["its marker's damage" if "marked" in status.grants else "damage"] = status.damage
    for what, amount in dice.items():
        if amount:
            said = in_words(amount, "aside")
            by_amount.setdefault(said if said[0] == "−" else f"+{said}", []).append(what)
    yield from (f"{amount} to {' and '.join(whats)}" for amount, whats in by_amount.items())
    if status.defense:
        yield f"{signed(status.defense)} {sight.scene.rules.defense_words[sight.scene.members[key].role]}"


def _rules(sight: Sight, status: Status) -> Iterator[str]:
    checks = sight.scene.rules.check
    only = ", ".join(checks[each].label for each in status.only_rolls if each in checks)
    granted = [
        _lowered(GRANTS[each]) + (_only_with(status) if each.endswith("_attacks") else "")
        for each in status.grants
        if each in GRANTS and each != "marked"
    ]
    if granted or only:
        yield " ".join(filter(None, (", ".join(granted), only and f"(only {only})")))
    if status.resists:
        yield f"resists {', '.join(status.resists)}"
    if status.each_turn:
        yield f"{in_words(status.each_turn, 'aside')} each turn"
    if status.key.startswith("sustains "):
        yield "can be used again for nothing"


def _lowered(words: str) -> str:
    return words[0].lower() + words[1:]


def _ends_early(sight: Sight, status: Status) -> Iterator[str]:
    if status.repeat:
        check = sight.scene.rules.check.get(status.repeat)
        difficulty = f"DC {status.dc} " if _knows_source(sight, status) else ""
        yield f"on a {difficulty}{check.label if check else 'save'} after each turn"
    for kind, _, whose in (moment.partition(":") for moment in status.until):
        if kind in ENDS_EARLY:
            yield ENDS_EARLY[kind]
        elif kind == CONCENTRATION and sight.sees(whose):
            yield f"with {sight.name(whose)}'s concentration"


def _left(sight: Sight, key: str, status: Status) -> str:
    for kind, _, whose in (moment.partition(":") for moment in status.until):
        if kind in ("turn", "end") and whose == key:
            return "until next turn" if kind == "turn" else "until next turn ends"
        if kind in ("turn", "end"):
            ends = " ends" if kind == "end" else ""
            return f"until {sight.name(whose)}'s turn{ends}" if sight.sees(whose) else "1 round"
    if status.repeat:
        return "until saved"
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
