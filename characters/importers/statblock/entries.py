"""Splits the lower part of a 5e stat block into its traits and actions."""

import re

from .. import values
from ..drafts import Passage, Section
from ..prose import ATTACK, SAVE_2024
from .headers import MARKS, SECTION
from .labels import LABEL
from .markup import SMALL_WORDS, tidy_name

TITLE = re.compile(r"((?:\+\d )?[^\W\d][\w'/,+ \n-]{0,50}?(?:\s?\([^()]{1,70}\))?) ?([.!:])\s")
NOT_A_TITLE = re.compile(
    r"(?:attack|hit|miss|failure|success|trigger|response|at will|cantrips|first failure|second failure"
    r"|legendary action uses|melee|ranged)\b(?: or| by|$| \()"
    r"|.*\b(?:attack roll|weapon attack|spell attack|saving throw)$",
    re.I,
)
OPENING = re.compile(r"(?:melee|ranged)(?: or ranged)?(?: weapon| spell)? attack(?: roll)?:", re.I)
SHORT_ATTACK = re.compile(rf"\d to hit, {values.DICE} \w+(?: damage)?$", re.I)


SECTIONS: dict[str, Section] = {
    "trait": "Traits",
    "action": "Actions",
    "bonus": "Bonus actions",
    "reaction": "Reactions",
    "legendary": "Legendary actions",
    "lair": "Lair actions",
    "mythic": "Mythic actions",
    "villain": "Mythic actions",
}


def split(lines: list[str]) -> tuple[list[Passage], int]:
    """Each trait and action, with its text on one line; and the line on which they begin."""
    entries: list[tuple[Section, str, list[str]]] = []
    section: Section = "Traits"
    first, fresh = len(lines), True
    for index, line in enumerate(lines):
        if SECTION.fullmatch(line):
            first, fresh = min(first, index), True
            section = SECTIONS.get(line.lower().split()[0].rstrip("s:"), "Actions")
            entries.append((section, "", []))
            continue
        ahead = "\n".join(each[:200] for each in lines[index : index + 4]) + " "
        if title := _title(ahead, fresh or not entries, bool(entries)):
            first = min(first, index)
            entries.append((section, title, []))
        if entries:
            entries[-1][2].append(line)
        # A title can wrap too, and its second line starts no new entry.
        fresh = line.endswith((".", "!", ".)", '."')) or bool(SHORT_ATTACK.search(line[-200:]))
    joined = (Passage(part, *piece) for part, title, words in entries for piece in _run_in(title, " ".join(words)))
    return _unwrapped(list(joined)), first


def _title(text: str, fresh: bool, past_top: bool) -> str:
    """`fresh` is whether a sentence may start here. In a block's top, a colon follows a label and not a title."""
    line, _, below = text.partition("\n")
    if fresh and re.fullmatch(r"[A-Z+][\w'+ -]{1,30}", line) and OPENING.match(below):
        return line
    found = TITLE.match(text)
    if not found or (not past_top and LABEL.match(text)):
        return ""
    title = " ".join(found[1].split())
    if NOT_A_TITLE.match(title) or MARKS.match(text) or SECTION.fullmatch(text.partition("\n")[0]):
        return ""
    following = " ".join(text[found.end() :].split())
    if fresh and SAVE_2024.match(following) and "\n" not in found[1] and len(title.partition("(")[0].split()) < 5:
        return title
    if ATTACK.match(following) and (fresh or "\n" not in found[1].partition("(")[0]):
        return title
    words = title.partition("(")[0].split()
    capitals = all(not word[0].islower() or word in SMALL_WORDS for word in words) and not title[0].islower()
    one_line = "\n" not in found[1].partition("(")[0] or len(words) < 4
    return title if fresh and (past_top or found[2] != ":") and capitals and one_line and len(words) < 7 else ""


def _run_in(title: str, text: str) -> list[tuple[str, str]]:
    """Some pages lose their line breaks, and so put several attacks in one paragraph."""
    text = text[len(title) + 1 :].lstrip(" .:!") if title else text
    name = r"[A-Z][\w'-]{0,20}(?: [\w'+-]{1,20}){0,4}(?: \([^()]{1,70}\))?"
    pieces = re.split(rf"(?<=\.) ({name})\. (?=(?:Melee|Ranged) |[A-Z][a-z]+ Saving Throw:)", text)
    return list(zip([title, *pieces[1::2]], pieces[::2], strict=True))


def _unwrapped(entries: list[Passage]) -> list[Passage]:
    """Without the first half of a title that wrapped and was found twice."""
    found = []
    cut = ""
    for section, title, text in entries:
        title = cut if cut.endswith(title) and title else title
        cut = "" if text else title
        if text:
            found.append(Passage(section, tidy_name(title) or ("Attack" if ATTACK.search(text) else ""), text))
    return found
