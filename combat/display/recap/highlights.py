"""The party's best and worst rolls of a game session."""

from dataclasses import dataclass, field
from fractions import Fraction

from ...rules.dice.throwing import Face
from ..avatars import Avatar
from ..cards import Card
from ..rows import Line, Row

KEPT = 3
HIGH, LOW = Fraction(3, 4), Fraction(1, 4)


@dataclass(frozen=True, slots=True)
class Highlight:
    name: str
    avatar: Avatar | None
    what: str
    """Such as "Longsword at Ogre", or "Dexterity save (Fireball)"."""
    natural: tuple[Line, ...]
    """The dice that counted."""
    word: str
    critical: bool
    damage: int
    """What it dealt; or for a save, what its maker took."""
    saving: bool

    @property
    def faces(self) -> list[Face]:
        return [face for line in self.natural for face in line.faces]

    @property
    def height(self) -> Fraction:
        """From 0, for the least that its dice can show, to 1 for the most."""
        return Fraction(sum(face.value - 1 for face in self.faces), sum(face.sides - 1 for face in self.faces) or 1)

    @property
    def result(self) -> str:
        damage = f"took {self.damage}" if self.saving else f"{self.damage} damage"
        return ", ".join(filter(None, (self.word, damage if self.damage else "")))


@dataclass
class Highlights:
    """Only a roll in the top or the bottom quarter of its dice is worth telling, or a critical."""

    best: list[Highlight] = field(default_factory=list)
    worst: list[Highlight] = field(default_factory=list)

    def consider(self, card: Card, row: Row) -> None:
        """Of equal rolls, the one that mattered more comes first, and then the earlier."""
        roll = _highlight(card, row)
        if roll is None:
            return
        if roll.critical or roll.height >= HIGH:
            self.best = sorted([*self.best, roll], key=_how_good, reverse=True)[:KEPT]
        elif roll.height <= LOW:
            self.worst = sorted([*self.worst, roll], key=_how_bad, reverse=True)[:KEPT]

    @property
    def lists(self) -> dict[str, list[Highlight]]:
        return {name: rolls for name, rolls in (("Best rolls", self.best), ("Worst rolls", self.worst)) if rolls}


def _how_good(roll: Highlight) -> tuple[bool, Fraction, int]:
    return roll.critical, roll.height, 0 if roll.saving else roll.damage


def _how_bad(roll: Highlight) -> tuple[Fraction, int]:
    return -roll.height, roll.damage if roll.saving else 0


def _kept(line: Line) -> tuple[Face, ...]:
    return tuple(face for face in line.faces if face.kept)


def _highlight(card: Card, row: Row) -> Highlight | None:
    natural = tuple(Line(line.text, _kept(line), tint=line.tint) for line in row.natural)
    # Those who join in another's roll have rows on its card, which do not say whose dice they are.
    joined = not row.saving and (row.further or (card.kind == "check" and bool(row.name)))
    if joined or not any(line.faces for line in natural):
        return None
    if row.saving:
        cause = row.name or (card.title if card.kind == "attack" else "")
        name, avatar, what = row.target, row.avatar, f"{row.saving} ({cause})" if cause else row.saving
        damage = row.damage or 0
    else:
        rows = [each for each in card.rows if not each.further] if card.shared else [row]
        targets = ", ".join(filter(None, (each.target for each in rows)))
        name, avatar, what = card.actor, card.avatar, " at ".join(filter(None, (row.name or card.title, targets)))
        damage = sum(each.damage or 0 for each in rows if not each.helps)
    return Highlight(name, avatar, what, natural, row.word, row.verdict == "critical", damage, bool(row.saving))
