"""Improved Initiative's stat blocks: alone, in a list, or in a backup."""

import re

from combat.rules.ruleset import Ruleset

from ..drafts import MAX_ROWS, Draft, Section, Unreadable, too_many_rows
from ..saves import SHORT
from ..syntax.tree import Node, parse_json
from .block import Block, bonuses, limited, remarked
from .markup import words

SECTIONS: dict[str, Section] = {
    "Traits": "Traits",
    "Actions": "Actions",
    "BonusActions": "Bonus actions",
    "Reactions": "Reactions",
    "LegendaryActions": "Legendary actions",
}
LISTS = ("Damage Vulnerabilities", "Damage Resistances", "Damage Immunities", "Condition Immunities")
BACKED_UP = re.compile(r"(?:improvedinitiative\.)?(?:creatures|playercharacters|persistentcharacters)\.")


def recognises(record: Node) -> bool:
    return all(key in record and "value" in record[key] for key in ("hp", "ac"))


def unpacked(root: Node) -> Node:
    """A backup's creatures, each of which may be JSON in a string. Its saved encounters only repeat them."""
    entries = [root.raw[key] for key in root.keys if BACKED_UP.match(key)]
    if len(entries) > MAX_ROWS:
        raise too_many_rows()
    records = [parse_json(each) if isinstance(each, str) else Node(each) for each in entries]
    return Node([(each["StatBlock"] or each).raw for each in records if each.keys]) or root


def read(record: Node, ruleset: Ruleset) -> Draft:
    if not record["Name"]:
        raise Unreadable('It has no name, as the JSON editor leaves that out. Add "Name": "…", after the first {.')
    details = {
        "Type": words(record["Type"]),
        "Speed": words(record["Speed"]),
        "Saving Throws": _bonuses(record["Saves"]),
        "Skills": _bonuses(record["Skills"]),
        **{label: words(record[label.replace(" ", "")]) for label in LISTS},
        **{label: words(record[label]) for label in ("Senses", "Languages", "Challenge", "Description")},
    }
    block = Block(
        words(record["Name"]),
        remarked(record["AC.Value"].text, words(record["AC.Notes"])),
        remarked(record["HP.Value"].text, words(record["HP.Notes"])),
        [record["Abilities"][short].text for short in SHORT],
        details,
    )
    for key, section in SECTIONS.items():
        block.add(section, _entries(record[key]))
    block.add_aside("Mythic Actions", _entries(record["MythicActions"]))
    draft = block.drafted(ruleset)
    if record["Player"].text.lower() == "player":
        # A player's "challenge" is their level.
        draft.role, draft.challenge = "pc", ""
    return draft


def _entries(entries: Node) -> list[tuple[str, str]]:
    return [(limited(words(each["Name"]), words(each["Usage"])), words(each["Content"])) for each in entries]


def _bonuses(entries: Node) -> str:
    return bonuses((each["Name"].text, each["Modifier"].text) for each in entries)
