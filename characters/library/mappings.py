"""Remembers what a GM said that a spreadsheet's columns mean."""

from collections import Counter
from collections.abc import Sequence

from combat.rules.ruleset import Ruleset

from ..importers.spreadsheet import columns
from .models import ColumnMapping

MOST_KEPT = 50


def remember(owner_id: int, ruleset: Ruleset, headings: Sequence[str], chosen: dict[str, str]) -> None:
    """`chosen` has a target for each "#" and column number. Only those that ToHit would not find itself are kept."""
    keys, usual = _keys(headings), columns.match(headings, ruleset, {})
    targets = {
        key: target
        for at, key in enumerate(keys)
        if (target := chosen.get(f"#{at + 1}")) and target != (usual[at] or columns.IGNORED)
    }
    own = ColumnMapping.objects.filter(owner=owner_id, ruleset=ruleset.key)
    others = [each.pk for each in own.order_by("-pk") if set(each.headings) != set(keys)]
    own.exclude(pk__in=others[: MOST_KEPT - 1]).delete()
    own.create(owner_id=owner_id, ruleset=ruleset.key, headings=keys, targets=targets)


def recall(owner_id: int, ruleset: Ruleset, headings: Sequence[str]) -> dict[str, str]:
    """The choices made for the spreadsheet most like this one. Columns may have moved, and some may be new."""
    keys = _keys(headings)

    def likeness(mapping: ColumnMapping) -> float:
        return len(set(mapping.headings) & set(keys)) / len({*mapping.headings, *keys})

    own = ColumnMapping.objects.filter(owner=owner_id, ruleset=ruleset.key).order_by("-pk")
    best = max((each for each in own if set(each.targets) <= set(keys)), key=likeness, default=None)
    if best is None or likeness(best) < 0.5:
        return {}
    # A later release may have dropped a meaning.
    known = {columns.IGNORED, *columns.targets(ruleset)}
    return {f"#{keys.index(key) + 1}": target for key, target in best.targets.items() if target in known}


def _keys(headings: Sequence[str]) -> list[str]:
    """Headings that are alike are told apart by their order."""
    seen, keys = Counter[str](), []
    for heading in map(columns.squeezed, headings):
        seen[heading[:60]] += 1
        keys.append(f"{heading[:60]} {seen[heading[:60]]}")
    return keys
