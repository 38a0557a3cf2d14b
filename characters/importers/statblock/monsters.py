"""5e stat blocks, in the 2014 and the 2024 layout."""

import re
from dataclasses import dataclass

from combat.rules.fields import quoted
from combat.rules.ruleset import Ruleset

from .. import fifth, values
from ..drafts import Reading, Unreadable
from ..fifth import PrintedCreature
from ..prose import ATTACK, attacks_in
from . import details, entries, headers, labels, scores
from .headers import SIZE, SIZE_LINE, Header
from .markup import Page

NOTES = re.compile(
    r"\||\b(?:notes?|design|numbers|math|tactics|scaling|summary|balanc\w+|calculations?|reference|breakdown|analysis"
    r"|adjust\w+|rationale|at a glance|defensive)\b",
    re.I,
)


@dataclass
class Block:
    name: str
    line: int
    """Where it begins."""
    header: Header
    end: int

    def text(self, page: Page) -> str:
        return page.text[self.header.start : max(self.end, self.header.end + 9)]

    def figures(self, page: Page) -> list[str]:
        """AC and HP, as printed."""
        marks = (self.header.marks[kind] for kind in ("ac", "hp") if kind in self.header.marks)
        return [re.split(r"\D", page.text[mark.end() : mark.end() + 9])[0] for mark in marks]


def read(page: Page, found: list[Header], ruleset: Ruleset) -> Reading:
    reading = Reading("5e stat blocks", remarks=fifth.mapping(ruleset))
    floors = [0, *(page.index(header.end) + 1 for header in found)]
    named = [headers.name(page, header, floor) for header, floor in zip(found, floors, strict=False)]
    ends = [page.starts[line] for line, _ in named[1:]] + [len(page.text)]
    blocks = [Block(name, line, header, end) for (line, name), header, end in zip(named, found, ends, strict=True)]
    for block in _without_notes(page, blocks, reading.remarks):
        with reading.record(page.where(block.line, block.name)):
            if not block.name:
                raise Unreadable("The stat block has no name. Put it on the line above.")
            reading.drafts.append(fifth.drafted(_creature(page, block), ruleset))
    return reading


def _without_notes(page: Page, blocks: list[Block], remarks: list[str]) -> list[Block]:
    """Notes beside a stat block often repeat its AC and HP, but have no size or scores of their own."""
    whole = ["size" in block.header.marks or scores.are_in(block.text(page)) for block in blocks]
    figures = {tuple(block.figures(page)) for block, is_whole in zip(blocks, whole, strict=True) if is_whole}
    kept: list[Block] = []
    passed = []
    for block, is_whole in zip(blocks, whole, strict=True):
        fights = re.search(r"\bhit:|\d to hit, ", block.text(page), re.I)
        repeats = tuple(block.figures(page)) in figures and not fights
        if is_whole or not figures or not (repeats or NOTES.search(block.name)):
            kept.append(block)
            continue
        passed.append(page.where(block.line, block.name))
        # Notes in the middle of a block must not take its actions with them.
        if kept and fights:
            kept[-1].end = block.end
    if passed:
        remarks.append(f"Passed over as notes on a stat block, not creatures: {', '.join(passed[:50])}.")
    return kept


def _creature(page: Page, block: Block) -> PrintedCreature:
    header, text = block.header, block.text(page)
    # A block whose opening lines were lost would otherwise lend its attacks to the one above it.
    if any(len(re.findall(once, text, re.I | re.M)) > 1 for once in (r"^(?:challenge|cr):? \d.*xp", "^actions$")):
        raise Unreadable("Two stat blocks run together here. Each needs its name, Armor Class and Hit Points.")
    notes: list[str] = []
    figures = {}
    for kind, label in (("ac", "Armor Class"), ("hp", "Hit Points")):
        if kind not in header.marks:
            raise Unreadable(f"No {label} was found, as in “{label} 15”.")
        figures[kind] = _figure(label, text[header.marks[kind].end() - header.start :][:200], notes)
    creature = PrintedCreature(block.name, "npc", figures["ac"], figures["hp"], notes=notes)
    lines = text.split("\n")
    titled, first = entries.split(lines)
    above, top = page.text[page.starts[block.line] : header.start], "\n".join(lines[:first])
    labels.read(creature, above, top, "\n".join(lines[first:]))
    creature.size = _size(header, above.partition("\n")[2] + top).lower()
    if ATTACK.search(" ".join(top.split())):
        notes.append("Skipped an attack whose name was not found. Write it as “Bite. Melee Weapon Attack: …”.")
    others = []
    creature.passages = details.passages(creature, above.partition("\n")[2] + top, lines[first:]) + titled
    for _, title, words in (each for each in titled if each.name):
        if attacks := attacks_in(title, words, notes):
            creature.attacks += attacks
        else:
            others.append(title)
    if others:
        notes.append(f"Left to the GM: {', '.join(others)}.")
    return creature


def _size(header: Header, text: str) -> str:
    if "size" in header.marks:
        return header.marks["size"]["size"]
    found = SIZE_LINE.search(text) or re.search(rf"^(?:size\W+)?({SIZE})\b", text, re.I | re.M)
    return found[1] if found else ""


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
