"""When a reaction answers a roll, and what taking it changes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from .creature import Ruling, ruling
from .resolve import Result
from .ruleset import Reaction, SomeCreature


def answers(reaction: Reaction, results: Sequence[Result], place: int, traits: Iterable[str]) -> bool:
    """Whether one of a card's results is the moment for it. `traits` are the weapon's, if it is an attack."""
    result = results[place]
    if reaction.not_against in traits:
        return False
    # What lasts is offered once for a card, at the first hit.
    if reaction.status and any(each.target == result.target and each.outcome.lands for each in results[:place]):
        return False
    match reaction.to:
        case "hit":
            return not result.saving and result.outcome.lands
        case "damage":
            return result.damage is not None and result.damage.dealt > 0
        case "failed_save":
            return bool(result.saving) and not result.outcome.lands
        case "own_roll":
            return place == 0 and result.roll is not None and not result.saving and not result.outcome.lands


def can_react(reaction: Reaction, before: SomeCreature, now: SomeCreature) -> bool:
    """It is judged by how they were just before the roll, so it can answer the blow that dropped them."""
    if before.is_out or (before.helpless and not reaction.while_helpless):
        return False
    if reaction.status and reaction.status.track in before.values:
        return False
    return bool(reaction.able(now))


def switched_on(taken: Iterable[Reaction], *moments: str) -> dict[str, bool]:
    """The options that reactions to these moments set."""
    return {each.option: True for each in taken if each.to in moments and each.option}


def raised(taken: Iterable[Reaction], defender: str) -> Ruling:
    """What they leave on the defender."""
    until = (f"turn:{defender}", "fight", "short")
    return ruling(*(replace(each.status, until=until).on(defender) for each in taken if each.status))
