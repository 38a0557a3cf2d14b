"""D&D Beyond's character JSON. Only the name and the figures are read: never a user name, a link or a note."""

import re

from combat.rules.ruleset import Ruleset
from combat.rules.shared.d20 import bonus_by_level

from .. import catalogue, fifth
from ..damage_types import DAMAGE_TYPES, PHYSICAL
from ..drafts import Draft
from ..fifth import PrintedCreature
from ..syntax.tree import Node
from . import attacks, training, vocabulary
from .character import Character

SIZES = {2: "tiny", 3: "small", 4: "medium", 5: "large", 6: "huge", 7: "gargantuan"}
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
    if "halfling" in record["race.fullName"].text.lower():
        creature.features.append("Halfling Luck")
    main = max(character.classes, key=lambda each: each["level"].number())
    creature.class_ = main["definition.name"].text.lower()
    creature.spell_ability = next(filter(None, map(attacks.casting_ability, [main, *character.classes])), "")
    creature.size = SIZES.get(record["race.sizeId"].number(), "")
    creature.saves = character.saves()
    creature.crit_range = min(CRITICALS.get(name, 20) for name in ["", *creature.features])
    if character.proficiency != bonus_by_level(character.level):
        creature.proficiency = character.proficiency
    for name, kind in (("resistant", "resistance"), ("immune", "immunity"), ("vulnerable", "vulnerability")):
        creature.defenses[name] = [each for each in DAMAGE_TYPES if character.find(kind, each)]
    if "Rage" in creature.features and "slashing" in creature.defenses["resistant"]:
        creature.defenses["resistant"] = [each for each in creature.defenses["resistant"] if each not in PHYSICAL]
        character.notes.append("Rage's resistance is not applied, as it is not always on.")
    character.notes += vocabulary.not_understood(character)
    racial = any(each["subType"].text.endswith("-score") for each in record["modifiers.race"])
    if racial and any(re.search(r"\w Ability Score (?:Incr|Impr)", name) for name in creature.features):
        character.notes.append(
            "Both its species and its background raise its scores, and both are counted: check them."
        )
    if record["customDefenseAdjustments"]:
        character.notes.append("Skipped the resistances that were typed in on D&D Beyond.")
    trained = training.read(character, creature.spell_ability)
    return catalogue.add_training(fifth.drafted(creature, ruleset), trained, ruleset)
