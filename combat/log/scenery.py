"""A ruleset's objects and places, as members that can be named as targets and are on no roster."""

from collections.abc import Mapping
from functools import cache

from ..rules.ruleset import Ruleset
from ..rules.scenery import scenery_key
from .sheets import Member


class Members(dict[str, Member]):
    """A campaign's characters. Scenery is not among them, but can be looked up by its key."""

    def __init__(self, characters: Mapping[str, Member], scenery: Mapping[str, Member]) -> None:
        super().__init__(characters)
        self._scenery = scenery

    def __missing__(self, key: str) -> Member:
        return self._scenery[key]


@cache
def scenery_of(rules: Ruleset) -> Mapping[str, Member]:
    found = (Member(scenery_key(name), name, "npc", rules.sheet.read(sheet)) for name, sheet in rules.scenery.items())
    return {each.key: each for each in found}
