"""What a hit or a failed save leaves on its target, from the sentences that say so.

Each pattern must account for a whole sentence, or for all of a clause that decides who is affected. So a condition
that depends on something else stays text.
"""

import re
from dataclasses import dataclass, field
from typing import Any

from combat.rules.shared.fifth_sheets import TYPES

from ..fifth import HALF
from ..prose import ABILITY, SAVE_2014, SAVE_2024, opening_damage
from ..saves import SHORT

CONDITION = (
    "(?:blinded|charmed|deafened|frightened|grappled|incapacitated|paraly[sz]ed|petrified|poisoned|prone|restrained"
    "|stunned|unconscious)"
)
CONDITIONS = rf"{CONDITION}(?:(?:,? and|,) {CONDITION}){{0,4}}"
TARGET = r"(?:(?:the|that|a|each) (?:\w+ )?(?:target|creature)|it)"
SIZE = r"(?:medium|large|huge|gargantuan) or smaller"
GUARD = re.compile(
    rf"if the target is (?:{SIZE}|an? (?:{SIZE} )?(?:creature|(?P<only>{'|'.join(TYPES)}))"
    r"(?: (?:other than|that isn't) (?P<except>[a-z ]{1,60}))?), "
)
SAVE = re.compile(
    rf"must (?:succeed on|make(?: on)?) an? dc ?(?P<dc>\d\d?) (?P<ability>{ABILITY})\.? sav(?:ing throw|e)"
    r"(?: against [a-z ]{1,40}?)?(?:,? or (?P<outcome>.*)|,? (?P<taking>taking .*)|$)"
)
FAILURE = re.compile(rf"(?:on a fail(?:ure|ed save), |failure ?: ?)(?:{TARGET} )?(.*)")
GAINS = re.compile(
    rf"(?:(?:be|becomes?|is|falls?|has the|have the|gains? the) )?(?:also |magically )?(?:knocked )?({CONDITIONS})"
    r"(?: conditions?)?(?: \(escape dc ?\d+\))?(?: by the [a-z]+| by webbing)?"
)
MOVED = re.compile(r"(?:be|is) (?:pushed|pulled|flung) [a-z\d ]{1,70}? and ")
AND = re.compile(rf",? and (?:{TARGET} )?")
TURN = re.compile(r" until the (start|end) of (its|the (?:target|creature)'s|the [a-z' -]{1,40}'s?) next turn")
TIME = re.compile(r" for (\d{1,2}) (round|minute|hour|day)s?")
OPEN_ENDED = re.compile(r" until (?:th(?:e|is) (?:grapple|web|disease)|magic )[a-z ]{1,70}| from [a-z ]{1,40}")
REPEATS = re.compile(r"repeats? the sav(?:e|ing throw) at the end of each of its turns")
MEANWHILE = re.compile(
    rf"(?:until th(?:is|e) (?:grapple|poison) ends|while {CONDITION}(?: in this way)?), {TARGET} (?:also )?(.*)"
)
WAKES = re.compile(r"this effect ends for (?:a|the) (?:creature|target) if (?:the creature|it) takes damage")
HALVED = re.compile(r"success ?: ?half damage(?: only)?|on a success(?:ful save)?, [a-z ]{1,30} half .*damage.*")


@dataclass
class Effect:
    save: str = ""
    """An ability, such as "constitution"."""
    dc: int = 0
    damage: str = ""
    half: bool = False
    conditions: list[str] = field(default_factory=list)
    more: dict[str, Any] = field(default_factory=dict)
    """Other fields of the record: whom it spares, and how it ends."""
    whole: bool = True
    """Nothing in the sentences is left to the GM."""


def sentences(text: str) -> list[str]:
    """In lower case, without their full stops."""
    text = re.sub(r"\bft\.(?! [A-Z])", "feet", text).lower().replace("’", "'")
    return [each.strip(" .") for each in re.split(r"\.(?: |$)", text) if each.strip(" .")]


def on_hit(text: str) -> Effect:
    """`text` is what follows a hit's damage."""
    lines = sentences(re.sub(r"^[ ,.)]*(?:and )?", "", text))
    if not lines:
        return Effect()
    effect, first, rest = Effect(), lines[0], lines[1:]
    if guard := GUARD.match(first):
        _limit_types(effect, guard["only"] or "", guard["except"] or "")
        first = first[guard.end() :]
        if size := re.search(r"(medium|large|huge) or smaller", guard[0]):
            effect.more["up_to_size"] = size[1]
    if re.fullmatch(rf"{TARGET} (?:is subjected to|suffers) the following effect", first) and rest:
        first, *rest = rest
    subject = re.match(rf"{TARGET} ", first)
    if SAVE_2024.match(first) or (subject and SAVE.match(first, subject.end())):
        return _saved_against(effect, first, rest)
    if subject:
        _outcome(effect, first[subject.end() :])
    if not effect.conditions or effect.damage:
        return Effect(whole=False)
    return _continued(effect, rest)


def on_failed_save(text: str) -> Effect:
    """For an action that calls for one save, and no attack roll."""
    lines = sentences(text)
    at = next((index for index, line in enumerate(lines) if SAVE.search(line) or SAVE_2024.search(line)), None)
    if at is None or len({*SAVE_2014.findall(text), *SAVE_2024.findall(text)}) > 1:
        halved = any(re.match(r"if the saving throw is successful, .{1,30} half .{0,30}damage", each) for each in lines)
        return Effect(half=halved, whole=False)
    effect, who = Effect(), lines[at].partition(" must ")[0]
    only = re.match(r"(?:one|each) (humanoid|beast|undead)\b", who)
    spared = re.search(r"(?<=\bnon-)[a-z]+|(?<=that isn't )an? [a-z]+", who)
    _limit_types(
        effect, only[1] if only else "", spared[0] if spared else "undead construct" if " living " in who else ""
    )
    return _saved_against(effect, lines[at], lines[at + 1 :])


