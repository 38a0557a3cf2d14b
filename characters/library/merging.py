"""Lays what a file gives over a stored sheet or weapon, and keeps what the GM set by hand.

A draft cannot always tell "none" from "not mentioned": a stat block with no resistances has an empty list, and a
weapon leaves its defaults out. So each row remembers what its last import gave. What that import gave is the file's to
take back. Anything else on the row is the GM's, and stays until a file gives a value of its own.
"""

from collections.abc import Mapping
from typing import Any

from combat.rules.abilities.owned import Abilities
from combat.rules.errors import RulesError
from combat.rules.fields import Flags, Record, Words
from combat.rules.ruleset import Ruleset

from ..importers import Draft
from ..importers.drafts import AttackDraft

Values = Mapping[str, Any]

FIGURES = ("attack_bonus", "resolution")
"""These decide what a weapon's damage means, so an old one must not outlive the damage that it came with."""
HANDLING = ("kind", "range", "long_range", "traits")
"""Not every format has these, so one that is silent does not take back what another gave."""
OTHER_FORMAT: tuple[()] = ()
"""Stands for what another format gave. It equals no stored value, so that value is kept as if it were the GM's."""


def last_weapon(imported: Values, name: str, source: str) -> Values | None:
    """What earlier imports gave for a weapon and this one may take back. None if it was never imported."""
    last: Values | None = imported.get("attacks", {}).get(name.casefold())
    if last is None or imported.get("source") == source:
        return last
    return {field: OTHER_FORMAT if field in HANDLING else value for field, value in last.items()}


def merged_sheet(ruleset: Ruleset, stored: object, draft: Draft, last: Values | None) -> dict[str, Any]:
    """Raises RulesError if the file contradicts the rest of the sheet."""
    readable, problems = ruleset.sheet.salvage(stored)
    sheet, contradictions = ruleset.sheet.salvage(_merged(readable, draft.sheet, last))
    if new := [each for each in contradictions if each not in problems]:
        raise RulesError(new[0])
    return sheet.as_json()


def merged_weapon(
    ruleset: Ruleset, stored: object, attack: AttackDraft, draft: Draft, last: Values | None
) -> dict[str, Any]:
    # Most attacks of a large file are as it left them.
    if stored == attack.stats:
        return attack.stats
    current, given = ruleset.weapon.salvage(stored)[0].as_json(), dict(attack.stats)
    for name in _guesses(attack, draft):
        if current.get(name) != (last or {}).get(name):
            given.pop(name, None)
    # On a weapon that was made by hand, even a property that is not ticked is the GM's choice.
    for name in attack.inferred if last is None else ():
        given.pop(name, None)
    from_file = FIGURES if last is None else [name for name in last if current.get(name) == last[name]]
    current = {name: value for name, value in current.items() if name in attack.stats or name not in from_file}
    merged = _merged(ruleset.weapon.salvage(current)[0], given, last)
    # A range set by hand may not fit the file's, and then the file's stands.
    for stats in (merged, merged | {"long_range": given.get("long_range"), "range": given.get("range")}):
        weapon, problems = ruleset.weapon.salvage(stats)
        if not problems:
            return weapon.as_json()
    return ruleset.weapon.read(attack.stats).as_json()


def _guesses(attack: AttackDraft, draft: Draft) -> list[str]:
    """The fields that the importer filled in for want of a value in the file."""
    names = [*attack.inferred, "attack_bonus"] if attack.guessed else [*attack.inferred]
    if any(note.startswith(f"{attack.name}: the file gives no range") for note in draft.notes):
        names += ["kind", "range", "long_range"]
    return names


def _merged(stored: Record, given: Values, last: Values | None) -> dict[str, Any]:
    merged = stored.as_json()
    for name, value in given.items():
        current = merged.get(name)
        rule = stored.fields[name]
        if isinstance(rule, Abilities) or (isinstance(rule, Words | Flags) and last is not None):
            by_hand = [item for item in current or () if item not in (last or {}).get(name, ())]
            merged[name] = [*value, *(item for item in by_hand if item not in value)]
        elif value not in (None, "", []) or (last is not None and current == last.get(name)):
            merged[name] = value
    return merged
