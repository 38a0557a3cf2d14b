"""A character's weapons and abilities, as its own sheet lists them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ..log.scene import Scene
from ..log.sheets import Member
from ..rules.abilities.costs import slot_levels
from ..rules.abilities.owned import Owned
from ..rules.abilities.record import WHEN
from ..rules.dice.wording import NOTATION, in_words, sentence_in_words
from ..rules.ruleset import SomeCreature
from .prices import price_of
from .summary import full_summary

DICE = re.compile(rf"(?=\d*d){NOTATION.pattern}|\b[1-9]\d?d(?:4|6|8|10|12|20|100)\b(?: ?[+-] ?\d{{1,3}}\b)?")
MOST_DICE = 6


@dataclass(frozen=True, slots=True)
class AbilityLine:
    key: str
    name: str
    summary: str
    tap: Literal["use", "choose", "spent", ""]
    """Whether a tap uses it, or chooses it on the attack form. Empty for one that works in some other way."""
    when: str = ""
    """Empty for one that is chosen on the form."""
    written: str = ""

    @property
    def text(self) -> str:
        return sentence_in_words(self.written)

    @property
    def dice(self) -> list[tuple[str, str]]:
        """Those that its text names, to be thrown with a tap: as notation, and in words."""
        found = dict.fromkeys(each.replace(" ", "") for each in DICE.findall(self.written))
        return [(each, in_words(each)) for each in list(found)[:MOST_DICE]]


def needs_no_choice(creature: SomeCreature, ability: Owned) -> bool:
    """No target, no amount, and no slot that would make a difference."""
    stats = ability.stats
    has_slot_to_choose = stats.grows_with_slot and len(slot_levels(creature, ability)) > 1
    return stats.whom == "self" and not stats.pool and not has_slot_to_choose


def abilities_of(scene: Scene, member: Member) -> Iterator[AbilityLine]:
    """Those that can be tapped come first."""
    creature = scene.creature(member.key)
    for each in scene.weapons(member.key):
        price = price_of(scene, member.key, each)
        summary = " · ".join(filter(None, (price.text, full_summary(scene, member, each))))
        tap: Literal["use", "choose"] = "use" if needs_no_choice(creature, each) else "choose"
        yield AbilityLine(each.key, each.name, summary, tap if price.payable else "spent", written=each.stats.text)
    for each in (each for each in member.weapons if each.stats.when != "action"):
        price = price_of(scene, member.key, each)
        yield AbilityLine(each.key, each.name, price.text, "", WHEN[each.stats.when], each.stats.text)
