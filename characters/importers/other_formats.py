"""Recognises formats that are not read, so that they are refused and never half understood."""

import re

from .drafts import Unreadable
from .programs import foundry_adversary, foundry_character
from .syntax.tree import Node
from .syntax.yaml_blocks import FIGURES

WHAT_IS_READ = (
    "ToHit reads 5e and Daggerheart stat blocks as text, Markdown, HTML or Obsidian's YAML; spreadsheets as CSV, TSV "
    "or XLSX; Fight Club's XML; and JSON from the 5e SRD, Open5e, 5etools, Improved Initiative, the Daggerheart SRD, "
    "Foundry VTT's dnd5e and Daggerheart systems and D&D Beyond."
)
TOML_FIGURE = re.compile(rf"^(?:{FIGURES}) ?= ?\S", re.M | re.I)
THREE_SAVES = re.compile(r"\bFort(?:itude)?\W{1,5}\d\d?\b.{0,80}?\bRef(?:lex)?\W{1,5}\d\d?\b.{0,80}?\bWill\W{1,5}\d")


def refusal(what: str) -> Unreadable:
    return Unreadable(f"This is {what}, which is not read. {WHAT_IS_READ}")


def text_format(text: str) -> str:
    """What this text is, if it is in a format that is not read."""
    if TOML_FIGURE.search(text) and re.search(r"""^name ?= ?["']""", text, re.M | re.I):
        return "TOML"
    if THREE_SAVES.search(text):
        return "a stat block with Fortitude, Reflex and Will saves, as in Pathfinder"
    return ""


def json_format(record: Node) -> str:
    """What wrote this record, if it is a program whose files are not read."""
    if foundry_adversary.recognises(record) or foundry_character.recognises(record):
        return ""
    if "system" in record or ("data" in record and "items" in record):
        stats, flags = (record[key] if isinstance(record[key].raw, dict) else Node() for key in ("_stats", "flags"))
        game = stats["systemId"].raw or (flags["exportSource.system"].raw if "exportSource" in flags else "")
        if game == "daggerheart":
            return "a Foundry VTT Daggerheart export that is neither a Foundryborne adversary nor a character"
        if isinstance(game, str) and game not in ("", "dnd5e"):
            return f"an export of Foundry VTT's {Node(game).text[:30]} system"
    return ""
