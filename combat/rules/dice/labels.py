"""Reads the words in dice notation, and refuses any that look like part of the roll."""

import re

from .scanner import D, Scanner

TYPE = re.compile(r" *\[([^\[\]]*)\]")
LOOKS_LIKE_DICE = "|".join(
    (
        r"^[-+*/%^=<>≤≥!.,:;)\]\[{}@&|]|^[\W_]*(?:x *)?[\d¼-¾²³¹]|[-+*/][ (]*\d",
        rf"\d *{D} *[\d%]|(?<!\w){D} ?[\d%]|(?<!\w)\d*df\b",
        r"^(?:k[hl]?|[dp][hl]|p|r[ora]?|xo?|e|c[sf]|min?|max?) *[<>=≤≥]* *\d|^(?:k[hl]?|[dp][hl]|r[or]?|xo?)(?: |$)",
        r"(?<!\w)(?:[kdp][hl]|r[or]|min?|max?|x)[<>=≤≥]*\d",
        r"^(?:keep|drop|reroll|explode|plus|minus|times|minimum|maximum)\b.*(?:\d|highest|lowest)",
        r"(?<!\w)/(?:[gsb]r|gmr|(?:gm|self|blind|b)roll)\b",
    )
)
ADVANTAGE = r"^\(?(?:with )?(?:dis|(?:dis)?adv(?:antage)?)\b|\b(?:adv|dis|disadv|with (?:dis)?advantage)\)?$"


def damage_type(scanner: Scanner) -> str:
    if not scanner.before("["):
        return ""
    label = scanner.take(TYPE)
    if not label:
        raise scanner.error("A damage type goes in one pair of square brackets, as in 1d6[fire]")
    name = " ".join(label[1].split())
    if any(map(str.isdigit, name)) and re.search(rf"^[-+]?\d+$|(?<![^\W\d])\d*{D}\d", name):
        raise scanner.error("Square brackets hold a damage type; put dice and numbers in round ones", label.start(1))
    return name


def trailing_label(scanner: Scanner) -> str:
    if scanner.ended or scanner.take(r" *[#\\]"):
        return scanner.rest()
    spaced = scanner.take(" +")
    words = scanner.folded[scanner.at :].partition("#")[0].strip()
    if re.search(ADVANTAGE, words):
        raise scanner.error("Write advantage as 2d20kh1 and disadvantage as 2d20kl1, or put # before a label")
    if found := re.search(LOOKS_LIKE_DICE, words):
        raise scanner.error(
            "This looks like more of the roll: join it with + or -, put a damage type in [brackets], "
            "or put # before a label",
            scanner.at + found.start(),
        )
    if not spaced:
        raise scanner.error("This is not dice notation that ToHit knows; a label needs a space or # before it")
    return scanner.rest()
