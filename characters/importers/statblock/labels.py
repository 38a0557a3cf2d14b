"""The labelled lines of a 5e stat block: saves, resistances, challenge and proficiency bonus."""

import re
from difflib import get_close_matches

from combat.rules.fields import quoted

from .. import damage_types, values
from ..fifth import PrintedCreature
from ..saves import ABILITY, read_saves
from . import scores

GAP = r"(?:[\s:|.=]|-(?=\s)){0,5}"
DAMAGE = r"(?:damage\s|dmg\.?\s)?"
LABELS = {
    "saves": r"saving\sthrows?|saves|save\sproficiencies|save(?=:)",
    "conditions": r"conditions?\s(?:resistances?|immunit(?:y|ies))",
    "resistant": rf"{DAMAGE}resist(?:ances?|ant|s)?(?:\sto)?",
    "immune": rf"{DAMAGE}immun(?:ity|ities|e)(?:\sto)?",
    "vulnerable": rf"{DAMAGE}(?:vulnerab(?:ility|ilities|le)|weakness(?:es)?)(?:\sto)?",
    "other": r"skills?|senses|languages?|gear|challenge(?:\srating)?|cr|prof(?:iciency|\.)?\sbonus|prof(?:iciency)?|pb"
    r"|speed|initiative|armou?r\sclass|ac|hit\spoints|hp",
}
LABEL = re.compile(f"^(?:{'|'.join(f'(?P<{key}>{words})' for key, words in LABELS.items())})\\b{GAP}", re.I | re.M)
# Below the top, a label counts only where it cannot be a trait's name or a wrapped sentence.
LATE_LABEL = re.compile(r"(?:Saving Throws|(?:Damage )?(?:Resistances|Immunities|Vulnerabilities))[.:]? [^.]+")
DEFENSES = ("resistant", "immune", "vulnerable")
SPELLED = ("saving throws", "damage resistances", "damage immunities", "damage vulnerabilities", "proficiency bonus")
# Where a label's value ends, though no label follows.
END = re.compile(
    rf"\n(?=(?:{ABILITY}[\s|.]*+){{3}}|(?:mod|score|abilit\w+|traits)\b|str(?:ength)?[\s|:]*+\d|[\w ]{{3,30}}:)", re.I
)
# What follows where "Saves" labels a row or a column of the ability table.
TABLE_ROW = re.compile(rf"[-+\d\s|]{{6}}|[-+\d\s|]*$|(?:mod|score)|{ABILITY}[\s|]*\d+[\s|(]+[-+]", re.I)
CHALLENGE = re.compile(rf"\b(?:challenge(?:\srating)?(?:\s\(cr\))?|cr){GAP}(\d+(?:\s?/\s?\d+|\.\d+)?)", re.I)
PROFICIENCY = re.compile(
    rf"(?:\bprof(?:iciency|\.)?\sbonus(?:\s\(pb\))?|^prof(?:iciency)?|\bpb){GAP}\+?\s?(\d\d?)(?!\d|d\d)", re.I | re.M
)

# Lines that have lost their breaks.
GLUED = re.compile(
    r"(?:(?<=[a-z\d).%])|(?<=XP))(?=(?:Armou?r Class|Hit Points|Speed|Saving Throws|Skills|Senses|Languages|Challenge"
    r"|(?:Damage |Condition )?(?:Resistances|Immunities|Vulnerabilities)|Proficiency Bonus|Initiative|Gear"
    r"|(?:Bonus |Legendary )?Actions|ACTIONS|Reactions|Traits|STR)(?![a-z])|(?:AC|HP|CR) ?\d"
    r"|(?:Tiny|Small|Medium|Large|Huge|Gargantuan) \w|(?:Difficulty|Thresholds|HP|Stress|ATK|Experience):)"
    r"|(?:(?<=Actions)|(?<=ACTIONS)|(?<=Traits)|(?<=Reactions)|(?<=XP\))|(?<=Bonus \+\d)|(?<=[a-z]{3}\.))"
    r"(?=[A-Z][a-z]+[\w '-]{0,30}[.(])"
)
SPACED = re.compile(
    r"(?<!Damage)(?<!Condition)(?<!Bonus)(?<!Legendary)(?<!Lair) (?=(?:Saving Throws|Skills|Senses|Languages"
    r"|(?:Damage |Condition )?(?:Resistances|Immunities|Vulnerabilities)|Damage (?:Resistance|Immunity|Vulnerability)"
    r"|Proficiency Bonus)\b|Challenge:? \d|(?:Actions|ACTIONS|Traits|TRAITS)(?: [A-Z]|$))"
)
OPENS_WITH_HEADING = re.compile(r"^(Actions|ACTIONS|Traits|TRAITS) (?=[A-Z])")


