"""Every number in a roll is a labelled term. Rules list terms; only this module turns them into results."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self, TypeAlias

from .dice.throwing import Dice, Face, Hand
from .expression import Node, Part, Sum, has_dice

Verdict: TypeAlias = Literal["hit", "miss", "critical", "critical_miss", "success", "failure", ""]


@dataclass(frozen=True, slots=True)
class Term:
    """A number, dice, or with no amount a remark, such as where advantage came from."""

    label: str
    amount: Node | None = None
    sign: int = 1
    type: str = ""
    note: str = ""
    counted: bool = True
    secret: bool = False
    """For the GM alone."""
    key: str = ""
    """What its faces are stored under, so it must never change. With none, they go by the label."""

    def lost(self, reason: str) -> Self:
        return replace(self, counted=False, note=reason)

    def becomes(self, amount: Node, note: str) -> Self:
        return replace(self, amount=amount, note=", ".join(filter(None, (self.note, note))))

    @property
    def has_dice(self) -> bool:
        return self.amount is not None and has_dice(self.amount)


@dataclass(frozen=True, slots=True)
class Rolled:
    """A term with its value."""

    label: str
    value: int | None = None
    dice: str = ""
    faces: tuple[Face, ...] = ()
    type: str = ""
    note: str = ""
    counted: bool = True
    secret: bool = False
    key: str = ""


class Throw(NamedTuple):
    """What a rule may look at to judge a roll."""

    natural: tuple[int, ...]
    total: int
    defense: int


@dataclass(frozen=True, slots=True)
class Outcome:
    verdict: Verdict
    reason: str = ""
    multiplier: int | None = None
    tone: str = ""
    spares: bool = False
    """A save so good that it also avoids what a success would still suffer."""

    @property
    def lands(self) -> bool:
        return self.verdict in ("hit", "critical", "success")

    @property
    def critical(self) -> bool:
        return self.verdict == "critical"

    @property
    def word(self) -> str:
        word = self.verdict.replace("_", " ").capitalize()
        if self.critical:
            return f"{word} ×{self.multiplier}" if self.multiplier else word
        return f"{word} with {self.tone.capitalize()}".strip() if self.tone else word


Judge: TypeAlias = Callable[[Throw], Outcome]
"""For given natural dice, each outcome must cover one unbroken run of totals. Odds rely on it."""


@dataclass(frozen=True, slots=True)
class Plan:
    """A roll that a rule asks for. The core rolls it, has it typed in, replays it, or works out its odds."""

    natural: tuple[Term, ...]
    """The dice whose own faces matter to the verdict."""
    terms: tuple[Term, ...]
    judge: Judge
    defense: tuple[Term, ...] = ()
    """Numbers added to the target's defense."""
    telling: bool = True
    """Whether the table can learn about the defense from a miss."""


@dataclass(frozen=True, slots=True)
class Tally:
    """A plan, rolled."""

    total: int
    natural: tuple[Rolled, ...] = ()
    terms: tuple[Rolled, ...] = ()

    def against(self, defense: int) -> Throw:
        return Throw(tuple(term.value or 0 for term in self.natural), self.total, defense)


def terms_of(label: str, dice: Sum, key: str = "") -> list[Term]:
    """Typed notation, as a term for each of its parts."""
    return [Term(part.type or label, part.node, part.sign, key=key or label) for part in dice.parts]


def summed(terms: Iterable[Term]) -> Sum:
    """The terms that count, as one expression."""
    return Sum(tuple(Part(term.amount, term.sign) for term in terms if term.counted and term.amount is not None))


def total_of(terms: Iterable[Rolled]) -> int:
    return sum(term.value or 0 for term in terms if term.counted)


def roll_terms(terms: Sequence[Term], dice: Dice, prefix: str = "") -> tuple[Rolled, ...]:
    wanted = [(term.amount or 0 if term.counted else 0, term.key or term.label, term.label) for term in terms]
    rolled = []
    for term, (value, faces) in zip(terms, Hand(dice, prefix).roll_all(wanted), strict=True):
        if term.counted:
            shown = None if term.amount is None else term.sign * value
        else:
            shown = term.sign * term.amount if isinstance(term.amount, int) else None
        notation = str(Sum((Part(term.amount, term.sign),))) if term.amount is not None and term.has_dice else ""
        rolled.append(
            Rolled(term.label, shown, notation, tuple(faces), term.type, term.note, term.counted, term.secret, term.key)
        )
    return tuple(rolled)


def roll_plan(plan: Plan, dice: Dice, prefix: str = "") -> Tally:
    """The natural dice come first, then dice that add, then dice that subtract."""
    terms = sorted(plan.terms, key=lambda term: term.has_dice and term.sign < 0)
    rolled = roll_terms([*plan.natural, *terms], dice, prefix)
    return Tally(total_of(rolled), rolled[: len(plan.natural)], rolled[len(plan.natural) :])
