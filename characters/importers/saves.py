"""A creature's saving throws: as a file gives them, and as a fifth-edition sheet holds them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from combat.rules.fields import quoted
from combat.rules.shared.d20 import modifier
from combat.rules.shared.fifth_sheets import ABILITIES

SHORT = {name[:3]: name for name in ABILITIES}
ABILITY = r"\b(?P<ability>(?a:str|dex|con|int|wis|cha))(?:ength|terity|stitution|elligence|dom|risma)?(?![a-z])"
FIGURE = r"(?P<figure>[-+]? ?\d\d?)(?!\d|d\d)"
NAME_FIRST = re.compile(rf"""{ABILITY}\.?(?: sav(?:e|ing throw))?(?:["':= ]*(\()?{FIGURE}(?(2)\)))?""", re.I)
FIGURE_FIRST = re.compile(rf"{FIGURE} (?:to )?{ABILITY}", re.I)


@dataclass
class Saves:
    proficient: list[str] = field(default_factory=list)
    printed: dict[str, int] = field(default_factory=dict)
    """Whole figures, by ability."""
    bonus: int | None = None
    """To every save. None where the format has no place for one."""

    def sheet_fields(self, scores: Mapping[str, int], proficiency: int) -> dict[str, object]:
        """A printed save that the sheet reaches by itself is empty, which clears one from an earlier import."""
        fields: dict[str, object] = {} if self.bonus is None else {"save_bonus": self.bonus}
        proficient = []
        for name in ABILITIES:
            usual, printed = modifier(scores.get(name, 10)) + (self.bonus or 0), self.printed.get(name)
            # Where there is a bonus, the format says for itself which saves are proficient.
            if name in self.proficient or (self.bonus is None and printed is not None and printed > usual):
                proficient.append(name)
                usual += proficiency
            fields[f"{name}_save"] = "" if printed in (None, usual) else printed
        return {"saves": proficient, **fields}


def read_saves(text: str, notes: list[str]) -> Saves:
    """From such as "Con +4, Wis +2". An ability with no figure is proficient."""
    saves = Saves()
    pattern = FIGURE_FIRST if FIGURE_FIRST.match(text) else NAME_FIRST
    for found in pattern.finditer(text):
        name = SHORT[found["ability"].lower()]
        if found["figure"]:
            saves.printed.setdefault(name, int(found["figure"].replace(" ", "")))
        else:
            saves.proficient.append(name)
    rest = re.sub(r"\b(?:and|none|n/a)\b", "", pattern.sub("", text), flags=re.I)
    if re.search(r"\w", rest):
        notes.append(f"Among its saving throws, {quoted(rest.strip(' ,;.|'))} is not understood.")
    return saves
