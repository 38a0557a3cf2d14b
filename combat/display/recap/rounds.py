"""The damage of each fight in a game session, round by round."""

from dataclasses import dataclass, field

from ...play.fights import BEGINS, ENDS
from ..cards import Card


@dataclass
class RoundDamage:
    name: str
    to_foes: int = 0
    to_party: int = 0

    @property
    def number(self) -> str:
        return self.name.split()[-1]

    @property
    def in_words(self) -> str:
        return f"{self.name}: {self.to_foes} to foes, {self.to_party} to the party"


@dataclass(frozen=True)
class FightDamage:
    title: str
    rounds: list[RoundDamage]


@dataclass
class _Stretch:
    """The cards from one start or end of a fight to the next. A session may begin or end in the middle of one."""

    is_fight: bool = False
    rounds: list[RoundDamage] = field(default_factory=list)
    exchanges: list[RoundDamage] = field(default_factory=lambda: [RoundDamage("Exchange 1")])
    """They stand for rounds where there are none. Each ends when the party attacks after its foes have."""
    foes_have_attacked: bool = False

    @property
    def counted(self) -> list[RoundDamage]:
        if not self.rounds:
            return self.exchanges
        early = RoundDamage(
            "Earlier", sum(each.to_foes for each in self.exchanges), sum(each.to_party for each in self.exchanges)
        )
        return [early, *self.rounds] if early.to_foes or early.to_party else self.rounds


class Timeline:
    """Give it each card, oldest first, and then the damage on that card."""

    def __init__(self) -> None:
        self._stretches = [_Stretch()]

    def follow(self, card: Card, by_party: bool) -> None:
        now = self._stretches[-1]
        if card.kind == "event" and card.text == BEGINS.text:
            self._stretches.append(_Stretch(is_fight=True))
        elif card.kind == "event" and card.text == ENDS.text:
            now.is_fight = True
            self._stretches.append(_Stretch())
        elif card.kind == "turn" and card.text:
            now.is_fight = True
            now.rounds.append(RoundDamage(card.text))
        elif card.kind == "attack" and not now.rounds and not all(row.helps for row in card.rows):
            if by_party and now.foes_have_attacked:
                now.exchanges.append(RoundDamage(f"Exchange {len(now.exchanges) + 1}"))
            now.foes_have_attacked = not by_party

    def add(self, damage: int, to_party: bool) -> None:
        now = self._stretches[-1]
        latest = (now.rounds or now.exchanges)[-1]
        if to_party:
            latest.to_party += damage
        else:
            latest.to_foes += damage

    def fights(self, in_fight: bool) -> list[FightDamage]:
        """Those in which anyone was hurt. `in_fight` says that one was on at the last card."""
        self._stretches[-1].is_fight |= in_fight
        fought = [
            each
            for each in self._stretches
            if each.is_fight and any(part.to_foes or part.to_party for part in each.counted)
        ]
        found = []
        for number, each in enumerate(fought, 1):
            title = "Damage by round" if each.rounds else "Damage by exchange"
            found.append(FightDamage(f"{title}, fight {number}" if len(fought) > 1 else title, each.counted))
        return found
