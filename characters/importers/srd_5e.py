"""Monsters and weapons in the JSON of the 5e SRD database, and of the APIs that share its names."""

import re
from typing import NamedTuple

from combat.rules.ruleset import Ruleset
from combat.rules.shared.fifth_sheets import ABILITIES

from . import damage_types, fifth, srd_text, values
from .drafts import Draft, Unreadable, skipping
from .fifth import PrintedAttack, PrintedCreature
from .prose import BREATHS, attacks_in
from .saves import SHORT, Saves, read_saves
from .syntax.tree import Node

SECTIONS = ("actions", "bonus_actions", "reactions", "legendary_actions", "special_abilities")
DEFENSES = {"resistant": "damage_resistances", "immune": "damage_immunities", "vulnerable": "damage_vulnerabilities"}


class Erratum(NamedTuple):
    figure: str
    wrong: int
    right: int


# Where 5e-bits/5e-database differs from the SRD that it copies, by a record's "index".
ERRATA = {
    "basilisk": Erratum("AC", 12, 15),
    "cult-fanatic": Erratum("HP", 22, 33),
    "kraken": Erratum("attack bonus", 7, 17),
}


def is_monster(record: Node) -> bool:
    return "hit_points" in record or "armor_class" in record


def is_equipment(record: Node) -> bool:
    return "equipment_category" in record or "equipment_categories" in record


def monster(record: Node, ruleset: Ruleset) -> Draft:
    notes: list[str] = []
    defense, working = _armor_class(record["armor_class"], notes)
    creature = PrintedCreature(record["name"].text, "npc", defense, record["hit_points"].number(None), notes=notes)
    creature.workings["defense"] = working
    creature.scores = {name: record[name].number() for name in ABILITIES if record[name].given}
    if len(creature.scores) < len(ABILITIES):
        notes.append("Ability scores that the file lacks are 10.")
    creature.challenge = values.challenge(record["challenge_rating"].text, notes)
    if record["proficiency_bonus"].given:
        creature.proficiency = record["proficiency_bonus"].number()
    creature.saves, creature.size = _saves(record, notes), record["size"].text.lower()
    for name, key in DEFENSES.items():
        creature.defenses[name] = damage_types.always_applying(f"{name} to", "; ".join(record[key].words), notes)
    others: list[str] = []
    for action in (each for section in SECTIONS for each in srd_text.section(record, section)):
        with skipping(action["name"].text, notes):
            if attacks := _attacks(action, notes):
                creature.attacks += attacks
            else:
                others.append(action["name"].text)
    if others:
        notes.append(f"Left to the GM: {', '.join(others)}.")
    if erratum := ERRATA.get(record["index"].text):
        _correct(creature, erratum)
    creature.passages = srd_text.passages(record, creature)
    return fifth.drafted(creature, ruleset)


def _saves(record: Node, notes: list[str]) -> Saves:
    listed = record["saving_throws"]
    if isinstance(listed.raw, dict):
        saves = read_saves(", ".join(f"{key} {Node(value, key).text}" for key, value in listed.raw.items()), notes)
    else:
        saves = read_saves(", ".join(listed.words), notes)
    for each in record["proficiencies"]:
        label = each["proficiency.index"].text or each["proficiency.name"].text or each["name"].text
        if found := re.fullmatch(r"saving.throws?\W+(.*)", label, re.I):
            one = read_saves(f"{found[1]} {each['value'].text}", notes)
            saves.proficient += one.proficient
            saves.printed |= one.printed
    for short, name in SHORT.items():
        for figure in (record[f"{short}_save"], record[f"{name}_save"]):
            if figure.given:
                saves.printed[name] = figure.number()
    return saves


