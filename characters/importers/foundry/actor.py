"""What Foundry works out when it loads an actor, and leaves out of an export: scores, proficiency, AC and HP."""

import math
import re
from functools import cached_property

from combat.rules.shared.d20 import bonus_by_level, modifier

from .. import fifth, values
from ..drafts import Unreadable, skipping
from ..saves import SHORT, Saves
from ..syntax.tree import Node
from . import effects, formulas
from .effects import Changed, system

MAX_ITEMS = 2_000
UNARMORED = {
    "mage": ("Mage Armor", 13, ()),
    "draconic": ("Draconic Resilience", 13, ()),
    "unarmoredmonk": ("Unarmored Defense", 10, ("wis",)),
    "unarmoredbarb": ("Unarmored Defense", 10, ("con",)),
    "unarmoredbard": ("Unarmored Defense", 10, ("cha",)),
}


def category(data: Node, *older: str) -> str:
    """A weapon's or an armor's kind, which moved to `type.value` in 3.0."""
    newer = data["type.value"].text if isinstance(data["type"].raw, dict) else ""
    return (newer or next(filter(None, (data[path].text for path in older)), "")).lower()


def slug(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")


class Actor:
    def __init__(self, document: Node) -> None:
        if "items" not in document:
            raise Unreadable("It has no “items”, so its armor and weapons are unknown. Export the actor again.")
        self.document, self.items = document, list(document["items"])
        if len(self.items) > MAX_ITEMS:
            raise Unreadable(f"The limit is {MAX_ITEMS:,} items on an actor.")
        self.notes: list[str] = []
        self.sheet = Changed(document, effects.on_actor(document, self.items), self.notes)
        self.data = self.sheet.data
        self.is_npc = document["type"].text.lower() == "npc"
        self.classes = self.of_type("class")
        self.level = sum(system(each)["levels"].number(1) for each in self.classes)
        self.challenge = values.challenge(self.data["details.cr"].text, self.notes) if self.is_npc else None
        self.proficiency = bonus_by_level(max(self.level, fifth.level_of(self.challenge)))
        self.scores = {short: self.data[f"abilities.{short}.value"].number(None) for short in SHORT}
        self.known: dict[str, int] = {}
        for short, score in self.scores.items():
            with skipping(f"an effect on {SHORT[short]}", self.notes):
                self.scores[short] = self.sheet.number(f"abilities.{short}.value", score, self.total)
        self.proficiency = self.sheet.number("attributes.prof", self.proficiency, self.total)

    def of_type(self, *kinds: str) -> list[Node]:
        return [item for item in self.items if item["type"].text.lower() in kinds]

    @cached_property
    def item_names(self) -> dict[str, str]:
        return {item["_id"].text: item["name"].text for item in self.items}

    def mod(self, short: str) -> int:
        return modifier(self.scores[short]) if short in self.scores else 0

    def flag(self, name: str) -> str:
        changes = self.sheet.of(f"flags.dnd5e.{name}")
        return changes[-1].value if changes else self.document[f"flags.dnd5e.{name}"].text

    @cached_property
    def spell_ability(self) -> str:
        of_classes = (system(each)["spellcasting"] for each in self.of_type("class", "subclass"))
        abilities = [each["ability"].text for each in of_classes if "ability" in each]
        # A new actor has Intelligence here, whatever its class.
        chosen = self.data["attributes.spellcasting"].text
        return chosen if chosen in abilities else next(filter(None, abilities), chosen or "int")

    @cached_property
    def caster_level(self) -> int:
        listed = self.data["details.spellLevel"].number() or self.data["attributes.spell.level"].number()
        return max(1, min(self.level or listed or fifth.level_of(self.challenge), 20))

    def spell_dc(self, short: str) -> int:
        return 8 + self.proficiency + self.mod(short) + self.total(self.sheet.formula("bonuses.spell.dc"))

    def total(self, formula: str) -> int:
        return formulas.total(formula, self.lookup)

    def lookup(self, name: str) -> object:
        match name.split("."):
            case ["prof"] | ["attributes", "prof"]:
                return self.proficiency
            case ["abilities", short, "mod" | "value" | "dc" as part] if short in self.scores:
                dc = 8 + self.proficiency + self.mod(short)
                return {"mod": self.mod(short), "value": self.scores[short], "dc": dc}[part]
            case ["details", "level"]:
                return self.level
            case ["attributes", "spelldc"] | ["attributes", "spell", "dc"]:
                return 8 + self.proficiency + self.mod(self.spell_ability)
            case ["attributes", "spellmod"] | ["attributes", "spell", "mod"]:
                return self.mod(self.spell_ability)
            case ["attributes", "spell", "attack"]:
                return self.proficiency + self.mod(self.spell_ability)
            case ["attributes", "ac", part] if part in self.known:
                return self.known[part]
            case ["classes", wanted, "levels"]:
                return sum(system(each)["levels"].number(1) for each in self.classes if self.key(each) == wanted)
            case ["scale", owner, scale, *part] if (owner, scale) in self._scales:
                return _scale_value(self._scales[owner, scale], "".join(part))
        raise Unreadable(f"its formula uses @{name[:60]}, which the export does not give.")

    @staticmethod
    def key(item: Node) -> str:
        return system(item)["identifier"].text.lower() or slug(item["name"].text)

    @cached_property
    def _scales(self) -> dict[tuple[str, str], Node]:
        """Each value that grows with level, at the level reached."""
        levels = {self.key(each): system(each)["levels"].number(1) for each in self.classes}
        found = {}
        for item in self.of_type("class", "subclass", "race"):
            level = levels.get(system(item)["classIdentifier"].text or self.key(item), self.level)
            for step in (each for each in system(item)["advancement"] if each["type"].text == "ScaleValue"):
                name = step["configuration.identifier"].text.lower() or slug(step["title"].text)
                reached = (step[f"configuration.scale.{each}"] for each in range(min(level, 30), 0, -1))
                found[self.key(item), name] = next(filter(None, reached), Node())
        return found

    def saves(self) -> Saves:
        bonus = self.sheet.bonus("bonuses.abilities.save", self.total)
        saves = Saves(bonus=bonus)
        for short, name in SHORT.items():
            times = self._save_proficiency(short)
            if times >= 1:
                saves.proficient.append(name)
            own = self.sheet.bonus(f"abilities.{short}.bonuses.save", self.total)
            saves.printed[name] = self.mod(short) + math.floor(times * self.proficiency) + bonus + own
        return saves

    def _save_proficiency(self, short: str) -> float:
        """How many times the proficiency bonus is added."""
        times = self.times_proficient(f"abilities.{short}.proficient")
        return max(times, 1) if Node(self.flag("diamondSoul")).flag else times

    def times_proficient(self, path: str) -> float:
        times = _multiplier(self.data[path])
        for change in self.sheet.of(path):
            changed = _multiplier(Node(change.value))
            times = changed if change.mode in ("override", "downgrade") else max(times, changed)
        return times

    def armor_class(self) -> tuple[int, str]:
        stored = self.data["attributes.ac"]
        if "calc" not in stored:
            return (stored["value"] if "value" in stored else stored["flat"]).number(None), "As stored"
        calc = self.sheet.text("attributes.ac.calc").lower()
        if calc == "flat":
            return self._changed("flat", stored["flat"].number(None)), "As stored"
        armor, shield = self._worn("light", "medium", "heavy", "natural"), self._worn("shield")
        parts = self._base_armor(calc, armor)
        parts += [(shield[0], shield[1])] if shield else []
        bonus = self.sheet.bonus("attributes.ac.bonus", self.total)
        parts.append((self.sheet.sources("attributes.ac.bonus") or "Bonus", bonus))
        total = sum(value for _, value in parts)
        final = max(self._changed("value", total), self._changed("min", 0))
        return final, values.explained([*parts, ("Effects", final - total)])

    def _changed(self, part: str, value: int) -> int:
        with skipping("an effect on AC", self.notes):
            return self.sheet.number(f"attributes.ac.{part}", value, self.total)
        return value

    def _base_armor(self, calc: str, armor: tuple[str, int, int] | None) -> list[tuple[str, int]]:
        name, base, dexterity = armor or ("No armor", 10, self.mod("dex"))
        base = self._changed("armor", base)
        self.known = {"armor": base, "dex": dexterity, "base": base}
        if calc == "natural":
            return [("Natural armor", self._changed("flat", self.data["attributes.ac.flat"].number(None)))]
        if calc == "custom":
            return [("Its own formula", self.total(self.sheet.text("attributes.ac.formula") or "@attributes.ac.none"))]
        if calc in UNARMORED:
            label, base, others = UNARMORED[calc]
            return [(label, base), *((SHORT[short].capitalize(), self.mod(short)) for short in ("dex", *others))]
        if calc not in ("default", ""):
            raise Unreadable(f"Its AC is worked out by “{calc[:40]}”, which ToHit does not know. Set it to Flat.")
        return [(name, base), ("Dexterity", dexterity)]

    def _worn(self, *kinds: str) -> tuple[str, int, int] | None:
        """The first such item that is equipped: its name, its AC, and the Dexterity that it allows."""
        for item in self.of_type("equipment"):
            data = system(item)
            if (kind := category(data, "armor.type")) in kinds and data["equipped"].flag:
                worn = Changed(item, effects.on_item(item), self.notes)
                magic = worn.number("armor.magicalBonus", self.total(data["armor.magicalBonus"].text), self.total)
                value = worn.number("armor.value", data["armor.value"].number(), self.total)
                dexterity = 0 if kind == "heavy" else min(self.mod("dex"), data["armor.dex"].number(99))
                return item["name"].text, value + magic if effects.is_attuned(item) else value, dexterity
        return None

    def hit_points(self) -> tuple[int, str]:
        stored = self.data["attributes.hp"]
        if stored["max"].number():
            return self.sheet.number("attributes.hp.max", stored["max"].number(), self.total), "As stored"
        rolled = [points for each in self.classes for points in _advancement(each)]
        if not rolled:
            self.notes.append("The file has no maximum HP, nor hit dice by level: its current HP is used.")
            return stored["value"].number(None), "Its current HP"
        each_level, overall = (
            self.total(self.sheet.formula(f"attributes.hp.bonuses.{name}")) for name in ("level", "overall")
        )
        parts = [
            ("Hit dice", sum(rolled)),
            ("Constitution", sum(max(1, points + self.mod("con")) - points for points in rolled)),
            ("Bonuses", each_level * self.level + overall),
        ]
        total = self.sheet.number("attributes.hp.max", sum(value for _, value in parts), self.total)
        if len(rolled) != self.level or stored["value"].number() > total + stored["tempmax"].number():
            self.notes.append(f"Check its HP: {len(rolled)} hit dice give {total}, and it has {stored['value'].text}.")
        return total, values.explained(parts)


def _multiplier(proficient: Node) -> float:
    return {"0.5": 0.5, "2": 2}.get(proficient.text, 1 if proficient.flag else 0)


def _advancement(item: Node) -> list[int]:
    """A class's hit points at each of its levels."""
    data = system(item)
    die = Node((data["hd.denomination"] or data["hitDice"]).text.lstrip("d"), "hitDice").number()
    steps = next((each["value"] for each in data["advancement"] if each["type"].text == "HitPoints"), Node())
    chosen = (steps[str(level + 1)] for level in range(min(data["levels"].number(1), 30)))
    return [{"max": die, "avg": die // 2 + 1}.get(each.text) or each.number() for each in chosen if each.given]


def _scale_value(value: Node, part: str) -> str:
    faces = value["faces"].text or value["die"].text
    if not faces:
        return value["value"].text or "0"
    count = value["number"].text or value["n"].text
    parts = {"die": f"d{faces}", "denom": f"d{faces}", "faces": faces, "number": count or "1"}
    return parts.get(part, f"{count}d{faces}")
