"""Player characters from Foundry VTT's Daggerheart system. An export holds the parts of each figure, not its sum."""

import re
from collections import defaultdict
from collections.abc import Iterator

from combat.rules.fields import MAX_NAME
from combat.rules.ruleset import Ruleset

from .. import daggerheart
from ..drafts import Draft, Passage, Unreadable, skipping
from ..syntax.tree import Node
from ..values import explained
from .block import listed
from .foundry_adversary import add_resistances, damage, distance
from .markup import words

TRAITS = ("agility", "strength", "finesse", "instinct", "presence", "knowledge")
# The sheet's field for each figure that an effect may change.
FIGURES = {
    "system.proficiency": "proficiency",
    "system.evasion": "defense",
    "system.armorScore": "armor_score",
    "system.damageThresholds.major": "major",
    "system.damageThresholds.severe": "severe",
    "system.resources.hitPoints.max": "max_hp",
    "system.resources.stress.max": "stress",
    **{f"system.traits.{name}.value": name for name in TRAITS},
}
ADVANCES = {"hitPoint": "max_hp", "stress": "stress", "evasion": "defense", "proficiency": "proficiency"}
SUBCLASS_STAGES = {"specialization": 2, "mastery": 3}
ADD = "2"

Sums = defaultdict[str, list[tuple[str, int]]]
"""Each figure's parts, and where they come from."""


def recognises(record: Node) -> bool:
    return "system" in record and str(record["type"].raw).lower() == "character" and "levelData" in record["system"]


def read(record: Node, ruleset: Ruleset) -> Draft:
    system, draft = record["system"], Draft(words(record["name"]), "pc")
    level = system["levelData.level.current"].number(1)
    items = _in_use(record)
    sums = _base(system, items, level)
    _add_advances(sums, system)
    _add_effects(sums, record, items, level, draft)
    draft.sheet.update({name: _total(sums, name) for name in FIGURES.values()}, level=level)
    if draft.sheet["max_hp"] < 1:
        raise Unreadable("It has no class, and so no Hit Points.")
    draft.workings = {name: explained(sums[name]) for name in ("defense", "max_hp")}
    draft.sheet["experiences"] = listed(
        f"{words(each['name']).replace(',', '')} {each['value'].number() + _total(sums, f'experience {key}'):+}"
        for key, each in system["experiences"].pairs
        if each["name"]
    )
    if not _of_type(items, "armor"):
        draft.notes.append("It has no armor equipped, so its thresholds go by its level.")
    add_resistances(draft, system)
    for item in _of_type(list(record["items"]), "weapon"):
        with skipping(words(item["name"]), draft.notes):
            _add_weapon(draft, item, ruleset)
    for kind in ("class", "subclass", "ancestry", "community", "armor"):
        if names := listed(words(each["name"]) for each in _of_type(items, kind)):
            draft.passages.append(Passage("Details", kind.capitalize(), names))
    for item in _of_type(items, "feature", "domaincard"):
        draft.passages.append(Passage("Features", words(item["name"]), words(item["system.description"])))
    return draft


def _of_type(items: list[Node], *kinds: str) -> list[Node]:
    return [each for each in items if each["type"].text.lower() in kinds]


def _total(sums: Sums, name: str) -> int:
    return sum(figure for _, figure in sums[name])


def _in_use(record: Node) -> list[Node]:
    """Without what is stowed, in the vault, or in a subclass card not yet taken."""
    items = list(record["items"])
    stages = {
        each["system.isMulticlass"].flag: each["system.featureState"].number(1) for each in _of_type(items, "subclass")
    }
    found = []
    for item in items:
        system = item["system"]
        stowed = item["type"].text.lower() in ("weapon", "armor") and not system["equipped"].flag
        needed = SUBCLASS_STAGES.get((system["granter.identifier"] or system["identifier"]).text, 0)
        second = system["granter.multiclass"].flag or system["multiclassOrigin"].flag
        if not stowed and not system["inVault"].flag and needed <= stages.get(second, 1):
            found.append(item)
    return found


