"""Exact odds, from the same plans and judges that rolls use."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, product
from math import lcm, prod
from typing import TypeAlias

from .attack import Blow
from .damage import own_terms, types_of
from .dice.distribution import distribution
from .dice.throwing import Dice
from .dice.weights import Budget, NoOdds, Weights, added, bits_of, mapped, mean, merged, product_steps
from .expression import Node, Sum, pools
from .further import UNAFFECTED, causes_of, further_save, is_unaffected
from .resolve import as_save, defense_bonus, plan_attack, roll_to_hit, saving_throw, share_taken
from .ruleset import Ruleset, SomeAttack
from .terms import Judge, Outcome, Plan, Term, Throw, summed

Sums: TypeAlias = tuple[tuple[str, Sum], ...]
"""Dice, by damage type."""
HOLDS = ("hit", "critical", "failure")


@dataclass(frozen=True)
class Chances:
    outcomes: Mapping[Outcome, Fraction]

    @property
    def hit(self) -> Fraction:
        """Criticals included. Against a save, the chance that the save fails."""
        return sum((chance for outcome, chance in self.outcomes.items() if outcome.verdict in HOLDS), Fraction())

    @property
    def critical(self) -> Fraction:
        return sum((chance for outcome, chance in self.outcomes.items() if outcome.critical), Fraction())


@dataclass(frozen=True)
class Odds(Chances):
    damage: Weights
    """Misses included, as 0."""
    hp_marked: Weights | None

    @property
    def mean_damage(self) -> Fraction:
        return mean(self.damage)


def chances(ruleset: Ruleset, attack: SomeAttack, shared: Budget | None = None) -> Chances:
    """The odds of each verdict alone, which is far less work than `odds`. Many questions can share one budget."""
    shared = shared or Budget()
    plan = plan_attack(ruleset, attack)
    if is_unaffected(ruleset, attack):
        return Chances({UNAFFECTED: Fraction(1)})
    if attack.weapon.always_lands:
        return Chances({roll_to_hit(ruleset, attack, Dice(source=None)).outcome: Fraction(1)})
    if not attack.weapon.allows_save:
        return Chances(_judged(plan, attack.target.sheet.defense + defense_bonus(plan), shared))
    check, attempt, difficulty = saving_throw(ruleset, attack)
    saves: dict[Outcome, Fraction] = defaultdict(Fraction)
    for outcome, chance in (
        _judged(check.plan(attempt), difficulty, shared) if check.plan else {Outcome(""): 1}
    ).items():
        saves[as_save(outcome)] += chance
    return Chances(dict(saves))


def odds(ruleset: Ruleset, attack: SomeAttack) -> Odds:
    """Raises Refused for a forbidden attack, and NoOdds past the budget."""
    outcomes, budget = chances(ruleset, attack).outcomes, Budget()
    holding = {each: chance for each, chance in outcomes.items() if each.verdict in HOLDS}
    further = _further(ruleset, attack, budget) if holding else {0: 1}
    # Outcomes that differ only in tone or reason roll the same dice, which are worked out once.
    branches: dict[tuple[Sums, bool, bool], Fraction] = defaultdict(Fraction)
    for outcome, chance in outcomes.items():
        share = share_taken(attack, outcome)
        sums = _by_type(() if share == "none" else ruleset.damage(attack, outcome), budget)
        branches[sums, share == "half", outcome in holding and further != {0: 1}] += chance
    dealt = []
    for (sums, saved, goes_on), chance in branches.items():
        weights = _dealt(ruleset, attack, sums, saved, budget)
        dealt.append((added(weights, further, budget) if goes_on else weights, chance))
    damage = _mixed(dealt, budget)
    return Odds(outcomes, dict(sorted(damage.items())), _marked(ruleset, attack, damage))


def healing_odds(attack: SomeAttack) -> Weights:
    """Of the hit points, or temporary ones, that it gives."""
    terms = own_terms(attack.ability, attack.actor, attack.target, attack.options.slot, attack.options.amount)
    return dict(sorted(mapped(distribution(summed(terms), Budget()), lambda amount: max(amount, 0)).items()))


def _by_type(terms: Sequence[Term], budget: Budget) -> Sums:
    sums = tuple((kind, summed(term for term in terms if term.type == kind)) for kind in types_of(terms))
    budget.spend(500 + 20 * sum(1 for _, dice in sums for _ in pools(dice)))
    return sums


def _further(ruleset: Ruleset, attack: SomeAttack, budget: Budget) -> Weights:
    """The damage of every further save, once it has taken hold."""
    total = {0: 1}
    for place, cause in enumerate(causes_of(attack)):
        if (save := further_save(ruleset, attack, cause, is_rider=bool(place))) and save.terms:
            ways = []
            for outcome, chance in chances(ruleset, save.attack).outcomes.items():
                share = share_taken(save.attack, outcome)
                sums = _by_type(() if share == "none" else save.terms, budget)
                ways.append((_dealt(ruleset, attack, sums, share == "half", budget), chance))
            total = added(total, _mixed(ways, budget), budget)
    return total


def _mixed(dealt: Sequence[tuple[Weights, Fraction]], budget: Budget) -> Weights:
    totals = [sum(weights.values()) * chance.denominator for weights, chance in dealt]
    ways = lcm(*totals)
    # This also pays for reducing each weight to a fraction, as whoever asked will do.
    bits = ways.bit_length()
    budget.spend(sum(len(weights) for weights, _ in dealt) * (15 + 4 * product_steps(bits, bits)), bits)
    shares = zip(dealt, totals, strict=True)
    return merged(*((weights, chance.numerator * ways // total) for (weights, chance), total in shares))


def _dealt(ruleset: Ruleset, attack: SomeAttack, sums: Sums, saved: bool, budget: Budget) -> Weights:
    total = {0: 1}
    resist, target = ruleset.resist, attack.struck
    for kind, dice in sums:
        rolled = distribution(dice, budget)
        budget.spend(10 * len(rolled))
        if saved or min(rolled) < 0:
            rolled = mapped(rolled, lambda amount: ruleset.halve(max(amount, 0)) if saved else max(amount, 0))
        weights: Weights = {}
        for amount, weight in rolled.items():
            taken = resist(target, kind, amount)[0]
            weights[taken] = weights.get(taken, 0) + weight
        total = weights if total == {0: 1} else added(total, weights, budget)
    return total


def _marked(ruleset: Ruleset, attack: SomeAttack, damage: Weights) -> Weights | None:
    if not (marks := ruleset.marks):
        return None
    target, house = attack.target, attack.house
    marked = mapped(damage, lambda dealt: marks(Blow(target=target, by_type={"": dealt}, house=house, attack=attack)))
    return dict(sorted(marked.items()))


def _judged(plan: Plan, defense: int, shared: Budget) -> Mapping[Outcome, Fraction]:
    """An answer that was kept is paid for all the same, so that what a page shows does not depend on the cache."""
    shared.spend(0)
    natural = tuple(term.amount or 0 for term in plan.natural)
    answer, steps = _outcomes(natural, summed(plan.terms), plan.judge, defense)
    shared.spend(steps)
    if isinstance(answer, str):
        raise NoOdds(answer)
    return answer


@lru_cache(maxsize=1024)  # Each is a few fractions, of at most MAX_BITS.
def _outcomes(
    natural: tuple[Node, ...], rest: Sum, judge: Judge, defense: int
) -> tuple[Mapping[Outcome, Fraction] | str, int]:
    """The answer or the reason for having none, and its cost. Pages ask the same few questions all evening."""
    budget = Budget()
    try:
        dice, others = [distribution(node, budget) for node in natural], distribution(rest, budget)
        bits = sum(map(bits_of, (*dice, others)))
        budget.spend(prod(map(len, dice)) * len(others) * (20 + product_steps(bits, bits)), bits)
    except NoOdds as error:
        return str(error), budget.spent
    extras = sorted(others)
    below = [0, *accumulate(others[extra] for extra in extras)]
    weights: dict[Outcome, int] = defaultdict(int)
    for faces, ways in zip(product(*dice), map(prod, product(*(die.values() for die in dice))), strict=True):
        # With the natural dice fixed, each outcome holds for one unbroken run of totals. So where two totals
        # are judged alike, those between them need no judging. The contract test holds every ruleset to this.
        base, start, at = sum(faces), 0, 0
        outcome = judge(Throw(faces, base + extras[0], defense))
        ahead = [(len(extras) - 1, judge(Throw(faces, base + extras[-1], defense)))] if len(extras) > 1 else []
        while ahead:
            place, later = ahead[-1]
            if later == outcome:
                at = ahead.pop()[0]
            elif place == at + 1:
                weights[outcome] += ways * (below[place] - below[start])
                start, (at, outcome) = place, ahead.pop()
            else:
                middle = (at + place) // 2
                ahead.append((middle, judge(Throw(faces, base + extras[middle], defense))))
        weights[outcome] += ways * (below[-1] - below[start])
    total = sum(weights.values())
    return {outcome: Fraction(weight, total) for outcome, weight in weights.items()}, budget.spent
