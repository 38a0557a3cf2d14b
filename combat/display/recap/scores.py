"""A game session in figures, added up from one viewer's cards."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from ...log.sight import Sight
from ..avatars import Avatar
from ..cards import Card
from ..rows import Row
from .highlights import Highlights
from .rounds import FightDamage, Timeline


@dataclass
class Score:
    name: str
    is_player: bool
    avatar: Avatar | None = None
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

    @property
    def record(self) -> str:
        """Such as "3 of 4 hit, dice +12%"."""
        hits = f"{self.hits} of {self.attacks} hit" if self.attacks else ""
        luck = f"dice {round(100 * (self.luck - 1)):+}%".replace("-", "−") if self.is_player and self.dice else ""
        return ", ".join(filter(None, (hits, luck)))


@dataclass
class Recap:
    rounds: int = 0
    rolls: int = 0
    scores: list[Score] = field(default_factory=list)
    """The party and then its foes, each by the damage dealt."""
    fights: list[FightDamage] = field(default_factory=list)
    highlights: Highlights = field(default_factory=Highlights)

    @property
    def players(self) -> list[Score]:
        return [each for each in self.scores if each.is_player and each.dice]

    @property
    def criticals(self) -> int:
        return sum(each.criticals for each in self.scores)

    @property
    def sides(self) -> dict[str, list[Score]]:
        """A foe that neither attacked nor was hurt is left out."""
        party = [each for each in self.scores if each.is_player]
        foes = [each for each in self.scores if not each.is_player and (each.attacks or each.dealt or each.taken)]
        return {name: scores for name, scores in (("The party", party), ("Foes", foes)) if scores}

    @property
    def totals(self) -> list[tuple[int, str]]:
        """Each with its noun. Some games have no rounds."""
        counts = {"round": self.rounds, "roll": self.rolls, "critical": self.criticals}
        shown = {noun: count for noun, count in counts.items() if count or noun != "round"}
        return [(count, noun if count == 1 else f"{noun}s") for noun, count in shown.items()]


def recap_of(sight: Sight, cards: Iterable[Card]) -> Recap:
    tally, timeline = _Tally(sight), Timeline()
    recap, session = tally.recap, 0
    for card in (each for each in cards if not each.undone):
        session = card.session
        if card.kind == "turn" and card.text:
            recap.rounds += 1
        # A foe's dice may be hidden, but its verdict shows that it rolled.
        if any(row.has_dice or row.verdict for row in card.rows):
            recap.rolls += 1
        timeline.follow(card, by_party=tally.is_player(card.actor_key, card.avatar))
        for row, hurt in tally.wounds(card):
            hurt.taken += row.damage or 0
            timeline.add(row.damage or 0, to_party=hurt.is_player)
        if card.kind in ("attack", "check"):
            tally.add_rolls(card)
    recap.fights = timeline.fights(in_fight=sight.scene.fight.is_on and session == sight.scene.session)
    recap.scores = sorted(tally.scores.values(), key=lambda each: (not each.is_player, -each.dealt))
    return recap


class _Tally:
    def __init__(self, sight: Sight) -> None:
        self.scene, self.recap = sight.scene, Recap()
        self.scores: dict[tuple[str, bool], Score] = {}

    def is_player(self, key: str, avatar: Avatar | None) -> bool:
        """One who has since been deleted is what they were on the card."""
        if member := self.scene.members.get(key):
            return member.role == "pc"
        return avatar is not None and avatar.role == "pc"

    def score(self, key: str, name: str, avatar: Avatar | None) -> Score:
        is_player = self.is_player(key, avatar)
        # By name: the Goblin 1 of one fight and of the next are one line.
        return self.scores.setdefault((name, is_player), Score(name, is_player, avatar))

    def target(self, row: Row) -> Score:
        return self.score(row.target_key, row.target, row.avatar)

    def wounds(self, card: Card) -> Iterator[tuple[Row, Score]]:
        for row in card.rows:
            if not row.helps and row.damage is not None and row.target and row.target_key not in self.scene.scenery:
                yield row, self.target(row)

    def add_rolls(self, card: Card) -> None:
        for place, row in enumerate(card.rows):
            if row.helps:
                continue
            actor = self.score(card.actor_key, card.actor, card.avatar)
            if card.kind == "attack" and not (row.further and row.target == card.actor):
                actor.dealt += row.damage or 0
            if card.kind == "attack" and row.verdict and not row.saving and not row.further:
                actor.attacks += 1
                actor.hits += row.verdict in ("hit", "critical")
            actor.criticals += row.verdict == "critical"
            if row.saving:
                self._add_dice(self.target(row), card, row)
            elif place == 0 or not card.shared:  # One roll for several targets counts once.
                self._add_dice(actor, card, row)

    def _add_dice(self, thrower: Score, card: Card, row: Row) -> None:
        for face in (face for line in row.natural for face in line.faces):
            thrower.dice += 1
            thrower.pips += face.value
            thrower.expected += Fraction(face.sides + 1, 2)
        if thrower.is_player:
            self.recap.highlights.consider(card, row)
