"""The folded sections of a weapon's form, which make it an ability."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.forms import BoundField

from combat.rules.attack import Weapon
from combat.rules.fields import Choice, Field, Flags, Record

TITLES = {
    "when": ("When", "An action, a button on a card, or by itself."),
    "cost": ("Cost", "A spell slot, limited uses, arrows, a reaction."),
    "whom": ("Whom", "Foes, friends or yourself, and how many."),
    "does": ("What it does", "Healing, a track, several attacks. Its dice go under Damage."),
    "effect": ("Lasting effect", "Conditions, bonuses, advantage, resistance."),
    "duration": ("How long", "When the lasting effect ends."),
    "then": ("Then a save", "One further save, after a hit."),
    "text": ("Text", "The printed words, or your own."),
    "weapon": ("As a weapon", "Properties, enchantment, a printed attack bonus."),
}
FOR_ANY_ABILITY = ("kind", "damage", "resolution", "save", "save_dc", "rolls", "area")
"""Of a plain weapon's fields."""

NEEDS: dict[tuple[str, ...], Callable[[Weapon], object]] = {
    ("save",): lambda stats: stats.allows_save or "saved" in stats.ends_early,
    ("save_dc",): lambda stats: stats.allows_save,
    ("save_against",): lambda stats: stats.allows_save or stats.then_save,
    ("resolution",): lambda stats: stats.is_hostile and not stats.sequence,
    # It also keeps the ability modifier out of a weapon's damage.
    ("attack_bonus",): lambda stats: stats.rolls_to_hit or (stats.is_hostile and stats.damage and not stats.is_spell),
    ("only_for",): lambda stats: stats.when == "option",
    ("stopped_by",): lambda stats: stats.when in ("turn_start", "at_zero"),
    ("while_down",): lambda stats: stats.when == "turn_start",
    ("higher_damage", "higher_targets"): lambda stats: stats.level,
    ("higher_every", "higher_most"): lambda stats: stats.grows_with_slot,
    ("recharge",): lambda stats: stats.per == "recharge",
    ("pool",): lambda stats: stats.is_limited,
    ("cost",): lambda stats: stats.spends,
    ("targets",): lambda stats: stats.whom != "self",
    ("more_damage",): lambda stats: stats.more_against,
    ("change",): lambda stats: stats.changes,
    ("only_rolls",): lambda stats: stats.to_saves or stats.to_checks or stats.grants,
    ("then_dc", "then_damage"): lambda stats: stats.then_save,
    ("then_half",): lambda stats: stats.then_damage,
}
"""Fields, and when they have any bearing."""


class Part(NamedTuple):
    title: str
    hint: str
    fields: list[BoundField]
    in_use: list[BoundField]
    """Those that are filled in, or in error."""

    @property
    def is_open(self) -> bool:
        return bool(self.in_use)

    @property
    def spare(self) -> list[BoundField]:
        """Of a part that is in use: the other fields, which are folded."""
        return [each for each in self.fields if each not in self.in_use] if self.in_use else []


def part_of(rule: Field[Any]) -> str:
    """Empty for the fields of a plain weapon. One that spends arrows is still plain, but few do."""
    return "cost" if rule.name == "spends" else rule.group


def title_of(part: str) -> tuple[str, str]:
    return TITLES.get(part, (part.capitalize(), ""))


def fields_by_part(record: type[Record], folds_weapon: bool = False) -> dict[str, list[str]]:
    """Without those that have nothing to choose from in these rules."""
    found: dict[str, list[str]] = {part: [] for part in TITLES}
    for name, rule in record.fields.items():
        if part_of(rule) and not (isinstance(rule, Choice | Flags) and not any(rule.choices)):
            found.setdefault(part_of(rule), []).append(name)
        elif folds_weapon and not part_of(rule) and name not in FOR_ANY_ABILITY:
            found["weapon"].append(name)
    return {part: names for part, names in found.items() if names}


def part_fields(record: type[Record]) -> list[str]:
    return [name for names in fields_by_part(record).values() for name in names]


def parts_in_use(stats: Record) -> list[str]:
    """Their titles."""
    used = {part_of(stats.fields[name]) for name in stats.as_json()}
    return [title_of(part)[0] for part in dict.fromkeys([*TITLES, *sorted(used)]) if part and part in used]


def idle_fields(stats: Weapon) -> list[str]:
    """Those that would change nothing if they were filled in."""
    return [name for names, matter in NEEDS.items() if not matter(stats) for name in names]
