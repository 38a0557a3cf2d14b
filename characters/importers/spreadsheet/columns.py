"""What a spreadsheet's headings mean, in each ruleset."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache

from combat.rules.fields import quoted, unknown
from combat.rules.ruleset import Ruleset

from .. import daggerheart, fifth
from ..drafts import MAX_ATTACKS, Unreadable
from ..other_formats import WHAT_IS_READ
from ..saves import SHORT
from . import contents

REQUIRED = ("name", "defense", "max_hp")
IGNORED = "ignore"
# Where two headings mean the same, the one listed earlier here is used.
SYNONYMS = {
    "name": "name, character name, creature name, monster name, adversary name, npc name, enemy name, monster, "
    "creature, character, adversary, enemy, npc, foe, combatant, char name, char, pc name, hero name, pc, hero, "
    "heroes, adventurer, party member, member, adversaries, enemies, who, player, player name",
    "role": "role, side, pc or npc, pc npc, team, faction, allegiance",
    "max_hp": "max hp, hp max, maximum hp, max hit points, hit points max, hit point maximum, maximum hit points, hp, "
    "hit points, average hp, avg hp, hp avg, hp average, total hp, base hp, max health, health, hp dice, hit dice",
    "level": "level, lvl, lv, character level",
    "proficiency_bonus": "proficiency bonus, pb, prof bonus, proficiency, prof",
    "resistant": "resistant, resistances, damage resistances, resistance, damage resistance, resists, resist",
    "immune": "immune, damage immunities, immunities, immunity, damage immunity",
    "vulnerable": "vulnerable, vulnerabilities, damage vulnerabilities, vulnerability, weaknesses",
    "saves": "saves, saving throws, sav throws, save proficiencies",
    "save_bonus": "save bonus, saves bonus, saving throw bonus",
    "experiences": "experiences, experience",
    "stress": "stress, max stress",
    "major": "major, threshold major",
    "severe": "severe, threshold severe",
}
D20_SYNONYMS = {
    "defense": "defense, ac, armor class, armour class, defence, base ac, armor, armour",
    "challenge": "cr, challenge rating, challenge, challenge xp",
}
DUALITY_SYNONYMS = {
    "defense": "defense, difficulty, evasion, defence, diff, dc",
    "thresholds": "thresholds, damage thresholds, threshold",
    "challenge": "tier",
}
ATTACK_SYNONYMS = {
    "name": "name, weapon, weapons, main weapon, primary weapon, weapon name, attack name, action name, "
    "attack, standard attack, action",
    "attack_bonus": "to hit, attack bonus, atk, hit, hit bonus, to hit bonus, attack mod, attack modifier, atk bonus, "
    "atk mod, bonus, modifier, hit mod, attack roll, ab",
    "damage": "damage, dmg, damage dice, damage roll, dice, dmg dice, damage die",
    "damage_bonus": "damage bonus, dmg bonus, damage mod, damage modifier, dmg mod",
    "damage_type": "damage type, dmg type",
    "type": "type",
    "two_handed_damage": "versatile, versatile damage, two handed",
    "range": "range",
}
# Alone, these are as likely to be about the creature as about its attack.
NEEDS_ATTACK = ("name", "type", "kind", "bonus", "modifier", "dice", "traits", "features", "properties", "area", "save")
LABELS = {
    "name": "Name",
    "role": "Role: pc or npc",
    "challenge": "Challenge rating or tier",
    "thresholds": "Thresholds, as in 8/15",
    "actions": "Actions, as a stat block words them",
    "attack_bonus": "To hit",
    "damage_bonus": "Damage bonus",
    "damage_type": "Damage type",
}


class Unmapped(Unreadable):
    """The GM must say which column holds something."""


def squeezed(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.lower())


@cache
def _creature_words(ruleset: Ruleset) -> dict[str, str]:
    fields = ruleset.sheet.fields
    listed = {key: words for key, words in SYNONYMS.items() if key in fields or key in ("name", "role")}
    listed |= DUALITY_SYNONYMS if ruleset.key == daggerheart.KEY else D20_SYNONYMS
    found = {squeezed(word): key for key, words in listed.items() for word in words.split(",")}
    for name, rule in fields.items():
        # A column headed Type may hold anything, so it goes by its contents.
        found |= {word: name for word in map(squeezed, (name, rule.label)) if word not in found and word != "type"}
    for short, name in [*SHORT.items(), ("kno", "knowledge"), ("agi", "agility")]:
        if (own := fifth.translated(name, ruleset)) in fields:
            words = (stem + ending for ending in ("", "score", "mod", "modifier") for stem in (short, name))
            found |= {word: own for word in words if word not in found}
        if (save := f"{name}_save") in fields:
            endings = ("save", "saves", "savingthrow", "savebonus", "savemod", "sv", "st")
            found |= {stem + ending: save for stem in (short, name) for ending in endings}
            found |= {f"save{stem}": save for stem in (short, name)}
    found |= {f"{word}s": "name" for word, key in found.items() if key == "name"}
    if ruleset.key != daggerheart.KEY:
        found |= {"actions": "actions", "attacks": "actions"}
    return found


@cache
def _attack_words(ruleset: Ruleset) -> dict[str, str]:
    fields = ruleset.weapon.fields
    listed = {key: words for key, words in ATTACK_SYNONYMS.items() if key != "two_handed_damage" or key in fields}
    found = {squeezed(word): key for key, words in listed.items() for word in words.split(",")}
    # An ability's fields have everyday names, such as Cost and Plus, which in a spreadsheet mean something else.
    own = {name: rule for name, rule in fields.items() if not rule.group}
    return {squeezed(word): name for name, rule in own.items() for word in (name, rule.label)} | found


@lru_cache(maxsize=4096)
def meaning(heading: str, ruleset: Ruleset) -> tuple[str, int]:
    """A target such as "max_hp" or "attack2.damage", and its rank among synonyms. Empty if unknown."""
    creature, attack = _creature_words(ruleset), _attack_words(ruleset)
    for words in (heading, re.sub(r"\([^()]*\)|\[[^\[\]]*\]", "", heading)):
        word = squeezed(words)
        if word in creature:
            # A plural ranks with its singular, so that Characters comes before Player.
            singular = word.removesuffix("s")
            return creature[word], list(creature).index(singular if creature.get(singular) == "name" else word)
        if feature := re.fullmatch(r"feat(?:ure)?(\d\d?)(name|text)", word):
            return (f"feature{feature[1]}.{feature[2]}" if ruleset.key == daggerheart.KEY else ""), 0
        numbers = re.findall(r"\d+", word)
        number, word = numbers[0] if len(numbers) == 1 else "1", re.sub(r"\d", "", word)
        rest = re.sub("^(?:attack|weapon|atk|action)", "", word)
        key = attack.get(word) if word not in NEEDS_ATTACK else None
        if (key := key or (attack.get(rest) if rest != word else None)) and len(numbers) < 2 and len(number) < 3:
            return f"attack{max(1, int(number))}.{key}", 0
    return "", 0


def targets(ruleset: Ruleset, attacks: int = MAX_ATTACKS) -> dict[str, str]:
    """All that a column can be mapped to, with labels."""
    keys = dict.fromkeys([*REQUIRED, *_creature_words(ruleset).values()])
    found = {key: LABELS.get(key) or ruleset.sheet.fields[key].label for key in keys}
    fields = ruleset.weapon.fields
    parts = dict.fromkeys(["name", "attack_bonus", "damage", "damage_type", *_attack_words(ruleset).values()])
    labels = {key: LABELS.get(key) or (fields[key].label if key in fields else key.capitalize()) for key in parts}
    return found | {f"attack{n}.{key}": f"Attack {n}: {labels[key]}" for n in range(1, attacks + 1) for key in parts}


def score(row: Sequence[str], ruleset: Ruleset) -> tuple[int, int]:
    """How much a row looks like headings: the required ones that it has, then all that it has."""
    found = {meaning(cell, ruleset)[0] for cell in row if 0 < len(cell) < 50} - {""}
    return len(found & set(REQUIRED)), len(found)


def match(
    headings: Sequence[str], ruleset: Ruleset, chosen: Mapping[str, str], rows: Sequence[tuple[int, list[str]]] = ()
) -> list[str]:
    """Each column's target, or "". `chosen` is the GM's word, by heading or by "#" and a column's number."""
    found, known = [""] * len(headings), targets(ruleset)
    settled = set()
    for heading, target in chosen.items():
        places = [at for at, each in enumerate(headings) if heading == f"#{at + 1}" or each.lower() == heading.lower()]
        target = target if target in (*known, IGNORED) else meaning(target, ruleset)[0] or target
        if not places:
            raise unknown("column", heading, headings)
        if target not in (*known, IGNORED) and not target.startswith("feature"):
            raise unknown("meaning", target, targets(ruleset, 1))
        if target in found:
            raise Unmapped(f"Two columns are mapped to {known.get(target, target)}. Choose one.")
        found[places[0]] = "" if target == IGNORED else target
        settled.add(places[0])
    meanings = [meaning(each[:50], ruleset) for each in headings]
    for at, target in contents.corrections(headings, [target for target, _ in meanings], rows).items():
        meanings[at] = (target, 0)
    for _, at in sorted((rank, at) for at, (_, rank) in enumerate(meanings) if at not in settled):
        target = meanings[at][0]
        if target and target in found and squeezed(headings[found.index(target)]) == squeezed(headings[at]):
            target = _repeated(target, found, settled)
        found[at] = "" if target in found else target
    return found


def _repeated(target: str, found: list[str], settled: set[int]) -> str:
    """A second "Damage" is the next attack's. A second "HP" could be anything."""
    if target.startswith("attack"):
        later = (f"attack{n}.{target.partition('.')[2]}" for n in range(1, MAX_ATTACKS + 1))
        return next((each for each in later if each not in found), "")
    return "" if found.index(target) in settled else f"?{target}"


def check(headings: Sequence[str], found: Sequence[str], ruleset: Ruleset) -> None:
    if twice := [heading for heading, target in zip(headings, found, strict=True) if target.startswith("?")]:
        raise Unmapped(f"Two columns are headed {quoted(twice[0])}. Say which one to use.")
    if missing := [targets(ruleset, 0)[key] for key in REQUIRED if key not in found]:
        listed = ", ".join(quoted(heading) for heading in headings[:20] if heading)
        # With no heading known, it may be some other format that happens to split evenly.
        advice = "" if any(found) else f" {WHAT_IS_READ}"
        raise Unmapped(f"No column was recognised as: {', '.join(missing)}. The headings are {listed}.{advice}")
