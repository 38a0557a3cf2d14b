"""A monster in the SRD's JSON or Open5e's, written out as the stat block that it came from."""

import re
from collections.abc import Callable, Iterable
from functools import partial

from .drafts import Passage, Section, skipping
from .fifth import PrintedCreature, scores_line
from .syntax.tree import Node, parse_json

SECTIONS: dict[str, Section] = {
    "special_abilities": "Traits",
    "actions": "Actions",
    "bonus_actions": "Bonus actions",
    "reactions": "Reactions",
    "legendary_actions": "Legendary actions",
}


def section(record: Node, name: str) -> Node:
    """Open5e's own data files keep each list as JSON in a string."""
    packed = record[f"{name}_json"]
    return parse_json(packed.raw) if packed and isinstance(packed.raw, str) else record[name]


def plain(node: Node) -> str:
    return " ".join(re.sub(r"<[^<>]{1,100}>", " ", re.sub("[*_]", "", node.text)).split())


def passages(record: Node, creature: PrintedCreature) -> list[Passage]:
    notes = creature.notes
    saves = (f"{name[:3].capitalize()} {figure:+}" for name, figure in creature.saves.printed.items())
    lines: dict[str, Callable[[], str]] = {
        "Type": partial(_type, record),
        "Armor Class": lambda: str(creature.defense),
        "Hit Points": lambda: f"{creature.max_hp}{_aside(record['hit_points_roll'].text or record['hit_dice'].text)}",
        "Speed": lambda: _listed(section(record, "speed"), " ft.").removeprefix("walk "),
        "Scores": lambda: "".join(each.text for each in scores_line(creature)),
        "Saving Throws": lambda: ", ".join(saves),
        "Skills": partial(_skills, record),
        "Damage Vulnerabilities": lambda: "; ".join(record["damage_vulnerabilities"].words),
        "Damage Resistances": lambda: "; ".join(record["damage_resistances"].words),
        "Damage Immunities": lambda: "; ".join(record["damage_immunities"].words),
        "Condition Immunities": lambda: _listed(record["condition_immunities"]).lower(),
        "Senses": lambda: _listed(record["senses"]),
        "Languages": lambda: _listed(record["languages"]),
        "Challenge": lambda: _challenge(record, creature),
        "": lambda: plain(record["desc"]),
    }
    found = []
    for label, line in lines.items():
        with skipping(f"its {label.lower() or 'description'}", notes):
            found += [Passage("Details", label, text)] if (text := line()) else []
    for key, heading in SECTIONS.items():
        if key == "legendary_actions" and isinstance(record["legendary_desc"].raw, str) and record["legendary_desc"]:
            found.append(Passage(heading, "", plain(record["legendary_desc"])))
        for action in section(record, key):
            with skipping(action["name"].text, notes):
                found.append(Passage(heading, action["name"].text + _aside(_usage(action)), plain(action["desc"])))
    return found


def _aside(text: str) -> str:
    return f" ({text})" if text else ""


def _type(record: Node) -> str:
    kind = f"{record['size'].text} {record['type'].text}{_aside(record['subtype'].text)}".strip()
    return ", ".join(filter(None, (kind, record["alignment"].text)))


def _challenge(record: Node, creature: PrintedCreature) -> str:
    earned = f"{record['xp'].text} XP" if record["xp"].given else ""
    return "" if creature.challenge is None else f"{creature.challenge}{_aside(earned)}"


def _listed(node: Node, unit: str = "") -> str:
    """Text as it is; the names in a list; or an object's names, each with its figure."""
    items: Iterable[str]
    if isinstance(node.raw, dict):
        pairs = ((key.replace("_", " "), value) for key, value in node.raw.items() if value)
        items = (
            key if value is True else f"{key} {Node(value, key).text}{unit if isinstance(value, int) else ''}"
            for key, value in pairs
        )
    elif isinstance(node.raw, list):
        items = ((each["name"] or each["index"] if isinstance(each.raw, dict) else each).text for each in node)
    else:
        return node.text
    return ", ".join(items)


def _skills(record: Node) -> str:
    listed = section(record, "skills")
    if listed and not isinstance(listed.raw, dict):
        return _listed(listed)
    skills = {key: Node(value, key) for key, value in (listed.raw or {}).items()}
    for each in record["proficiencies"]:
        label = each["proficiency.index"].text or each["proficiency.name"].text or each["name"].text
        if found := re.fullmatch(r"skill\W+(.*)", label, re.I):
            skills[found[1]] = each["value"]
    return ", ".join(f"{re.sub('[-_]', ' ', name).title()} {bonus.number():+}" for name, bonus in skills.items())


def _usage(action: Node) -> str:
    """The suffix that the book prints after the name."""
    usage = action["usage"]
    spells = action["spellcasting.spells"] if isinstance(action["spellcasting"].raw, dict) else Node()
    if not usage and len(listed := list(spells)) == 1:
        usage = listed[0]["usage"]
    match usage["type"].text if isinstance(usage.raw, dict) else "":
        case "recharge on roll":
            return f"Recharge {usage['min_value'].number(6)}–6".replace("6–6", "6")
        case "per day":
            return f"{usage['times'].number(1)}/Day"
        case "recharge after rest":
            return f"Recharges after a {' or '.join(map(str.capitalize, usage['rest_types'].words)) or 'Long'} Rest"
    return ""
