"""A Daggerheart adversary's features: those that many share, what it resists, and its actions."""

import re

from combat.rules.abilities.record import MAX_TEXT
from combat.rules.errors import RulesError
from combat.rules.fields import DiceField

from .. import daggerheart, values
from ..drafts import AttackDraft, Draft
from .adversary_actions import LONGEST, action

SUFFIX = re.compile(r" ?(?:[-–—] ?|\()(passive|action|reaction)\b\)?(.*)$", re.I)
FIGURE = re.compile(rf"(minion|relentless) ?\(([1-9]\d?)\)|horde ?\(({values.DICE}|\d\d?)\)", re.I)
ON_A_HIT = r"when(?:ever)? [\w' -]{1,60} makes? a successful attack"
TICKED = {
    "momentum": re.compile(rf"{ON_A_HIT} against a pc, (?:you )?gain (?:a|1) fear\.?"),
    "terrifying": re.compile(
        rf"{ON_A_HIT}, all pcs within [a-z ]{{3,10}} range (?:must )?lose (?:a|1) hope and you gain (?:a|1) fear\.?"
    ),
}
DIRECT = re.compile(r"(?:the )?[\w' -]{1,40} attacks deal direct damage\.")
MOST_SPOTLIGHTS = 20


def interpret(draft: Draft) -> None:
    left, all_direct = [], False
    for section, printed_name, text in draft.passages:
        if section != "Features":
            continue
        suffix = SUFFIX.search(printed_name[:200])
        name = printed_name[: suffix.start()] if suffix else printed_name
        kind, words = (suffix[1] + suffix[2]).lower() if suffix else "", text[: LONGEST + 1].lower().replace("’", "'")
        if kind == "passive" and (direct := DIRECT.match(words)) and not daggerheart.CONDITIONAL.search(direct[0]):
            all_direct = True
            _always(draft, name, text)
        elif kind.startswith("passive") and _resists(draft, words):
            _always(draft, name, text)
        elif not (_on_sheet(draft, name, words) or _as_ability(draft, name, kind, text)):
            left.append(name)
    for each in (*draft.attacks, *draft.abilities) if all_direct else ():
        if each.stats.get("resolution", "attack") == "attack" and "when" not in each.stats:
            each.stats["traits"] = ["direct"]
    if left:
        draft.notes.append(f"Left to the GM: {', '.join(left)}.")


def _on_sheet(draft: Draft, name: str, words: str) -> bool:
    """Whether the sheet now holds all that it says."""
    if draft.role == "npc" and (found := FIGURE.fullmatch(name)):
        key = (found[1] or "horde").lower()
        if key == "relentless" and int(found[2]) > MOST_SPOTLIGHTS:
            return False
        if key == "horde" and not _is_rollable(found[3]):
            return False
        draft.sheet[key] = int(found[2]) if found[1] else found[3].lower()
        return True
    if draft.role == "npc" and (usual := TICKED.get(name.lower())) and (not words or usual.fullmatch(words)):
        draft.sheet[name.lower()] = True
        return True
    return False


def _always(draft: Draft, name: str, text: str) -> None:
    """The sheet or the attacks hold what it does. Its row tells the GM's screen that it runs."""
    if draft.role == "npc":
        draft.abilities.append(AttackDraft(name, {"when": "always", "text": text[:MAX_TEXT]}))


def _resists(draft: Draft, words: str) -> bool:
    """Puts what it always resists on the sheet. Returns whether that is all that it says."""
    wards = daggerheart.wards(draft.name, words)
    for key, damage_type in wards:
        draft.sheet[key] = [*draft.sheet.get(key, ()), damage_type]
    return bool(wards) and not re.search(r"\. \w|damage,? (?:and|but) (?!\w+ damage)", words)


def _is_rollable(dice: str) -> bool:
    try:
        DiceField("").read(dice.lower())
    except RulesError:
        return False
    return True


def _as_ability(draft: Draft, name: str, kind: str, text: str) -> bool:
    if kind != "action" or draft.role != "npc":
        return False
    stats = action(text, draft.attacks[0].stats if draft.attacks else {})
    if stats:
        draft.abilities.append(AttackDraft(name, stats | {"text": text}))
    return bool(stats)
