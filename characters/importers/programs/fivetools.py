"""Creatures in 5etools' bestiary and homebrew files."""

from combat.rules.fields import quoted
from combat.rules.ruleset import Ruleset

from ..drafts import Draft, Section, Unreadable
from ..saves import SHORT
from ..syntax.tree import Node
from .block import SIZE_LETTERS, Block, bonuses, listed, remarked, type_line
from .markup import words

SECTIONS: dict[str, Section] = {
    "trait": "Traits",
    "action": "Actions",
    "bonus": "Bonus actions",
    "reaction": "Reactions",
    "legendary": "Legendary actions",
}
DEFENSES = {
    "vulnerable": "Damage Vulnerabilities",
    "resist": "Damage Resistances",
    "immune": "Damage Immunities",
    "conditionImmune": "Condition Immunities",
}
ALIGNMENTS = {
    "L": "lawful",
    "N": "neutral",
    "NX": "neutral",
    "NY": "neutral",
    "C": "chaotic",
    "G": "good",
    "E": "evil",
    "U": "unaligned",
    "A": "any alignment",
}
PERIODS = {"daily": "day", "rest": "rest", "restLong": "long rest", "weekly": "week", "monthly": "month"}
ORDINALS = {"1": "1st", "2": "2nd", "3": "3rd"}


def recognises(record: Node) -> bool:
    if "_copy" in record:
        return "source" in record
    return "ac" in record and any(key in record["hp"] for key in ("average", "formula", "special"))


def unpacked(root: Node) -> Node:
    """A homebrew file also holds spells, items and lore, some of which look like creatures."""
    return root["monster"] if "monster" in root and isinstance(root["monster"].raw, list) else root


def read(record: Node, ruleset: Ruleset) -> Draft:
    if record["_copy"]:
        raise Unreadable(
            f"It lists only its changes to {quoted(record['_copy.name'].text)}. "
            "Download the creature's own JSON from 5etools, which has all of it."
        )
    health = record["hp"]
    block = Block(
        words(record["name"]),
        _armor_class(record["ac"]),
        remarked(health["average"].text, health["formula"].text) or words(health["special"]),
        ["" if isinstance(record[short].raw, dict) else record[short].text for short in SHORT],
        _details(record),
    )
    for key, section in SECTIONS.items():
        block.add(section, [("", _opening(record, key))])
        block.add(section, _entries(record[key]))
        casting = [each for each in record["spellcasting"] if _shown_under(each) == key]
        block.add(section, [(words(each["name"]), _spellcasting(each)) for each in casting])
    block.add_aside("Mythic Actions", [("", _prose(record["mythicHeader"])), *_entries(record["mythic"])])
    block.add_aside("Variants", _entries(record["variant"]))
    return block.drafted(ruleset)


def _several(node: Node) -> list[Node]:
    return list(node) if isinstance(node.raw, list) else [node] if node.given else []


def _inner(node: Node, key: str) -> Node:
    """Most values are either plain, or an object that holds the value beside a remark."""
    return node[key] if isinstance(node.raw, dict) else node


def _remark(node: Node, key: str) -> Node:
    return node[key] if isinstance(node.raw, dict) else Node()


def _details(record: Node) -> dict[str, str]:
    kind, passive = record["type"], record["passive"].text
    size = listed((SIZE_LETTERS.get(each.text, each.text) for each in _several(record["size"])), " or ")
    name = words(_inner(_inner(kind, "type"), "choose"), " or ")
    if swarm := _remark(kind, "swarmSize").text:
        name = f"swarm of {SIZE_LETTERS.get(swarm, swarm)} {name}s"
    tags = listed(words(_inner(each, "tag")) for each in _remark(kind, "tags"))
    return {
        "Type": type_line(size, name, tags, _alignment(record["alignment"])),
        "Speed": _speed(record["speed"]),
        "Saving Throws": _bonuses(record["save"]),
        "Skills": _bonuses(record["skill"]),
        **{label: _defenses(record[key], key) for key, label in DEFENSES.items()},
        "Gear": listed(words(_inner(each, "item")).split("|")[0] for each in _several(record["gear"])),
        "Senses": listed([words(record["senses"]), passive and f"passive Perception {passive}"]),
        "Languages": words(record["languages"]),
        "Challenge": _inner(record["cr"], "cr").text,
    }


def _alignment(node: Node) -> str:
    parts = _several(node)
    if any(isinstance(each.raw, dict) for each in parts):
        return listed(
            (words(_remark(each, "special")) or _alignment(_remark(each, "alignment")) for each in parts), " or "
        )
    names = list(dict.fromkeys(ALIGNMENTS.get(each.text, each.text) for each in parts))
    return listed(names, " ") if len(parts) <= 2 else f"any of {listed(names)}"


