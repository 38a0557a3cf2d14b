"""A foe's printed stat block for the GM, with its dice and difficulties to tap."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import urlencode

from ..log.sheets import Member
from ..log.sight import Sight
from ..play.checks import usual_checks
from ..rules.abilities.owned import key_of
from ..rules.creature import PARTLY
from ..rules.dice.wording import NOTATION, in_words
from ..rules.ruleset import INITIATIVE, Check
from .roster import defense_of
from .summary import check_summary

DETAILS = "Details"
SHARED = ("minion", "horde", "relentless")
"""Traits that are a figure on the sheet, where others are a tick."""
LONGEST_NAME = 90
MOST_SCORES = 6
TAPPABLE = re.compile(
    rf"(?P<notation>{NOTATION.pattern})"
    r"|(?P<dice>\b(?:[1-9]\d?)?d(?:4|6|8|10|12|20|100)\b(?: ?[-+−] ?\d{1,3}\b)?)"
    r"|\bDC (?P<dc>\d\d?)\b"
    r"(?: (?P<ability>[A-Z][a-z]{3,12})(?: \((?P<skill>[A-Za-z ]{4,20})\))?(?P<save> sav\w+(?: throw)?)?)?"
    r"|\b(?P<first>[A-Z][a-z]{3,12}) (?P<roll>Saving Throw|Reaction Roll)(?:(?:: DC | \()(?P<later>\d\d?)\b\)?)?"
)


@dataclass(frozen=True, slots=True)
class Piece:
    text: str
    dice: str = ""
    ask: str = ""
    """The query that fills in Ask for a roll."""


@dataclass(frozen=True, slots=True)
class Paragraph:
    section: str
    name: str
    pieces: tuple[Piece, ...]
    runs: bool | None
    """Whether ToHit runs it. None for what is no trait or action."""
    mark: str = ""
    """What the GM has to do about it."""


def stat_block(sight: Sight, member: Member) -> list[Paragraph]:
    """Empty for anyone but the GM."""
    if not sight.viewer.is_gm:
        return []
    checks = {each.key for each in usual_checks(sight.scene)}
    printed, _, partly = member.printed.partition(f"## {PARTLY}")
    section, paragraphs, in_part = "", [], set(map(_bare, partly.strip().splitlines()))
    for line in filter(None, map(str.strip, printed.splitlines())):
        if line.startswith("## "):
            section = line.removeprefix("## ")
            continue
        name, stop, text = line.partition(". ")
        if not stop or len(name) > LONGEST_NAME:
            name, text = "", line
        runs = _runs(member, name) if name and section != DETAILS else None
        mark = _mark(member, _bare(name), in_part) if runs else "" if runs is None else "Your call"
        paragraphs.append(Paragraph(section, name, tuple(_pieces(text, checks)), runs, mark))
    # In a fight, what it does matters more than its languages.
    return sorted(paragraphs, key=lambda each: each.section == DETAILS)


def gist_of(sight: Sight, member: Member, paragraphs: list[Paragraph]) -> str:
    """The line under a character's name: "Large dragon · AC 18 · Speed 40 ft."."""
    details = {
        each.name: "".join(piece.text for piece in each.pieces) for each in paragraphs if each.section == DETAILS
    }
    kind = member.sheet.in_a_line if member.role == "pc" else details.get("Type", member.sheet.creature_type)
    figures = (f"{name} {details[name]}" for name in ("Challenge", "Speed") if name in details)
    parts = (kind.partition(",")[0], defense_of(sight, member.key), *figures)
    return " · ".join(part[0].upper() + part[1:] for part in parts if part)


def scores_of(sight: Sight, key: str) -> list[tuple[Check, str]]:
    """The ruleset's first group of checks, each with its bonus. Empty for one that has no figures for them."""
    scene = sight.scene
    checks = [each for each in usual_checks(scene) if each.key != INITIATIVE]
    attempt = scene.attempt(key, scene.rules.options())
    scores = [(each, check_summary(each, attempt)) for each in checks if each.group == checks[0].group]
    return scores if len(scores) <= MOST_SCORES and any(bonus.strip("+0") for _, bonus in scores) else []


def _mark(member: Member, name: str, in_part: set[str]) -> str:
    if name in in_part or name.endswith("spellcasting"):
        return "Partly automatic"
    whens = [each.stats.when for each in member.weapons if _bare(each.name) == name]
    if whens[:1] == ["option"]:
        return "Tick it"
    return "On the card" if whens and whens[0].startswith(("after_", "when_")) else "Automatic"


def _runs(member: Member, printed_name: str) -> bool:
    """It is one of the foe's weapons and abilities, or a part of its sheet."""
    name, sheet = _bare(printed_name), member.sheet
    if name.endswith("spellcasting"):
        return any(each.stats.is_spell and each.stats.is_magical for each in member.weapons)
    return (
        (name in sheet.fields and name in SHARED and bool(sheet[name]))
        or sheet.given.get(name) is True
        or any(_bare(each.name) == name for each in member.weapons)
    )


def _bare(name: str) -> str:
    """Without a suffix such as "(Recharge 5–6)" or "- Action"."""
    return key_of(re.split(r" \(| [-–—] ", name)[0])


def _pieces(text: str, checks: set[str]) -> Iterator[Piece]:
    start = 0
    for found in TAPPABLE.finditer(text):
        yield Piece(text[start : found.start()])
        start = found.end()
        if found["notation"]:
            yield Piece(in_words(found[0], "aside"), dice=found[0] if re.match(r"\d*d", found[0]) else "")
        elif found["dice"]:
            yield Piece(found[0], dice=found[0].replace(" ", "").replace("−", "-"))
        else:
            asked = {"check": _check(found, checks), "difficulty": found["dc"] or found["later"]}
            yield Piece(found[0], ask=urlencode({name: value for name, value in asked.items() if value}))
    yield Piece(text[start:])


def _check(found: re.Match[str], checks: set[str]) -> str:
    ability = (found["ability"] or found["first"] or "").lower()
    is_save = found["save"] or found["roll"]
    keys = (f"{ability}_save", f"{ability}_reaction") if is_save else (key_of(found["skill"] or ""), ability)
    return next((key for key in keys if key in checks), "")
