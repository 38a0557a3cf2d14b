"""Actors from Foundry VTT's dnd5e system, versions 1 to 5."""

import re

from combat.rules.ruleset import Ruleset
from combat.rules.shared.d20 import bonus_by_level

from .. import catalogue, damage_types, fifth
from ..damage_types import PHYSICAL
from ..drafts import Draft, Passage, Unreadable, skipping
from ..fifth import PrintedAttack, PrintedCreature
from ..saves import SHORT
from ..syntax.tree import Node
from . import passages, training
from .actor import Actor
from .attacks import Item
from .effects import system

ITEM_TYPES = (
    *("weapon", "equipment", "consumable", "tool", "loot", "backpack", "container", "facility"),
    *("race", "background", "class", "subclass", "spell", "feat"),
)
SIZES = {"tiny": "tiny", "sm": "small", "med": "medium", "lg": "large", "huge": "huge", "grg": "gargantuan"}
# What an effect may change: figures that are worked out here, lists and flags that are read, and things with no
# bearing on an attack or a save.
FIGURES = re.compile(
    r"attributes\.(?:ac\.(?:calc|flat|formula|armor|bonus|value|min)|hp\.(?:max|bonuses\.(?:level|overall))|prof)$"
    r"|bonuses\.(?:[mr][sw]ak\.(?:attack|damage)|abilities\.save|spell\.dc)$"
    r"|abilities\.\w+\.(?:value|proficient|bonuses\.save)$"
)
LISTS = re.compile(
    r"traits\.(?:size|d[riv]\.(?:value|bypasses)|weaponprof\.value)$"
    r"|flags\.dnd5e\.(?:halflinglucky|weaponcriticalthreshold|diamondsoul)$"
)
NO_BEARING = re.compile(
    r"attributes\.(?:movement|senses|init|encumbrance|attunement)|traits\.(?:languages|armorprof|toolprof|ci)"
    r"|(?:skills|tools|details|currency|token|atl)\.|bonuses\.abilities\.(?:check|skill)"
    r"|abilities\.\w+\.(?:max|check|bonuses\.check)|flags\.dnd5e\.(?:initiative|powerfulbuild|jackofall|remarkable)|$"
)


def recognises(record: Node) -> bool:
    if "type" not in record or not ("system" in record or "data" in record):
        return False
    return "items" in record or "abilities" in system(record)


def read(record: Node, ruleset: Ruleset) -> Draft:
    kind = record["type"].text.lower()
    if kind not in ("character", "npc"):
        raise Unreadable(f"This actor is a {kind[:30]}. Only characters and NPCs are read.")
    actor = Actor(record)
    (defense, armor), (max_hp, health) = actor.armor_class(), actor.hit_points()
    creature = PrintedCreature(record["name"].text, "npc" if actor.is_npc else "pc", defense, max_hp, notes=actor.notes)
    creature.workings = {"defense": armor, "max_hp": health}
    creature.scores = {SHORT[short]: score for short, score in actor.scores.items()}
    creature.challenge = actor.challenge
    creature.level = max(actor.level, fifth.level_of(actor.challenge))
    _add_details(creature, actor)
    creature.features = [item["name"].text for item in actor.of_type("feat", "spell")]
    if Node(actor.flag("halflingLucky")).flag:
        creature.features.append("Halfling Luck")
    made: dict[int, list[PrintedAttack]] = {}
    for item in (*actor.of_type("weapon"), *actor.of_type("feat"), *actor.of_type("spell")):
        with skipping(item["name"].text, actor.notes):
            attacks = made[id(item.raw)] = Item(item, actor).attacks()
            creature.attacks += attacks
            if not attacks and item["type"].text == "weapon":
                raise Unreadable("it makes no attack roll and deals no damage.")
    if others := [item["name"].text for item in actor.items if item["type"].text.lower() not in ITEM_TYPES]:
        actor.notes.append(f"Skipped items of a type that dnd5e does not have: {', '.join(others)}.")
    _note_effects(actor)
    if not actor.is_npc:
        trained = training.read(actor)
        return catalogue.add_training(fifth.drafted(creature, ruleset), trained, ruleset)
    printed = _passages(actor, creature, made)
    draft = fifth.drafted(creature, ruleset)
    draft.passages = printed
    return draft


def _passages(actor: Actor, creature: PrintedCreature, made: dict[int, list[PrintedAttack]]) -> list[Passage]:
    """`made` has each item's attacks."""
    found: list[Passage] = []
    with skipping("its type, speed, skills and senses", actor.notes):
        found += passages.details(actor, creature)
    for item in actor.of_type("weapon", "feat"):
        with skipping(f"the text of {item['name'].text}", actor.notes):
            found.append(passages.of_item(item, actor, made.get(id(item.raw), [])))
    with skipping("the list of its spells", actor.notes):
        found += passages.spells(actor)
    return passages.in_order(found)


def _add_details(creature: PrintedCreature, actor: Actor) -> None:
    sheet = actor.sheet
    if actor.proficiency != bonus_by_level(creature.level or 1):
        creature.proficiency = actor.proficiency
    creature.saves = actor.saves()
    creature.size = SIZES.get(size := sheet.text("traits.size").lower(), size)
    creature.spell_ability = SHORT.get(actor.spell_ability, "")
    creature.crit_range = Node(actor.flag("weaponCriticalThreshold"), "weaponCriticalThreshold").number() or 20
    if actor.classes:
        creature.class_ = Actor.key(max(actor.classes, key=lambda each: system(each)["levels"].number(1)))
    for name, key in (("resistant", "dr"), ("immune", "di"), ("vulnerable", "dv")):
        kinds = sheet.words(f"traits.{key}.value")
        bypassed = "physical" in kinds or sheet.words(f"traits.{key}.bypasses")
        unsure = [kind for kind in kinds if kind in (*PHYSICAL, "physical") and bypassed]
        if listed := ", ".join(filter(None, [*unsure, actor.data[f"traits.{key}.custom"].text[:120]])):
            actor.notes.append(f"Not applied, as it depends on the attack: {name} to {listed}.")
        sure = "; ".join(kind for kind in kinds if kind not in unsure)
        creature.defenses[name] = damage_types.always_applying(f"{name} to", sure, actor.notes)
    if changed := actor.data["traits.dm.amount"].words:
        actor.notes.append(f"Not applied: a fixed change to the damage that it takes from {', '.join(changed)}.")


def _note_effects(actor: Actor) -> None:
    """A spell that happened to be running when the actor was exported is in its figures for good."""
    sheet = actor.sheet
    counted, skipped = [], set(sheet.skipped)
    for key, changes in sheet.changes.items():
        if FIGURES.match(key):
            counted += [change for change in changes if change not in sheet.skipped]
        elif not LISTS.match(key) and not NO_BEARING.match(key):
            actor.notes.append(f"Skipped the effect {sheet.sources(key)} on {key[:80]}: ToHit does not work it out.")
            skipped.update(changes)
    partly = {change.source for change in skipped}
    names = [change.source + (" (in part)" if change.source in partly else "") for change in counted]
    if names:
        actor.notes.append(f"These effects were on, and are counted in: {', '.join(dict.fromkeys(names))}.")
