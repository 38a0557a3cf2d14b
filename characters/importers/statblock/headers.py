"""Finds where each 5e stat block opens, and what it is called."""

import re
from dataclasses import dataclass, field

from combat.rules.abilities.record import SIZES

from ..drafts import MAX_ROWS, too_many_rows
from .labels import GAP
from .markup import Page, tidy_name

SIZE = f"(?:{'|'.join(SIZES)})"
KINDS = "aberration|beast|celestial|construct|dragon|elemental|fey|fiend|giant|humanoid|monstrosity|ooze|plant|undead"
MARKS = re.compile(
    rf"\b(?:(?P<size>{SIZE})(?:\sor\s\w+)?,?\s(?:swarm|{KINDS})\b"
    rf"|(?P<ac>armou?r\sclass(?:\s\(ac\))?|ac){GAP}(?=\d)|(?P<hp>hit\spoints(?:\s\(hp\))?|hp){GAP}(?=\d)"
    rf"|(?P<speed>speed){GAP}(?=\d|walk))",
    re.I,
)
# A line of size and type that the marks miss, as one of the two is misspelt or the writer's own.
SIZE_LINE = re.compile(
    r"^(\w+) [\w ()/,-]{1,60}, (?:(?:typically|usually) )?"
    r"(?:unaligned|any\b.{0,30}|lawful|neutral|chaotic|true neutral)(?: good| neutral| evil)?$",
    re.I | re.M,
)
SECTION = re.compile(r"(?:(?:bonus|legendary|lair|mythic|villain) )?(?:actions?|reactions?|traits):?", re.I)
NOT_A_NAME = re.compile(
    rf"legacy\b|(?:cr|challenge)\W+\d|[\d,]+ xp$|\d+$|{SIZE}\b.*,|{SIZE} (?:{KINDS})$"
    r"|(?!name|title)(?-i:[a-z_]+):(?: |$)|(?:source|size|type|alignment|tags|habitat|environment|initiative):"
    r"|\(.*\)$|(?:(?:combat|game|core|basic|base|5e) )?(?:stat ?block|stats|statistics)(?: summary)?:?$"
    r"|(?:description|overview|lore|appearance):?$|(?:stat|attribute|property|field)s? \| ",
    re.I,
)
# What comes between a name and a size, where a sentence gives both.
LEADS_TO_SIZE = re.compile(r"(?:,? (?-i:is|are|was)(?: .*)?|(?:,| -) an?\b.*|^an?|^this|^the)$", re.I)
HEADER_SPAN = 200
LINES_ABOVE = 30


@dataclass
class Header:
    """The lines that open a stat block: size and type, AC, HP and speed."""

    marks: dict[str, re.Match[str]] = field(default_factory=dict)

    @property
    def start(self) -> int:
        return next(iter(self.marks.values())).start()

    @property
    def end(self) -> int:
        return next(reversed(self.marks.values())).end()


def find(page: Page) -> list[Header]:
    """Prose also gives an AC and HP, for a web or a rope, but not at the starts of lines."""
    headers, header = [], Header()
    for mark in MARKS.finditer(page.text):
        kind = mark.lastgroup or ""
        if kind == "size" and _repeats_size(header, mark, page):
            continue
        if header.marks and (kind in header.marks or kind == "size" or mark.start() - header.end > HEADER_SPAN):
            if _is_header(header, page):
                headers.append(header)
            header = Header()
        if header.marks or _opens_line(mark, page) or kind == "size":
            header.marks[kind] = mark
        if len(headers) > MAX_ROWS:
            raise too_many_rows()
    return [*headers, header] if _is_header(header, page) else headers


def _repeats_size(header: Header, mark: re.Match[str], page: Page) -> bool:
    """A description under the size and type may speak of "a large beast"."""
    first = header.marks.get("size")
    if not first or len(header.marks) > 1 or mark.start() - header.end > HEADER_SPAN:
        return False
    return _opens_line(first, page) and not _opens_line(mark, page)


def _opens_line(mark: re.Match[str], page: Page) -> bool:
    return not mark.start() or page.text[mark.start() - 1] == "\n"


def _is_header(header: Header, page: Page) -> bool:
    marks = header.marks.values()
    in_prose = any(re.match(r"\d+(?:;| and)", page.text[mark.end() : mark.end() + 9]) for mark in marks)
    if len(marks) > 2 and ("speed" in header.marks or not in_prose):
        return True
    if in_prose or len(marks) < 2 or not ({"ac", "hp"} & set(header.marks)):
        return False
    return all(_opens_line(mark, page) for mark in marks) or set(header.marks) == {"ac", "hp"}


def name(page: Page, header: Header, floor: int) -> tuple[int, str]:
    """The line on which the block begins, and its name. It is not looked for above the line `floor`."""
    index = page.index(header.start)
    above = range(index - 1, max(index - LINES_ABOVE, floor - 1), -1)
    before = page.text[max(page.starts[index], header.start - 200) : header.start].strip(" ,-(|")
    if before and not LEADS_TO_SIZE.search(before) and not before.islower():
        if not NOT_A_NAME.match(before) and not re.fullmatch(r"(?:size|type|size\W+(?:and )?type):?", before, re.I):
            return index, _tidied(before)
        before = ""
    subject = re.sub(r"^(?:the|an?|this)\b ?", "", LEADS_TO_SIZE.sub("", before), flags=re.I)
    in_prose = bool(before)
    for at in above:
        line = page.lines[at]
        if SECTION.fullmatch(line) or re.search(r"\bto hit\b|\bhit:", line, re.I):
            break
        if NOT_A_NAME.match(line) or SIZE_LINE.match(line):
            continue
        if at in page.headings or (subject and subject.lower() in line.lower() and len(line.split()) < 7):
            return at, _tidied(line)
        in_prose = in_prose or _is_prose(line)
        if not in_prose and not re.search(r"^str\b.*\bdex\b|^[-+\d\s|()]+$", line, re.I):
            return at, _tidied(line)
    is_name = subject[:1].isupper() and len(subject.split()) < 7
    return index, _tidied(subject) if is_name else ""


def _is_prose(line: str) -> bool:
    return len(line.split()) > 12 or (line.endswith((".", "!", '."', ".”")) and len(line.split()) > 3)


def _tidied(line: str) -> str:
    rating = r"[ ,|-]*[(\[]?\b(?:cr|challenge(?: rating)?):? ?\d.*"
    return tidy_name(
        re.sub(rf"^(?:name|title) ?[:|] ?| legacy$|{rating}|[ -]+stat ?block$", "", line[:300], flags=re.I)
    )
