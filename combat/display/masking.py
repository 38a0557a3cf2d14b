"""Takes the names of a disguised foe's abilities off a row, since they could tell what it is."""

import re
from dataclasses import replace

from ..log.entries import Body
from ..log.sight import Sight
from .rows import Line, Row

MASK = "unknown trait"


def secret_names(sight: Sight, body: Body) -> re.Pattern[str] | None:
    """Of the abilities of those on a card whom this viewer does not know. Any that a known one has too is no secret."""
    names: dict[bool, set[str]] = {True: set(), False: set()}
    for key, each in body.cast.items():
        listed = each.sheet.get("abilities")
        if isinstance(listed, list):
            unknown = sight.hides(body, key) or bool(sight.alias_on(body, key))
            names[unknown] |= {str(one.get("name") if isinstance(one, dict) else one) for one in listed}
    longest_first = sorted(names[True] - names[False], key=len, reverse=True)
    return (
        re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)", re.IGNORECASE)
        if longest_first
        else None
    )


def masked(row: Row, names: re.Pattern[str]) -> Row:
    def lines(found: tuple[Line, ...]) -> tuple[Line, ...]:
        return tuple(replace(each, text=names.sub(MASK, each.text), note=names.sub(MASK, each.note)) for each in found)

    notes = tuple(names.sub(MASK, each) for each in row.notes)
    terms, damage_terms, resisted = map(lines, (row.terms, row.damage_terms, row.resisted))
    return replace(row, terms=terms, damage_terms=damage_terms, resisted=resisted, notes=notes)
