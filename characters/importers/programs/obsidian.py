"""The 5e and Daggerheart layouts of Obsidian's Fantasy Statblocks."""

import re

from combat.rules.fields import quoted
from combat.rules.ruleset import Ruleset

from .. import daggerheart
from ..drafts import Draft, Section, Unreadable
from ..saves import SHORT
from ..syntax.tree import Node
from .block import Block, bonuses, listed, remarked, type_line
from .markup import words

SECTIONS: dict[str, Section] = {
    "traits": "Traits",
    "actions": "Actions",
    "attacks": "Actions",
    "bonus_actions": "Bonus actions",
    "reactions": "Reactions",
    "legendary_actions": "Legendary actions",
}
LINES = (
    *("damage_vulnerabilities", "damage_resistances", "damage_immunities", "condition_immunities"),
    *("gear", "senses", "languages"),
)
OTHER_GAMES = re.compile(r"pathfinder|pf[12]|starfinder|13th age|fate\b|bunkers|savage", re.I)


def is_fifth(record: Node) -> bool:
    return "ac" in record and "hp" in record and "stats" in record


def is_adversary(record: Node) -> bool:
    return "difficulty" in record and "hp" in record and "ac" not in record


def check_whole(record: Node) -> None:
    """A block may only point to another in the vault, or be for another game."""
    if OTHER_GAMES.search(layout := record["layout"].text):
        raise Unreadable(f"Its layout, {quoted(layout)}, is not for 5e or Daggerheart.")
    base = words(record["extends"] or record["monster"] or record["creature"])
    if base and not (is_fifth(record) or is_adversary(record)):
        raise Unreadable(f"It takes its figures from {quoted(base)} in the vault's bestiary. Import that one's block.")


def monster(record: Node, ruleset: Ruleset) -> Draft:
    check_whole(record)
    details = {
        "Type": type_line(*(words(record[key]) for key in ("size", "type", "subtype", "alignment"))),
        "Speed": words(record["speed"]),
        "Saving Throws": _bonuses(record["saves"]),
        "Skills": _bonuses(record["skillsaves"] or record["skills"]),
        **{key.replace("_", " ").title(): words(record[key]) for key in LINES},
        "Challenge": words(record["cr"]),
        "Description": words(record["description"], " "),
    }
    block = Block(
        words(record["name"]),
        remarked(words(record["ac"]), words(record["ac_class"])),
        remarked(words(record["hp"]), words(record["hit_dice"])),
        _scores(record),
        details,
    )
    block.add("Legendary actions", [("", words(record["legendary_description"], " "))])
    for key, section in SECTIONS.items():
        block.add(section, _entries(record[key]))
    block.add("Traits", _spellcasting(record["spells"]))
    # Lair and mythic actions, and the sections of a GM's own layout.
    for key, value in record.pairs:
        if key not in (*SECTIONS, "spells", "saves", "skillsaves") and _has_entries(value):
            opening = words(record["mythic_description"]) if key == "mythic_actions" else ""
            block.add_aside(key.replace("_", " ").title(), [("", opening), *_entries(value)])
    return block.drafted(ruleset)


def adversary(record: Node, ruleset: Ruleset) -> Draft:
    """The layout has the names of the SRD's JSON, but for a few."""
    check_whole(record)
    keys = ("name", "tier", "type", "description", "difficulty", "hp", "stress", "atk", "attack", "range", "damage")
    plain: dict[str, object] = {key: words(record[key]) for key in keys}
    plain["thresholds"] = words(record["thresholds"], "/")
    plain["motives_and_tactics"] = words(record["motives_and_tactics"] or record["motives"])
    plain["experience"] = words(record["experience"] or record["experiences"] or record["xp"])
    if record["weapon"] and not record["atk"].given:
        plain |= {"attack": words(record["weapon"]), "atk": words(record["attack"])}
    features = []
    for each in record["feats"] or record["features"] or record["feature"]:
        name, kind = words(each["name"]), words(each["type"])
        name = name if name.lower().endswith(kind.lower()) else f"{name} - {kind.capitalize()}"
        features.append({"name": name, "text": words(each["text"] or each["desc"], " ")})
    return daggerheart.adversary_record(Node(plain | {"feature": features}), ruleset)


def _scores(record: Node) -> list[str]:
    stats = record["stats"]
    if isinstance(stats.raw, dict) or not stats:
        return [words((stats or record)[short] or (stats or record)[name]) for short, name in SHORT.items()]
    scores = [words(each) for each in stats] if isinstance(stats.raw, list) else re.split(", ?| ", stats.text)
    if len(scores) != len(SHORT):
        raise Unreadable(f"“stats” should be six scores, and has {len(scores)}.")
    return scores


def _bonuses(node: Node) -> str:
    """From "- stealth: 6", from "- name: Stealth" over "desc: +6", or from plain text."""
    if isinstance(node.raw, list):
        return listed(map(_bonuses, node))
    if "name" in node:
        return bonuses([(words(node["name"]), words(node["desc"]))])
    return bonuses((key, words(each)) for key, each in node.pairs) if isinstance(node.raw, dict) else words(node)


def _has_entries(node: Node) -> bool:
    return isinstance(node.raw, list) and any("desc" in each for each in node)


def _entries(node: Node) -> list[tuple[str, str]]:
    return [_entry(each) for each in (node if isinstance(node.raw, list) else [node]) if each]


def _entry(node: Node) -> tuple[str, str]:
    """Older notes have "- [name, words]", and people also type "- Name: words"."""
    if "name" in node or "desc" in node:
        return words(node["name"]), words(node["desc"] or node["description"] or node["text"], " ")
    if isinstance(node.raw, dict):
        (name, first), *others = node.pairs
        return name.title(), listed([words(first), *(f"{key}: {words(each)}" for key, each in others)], " ")
    if isinstance(node.raw, list):
        return words(Node(node.raw[:1])), words(Node(node.raw[1:]), " ")
    found = re.fullmatch(r"([^.:]{1,60})\. (.+)", words(node))
    return (found[1], found[2]) if found else ("", words(node))


def _spellcasting(node: Node) -> list[tuple[str, str]]:
    """Opening words, then a line for each level. Further opening words begin another list."""
    lists: list[list[str]] = []
    for each in node if isinstance(node.raw, list) else [node] if node else []:
        if isinstance(each.raw, dict):
            line = listed((f"{key[:1].upper()}{key[1:]}: {words(spells)}" for key, spells in each.pairs), " ")
        else:
            line = words(each)
        if not lists or "spellcasting ability" in line.lower():
            lists.append([])
        lists[-1].append(line)
    return [
        ("Innate Spellcasting" if "innate" in each[0].lower() else "Spellcasting", listed(each, " ")) for each in lists
    ]
