"""Reads an adversary's action that attacks or forces a reaction roll. One with any rule left over stays text."""

import re
from typing import Any, TypeAlias

from combat.rules.errors import RulesError

from .. import daggerheart
from ..values import DICE

Stats: TypeAlias = dict[str, Any]

LONGEST = 1_000
"""No longer text is read, which bounds the time that any pattern can take."""
COUNTS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
COUNT = rf"(?:{'|'.join(COUNTS)}|[1-9])"
RANGE = rf"(?:{daggerheart.RANGES})"
TRAIT = "agility|strength|finesse|instinct|presence|knowledge"
HURT = rf"(?:{DICE}|\d{{1,3}}) (?:direct )?(?:physical|magic) damage"
CONDITIONS = r"(?:restrained|vulnerable)(?: and (?:restrained|vulnerable))?"

COST = re.compile(rf"(?:mark (?P<stress>{COUNT}) stress|spend (?P<fear>{COUNT}) fear)(?: to| and|[.:,]) ")
ATTACK = re.compile(r"\bmake (?:an|a (?P<standard>standard)) attack(?: roll)?(?P<whom> [^.]*)?(?:\. ?|$)")
SHARED = re.compile(
    rf"\bmakes? (?:one|a single|a) shared attack roll\. on a success, they deal (?P<hurt>{HURT}) each\."
    r"(?: combine (?:this|the) damage\.?)?$"
)
REACTION = re.compile(
    rf"\b(?:must|to) (?:make|succeed on) an? (?P<trait>{TRAIT}) reaction roll(?: \((?P<dc>[1-9]\d?)\))?"
    r"(?:(?P<otherwise> or )|(?: to see if [a-z ]{1,40})?\. )"
)
A_RULE = re.compile(
    r"\d|\b(?:stress|fear|hope|hp|hit points?|armor|damage|(?:dis)?advantage|countdown|tokens?|spotlight\w*|roll\w*"
    r"|attacks?|if|when|whenever|while|until|unless|once|twice|instead|difficulty|evasion|bonus|penalty|summons?"
    r"|restrain\w*|hidden|becomes?|clears?|again|each|per|times)\b"
)
SEVERAL = re.compile(r"\b(?:all|targets|creatures|pcs)\b")
SO_MANY = re.compile(rf"\b(?:up to|against) (?P<count>{COUNT}) (?:targets|creatures|pcs)\b")
ONE = re.compile(r"\b(?:an?|the|one) (?:vulnerable )?(?:target|creature|pc)\b")

ON_A_HIT = re.compile(r"on a (?:success|hit), |(?:targets|pcs) (?:the [\w' -]{1,40}|it|they) succeeds? against ")
PAID_ON_A_HIT = re.compile(r"on a success, (?:mark a (?P<stress>stress)|spend a (?P<fear>fear)) to (?=deal|pull|move)")
ON_A_FAILURE = re.compile(r"on a failure, |(?:targets|those|pcs) who fail ")
HALF = re.compile(
    r" (?:(?:targets|those|pcs) who succeed|on a success, (?:they|the target)) takes? half damage"
    r"(?: and aren't (?:moved|knocked back))?\.?$"
)
BREAKS_FREE = re.compile(
    r" (?:a|the) target can break free, (?:ending|clearing) both conditions, with a successful [a-z ]{1,30} roll\.?$"
)
CLAUSE = re.compile(
    r"(?:the target |they )?(?:must )?(?:"
    rf"(?:deals?|dealing|takes?) (?P<hurt>{HURT})(?: from the [a-z]{{1,20}})?"
    rf"|marks? (?P<stress>{COUNT}) stress"
    rf"|loses? (?P<hope>{COUNT}) hope"
    rf"|(?:(?:is|are|be|becomes?|make them|takes no damage but is) |making them )?(?:temporarily )?"
    rf"(?P<conditions>{CONDITIONS}|restrain(?= them))(?: them| by [a-z]{{1,20}})?(?: until (?P<until>[^.,]{{1,90}}))?"
    rf"|(?:is|are|be) (?:knocked (?:back to {RANGE} range(?: of where they were)?|over)|thrown out of the area)"
    rf"|(?:pull them|move) into melee range(?: of the target)?|knocking the target back to {RANGE} range"
    r")(?:,? and |, |\.?$)"
)
ENDS = {"their next rest": "short", "the scene ends": "fight", "the end of the scene": "fight"}
A_FURTHER_RULE = re.compile(r"\b(?:and|but|must|takes? \d|marks?|loses?|gains?)\b")
"""Among the words after "until"."""


