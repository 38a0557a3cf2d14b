"""The frozen snapshots that rules are functions of, and the fields that every ruleset shares."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from .creature import Creature, Edge, S_co, Sheet
from .dice.notation import Secrecy, parse
from .errors import RulesError
from .fields import Choice, DiceField, Number, OptionalNumber, Record, Toggle, titled
from .terms import Term, terms_of

MAX_VOLLEY = 20


class Weapon(Record):
    """A weapon, a spell, or any other way to attack."""

    kind = Choice("Kind", "melee", titled("melee", "ranged", "melee_spell", "ranged_spell", "unarmed"))
    damage = DiceField(
        "Damage",
        typed=True,
        help="Such as {example}. Leave out any ability modifier, unless the attack bonus is printed.",
    )
    attack_bonus = DiceField(
        "Printed attack bonus",
        help="For a stat block. It replaces ability, proficiency, enchantment and feats; damage stays as typed.",
    )
    resolution = Choice(
        "Decided by",
        "attack",
        {
            "attack": "An attack roll",
            "automatic": "Nothing: it always hits",
            "save_half": "A save, for half damage",
            "save_none": "A save, for no damage",
        },
    )
    save = Choice("Save", "", {"": "None"})
    save_dc = OptionalNumber("Printed save DC", low=1, help="Leave empty to work it out from the sheet.")
    rolls = Number("Beams or darts", 1, 1, MAX_VOLLEY, help="Each is rolled by itself, at any of the targets.")
    area = Toggle("Several targets", help="One roll for all of them. Whatever allows a save always can.")

    def validate(self) -> None:
        if not self.damage and self.kind != "unarmed":
            example = self.damage_types.example
            raise RulesError(f"damage: Give the damage, such as {example}. Only an unarmed attack needs none.")
        if self.allows_save and not self.save:
            raise RulesError("save: Choose which save the target makes.")

    @property
    def is_spell(self) -> bool:
        return self.kind.endswith("spell")

    @property
    def is_ranged(self) -> bool:
        return self.kind.startswith("ranged")

    @property
    def rolls_to_hit(self) -> bool:
        return self.resolution == "attack"

    @property
    def covers_area(self) -> bool:
        return self.area or self.allows_save

    @property
    def allows_save(self) -> bool:
        return self.resolution.startswith("save")


class Options(Record):
    """What the player chooses for one roll."""

    advantage = Number("Advantage", 0, checks=True)
    disadvantage = Number("Disadvantage", 0, checks=True)
    bonus = DiceField("Bonus to the roll", checks=True, lasting=True, help="Such as 1d4 or -2. It stays until cleared.")
    extra_damage = DiceField("Extra damage", typed=True, help="Such as 2d6. With no type, it takes the weapon's.")


W_co = TypeVar("W_co", bound=Weapon, covariant=True)
O_co = TypeVar("O_co", bound=Options, covariant=True)
H_co = TypeVar("H_co", bound=Record, covariant=True)


@dataclass(frozen=True, kw_only=True)
class Attempt(Generic[S_co, O_co, H_co]):
    """Somebody about to roll."""

    actor: Creature[S_co]
    options: O_co
    house: H_co
    table: Creature[Sheet]
    """Holds the tracks that belong to the whole table."""
    allies: Mapping[str, Creature[S_co]] = field(default_factory=dict)
    in_turn: bool = False
    """A fight is on, and it is the actor's turn."""
    secrecy: Secrecy = "public"
    facing: "Attack[Any, Any, Any, Any] | None" = None
    """For a save: the spell or blow that called for it."""

    @property
    def sheet(self) -> S_co:
        return self.actor.sheet


@dataclass(frozen=True, kw_only=True)
class Attack(Attempt[S_co, O_co, H_co], Generic[S_co, W_co, O_co, H_co]):
    weapon: W_co
    target: Creature[S_co]


@dataclass(frozen=True, kw_only=True)
class Blow(Generic[S_co, W_co, O_co, H_co]):
    """Damage about to land, after resistance."""

    target: Creature[S_co]
    by_type: Mapping[str, int]
    house: H_co
    critical: bool = False
    attack: Attack[S_co, W_co, O_co, H_co] | None = None
    """None for a trap, a fall, or anything else that is no attack."""

    @property
    def amount(self) -> int:
        return sum(self.by_type.values())


AnyAttempt = Attempt[Sheet, Options, Record]
AnyAttack = Attack[Sheet, Weapon, Options, Record]
AnyBlow = Blow[Sheet, Weapon, Options, Record]


def bonuses(attempt: AnyAttempt, to: str) -> list[Term]:
    """The typed bonus, and what named effects add to an "attack", a "save" or a "check"."""
    terms = typed_bonus(attempt)
    for status in attempt.actor.statuses:
        if notation := getattr(status, to):
            terms += terms_of(status.name, parse(notation).dice, key=status.key or status.name)
    return terms


def typed_bonus(attempt: AnyAttempt) -> list[Term]:
    return terms_of("Bonus", attempt.options.bonus, key="Bonus")


def printed(weapon: Weapon) -> list[Term]:
    return terms_of("Attack bonus", weapon.attack_bonus, key="Attack bonus")


def edges(attempt: Attempt[Any, Options, Any], edge: Edge) -> list[str]:
    """Each source of advantage, or of disadvantage, that is the same in every ruleset."""
    sources = ["chosen"] * int(attempt.options[edge])
    if isinstance(attempt, Attack):
        sources += [each.label for each in attempt.actor.conditions if each.own == edge]
        sources += [f"target {each.label}" for each in attempt.target.conditions if each.against == edge]
    return sources


def edge_term(label: str, sources: list[str]) -> Term:
    """A remark that names where advantage or disadvantage came from."""
    named = [source for source in dict.fromkeys(sources) if source != "chosen"]
    count = f" ×{len(sources)}" if len(sources) > 1 else ""
    return Term(f"{label}{count} ({', '.join(named)})" if named else label + count, key="edge")
