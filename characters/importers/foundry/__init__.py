"""Actors from Foundry VTT's dnd5e system, versions 1 to 5."""

import re

from combat.rules.ruleset import Ruleset

from .. import fifth
from ..drafts import Draft, Unreadable, skipping
from ..fifth import DAMAGE_TYPES, PHYSICAL, SHORT, PrintedCreature
from ..tree import Node
from .actor import Actor
from .attacks import Item
from .effects import system

ITEM_TYPES = (
    *("weapon", "equipment", "consumable", "tool", "loot", "backpack", "container", "facility"),
    *("race", "background", "class", "subclass", "spell", "feat"),
)
SIZES = {"tiny": "tiny", "sm": "small", "med": "medium", "lg": "large", "huge": "huge", "grg": "gargantuan"}


def recognises(record: Node) -> bool:
    if "type" not in record or not ("system" in record or "data" in record):
        return False
    return "items" in record or "abilities" in system(record)


def read(record: Node, ruleset: Ruleset) -> Draft:
    kind = record["type"].text.lower()
    if (game := record["_stats.systemId"].text or record["flags.exportSource.system"].text) not in ("", "dnd5e"):
        raise Unreadable(f"This actor is from Foundry's {game[:30]} system. Only dnd5e is read.")
    if kind not in ("character", "npc"):
        raise Unreadable(f"This actor is a {kind[:30]}. Only characters and NPCs are read.")
    actor = Actor(record)
    (defense, armor), (max_hp, health) = actor.armor_class(), actor.hit_points()
    creature = PrintedCreature(record["name"].text, "npc" if actor.is_npc else "pc", defense, max_hp, notes=actor.notes)
    creature.workings = {"defense": armor, "max_hp": health}
    creature.scores = {SHORT[short]: score for short, score in actor.scores.items()}
    creature.challenge = actor.challenge
    creature.level = max(actor.level, fifth.level_of(actor.challenge))
    creature.details = _details(actor)
    creature.features = [item["name"].text for item in actor.of_type("feat", "spell")]
    creature.features += ["Halfling Luck"] * Node(actor.flag("halflingLucky")).flag
    for item in (*actor.of_type("weapon"), *actor.of_type("feat"), *actor.of_type("spell")):
        with skipping(item["name"].text, actor.notes):
            attacks = Item(item, actor).attacks()
            creature.attacks += attacks
            if not attacks and item["type"].text == "weapon":
                raise Unreadable("it makes no attack roll and deals no damage.")
    if others := [item["name"].text for item in actor.items if item["type"].text.lower() not in ITEM_TYPES]:
        actor.notes.append(f"Skipped items of a type that dnd5e does not have: {', '.join(others)}.")
    _note_effects(actor)
    return fifth.drafted(creature, ruleset)


def _details(actor: Actor) -> dict[str, object]:
    sheet = actor.sheet
    saving = (short for short in SHORT if sheet.of(path := f"abilities.{short}.proficient") or actor.data[path].flag)
    details: dict[str, object] = {
        "saves": [SHORT[short] for short in saving],
        "size": SIZES.get(sheet.text("traits.size"), ""),
        "spell_ability": SHORT.get(actor.spell_ability, ""),
        "crit_range": Node(actor.flag("weaponCriticalThreshold"), "weaponCriticalThreshold").number() or 20,
    }
    if actor.classes:
        details["class"] = Actor.key(max(actor.classes, key=lambda each: system(each)["levels"].number(1)))
    for name, key in (("resistant", "dr"), ("immune", "di"), ("vulnerable", "dv")):
        kinds = sheet.words(f"traits.{key}.value")
        bypassed = "physical" in kinds or sheet.words(f"traits.{key}.bypasses")
        unsure = [kind for kind in kinds if kind in (*PHYSICAL, "physical") and bypassed]
        if listed := ", ".join(filter(None, [*unsure, actor.data[f"traits.{key}.custom"].text[:120]])):
            actor.notes.append(f"Not applied, as it depends on the attack: {name} to {listed}.")
        details[name] = [kind for kind in kinds if kind in DAMAGE_TYPES and kind not in unsure]
    return details


def _note_effects(actor: Actor) -> None:
    """A spell that happened to be running when the actor was exported is in its figures for good."""
    counted = re.compile(r"attributes\.(?:ac|hp)\.(?!base|shield|cover)|bonuses\.[mr][sw]ak|abilities\.\w+\.value")
    sources = (
        change.source for key, changes in actor.sheet.changes.items() if counted.match(key) for change in changes
    )
    unknown = re.compile(r"bonuses\.(?:weapon|all-|spell\.(?:attack|damage))|attributes\.ac\.(?:base|shield|cover)")
    for key in filter(unknown.match, actor.sheet.changes):
        actor.notes.append(f"Skipped the effect {actor.sheet.sources(key)} on {key}: ToHit does not work it out.")
    if names := ", ".join(dict.fromkeys(sources)):
        actor.notes.append(f"These effects were on, and are counted in: {names}.")
