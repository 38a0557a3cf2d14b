"""Finds a ruleset's own weapon by a name such as "Crossbow, light" or "Silvered Rapier +1"."""

import re
from functools import cache
from typing import Any

from combat.rules.registry import find_ruleset
from combat.rules.ruleset import Ruleset
from combat.rules.samples import samples

from . import fifth

LONGEST_NAME = 3


def find(name: str, ruleset: Ruleset) -> dict[str, Any]:
    """Its fields, or none. The weapon is named last, or before "of": a Dagger of Venom, but not a Club Tail."""
    known = _by_name(ruleset)
    name = re.sub(r"\(.*|\+ ?\d+| of .*|\bx ?\d+", " ", name[:100].lower())
    kind, _, sort = name.partition(",")
    for words in (re.findall("[a-z]+", f"{sort} {kind}"), re.findall("[a-z]+", kind)):
        for count in range(LONGEST_NAME, 0, -1):
            ending = "".join(words[-count:])
            if found := known.get(ending) or known.get(ending.removesuffix("s")):
                return dict(found)
    return {}


@cache
def _by_name(ruleset: Ruleset) -> dict[str, dict[str, Any]]:
    """A ruleset that takes 5e's creatures knows 5e's weapons too. Spells are left out: their names say less."""
    weapons = {}
    if ruleset.key in fifth.RULESETS:
        for name, stats in samples(find_ruleset(fifth.RULESETS[0])).weapons.items():
            own = {key: fifth.translated(text, ruleset) for key, text in stats.items() if key.endswith("damage")}
            traits = fifth.aimed(stats.get("kind", "melee"), stats.get("traits", []))
            weapons[name] = fifth.kept(ruleset.weapon, stats | own | {"traits": traits})
    weapons |= samples(ruleset).weapons
    return {
        re.sub("[^a-z]", "", name.lower()): stats
        for name, stats in weapons.items()
        if stats.get("kind", "melee") in ("melee", "ranged")
    }
