"""What an attack does to those who were not its targets, such as the Minions that its damage spills over to."""

from collections.abc import Iterable

from ...log.entries import DeclaredAttack
from ...log.scene import Scene
from ...rules.resolve import Result
from ...rules.teamwork import Spread, Struck, TeamRuleset
from .unfolding import Unfolding


def spreads_of(before: Scene, declared: DeclaredAttack, results: Iterable[Result]) -> list[Spread]:
    rules = before.rules
    if not isinstance(rules, TeamRuleset):
        return []
    struck = [Struck(before.creature(each.target), each) for each in results if each.target in before.members]
    # A Multiattack rolls nothing itself, but its attacks do.
    weapon = rules.weapon.salvage(declared.parts[0].stats if declared.parts else declared.stats)[0]
    return list(rules.spreads(before.creature(declared.actor), weapon, struck))


def reached(before: Scene, declared: DeclaredAttack, spread: Spread) -> list[str]:
    """Of those who were chosen. A correction can leave some out of its reach, and they are passed over."""
    chosen = (key for name, key in declared.spread if name == spread.name and key not in spread.at_once)
    return [key for key in chosen if spread.reaches(before.creature(key))][: spread.most]


def spread_out(card: Unfolding, declared: DeclaredAttack, results: Iterable[Result]) -> None:
    for spread in spreads_of(card.start, declared, results):
        for key in dict.fromkeys((*spread.at_once, *reached(card.start, declared, spread))):
            if spread.reaches(creature := card.scene.creature(key)):
                card.apply(spread.does(creature))
