"""Damage is a list of typed terms. Each type is summed, floored at 0 and resisted by itself."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from .abilities.owned import Owned
from .attack import AnyAttack
from .creature import Creature
from .dice.notation import parse
from .expression import Node, Pool, Sum, has_dice, repeated, with_pools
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
    first = own[0].type if own else ""
    terms = own + additions(
        attack.ability, attack.actor, attack.target, attack.options.slot, attack.options.amount, first
    )
    terms += [replace(term, type=first) for term in modifiers]
    terms += typed_terms("Extra", attack.options.extra_damage, first, key="extra")
    for ability, slot in attack.riders:
        if ability.stats.gives == "damage" and not ability.stats.allows_save:
            added = own_terms(ability, attack.actor, attack.target, slot)
            terms += [_renamed(term, ability, first) for term in added]
    marks = (each for each in attack.target.effects if "marked" in each.grants and each.source == attack.actor.key)
    for status in (*attack.effects, *(each for each in marks if attack.fits(each.only_with))):
        if status.damage:
            terms += typed_terms(
                status.name, parse(status.damage).dice, first, key=f"{status.key or status.name} damage"
            )
    return terms


def _renamed(term: Term, ability: Owned, usual_type: str) -> Term:
    label = ability.name if term.label == DAMAGE else f"{ability.name} ({term.label.lower()})"
    return replace(term, label=label, type=term.type or usual_type, key=f"{ability.key} {term.key}")


def additions(
    ability: Owned, user: Creature[Any], target: Creature[Any], slot: int, amount: int, kind: str
) -> list[Term]:
    """What a higher slot, the target's type, a figure on the sheet and a pool add to an ability's own dice."""
    stats, terms = ability.stats, []
    if steps := stats.steps_above(slot):
        higher = Sum(tuple(replace(part, node=repeated(part.node, steps)) for part in stats.higher_damage.parts))
        terms += typed_terms("Higher slot", higher, kind, key="higher slot")
    if target.sheet.creature_type in stats.more_against:
        terms += typed_terms(target.sheet.creature_type.capitalize(), stats.more_damage, kind, key="more against")
    if stats.plus:
        terms.append(Term(stats.figure_names[stats.plus], user.sheet.figure(stats.plus), type=kind, key="plus"))
    if stats.pool:
        terms.append(Term("Spent", amount, type=kind, key="pool"))
    return terms


def own_terms(ability: Owned, user: Creature[Any], target: Creature[Any], slot: int = 0, amount: int = 0) -> list[Term]:
    """All of an ability's dice and numbers, where no ruleset has a say: healing, and what is added to a hit."""
    own = typed_terms(DAMAGE, ability.stats.damage)
    return own + additions(ability, user, target, slot, amount, own[0].type if own else "")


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


def halved(damage: Damage, why: str) -> Damage:
    """Half of the whole, so that two odd types do not both round down."""
    portions, so_far = [], 0
    for each in damage.portions:
        dealt = (so_far + each.dealt) // 2 - so_far // 2
        portions.append(replace(each, dealt=dealt, note=", ".join(filter(None, (each.note, why)))))
        so_far += each.dealt
    return replace(damage, portions=tuple(portions))
