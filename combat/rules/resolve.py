"""One attack on one target, in two stages: whether it lands, and what it does."""

from dataclasses import dataclass, replace
from typing import Literal

from .attack import MAX_VOLLEY, Attempt, Blow, Weapon
from .creature import Note
from .damage import Damage, land
from .dice.throwing import Dice
from .errors import Refused
from .further import UNAFFECTED, is_unaffected
from .ruleset import Check, Ruleset, SomeAttack, SomeAttempt, SomeBlow, SomeCreature
from .terms import Outcome, Plan, Rolled, Tally, Term, Throw, roll_plan, roll_terms, total_of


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
    name: str = ""
    """Of one attack in a Multiattack, or of what called for a further save."""
    healing: Damage | None = None
    save_id: str = ""
    """Tells a save from the others on its card."""
    waiting: bool = False
    """The save is its player's to roll, and they have not yet."""
    saves: "tuple[Result, ...]" = ()
    """Further saves that it set off."""

    @property
    def with_saves(self) -> "tuple[Result, ...]":
        return (self, *self.saves)


def check_can_act(actor: SomeCreature, verb: str = "attack") -> None:
    if actor.helpless:
        raise Refused(f"{actor.name} is {actor.helpless.label} and cannot {verb}.")
    if actor.is_out or (actor.is_down and not actor.is_pc):
        raise Refused(f"{actor.name} is defeated and cannot {verb}.")


def plan_attack(ruleset: Ruleset, attack: SomeAttack) -> Plan:
    """The ruleset's plan, with what holds in every game. Raises Refused."""
    if not attack.weapon.is_hostile or attack.weapon.sequence:
        check_can_act(attack.actor, "act")
        return Plan((), (), _lands)
    check_can_act(attack.actor)
    plan = ruleset.to_hit(attack)
    wards = tuple(Term(each.name, each.defense, key=each.track) for each in attack.target.effects if each.defense)
    return replace(plan, defense=plan.defense + wards) if wards else plan


def shots_of(ruleset: Ruleset, attack: SomeAttack) -> int:
    """How many beams, darts or attacks it is made of."""
    weapon = attack.weapon
    if weapon.sequence:
        return sum(count for _, count in weapon.sequence)
    more: int = weapon.higher_targets * attack.steps_above if weapon.rolls > 1 else 0
    return min(ruleset.volley(attack) + more, MAX_VOLLEY)


def most_targets(ruleset: Ruleset, attack: SomeAttack) -> int | None:
    """None if there is no limit."""
    weapon: Weapon = attack.weapon
    if (shots := shots_of(ruleset, attack)) > 1 or weapon.whom == "self" or not weapon.covers_area:
        return shots
    if not weapon.targets and not weapon.higher_targets:
        return None
    return max(weapon.targets, 1) + weapon.higher_targets * attack.steps_above


def _lands(throw: Throw) -> Outcome:
    return Outcome("hit")


def defense_bonus(plan: Plan) -> int:
    return total_of(roll_terms(plan.defense, Dice()))


def save_difficulty(ruleset: Ruleset, attack: SomeAttack) -> int:
    """As printed, or else as the rules work it out."""
    printed: int | None = attack.weapon.save_dc
    return printed or ruleset.save_dc(attack)


def saving_throw(ruleset: Ruleset, attack: SomeAttack, **options: bool) -> tuple[Check, SomeAttempt, int]:
    """The target's check, its attempt at it, and the difficulty."""
    chosen = ruleset.options(options)
    attempt = Attempt(actor=attack.target, options=chosen, house=attack.house, table=attack.table, facing=attack)
    attempt = replace(attempt, check=attack.weapon.save, against_spell=attack.weapon.is_magical)
    return ruleset.check[attack.weapon.save], attempt, save_difficulty(ruleset, attack)


def as_save(outcome: Outcome) -> Outcome:
    """A critical on a save is the target's, and must not be read as a critical hit."""
    return Outcome("success" if outcome.lands else "failure", outcome.reason, spares=outcome.spares)


def roll_to_hit(ruleset: Ruleset, attack: SomeAttack, dice: Dice, prefix: str = "", **save_options: bool) -> Result:
    plan, target = plan_attack(ruleset, attack), attack.target
    if is_unaffected(ruleset, attack):
        return Result(UNAFFECTED, target.key)
    if attack.weapon.always_lands:
        return Result(Outcome("hit", "always hits") if attack.weapon.gives == "damage" else Outcome("hit"), target.key)
    if attack.weapon.allows_save:
        check, attempt, difficulty = saving_throw(ruleset, attack, **save_options)
        result = roll_check(check, attempt, difficulty, dice, prefix)
        return replace(result, outcome=as_save(result.outcome), target=target.key, saving=check.label)
    tally = roll_plan(plan, dice, prefix)
    defense = target.sheet.defense + defense_bonus(plan)
    return Result(plan.judge(tally.against(defense)), target.key, tally, "", defense, roll_terms(plan.defense, dice))


def share_taken(attack: SomeAttack, outcome: Outcome) -> Literal["all", "half", "none"]:
    if attack.weapon.gives != "damage" or outcome == UNAFFECTED:
        return "none"
    if not attack.weapon.allows_save:
        return "all" if outcome.lands else "none"
    if attack.weapon.resolution != "save_half":
        return "none" if outcome.lands else "all"
    if any("evasion" in each.grants and each.applies_to(attack.weapon.save) for each in attack.target.effects):
        return "none" if outcome.lands else "half"
    return "none" if outcome.spares else "half" if outcome.lands else "all"


def roll_damage(ruleset: Ruleset, attack: SomeAttack, result: Result, dice: Dice, prefix: str = "") -> Result:
    if (share := share_taken(attack, result.outcome)) == "none":
        return replace(result, hp_marked=0 if ruleset.marks else None)
    terms = roll_terms(ruleset.damage(attack, result.outcome), dice, prefix)
    saved = share == "half"
    result = replace(result, damage=land(terms, attack.struck, ruleset.resist, ruleset.halve if saved else int))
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
    plan = check.plan(replace(attempt, check=check.key))
    tally = roll_plan(plan, dice, prefix)
    difficulty = check.difficulty if difficulty is None else difficulty
    if difficulty is not None:
        return Result(plan.judge(tally.against(difficulty)), roll=tally, defense=difficulty)
    # With no difficulty set, only what holds against any difficulty is said.
    easy, hard = (plan.judge(tally.against(tally.total + gap)) for gap in (0, 1))
    return Result(easy if easy.verdict == hard.verdict else Outcome("", tone=easy.tone), roll=tally)
