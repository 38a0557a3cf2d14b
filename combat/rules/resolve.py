"""One attack on one target, in two stages: whether it lands, and what it does."""

from dataclasses import dataclass, replace

from .attack import Attempt, Blow
from .creature import Note
from .damage import Damage, land
from .dice.throwing import Dice
from .errors import Refused
from .ruleset import Check, Ruleset, SomeAttack, SomeAttempt, SomeBlow
from .terms import Outcome, Plan, Rolled, Tally, Term, roll_plan, roll_terms, total_of


@dataclass(frozen=True, slots=True)
class Result:
    """One roll and what came of it. An attack has one for each target; a check has one."""

    outcome: Outcome
    target: str = ""
    roll: Tally | None = None
    saving: str = ""
    """If the roll is the target's own save: its name."""
    defense: int | None = None
    defense_terms: tuple[Rolled, ...] = ()
    damage: Damage | None = None
    hp_marked: int | None = None
    notes: tuple[Note, ...] = ()


def plan_attack(ruleset: Ruleset, attack: SomeAttack) -> Plan:
    """The ruleset's plan, with what holds in every game. Raises Refused."""
    actor = attack.actor
    if actor.helpless:
        raise Refused(f"{actor.name} is {actor.helpless.label} and cannot attack.")
    if actor.is_out:
        raise Refused(f"{actor.name} is defeated and cannot attack.")
    plan = ruleset.to_hit(attack)
    wards = tuple(
        Term(status.name, status.defense, key=status.track) for status in attack.target.statuses if status.defense
    )
    return replace(plan, defense=plan.defense + wards) if wards else plan


def defense_bonus(plan: Plan) -> int:
    return total_of(roll_terms(plan.defense, Dice()))


def saving_throw(ruleset: Ruleset, attack: SomeAttack, **options: bool) -> tuple[Check, SomeAttempt, int]:
    """The target's check, its attempt at it, and the difficulty."""
    chosen = ruleset.options(options)
    attempt = Attempt(actor=attack.target, options=chosen, house=attack.house, table=attack.table, facing=attack)
    return ruleset.check[attack.weapon.save], attempt, attack.weapon.save_dc or ruleset.save_dc(attack)


def as_save(outcome: Outcome) -> Outcome:
    """A critical on a save is the target's, and must not be read as a critical hit."""
    return Outcome("success" if outcome.lands else "failure", outcome.reason, spares=outcome.spares)


def roll_to_hit(ruleset: Ruleset, attack: SomeAttack, dice: Dice, prefix: str = "", **save_options: bool) -> Result:
    plan, target = plan_attack(ruleset, attack), attack.target
    if attack.weapon.resolution == "automatic":
        return Result(Outcome("hit", "always hits"), target.key)
    if attack.weapon.allows_save:
        check, attempt, difficulty = saving_throw(ruleset, attack, **save_options)
        result = roll_check(check, attempt, difficulty, dice, prefix)
        return replace(result, outcome=as_save(result.outcome), target=target.key, saving=check.label)
    tally = roll_plan(plan, dice, prefix)
    defense = target.sheet.defense + defense_bonus(plan)
    return Result(plan.judge(tally.against(defense)), target.key, tally, "", defense, roll_terms(plan.defense, dice))


def does_damage(attack: SomeAttack, outcome: Outcome) -> bool:
    if attack.weapon.allows_save:
        return not outcome.lands or (attack.weapon.resolution == "save_half" and not outcome.spares)
    return outcome.lands


def roll_damage(ruleset: Ruleset, attack: SomeAttack, result: Result, dice: Dice, prefix: str = "") -> Result:
    if not does_damage(attack, result.outcome):
        return replace(result, hp_marked=0 if ruleset.marks else None)
    terms = roll_terms(ruleset.damage(attack, result.outcome), dice, prefix)
    saved = result.outcome.verdict == "success"
    result = replace(result, damage=land(terms, attack.target, ruleset.resist, ruleset.halve if saved else int))
    return replace(result, hp_marked=ruleset.marks(blow_of(attack, result))) if ruleset.marks else result


def blow_of(attack: SomeAttack, result: Result) -> SomeBlow:
    by_type = {portion.type: portion.dealt for portion in result.damage.portions} if result.damage else {}
    critical = result.outcome.critical
    return Blow(target=attack.target, by_type=by_type, house=attack.house, critical=critical, attack=attack)


def resolve(ruleset: Ruleset, attack: SomeAttack, dice: Dice) -> Result:
    return roll_damage(ruleset, attack, roll_to_hit(ruleset, attack, dice), dice)


def roll_check(check: Check, attempt: SomeAttempt, difficulty: int | None, dice: Dice, prefix: str = "") -> Result:
    if check.plan is None:
        return Result(Outcome(""))
    plan = check.plan(attempt)
    tally = roll_plan(plan, dice, prefix)
    difficulty = check.difficulty if difficulty is None else difficulty
    if difficulty is not None:
        return Result(plan.judge(tally.against(difficulty)), roll=tally, defense=difficulty)
    # With no difficulty set, only what holds against any difficulty is said.
    easy, hard = (plan.judge(tally.against(tally.total + gap)) for gap in (0, 1))
    return Result(easy if easy.verdict == hard.verdict else Outcome("", tone=easy.tone), roll=tally)