def separated(line: str) -> list[str]:
    """A line for each label, where text copied from a table or a web page has run them together."""
    found = []
    for piece in GLUED.split(line):
        is_top = LABEL.match(piece) or re.search(r"Armou?r Class\W{1,3}\d|\d ?\([-+]\d\) Saving", piece[:2000])
        parts = SPACED.split(piece) if is_top else [piece]
        found += parts[:1]
        for part in parts[1:]:
            found += OPENS_WITH_HEADING.sub("\\1\n", part).split("\n")
    return [each.strip(" |") for each in found if each.strip(" |")]


def read(creature: PrintedCreature, above: str, top: str, rest: str) -> None:
    """`above` runs from the name to the opening lines, `top` from there to the first trait or action."""
    notes = creature.notes
    labelled = _values("\n".join(filter(LATE_LABEL.fullmatch, rest.split("\n")))) | _values(top)
    listed = labelled.get("saves", "")
    creature.saves = read_saves(" ".join(listed.split()), notes)
    table = top.replace(listed, "\n", 1) if listed else top
    creature.scores, in_table = scores.read(table if scores.are_in(table) else f"{above}\n{rest}", notes)
    creature.saves.printed = in_table | creature.saves.printed
    for key in DEFENSES:
        words = re.sub(r"(?<=[a-z])\n(?=[A-Z][a-z])", ", ", labelled.get(key, ""))
        creature.defenses[key] = damage_types.always_applying(f"{key} to", " ".join(words.split()), notes)
    if rating := CHALLENGE.search(top) or CHALLENGE.search(above) or CHALLENGE.search(rest):
        creature.challenge = values.challenge("".join(rating[1].split()), notes)
    below = "\n".join(line for line in rest.split("\n") if LABEL.match(line))
    if bonus := PROFICIENCY.search(f"{top}\n{above}\n{below}"):
        creature.proficiency = int(bonus[1])
    elif unread := re.search(r"^proficiency bonus.*", top, re.I | re.M):
        notes.append(f"Skipped {quoted(unread[0])}: it gives no number.")
    notes += [f"Skipped the line {quoted(line)}: its label is not understood." for line in _mislabelled(top)]


def _values(text: str) -> dict[str, str]:
    found: dict[str, str] = {}
    marks = list(LABEL.finditer(text))
    ends = [mark.start() for mark in marks[1:]] + [len(text)]
    for mark, end in zip(marks, ends, strict=False):
        value = text[mark.end() : end]
        if stop := END.search(value) or re.search(r"(?<=\.)\n(?=[A-Z][a-z]+ [a-z])", value):
            value = value[: stop.start()]
        if mark.lastgroup != "saves" or not TABLE_ROW.match(value):
            found.setdefault(mark.lastgroup or "", value)
    return found


def _mislabelled(top: str) -> list[str]:
    """Lines that open with nearly a label that matters, or with some other label and then damage types."""
    found = []
    for line in top.split("\n")[:100]:
        if line[:1].isupper() and not LABEL.match(line):
            words = re.findall("[a-z]+", line[:200].lower())
            nearly = any(get_close_matches(" ".join(words[:count]), SPELLED, 1, 0.7) for count in (1, 2))
            typed = [word in damage_types.DAMAGE_TYPES for word in words]
            if nearly or (any(typed[1:4]) and not typed[0] and len(words) < 9 and not line.endswith(".")):
                found.append(line)
    return found
