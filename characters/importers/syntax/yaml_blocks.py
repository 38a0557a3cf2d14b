"""Finds the YAML in a text: all of it, or a Markdown note's front matter and fenced blocks."""

import re
import textwrap
from typing import Literal, NamedTuple

from ..drafts import MAX_ROWS, too_many_rows

FIGURES = r"ac|hp|armou?r[_-]?class|hit[_-]?points|max[_-]?hp|difficulty"
FIGURE = re.compile(rf"""^[ >]*+(?:- )?["']?(?:{FIGURES})["']?:(?:\s|$)""", re.M | re.I)
KEYED = re.compile(r""" *+(?:- )?"?[a-z_][\w-]*+"?:(?: |$)| ++\S|- """)
NESTING = re.compile(r"^ *+- ++name: .*\n ++\w+:|^ *+(?:armou?r_class|hit_points|stats): ?[\[\d\n]", re.M | re.I)
FRONT_MATTER = re.compile(
    r"""\A\s*+---[ \t]*+\n(?=\s*+["\w][\w "-]*+:)(.{0,200000}?)\n(?:---|\.\.\.)[ \t]*+$""", re.S | re.M
)
FENCE = re.compile(r"([ \t>]*+)(`{3,}+|~{3,}+) ?([\w-]*+)\s*+")
STAT_BLOCK_LABELS = ("statblock", "daggerheart", "adversary")


class YamlBlock(NamedTuple):
    kind: Literal["whole", "front matter", "fence", "stat block"]
    line: int
    text: str


def split_yaml(text: str) -> tuple[list[YamlBlock], str]:
    """The blocks that may hold creatures, and the text with those blanked out, line for line."""
    blocks, lines = [], text.split("\n")
    if (front := FRONT_MATTER.match(text)) and FIGURE.search(front[1]):
        first, count = text.count("\n", 0, front.start(1)), front[0].count("\n") + 1
        blocks.append(YamlBlock("front matter", first + 1, front[1]))
        lines[:count] = [""] * count
    if "```" in text or "~~~" in text:
        blocks += _take_fenced(lines)
    rest = "\n".join(lines)
    if all(each.kind == "front matter" for each in blocks) and is_yaml(rest):
        return [YamlBlock("whole", 1, text if blocks else _without_front_matter(text, front))], ""
    return blocks, rest


def _without_front_matter(text: str, front: re.Match[str] | None) -> str:
    return "\n" * front[0].count("\n") + text[front.end() :] if front else text


def _take_fenced(lines: list[str]) -> list[YamlBlock]:
    """A fence may be in a callout, or inside another plugin's fence."""
    blocks: list[YamlBlock] = []
    opened, start = None, 0
    for number, line in enumerate([*lines, "```"]):
        if not (fence := FENCE.fullmatch(line)):
            continue
        if opened and not fence[3]:
            body = "\n".join(lines[start + 1 : number])
            if depth := opened[1].count(">"):
                body = re.sub(rf"^(?:[ \t]*+>){{1,{min(depth, 9)}}}", "", body, flags=re.M)
            body, label = textwrap.dedent(body), opened[3].lower()
            is_stat_block = label == "statblock" or (label in STAT_BLOCK_LABELS and FIGURE.search(body))
            if is_stat_block or (FIGURE.search(body) if label in ("yaml", "yml") else is_yaml(body)):
                blocks.append(YamlBlock("stat block" if is_stat_block else "fence", start + 2, body))
                lines[start : number + 1] = [""] * len(lines[start : number + 1])
            opened = None
        else:
            opened, start = fence, number
        if len(blocks) > MAX_ROWS:
            raise too_many_rows()
    return blocks


def is_yaml(text: str) -> bool:
    """People also type "AC: 15" in a stat block, but with capitals, and with no nesting."""
    if not FIGURE.search(text):
        return False
    lines = [line for line in text[:20_000].split("\n") if line.strip(" -`") and not line.startswith("#")]
    keyed = sum(bool(KEYED.match(line)) for line in lines) > 0.8 * len(lines)
    return bool(NESTING.search(text) or (keyed and re.search(r'^ *+(?:- )?"?name"?: ', text, re.M)))
