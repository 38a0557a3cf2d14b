"""Numbers, challenge ratings and damage, as people write them."""

import re
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from combat.rules.damage import typed_terms
from combat.rules.expression import Part, Sum, bounds
from combat.rules.fields import DiceField, quoted
from combat.rules.terms import Term

from .drafts import Unreadable

BLANKS = {"", "-", "--", "n/a", "na", "n.a.", "#n/a", "none", "null", "nil", "nan"}
UNTYPED = "untyped"
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
REMARK = r"(?: ?\(.*|,? [a-z ,]{0,30}(?:armou?r|shield|mail|plate))?"
DICE = r"\d{0,3} ?d ?\d{1,4}(?: ?[-+] ?(?:\d{0,3}d)?\d{1,4}\b){0,8}"


def is_blank(text: str) -> bool:
    return text.lower() in BLANKS


def whole(text: str, what: str) -> int:
    """A number alone, or before a remark in brackets: "15 (chain shirt)"."""
    if re.fullmatch(r"[1-9]\d{0,2}[, '](?!000)\d{3}", text):
        return int(re.sub(r"\D", "", text))
    if re.match(r"[1-9]\d{0,2}[.,]\d{3}(?!\d)", text):
        raise Unreadable(f"{what} {quoted(text)} could be thousands or a decimal. Write it with digits only.")
    found = re.fullmatch(rf"'?([-+]?) ?(\d{{1,9}})(?:[.,]0+)?(?: ?(?:ft\.?|feet|hp|ac|\*))?{REMARK}", text, re.I)
    if not found:
        raise Unreadable(f"{what} {quoted(text)} is not a whole number." if text else f"{what} is missing.")
    return int(found[1] + found[2])


def hit_points(text: str, notes: list[str]) -> int:
    if re.fullmatch(rf"\(?{DICE}\)?", text, re.I):
        notes.append(f"Hit points are given only as {text}: the average is used.")
        return max(1, average(text))
    return whole(text, "HP")


def average(notation: str) -> int:
    return sum(bounds(read_dice(notation))) // 2


def day_and_month(text: str) -> tuple[int, int] | None:
    """What was typed as "1/4", if a spreadsheet made a date of it. The smaller number comes first."""
    text = text.lower()
    if found := re.fullmatch(r"\d{4}[-/](\d\d?)[-/](\d\d?)(?:[ t][\d:]+)?|(\d\d?)[/.-](\d\d?)[/.-]\d{2,4}", text):
        first, second = (int(each) for each in found.groups() if each)
    elif (month := re.search("|".join(MONTHS), text)) and (day := re.search(r"\b\d\d?\b", text)):
        first, second = MONTHS.index(month[0]) + 1, int(day[0])
    else:
        return None
    return min(first, second), max(first, second)


def challenge(text: str, notes: list[str]) -> Fraction | None:
    if is_blank(text):
        return None
    if (date := day_and_month(text)) in ((1, 2), (1, 4), (1, 8)) and date:
        notes.append(f"CR {quoted(text)} had been turned into a date, and is read as 1/{date[1]}.")
        return Fraction(*date)
    found = re.fullmatch(r"(?:cr ?|')?(1 ?/ ?[248]|\d{0,2}[.,]\d{1,6}|\d\d?)(?: ?\(.*)?", text, re.I)
    rating = Fraction(found[1].replace(",", ".").replace(" ", "")) if found else None
    if rating is not None and rating <= 30 and (rating.denominator == 1 or rating < 1):
        return rating.limit_denominator(8)
    notes.append(f"Skipped CR {quoted(text)}: it is not a challenge rating.")
    return None


@lru_cache(maxsize=4096)
def read_dice(notation: str) -> Sum:
    return DiceField("").read(notation)


def written(terms: Iterable[Term]) -> str:
    """Each damage type's dice, then its numbers summed: "2d10+8[piercing]+2d6[fire]"."""
    dice: dict[str, list[Part]] = {}
    flat: dict[str, int] = {}
    for term in terms:
        if term.counted and term.amount is not None:
            parts = dice.setdefault(term.type, [])
            flat.setdefault(term.type, 0)
            if term.has_dice:
                parts.append(Part(term.amount, term.sign))
            else:
                flat[term.type] += term.sign * bounds(term.amount)[0]
    text = ""
    for kind, parts in dice.items():
        if flat[kind] or not parts:
            parts.append(Part(abs(flat[kind]), -1 if flat[kind] < 0 else 1))
        piece = str(Sum(tuple(parts))) + (f"[{kind}]" if kind else "")
        text += piece if not text or piece.startswith("-") else f"+{piece}"
    return text


def damage(parts: Iterable[tuple[str, str]]) -> str:
    """One formula from several, each with the type that it has unless it names its own."""
    terms = [term for dice, kind in parts for term in typed_terms("", read_dice(dice), kind.lower())]
    # In a formula, dice with no type take the next one written: an axe would deal its rider's cold.
    if terms and not terms[0].type and any(term.type for term in terms):
        terms = [replace(term, type=term.type or UNTYPED) for term in terms]
    return written(terms)


def split_modifier(notation: str) -> tuple[str, int]:
    """Damage without the number that is added to its first type, and that number."""
    terms = typed_terms("", read_dice(notation))
    added = [term for term in terms if term.type == terms[0].type and not term.has_dice]
    if not terms or not terms[0].has_dice:
        return notation, 0
    number = sum(term.sign * bounds(term.amount or 0)[0] for term in added)
    return written(term for term in terms if term not in added), number


def explained(parts: Iterable[tuple[str, object]]) -> str:
    """A sum in words, without the parts that add nothing: "Leather 11 + Dexterity 2"."""
    return " + ".join(f"{label} {value}".strip() for label, value in parts if value not in (0, "", "0"))
