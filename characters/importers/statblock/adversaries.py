"""Daggerheart adversaries, as the book lays them out."""

import re

from .. import daggerheart
from ..daggerheart import DAMAGE, RANGES
from ..drafts import MAX_ROWS, Draft, Reading, Unreadable, skipping, too_many_rows
from ..values import DICE
from .markup import Page, tidy_name

TYPES = "|".join(daggerheart.ADVERSARY_TYPES)
# Text copied from the book's PDF has its tier in a private glyph, or not at all.
TIER = re.compile(
    rf"\b(?:tier:?\s?\S?|t\d)[\s,-]{{1,3}}(?:type:\s)?(?:{TYPES})\b"
    r"|^tier:?\s\d(?:[ |,-]+\w+)?$(?<!adversaries)(?<!minions)",
    re.I | re.M,
)
TIER_NUMBER = re.compile(r"\b(?:tier:?\s?|t)([0-4])\b", re.I)
TIER_AFTER_NAME = re.compile(
    rf"(?:[ ,:|/·•-]+[(\[]?|[(\[])(?:(?:{TYPES})[ ,|/-]+)?(?:tier:? ?|t)[0-4]\b"
    rf"(?:[ ,|/·•-]+(?:{TYPES}|adversary)\b(?: ?\([^()]*\))?)?[)\]]?(?:[ ,-]+(?:{TYPES}))?$",
    re.I,
)
LINES_ABOVE = 12
DIFFICULTY = re.compile(r"\bdiffi?\s?culty[:.]?\s?\S{1,9}[\s|,;/]{1,4}(?:thresholds?|hp)\b", re.I)
LABELS = {
    "difficulty": r"diffi? ?culty",
    "thresholds": "thresholds?",
    "hp": "hp|hit points",
    "stress": "stress",
}
ANY_LABEL = rf"\b(?:{'|'.join(LABELS.values())}|atk|attack|experiences?|features)\b"
BONUS = re.compile(r"\b(?:atk|attack(?: modifi ?er)?)[:.]? ?([-+?]? ?(?:" + DICE + r"|\d+))", re.I)
ATTACK = re.compile(rf"[ |,;]*([^|:]{{1,60}}?) ?[:|-] ?({RANGES})[ |,;-]+({DAMAGE})(?=$|[ |.])(?! ?[-+?] ?\d)", re.I)
FEATURE = re.compile(
    r"^([^\n:]{1,60}?(?:\s?-\s?(?:passive|action|reaction)(?= ?[:.]|$)| ?\((?:passive|action|reaction)\))) ?[:.]?",
    re.I | re.M,
)
DEFENSE = re.compile(r"(?:^|\| )(?:damage )?(resist|immun)\w*: ?([^|\n]{1,100})", re.I | re.M)


def find(page: Page) -> list[int]:
    """Where each block's line of tier and type begins, or failing that its Difficulty."""
    tiers = [(found.start(), True) for found in TIER.finditer(page.text)]
    difficulties = [(found.start(), False) for found in DIFFICULTY.finditer(page.text)]
    starts, waiting = [], False
    for at, is_tier in sorted(tiers + difficulties):
        opens = at == page.starts[page.index(at)]
        if (is_tier and opens) or (not is_tier and not waiting):
            starts.append(at)
        waiting = is_tier and (opens or waiting)
    if len(starts) > MAX_ROWS:
        raise too_many_rows()
    return starts if difficulties or (tiers and re.search(r"\bstress:", page.text, re.I)) else []


