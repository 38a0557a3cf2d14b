"""A Foundry NPC's stat block, put back into its printed words."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from combat.rules.abilities.costs import ordinal
from combat.rules.shared.skills import LABELS
from combat.rules.shared.skills import SKILLS as ABILITY_OF

from ..damage_types import PHYSICAL
from ..drafts import Passage, Section
from ..fifth import SENSES, PrintedAttack, PrintedCreature
from ..saves import SHORT
from ..syntax.tree import Node
from . import training
from .actor import Actor
from .descriptions import Description
from .effects import system

SECTIONS: dict[str, Section] = {
    "action": "Actions",
    "bonus": "Bonus actions",
    "reaction": "Reactions",
    "legendary": "Legendary actions",
}
ORDER = ("Details", "Traits", *SECTIONS.values())
DEFENSES = {"dv": "Damage Vulnerabilities", "dr": "Damage Resistances", "di": "Damage Immunities"}
BYPASSES = {"sil": " that aren't silvered", "ada": " that aren't adamantine"}


def in_order(passages: Sequence[Passage]) -> list[Passage]:
    """A section's opening words come first, and then a Multiattack."""
    return sorted(passages, key=lambda each: (ORDER.index(each.section), bool(each.name), each.name != "Multiattack"))


def details(actor: Actor, creature: PrintedCreature) -> list[Passage]:
    saves = creature.saves
    skills = (short for short in training.SKILLS if actor.times_proficient(f"skills.{short}.value"))
    lines = {
        "Type": _type(actor, creature.size),
        "Speed": _speed(actor.data["attributes.movement"]),
        "Saving Throws": ", ".join(f"{name[:3].title()} {saves.printed[name]:+}" for name in saves.proficient),
        "Skills": ", ".join(f"{LABELS[training.SKILLS[short]]} {_skill(actor, short):+}" for short in skills),
        **{label: _defenses(actor, key) for key, label in DEFENSES.items()},
        "Condition Immunities": _listed(actor, "ci"),
        "Senses": _senses(actor),
        "Languages": _listed(actor, "languages", titled=True),
        "Challenge": "" if actor.challenge is None else str(actor.challenge),
    }
    return [Passage("Details", label, text) for label, text in lines.items() if text]


def of_item(item: Node, actor: Actor, attacks: Sequence[PrintedAttack]) -> Passage:
    data, name, text = system(item), item["name"].text, Description(item, actor, attacks).text()
    if name == "Legendary Actions":
        return Passage("Legendary actions", "", text)
    activation = next((each["activation"] for each in data["activities"]), data["activation"])
    section = SECTIONS.get(activation["type"].text, "Actions" if item["type"].text == "weapon" else "Traits")
    if "trait" in data["properties"].words:
        section = "Traits"
    cost = activation["cost"].number() or activation["value"].number()
    limit = f"Costs {cost} Actions" if section == "Legendary actions" and cost > 1 else _limit(data)
    if name == "Legendary Resistance" and (uses := actor.data["resources.legres.max"].number()):
        limit = f"{uses}/Day"
    return Passage(section, f"{name} ({limit})" if limit and "(" not in name else name, text)


def spells(actor: Actor) -> Iterator[Passage]:
    """The names of its spell items, which no description need list."""
    levels: dict[int, list[str]] = defaultdict(list)
    for each in map(training.spell, actor.of_type("spell")):
        levels[each.level].append(each.name)
    lines = [f"{f'{ordinal(n)} level' if n else 'Cantrips'}: {', '.join(levels[n])}" for n in sorted(levels)]
    if lines:
        yield Passage("Traits", "Spells on its sheet", "\n".join(lines))


def _limit(data: Node) -> str:
    period, lowest = training.period(data), data["recharge.value"].text
    if period == "recharge":
        lowest = training.recovery(data)["formula"].text or "6"
    if lowest:
        return "Recharge 6" if lowest == "6" else f"Recharge {lowest}-6"
    if period == "sr" and data["uses.max"].text == "1":
        return "Recharges after a Short or Long Rest"
    return f"{uses}/Day" if (uses := training.daily_uses(data)) else ""


def _type(actor: Actor, size: str) -> str:
    kind = actor.data["details.type"]
    if isinstance(kind.raw, dict):
        name = kind["custom"].text if kind["value"].text == "custom" else kind["value"].text
        name = f"swarm of {name}s" if kind["swarm"] else name
        name += f" ({kind['subtype'].text.lower()})" if kind["subtype"] else ""
    else:
        name = kind.text
    return ", ".join(
        filter(None, [f"{size.capitalize()} {name}".strip(), actor.data["details.alignment"].text.lower()])
    )


def _distances(node: Node, names: Sequence[str], units: Node) -> list[str]:
    unit = "ft." if units.text in ("", "ft") else units.text
    return [f"{name} {node[name].text} {unit}" for name in names if node[name].flag]


def _speed(movement: Node) -> str:
    ways = _distances(movement, ("walk", "burrow", "climb", "fly", "swim"), movement["units"])
    hover = " (hover)" if movement["hover"].flag else ""
    return ", ".join(way.removeprefix("walk ") + (hover if way.startswith("fly") else "") for way in ways)


def _skill(actor: Actor, short: str) -> int:
    usual = next(key for key, name in SHORT.items() if name == ABILITY_OF[training.SKILLS[short]])
    trained = math.floor(actor.times_proficient(f"skills.{short}.value") * actor.proficiency)
    own = actor.sheet.bonus(f"skills.{short}.bonuses.check", actor.total)
    return actor.mod(actor.data[f"skills.{short}.ability"].text or usual) + trained + own


def _senses(actor: Actor) -> str:
    senses = actor.data["attributes.senses"]
    found = [*_distances(senses["ranges"] or senses, SENSES, senses["units"]), senses["special"].text]
    return ", ".join(filter(None, [*found, f"passive Perception {10 + _skill(actor, 'prc')}"]))


def _listed(actor: Actor, key: str, titled: bool = False) -> str:
    words = [word.title() if titled else word for word in actor.sheet.words(f"traits.{key}.value") if word != "custom"]
    return ", ".join(filter(None, [*words, actor.data[f"traits.{key}.custom"].text]))


def _defenses(actor: Actor, key: str) -> str:
    kinds, bypasses = actor.sheet.words(f"traits.{key}.value"), actor.sheet.words(f"traits.{key}.bypasses")
    physical = [kind for kind in PHYSICAL if "physical" in kinds or (bypasses and kind in kinds)]
    parts = [", ".join(kind for kind in kinds if kind not in (*physical, "physical", "custom"))]
    if physical:
        named = f"{', '.join(physical[:-1])}, and {physical[-1]}" if len(physical) > 2 else " and ".join(physical)
        attacks = "nonmagical attacks" if "mgc" in bypasses or not bypasses else "attacks"
        parts.append(f"{named} from {attacks}{''.join(BYPASSES.get(each, '') for each in bypasses)}")
    return "; ".join(filter(None, [*parts, actor.data[f"traits.{key}.custom"].text]))
