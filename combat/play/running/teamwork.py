"""Rolls that others have joined. In a tag team one of two rolls counts for both; a group's add to its leader's."""

from collections.abc import Mapping
from dataclasses import replace

from ...log.entries import DeclaredCheck, DeclaredRoll, Joiner
from ...log.scene import Scene
from ...rules.attack import used_up
from ...rules.creature import Status, note_on, ruling
from ...rules.dice.throwing import Dice
from ...rules.resolve import Result, roll_check
from ...rules.ruleset import SomeAttempt
from ...rules.teamwork import GROUP, PARTNER, TeamRuleset
from ...rules.terms import Outcome
from ...rules.wording import Phrase
from .unfolding import PrefixedDice, Unfolding

COUNTS = Phrase("roll_counts_for_both", "makes the roll that counts for both.")
UNJUDGED = Phrase("group_unjudged", "Until the GM gives a difficulty, only a critical adds to the leader's roll.")


def partner_in(declared: DeclaredRoll) -> Joiner | None:
    """One who has joined counts only while the invitation stands, since a correction can take it off."""
    invited = declared.options.get(PARTNER)
    return next((each for each in declared.joined if isinstance(invited, list) and each.who in invited), None)


def group_in(declared: DeclaredRoll) -> tuple[Joiner, ...]:
    return declared.joined if declared.options.get(GROUP) else ()


def dice_of(scene: Scene, joiner: Joiner, dice: Dice) -> Dice:
    return PrefixedDice(dice, f"{joiner.who} joins ", f"{scene.members[joiner.who].name}: ")


def choose(card: Unfolding, declared: DeclaredRoll, rolls: Mapping[str, Result]) -> tuple[Result, Result]:
    """From each partner's roll: the one that counts, and the other as the card shows it."""
    key = declared.counting if declared.counting in rolls else better(rolls)
    (other,) = rolls.keys() - {key}
    card.apply(ruling(note_on(key, COUNTS)))
    name = f"{card.start.members[other].name}'s roll, not used"
    return rolls[key], Result(Outcome("", tone=rolls[other].outcome.tone), roll=rolls[other].roll, name=name)


def better(rolls: Mapping[str, Result]) -> str:
    """Success comes first, then a bright tone, then the total."""

    def rank(key: str) -> tuple[bool, bool, bool, int]:
        outcome, roll = rolls[key].outcome, rolls[key].roll
        return outcome.critical, outcome.lands, outcome.tone == "hope", roll.total if roll else 0

    return max(rolls, key=rank)


def joiners_check(card: Unfolding, declared: DeclaredCheck, joiner: Joiner, dice: Dice) -> tuple[SomeAttempt, Result]:
    """Paid for, and rolled against the card's difficulty."""
    check = card.rules.check[joiner.check]
    attempt = replace(card.scene.attempt(joiner.who, card.rules.options.read(joiner.options)), check=check.key)
    card.apply(check.costs(attempt).plus(ruling(*used_up(attempt))))
    return attempt, roll_check(check, attempt, declared.difficulty, dice_of(card.start, joiner, dice))


def group_rolls(card: Unfolding, declared: DeclaredCheck, dice: Dice) -> tuple[list[Result], list[Status]]:
    """The members' rolls, and what each adds to the leader's: 1 for a success, and -1 for a failure."""
    results, boosts = [], []
    for joiner in group_in(declared) if isinstance(card.rules, TeamRuleset) else ():
        result, name = joiners_check(card, declared, joiner, dice)[1], card.start.members[joiner.who].name
        results.append(replace(result, defense=None, name=f"{name}: {card.rules.check[joiner.check].label}"))
        if result.outcome.verdict:
            boosts.append(Status(name, check="1" if result.outcome.lands else "-1", key=f"group {joiner.who}"))
    if results and declared.difficulty is None:
        card.apply(ruling(note_on("", UNJUDGED)))
    return results, boosts
