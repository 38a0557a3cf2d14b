"""What a column's cells say that it holds, where its heading says nothing or misleads."""

import re
from collections.abc import Sequence

from .. import values
from . import roles

ROWS_SEEN = 200
# Signed numbers that often stand beside a weapon, and are not its figure to hit.
OTHER_BONUS = re.compile(
    r"\b(?:init|sav|perc|passive|stealth|insight|athlet|acrobat|skill|speed|prof|magic|enchant|dmg|dam|spell|dc\b)",
    re.I,
)


def corrections(headings: Sequence[str], targets: list[str], rows: Sequence[tuple[int, list[str]]]) -> dict[int, str]:
    """Better targets, by the column's place."""
    cells = [_column(at, rows) for at in range(len(headings))]
    targets, found = list(targets), {}
    for at, target in enumerate(targets):
        # Under "Attack", some write a weapon, some a bonus and some dice.
        if re.fullmatch(r"attack\d+\.name|actions", target):
            attack = "attack1" if target == "actions" else target.partition(".")[0]
            figure = r"'?[-+]\d\d?" if target == "actions" else r"'?[-+]? ?\d\d?(?: to hit)?"
            if _all(figure, cells[at]) and f"{attack}.attack_bonus" not in targets:
                found[at] = f"{attack}.attack_bonus"
            elif _all(rf"{values.DICE}(?: \w+)?", cells[at]) and f"{attack}.damage" not in targets:
                found[at] = f"{attack}.damage"
        elif not target and cells[at] and all(map(roles.side, cells[at])) and not _gives_sides(targets, cells):
            found[at] = "role"
    if "role" in found.values():
        found |= {at: "" for at, target in enumerate(targets) if target == "role"}
    targets = [found.get(at, target) for at, target in enumerate(targets)]
    for at, target in enumerate(targets):
        is_signed = _all(r"'?(?:[-+] ?\d\d?|0)(?: to hit)?", cells[at]) and set(cells[at]) != {"0"}
        if not target and is_signed and not OTHER_BONUS.search(headings[at]):
            attack = _attack_beside(at, targets, cells)
            if attack and f"{attack}.attack_bonus" not in targets:
                targets[at] = found[at] = f"{attack}.attack_bonus"
    return found


def _column(at: int, rows: Sequence[tuple[int, list[str]]]) -> list[str]:
    cells = (row[at] for _, row in rows[:ROWS_SEEN] if at < len(row) and sum(map(bool, row)) > 1)
    return [cell for cell in cells if not values.is_blank(cell)]


def _all(pattern: str, cells: list[str]) -> bool:
    """Or nearly all: one slip is reported with its row, and does not change what the column is."""
    return bool(cells) and sum(bool(re.fullmatch(pattern, cell[:100], re.I)) for cell in cells) >= 0.75 * len(cells)


def _gives_sides(targets: list[str], cells: list[list[str]]) -> bool:
    return "role" in targets and any(map(roles.side, cells[targets.index("role")]))


def _attack_beside(at: int, targets: list[str], cells: list[list[str]]) -> str:
    """The attack that a column of signed numbers belongs to. After bare dice, it may be the damage's bonus."""
    before, after = targets[at - 1] if at else "", "".join(targets[at + 1 : at + 2])
    if before.endswith(".damage") and not all(re.search(r"\d ?[-+] ?\d", cell) for cell in cells[at - 1]):
        return ""
    return next((each.partition(".")[0] for each in (before, after) if re.match(r"attack\d", each)), "")
