"""Runs a declared: the same pure step for a new roll, a correction and `tohit verify`."""

from dataclasses import dataclass, replace

from ..log.entries import Declared, DeclaredAdjustment, DeclaredCheck, DeclaredDice, DeclaredRest, Report
from ..log.scene import ASKED, SECRET_INITIATIVE, Scene
from ..rules.attack import Blow
from ..rules.creature import Note, Ruling, ruling
from ..rules.damage import land, typed_terms
from ..rules.dice.notation import Secrecy, parse
from ..rules.dice.throwing import Dice
from ..rules.errors import Refused
from ..rules.resolve import Result, roll_check
from ..rules.ruleset import INITIATIVE, TEMPORARY_HP
from ..rules.terms import Outcome, Tally, Term, Throw, roll_terms, total_of
from ..rules.tracks import Effect, expire, put
from .attacks import overruled, reaction_options, run_attack, wounds


@dataclass(frozen=True)
class Cup:
    """The dice for one declared. A target's saves are never the roller's to type."""

    own: Dice
    others: Dice


def run(scene: Scene, declared: Declared, cup: Cup, secrecy: Secrecy) -> Report:
    """Raises Refused, or DiceNeeded if real dice must be typed before anything can be logged."""
    match declared:
        case DeclaredCheck():
            return _check(scene, declared, cup.own, secrecy)
        case DeclaredDice():
            notation = parse(declared.notation)
            result = Result(Outcome(""), roll=_tally(declared.notation, cup.own))
            return Report(actor=declared.actor, title=notation.label or str(notation.dice), results=(result,))
        case DeclaredAdjustment():
            return _adjust(scene, declared, cup.own)
        case DeclaredRest():
            return _rest(scene, declared, cup.own)
    return run_attack(scene, declared, cup.own, cup.others, public=secrecy == "public")


def _tally(notation: str, dice: Dice) -> Tally:
    expression = parse(notation).dice
    (term,) = roll_terms([Term("", expression, key="dice")], dice)
    return Tally(total_of([term]), (replace(term, note=term.dice),))


def _check(scene: Scene, declared: DeclaredCheck, dice: Dice, secrecy: Secrecy) -> Report:
    check = scene.rules.check[declared.check]
    options = scene.rules.options.read(declared.options).but(**reaction_options(scene, declared, "own_roll"))
    attempt = scene.attempt(declared.actor, options)
    if check.offered and not check.offered(attempt):
        raise Refused(f"{check.label} is not open to {attempt.actor.name} just now.")
    paid = check.costs(attempt)
    result = overruled(roll_check(check, attempt, declared.difficulty, dice), declared.verdicts.get(0))
    throw = result.roll.against(result.defense or 0) if result.roll else Throw((), 0, 0)
    # Hope gained from a blind roll would give the result away, so it waits until the roll is revealed.
    then = Ruling() if secrecy == "blind" else check.then(attempt, result.outcome, throw)
    answered = [put(declared.actor, ASKED + check.key, None)]
    if check.key == INITIATIVE and scene.fighting:
        for key in (declared.actor, *declared.alike):
            answered += [put(key, INITIATIVE, throw.total), put(key, SECRET_INITIATIVE, secrecy != "public" or None)]
    effects, notes = paid.plus(then, ruling(*answered))
    return Report(actor=declared.actor, title=check.label, results=(result,), notes=notes, effects=effects)


def _adjust(scene: Scene, declared: DeclaredAdjustment, dice: Dice) -> Report:
    notation = parse(declared.notation)
    results, effects = [], list[Effect]()
    for key in declared.targets:
        target = scene.creature(key)
        if declared.how == "damage":
            terms = typed_terms("Damage", notation.dice, notation.label.lower(), key="dice")
            damage = land(roll_terms(terms, dice), target, scene.rules.resist)
            by_type = {portion.type: portion.dealt for portion in damage.portions}
            made = wounds(scene, Blow(target=target, by_type=by_type, house=scene.house))
            result = Result(Outcome(""), key, damage=damage)
        else:
            tally = _tally(declared.notation, dice)
            made, result = _restore(scene, key, declared.how, max(0, tally.total)), Result(Outcome(""), key, tally)
        results.append(replace(result, notes=made.notes))
        effects += made.effects
    title = {"damage": "Damage", "heal": "Healing", "temporary": "Temporary HP"}[declared.how]
    return Report(title=title, results=tuple(results), shared=True, effects=tuple(effects))


def _restore(scene: Scene, key: str, how: str, amount: int) -> Ruling:
    target = scene.creature(key)
    if how == "heal":
        return ruling(*target.heal(amount), *[target.note("is up again.")] * (target.is_down and amount > 0))
    if TEMPORARY_HP.key not in target.tracks:
        raise Refused("These rules have no temporary hit points.")
    # They never add up: the larger grant stands.
    return ruling(Effect("raise", key, (target.gauge(TEMPORARY_HP.key),), amount))


def _rest(scene: Scene, declared: DeclaredRest, dice: Dice) -> Report:
    rest = next(each for each in scene.rules.rests if each.key == declared.rest)
    rolled = roll_terms(rest.dice, dice)
    made = rest.then(scene.table, total_of(rolled), len(declared.targets)).plus(ruling(*_slept_off(scene, declared)))
    results = [Result(Outcome(""), roll=Tally(total_of(rolled), rolled))] if rolled else []
    for key in declared.targets:
        creature = scene.creature(key)
        if creature.is_out:
            continue
        made = made.plus(ruling(*creature.reset("short"), *creature.reset(rest.key)), rest.each(creature))
        if declared.notation:
            term = Term("", parse(declared.notation).dice, key=key)
            (healing,) = roll_terms([term], dice, prefix=f"{creature.name}: ")
            made = made.plus(ruling(*creature.heal(total_of([healing]))))
            results.append(
                Result(Outcome(""), key, Tally(total_of([healing]), (replace(healing, note="HP regained"),)))
            )
    notes = (Note("", "The party rests."), *made.notes)
    return Report(title=rest.label, results=tuple(results), notes=notes, effects=made.effects)


def _slept_off(scene: Scene, declared: DeclaredRest) -> list[Effect]:
    """When the whole party rests, time passes for foes as well. Otherwise only for those who rest."""
    moments = ("short", "long") if declared.rest == "long" else ("short",)
    if len(declared.targets) >= scene.party:
        return [expire(*moments)]
    statuses = ((key, status) for key in declared.targets for status in scene.creature(key).statuses)
    return [put(key, status.track, None) for key, status in statuses if set(moments) & set(status.until)]
