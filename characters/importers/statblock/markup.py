"""Takes the Markdown and HTML off a stat block, and keeps its line numbers."""

import html
import re
from bisect import bisect_right
from itertools import accumulate

from ..drafts import Unreadable
from ..syntax.decoding import plain
from .labels import separated

MAX_LINES = 400_000
BLOCK_TAG = re.compile(r"</?(?:br|p|div|h[1-6]|li|tr|hr|table|section|dt)\b[^<>]{0,500}>", re.I)
CELL_TAG = re.compile(r"</?(?:td|th|dd)\b[^<>]{0,500}>", re.I)
TAG = re.compile(r"</?[a-z!][^<>]{0,500}>", re.I)
LINK = re.compile(r"!?\[([^\[\]]{0,200})\]\([^()]{0,500}\)")
SMALL_WORDS = {"a", "an", "and", "at", "by", "for", "from", "in", "of", "on", "or", "the", "to", "with"}
DECORATION = re.compile(r"^(?:[>#•]+ ?|[-+] (?!\d))+")
RULE = re.compile(r"[-=|: ]+|\{\{[\w,]*|\}\}")
FIGURES_ROW = re.compile(r"(?:armou?r class|ac|hit points|hp|difficulty) ?\|[^\d]+$", re.I)
HEADING = re.compile(r"[>\s]*+(?:#{1,6}(?!#)\s|<h[1-6]\b)", re.I)


class Page:
    """The text without markup or empty lines."""

    def __init__(self, source: str) -> None:
        if source.count("\n") > MAX_LINES:
            raise Unreadable(f"The limit for text is {MAX_LINES:,} lines.")
        self.lines: list[str] = []
        self.numbers: list[int] = []
        self.headings: set[int] = set()
        """The lines that the markup made headings."""
        for number, raw in enumerate(source.replace("\xad\n", "").split("\n"), 1):
            if HEADING.match(raw) and _bare(raw):
                self.headings.add(len(self.lines))
            for bare in map(_bare, filter(None, BLOCK_TAG.split(raw))):
                for line in separated(bare):
                    self._add(line, number)
        for index in range(len(self.lines) - 1):
            self._pair_cells(index)
        self.text = "\n".join(self.lines)
        self.starts = [0, *accumulate(len(line) + 1 for line in self.lines)]

    def _add(self, line: str, number: int) -> None:
        before = self.lines[-1] if self.lines else ""
        if len(before) < 500 and re.search("[a-z]{2}-$", before[-3:]) and line[0].islower():
            self.lines[-1] = before[:-1] + line
        else:
            self.lines.append(line)
            self.numbers.append(number)

    def _pair_cells(self, index: int) -> None:
        """Where a table has "AC | HP" over one row of figures, put each figure after its label."""
        if "|" not in self.lines[index] or not FIGURES_ROW.match(self.lines[index]):
            return
        labels, figures, *below = (line.split("|") for line in self.lines[index : index + 3])
        one_row = not (below and len(below[0]) == len(labels) and below[0][0].strip()[:1].isdigit())
        if len(labels) == len(figures) and figures[0].strip()[:1].isdigit() and one_row:
            pairs = [f"{label.strip()}: {figure.strip()}" for label, figure in zip(labels, figures, strict=True)]
            self.lines[index : index + 2] = [pairs[0], " | ".join(pairs[1:])]

    def index(self, offset: int) -> int:
        """Which line holds this place in the text."""
        return bisect_right(self.starts, offset) - 1

    def where(self, index: int, name: str) -> str:
        return f"Line {self.numbers[index]}" + (f" ({name[:60]})" if name else "")


def _bare(line: str) -> str:
    line = LINK.sub(r"\1", TAG.sub("", CELL_TAG.sub(" ", line)))
    # A number too long to be a character would make `unescape` raise.
    line = plain(html.unescape(re.sub(r"&#\d{9,}", "", line)))
    line = " ".join(re.sub(r"[*_`\\]|::", "", line).split())
    line = DECORATION.sub("", line)
    return "" if RULE.fullmatch(line) else line.strip(" |")


def tidy_name(name: str) -> str:
    """Books print names in capitals."""
    name = name.strip(" :#")
    return re.sub(r"[^\W\d_][\w']*", _capitalised, name) if name.isupper() else name


def _capitalised(word: re.Match[str]) -> str:
    return word[0].lower() if word.start() and word[0].lower() in SMALL_WORDS else word[0].capitalize()
