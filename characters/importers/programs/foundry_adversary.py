"""Adversaries from Foundry VTT's Daggerheart system (Foundryborne), and what its characters share with them."""

import re

from combat.rules.fields import MAX_NAME
from combat.rules.ruleset import Ruleset

from .. import daggerheart
from ..drafts import Draft
from ..syntax.tree import Node
from .block import bonuses, listed
from .markup import bare, words

TYPES = {"physical": "physical", "magical": "magic"}
LOOKUP = re.compile(r"@Lookup\[@([\w.]{1,80})\]")


def recognises(record: Node) -> bool:
    return "system" in record and str(record["type"].raw).lower() == "adversary" and "resources" in record["system"]


def read(record: Node, ruleset: Ruleset) -> Draft:
    system, attack = record["system"], record["system.attack"]
    kind, each_hp = system["type"].text.capitalize(), (system["typeData.hordeHP"] or system["hordeHp"]).text
    limits = [system["damageThresholds"][key] for key in ("major", "severe")]
    plain = {
        "name": words(record["name"]),
        "tier": system["tier"].text.removeprefix("tier"),
        "type": f"{kind} ({each_hp}/HP)" if kind == "Horde" and each_hp else kind,
        "description": words(system["description"]),
        "motives_and_tactics": words(system["motivesAndTactics"]),
        "difficulty": system["difficulty"].text,
        "thresholds": "/".join(each.text if each else "None" for each in limits) if any(limits) else "None",
        "hp": system["resources.hitPoints.max"].text,
        "stress": system["resources.stress.max"].text or "0",
        "experience": bonuses_of(system["experiences"]),
        "attack": words(attack["name"]),
        "atk": bonuses([("", attack["roll.bonus"].text or "0")]).strip(),
        "range": distance(attack),
        "damage": damage(attack),
        "feature": [{"name": name, "text": text} for name, text in _features(record)],
    }
    draft = daggerheart.adversary_record(Node(plain), ruleset)
    add_resistances(draft, system)
    if len(_parts(attack)) > 1:
        draft.notes.append(f"{plain['attack']}: only the first part of its damage is rolled.")
    return draft


def bonuses_of(experiences: Node) -> str:
    return listed(f"{words(each['name'])} {each['value'].number():+}" for each in experiences if each["name"])


def add_resistances(draft: Draft, system: Node) -> None:
    for theirs, kind in TYPES.items():
        for flag, key in (("resistance", "resistant"), ("immunity", "immune")):
            if system["resistance"][theirs][flag].flag and kind not in draft.sheet.get(key, ()):
                draft.sheet[key] = [*draft.sheet.get(key, ()), kind]
        if less := system["resistance"][theirs]["reduction"].number():
            draft.notes.append(f"Not applied: it takes {less} less {kind} damage.")


def distance(attack: Node) -> str:
    return attack["range"].text.replace("very", "very ").title()


def damage(attack: Node) -> str:
    """Such as "1d8+3 phy". A die with no number before it is rolled Proficiency times."""
    part = next(iter(_parts(attack)), Node())
    direct = "direct" if part["direct"].flag or attack["damage.direct"].flag else ""
    return listed([_dice(part["value"]), direct, "/".join(kind[:3] for kind in part["type"].words)], " ")


def _parts(attack: Node) -> list[Node]:
    parts = [attack["damage.main"]] if attack["damage.main"] else list(attack["damage.parts"])
    return [each for each in parts if each["applyTo"].text in ("", "hitPoints")]


def _dice(value: Node) -> str:
    if value["custom.enabled"].flag:
        return re.sub(r"\(?@prof\)?(?=d)| ", "", value["custom.formula"].text)
    count = str(value["flatMultiplier"].number(1)) if value["multiplier"].text == "flat" else ""
    bonus = value["bonus"].number()
    return f"{count}{value['dice'].text}" + (f"{bonus:+}" if bonus else "")


def _features(record: Node) -> list[tuple[str, str]]:
    part = next(iter(_parts(record["system.attack"])), Node())
    known = {
        "name": words(record["name"]),
        "system.attackDamageType": " and ".join(TYPES.get(kind, kind) for kind in part["type"].words),
        "system.attack.damageFormula": _dice(part["value"]),
        "system.attack.altDamageFormula": _dice(part["valueAlt"]),
        "system.typeData.hordeDamage": record["system.typeData.hordeDamage"].text or _dice(part["valueAlt"]),
    }
    features = []
    for item in record["items"]:
        name, text = words(item["name"]), item["system.description"]
        if name == "Horde":
            name = f"Horde ({known['system.typeData.hordeDamage'][:MAX_NAME]})"
        filled = bare(
            LOOKUP.sub(
                lambda found: known.get(found[1], found[0])[:MAX_NAME], text.raw if isinstance(text.raw, str) else ""
            )
        )
        features.append((f"{name} - {_form(item, filled)}", filled))
    return features


def _form(item: Node, text: str) -> str:
    """Before version 1.3, only a feature's buttons said whether it is an action or a reaction."""
    if form := item["system.featureForm"].text:
        return form.capitalize()
    forms = [each["actionType"].text for each in item["system.actions"]]
    if not forms or "passive" in forms or re.match("Relentless|Minion|Horde", item["name"].text):
        return "Passive"
    return "Reaction" if "reaction" in forms or text.startswith("When ") else "Action"
