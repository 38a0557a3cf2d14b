"""What a ruleset declares if characters can join in one another's rolls, or share one another's wounds."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from .attack import Weapon
from .creature import Ruling, Sheet
from .fields import Allies
from .resolve import Result
from .ruleset import Ruleset, SomeCreature

HELPERS, PARTNER, GROUP = "helpers", "partner", "group"
"""The options that it must have: those who Help, the one invited to a tag team, and whether it is a group action."""
MINIONS = "minions"
"""And those who join in a foe's Group Attack."""


class Kin(Allies):
    """The keys of other foes of the attacker's own kind, who join in."""


class Struck(NamedTuple):
    target: SomeCreature
    """As it was before the blow."""
    result: Result


@dataclass(frozen=True)
class Spread:
    """What an attack does to others who are near. The table says who they are."""

    name: str
    question: str
    reaches: Callable[[SomeCreature], bool]
    does: Callable[[SomeCreature], Ruling]
    most: int | None = None
    at_once: tuple[str, ...] = ()
    """Those that it reaches without being chosen."""
    like: str = ""
    """The key of the target that it spills over from, if it does."""


@dataclass(frozen=True, kw_only=True, eq=False)
class TeamRuleset(Ruleset):
    can_help: Callable[[SomeCreature], object]
    action_rolls: Mapping[str, str]
    """The checks that others can join. Each has the check with which a group's member does the same thing."""
    spreads: Callable[[SomeCreature, Weapon, Sequence[Struck]], Iterable[Spread]] = lambda actor, weapon, struck: ()
    can_spread: Callable[[Any], object] = lambda sheet: False
    """Whether an attack by or on one with this sheet might."""
    spotlit: Callable[[SomeCreature, SomeCreature, Sequence[SomeCreature]], Ruling] = lambda *_: Ruling()
    """Given whoever gets the spotlight, the table, and everyone at it."""


def are_alike(one: Sheet, other: Sheet) -> bool:
    return one.as_json() == other.as_json()


def is_group_attack(weapon: Weapon) -> bool:
    return bool(weapon.given.get("group_attack"))


def suits_tag_team(weapon: Weapon) -> bool:
    """One roll at one target, for damage that can be added to another's."""
    return weapon.rolls_to_hit and weapon.gives == "damage" and weapon.rolls == 1 and not weapon.covers_area
