"""The traits and reactions that can be run. Each is known by what it says, whatever it is called."""

import re
from collections.abc import Callable
from typing import Any

from ..damage_types import DAMAGE_TYPES
from ..prose import opening_damage
from . import effects
from .monster import Feature, Monster

Stats = dict[str, Any]
Reader = Callable[[Monster, Feature, str], Stats | None]

WHO = r"[\w' -]{1,40}?"
CHARGE = re.compile(
    rf"if {WHO} (?:moves|flies|swims|is flying and dives) at least \d+ f[^,]{{1,140}}, "
    rf"(?:the attack deals|{effects.TARGET} takes|(?={effects.TARGET} must))"
)
EXTRA = re.compile(
    rf"(?:once per turn, {WHO} (?:can deal|deals)|{WHO} deals|if {WHO} surprises [^,]{{1,100}}, the target takes)"
    r" an extra (\d+ \([^()]{1,20}\)(?: [a-z]+)? damage)(?: from the attack| (?:when|to a creature it hits)\b.*)"
)


def read(monster: Monster, feature: Feature) -> bool:
    """Whether anything of it runs."""
    text = ". ".join(effects.sentences(feature.text))
    if re.match(rf"{WHO} weapon attacks are magical(?:$|\.| and deal .*included)", text):
        monster.give(magic_weapons=True)
        monster.partly += [feature.name] if ". " in text and "included" not in text else []
        return "magic_weapons" in monster.draft.sheet
    stats = next(filter(None, (reader(monster, feature, text) for reader in READERS)), None)
    if not stats or not monster.add(feature.name, feature.limit | stats, feature.text):
        return False
    monster.forget(f"{feature.name}: its limit is not tracked")
    return True


def _magic_resistance(monster: Monster, feature: Feature, text: str) -> Stats | None:
    if re.fullmatch(
        rf"{WHO} has advantage on saving throws against spells(?: and (?:other )?magic(?:al)? effects)?", text
    ):
        return {"when": "always", "grants": ["advantage_against_spells"]}
    return None


def _evasion(monster: Monster, feature: Feature, text: str) -> Stats | None:
    if re.match(
        rf"if {WHO} is subjected to an effect that allows .{{1,20}} dexterity sav.*instead takes no damage", text
    ):
        return {"when": "always", "grants": ["evasion"], "only_rolls": ["dexterity_save"]}
    return None


def _legendary_resistance(monster: Monster, feature: Feature, text: str) -> Stats | None:
    if feature.limit and re.fullmatch(rf"if {WHO} fails a saving throw, \w+ can choose to succeed instead", text):
        return {"when": "after_failed_save", "grants": ["succeeds"]}
    return None


def _regeneration(monster: Monster, feature: Feature, text: str) -> Stats | None:
    found = re.match(
        rf"(?:the )?(?!if |while |when ){WHO} regains (\d+) hit points at the start of (?:\w+ turn|each of \w+ turns)"
        r"( if \w+ has at least 1 hit\.? point( and isn't in [a-z ]{1,40})?)?(?:$|\.)",
        text,
    )
    if not found:
        return None
    stopped = re.search(r"\. if [^.]{1,40} takes ([^.]{1,100}), this trait (?:doesn't|does not) function", text)
    types = [word for word in re.findall("[a-z]+", stopped[1]) if word in DAMAGE_TYPES] if stopped else []
    known = ("this trait doesn't function", "this trait does not function", "dies only if")
    if not all(any(words in line for words in known) for line in effects.sentences(text)[1:]):
        return None
    if found[3] or (not types and "function" in text):
        monster.partly.append(feature.name)
    while_down = not found[2] and "dies only if" in text
    stats = {"when": "turn_start", "whom": "self", "does": "healing", "damage": found[1]}
    return stats | ({"stopped_by": types} if types else {}) | ({"while_down": True} if while_down else {})


def _undead_fortitude(monster: Monster, feature: Feature, text: str) -> Stats | None:
    found = re.match(
        rf"if damage reduces {WHO} to 0 hit points, it (?:must make|makes) a constitution saving throw "
        r"(?:with a dc of |\(dc )(\d\d?) ?(?:\+|plus) ?the damage taken\)?,? unless the damage is ([a-z ,]{0,40})"
        r"from a critical hit\. on a success",
        text,
    )
    if not found:
        return None
    types = [word for word in re.findall("[a-z]+", found[2]) if word in DAMAGE_TYPES]
    stats = {"when": "at_zero", "whom": "self", "then_save": "constitution_save", "then_dc": int(found[1])}
    return stats | {"stopped_by": types}


def _advantage(monster: Monster, feature: Feature, text: str) -> Stats | None:
    """Pack Tactics, Blood Frenzy and their like: the GM says when."""
    found = re.match(r"[^.]{0,80}?\bhas advantage on (?:an )?(melee )?attack rolls? against [^.]+$", text)
    if not found or not monster.is_named(re.split("[,;] ", text.partition(" has advantage")[0])[-1]):
        return None
    return {"when": "option", "grants": ["advantage_attacks"], **({"only_with": "melee_weapon"} if found[1] else {})}


def _reckless(monster: Monster, feature: Feature, text: str) -> Stats | None:
    if not re.match(
        rf"at the start of its turn, {WHO} can gain advantage on all melee weapon attack.*against it", text
    ):
        return None
    grants = ["advantage_attacks", "advantage_against"]
    return {"whom": "self", "only_with": "melee_weapon", "grants": grants, "ends": "my_turn_start"}


def _charge(monster: Monster, feature: Feature, text: str) -> Stats | None:
    if not (found := CHARGE.match(text)):
        return None
    rest = text[found.end() :].strip()
    extra, rest = opening_damage(rest.removeprefix("an extra ").replace(" damage to the target", " damage", 1))
    effect = effects.on_hit(rest)
    if not extra and not effect.save:
        return None
    stats = {"when": "option", "only_with": "melee_weapon", "damage": extra, "per": "turn", **monster.after_hit(effect)}
    weapon = re.search(r" with (?:an?|its) ([a-z]{1,20}?)s?\b", found[0])
    names = [each.name for each in monster.draft.attacks if weapon and each.name.lower().startswith(weapon[1])]
    stats |= {"only_for": names[0].partition(" (")[0]} if names else {}
    if not effect.whole:
        monster.partly.append(feature.name)
    return stats


def _extra_damage(monster: Monster, feature: Feature, text: str) -> Stats | None:
    if not (found := EXTRA.fullmatch(text)) or "included" in text or not (extra := opening_damage(found[1])[0]):
        return None
    once = {"per": "turn"} if text.startswith("once per turn") else {}
    return {"when": "option", "only_with": "weapon", "damage": extra, **once}


def _parry(monster: Monster, feature: Feature, text: str) -> Stats | None:
    found = re.match(rf"{WHO} adds (\d\d?) to \w+ ac against one (melee )?attack that would hit", text) or re.match(
        rf"trigger: {WHO} is hit by a melee attack roll[^.]*\. response: {WHO} adds (\d\d?) to \w+ ac against that",
        text,
    )
    if not found:
        return None
    melee = {"only_with": "melee_weapon"} if "melee" in found[0] else {}
    return {"when": "when_hit", "whom": "self", "reaction": True, "to_defense": int(found[1]), **melee}


READERS: tuple[Reader, ...] = (
    *(_magic_resistance, _evasion, _legendary_resistance, _regeneration, _undead_fortitude),
    *(_advantage, _reckless, _charge, _extra_damage, _parry),
)
