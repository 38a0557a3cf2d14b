"""5e stat blocks, in the 2014 and the 2024 layout."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from combat.rules.fields import quoted
from combat.rules.ruleset import Ruleset
from combat.rules.shared.d20 import modifier

from .. import fifth, values
from ..drafts import MAX_ROWS, Reading, Unreadable, too_many_rows
from ..fifth import ABILITIES, SHORT, PrintedCreature
from ..prose import ATTACK, SAVE_2024, attacks_in
from .markup import SMALL_WORDS, Page, tidy_name

SIZE = "(?:tiny|small|medium|large|huge|gargantuan)"
KINDS = "aberration|beast|celestial|construct|dragon|elemental|fey|fiend|giant|humanoid|monstrosity|ooze|plant|undead"
GAP = r"[\s:|]{0,5}"
MARKS = re.compile(
    rf"\b(?:(?P<size>{SIZE})(?:\sor\s\w+)?,?\s(?:swarm|{KINDS})\b"
    rf"|(?P<ac>armou?r\sclass|ac){GAP}(?=\d)|(?P<hp>hit\spoints|hp){GAP}(?=\d)|(?P<speed>speed){GAP}(?=\d|walk))",
    re.I,
)
HEADER_SPAN = 200
ABILITY = r"\b(str|dex|con|int|wis|cha)(?:ength|terity|stitution|elligence|dom|risma)?(?![a-z])"
SIGNED = r"[-+] ?\d\d?"
SCORE = rf"(\d\d?)(?:\s?\(\s?([-+?]?\s?\d\d?)\s?\)|\s({SIGNED})(?:\s({SIGNED}))?)?(?!\d)"
LABELS = (
    r"saving\sthrows|saves|skills|(?:damage\s|condition\s)?(?:resistances?|immunit(?:y|ies)|vulnerabilit(?:y|ies))"
    r"|senses|languages|gear|challenge(?:\srating)?|cr|proficiency\sbonus|speed|initiative"
)
LABEL = re.compile(rf"^({LABELS})\b[:\s]*", re.I | re.M)
HEADING = re.compile(r"(?:(?:bonus|legendary|lair|mythic|villain) )?(?:actions?|reactions?|traits):?", re.I)
TITLE = re.compile(r"((?:\+\d )?[^\W\d][\w'/,+ \n-]{0,50}?(?:\s?\([^()]{1,70}\))?) ?([.!:])\s")
NOT_A_TITLE = re.compile(
    r"(?:attack|hit|miss|failure|success|trigger|response|at will|cantrips|first failure|second failure"
    r"|legendary action uses|melee|ranged)\b(?: or| by|$| \()"
    r"|.*\b(?:attack roll|weapon attack|spell attack|saving throw)$",
    re.I,
)
OPENING = re.compile(r"(?:melee|ranged)(?: or ranged)?(?: weapon| spell)? attack(?: roll)?:", re.I)
SHORT_ATTACK = re.compile(rf"\d to hit, {values.DICE} \w+(?: damage)?$", re.I)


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
        if header.marks and (kind in header.marks or kind == "size" or mark.start() - header.end > HEADER_SPAN):
            headers += [header] * _is_header(header, page)
            header = Header()
        if header.marks or _opens_line(mark, page) or kind == "size":
            header.marks[kind] = mark
        if len(headers) > MAX_ROWS:
            raise too_many_rows()
    return headers + [header] * _is_header(header, page)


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


def read(page: Page, headers: list[Header], ruleset: Ruleset) -> Reading:
    reading = Reading("5e stat blocks", remarks=fifth.mapping(ruleset))
    named = [_name(page, header) for header in headers]
    ends = [page.starts[index] for index, _ in named[1:]] + [len(page.text)]
    for header, (index, name), end in zip(headers, named, ends, strict=True):
        with reading.record(page.where(index, name)):
            if not name:
                raise Unreadable("The stat block has no name. Put it on the line above.")
            creature = _creature(name, header, page.text[header.start : max(end, header.end + 9)])
            reading.drafts.append(fifth.drafted(creature, ruleset))
    return reading


def _name(page: Page, header: Header) -> tuple[int, str]:
    index = page.index(header.start)
    if before := page.text[max(page.starts[index], header.start - 200) : header.start].strip(" ,-"):
        return index, tidy_name(before)
    for above in range(index - 1, max(index - 5, -1), -1):
        line = page.lines[above]
        if not re.match(rf"legacy\b|(?:cr|challenge) \d|[\d,]+ xp$|\d+$|{SIZE}\b.*,|source:|\(.*\)$", line, re.I):
            if line.endswith(".") and len(line.split()) > 3:
                break
            return above, tidy_name(re.sub(r"^name: ?| legacy$| cr \d.*", "", line, flags=re.I))
    return index, ""


def _creature(name: str, header: Header, text: str) -> PrintedCreature:
    # A block whose opening lines were lost would otherwise lend its attacks to the one above it.
    if any(len(re.findall(once, text, re.I | re.M)) > 1 for once in (r"^(?:challenge|cr):? \d.*xp", "^actions$")):
        raise Unreadable("Two stat blocks run together here. Each needs its name, Armor Class and Hit Points.")
    notes: list[str] = []
    figures = {}
    for kind, label in (("ac", "Armor Class"), ("hp", "Hit Points")):
        if kind not in header.marks:
            raise Unreadable(f"No {label} was found, as in “{label} 15”.")
        figures[kind] = _figure(label, text[header.marks[kind].end() - header.start :][:200], notes)
    creature = PrintedCreature(name, "npc", figures["ac"], figures["hp"], notes=notes)
    lines = text.split("\n")
    entries, first = _entries(lines)
    top = "\n".join(lines[:first])
    labelled = _labelled(top)
    saves = _abilities(creature, top)
    saves += [SHORT[short.lower()] for short in re.findall(ABILITY, labelled.get("sav", ""), re.I)]
    size = header.marks["size"]["size"].lower() if "size" in header.marks else ""
    creature.details = {"saves": saves, "size": size}
    for key, label in (("resistant", "res"), ("immune", "imm"), ("vulnerable", "vul")):
        creature.details[key] = fifth.damage_types(f"{key} to", labelled.get(label, ""), notes)
    if rating := re.search(r"\b(?:challenge(?:\srating)?|cr)[:\s]+(\d+(?:[/.]\d+)?)", text, re.I):
        creature.challenge = values.challenge(rating[1], notes)
    if ATTACK.search(" ".join(top.split())):
        notes.append("Skipped an attack whose name was not found. Write it as “Bite. Melee Weapon Attack: …”.")
    others = []
    for title, words in entries:
        attacks = attacks_in(title, words, notes)
        creature.attacks += attacks
        others += [] if attacks else [title]
    if others:
        notes.append(f"Left to the GM: {', '.join(others)}.")
    return creature


def _figure(label: str, text: str, notes: list[str]) -> int:
    line = text.partition("\n")[0]
    if label == "Hit Points" and (dice := re.match(values.DICE, line, re.I)):
        return values.hit_points(dice[0], notes)
    found = re.match(r"(\d{1,3},\d{3}|\d{1,9})(?![\d/]|[.,]\d|-\d| \d| ?(?:\+|x |times|plus))", line, re.I)
    if not found:
        raise Unreadable(f"{label} {quoted(line)} is not one number.")
    number, rest = int(found[1].replace(",", "")), " ".join(text[found.end() :].split())
    if label == "Armor Class" and re.search(r"\d+ (?:with|while|in|when)\b|^ (?:in|while) ", line[found.end() :], re.I):
        notes.append(f"Of “{label} {line}”, {number} is used.")
    dice = re.match(rf"\(({values.DICE})\)", rest, re.I)
    if dice and abs(values.average(dice[1]) - number) > 1:
        notes.append(f"{dice[1]} does not average the printed {number} hit points, which are used.")
    return number


def _labelled(top: str) -> dict[str, str]:
    """Each line's value, under the first letters of its label."""
    found = {}
    for mark, following in pairwise([*LABEL.finditer(top), None]):
        if mark and not mark[1].lower().startswith("condition"):
            value = top[mark.end() : following.start() if following else None]
            found[re.sub(r"damage\s", "", mark[1].lower())[:3]] = " ".join(value.split())
    return found