def _correct(creature: PrintedCreature, erratum: Erratum) -> None:
    """Only the known wrong figure is replaced, so a mended file or a GM's own version stays as it is."""
    figure, wrong, right = erratum
    misprinted = [each for each in creature.attacks if each.to_hit == str(wrong)]
    if figure == "AC" and creature.defense == wrong:
        creature.defense, creature.workings["defense"] = right, "As the SRD prints it"
    elif figure == "HP" and creature.max_hp == wrong:
        creature.max_hp, creature.workings["max_hp"] = right, "As the SRD prints it"
    elif figure == "attack bonus" and misprinted:
        for attack in misprinted:
            attack.to_hit, attack.working = str(right), "As the SRD prints it"
    else:
        return
    creature.notes.append(f"Corrected its {figure} to {right}, as the SRD prints it. The file has {wrong}.")


def _armor_class(entries: Node, notes: list[str]) -> tuple[int, str]:
    """A spell or a condition gives a passing figure; armor is worn."""
    if not isinstance(entries.raw, list):
        return values.whole(entries.text, "AC"), "As printed"
    listed = [(entry["value"].number(None), entry["type"].text.lower()) for entry in entries]
    if not listed:
        raise Unreadable("“armor_class” is missing.")
    value, kind = max([each for each in listed if each[1] not in ("spell", "condition")] or listed[:1])
    notes += [f"AC {other} ({why}) is not used." for other, why in listed if other != value]
    return value, f"As printed ({kind})"


def _attacks(action: Node, notes: list[str]) -> list[PrintedAttack]:
    """The prose comes first: it alone says which damage needs a save, two hands or a throw."""
    name, text, bonus = action["name"].text, srd_text.plain(action["desc"]), action["attack_bonus"]
    if ways := BREATHS.split(text)[1:]:
        pairs = zip(ways[::2], ways[1::2], strict=True)
        return [attack for title, words in pairs for attack in attacks_in(title, words, notes)]
    attacks, parts = attacks_in(name, text, notes), _listed_damage(action)
    if attacks and attacks[0].to_hit and bonus.given and bonus.number() != int(attacks[0].to_hit):
        notes.append(f"{name}: the text says {attacks[0].to_hit} to hit and the data {bonus.text}. The text is used.")
    if attacks and parts and not any(values.damage([(parts[0][0], "")]) in _rolls(each) for each in attacks):
        notes.append(f"{name}: the data says {parts[0][0]} damage, which the text does not. The text is used.")
    if attacks or not parts:
        return attacks
    if bonus.given and (bonus.number() or not text):
        notes.append(f"{name}: read from its data alone, as a melee attack.")
        return [PrintedAttack(name, values.damage(parts), str(bonus.number()))]
    return []


def _rolls(attack: PrintedAttack) -> list[str]:
    return re.split(r"\[[^\]]*\]\+?", f"{attack.damage}{attack.two_handed}")


def _listed_damage(action: Node) -> list[tuple[str, str]]:
    if action["damage_dice"].given:
        return [(f"{action['damage_dice'].text}{action['damage_bonus'].number():+}", "")]
    parts = (next(iter(part["from.options"]), part) for part in action["damage"] if not part["dc"])
    return [(part["damage_dice"].text, part["damage_type.index"].text) for part in parts if part["damage_dice"].given]


def weapon(record: Node, ruleset: Ruleset) -> Draft | None:
    """None for equipment that deals no damage."""
    if not record["damage.damage_dice"].given:
        return None
    one, two = (
        values.damage([(record[f"{key}.damage_dice"].text, record[f"{key}.damage_type.index"].text)])
        for key in ("damage", "two_handed_damage")
    )
    traits = tuple(each["index"].text.lower().replace("-", "_") for each in record["properties"])
    ranged = record["weapon_range"].text.lower() == "ranged" or "ammunition" in traits
    ranges = record["throw_range"] or (record["range"] if ranged else Node())
    attack = PrintedAttack(record["name"].text, one, "", "ranged" if ranged else "melee", two, traits)
    attack.reach = 10 if "reach" in traits else 5
    attack.range, attack.long_range = ranges["normal"].number(), ranges["long"].number()
    notes: list[str] = []
    return Draft(attack.name, "weapon", attacks=[fifth.attack_draft(attack, ruleset, 5, notes)], notes=notes)
