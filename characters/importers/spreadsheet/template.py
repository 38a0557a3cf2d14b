"""A spreadsheet to fill in, made from a ruleset's own fields and sample characters."""

import csv
import io
from typing import Any

from combat.rules.fields import Record
from combat.rules.ruleset import Ruleset
from combat.rules.samples import samples

from . import columns

ATTACKS = 2


def template(ruleset: Ruleset) -> bytes:
    """With a mark by which Excel knows it for UTF-8."""
    examples = [*samples(ruleset).party[:1], *samples(ruleset).foes[:1]]
    shown = [list(each.weapons.items())[:ATTACKS] for each in examples]
    used = {key for attacks in shown for _, stats in attacks for key in stats}
    weapon_keys = [
        key
        for key in ruleset.weapon.fields
        if key in {"kind", "damage", "attack_bonus", "traits", *used} and not ruleset.weapon.fields[key].group
    ]
    labels = columns.targets(ruleset, ATTACKS)
    headings = ["Name", "Role", *(labels[key] for key in ruleset.sheet.fields)]
    headings += [labels[f"attack{n + 1}.{key}"] for n in range(ATTACKS) for key in ("name", *weapon_keys)]
    rows = [headings]
    for example, attacks in zip(examples, shown, strict=True):
        sheet = ruleset.sheet.read(example.sheet)
        row = [example.name, example.role]
        row += [_cell(sheet, key) if rule.role in ("", example.role) else "" for key, rule in sheet.fields.items()]
        for name, stats in attacks:
            weapon = ruleset.weapon.read(stats)
            row += [name, *(_cell(weapon, key) for key in weapon_keys)]
        rows.append(row + [""] * (len(headings) - len(row)))
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode("utf-8-sig")


def _cell(record: Record, key: str) -> str:
    value: Any = record.fields[key].write(record[key])
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(value) if isinstance(value, list) else "" if value is None else str(value)