def _armor_class(node: Node) -> str:
    """The first figure is the usual one, and the others are remarks."""
    texts = []
    for each in _several(node):
        figure = words(_remark(each, "special")) or _inner(each, "ac").text
        texts.append((figure, listed([words(_remark(each, "from")), words(_remark(each, "condition"))], " ")))
    if not texts:
        return ""
    (figure, source), *others = texts
    return remarked(figure, listed([source, *(listed(other, " ") for other in others)], "; "))


def _speed(node: Node) -> str:
    if not isinstance(node.raw, dict):
        return words(node)
    ways = [(way, node[way]) for way in ("walk", "burrow", "climb", "fly", "swim") if node[way].given]
    return listed(
        f"{way} {_inner(each, 'number').text} ft. {words(_remark(each, 'condition'))}".removeprefix("walk ").strip()
        for way, each in ways
    )


def _bonuses(node: Node) -> str:
    if isinstance(node.raw, str):
        return words(node)
    return bonuses((key, each.text) for key, each in node.pairs if not isinstance(each.raw, list | dict))


def _defenses(node: Node, key: str) -> str:
    """Such as "cold; bludgeoning, piercing from nonmagical attacks"."""
    clauses = [listed(words(each) for each in _several(node) if not isinstance(each.raw, dict))]
    for each in _several(node):
        if isinstance(each.raw, dict):
            before, kinds, after = words(each["preNote"]), _defenses(each[key], key), words(each["note"])
            clauses.append(words(each["special"]) or listed([before, kinds, after], " "))
    return listed(clauses, "; ")


def _entries(node: Node) -> list[tuple[str, str]]:
    return [(words(each["name"]), _prose(each["entries"])) for each in node]


def _prose(node: Node) -> str:
    """Entries hold lists, tables and more entries."""
    if isinstance(node.raw, list):
        return listed(map(_prose, node), " ")
    if not isinstance(node.raw, dict):
        return words(node)
    name = words(node["name"] or node["caption"])
    parts = [_prose(node[key]) for key in ("entry", "entries", "items", "text", "colLabels", "rows", "row")]
    roll = listed((each.text for key, each in node["roll"].pairs if key != "pad"), "-")
    return listed([name and f"{name.rstrip('.:')}.", roll, *parts], " ")


def _opening(record: Node, key: str) -> str:
    """5etools writes the legendary actions' opening words itself, unless the file has others."""
    if key == "legendary" and record[key] and not record["legendaryHeader"]:
        return f"It can take {record['legendaryActions'].number(3)} legendary actions."
    return _prose(record[f"{key}Header"])


def _shown_under(casting: Node) -> str:
    return casting["displayAs"].text if casting["displayAs"].text in SECTIONS else "trait"


def _spellcasting(casting: Node) -> str:
    """A list that is hidden is named in the opening words."""
    hidden = casting["hidden"].words
    lists = [
        (label, casting[key])
        for key, label in (("constant", "Constant"), ("will", "At will"), ("ritual", "Rituals"))
        if key not in hidden
    ]
    for key, period in PERIODS.items():
        for uses, spells in () if key.lower() in hidden else casting[key].pairs:
            lists.append((f"{uses.removesuffix('e')}/{period}{' each' if uses.endswith('e') else ''}", spells))
    for key, label in (("recharge", "Recharge {}"), ("charges", "{} charges"), ("legendary", "{} legendary actions")):
        lists += [(label.format(figure), spells) for figure, spells in casting[key].pairs if key not in hidden]
    if "spells" not in hidden:
        lists += [(_spell_level(level, each), each["spells"]) for level, each in casting["spells"].pairs]
    lines = [f"{label}: {listed(words(_inner(each, 'entry')) for each in spells)}" for label, spells in lists if spells]
    return listed([_prose(casting["headerEntries"]), *lines, _prose(casting["footerEntries"])], " ")


def _spell_level(level: str, spells: Node) -> str:
    if level == "0":
        return "Cantrips (at will)"
    top, lowest = (ORDINALS.get(each, f"{each}th") for each in (level, spells["lower"].text))
    slots = spells["slots"].number()
    noun = "slot" if slots == 1 else "slots"
    if spells["lower"] and lowest != top:
        return f"{lowest}-{top} level ({slots} {top}-level {noun})"
    return remarked(f"{top} level", f"{slots} {noun}" if slots else "")
