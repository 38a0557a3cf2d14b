"""What D&D Beyond's sheet works out, and its JSON leaves out: scores, AC and HP."""

from collections import defaultdict
from collections.abc import Iterator

from combat.rules.shared.d20 import bonus_by_level, modifier
from combat.rules.shared.fifth_sheets import ABILITIES

from ..drafts import Unreadable
from ..saves import Saves
from ..syntax.tree import Node
from ..values import explained

MAX_ITEMS = 2_000
LIGHT, MEDIUM, HEAVY, SHIELD = 1, 2, 3, 4
# The `typeId` of what a player has typed over on the sheet.
AC_OVERRIDE, AC_MAGIC, AC_OTHER, AC_BASE = 1, 2, 3, 4
SAVE_OVERRIDE, SAVE_OTHER, SAVE_MAGIC, SAVE_PROFICIENCY = 38, 39, 40, 41
# By the value of SAVE_PROFICIENCY, how many halves of the proficiency bonus are added.
HALVES = {1: 0, 2: 1, 3: 2, 4: 4}


def ability_of(stat: Node) -> str:
    """Empty where the file names none."""
    return ABILITIES[stat.number() - 1] if 1 <= stat.number() <= len(ABILITIES) else ""


def granted(item: Node) -> list[Node]:
    """An item's modifiers, less those that wait on attunement."""
    attuned, definition = item["isAttuned"].flag, item["definition"]
    return [each for each in definition["grantedModifiers"] if attuned or not each["requiresAttunement"].flag]