def _abilities(creature: PrintedCreature, top: str) -> list[str]:
    """Fills in the scores. Gives the saves that the 2024 table shows to be proficient."""
    text = " ".join(re.sub(r"\b(?:mod|save|score|ability)\b|[|:,;]", " ", top, flags=re.I).split())
    found: dict[str, tuple[str, ...]] = {}
    # Some headings, then as many scores: one and one, three and three, or six and six.
    for run in re.finditer(rf"(?:{ABILITY} ?){{1,6}}(?=\d)", text, re.I):
        at = run.end()
        for short in re.findall(ABILITY, run[0], re.I):
            if not (score := re.compile(rf" ?{SCORE}").match(text, at)):
                break
            found.setdefault(SHORT[short.lower()], score.groups(""))
            at = score.end()
    if len(found) < len(ABILITIES):
        creature.notes.append("The six ability scores were not found, and are all set to 10.")
        return []
    saves = []
    for name, (number, bracketed, beside, save) in found.items():
        creature.scores[name] = int(number)
        shown = re.sub(r"\s", "", bracketed or beside).replace("?", "-")
        if shown and abs(int(shown)) != abs(modifier(int(number))):
            creature.notes.append(f"{name.capitalize()} {number} does not give the printed {shown}. The score is used.")
        saves += [name] * bool(save and int(save.replace(" ", "")) > modifier(int(number)))
    return saves


def _entries(lines: list[str]) -> tuple[list[tuple[str, str]], int]:
    """Each trait and action, with its text on one line; and the line on which they begin."""
    entries: list[tuple[str, list[str]]] = []
    first, fresh = len(lines), True
    for index, line in enumerate(lines):
        if HEADING.fullmatch(line):
            first, fresh = min(first, index), True
            entries.append(("", []))
            continue
        ahead = "\n".join(each[:200] for each in lines[index : index + 4]) + " "
        if title := _title(ahead, fresh or not entries, bool(entries)):
            first = min(first, index)
            entries.append((title, []))
        if entries:
            entries[-1][1].append(line)
        # A title can wrap too, and its second line starts no new entry.
        fresh = line.endswith((".", "!", ".)", '."')) or bool(SHORT_ATTACK.search(line[-200:]))
    joined = (piece for title, words in entries for piece in _run_in(title, " ".join(words)))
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
    if NOT_A_TITLE.match(title) or MARKS.match(text) or HEADING.fullmatch(text.partition("\n")[0]):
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


def _unwrapped(entries: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Without headings, and without the first half of a title that wrapped and was found twice."""
    found: list[tuple[str, str]] = []
    cut = ""
    for title, text in entries:
        title = cut if cut.endswith(title) and title else title
        cut = "" if text else title
        if text and (title or ATTACK.search(text)):
            found.append((tidy_name(title) or "Attack", text))
    return found
