"""D&D Beyond's character JSON. Only the name and the figures are read: never a user name, a link or a note."""

import re

from combat.rules.ruleset import Ruleset

from .. import fifth
from ..drafts import Draft
from ..fifth import ABILITIES, DAMAGE_TYPES, PrintedCreature
from ..tree import Node
from . import attacks
from .character import Character

SIZES = {2: "tiny", 3: "small", 4: "medium", 5: "large"}
CRITICALS = {"Improved Critical": 19, "Superior Critical": 18}


def recognises(record: Node) -> bool:
    return "baseHitPoints" in record or ("stats" in record and "modifiers" in record and "classes" in record)


def read(record: Node, ruleset: Ruleset) -> Draft:
    character = Character(record)
    (defense, armor), (max_hp, health) = character.armor_class(), character.hit_points()
    creature = PrintedCreature(record["name"].text, "pc", defense, max_hp, character.scores, character.level)
    creature.notes, creature.workings = character.notes, {"defense": armor, "max_hp": health}
    creature.attacks = attacks.read(character)
    named = [*character.features(), *record["feats"], *record["options.class"], *record["options.feat"]]
    named += [spell for spell, _ in attacks.spells(character)]
    creature.features = [each["definition.name"].text for each in named]
    creature.features += ["Halfling Luck"] * ("halfling" in record["race.fullName"].text.lower())
    main = max(character.classes, key=lambda each: each["level"].number())
    creature.details = {
        "class": main["definition.name"].text.lower(),
        "spell_ability": next(filter(None, map(attacks.casting_ability, [main, *character.classes])), ""),
        "size": SIZES.get(record["race.sizeId"].number(), ""),
        "saves": [name for name in ABILITIES if character.find("proficiency", f"{name}-saving-throws")],
        "crit_range": min(CRITICALS.get(name, 20) for name in ["", *creature.features]),
    }
    for name, kind in (("resistant", "resistance"), ("immune", "immunity"), ("vulnerable", "vulnerability")):
        creature.details[name] = [each for each in DAMAGE_TYPES if character.find(kind, each)]
    if any(name == "Rage" for name in creature.features) and "slashing" in creature.details["resistant"]:
        creature.details["resistant"] = [each for each in creature.details["resistant"] if each not in fifth.PHYSICAL]
        character.notes.append("Rage's resistance is not applied, as it is not always on.")
    racial = any(each["subType"].text.endswith("-score") for each in record["modifiers.race"])
    if racial and any(re.search(r"\w Ability Score (?:Incr|Impr)", name) for name in creature.features):
        character.notes.append(
            "Both its species and its background raise its scores, and both are counted: check them."
        )
    if record["customDefenseAdjustments"]:
        character.notes.append("Skipped the resistances that were typed in on D&D Beyond.")
    return fifth.drafted(creature, ruleset)
