"""A Foundry character's skills, spell slots, prepared spells and class features."""

import re

from ..catalogue import Caster, Spell, Training, spell_slots
from ..saves import SHORT
from ..syntax.tree import Node
from .actor import Actor
from .effects import system

SKILLS = {
    "acr": "acrobatics",
    "ani": "animal_handling",
    "arc": "arcana",
    "ath": "athletics",
    "dec": "deception",
    "his": "history",
    "ins": "insight",
    "itm": "intimidation",
    "inv": "investigation",
    "med": "medicine",
    "nat": "nature",
    "prc": "perception",
    "prf": "performance",
    "per": "persuasion",
    "rel": "religion",
    "slt": "sleight_of_hand",
    "ste": "stealth",
    "sur": "survival",
}
PACES = {"full": 1, "half": 2, "artificer": 2, "third": 3}
PREPARING = ("artificer", "cleric", "druid", "paladin", "wizard")


def read(actor: Actor) -> Training:
    prepares = not actor.classes or any(Actor.key(each) in PREPARING for each in actor.classes)
    return Training(
        skills={name: int(actor.times_proficient(f"skills.{short}.value")) for short, name in SKILLS.items()},
        slots=_slots(actor),
        spells=[spell(each, prepares) for each in actor.of_type("spell")],
        features=[each["name"].text for each in actor.of_type("feat")],
        casting_ability=SHORT.get(actor.spell_ability, ""),
        is_multiclass=len(actor.classes) > 1,
    )


def spell(item: Node, prepares: bool = False) -> Spell:
    """`preparation` became `method` and `prepared` in 5.1. Those who need not prepare seldom tick their spells."""
    data = system(item)
    mode, level = data["method"].text or data["preparation.mode"].text, data["level"].number()
    ticked = data["prepared"].flag or data["preparation.prepared"].flag
    prepared = ticked or not prepares or not level or mode in ("always", "pact")
    pays = mode not in ("atwill", "innate", "ritual")
    return Spell(item["name"].text, level, prepared, pays, daily_uses(data))


def recovery(data: Node) -> Node:
    """How an item's uses return, since 4.0."""
    listed = data["uses.recovery"]
    return next(iter(listed), Node()) if isinstance(listed.raw, list) else Node()


def period(data: Node) -> str:
    return recovery(data)["period"].text or data["uses.per"].text


def daily_uses(data: Node) -> int:
    most = data["uses.max"].text
    return int(most) if period(data) in ("day", "lr", "dawn") and re.fullmatch("[0-9]{1,3}", most) else 0


def _progression(item: Node) -> str:
    casting = system(item)["spellcasting"]
    return (casting["progression"] if "progression" in casting else Node()).text.replace("none", "")


def _slots(actor: Actor) -> list[int]:
    casters, warlock = [], 0
    subclasses = {system(each)["classIdentifier"].text: each for each in actor.of_type("subclass")}
    for each in actor.classes:
        progression = _progression(subclasses.get(Actor.key(each), Node())) or _progression(each)
        level, source = system(each)["levels"].number(1), system(each)["source"]
        if progression == "pact":
            warlock += level
        elif progression in PACES:
            is_2024 = "rules" in source and source["rules"].text == "2024"
            rounds_up = progression == "artificer" or (progression == "half" and is_2024)
            casters.append(Caster(level, PACES[progression], rounds_up))
    usual = [*spell_slots(casters, warlock, actor.notes), *[0] * 9]
    return [actor.data[f"spells.spell{level}.override"].number(usual[level - 1]) for level in range(1, 10)]
