"""Recognises formats that are not read, so that they are refused and never half understood."""

import re

from .drafts import Unreadable
from .tree import Node

WHAT_IS_READ = (
    "ToHit reads 5e and Daggerheart stat blocks as text, Markdown or HTML; spreadsheets as CSV, TSV or XLSX; and JSON "
    "from the 5e SRD, Open5e v1, the Daggerheart SRD, Foundry VTT's dnd5e system and D&D Beyond."
)
XML = re.compile(r"\s*+(?:<\?xml\b|(?:<!--.{0,500}?-->\s*+)?<(?:compendium|monsters?|creatures?|root|npc|pc)\b)", re.S)
FIGURES = r"ac|hp|armou?r[_-]?class|hit[_-]?points|max[_-]?hp|difficulty"
YAML_FIGURE = re.compile(rf"^[ >]*+(?:- )?(?:{FIGURES}):(?:\s|$)", re.M | re.I)
YAML_LINE = re.compile(r" *+(?:- )?[a-z_][\w-]*+:(?: |$)| ++\S|- ")
YAML_NESTING = re.compile(r"^ *+- ++name: .*\n ++\w+:|^ *+(?:armou?r_class|hit_points|stats): ?[\[\d\n]", re.M | re.I)
TOML_FIGURE = re.compile(rf"^(?:{FIGURES}) ?= ?\S", re.M | re.I)
FRONT_MATTER = re.compile(r"\A\s*+---\n\w[\w -]*+:.{0,20000}?\n(?:---|\.\.\.)$", re.S | re.M)
FENCE = re.compile(r"^[ >]*+(?:```|~~~)++ ?([\w-]*+)\n(?:(?![ >]*+(?:```|~~~))[^\n]*+\n)*+[ >]*+(?:```|~~~)", re.M)
THREE_SAVES = re.compile(r"\bFort(?:itude)?\W{1,5}\d\d?\b.{0,80}?\bRef(?:lex)?\W{1,5}\d\d?\b.{0,80}?\bWill\W{1,5}\d")


def refusal(what: str) -> Unreadable:
    return Unreadable(f"This is {what}, which is not read. {WHAT_IS_READ}")


def check_text(text: str) -> None:
    if XML.match(text) and not re.search(r"<(?:html|body)\b", text[:5000], re.I):
        raise refusal("XML")
    if TOML_FIGURE.search(text) and re.search(r"""^name ?= ?["']""", text, re.M | re.I):
        raise refusal("TOML")
    if THREE_SAVES.search(text):
        raise refusal("a stat block with Fortitude, Reflex and Will saves, as in Pathfinder")


def without_yaml(text: str) -> tuple[str, int]:
    """The text with its YAML creatures blanked out, line for line, and how many blocks of them there were."""
    count = 0

    def blanked(found: re.Match[str]) -> str:
        nonlocal count
        fenced = found.re is FENCE
        labelled = not fenced or found[1].lower() in ("yaml", "yml", "statblock", "daggerheart", "adversary")
        if not (YAML_FIGURE.search(found[0]) if labelled else _is_yaml(found[0])):
            return found[0]
        count += 1
        return "\n" * found[0].count("\n")

    text = FENCE.sub(blanked, FRONT_MATTER.sub(blanked, text))
    return ("", count + 1) if _is_yaml(text) else (text, count)


def _is_yaml(text: str) -> bool:
    """People also type "AC: 15" in a stat block, but with capitals, and with no nesting."""
    if not YAML_FIGURE.search(text):
        return False
    lines = [line for line in text[:20_000].split("\n") if line.strip(" -`") and not line.startswith("#")]
    keyed = sum(bool(YAML_LINE.match(line)) for line in lines) > 0.8 * len(lines)
    return bool(YAML_NESTING.search(text) or (keyed and re.search(r"^ *+(?:- )?name: ", text, re.M)))


def json_format(record: Node) -> str:
    """What wrote this record, if it is a program whose files are not read."""

    def has_inside(key: str, *inner: str) -> bool:
        return key in record and any(each in record[key] for each in inner)

    if "system" in record or ("data" in record and "items" in record):
        stats, flags = (record[key] if isinstance(record[key].raw, dict) else Node() for key in ("_stats", "flags"))
        game = stats["systemId"].raw or (flags["exportSource.system"].raw if "exportSource" in flags else "")
        if isinstance(game, str) and game not in ("", "dnd5e"):
            return f"an export of Foundry VTT's {Node(game).text[:30]} system"
    if "armor_class" in record and ("resistances_and_immunities" in record or has_inside("size", "key")):
        return "Open5e v2 JSON"
    if has_inside("hp", "average", "formula", "special") and "ac" in record:
        return "5etools JSON"
    if has_inside("hp", "value") and has_inside("ac", "value"):
        return "Improved Initiative JSON"
    return ""
