"""A stat block's spell lists, matched to the catalogue, and cast at the block's own figures."""

import re
from typing import Any

from combat.rules.abilities.owned import key_of
from combat.rules.shared.d20 import bonus_by_level
from combat.rules.shared.fifth_sheets import ABILITIES

from .monster import Feature, Monster

HEADING = re.compile(
    r"\b(?:(?P<will>cantrips?(?: ?\([^()]{1,20}\))?|at[- ]will)|(?P<daily>[1-9]) ?/ ?day(?: each)?"
    r"|(?:[1-9][a-z]{2} ?[-–] ?)?(?P<level>[1-9])[a-z]{2}[- ]level ?\((?P<slots>\d)[^()]{0,20} slots?\)) ?:",
    re.I,
)
CASTS = re.compile(
    r"(?:can (?:innately )?cast|casts) (?:the )?([\w' /]{3,40}?)(?: spell)?(?:\.|,? (?:using|requiring|on itself)| \()",
    re.I,
)
DC = re.compile(r"spell save dc ?(\d\d?)", re.I)
BONUS = re.compile(r"([-+]\d\d?) to hit with spell", re.I)
ABILITY = re.compile(rf"ability is ({'|'.join(ABILITIES)})|using ({'|'.join(ABILITIES)}) as", re.I)
CASTER_LEVEL = re.compile(r"\b(\d\d?)[a-z]{2}[- ]level spellcaster", re.I)


def read(monster: Monster, feature: Feature) -> bool:
    """Whether it is about spells, and any of it runs."""
    text = feature.text
    headings = list(HEADING.finditer(text))
    if not re.search(r"spell ?casting|spellcaster", f"{feature.name} {text}", re.I):
        return False
    if not headings:
        found = CASTS.search(text)
        if not (found and (name := _in_catalogue(monster, found[1]))):
            return False
        _give_figures(monster, text)
        return _innate(monster, name, "", feature.limit, text)
    _give_figures(monster, text)
    slots, missing = [0] * 9, []
    for heading, end in zip(headings, [*(each.start() for each in headings[1:]), len(text)], strict=True):
        if heading["level"]:
            slots[int(heading["level"]) - 1] = int(heading["slots"])
        listed = _listed(text[heading.end() : end])
        limit = {"uses": int(heading["daily"])} if heading["daily"] else {}
        for words, aside in listed:
            name = _in_catalogue(monster, words)
            if name and (heading["level"] or heading[0].lower().startswith("cantrip")):
                monster.list_ability(name)
            elif not (name and _innate(monster, name, aside, limit, text)):
                missing.append(words)
    if any(slots):
        monster.give(slots=slots[: max(level for level, count in enumerate(slots, 1) if count)])
    if missing:
        monster.draft.notes.append(f"{feature.name}: these spells stay text: {', '.join(missing)}.")
    return True


def _listed(text: str) -> list[tuple[str, str]]:
    """Each name, with what follows it in brackets. A footnote may follow the last."""
    text = re.split(r"\. |[ *]+(?=The [a-z]+ casts)", text)[0]
    items = re.findall(r"([^,()]+)(?:\(([^()]*)\)?)?", text)
    return [(name, aside.lower()) for words, aside in items if (name := words.strip(" .*-•†"))]


def _in_catalogue(monster: Monster, words: str) -> str:
    """The SRD leaves out the wizard in such as Melf's Acid Arrow."""
    names = {key_of(name): name for name in monster.ruleset.catalogue}
    unowned = {key_of(name.partition("'s ")[2]): name for name in monster.ruleset.catalogue if "'s " in name}
    key, short = key_of(words), key_of(words.replace("’", "'").partition("'s ")[2])
    return names.get(key) or names.get(short) or unowned.get(key, "")


def _give_figures(monster: Monster, text: str) -> None:
    """The sheet holds those of its list with slots, or else of its first."""
    sheet, level = monster.draft.sheet, CASTER_LEVEL.search(text)
    if level and int(level[1]) != sheet.get("level"):
        # Cantrips grow with the caster's level, and its proficiency still goes by its challenge.
        bonus = sheet.get("proficiency_bonus") or bonus_by_level(sheet.get("level", 1))
        monster.give(proficiency_bonus=bonus, level=int(level[1]))
    found = {"spell_dc": DC.search(text), "spell_attack": BONUS.search(text), "casting_ability": ABILITY.search(text)}
    for name, match in found.items():
        if match and (level or not sheet.get(name)):
            monster.give(**{name: match[match.lastindex or 0].lower()})


def _innate(monster: Monster, name: str, aside: str, limit: dict[str, Any], text: str) -> bool:
    """The catalogue's record, with uses where it had a slot."""
    ruleset = monster.ruleset
    spell = ruleset.ability(name, ruleset.sheet()).stats
    stats = spell.as_json() | limit | {"level": 0, "higher_damage": "", "higher_targets": 0}
    if version := re.fullmatch(r"level (\d) version|(?:cast )?(?:at|as an?) (\d)[a-z]{2}[- ]level(?: spell)?", aside):
        steps = spell.steps_above(int(version[1] or version[2]))
        if spell.higher_damage and not spell.damage:
            return False
        if spell.higher_damage:
            # Dice with no type take the next one written.
            stats["damage"] = "+".join([*[str(spell.higher_damage)] * steps, str(spell.damage)])
        if more := spell.higher_targets * steps:
            stats |= {"rolls": spell.rolls + more} if spell.rolls > 1 else {"targets": (spell.targets or 1) + more}
    elif aside == "self only" and spell.helps:
        stats["whom"] = "self"
    elif aside:
        return False
    if (dc := DC.search(text)) and (spell.save or spell.then_save):
        stats["save_dc"] = int(dc[1])
    if (bonus := BONUS.search(text)) and spell.rolls_to_hit:
        stats["attack_bonus"] = str(int(bonus[1]))
    return monster.add(name, stats, spell.text)