def _base(system: Node, items: list[Node], level: int) -> Sums:
    sums: Sums = defaultdict(list)
    sums["proficiency"].append(("Base", system["proficiency"].number(1)))
    sums["stress"].append(("Base", system["resources.stress.max"].number(6)))
    for name in TRAITS:
        sums[name].append(("Base", system["traits"][name]["value"].number()))
    for each in [each for each in _of_type(items, "class") if not each["system.isMulticlass"].flag][:1]:
        sums["defense"].append((words(each["name"]), each["system.evasion"].number()))
        sums["max_hp"].append((words(each["name"]), each["system.hitPoints"].number()))
    sums["defense"].append(("Sheet", system["evasion"].number()))
    sums["max_hp"].append(("Sheet", system["resources.hitPoints.max"].number()))
    armor = next(iter(_of_type(items, "armor")), Node())["system"]
    sums["armor_score"].append(("Armor", (armor["armor.max"] or armor["baseScore"]).number()))
    sums["major"].append(("Armor", armor["baseThresholds.major"].number() + level))
    sums["severe"].append(("Armor", armor["baseThresholds.severe"].number() + level if armor else 2 * level))
    return sums


def _add_advances(sums: Sums, system: Node) -> None:
    for level, gained in system["levelData.levelups"].pairs:
        source = f"Level {level[:2]}:"
        sums["proficiency"].append((source, gained["achievements.proficiency"].number()))
        for choice in gained["selections"]:
            kind = choice["type"].text
            if kind in ADVANCES:
                sums[ADVANCES[kind]].append((source, choice["value"].number(1)))
            elif kind == "trait":
                for name in choice["data"].words:
                    sums[name].append((source, 1))
            elif kind == "experience":
                for key in choice["data"].words:
                    sums[f"experience {key}"].append((source, choice["value"].number(1)))


def _changes(record: Node, items: list[Node]) -> Iterator[tuple[str, Node]]:
    carried = [effect for item in items for effect in item["effects"] if effect["transfer"].raw is not False]
    for effect in (*record["effects"], *carried):
        if not effect["disabled"].flag:
            source = words(effect["name"])[:MAX_NAME]
            yield from ((source, each) for each in effect["changes"] or effect["system.changes"])


def _add_effects(sums: Sums, record: Node, items: list[Node], level: int, draft: Draft) -> None:
    known = {"@system.proficiency": _total(sums, "proficiency"), "@system.levelData.level.current": level}
    known |= {"@prof": known["@system.proficiency"], "@level": level}
    counted, skipped = [], []
    for source, change in _changes(record, items):
        name, value = FIGURES.get(change["key"].text), change["value"]
        sign = {ADD: 1, "add": 1, "subtract": -1}.get((change["type"] or change["mode"]).text)
        if change["type"].text == "armor" and not value["damageThresholds"]:
            name, value, sign = "armor_score", value["max"], 1
        text = "" if isinstance(value.raw, dict | list) else value.text
        if name and sign and (text in known or re.fullmatch(r"[-+]?\d{1,3}", text)):
            sums[name].append((source, sign * (known[text] if text in known else int(text))))
            counted.append(source)
        # Reliable is a feature of the weapon itself.
        elif source != "Reliable":
            skipped.append(source)
    if counted:
        draft.notes.append(f"These effects were on, and are counted in: {listed(dict.fromkeys(counted))}.")
    if skipped:
        draft.notes.append(f"Not applied, as ToHit does not work them out: {listed(dict.fromkeys(skipped))}.")


def _add_weapon(draft: Draft, item: Node, ruleset: Ruleset) -> None:
    attack = item["system.attack"]
    features = [each["value"].text.capitalize() for each in item["system.weaponFeatures"]]
    name, trait = words(item["name"])[:MAX_NAME], attack["roll.trait"].text
    weapon = daggerheart.weapon(name, damage(attack), distance(attack), trait, features, ruleset)
    draft.attacks += weapon.attacks
    draft.notes += [f"{name}: {note}" for note in weapon.notes]
