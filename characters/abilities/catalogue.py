"""A ruleset's catalogue, as forms offer it."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, TypeAlias

from combat.rules.abilities.costs import ordinal
from combat.rules.abilities.owned import Stats, key_of
from combat.rules.creature import Sheet
from combat.rules.errors import RulesError
from combat.rules.ruleset import Ruleset

from .widgets import Shelf

Listed: TypeAlias = str | Stats
START_FROM = "from"
"""In the address of a page that adds a weapon: the catalogue entry to fill it in with."""


@cache
def shelves_of(ruleset: Ruleset) -> tuple[Shelf, ...]:
    """Features, and then the spells of each level. One that cannot be read is left out, as it is in play."""
    by_level: dict[int, list[str]] = {}
    for name in sorted(ruleset.catalogue):
        with suppress(RulesError):
            stats = ruleset.ability(name, ruleset.sheet()).stats
            by_level.setdefault(stats.level if stats.is_spell else -1, []).append(name)
    titles = {-1: "Features and items", 0: "Cantrips"}
    return tuple(
        Shelf(titles.get(level, f"{ordinal(level)}-level spells"), {name: name for name in names})
        for level, names in sorted(by_level.items())
    )


def shelves_for(ruleset: Ruleset, sheet: Sheet) -> list[Shelf]:
    """The catalogue's, after whatever else this sheet lists."""
    known = {key_of(name) for name in ruleset.catalogue}
    own = [name_of(each) for each in sheet.abilities if not isinstance(each, str) or key_of(each) not in known]
    keys = set(map(key_of, own))
    shelves = [
        Shelf(title, {name: name for name in names if key_of(name) not in keys}) for title, names in shelves_of(ruleset)
    ]
    return [each for each in (Shelf("Its own", {name: name for name in own}), *shelves) if each.choices]


def name_of(listed: Listed) -> str:
    return listed if isinstance(listed, str) else str(listed["name"])


def after_ticking(stored: Sequence[Listed], shown: Iterable[Listed], ticked: Sequence[Listed]) -> tuple[Listed, ...]:
    """Only what was ticked or cleared on the page changes, so a whole record stays whole."""
    before, now, held = (_keys(each) for each in (shown, ticked, stored))
    kept = [each for each in stored if key_of(name_of(each)) not in before - now]
    return (*kept, *(each for each in ticked if key_of(name_of(each)) not in before | held))


def _keys(abilities: Iterable[Listed]) -> set[str]:
    return {key_of(name_of(each)) for each in abilities}


def starting_values(ruleset: Ruleset, query: Mapping[str, Any], sheet: object = None) -> dict[str, Any]:
    """A new weapon's initial values, if its address names a catalogue entry. The figures are those for `sheet`."""
    if not query.get(START_FROM):
        return {}
    try:
        ability = ruleset.ability(str(query[START_FROM]), ruleset.sheet.salvage(sheet or {})[0])
    except RulesError:
        return {}
    return {"name": ability.name, **ability.stats.given}
