"""What a ruleset declares if characters can join in one another's rolls."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from .attack import Weapon
from .ruleset import Ruleset, SomeCreature

HELPERS, PARTNER, GROUP = "helpers", "partner", "group"
"""The options that it must have: those who Help, the one invited to a tag team, and whether it is a group action."""


@dataclass(frozen=True, kw_only=True, eq=False)
class TeamRuleset(Ruleset):
    can_help: Callable[[SomeCreature], object]
    action_rolls: Mapping[str, str]
    """The checks that others can join. Each has the check with which a group's member does the same thing."""


def suits_tag_team(weapon: Weapon) -> bool:
    """One roll at one target, for damage that can be added to another's."""
    return weapon.rolls_to_hit and weapon.gives == "damage" and weapon.rolls == 1 and not weapon.covers_area
