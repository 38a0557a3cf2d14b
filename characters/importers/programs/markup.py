"""Takes Markdown, HTML and other programs' links and dice buttons off a passage, and leaves its words."""

import html
import re

from ..syntax.decoding import one_line
from ..syntax.tree import Node
from ..values import DICE
from .tags import untagged

BLOCK_TAG = re.compile(r"</?(?:br|p|div|h[1-6]|li|[ou]l|t[rdh]|hr|table|section)\b[^<>]{0,500}>", re.I)
TAG = re.compile(r"</?[a-z][^<>]{0,500}>", re.I)
BULLET = re.compile(r"^[ \t]*+(?:[>•]|#++ |[-*] )", re.M)
# Each is replaced by its one group, in this order.
LINKS = tuple(
    re.compile(pattern)
    for pattern in (
        r"\[\[/[^\[\]]{1,200}\]\]\{([^{}]{0,200})\}",
        r"\[\[/(?:r|roll|gmr|gmroll) ([^\[\]]{1,200})\]\]",
        r"@\w{1,20}\[[^\[\]]{0,300}\]\{([^{}]{0,200})\}",
        r"@Template\[[^\[\]]{0,300}\]()",
        r"\[\[(?:[^\[\]|]{0,300}\|)?([^\[\]|]{0,200})\]\]",
        r"!?\[([^\[\]]{0,200})\]\((?:[^()]|\([^()]{0,100}\)){0,500}+\)",
    )
)
# Obsidian's Dice Roller: a formula, its options, and often the printed words again in brackets.
ROLLER = re.compile(
    rf"\bdice: ?(?P<dice>{DICE})(?:\|(?:text\((?P<shown>[^()]{{0,50}})\)|\w{{1,20}})){{0,9}}"
    r"(?: \((?P<printed>[-+\dd][^()]{0,50})\))?"
)


def bare(text: str) -> str:
    text = BULLET.sub("", untagged(text))
    for link in LINKS:
        text = link.sub(r"\1", text)
    # A number too long to be a character would make `unescape` raise.
    text = html.unescape(re.sub(r"&#\d{9,}", "", TAG.sub("", BLOCK_TAG.sub(" ", text))))
    return ROLLER.sub(_unrolled, one_line(re.sub(r"[*_`]", "", text.replace("\\n", " "))))


def _unrolled(found: re.Match[str]) -> str:
    if found["shown"] and found["printed"]:
        return f"{found['shown']} ({found['printed']})"
    return found["shown"] or found["printed"] or found["dice"]


def words(node: Node, between: str = ", ") -> str:
    """Text, or a list of texts, on one line."""
    if isinstance(node.raw, list):
        return between.join(filter(None, (words(each, between) for each in node)))
    return bare(node.raw) if isinstance(node.raw, str) else node.text
