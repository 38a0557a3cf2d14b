"""Active effects: which are in force, and what they make of a stored value."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from combat.rules.errors import RulesError
from combat.rules.fields import MAX_DICE_VALUE

from ..drafts import Unreadable, skipping
from ..syntax.tree import Node

MAX_CHANGES = 1_000
MODES = ("custom", "multiply", "add", "downgrade", "upgrade", "override")


class Change(NamedTuple):
    source: str
    key: str
    mode: str
    value: str


def system(document: Node) -> Node:
    return document["system"] if "system" in document else document["data"]


def is_attuned(item: Node) -> bool:
    """Or needs no attunement. Before 3.2, 1 means that it is needed and 2 that it is done."""
    data = system(item)
    return data["attunement"].text not in ("1", "required") or data["attuned"].flag


def _in_use(item: Node) -> bool:
    data = system(item)
    return ("equipped" not in data or data["equipped"].flag) and is_attuned(item)


def _label(effect: Node) -> str:
    return effect["name"].text or effect["label"].text


def on_actor(actor: Node, items: list[Node]) -> Iterator[Node]:
    """Before 3.0 an item's effects were copied to its actor; since, they apply from the item."""
    by_id = {item["_id"].text: item for item in items}
    copied = set()
    for effect in actor["effects"]:
        origin = effect["origin"].text.rpartition(".")[2]
        copied.add((origin, _label(effect)))
        if origin not in by_id or _in_use(by_id[origin]):
            yield effect
    version = actor["_stats.systemVersion"].text or actor["flags.exportSource.systemVersion"].text
    if re.match(r"[012]\.", version) or "system" not in actor:
        return
    for item in filter(_in_use, items):
        for effect in item["effects"]:
            own = effect["transfer"].flag and effect["type"].text != "enchantment"
            if own and (item["_id"].text, _label(effect)) not in copied:
                yield effect


def on_item(item: Node) -> Iterator[Node]:
    """Enchantments put on this item, and not those that it offers to others."""
    offered = {each["_id"].text for activity in system(item)["activities"] for each in activity["effects"]}
    for effect in item["effects"]:
        origin = effect["origin"].text
        applied = origin and origin.rpartition(".")[2] != item["_id"].text and effect["_id"].text not in offered
        if effect["type"].text == "enchantment" and applied:
            yield effect


class Changed:
    """A document's data, seen through the effects on it."""

    def __init__(self, document: Node, effects: Iterable[Node], notes: list[str]) -> None:
        self.data, self.notes = system(document), notes
        self.changes: dict[str, list[Change]] = defaultdict(list)
        self.skipped: set[Change] = set()
        ranked = []
        for effect in (each for each in effects if not each["disabled"].flag):
            for change in effect["changes"] or effect["system.changes"]:
                mode = change["type"].text or MODES[change["mode"].number(2) % len(MODES)]
                rank = change["priority"].number(10 * MODES.index(mode) if mode in MODES else 0)
                value = "" if isinstance(change["value"].raw, dict | list) else change["value"].text
                key = re.sub(r"^(?:system|data)\.", "", change["key"].text.lower())
                ranked.append((rank, key, Change(_label(effect), key, mode, value)))
        if len(ranked) > MAX_CHANGES:
            raise Unreadable(f"The limit is {MAX_CHANGES:,} changes by effects.")
        for _, key, each in sorted(ranked, key=lambda entry: entry[0]):
            self.changes[key].append(each)

    def of(self, path: str) -> list[Change]:
        return self.changes.get(path.lower(), [])

    def text(self, path: str) -> str:
        overrides = [change.value for change in self.of(path) if change.mode in ("override", "custom")]
        return overrides[-1] if overrides else self.data[path].text

    def words(self, path: str) -> list[str]:
        added = [change.value.lower() for change in self.of(path)]
        removed = {word[1:] for word in added if word.startswith("-")}
        return [word for word in self.data[path].words + added if word.lstrip("-") not in removed]

    def formula(self, path: str) -> str:
        """A bonus, to which effects add terms."""
        parts = [self.data[path].text]
        for change in self.of(path):
            parts = [*parts, change.value] if change.mode in ("add", "custom") else [change.value]
        return " + ".join(part.lstrip("+ ") for part in parts if part not in ("", "0"))

    def bonus(self, path: str, total: Callable[[str], int]) -> int:
        """A bonus that must be a number. A term with dice is noted, and the others still count."""
        amount = 0
        with skipping(f"its own {path}", self.notes):
            amount = total(self.data[path].text)
        for change in self.of(path):
            try:
                more = total(change.value)
            except RulesError as error:
                self._skip(change, str(error))
            else:
                amount = amount + more if change.mode in ("add", "custom") else more
        return amount

    def _skip(self, change: Change, why: str) -> None:
        self.skipped.add(change)
        self.notes.append(f"Skipped the effect {change.source} on {change.key}: {why}")

    def number(self, path: str, value: int, total: Callable[[str], int]) -> int:
        for change in self.of(path):
            try:
                amount = total(change.value)
            except RulesError as error:
                self._skip(change, str(error))
                continue
            results = {
                "add": value + amount,
                "subtract": value - amount,
                "multiply": value * amount,
                "downgrade": min(value, amount),
                "upgrade": max(value, amount),
                "override": amount,
            }
            if change.mode not in results:
                self._skip(change, "it needs a Foundry module.")
            value = results.get(change.mode, value)
            if abs(value) > MAX_DICE_VALUE:
                raise Unreadable(f"The effect {change.source} takes {path} past {MAX_DICE_VALUE:,}.")
        return value

    def sources(self, path: str) -> str:
        return ", ".join(change.source for change in self.of(path) if change not in self.skipped)
