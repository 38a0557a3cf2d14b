"""The spells of the 5e SRD's data, as abilities for the library."""

from typing import Any

from combat.rules.abilities.record import MAX_TEXT
from combat.rules.ruleset import Ruleset

from . import catalogue, fifth
from .drafts import AttackDraft, Draft, Unreadable
from .syntax.tree import Node

LABELS = {"casting_time": "Casting Time", "range": "Range", "duration": "Duration"}


def recognises(record: Node) -> bool:
    return all(key in record for key in ("casting_time", "level", "desc")) and isinstance(record["desc"].raw, list)


def read(record: Node, ruleset: Ruleset) -> Draft:
    """The catalogue's record where there is one. Any other spell is text, which pays its slot and rolls nothing."""
    name, level, notes = record["name"].text, record["level"].number(None), []
    if not 0 <= level <= 9:
        raise Unreadable(f"Its level is {level}. A spell's is from 0 to 9.")
    text = _text(record, level)
    if len(text) > MAX_TEXT:
        notes.append(f"Its text is cut short: the limit is {MAX_TEXT:,} characters.")
    stats: dict[str, Any]
    forms = catalogue.spells_called(name, ruleset)
    if len(forms) == 1 or name in forms:
        stats = catalogue.record_of(name if name in forms else forms[0], ruleset)
    else:
        stats = {"kind": "melee_spell", "level": level, "concentration": record["concentration"].flag}
        stats |= {"resolution": "automatic", "does": "nothing", "whom": "self"}
        notes.append("It stays text: nothing is rolled.")
        if forms:
            notes.append(f"To have it rolled, tick one of these on a sheet: {', '.join(forms)}.")
    stats = fifth.kept(ruleset.weapon, stats | {"text": text[:MAX_TEXT]})
    return Draft(name, "weapon", attacks=[AttackDraft(name, stats)], notes=notes)


def _text(record: Node, level: int) -> str:
    school = record["school.name"].text
    kind = f"Level {level} {school}" if level else f"{school} cantrip"
    lines = [kind.strip() + (" (ritual)" if record["ritual"].flag else "")]
    lines += [f"{label}: {record[key].text}" for key, label in LABELS.items() if record[key]]
    if components := ", ".join(each.text for each in record["components"]):
        lines.append(f"Components: {components}" + (f" ({record['material'].text})" if record["material"] else ""))
    lines += [each.text for each in record["desc"]]
    lines += [f"At Higher Levels. {each.text}" for each in record["higher_level"]]
    return "\n".join(lines).replace("***", "").replace("**", "")
