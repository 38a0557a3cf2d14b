"""A 5e draft while its passages are being read: the rows and sheet fields that they add."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from combat.rules.abilities.record import MAX_TEXT
from combat.rules.errors import RulesError
from combat.rules.ruleset import Ruleset

from ..drafts import AttackDraft, Draft, Passage
from ..prose import LIMIT, MAX_ACTION
from .effects import Effect

NO_ROLL = {"whom": "self", "does": "nothing", "resolution": "automatic"}
"""A row that only counts its uses."""
WHOM = ("only_types", "not_types", "up_to_size")
MAGIC = re.compile(r"(?<!non-)\b(?:magic(?:al|ally)?|spells?|cantrip|casts)\b", re.I)
UP_TO_THE_SAVE = re.compile(r"saving throw(?:: ?DC[^.]{0,200}\. Failure)?[^.]{0,400}", re.I)


class Feature(NamedTuple):
    """A passage, with its name's suffix read."""

    section: str
    name: str
    text: str
    limit: dict[str, Any]
    """The record's fields for a recharge or for uses."""
    cost: int
    """In legendary actions."""

    @classmethod
    def of(cls, passage: Passage) -> "Feature":
        name = " ".join(passage.name[:200].split())
        found = LIMIT.search(name) or re.search(r" ?\((1 ?/ ?turn)\)$", name, re.I)
        suffix = found[1].lower() if found else ""
        cost = re.match(r"costs (\d) action", suffix)
        text = " ".join(passage.text[:MAX_ACTION].split())
        bare = name[: found.start()] if found else name
        return cls(passage.section, bare, text, _limit(suffix), int(cost[1]) if cost else 1)


def _limit(suffix: str) -> dict[str, Any]:
    if found := re.match(r"recharges?(?: on(?: a)?)? ([2-6])\b", suffix):
        return {"uses": 1, "per": "recharge", "recharge": int(found[1])}
    if re.match(r"recharges? after a .*rest", suffix):
        return {"uses": 1, "per": "short" if "short" in suffix else "long"}
    if found := re.match(r"([1-9]) ?/ ?day", suffix):
        return {"uses": int(found[1])}
    return {"per": "turn"} if suffix.endswith("turn") else {}


class Monster:
    def __init__(self, draft: Draft, ruleset: Ruleset) -> None:
        self.draft, self.ruleset = draft, ruleset
        self.unclaimed = list(draft.attacks)
        self.partly: list[str] = []
        """The names of what runs only in part."""

    def give(self, **fields: object) -> None:
        """To its sheet: those that the ruleset has, and can hold."""
        for name, value in fields.items():
            if rule := self.ruleset.sheet.fields.get(name):
                with suppress(RulesError):
                    rule.read(value)
                    self.draft.sheet[name] = value

    def list_ability(self, name: str) -> None:
        self.give(abilities=[*self.draft.sheet.get("abilities", ()), name])

    def claim(self, name: str) -> AttackDraft | None:
        """The attack that the format made of the passage with this name. Each is given once."""
        for index, attack in enumerate(self.unclaimed):
            if attack.name.casefold() == name.casefold():
                return self.unclaimed.pop(index)
        return None

    def is_named(self, words: str) -> bool:
        """Whether a sentence's subject is the creature itself, and not one that it affects."""
        subject = words.lower().removeprefix("the ")
        return not re.search(r"\b(?:target|creatures?|all(?:y|ies)|attacker|rider|any|no|each|another)\b", subject)

    def has_row(self, name: str) -> bool:
        return any(each.name.casefold() == name.casefold() for each in self.draft.records)

    def add(self, name: str, stats: Mapping[str, Any], text: str) -> bool:
        """False if the ruleset cannot hold it, and it stays text."""
        row = AttackDraft(name, {})
        if self.has_row(name) or not self.extend(row, stats, text):
            return False
        self.draft.abilities.append(row)
        self.forget(f"Skipped {name}: it makes no attack roll")
        return True

    def extend(self, row: AttackDraft, more: Mapping[str, Any], text: str) -> bool:
        stats = {**row.stats, **more, "text": text[:MAX_TEXT]}
        try:
            self.ruleset.weapon.read(stats)
        except RulesError:
            return False
        row.stats = stats
        return True

    def forget(self, *openings: str) -> None:
        """Take back the notes of a format that could not know what would run."""
        self.draft.notes[:] = [note for note in self.draft.notes if not note.startswith(openings)]

    def condition(self, word: str) -> str:
        """In the ruleset's spelling."""
        if word.startswith("paraly"):
            return "paralysed" if "paralysed" in self.ruleset.condition else "paralyzed"
        return word

    def save_against(self, feature: Feature, stats: Mapping[str, Any]) -> dict[str, str]:
        """A save is against magic if the passage says so by the end of its sentence. What cures it comes later."""
        has_save = stats.get("save") or stats.get("then_save")
        if not has_save or "save_against" not in self.ruleset.weapon.fields:
            return {}
        save = UP_TO_THE_SAVE.search(feature.text)
        said = f"{feature.name} {feature.text[: save.end() if save else None]}"
        is_magic = bool(MAGIC.search(said)) or self._is_a_spell(feature.name)
        if is_magic == str(stats.get("kind")).endswith("spell"):
            return {}
        return {"save_against": "magic" if is_magic else "no_magic"}

    def _is_a_spell(self, name: str) -> bool:
        entry = self.ruleset.catalogue.get(name.partition(" (")[0].title())
        return isinstance(entry, Mapping) and str(entry.get("kind")).endswith("spell")

    def lasting(self, effect: Effect) -> dict[str, Any]:
        """The record's fields for what an effect leaves, and on whom."""
        known = [each for each in map(self.condition, effect.conditions) if each in self.ruleset.condition]
        effect.whole &= len(known) == len(effect.conditions)
        if not known:
            return {name: value for name, value in effect.more.items() if name in WHOM}
        # Standing up ends Prone, whatever else lasts.
        lasts = [each for each in known if each != "prone"]
        more = {name: value for name, value in effect.more.items() if lasts or name in WHOM}
        if len(lasts) < 2 and all(name in WHOM for name in more):
            return {**more, "inflicts": known}
        return {**more, "conditions": lasts, **({"inflicts": ["prone"]} if "prone" in known else {})}

    def after_hit(self, effect: Effect) -> dict[str, Any]:
        fields = self.lasting(effect)
        if effect.save:
            fields |= {"then_save": f"{effect.save}_save", "then_dc": effect.dc}
        if effect.save and effect.damage:
            fields |= {"then_damage": effect.damage, "then_half": effect.half}
        return fields
