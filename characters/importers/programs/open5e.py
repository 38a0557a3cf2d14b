"""Creatures from version 2 of Open5e's API."""

from combat.rules.ruleset import Ruleset
from combat.rules.shared.fifth_sheets import ABILITIES

from .. import values
from ..drafts import Draft, Section
from ..fifth import SENSES
from ..syntax.tree import Node
from .block import Block, bonuses, limited, listed, recharge, remarked, type_line
from .markup import words

SECTIONS: dict[str, Section] = {
    "BONUS_ACTION": "Bonus actions",
    "REACTION": "Reactions",
    "LEGENDARY_ACTION": "Legendary actions",
}
DEFENSES = ("damage_vulnerabilities", "damage_resistances", "damage_immunities", "condition_immunities")


def recognises(record: Node) -> bool:
    nested = "resistances_and_immunities" in record or ("size" in record and "key" in record["size"])
    return "armor_class" in record and (nested or ("key" in record and "ability_scores" in record))


def read(record: Node, ruleset: Ruleset) -> Draft:
    block = Block(
        words(record["name"]),
        remarked(record["armor_class"].text, words(record["armor_detail"])),
        remarked(record["hit_points"].text, record["hit_dice"].text),
        [record["ability_scores"][name].text for name in ABILITIES],
        _details(record),
        proficiency=record["proficiency_bonus"].text,
    )
    block.add("Traits", [(words(each["name"]), words(each["desc"])) for each in record["traits"]])
    lair = []
    for action in sorted(record["actions"], key=lambda each: each["order_in_statblock"].number()):
        kind = action["action_type"].text.upper()
        entry = (_action_name(action, kind), words(action["desc"]))
        if kind in ("", "ACTION", *SECTIONS):
            block.add(SECTIONS.get(kind, "Actions"), [entry])
        else:
            lair.append(entry)
    block.add_aside("Other Actions", lair)
    return block.drafted(ruleset)


def _details(record: Node) -> dict[str, str]:
    defenses, languages = record["resistances_and_immunities"] or record, record["languages"]
    senses = [f"{name} {record[f'{name}_range'].text} ft." for name in SENSES if record[f"{name}_range"]]
    if record["passive_perception"]:
        senses.append(f"passive Perception {record['passive_perception'].text}")
    rating = next((record[key].text for key in record.keys if key.startswith("challenge_rating")), "")
    fraction = values.challenge(rating, [])
    return {
        "Type": type_line(_name(record["size"]), _name(record["type"]), "", words(record["alignment"])),
        "Speed": _speed(record["speed"] or record["speed_all"]),
        "Saving Throws": bonuses((key[:3], each.text) for key, each in record["saving_throws"].pairs),
        "Skills": bonuses((key, each.text) for key, each in record["skill_bonuses"].pairs),
        # Only the text to display says that a resistance is to nonmagical attacks.
        **{
            key.replace("_", " ").title(): words(defenses[f"{key}_display"]) or listed(map(_name, defenses[key]))
            for key in DEFENSES
        },
        "Senses": listed(senses),
        "Languages": words(languages["as_string"] if isinstance(languages.raw, dict) else languages),
        "Challenge": rating if fraction is None else str(fraction),
    }


def _name(node: Node) -> str:
    return words(node["name"] or node["key"]) if isinstance(node.raw, dict) else words(node)


def _speed(speed: Node) -> str:
    ways = [way for way in ("walk", "burrow", "climb", "fly", "swim") if speed[way]]
    text = listed(f"{way} {speed[way].text} ft.".removeprefix("walk ") for way in ways)
    return remarked(text, "hover" if speed["hover"].flag else "")


def _action_name(action: Node, kind: str) -> str:
    name, figure = words(action["name"]), action["usage_limits.param"].text
    limits = {
        "PER_DAY": f"{figure or 1}/Day",
        "RECHARGE": recharge(figure),
        "RECHARGE_ON_ROLL": recharge(figure),
        "RECHARGE_AFTER_REST": "Recharges after a Short or Long Rest",
    }
    name = limited(remarked(name, words(action["limited_to_form"])), limits.get(action["usage_limits.type"].text, ""))
    cost = action["legendary_action_cost"].number()
    return remarked(name, f"Costs {cost} Actions" if kind == "LEGENDARY_ACTION" and cost > 1 else "")
