"""A note from an Obsidian vault, or a YAML file: the creatures of its blocks, and any in the text around them."""

import re
from collections.abc import Iterator

from combat.rules.ruleset import Ruleset

from . import daggerheart, documents, fifth, other_formats, statblock
from .documents import MAX_WRAPPERS, Format
from .drafts import Draft, Reading, Unreadable
from .programs import obsidian
from .syntax.tree import Node
from .syntax.yaml_blocks import YamlBlock

NAME = "Obsidian stat blocks"
# In YAML, a block with any of these is meant as a creature, so one that lacks the rest is named as broken.
FIFTH_KEYS = ("ac", "hp", "extends", "monster", "creature")
MONSTER = Format(NAME, obsidian.is_fifth, obsidian.monster)
ADVERSARY = Format(NAME, obsidian.is_adversary, obsidian.adversary, is_fifth=False)


def read(blocks: list[YamlBlock], prose: str, ruleset: Ruleset) -> Reading:
    reading, front = Reading(NAME), Reading(NAME)
    heading = re.search(r"^# (.{1,300})", prose, re.M)
    others: list[Format] = []
    for block in blocks:
        others += _read_block(front if block.kind == "front matter" else reading, block, heading, ruleset)
    found = bool(reading.drafts or front.drafts)
    if found and ruleset.key in fifth.RULESETS:
        reading.remarks += fifth.mapping(ruleset)
    _add_new(reading, front.drafts)
    if printed := _printed(prose, ruleset, optional=found):
        _add_new(reading, printed.drafts)
        if not found:
            reading.format, reading.remarks = printed.format, printed.remarks
            reading.problems += printed.problems
        else:
            reading.remarks += [f"Passed over text beside the YAML. {each}" for each in printed.problems]
    # Front matter often holds only a few figures, to sort notes by.
    if not reading.drafts:
        reading.problems += front.problems
    if others and not reading.drafts:
        (fifth.check_takes_fifth if others[0].is_fifth else daggerheart.check_takes_daggerheart)(ruleset)
    if not reading.drafts and not reading.problems:
        raise other_formats.refusal("YAML with no 5e or Daggerheart creature in it")
    if others:
        reading.remarks.append(f"Passed over {len(others)} written for another game.")
    return reading


def _read_block(reading: Reading, block: YamlBlock, heading: re.Match[str] | None, ruleset: Ruleset) -> list[Format]:
    """Gives back the format of each creature that this ruleset cannot take."""
    from .syntax.yaml_tree import PastLimit, parse_yaml  # PyYAML takes 2 MB, and most servers never need it.

    where = f"Line {block.line}"
    try:
        records = list(_records(parse_yaml(block.text, block.line), MAX_WRAPPERS))
    except PastLimit:
        raise
    except Unreadable as error:
        reading.problems.append(f"{where}: {error}")
        return []
    if not records and block.kind == "stat block":
        reading.remarks.append(f"{where}: passed over a block that is not a creature.")
    others = []
    for number, (record, form) in enumerate(records, 1):
        if ruleset.key not in (fifth.RULESETS if form.is_fifth else (daggerheart.KEY,)):
            others.append(form)
            continue
        if not record["name"] and heading and len(records) == 1:
            record.raw["name"] = heading[1]
        name = f" ({record['name'].text[:60]})" if isinstance(record["name"].raw, str) else ""
        with reading.record((where if len(records) == 1 else f"{where}, creature {number}") + name):
            if draft := form.read(record, ruleset):
                reading.drafts.append(draft)
    return others


def _records(node: Node, depth: int) -> Iterator[tuple[Node, Format]]:
    if form := _format(node):
        yield node, form
    elif depth and isinstance(node.raw, dict | list):
        for child in node:
            yield from _records(child, depth - 1)


def _format(record: Node) -> Format | None:
    if obsidian.is_adversary(record):
        return ADVERSARY
    if known := documents.format_of(record):
        return known
    if any(key in record and isinstance(record[key].raw, str) for key in FIFTH_KEYS):
        return ADVERSARY if "daggerheart" in str(record["layout"].raw).lower() else MONSTER
    return None


def _printed(prose: str, ruleset: Ruleset, optional: bool) -> Reading | None:
    try:
        return statblock.read(prose, ruleset) if prose.strip() else None
    except Unreadable:
        if optional:
            return None
        raise


def _add_new(reading: Reading, drafts: list[Draft]) -> None:
    """A note may give one creature twice, as YAML and as text. The fuller one is kept."""
    places = {draft.name.casefold(): at for at, draft in enumerate(reading.drafts)}
    for draft in drafts:
        at = places.get(draft.name.casefold())
        if len(reading.drafts) == len(drafts) == 1 and _figures(draft) == _figures(reading.drafts[0]):
            at = 0
        if at is None:
            reading.drafts.append(draft)
        elif len(draft.attacks) > len(reading.drafts[at].attacks):
            reading.drafts[at] = draft


def _figures(draft: Draft) -> tuple[object, object]:
    return draft.sheet.get("defense"), draft.sheet.get("max_hp")
