"""Damage types are free text, so a slip of the finger would quietly switch a resistance off."""

from collections.abc import Iterable
from difflib import get_close_matches

from combat.rules.attack import HEALING
from combat.rules.errors import RulesError
from combat.rules.expression import Sum
from combat.rules.fields import Record


def check_spelling(record: Record, names: Iterable[str]) -> list[str]:
    """Any type is allowed, with a warning, except one that is very nearly the ruleset's. Raises RulesError."""
    types, warnings = record.damage_types, []
    for name in (each for each in names if record.fields[each].typed):
        value = record[name]
        typed = [part.type for part in value.parts] if isinstance(value, Sum) else value
        for kind in dict.fromkeys(word for each in typed for word in types.unknown_in(each) if word != HEALING):
            near = get_close_matches(kind, [*types.names, *types.other_words], n=1, cutoff=0.75)
            if kind.isalpha() and near:
                meant = types.read(near[0])
                raise RulesError(f"{name}: “{kind}” is not a damage type that ToHit knows. Did you mean “{meant}”?")
            known = ", ".join(types.names)
            warnings.append(
                f"“{kind}” is not a damage type in these rules, so it matches only itself. They have: {known}."
            )
    return warnings
