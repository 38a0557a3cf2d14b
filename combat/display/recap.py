"""A game session in figures, added up from one viewer's cards."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from ..log.sight import Sight
from .cards import Card


@dataclass
class Score:
    name: str
    is_player: bool
    attacks: int = 0
    hits: int = 0
    criticals: int = 0
    dealt: int = 0
    taken: int = 0
    dice: int = 0
    """Of attacks and checks: the dice whose own faces decide the verdict, kept or not."""
    pips: int = 0
    expected: Fraction = Fraction()

    @property
    def luck(self) -> float:
        return float(self.pips / self.expected)

    @property
    def expected_pips(self) -> str:
        return f"{float(self.expected):.1f}".removesuffix(".0")


@dataclass(frozen=True)
class Recap:
    rounds: int
    rolls: int
    scores: list[Score]

    @property
    def players(self) -> list[Score]:
        return [each for each in self.scores if each.is_player and each.dice]

    @property
    def criticals(self) -> int:
        return sum(each.criticals for each in self.scores)


def recap_of(sight: Sight, cards: Iterable[Card]) -> Recap:
    scores: dict[tuple[str, bool], Score] = {}

    def score(key: str, name: str) -> Score:
        member = sight.scene.members.get(key)
        is_player = member is not None and member.role == "pc"
        # By name: the Goblin 1 of one fight and of the next are one line.
        return scores.setdefault((name, is_player), Score(name, is_player))

    rounds = rolls = 0
    for card in (each for each in cards if not each.undone):
        rounds += card.kind == "turn" and bool(card.text)
        # A foe's dice may be hidden, but its verdict shows that it rolled.
        rolls += any(row.has_dice or row.verdict for row in card.rows)
        for place, row in enumerate(card.rows):
            if row.helps:
                continue
            if row.damage is not None and row.target and row.target_key not in sight.scene.scenery:
                score(row.target_key, row.target).taken += row.damage
            if card.kind not in ("attack", "check"):
                continue
            actor = score(card.actor_key, card.actor)
            actor.dealt += (
                (row.damage or 0) if card.kind == "attack" and not (row.further and row.target == card.actor) else 0
            )
            if card.kind == "attack" and row.verdict and not row.saving and not row.further:
                actor.attacks += 1
                actor.hits += row.verdict in ("hit", "critical")
            actor.criticals += row.verdict == "critical"
            if row.saving or not (place and card.shared):
                thrower = score(row.target_key, row.target) if row.saving else actor
                for face in (face for line in row.natural for face in line.faces):
                    thrower.dice += 1
                    thrower.pips += face.value
                    thrower.expected += Fraction(face.sides + 1, 2)
    return Recap(rounds, rolls, sorted(scores.values(), key=lambda each: (not each.is_player, -each.dealt)))
