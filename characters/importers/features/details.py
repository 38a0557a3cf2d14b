"""The labelled lines of a 5e stat block, as sheet fields: type, skills and immunities."""

import re

from combat.rules.fields import quoted
from combat.rules.shared.fifth_sheets import TYPES
from combat.rules.shared.skills import LABELS

from ..damage_types import CONDITIONS, nonmagical
from .monster import Monster

SKILL = re.compile(rf"\b({'|'.join(LABELS.values())}):? ?([-+]) ?(\d\d?)\b", re.I)


def read(monster: Monster, lines: dict[str, str]) -> None:
    """`lines` are by their printed labels. An empty list takes back what an earlier import gave."""
    if kind := re.search(
        rf"\b({'|'.join(TYPES)})s?\b", lines.get("Type", "").lower().replace("monstrosities", "monstrosity")
    ):
        monster.give(type=kind[1])
    _skills(monster, lines.get("Skills", ""))
    # The 2024 layout has one line for both kinds of immunity.
    listed = f"{lines.get('Condition Immunities', '')}, {lines.get('Damage Immunities', '')}".lower()
    words = (each.strip(" .") for each in re.split(r"[,;]|\band\b", listed))
    immune = (monster.condition(word.replace("exhausted", "exhaustion")) for word in words if word in CONDITIONS)
    given = monster.draft.sheet.get("condition_immunities", ())
    monster.give(condition_immunities=list(dict.fromkeys([*given, *immune])))
    _nonmagical(monster, lines)


def _skills(monster: Monster, text: str) -> None:
    skills = []
    for name, sign, bonus in SKILL.findall(text):
        if sign == "+":
            skills.append(f"{name} {bonus}")
        else:
            monster.draft.notes.append(f"Skipped {quoted(f'{name} -{bonus}')}: a printed skill cannot be below 0.")
    if skills:
        monster.give(printed_skills=skills)


def _nonmagical(monster: Monster, lines: dict[str, str]) -> None:
    """A sheet has one list of what gets past, so a line that names other metals than the first stays a note."""
    metals: list[str] | None = None
    for key, label in (("immune", "Damage Immunities"), ("resistant", "Damage Resistances")):
        types, own = nonmagical(lines.get(label, ""))
        if types and metals in (None, own) and f"{key}_nonmagical" in monster.ruleset.sheet.fields:
            metals = own
            monster.give(**{f"{key}_nonmagical": types}, bypassed_by=own)
            opening = f"Not applied, as it depends on the attack: {key} to "
            notes = monster.draft.notes
            notes[:] = [
                each for each in notes if not (each.startswith(opening) and nonmagical(each[len(opening) :])[0])
            ]
        elif f"{key}_nonmagical" not in monster.draft.sheet:
            monster.give(**{f"{key}_nonmagical": []})
    if "bypassed_by" not in monster.draft.sheet:
        monster.give(bypassed_by=[])