class Character:
    def __init__(self, data: Node) -> None:
        if missing := [key for key in ("classes", "modifiers", "inventory") if not data[key].given]:
            raise Unreadable(f"It has no “{missing[0]}”, so its figures cannot be worked out. Save the whole file.")
        self.data, self.classes, self.inventory = data, list(data["classes"]), list(data["inventory"])
        if len(self.inventory) > MAX_ITEMS or len(self.classes) > 20:
            raise Unreadable(f"The limit is {MAX_ITEMS:,} items and 20 classes.")
        self.notes: list[str] = []
        self.level = sum(each["level"].number(None) for each in self.classes)
        if self.level < 1:
            raise Unreadable("It has no class yet. Finish the character first.")
        self.proficiency = bonus_by_level(self.level)
        self.owners = {each["definition.id"].text: (owner, each) for owner, each in self._all_features()}
        self.typed = {
            (each["typeId"].number(), each["valueId"].text): each["value"] for each in data["characterValues"]
        }
        self.modifiers: dict[tuple[str, str], list[Node]] = defaultdict(list)
        self.class_of: dict[int, Node] = {}
        for count, each in enumerate(self._modifiers()):
            if count >= MAX_ITEMS:
                raise Unreadable(f"The limit is {MAX_ITEMS:,} modifiers.")
            self.modifiers[each["type"].text.lower(), each["subType"].text.lower()].append(each)
        self.scores: dict[str, int] = {}
        self.scores = {name: self._score(name) for name in ABILITIES}
        self.proficiency += self.bonus("proficiency-bonus")

    def _all_features(self) -> Iterator[tuple[Node, Node]]:
        return ((owner, feature) for owner in self.classes for feature in owner["classFeatures"])

    def features(self) -> Iterator[Node]:
        """The class features of the levels reached."""
        for owner, feature in self._all_features():
            if feature["definition.requiredLevel"].number() <= owner["level"].number():
                yield feature

    def _modifiers(self) -> Iterator[Node]:
        for source in ("race", "background", "feat"):
            yield from self.data[f"modifiers.{source}"]
        for each in self.data["modifiers.class"]:
            owner, feature = self.owners.get(each["componentId"].text, (Node(), Node()))
            too_early = feature["definition.requiredLevel"].number() > owner["level"].number()
            later_class = len(self.classes) > 1 and owner and not owner["isStartingClass"].flag
            if not too_early and not (later_class and each["availableToMulticlass"].raw is False):
                self.class_of[id(each.raw)] = owner
                yield each
        # `modifiers.item` also lists what is in the backpack, and a weapon's own +1 as if it were everyone's.
        for item in self.inventory:
            definition = item["definition"]
            worn = item["equipped"].flag or (item["isAttuned"].flag and not definition["canEquip"].flag)
            if worn and not definition["isConsumable"].flag:
                own = ("damage",) if definition["filterType"].text == "Weapon" else ()
                yield from (each for each in granted(item) if each["type"].text not in own)

    def find(self, kind: str, *subtypes: str) -> list[Node]:
        """Those that always apply. One with a restriction is noted instead."""
        found = []
        for each in (each for subtype in subtypes for each in self.modifiers.get((kind, subtype), ())):
            limit = each["restriction"].text
            if limit and kind in ("bonus", "damage", "resistance", "immunity") and "-score" not in each["subType"].text:
                self.notes.append(f"Not applied, as it has a condition: {kind} {each['subType'].text} ({limit[:120]}).")
            else:
                found.append(each)
        return found

    def amount(self, each: Node) -> int:
        ability = ability_of(each["statId"])
        if not each["value"].given and (dice := (each["dice"] or each["die"])["diceString"].text):
            self.notes.append(f"Not applied, as it is dice: {dice} to {each['subType'].text}.")
        number = each["value"].number() or each["fixedValue"].number()
        return number + (self.mod(ability) if ability in self.scores else 0)

    def bonus(self, *subtypes: str) -> int:
        return sum(map(self.amount, self.find("bonus", *subtypes)))

    def mod(self, ability: str) -> int:
        return modifier(self.scores[ability])

    def _score(self, name: str) -> int:
        base, extra, override = (
            next((each["value"] for each in self.data[key] if ability_of(each["id"]) == name), Node(None, name))
            for key in ("stats", "bonusStats", "overrideStats")
        )
        if override.number():
            return override.number()
        raised = (
            each for each in self.find("bonus", "ability-score-maximum") if ability_of(each["statId"]) in ("", name)
        )
        most = max(base.number(None), 20 + sum(each["value"].number() for each in raised))
        score = base.number(None) + sum(each["value"].number() for each in self.find("bonus", f"{name}-score"))
        if score > most:
            self.notes.append(f"{name.capitalize()} adds up to {score}, and is held at its maximum of {most}.")
        fixed = (each["value"].number() for each in self.find("set", f"{name}-score"))
        return max([min(score, most) + extra.number(), *fixed])

    def saves(self) -> Saves:
        bonus = self.bonus("saving-throws")
        saves = Saves(bonus=bonus)
        for number, name in enumerate(ABILITIES, 1):
            override, other, magic, level = (
                self.typed.get((kind, str(number)), Node())
                for kind in (SAVE_OVERRIDE, SAVE_OTHER, SAVE_MAGIC, SAVE_PROFICIENCY)
            )
            trained = self.find("proficiency", f"{name}-saving-throws", "saving-throws")
            halves = HALVES.get(level.number(), 2 if trained else 0)
            if halves >= 2:
                saves.proficient.append(name)
            own = self.bonus(f"{name}-saving-throws") + other.number() + magic.number()
            saves.printed[name] = override.number(self.mod(name) + self.proficiency * halves // 2 + bonus + own)
        return saves

    def hit_points(self) -> tuple[int, str]:
        if override := self.data["overrideHitPoints"].number():
            return override, "Typed in on D&D Beyond"
        levelled = sum(
            self.amount(each) * self.class_of.get(id(each.raw), Node())["level"].number(self.level)
            for each in self.find("bonus", "hit-points-per-level")
        )
        base = self.data["baseHitPoints"].number(None)
        parts = [
            ("Hit dice", base),
            ("Constitution", self.mod("constitution") * self.level),
            ("Features", levelled),
            ("Bonus", self.data["bonusHitPoints"].number()),
        ]
        total = sum(value for _, value in parts)
        if self.data["preferences.hitPointType"].number() == 1 and (fixed := self._fixed_hit_dice()) != base:
            self.notes.append(f"Check its HP: the stored hit dice give {total}, and fixed ones {total - base + fixed}.")
        return total, explained(parts)

    def _fixed_hit_dice(self) -> int:
        total = 0
        for each in self.classes:
            die = each["definition.hitDice"].number()
            first = each["isStartingClass"].flag or len(self.classes) == 1
            usual = die // 2 + 1
            total += (die if first else usual) + usual * (each["level"].number() - 1)
        return total

    def armor_class(self) -> tuple[int, str]:
        typed = {kind: value for (kind, _), value in self.typed.items() if kind <= AC_BASE and value.given}
        if override := typed.get(AC_OVERRIDE, Node()).number():
            return override, "Typed in on D&D Beyond"
        worn = [item["definition"] for item in self.inventory if item["equipped"].flag]
        suits = [each for each in worn if each["armorTypeId"].number() in (LIGHT, MEDIUM, HEAVY)]
        shields = [each for each in worn if each["armorTypeId"].number() == SHIELD]
        ways = [self._armored(suit) for suit in suits] or self._unarmored(bool(shields))
        if suits and self.find("ignore", "unarmored-while-armored"):
            ways += self._unarmored(bool(shields))
        parts = max(ways, key=lambda way: sum(value for _, value in way))
        if base := typed.get(AC_BASE, Node()).number():
            parts = [("Typed base", base)]
        if shields:
            parts.append(
                max(((each["name"].text, each["armorClass"].number(2)) for each in shields), key=lambda x: x[1])
            )
        in_armor = self.bonus("armored-armor-class") if suits else 0
        parts.append(("Items and features", self.bonus("armor-class") + in_armor))
        parts.append(("Typed bonus", sum(typed.get(kind, Node()).number() for kind in (AC_MAGIC, AC_OTHER))))
        if self.find("bonus", "dual-wield-armor-class"):
            self.notes.append("The AC bonus for holding two weapons is not counted.")
        return sum(value for _, value in parts), explained(parts)

    def _armored(self, suit: Node) -> list[tuple[str, int]]:
        caps = (
            each["value"].number() for each in self.find("set", "ac-max-dex-armored-modifier", "ac-max-dex-modifier")
        )
        dexterity = self.mod("dexterity")
        allowed = {LIGHT: dexterity, MEDIUM: min(dexterity, max([2, *caps])), HEAVY: 0}[suit["armorTypeId"].number()]
        return [(suit["name"].text, suit["armorClass"].number(None)), ("Dexterity", allowed)]

    def _unarmored(self, shield: bool) -> list[list[tuple[str, int]]]:
        dexterity = ("Dexterity", self.mod("dexterity"))
        ways = [[("No armor", 10), dexterity]]
        caps = [each["value"].number() for each in self.find("set", "ac-max-dex-modifier")]
        ignoring = {each["componentId"].text for each in self.find("ignore", "unarmored-dex-ac-bonus")}
        for each in self.find("set", "unarmored-armor-class"):
            if shield and self.class_of.get(id(each.raw), Node())["definition.name"].text == "Monk":
                continue
            counted = 0 if each["componentId"].text in ignoring else min([dexterity[1], *caps])
            source = ability_of(each["statId"]).capitalize() or "Natural armor"
            ways.append([("No armor", 10), ("Dexterity", counted), (source, self.amount(each))])
        ways += [[("Natural armor", self.amount(each))] for each in self.find("set", "minimum-base-armor")]
        return [[*way, ("Unarmored bonus", self.bonus("unarmored-armor-class"))] for way in ways]
