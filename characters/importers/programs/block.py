"""The one shape that every 5e bestiary is put into: a stat block's lines and passages, as a book prints them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from combat.rules.abilities.record import SIZES
from combat.rules.ruleset import Ruleset
from combat.rules.shared.fifth_sheets import ABILITIES

from .. import srd_5e, values
from ..drafts import Draft, Passage, Section
from ..syntax.tree import Node

SECTIONS: dict[Section, str] = {
    "Traits": "special_abilities",
    "Actions": "actions",
    "Bonus actions": "bonus_actions",
    "Reactions": "reactions",
    "Legendary actions": "legendary_actions",
}
SIZE_LETTERS = {size[0].upper(): size.capitalize() for size in SIZES}


@dataclass
class Block:
    name: str
    armor_class: str
    hit_points: str
    scores: list[str]
    """In the usual order, from Strength to Charisma."""
    details: dict[str, str]
    """By printed label: "Type", "Speed", "Saving Throws", "Challenge" and so on."""
    passages: list[Passage] = field(default_factory=list)
    proficiency: str = ""

    def add(self, section: Section, entries: Iterable[tuple[str, str]]) -> None:
        self.passages += [Passage(section, name.rstrip(".: "), text) for name, text in entries if name or text]

    def add_aside(self, label: str, entries: Iterable[tuple[str, str]]) -> None:
        """Such as lair actions, which are kept to be read and never run."""
        self.details[label] = listed((f"{name.rstrip('.: ')}. {text}" if name else text for name, text in entries), " ")

    def drafted(self, ruleset: Ruleset) -> Draft:
        notes: list[str] = []
        details = {label: text for label, text in self.details.items() if not values.is_blank(text)}
        size = re.match("|".join(SIZES), details.get("Type", ""), re.I)
        record: dict[str, object] = {
            "name": self.name,
            "armor_class": values.whole(self.armor_class, "AC"),
            "hit_points": values.hit_points(self.hit_points, notes),
            "size": size[0] if size else "",
            "challenge_rating": details.get("Challenge"),
            "proficiency_bonus": self.proficiency if re.fullmatch(r"\+?\d\d?", self.proficiency) else None,
            "saving_throws": details.get("Saving Throws"),
        }
        for ability, score in zip(ABILITIES, self.scores, strict=False):
            if not values.is_blank(score):
                record[ability] = values.whole(score, ability.capitalize())
        for key in ("damage_resistances", "damage_immunities", "damage_vulnerabilities"):
            record[key] = details.get(key.replace("_", " ").title())
        ordered = [each for section in SECTIONS for each in self.passages if each.section == section]
        for section, key in SECTIONS.items():
            record[key] = [{"name": name, "desc": text} for where, name, text in ordered if where == section and name]
        draft = srd_5e.monster(Node(record), ruleset)
        draft.notes += notes
        lines = {"Type": details.pop("Type", ""), "Armor Class": self.armor_class, "Hit Points": self.hit_points}
        draft.passages = [Passage("Details", label, text) for label, text in (lines | details).items() if text]
        draft.passages += ordered
        return draft


def type_line(size: str, kind: str, subtype: str, alignment: str) -> str:
    """Such as "Medium undead (ghoul), chaotic evil"."""
    return listed([remarked(f"{SIZE_LETTERS.get(size.upper(), size)} {kind}".strip(), subtype), alignment])


def remarked(text: str, remark: str) -> str:
    """Such as "15 (natural armor)"."""
    if not remark or remark.lower() in text.lower():
        return text
    if not text:
        return remark
    return f"{text} {remark}" if remark.startswith("(") else f"{text} ({remark})"


def listed(items: Iterable[str], between: str = ", ") -> str:
    return between.join(filter(None, items))


def bonuses(pairs: Iterable[tuple[str, str]]) -> str:
    """Such as "Stealth +6, Sleight of Hand +4"."""
    return listed(
        f"{name.replace('_', ' ').title().replace(' Of ', ' of ')} {'+' if figure[0].isdigit() else ''}{figure}"
        for name, figure in pairs
        if figure
    )


def recharge(lowest: str) -> str:
    return "Recharge 6" if lowest in ("", "6") else f"Recharge {lowest}-6"


def limited(name: str, limit: str) -> str:
    """An action's name with its limit, unless the name has one."""
    return name if re.search(r"recharge|\d ?/ ?\w", name, re.I) else remarked(name, limit)
