"""What must hold in every ruleset. Attacks are made from its own fields and samples, so a new one is covered."""

import random
import re
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import groupby, product
from math import prod

import pytest

from combat.rules import fields
from combat.rules.attack import Attempt
from combat.rules.dice.distribution import BUDGET, Budget, NoOdds, distribution, every_way
from combat.rules.dice.throwing import Dice, DiceNeeded
from combat.rules.documents import read_attack
from combat.rules.errors import Refused, RulesError
from combat.rules.odds import chances, odds
from combat.rules.registry import rulesets
from combat.rules.resolve import Result, plan_attack, resolve, roll_check, roll_damage, roll_to_hit, saving_throw
from combat.rules.samples import samples
from combat.rules.terms import Throw

pytestmark = pytest.mark.parametrize("ruleset", rulesets().values(), ids=rulesets())

SMALL_DICE = ["1", "d2", "1d3-2", "1d2[fire]+1[cold]", "2-1d2"]
ANY_DICE = [*SMALL_DICE, "2d6+1[fire]", "d8+1d4[cold]", "1d4!", "3d4kh2", "2d6ro<=2", "1d6rr1", "(1d4+1)*2"]
TYPES = ["fire", "cold"]


def value_for(field, rng, dice):
    match field:
        case fields.Number():
            return max(field.low, min(field.default + rng.randint(-3, 3), field.high))
        case fields.OptionalNumber():
            return min(field.low + rng.randrange(12), field.high)
        case fields.Toggle():
            return not field.default
        case fields.Choice():
            return rng.choice(list(field.choices))
        case fields.Flags():
            return [key for key in field.choices if rng.random() < 0.3]
        case fields.DiceField():
            return rng.choice(dice)
        case fields.Words():
            return [rng.choice(TYPES)]
        case fields.Text():
            return rng.choice(TYPES)
        case fields.Numbers():
            return [rng.randint(0, 3) for _ in range(3)]
        case fields.Allies():
            return rng.randint(1, 2)
        case fields.NamedNumbers():
            return dict.fromkeys(TYPES, 2)
    raise AssertionError(f"Teach this test to fill in a {type(field).__name__}.")


def filled(record, rng, dice, share):
    """What makes a weapon into an ability needs a whole fight, and tests/play/test_ability_properties.py has those."""
    own = {name: field for name, field in record.fields.items() if not field.group and name != "abilities"}
    return {name: value_for(field, rng, dice) for name, field in own.items() if rng.random() < share}


def invented(ruleset, rng, dice):
    def creature():
        conditions = [each.key for each in ruleset.conditions if rng.random() < 0.03]
        role = rng.choice(["pc", "pc", "npc"])
        return filled(ruleset.sheet, rng, dice, 0.5) | {"role": role, "conditions": conditions}

    return {
        "ruleset": ruleset.key,
        "attacker": creature(),
        "target": creature(),
        "weapon": filled(ruleset.weapon, rng, dice, 0.3) | {"damage": rng.choice(dice)},
        "options": filled(ruleset.options, rng, dice, 0.2),
        "house_rules": filled(ruleset.house_rules, rng, dice, 0.5),
    }


def allowed(ruleset, dice):
    """Attacks that the rules allow, the same on every run."""
    rng = random.Random(ruleset.key)
    for _ in range(5_000):
        document = invented(ruleset, rng, dice)
        try:
            attack = read_attack(document)[1]
        except RulesError:
            continue
        try:
            chances(ruleset, attack)
        except Refused:
            continue
        yield document, attack
    raise AssertionError("Too few of the invented attacks are allowed.")


@cache
def attacks(ruleset):
    """Every sample character's every weapon, and sixty invented attacks."""
    cast, found = samples(ruleset), []
    for actor in (*cast.party, *cast.foes):
        target = (cast.foes if actor.role == "pc" else cast.party)[0]
        for weapon in actor.weapons.values():
            sheets = {
                part: each.sheet | {"role": each.role} for part, each in (("attacker", actor), ("target", target))
            }
            document = {"ruleset": ruleset.key, "weapon": weapon, **sheets}
            found.append((document, read_attack(document)[1]))
    return found + [each for each, _ in zip(allowed(ruleset, ANY_DICE), range(60), strict=False)]


def seeded(seed):
    rng = random.Random(seed)
    # Top and bottom faces are favoured: they bring the criticals, rerolls and explosions.
    return Dice(source=lambda die: rng.choice([1, die.sides, *(rng.randint(1, die.sides) for _ in range(3))]))


def typed_in(run, faces):
    """The result when each face is given only once it is asked for, and the faces that were asked for."""
    typed = {}
    while True:
        try:
            return run(Dice(typed, source=None)), typed
        except DiceNeeded as needed:
            asked = needed.dice
        assert asked
        assert all(die.name and die.key not in typed for die in asked)
        typed |= {die.key: faces[die.key] for die in asked}


