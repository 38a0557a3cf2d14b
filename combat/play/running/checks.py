"""Runs checks, saves and plain dice."""

from dataclasses import replace

from ...log.entries import DeclaredCheck, DeclaredDice, Report
from ...log.scene import Scene
from ...log.state import MADE, set_request, set_standing
from ...rules import reactions
from ...rules.abilities.costs import usual_slot
from ...rules.attack import used_up
from ...rules.creature import Ruling, ruling
from ...rules.dice.notation import Secrecy, parse
from ...rules.dice.throwing import Dice
from ...rules.errors import Refused
from ...rules.resolve import Result, roll_check
from ...rules.ruleset import INITIATIVE
from ...rules.terms import Outcome, Tally, Term, Throw, roll_terms, total_of
from ...rules.tracks import put
from .attacks import taken
from .strikes import overruled
from .teamwork import choose, group_rolls, joiners_check, partner_in
from .unfolding import Unfolding, forced


def run_check(scene: Scene, declared: DeclaredCheck, dice: Dice, secrecy: Secrecy) -> Report:
    check, actor = scene.rules.check[declared.check], declared.actor
    rerolling = reactions.switched_on(taken(scene, declared, 0), "own_roll")
    attempt = replace(
        scene.attempt(actor, scene.rules.options.read(declared.options).but(**rerolling)), secrecy=secrecy
    )
    if check.offered and not check.offered(attempt):
        raise Refused(f"{check.label} is not open to {attempt.actor.name} just now.")
    card = Unfolding(scene, declared, dice)
    card.apply(check.costs(attempt))
    for ability in attempt.chosen:
        card.pay(actor, ability, usual_slot(attempt.actor, ability), amount=1)
    others, from_group = group_rolls(card, declared, dice)
    attempt = replace(attempt, check=check.key, boosts=(*card.boosts(declared.answers), *from_group))
    result = forced(roll_check(check, attempt, declared.difficulty, dice), attempt.boosts)
    second = None
    if partner := partner_in(declared):
        second, theirs = joiners_check(card, declared, partner, dice)
        result, unused = choose(card, declared, {actor: result, partner.who: theirs})
        others.append(unused)
    result = overruled(result, declared.verdicts.get(0))
    if others:
        result = replace(result, name="Together", saves=tuple(others))
    paid = ruling(*card.effects, *card.take_notes(), *(used_up(attempt) if result.roll else ()))
    throw = result.roll.against(result.defense or 0) if result.roll else Throw((), 0, 0)
    # What a blind roll brings would give its result away, so it waits until the roll is revealed.
    waits = secrecy == "blind" and not check.counts_when_blind
    then = Ruling() if waits else check.then(attempt, result.outcome, throw)
    if second and not waits:
        then = then.plus(check.then(replace(second, table=scene.after(then.effects).table), result.outcome, throw))
    answered = [set_request(actor, check.key, None)]
    if declared.uses_turn:
        answered.append(put(actor, MADE + check.key, 1))
    if check.key == INITIATIVE:
        for key in (actor, *declared.alike):
            answered += set_standing(key, initiative=throw.total, secret_initiative=secrecy != "public" or None)
    effects, notes = paid.plus(then, ruling(*answered))
    return Report(actor=actor, title=check.label, results=(result,), notes=notes, effects=effects)


def run_dice(declared: DeclaredDice, dice: Dice) -> Report:
    notation = parse(declared.notation)
    result = Result(Outcome(""), roll=tally_of(declared.notation, dice))
    return Report(actor=declared.actor, title=notation.label or str(notation.dice), results=(result,))


def tally_of(notation: str, dice: Dice) -> Tally:
    (term,) = roll_terms([Term("", parse(notation).dice, key="dice")], dice)
    return Tally(total_of([term]), (replace(term, note=term.dice),))