def _limit_types(effect: Effect, only: str, spared: str) -> None:
    words = [word for word in spared.split() if word not in ("a", "an", "or")]
    if only:
        effect.more["only_types"] = [only]
    if types := [word for word in words if word in TYPES]:
        effect.more["not_types"] = types
    # A sheet does not say who is an elf.
    effect.whole &= types == words


def _saved_against(effect: Effect, line: str, rest: list[str]) -> Effect:
    outcome = ""
    if found := SAVE.search(line):
        ability, dc, outcome = found["ability"], found["dc"], found["outcome"] or found["taking"] or ""
    elif found := SAVE_2024.search(line):
        ability, dc = found[1], found[2]
    else:
        return Effect(whole=False)
    effect.save, effect.dc = SHORT[ability[:3]], int(dc)
    if not outcome and rest and (failure := FAILURE.match(rest[0])):
        outcome, rest = failure[1], rest[1:]
    if half := HALF.search(outcome):
        effect.half, outcome = True, re.sub(r",? (?:or|and) $", "", outcome[: half.start()])
    _outcome(effect, re.sub(r" on a fail(?:ed save|ure)", "", outcome))
    return _continued(effect, rest)


def _outcome(effect: Effect, text: str) -> None:
    """Such as "take 7 (2d6) cold damage and be knocked prone"."""
    text = re.sub(r"^tak(?:e|es|ing) ", "", text)
    effect.damage, text = opening_damage(text)
    if effect.damage and (joined := AND.match(text)):
        text = text[joined.end() :]
    if moved := MOVED.match(text):
        text, effect.whole = text[moved.end() :], False
    conditions: list[str] = []
    while gains := GAINS.match(text):
        conditions += re.findall(CONDITION, gains[1])
        text = text[gains.end() :]
        joined = AND.match(text)
        if not joined or not GAINS.match(text, joined.end()):
            break
        text = text[joined.end() :]
    ending, text = _ending(text)
    # Whatever else follows may add to it, but must not say when it applies, or for how long.
    if not text or re.match(r",? and |, ending | if it is (?:a )?(?:medium|large|huge) or smaller", text):
        effect.conditions = list(dict.fromkeys(conditions))
        effect.more |= ending if conditions else {}
    elif conditions[:1] == ["grappled"] and re.match(r" if the [a-z ]{1,30} isn't already", text):
        effect.conditions = ["grappled", *re.findall(r"(?<=target is )restrained", text)[:1]]
    if REPEATS.search(text) and effect.save and effect.conditions:
        effect.more["ends_early"] = ["saved"]
    elif text:
        effect.whole = False


def _ending(text: str) -> tuple[dict[str, Any], str]:
    if turn := TURN.match(text):
        theirs = turn[2] in ("its", "the target's", "the creature's")
        return {"ends": f"{'their' if theirs else 'my'}_turn_{turn[1]}"}, text[turn.end() :]
    if time := TIME.match(text):
        count, unit, rest = int(time[1]), time[2], text[time.end() :]
        if unit in ("round", "minute"):
            return {"rounds": count * (10 if unit == "minute" else 1)}, rest
        # Nothing counts hours, so what outlasts a rest is left for the GM to remove.
        return {"ends": "short"} if (count, unit) == (1, "hour") else {}, rest
    until = OPEN_ENDED.match(text)
    return {}, text[until.end() :] if until else text


def _continued(effect: Effect, lines: list[str]) -> Effect:
    for line in lines:
        if effect.damage and HALVED.fullmatch(line):
            effect.half = True
        elif not effect.conditions:
            effect.whole = False
        elif REPEATS.search(line) and effect.save and not line.startswith(("if ", "success")):
            effect.more["ends_early"] = [*effect.more.get("ends_early", []), "saved"]
            effect.whole &= "advantage" not in line
        elif WAKES.match(line):
            effect.more["ends_early"] = [*effect.more.get("ends_early", []), "hurt"]
        elif meanwhile := MEANWHILE.match(line):
            _meanwhile(effect, meanwhile[1])
        elif re.match(r"th(?:e|is) (?:effect|condition) (?:lasts|ends at) ", line) and not {"ends", "rounds"} & set(
            effect.more
        ):
            # With its end unread, it would never end.
            effect.conditions, effect.whole = [], False
        elif line != "after 1 minute, it succeeds automatically":
            effect.whole = False
    return effect


def _meanwhile(effect: Effect, text: str) -> None:
    if (gains := GAINS.match(text)) and re.match(r"$|,| and ", text[gains.end() :]):
        effect.conditions = list(dict.fromkeys([*effect.conditions, *re.findall(CONDITION, gains[1])]))
        text = text[gains.end() :]
    elif stopped := re.match(r"can't regain hit points(?=$|,| and )", text):
        effect.more["grants"], text = ["no_healing"], text[stopped.end() :]
    if takes := re.match(rf"(?:{AND.pattern})?takes (.{{1,60}}) at the start of each of its turns$", text):
        amount, text = opening_damage(takes[1])
        if amount and not text:
            effect.more["each_turn"] = amount
    effect.whole &= not text