def action(text: str, standard: Stats) -> Stats | None:
    """`standard` is the adversary's standard attack, which gives the modifier."""
    if len(text) > LONGEST:
        return None
    words = " ".join(text.lower().replace("’", "'").split())
    cost: Stats = {}
    if found := COST.match(words):
        cost = {"spends": "Stress" if found["stress"] else "Fear", "cost": _count(found["stress"] or found["fear"])}
        words = "to " + words[found.end() :]
    try:
        stats = _group_attack(words, standard) or _attack(words, standard) or _reaction_roll(words)
    except RulesError:
        return None
    return None if not stats or (cost and "hit_costs" in stats) else stats | cost


def _count(word: str) -> int:
    return COUNTS.get(word) or int(word)


def _group_attack(words: str, standard: Stats) -> Stats | None:
    found = SHARED.search(words)
    if not found or "attack_bonus" not in standard or A_RULE.search(words[: found.start()].replace("spotlight", "")):
        return None
    return {"attack_bonus": standard["attack_bonus"], "group_attack": True, **daggerheart.damage(found["hurt"], [])}


def _attack(words: str, standard: Stats) -> Stats | None:
    found = ATTACK.search(words)
    if not found or "attack_bonus" not in standard:
        return None
    before, aimed, rest = words[: found.start()], found["whom"] or "", words[found.end() :]
    # Somebody else's attack is not this one's to roll.
    if A_RULE.search(before + aimed.removesuffix(" when they move")) or re.search(
        r"\b(?:all(?:y|ies)|must|can|they)\b", before
    ):
        return None
    price: Stats = {}
    if paid := PAID_ON_A_HIT.match(rest):
        price, rest = {"hit_costs": paid["stress"] or paid["fear"]}, f"on a success, the target {rest[paid.end() :]}"
    # A bare "mark a Stress" is said to the GM, of the adversary's own.
    if re.match(r"on a \w+, (?:deal [^.]*?(?:,| and) )?(?:mark|take|lose) ", rest):
        return None
    hit = ON_A_HIT.match(rest)
    outcome = _outcome(rest[hit.end() :]) if hit else None if rest else {}
    whom = _whom(aimed)
    if outcome is None or whom is None:
        return None
    stats = {"kind": standard.get("kind", "melee"), "attack_bonus": standard["attack_bonus"], **whom, **price}
    if "damage" in outcome or "takes no damage" in rest:
        return stats | outcome
    if found["standard"] or not outcome:
        own = {name: standard[name] for name in ("damage", "traits") if name in standard}
        return stats | own | {"standard": True} | outcome
    # It does not say whether its usual damage comes too.
    return None


def _reaction_roll(words: str) -> Stats | None:
    found = REACTION.search(words)
    if not found or A_RULE.search(before := words[: found.start()]):
        return None
    rest = words[found.end() :]
    if not found["otherwise"]:
        if not (failure := ON_A_FAILURE.match(rest)):
            return None
        rest = rest[failure.end() :]
    half = HALF.search(rest)
    outcome, whom = _outcome(rest[: half.start()] if half else rest), _whom(before)
    if not outcome or whom is None or (half and "damage" not in outcome):
        return None
    return outcome | {
        "resolution": "save_half" if half else "save_none",
        "save": f"{found['trait']}_reaction",
        "save_dc": found["dc"] or "",
        "targets": whom.get("targets", 0),
    }


def _whom(words: str) -> Stats | None:
    if found := SO_MANY.search(words):
        return {"targets": _count(found["count"])}
    if re.search(r"\bup to \w+ (?:targets|creatures|pcs)\b", words):
        return None
    if SEVERAL.search(words) and not ONE.search(words):
        return {"area": True}
    return {"targets": 1} if ONE.search(words) and not re.search(r"\ball\b", words) else None


def _outcome(words: str) -> Stats | None:
    """What befalls a target. None unless every clause is understood."""
    words, at, stats = BREAKS_FREE.sub("", words), 0, Stats()
    while at < len(words):
        found = CLAUSE.match(words, at)
        more = _clause(found) if found else None
        if not found or more is None or more.keys() & stats.keys():
            return None
        stats, at = stats | more, found.end()
    return stats


def _clause(found: re.Match[str]) -> Stats | None:
    if found["hurt"]:
        return daggerheart.damage(found["hurt"], [])
    if found["stress"]:
        return {"changes": "Stress", "change": _count(found["stress"])}
    if found["hope"]:
        return {"changes": "Hope", "change": -_count(found["hope"])}
    if not found["conditions"]:
        return {}
    conditions = [each for each in ("restrained", "vulnerable") if each.removesuffix("ed") in found["conditions"]]
    until = found["until"] or ""
    if until in ENDS:
        return {"conditions": conditions, "ends": ENDS[until]}
    return None if A_FURTHER_RULE.search(until) else {"inflicts": conditions}
