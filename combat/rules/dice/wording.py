"""Dice as people say them: "2d6, rerolling 1s and 2s" for 2d6ro<=2."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, TypeAlias

from ..errors import RulesError
from ..expression import Keep, Node, Pool, Product, Sum, pools
from ..wording import listed
from .notation import parse

Style: TypeAlias = Literal["full", "aside", "brief"]
"""What is done to the dice follows a comma; or is in brackets, for a sentence that goes on; or, for a chip, is left
out unless it changes how many count."""

MOST_FACES_LISTED = 3
_MODIFIER = r"(?:r[ora]|xo|!!?|min|max|[kd][hl])(?:[<>]?=?\d+)?"
_TYPE = r"\[[^\W\d][^\[\]\d]{0,40}\]"
NOTATION = re.compile(
    rf"(?<![\w!])(?:\d*d\d+(?:{_MODIFIER})*(?:[-+]\d+)?{_TYPE}|\d+{_TYPE}"
    rf"|\d*d\d+(?:{_MODIFIER})*(?:r[ora]|xo|min|max|[kd][hl])(?:[<>]?=?\d+)?(?:[-+]\d+)?)(?!\w)"
)
"""In a sentence, what only a program would write. "Take 2d6!" is no explosion."""


@lru_cache(maxsize=1024)
def in_words(dice: Node | str, style: Style = "full") -> str:
    """Text that is no notation is given back as it is."""
    if isinstance(dice, str):
        try:
            dice = parse(dice).dice
        except RulesError:
            return str(dice)
    found = list(pools(dice))
    if style == "full" and len(found) == 1:
        return ", ".join((_said(dice, None), *_clauses(found[0])))
    return _said(dice, style)


def sentence_in_words(text: str) -> str:
    """The text, with any notation in it put into words."""
    return NOTATION.sub(lambda found: in_words(found[0], "aside"), text)


def _said(node: Node, style: Style | None) -> str:
    """With no style, nothing is said of what is done to the dice."""
    match node:
        case Pool():
            return _pool(node, style)
        case Product():
            left = _bracketed(node.left, style, isinstance(node.left, Sum))
            right = _bracketed(node.right, style, isinstance(node.right, Sum | Product))
            return f"{left} {'×' if node.operator == '*' else '÷'} {right}"
        case Sum():
            return _sum(node, style)
    return str(node)


def _bracketed(node: Node, style: Style | None, needed: bool) -> str:
    return f"({_said(node, style)})" if needed else _said(node, style)


def _sum(dice: Sum, style: Style | None) -> str:
    """A damage type is said once, after the last of the parts in a row that have it."""
    text, after_words = "", False
    for place, part in enumerate(dice.parts):
        said = _bracketed(part.node, style, isinstance(part.node, Sum))
        is_last_of_type = place + 1 == len(dice.parts) or dice.parts[place + 1].type != part.type
        said += f" {part.type}" if part.type and is_last_of_type else ""
        sign = "−" if part.sign < 0 else "+" if place else ""
        text += f" {sign} {said}" if after_words else sign + said
        after_words = " " in said
    return text


def _pool(pool: Pool, style: Style | None) -> str:
    dice = f"{'' if pool.bare and pool.count == 1 else pool.count}d{pool.sides}"
    if style == "brief":
        return _counted(pool) + dice
    clauses = ", ".join(_clauses(pool)) if style else ""
    return f"{dice} ({clauses})" if clauses else dice


def _counted(pool: Pool) -> str:
    kept = pool.kept(pool.count)
    if len(kept) == pool.count:
        return ""
    which = "best" if kept.stop == pool.count else "worst" if kept.start == 0 else "middle"
    return f"{which} of " if len(kept) == 1 else f"{which} {len(kept)} of "


def _clauses(pool: Pool) -> Iterator[str]:
    """In the order in which they are done."""
    if pool.reroll:
        always = " every time" if pool.reroll_until_clear else ""
        yield f"rerolling {_faces(pool.reroll, pool.sides)}{always}"
    if pool.explode:
        yield _explosion(pool)
    if pool.minimum is not None:
        yield f"counting each die as at least {pool.minimum}"
    if pool.maximum is not None:
        yield f"counting each die as at most {pool.maximum}"
    yield from map(_keep, pool.keeps)


def _explosion(pool: Pool) -> str:
    faces = _faces(pool.explode, pool.sides)
    if pool.explode_one_die:
        return f"with one extra die for any {faces}"
    if pool.compound:
        return f"rolling {faces} again and adding to the same die"
    return f"with an extra die on {faces}{' in the first throw' if pool.explode_once else ''}"


def _keep(keep: Keep) -> str:
    verb = "keeping" if keep.how in ("kh", "kl") else "dropping"
    end = "highest" if keep.how in ("kh", "dh") else "lowest"
    return f"{verb} the {end}" if keep.number == 1 else f"{verb} the {end} {keep.number}"


def _faces(faces: frozenset[int], sides: int) -> str:
    names = []
    for low in sorted(face for face in faces if face - 1 not in faces):
        high = next(face for face in range(low, sides + 1) if face + 1 not in faces)
        is_long = high - low >= MOST_FACES_LISTED
        names += [f"{low}s to {high}s"] if is_long else [f"{face}s" for face in range(low, high + 1)]
    return listed(names)
