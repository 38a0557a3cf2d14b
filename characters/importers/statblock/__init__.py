"""Stat blocks as text: from a PDF, a web page or Markdown, one or many."""

from combat.rules.ruleset import Ruleset

from .. import daggerheart, fifth
from ..drafts import Reading
from . import adversaries, headers, monsters
from .markup import Page


def read(text: str, ruleset: Ruleset) -> Reading | None:
    """None if the text holds no stat block."""
    page = Page(text)
    fives, dualities = headers.find(page), adversaries.find(page)
    if not fives and not dualities:
        return None
    if dualities and (ruleset.key == daggerheart.KEY or not fives):
        daggerheart.check_takes_daggerheart(ruleset)
        reading, foreign = adversaries.read(page, dualities), len(fives)
    else:
        fifth.check_takes_fifth(ruleset)
        reading, foreign = monsters.read(page, fives, ruleset), len(dualities)
    if foreign:
        reading.problems.append(f"{foreign} of the stat blocks are for another game. Paste those by themselves.")
    return reading
