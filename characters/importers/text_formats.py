"""Formats that are text, but neither a stat block, a spreadsheet nor JSON."""

from combat.rules.ruleset import Ruleset

from . import other_formats, spreadsheet, statblock
from .drafts import Reading


def read(text: str, ruleset: Ruleset) -> Reading | None:
    """None if the text is in none of these formats."""
    if spreadsheet.from_text(text, ruleset, sure=True):
        return None
    other_formats.check_text(text)
    prose, yaml_blocks = other_formats.without_yaml(text)
    if not yaml_blocks:
        return None
    if not (reading := statblock.read(prose, ruleset)):
        raise other_formats.refusal("YAML")
    reading.remarks.append(f"YAML is not read, and {yaml_blocks} of its blocks were passed over.")
    return reading
