"""A character's weapons and abilities, as its own sheet lists them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..log.scene import Scene
from ..log.sheets import Member
from ..rules.abilities.record import WHEN
from .prices import price_of
from .summary import weapon_summary

DICE = re.compile(r"\b[1-9]\d?d(?:4|6|8|10|12|20|100)\b(?: ?[+-] ?\d{1,3}\b)?")
MOST_DICE = 6


@dataclass(frozen=True, slots=True)
class AbilityLine:
    name: str
    summary: str
    when: str = ""
    """Empty for one that is chosen on the form."""
    text: str = ""

    @property
    def dice(self) -> list[str]:
        """Those that its text names, to be thrown with a tap."""
        return list(dict.fromkeys(each.replace(" ", "") for each in DICE.findall(self.text)))[:MOST_DICE]


def abilities_of(scene: Scene, member: Member) -> Iterator[AbilityLine]:
    for each in member.weapons:
        chosen = each.stats.when == "action"
        figures = weapon_summary(scene, member, each) if chosen else ""
        summary = " · ".join(filter(None, (price_of(scene, member.key, each).text, figures)))
        yield AbilityLine(each.name, summary, "" if chosen else WHEN[each.stats.when], each.stats.text)
