"""The monsters of a Fight Club 5e or Game Master 5e compendium."""

import re
from xml.etree.ElementTree import Element

from combat.rules.ruleset import Ruleset

from .. import fifth, values
from ..drafts import Reading, Section
from ..saves import SHORT
from .block import Block, limited, listed, recharge, type_line
from .markup import bare

LINES = {
    "speed": "Speed",
    "save": "Saving Throws",
    "skill": "Skills",
    "vulnerable": "Damage Vulnerabilities",
    "resist": "Damage Resistances",
    "immune": "Damage Immunities",
    "conditionimmune": "Condition Immunities",
    "senses": "Senses",
    "languages": "Languages",
    "cr": "Challenge",
    "description": "Description",
}
SECTIONS: dict[str, Section] = {
    "trait": "Traits",
    "action": "Actions",
    "bonus": "Bonus actions",
    "reaction": "Reactions",
    "legendary": "Legendary actions",
}
RESTS = {"SHORT": "Recharges after a Short or Long Rest", "LONG": "Recharges after a Long Rest"}
BONUS_ACTION = re.compile(r" ?\(bonus action\)", re.I)
ASIDE = re.compile("lair actions?|regional effects?|mythic actions?", re.I)


def read(monsters: list[Element], ruleset: Ruleset) -> Reading:
    fifth.check_takes_fifth(ruleset)
    reading = Reading("Fight Club XML", remarks=fifth.mapping(ruleset))
    for number, monster in enumerate(monsters, 1):
        name = _text(monster, "name")
        with reading.record(f"Monster {number}" + (f" ({name[:60]})" if name else "")):
            reading.drafts.append(_block(monster).drafted(ruleset))
    return reading


def _text(parent: Element, tag: str, between: str = ", ") -> str:
    return listed((bare("".join(each.itertext())) for each in parent.findall(tag)), between)


def _block(monster: Element) -> Block:
    size, kind, alignment = (_text(monster, tag) for tag in ("size", "type", "alignment"))
    details = {"Type": type_line(size, kind, "", alignment)}
    details |= {label: _text(monster, tag) for tag, label in LINES.items()}
    if (passive := _text(monster, "passive")) and "passive" not in details["Senses"].lower():
        details["Senses"] = listed([details["Senses"], f"passive Perception {passive}"])
    scores = [_text(monster, short) for short in SHORT]
    block = Block(_text(monster, "name"), _text(monster, "ac"), _text(monster, "hp"), scores, details)
    for tag, section in SECTIONS.items():
        _add_section(block, section, monster.findall(tag))
    mythic = [(_text(each, "name"), _text(each, "text", " ")) for each in monster.findall("mythic")]
    if mythic:
        block.add_aside("Mythic Actions", mythic)
    if not any("spellcasting" in each.name.lower() for each in block.passages):
        details |= {"Spells": _text(monster, "spells"), "Spell Slots": _text(monster, "slots")}
    return block


def _add_section(block: Block, section: Section, entries: list[Element]) -> None:
    """Lair and mythic actions come after the legendary ones, under an entry that is their heading."""
    asides: dict[str, list[tuple[str, str]]] = {}
    aside = ""
    for entry in entries:
        name, text = _text(entry, "name"), _text(entry, "text", " ") or _attack_sentence(entry)
        if section == "Legendary actions" and ASIDE.fullmatch(name):
            aside, name = name.title(), ""
        if where := aside or ("Lair Actions" if entry.get("category") == "lair" else ""):
            asides.setdefault(where, []).append((name, text))
        elif section == "Legendary actions" and (opening := re.fullmatch(r"legendary actions?(.*)", name, re.I)):
            count = re.search(r"\d", opening[1])
            block.add(section, [("", text or (f"It can take {count[0]} legendary actions." if count else ""))])
        else:
            short = BONUS_ACTION.sub("", name)
            block.add(section if short == name else "Bonus actions", [(limited(short, _limit(entry)), text)])
    for label, listing in asides.items():
        block.add_aside(label, listing)


def _limit(entry: Element) -> str:
    code = _text(entry, "recharge").upper()
    return recharge(code[1]) if re.fullmatch(r"D\d", code) else RESTS.get(code, code.title())


def _attack_sentence(entry: Element) -> str:
    """For an action that has only its dice button: "Bite|+4|1d6+2"."""
    found = re.fullmatch(rf"[^|]*\| ?([-+]?\d\d?) ?\| ?({values.DICE})", _text(entry, "attack"))
    return f"Melee Weapon Attack: {int(found[1]):+} to hit. Hit: {found[2]} damage." if found else ""
