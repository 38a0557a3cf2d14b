"""Numbered copies of a foe, whose numbers tell players nothing of the hidden ones."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from combat.rules.fields import MAX_NAME

from .models import Character, Weapon, new_key
from .presence import Presence
from .signals import edited

STEM = MAX_NAME - 5
"""As much of a name as leaves room for its number."""


class PatternWeapon(NamedTuple):
    name: str
    stats: Any
    key: str = ""
    """Without one, it takes the key that the same weapon has on others of the kind."""


@dataclass(frozen=True)
class Pattern:
    """What every copy of a foe starts from."""

    kind: str
    sheet: Any
    weapons: tuple[PatternWeapon, ...] = ()
    alias: str = ""
    imported: dict[str, Any] = field(default_factory=dict)
    portrait: str | None = None
    """With None, they take the one that all of their kind share, if there is one."""

    @classmethod
    def of(cls, foe: Character) -> "Pattern":
        weapons = tuple(PatternWeapon(each.name, each.stats, each.key) for each in foe.weapons.all())
        return cls(foe.group or foe.name, foe.sheet, weapons, _bare_alias(foe), foe.imported, foe.portrait)


class Batch(NamedTuple):
    pattern: Pattern
    number: int
    hidden: bool = False


def make_copies(
    campaign_id: int, batches: Sequence[Batch], presence: Presence, *, in_reserve: bool = False
) -> list[list[Character]]:
    """Save the copies of each batch, and return them in the batches' order. Call it inside a transaction.

    A copy in plain sight takes the next number after those that players see, and a hidden foe with that name moves to
    a higher one. With `in_reserve`, the copies wait for the log to bring them to the table.
    """
    everyone = list(Character.objects.filter(campaign_id=campaign_id).defer("sheet", "imported"))
    seen = [each for each in everyone if each.key in presence.present and each.key not in presence.hidden]
    hidden = [each for each in everyone if each.key in presence.hidden]
    originals = {each.name for each in everyone if each.role == "npc" and not each.group}
    made: list[list[Character]] = [[] for _ in batches]
    # Those in plain sight go first, so that none made here has to be renamed.
    for at, (pattern, count, hide) in sorted(enumerate(batches), key=lambda each: each[1].hidden):
        starts = Character.Starts.RESERVE if in_reserve else Character.Starts.HIDDEN if hide else Character.Starts.TABLE
        last = _last_number(pattern.kind, seen + hidden if hide else seen)
        numbers = [0] if count == 1 and not last else range(last + 1, last + count + 1)
        portrait = _shared_portrait(pattern.kind, everyone) if pattern.portrait is None else pattern.portrait
        for number in numbers:
            # The first of its kind in a campaign is an original, which prepared fights can list.
            is_original = not (number or in_reserve or pattern.kind in originals)
            copy = Character(campaign_id=campaign_id, role="npc", starts=starts, sheet=pattern.sheet or {})
            copy.name, copy.alias = _numbered(pattern.kind, number), _numbered(pattern.alias, number)
            copy.group = "" if is_original else pattern.kind
            copy.imported, copy.portrait = pattern.imported, portrait
            made[at].append(copy)
        (hidden if hide else seen).extend(made[at])
        if not hide:
            _make_way(pattern.kind, made[at], seen, hidden)
        _save(campaign_id, pattern, made[at])
    edited(campaign_id)
    return made


def _shared_portrait(kind: str, characters: list[Character]) -> str:
    worn = {each.portrait for each in characters if each.role == "npc" and (each.group or each.name) == kind}
    return worn.pop() if len(worn) == 1 else ""


def _numbered(name: str, number: int) -> str:
    """The only one of its kind has the number 0, which is not written."""
    return f"{name[:STEM]} {number}" if name and number else name


def _bare_alias(foe: Character) -> str:
    return foe.alias.rstrip("0123456789 ") if foe.group else foe.alias


def _last_number(kind: str, characters: list[Character]) -> int:
    """One with no number counts as the first."""
    numbers = [0]
    for each in characters:
        stem, _, last = each.name.rpartition(" ")
        if each.name == kind:
            numbers.append(1)
        elif stem == kind[:STEM] and last.isdecimal() and len(last) < MAX_NAME - STEM:
            numbers.append(int(last))
    return max(numbers)


def _make_way(kind: str, copies: list[Character], seen: list[Character], hidden: list[Character]) -> None:
    """Rename each hidden foe whose name a new copy has taken."""
    taken = {each.name for each in copies}
    for foe in (each for each in hidden if each.name in taken):
        number = _last_number(kind, seen + hidden) + 1
        foe.group = foe.group or kind
        foe.name, foe.alias = _numbered(kind, number), _numbered(_bare_alias(foe), number)
        Character.objects.filter(pk=foe.pk).update(name=foe.name, alias=foe.alias, group=foe.group)


def _save(campaign_id: int, pattern: Pattern, copies: list[Character]) -> None:
    """A weapon has one key on every copy, so that a group can attack with it together."""
    kin = Weapon.objects.filter(character__campaign_id=campaign_id, character__group=pattern.kind)
    known = dict(kin.values_list("name", "key"))
    keys = [each.key or known.pop(each.name, "") or new_key() for each in pattern.weapons]
    Character.objects.bulk_create(copies)
    Weapon.objects.bulk_create(
        Weapon(character=copy, key=key, name=weapon.name, stats=weapon.stats or {})
        for copy in copies
        for key, weapon in zip(keys, pattern.weapons, strict=True)
    )
