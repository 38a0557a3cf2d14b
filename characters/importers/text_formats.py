"""Formats that are text, but neither a stat block, a spreadsheet nor JSON: XML, and YAML alone or in a note."""

import re

from combat.rules.ruleset import Ruleset

from . import other_formats, spreadsheet, vault
from .drafts import MAX_ROWS, Reading, too_many_rows
from .programs import fight_club
from .syntax.xml_tree import parse_xml
from .syntax.yaml_blocks import split_yaml

XML = re.compile(
    r"\s*+(?:<\?xml\b|(?:<!--.{0,500}?-->\s*+)?<(?:!DOCTYPE )?(?:compendium|monsters?|creatures?|root|npc|pc)\b)",
    re.S | re.I,
)


def read(text: str, ruleset: Ruleset) -> Reading | None:
    """None if the text is in none of these formats."""
    if XML.match(text) and not re.search(r"<(?:html|body)\b", text[:5000], re.I):
        return _read_xml(text, ruleset)
    blocks, prose = split_yaml(text)
    if any(each.kind == "stat block" for each in blocks):
        return vault.read(blocks, prose, ruleset)
    other = other_formats.text_format(text)
    if not (blocks or other) or spreadsheet.from_text(text, ruleset, sure=True):
        return None
    if other:
        raise other_formats.refusal(other)
    return vault.read(blocks, prose, ruleset)


def _read_xml(text: str, ruleset: Ruleset) -> Reading:
    root = parse_xml(text)
    monsters = [root] if root.tag == "monster" else root.findall("monster")
    if len(monsters) > MAX_ROWS:
        raise too_many_rows()
    if not any(each.find("hp") is not None for each in monsters):
        raise other_formats.refusal("XML with no Fight Club monster in it")
    reading = fight_club.read(monsters, ruleset)
    if root.tag != "monster" and (others := len(root) - len(monsters)):
        reading.remarks.append(f"Passed over {others} that are not monsters.")
    return reading
