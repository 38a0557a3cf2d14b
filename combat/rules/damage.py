"""Damage is a list of typed terms. Each type is summed, floored at 0 and resisted by itself."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from .attack import AnyAttack
from .creature import Creature
from .dice.notation import parse
from .expression import Node, Pool, Sum, has_dice, with_pools
from .terms import Rolled, Term, total_of

DAMAGE = "Damage"
"""The label of a weapon's own dice, which a card has no need to show."""

Resist: TypeAlias = Callable[[Creature[Any], str, int], tuple[int, str]]
"""Target, damage type and amount; then the amount taken, and why it differs."""


@dataclass(frozen=True, slots=True)
class Portion:
    type: str
    rolled: int
    dealt: int
    note: str = ""


@dataclass(frozen=True, slots=True)
class Damage:
    terms: tuple[Rolled, ...]
    portions: tuple[Portion, ...]

    @property
    def dealt(self) -> int:
        return sum(portion.dealt for portion in self.portions)

    @property
    def rolled(self) -> int:
        return sum(portion.rolled for portion in self.portions)


def typed_terms(label: str, dice: Sum, default: str = "", key: str = "") -> list[Term]:
    """Dice with no type take the next one written, or else the one before. A number goes with the term before it."""
    terms: list[Term] = []
    for place, part in enumerate(dice.parts):
        following = next((later.type for later in dice.parts[place:] if later.type), "")
        before = terms[-1].type if terms else ""
        kind = part.type or (following or before if has_dice(part.node) else before or following)
        terms.append(Term(label, part.node, part.sign, kind or default, key=key or f"damage {place + 1}"))
    return terms


def with_extras(attack: AnyAttack, own: list[Term], modifiers: Iterable[Term] = ()) -> list[Term]:
    """The weapon's own damage, then its modifiers, extra damage and named effects, in its first type."""
    first = own[0].type
    terms = own + [replace(term, type=first) for term in modifiers]
    terms += typed_terms("Extra", attack.options.extra_damage, first, key="extra")
    for status in attack.actor.statuses:
        if status.damage:
            terms += typed_terms(
                status.name, parse(status.damage).dice, first, key=f"{status.key or status.name} damage"
            )
    return terms


def each_pool(terms: Iterable[Term], change: Callable[[Pool], Node], note: str) -> list[Term]:
    """Change every die in these terms, and say why."""
    return [
        term.becomes(with_pools(term.amount, change), note)
        if term.amount is not None and term.counted and term.has_dice
        else term
        for term in terms
    ]


def first_pool(terms: list[Term], change: Callable[[Pool], Node], note: str) -> list[Term]:
    """Change the weapon's own dice: those of the first term that has any."""
    place = next((place for place, term in enumerate(terms) if term.has_dice), len(terms))
    return terms[:place] + each_pool(terms[place : place + 1], change, note) + terms[place + 1 :]


def types_of(terms: Iterable[Term | Rolled]) -> list[str]:
    amounts = ((term, term.amount if isinstance(term, Term) else term.value) for term in terms)
    return list(dict.fromkeys(term.type for term, amount in amounts if term.counted and amount is not None))


def land(terms: Sequence[Rolled], target: Creature[Any], resist: Resist, save: Callable[[int], int] = int) -> Damage:
    """`save` turns what was rolled into what a save leaves of it."""
    portions = []
    for kind in types_of(terms):
        rolled = save(max(0, total_of(term for term in terms if term.type == kind)))
        portions.append(Portion(kind, rolled, *resist(target, kind, rolled)))
    return Damage(tuple(terms), tuple(portions))