def read(page: Page, starts: list[int]) -> Reading:
    reading = Reading("Daggerheart stat blocks")
    tops = [_name_line(page, start) for start in starts]
    ends = [page.starts[top] for top in tops[1:]] + [len(page.text)]
    for start, top, end in zip(starts, tops, ends, strict=True):
        line = page.lines[top]
        is_above = page.starts[top + 1] <= start and not line.endswith(".")
        name = tidy_name(TIER_AFTER_NAME.sub("", line[:300])) if is_above else ""
        if name and top and page.lines[top - 1].endswith(":") and page.lines[top - 1].isupper():
            name = f"{tidy_name(page.lines[top - 1])}: {name}"
        with reading.record(page.where(top, name)):
            if not name:
                raise Unreadable("The stat block has no name. Put it above a line such as “Tier 1 Bruiser”.")
            draft = _adversary(name, page.text[start:end])
            opening = page.text[page.starts[top] : start]
            if not draft.challenge and (tier := TIER_NUMBER.search(opening)):
                draft.challenge = f"Tier {tier[1]}"
            reading.drafts.append(draft)
    return reading


def _name_line(page: Page, start: int) -> int:
    index = page.index(start)
    if TIER.match(page.text, start):
        return max(0, index - 1)
    for each in range(index - 1, max(index - LINES_ABOVE, -1), -1):
        line = page.lines[each][:300]
        if FEATURE.match(line) or DIFFICULTY.search(line):
            break
        titled = TIER_AFTER_NAME.search(line) and not re.search(
            r"^(?:type|role)\b|:$", TIER_AFTER_NAME.sub("", line), re.I
        )
        if titled or (each in page.headings and not re.match(r"stat|description|motives|features", line, re.I)):
            return each
    above = range(index - 1, max(index - 6, -1), -1)
    return next((each for each in above if not re.search(r"[.,:]|^[a-z]", page.lines[each][:200])), index)


def _details(above: str, figures: str) -> dict[str, str]:
    """`above` is what is printed before the Difficulty."""
    kind, _, rest = above.partition("\n") if TIER.match(above) else ("", "", above)
    description, *motives = re.split(r"motives (?:&|and) tactics:?", rest, maxsplit=1, flags=re.I)
    figures = re.sub(r" ?\bfeatures:?$", "", figures, flags=re.I)
    return {"Type": kind, "Description": description, "Motives & Tactics": "".join(motives), "Figures": figures}


def _adversary(name: str, text: str) -> Draft:
    features = list(FEATURE.finditer(text))
    top = text[: features[0].start() if features else None][:4000]
    numbers = DIFFICULTY.search(top)
    flat = " ".join(top[numbers.start() if numbers else 0 :].split())
    stats = {}
    for key, label in LABELS.items():
        found = re.search(rf"\b(?:{label})(?:[:.] ?| (?=\d|none))(.{{0,40}}?)[ ,;/]*(?:\||$|{ANY_LABEL})", flat, re.I)
        stats[key] = found[1] if found else ""
    experience = re.search(r"\bexperiences?: ?((?:[^|+]{1,60}\+ ?\d+)+)", flat, re.I)
    tier = re.match(r"t(?:ier)?:?\s?(\d)", top, re.I)
    stats |= {"experience": experience[1] if experience else "", "tier": tier[1] if tier else ""}
    draft = daggerheart.adversary(name, stats)
    for found in DEFENSE.finditer(top):
        key = "immune" if found[1].lower() == "immun" else "resistant"
        draft.sheet[key] = daggerheart.damage_types(f"{key} to", found[2], draft.notes)
    for bonus in BONUS.finditer(flat):
        with skipping("an attack", draft.notes):
            if not (found := ATTACK.match(flat, bonus.end())):
                raise Unreadable("it is not written as “ATK: +3 | Claws: Very Close | 1d12+2 phy”.")
            title, distance, hurt = found[1], found[2], found[3].strip()
            draft.attacks.append(daggerheart.attack(tidy_name(title), bonus[1], distance, hurt, draft.notes))
    daggerheart.add_details(draft, _details(top[: numbers.start()] if numbers else "", flat))
    ends = [each.start() for each in features[1:]] + [len(text)]
    pairs = zip(features, ends, strict=False)
    daggerheart.apply_features(draft, [(each[1], " ".join(text[each.end() : end].split())) for each, end in pairs])
    return draft
