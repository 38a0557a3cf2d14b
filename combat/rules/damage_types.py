"""A game's damage types, and damage as people type it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from .dice.notation import parse
from .expression import Sum

_BEFORE_DICE = r"(?= *(?:[0-9(]|d[0-9]))"
_MEAN = re.compile(r"(^|\+) *[0-9]+ *\(([0-9]+d[^()]*)\)")
_JOINER = re.compile(rf"(?:,? *(?:\bplus\b|\band\b|&)|(?<=[^\s0-9)]),){_BEFORE_DICE}", re.IGNORECASE)
_TYPE_IN_WORDS = re.compile(rf"(?<=[0-9)]) +(?!m(?:in|ax)\b)([^\W\d_]{{3}}(?:[^\W\d_]|[ /])*?) *(?=[-+]{_BEFORE_DICE})")


@dataclass(frozen=True)
class DamageTypes:
    """With no names, a game has no list, and any word is a type."""

    names: tuple[str, ...] = ()
    example: str = "1d8+1d6[fire]"
    """Of a weapon's damage, for forms."""
    other_words: Mapping[str, str] = field(default_factory=dict)
    """What people and other games call them."""

    def read(self, words: str) -> str:
        """The type that is meant. A word that means none is kept as it is."""
        return "/".join(self.other_words.get(each, each) for each in words.split("/"))

    def in_dice(self, dice: Sum) -> Sum:
        return Sum(tuple(replace(part, type=self.read(part.type)) for part in dice.parts))

    def unknown_in(self, words: str) -> list[str]:
        return [each for each in words.split("/") if each and each not in self.names] if self.names else []


def as_notation(text: str) -> str:
    """Turns "7 (1d8+3) slashing plus 1d6 fire" into "1d8+3[slashing]+1d6 fire". The last words stay a label."""
    dice, mark, comment = text.partition("#")
    # What is in square brackets is already a type.
    pieces = re.split(r"(\[[^\[\]]*\])", dice)
    for place in range(0, len(pieces), 2):
        joined = _JOINER.sub(" +", f"x{pieces[place]}" if place else pieces[place])
        plain = _MEAN.sub(r"\1\2", joined[1:] if place else joined)
        pieces[place] = _TYPE_IN_WORDS.sub(lambda found: f"[{type_named(found[1])}]", plain)
    return "".join(pieces) + mark + comment


def type_named(words: str) -> str:
    """The type in words such as "points of Fire damage"."""
    return words.lower().removeprefix("points of ").removesuffix("damage").strip("() ")


def typed_damage(text: str, types: DamageTypes) -> Sum:
    """Words at the end are the type of the term before them."""
    notation = parse(as_notation(text))
    *rest, last = notation.dice.parts
    return types.in_dice(Sum((*rest, replace(last, type=last.type or type_named(notation.label)))))
