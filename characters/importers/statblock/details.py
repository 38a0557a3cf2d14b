"""The top of a 5e stat block, as passages under the labels that the books print."""

import re

from ..drafts import Passage
from ..fifth import PrintedCreature, scores_line
from .headers import KINDS, SIZE, SIZE_LINE
from .labels import END, LABEL, LATE_LABEL, TABLE_ROW

USUAL_LABELS = {
    "saves": "Saving Throws",
    "conditions": "Condition Immunities",
    "resistant": "Damage Resistances",
    "immune": "Damage Immunities",
    "vulnerable": "Damage Vulnerabilities",
    "sk": "Skills",
    "se": "Senses",
    "la": "Languages",
    "ge": "Gear",
    "sp": "Speed",
    "in": "Initiative",
    **dict.fromkeys(("ch", "cr"), "Challenge"),
    **dict.fromkeys(("pr", "pb"), "Proficiency Bonus"),
    **dict.fromkeys(("ar", "ac"), "Armor Class"),
    **dict.fromkeys(("hi", "hp"), "Hit Points"),
}
"""By the kind of label, or else by its first two letters."""
TYPE_LINE = re.compile(rf"\b{SIZE}(?:\sor\s\w+)?,?\s(?:swarm|{KINDS})\b.*", re.I)
WORDS = re.compile(r"\b[a-z]{2,20} [a-z]{2,20}\b|^[A-Z][a-z ]{3,30}: [A-Za-z]")


def passages(creature: PrintedCreature, top: str, below: list[str]) -> list[Passage]:
    found = []
    if kind := TYPE_LINE.search(top) or SIZE_LINE.search(top):
        found.append(Passage("Details", "Type", kind[0]))
        top = top[: kind.start()] + top[kind.end() :]
    text = "\n".join([top, *filter(LATE_LABEL.fullmatch, below)])
    marks = list(LABEL.finditer(text))
    starts = [*(mark.start() for mark in marks), len(text)]
    found += _unlabelled(text[: starts[0]])
    for mark, end in zip(marks, starts[1:], strict=True):
        value, rest = text[mark.end() : end], ""
        if stop := END.search(value):
            value, rest = value[: stop.start()], value[stop.start() :]
        if value.strip() and (mark.lastgroup != "saves" or not TABLE_ROW.match(value)):
            label = USUAL_LABELS.get(mark.lastgroup or "") or USUAL_LABELS.get(mark[0][:2].lower(), mark[0])
            found.append(Passage("Details", label, " ".join(value.split())))
        found += _unlabelled(rest)
    opening = ("Type", "Armor Class", "Initiative", "Hit Points", "Speed")
    at = next((index for index, each in enumerate(found) if each.name and each.name not in opening), len(found))
    return [*found[:at], *scores_line(creature), *found[at:]]


def _unlabelled(text: str) -> list[Passage]:
    """A description, or a line with a label of the writer's own. The table of scores has no such words."""
    words = " ".join(line for line in text.split("\n") if WORDS.search(line))
    return [Passage("Details", "", words)] if words else []
