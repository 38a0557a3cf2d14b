"""Finds the records in a JSON file, whatever wraps them, and hands each to the reader of its format."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from combat.rules.ruleset import Ruleset

from . import beyond, daggerheart, fifth, foundry, other_formats, srd_5e, srd_spells
from .drafts import MAX_ROWS, Draft, Reading, Unreadable, too_many_rows
from .other_formats import WHAT_IS_READ
from .programs import fivetools, foundry_adversary, foundry_character, initiative, obsidian, open5e
from .syntax.tree import Node, parse_json

MAX_WRAPPERS = 3


class Format(NamedTuple):
    name: str
    recognises: Callable[[Node], bool]
    read: Callable[[Node, Ruleset], Draft | None]
    is_fifth: bool = True


FORMATS = (
    Format("Foundry VTT adversaries", foundry_adversary.recognises, foundry_adversary.read, is_fifth=False),
    Format("Foundry VTT Daggerheart characters", foundry_character.recognises, foundry_character.read, is_fifth=False),
    Format("Foundry VTT actors", foundry.recognises, foundry.read),
    Format("D&D Beyond characters", beyond.recognises, beyond.read),
    Format("5etools creatures", fivetools.recognises, fivetools.read),
    Format("Improved Initiative stat blocks", initiative.recognises, initiative.read),
    Format("Open5e v2 creatures", open5e.recognises, open5e.read),
    Format("Obsidian stat blocks", obsidian.is_fifth, obsidian.monster),
    Format("5e SRD equipment", srd_5e.is_equipment, srd_5e.weapon),
    Format("5e SRD spells", srd_spells.recognises, srd_spells.read),
    Format("5e SRD monsters", srd_5e.is_monster, srd_5e.monster),
    Format("Daggerheart adversaries", daggerheart.is_adversary, daggerheart.adversary_record, is_fifth=False),
    Format("Daggerheart weapons", daggerheart.is_weapon, daggerheart.weapon_record, is_fifth=False),
)


def read(text: str, ruleset: Ruleset) -> Reading:
    root = fivetools.unpacked(initiative.unpacked(parse_json(text)))
    records = list(_records(root, MAX_WRAPPERS))
    if len(records) > MAX_ROWS:
        raise too_many_rows()
    formats = list(dict.fromkeys(filter(None, map(format_of, records))))
    if not formats:
        raise _refusal(root, records)
    reading = Reading(", ".join(each.name for each in formats))
    for each in formats:
        (fifth.check_takes_fifth if each.is_fifth else daggerheart.check_takes_daggerheart)(ruleset)
    if formats[0].is_fifth:
        reading.remarks += fifth.mapping(ruleset)
    passed = 0
    for number, record in enumerate(records, 1):
        name = record["name"] if "name" in record and isinstance(record["name"].raw, str) else Node()
        with reading.record(f"Record {number}" + (f" ({name.text[:60]})" if name else "")):
            if not (found := format_of(record)):
                other = other_formats.json_format(record)
                raise Unreadable(f"It is {other}, which is not read." if other else "It is not in a known format.")
            if draft := found.read(record, ruleset):
                reading.drafts.append(draft)
            else:
                passed += 1
    if reading.problems and (not reading.drafts or not all(map(format_of, records))):
        reading.remarks.append(WHAT_IS_READ)
    if passed:
        reading.remarks.append(f"Passed over {passed} that are neither creatures nor weapons that deal damage.")
    return reading


def _refusal(root: Node, records: list[Node]) -> Unreadable:
    if other := next(filter(None, map(other_formats.json_format, records)), ""):
        return other_formats.refusal(other)
    if "success" in root and not root["success"].flag:
        return Unreadable("This is D&D Beyond's refusal, not a character. Make the character public and save again.")
    if "format" in root and root["format"].raw == "tohit-campaign":
        return Unreadable("This is a whole ToHit campaign. Import it under Campaigns, or with `tohit import_campaign`.")
    return Unreadable(f"This JSON holds no creature or weapon in a known format. {WHAT_IS_READ}")


def format_of(record: Node) -> Format | None:
    if other_formats.json_format(record):
        return None
    return next((each for each in FORMATS if each.recognises(record)), None)


def _records(node: Node, depth: int) -> Iterator[Node]:
    """A record; or those of a list that has any, strangers included, so that none is dropped unsaid."""
    if isinstance(node.raw, dict) and (format_of(node) or other_formats.json_format(node)):
        yield node
    elif depth and isinstance(node.raw, dict | list):
        if len(node.raw) > MAX_ROWS:
            raise too_many_rows()
        inner = (list(_records(child, depth - 1)) if child else [] for child in node)
        found = list(zip(node, inner, strict=True))
        if any(records for _, records in found):
            for child, records in found:
                if records:
                    yield from records
                elif isinstance(node.raw, list):
                    yield child