def shares(weights):
    ways = sum(weights.values())
    return {value: Fraction(weight, ways) for value, weight in weights.items()}


def test_replaying_an_attacks_faces_or_typing_them_in_gives_the_same_result(ruleset):
    verdicts = set()
    for seed, (document, attack) in enumerate(attacks(ruleset)):
        dice = seeded(seed)
        result = resolve(ruleset, attack, dice)
        verdicts.add(result.outcome.verdict)
        assert resolve(ruleset, attack, Dice(dice.used, source=None)) == result, document
        typed = typed_in(lambda real, attack=attack: resolve(ruleset, attack, real), dice.used)
        assert typed == (result, dice.used), document
    assert verdicts >= {"hit", "miss", "critical"}


def test_no_two_dice_of_an_attack_share_a_key(ruleset):
    for seed, (document, attack) in enumerate(attacks(ruleset)):
        dice = seeded(seed)
        result = resolve(ruleset, attack, dice)
        terms = [*result.roll.natural, *result.roll.terms] if result.roll else []
        terms += result.damage.terms if result.damage else []
        assert sum(len(term.faces) for term in terms) == len(dice.used), document


def test_replaying_a_checks_faces_or_typing_them_in_gives_the_same_result(ruleset):
    attack = attacks(ruleset)[0][1]
    options = ruleset.options.read({"advantage": 1, "bonus": "1d4"})
    attempt = Attempt(actor=attack.actor, options=options, house=attack.house, table=attack.table)
    for seed, check in enumerate(ruleset.checks):
        dice = seeded(seed)
        result = roll_check(check, attempt, 12, dice)
        typed = typed_in(lambda real, check=check: roll_check(check, attempt, 12, real), dice.used)
        assert typed == (result, dice.used), check.key


def test_the_odds_sum_to_one_and_give_a_chance_to_whatever_is_rolled(ruleset):
    for seed, (document, attack) in enumerate(attacks(ruleset)):
        found, result = odds(ruleset, attack), resolve(ruleset, attack, seeded(seed))
        assert sum(found.outcomes.values()) == 1, document
        assert 0 <= found.critical <= found.hit <= 1, document
        assert min(found.damage.values()) > 0, document
        assert found.outcomes[result.outcome] > 0, document
        assert (result.damage.dealt if result.damage else 0) in found.damage, document
        assert (found.hp_marked is None) == (result.hp_marked is None), document


def test_with_the_natural_dice_fixed_an_outcome_never_comes_back_as_the_total_rises(ruleset):
    """The odds rely on this, and judge only as many totals as it takes to find where the outcome changes."""
    plans = [plan_attack(ruleset, attack) for _, attack in attacks(ruleset)]
    for _, attack in attacks(ruleset):
        if attack.weapon.allows_save:
            check, attempt, _ = saving_throw(ruleset, attack)
            plans.append(check.plan(attempt))
    for plan in {plan.judge: plan for plan in plans}.values():
        for natural in product(*(distribution(term.amount, Budget()) for term in plan.natural)):
            runs = [each for each, _ in groupby(plan.judge(Throw(natural, total, 15)) for total in range(-5, 50))]
            assert len(runs) == len(set(runs)), runs


def enumerated(ruleset, attack, budget):
    """Damage depends on the attack roll only through its outcome, so each stage is enumerated by itself."""
    outcomes, damage, marked = Counter(), Counter(), Counter()
    for result, chance in every_way(lambda dice: roll_to_hit(ruleset, attack, dice), budget):
        outcomes[result.outcome] += chance
    for outcome, reached in outcomes.items():
        landed = Result(outcome)
        for result, chance in every_way(lambda dice, at=landed: roll_damage(ruleset, attack, at, dice), budget):
            damage[result.damage.dealt if result.damage else 0] += reached * chance
            marked[result.hp_marked] += reached * chance
    return outcomes, damage, marked


def test_the_odds_agree_with_rolling_every_face(ruleset):
    compared = 0
    for document, attack in allowed(ruleset, SMALL_DICE):
        dice = seeded(0)
        roll_to_hit(ruleset, attack, dice)
        if prod(int(re.search(r":d(\d+):", key)[1]) for key in dice.used) > 600:
            continue
        budget = Budget()
        budget.spend(BUDGET - 200_000)
        try:
            outcomes, damage, marked = enumerated(ruleset, attack, budget)
        except NoOdds:
            continue
        found = odds(ruleset, attack)
        assert found.outcomes == outcomes, document
        assert shares(found.damage) == damage, document
        assert shares(found.hp_marked or {None: 1}) == marked, document
        if (compared := compared + 1) == 12:
            break
