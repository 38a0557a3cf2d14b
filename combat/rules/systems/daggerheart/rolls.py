"""Attack, action and reaction rolls. A player character rolls the Duality Dice, and an adversary a d20."""

from collections.abc import Iterator
from functools import cache, partial

from ...attack import bonuses, printed
from ...creature import Ruling, ruling
from ...errors import Refused
from ...ruleset import Check
from ...shared import d20
from ...terms import Judge, Outcome, Plan, Term, Throw, Verdict
from ...tracks import put
from ...wording import Phrase
from . import advantage
from .adversaries import after_hit
from .hope import costs, hope_or_fear
from .sheets import BLAZING, DEAD, DUALITY, FATES, HIDDEN, TRAITS, UNCONSCIOUS, Attack, Attempt

DIES_BLAZING = Phrase("dies_blazing", "dies in a Blaze of Glory.")


# What is rolled


def trait(attempt: Attempt, *names: str) -> list[Term]:
    """An adversary has no traits, unless it was given some."""
    term = d20.best(attempt.sheet, names, value=int)
    return [term] if attempt.actor.is_pc or term.amount else []


def experiences(attempt: Attempt) -> list[Term]:
    known = {
        name.lower(): Term(name, bonus, note="Experience", key="experience")
        for name, bonus in attempt.sheet.experiences
    }
    if missing := [name for name in attempt.options.experiences if name not in known]:
        raise Refused(f"{attempt.actor.name} has no Experience called “{missing[0]}”.")
    return [known[name] for name in attempt.options.experiences]


def player_roll(attempt: Attempt, terms: list[Term], judge: Judge) -> Plan:
    return Plan(DUALITY, tuple(advantage.for_player(attempt, terms + experiences(attempt))), judge)


def adversary_roll(attempt: Attempt, terms: list[Term], judge: Judge) -> Plan:
    pool, terms = advantage.for_adversary(attempt, terms + experiences(attempt))
    return Plan(d20.natural(pool), tuple(terms), judge)


# How it is judged


@cache
def duality(success: Verdict, failure: Verdict, reaction: bool = False) -> Judge:
    """Matching dice are a critical. The higher die says whether it is with Hope or Fear, except on a reaction."""

    def verdict(throw: Throw) -> Outcome:
        hope, fear = throw.natural
        tone = "" if reaction else "hope" if hope >= fear else "fear"
        if hope == fear:
            return Outcome("critical", "matching dice", tone=tone, spares=reaction)
        return Outcome(success if throw.total >= throw.defense else failure, tone=tone)

    return verdict


def adversary_attack(throw: Throw) -> Outcome:
    if throw.natural == (20,):
        return Outcome("critical", "natural 20")
    return Outcome("hit" if throw.total >= throw.defense else "miss")


def adversary_check(throw: Throw) -> Outcome:
    return Outcome("success", "natural 20") if throw.natural == (20,) else d20.meets(throw)


def blaze(throw: Throw) -> Outcome:
    return Outcome("critical", "Blaze of Glory", tone="hope")


# Attacks


def to_hit(attack: Attack) -> Plan:
    weapon = attack.weapon
    if attack.target.has(UNCONSCIOUS):
        raise Refused("A character who has avoided death cannot be targeted until they wake.")
    traits = [weapon.trait] if weapon.trait else ["strength", "finesse"]
    terms = printed(weapon) or trait(attack, *traits)
    if "reliable" in weapon.traits:
        terms.append(Term("Reliable", 1, key="reliable"))
    terms += bonuses(attack, "attack")
    if not attack.actor.is_pc:
        return adversary_roll(attack, terms, adversary_attack)
    return player_roll(attack, terms, blaze if attack.actor.has(BLAZING) else duality("hit", "miss"))


def save_dc(attack: Attack) -> int:
    """An adversary's feature that names no Difficulty uses the adversary's own."""
    if attack.actor.is_pc:
        raise Refused("These rules give no way to work out the save's difficulty: type it on the weapon.")
    return attack.sheet.defense


def aftermath(attack: Attack, outcome: Outcome) -> Ruling:
    actor = attack.actor
    if attack.weapon.helps:
        return Ruling()
    if actor.has(BLAZING):
        return ruling(put(actor.key, "fate", FATES.index(DEAD)), actor.note(DIES_BLAZING))
    return hope_or_fear(attack, outcome).plus(after_hit(attack, outcome), ruling(*actor.lose(HIDDEN)))


# Action and reaction rolls


def trait_roll(name: str, reaction: bool, attempt: Attempt) -> Plan:
    if reaction and attempt.options.helpers:
        raise Refused("Nobody can Help with a reaction roll.")
    if reaction and (attempt.options.partner or attempt.options.group):
        raise Refused("Only an action roll can be made as a tag team or a group.")
    terms = trait(attempt, name) + bonuses(attempt, "save" if reaction else "check")
    if not attempt.actor.is_pc:
        return adversary_roll(attempt, terms, adversary_check)
    return player_roll(attempt, terms, duality("success", "failure", reaction))


def trait_rolls() -> Iterator[Check]:
    for name in TRAITS:
        yield Check(name, name.title(), "Action rolls", partial(trait_roll, name, False), hope_or_fear, costs)
    for name in TRAITS:
        reaction = partial(trait_roll, name, True)
        yield Check(f"{name}_reaction", f"{name.title()} reaction", "Reaction rolls", reaction, costs=costs)
