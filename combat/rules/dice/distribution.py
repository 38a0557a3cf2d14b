"""Exact distributions of dice expressions, as whole-number weights."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from math import comb
from typing import TypeVar

from ..expression import Keep, Node, Pool, Product, Sum
from .throwing import Dice, DiceNeeded, Hand
from .weights import (
    BUDGET,
    Budget,
    NoOdds,
    Weights,
    added,
    bits_of,
    mapped,
    mean,
    merged,
    product_steps,
    summed_times,
    unpacked,
)

__all__ = [
    "BUDGET",
    "EXPLOSION_DEPTH",
    "Budget",
    "NoOdds",
    "Weights",
    "added",
    "distribution",
    "every_way",
    "mapped",
    "mean",
]

EXPLOSION_DEPTH = 9
"""In odds, a die's last counted explosion is its ninth."""

T = TypeVar("T")


def distribution(node: Node, budget: Budget) -> Weights:
    budget.spend(50)
    match node:
        case Pool():
            return _pool(node, budget)
        case Product():
            left, right = distribution(node.left, budget), distribution(node.right, budget)
            bits = bits_of(left), bits_of(right)
            budget.spend(len(left) * len(right) * (3 + product_steps(*bits)), sum(bits))
            result: Weights = defaultdict(int)
            for a, a_weight in left.items():
                for b, b_weight in right.items():
                    result[node.apply(a, b)] += a_weight * b_weight
            return dict(result)
        case Sum():
            return _sum(node, budget)
    return {node: 1}


def _sum(node: Sum, budget: Budget) -> Weights:
    budget.spend(5 * len(node.parts))
    flat = 0
    # Plain dice of one size are worked out together: 2d6+8d6 as 10d6.
    plain: dict[tuple[int, int], int] = {}
    others: list[tuple[Node, int]] = []
    for part in node.parts:
        each = part.node
        if isinstance(each, int):
            flat += part.sign * each
        elif isinstance(each, Pool) and _is_plain(each):
            plain[each.sides, part.sign] = plain.get((each.sides, part.sign), 0) + each.count
        else:
            others.append((each, part.sign))
    result = {flat: 1}
    for (sides, sign), count in plain.items():
        budget.spend(sides)
        one = dict.fromkeys(range(sign, sign * (sides + 1), sign), 1)
        result = added(result, summed_times(one, count, budget), budget)
    for each, sign in others:
        weights = distribution(each, budget)
        result = added(result, weights if sign > 0 else mapped(weights, int.__neg__), budget)
    return result


def _is_plain(pool: Pool) -> bool:
    return not (pool.keeps or pool.reroll or pool.explode or pool.twice) and pool.minimum is pool.maximum is None


def every_way(run: Callable[[Dice], T], budget: Budget | None = None) -> Iterator[tuple[T, Fraction]]:
    """Run something that rolls on every possible set of faces. Slow, and plainly right."""
    pending: list[tuple[dict[str, int], int]] = [({}, 1)]
    while pending:
        known, ways = pending.pop()
        if budget:
            budget.spend(150 + 40 * len(known))
        try:
            yield run(Dice(known, source=None)), Fraction(1, ways)
        except DiceNeeded as needed:
            die = needed.dice[0]
            if budget:
                budget.spend(die.sides * (1 + len(known)))
            pending += [({**known, die.key: face}, ways * die.sides) for face in range(1, die.sides + 1)]


def _pool(pool: Pool, budget: Budget) -> Weights:
    budget.spend(5 * pool.sides)
    if (pool.reroll_one_die and pool.reroll) or (pool.explode_one_die and pool.explode):
        return _one_die_only(pool, budget)
    faces = _faces(pool)
    if pool.keeps and pool.explode and not pool.compound:
        if pool.count and pool.keeps == (Keep("dl", 1),):
            return _lowest_dropped(pool, faces, budget)
        return _kept_exploding(pool, faces, budget) if len(pool.keeps) == 1 else _enumerated(pool, budget)
    one = _exploded(pool, faces, sum(faces.values()), budget)
    return (
        _kept(one, pool.count, pool.kept(pool.count), budget) if pool.keeps else summed_times(one, pool.count, budget)
    )


def _faces(pool: Pool) -> Weights:
    """One die's standing face, after rerolls."""
    sides = range(1, pool.sides + 1)
    if pool.reroll_until_clear or not pool.reroll:
        faces = {face: 1 for face in sides if face not in pool.reroll}
    else:
        faces = {face: len(pool.reroll) + (0 if face in pool.reroll else pool.sides) for face in sides}
    return _thrown_twice(pool, faces)


def _thrown_twice(pool: Pool, faces: Weights) -> Weights:
    """The second throw is a plain one: it is never rerolled."""
    if not pool.twice:
        return faces
    better, below = {}, 0
    for face in range(1, pool.sides + 1):
        better[face] = faces.get(face, 0) * face + below
        below += faces.get(face, 0)
    return {face: weight for face, weight in better.items() if weight}


def _clamped(pool: Pool, weights: Weights) -> Weights:
    return weights if pool.minimum is pool.maximum is None else mapped(weights, pool.clamp)


def _exploded(pool: Pool, faces: Weights, ways: int, budget: Budget) -> Weights:
    """One die's value, with all that it explodes into. `faces` may be only some of a throw's `ways`."""
    if not pool.explode:
        return _clamped(pool, faces)
    stops = {face: weight for face, weight in faces.items() if face not in pool.explode}
    goes = {face: weight for face, weight in faces.items() if face in pool.explode}
    chain = faces
    if not pool.compound:
        stops, goes, chain = (_clamped(pool, each) for each in (stops, goes, chain))
    for depth in range(1, min(pool.explosions, EXPLOSION_DEPTH) + 1):
        budget.spend(2 * (len(faces) + len(chain)))
        chain = merged((stops, ways**depth), (added(goes, chain, budget), 1))
    return _clamped(pool, chain) if pool.compound else chain


def _one_die_only(pool: Pool, budget: Budget) -> Weights:
    """Only the first die that qualifies is rerolled, or explodes. Tracks whether that die has come yet."""
    places = pool.kept(pool.count)
    best_or_worst = not pool.explode and len(places) == 1 and places[0] in (0, pool.count - 1)
    if (pool.keeps and not best_or_worst) or (pool.reroll_one_die and (pool.explode or pool.reroll_until_clear)):
        return _enumerated(pool, budget)
    if pool.explode:
        faces = _faces(pool)
        passed = {face: weight for face, weight in faces.items() if face not in pool.explode}
        exploding = {face: weight for face, weight in faces.items() if face in pool.explode}
        ways, chosen = sum(faces.values()), added(_clamped(pool, exploding), _clamped(pool, faces), budget)
    else:
        even = dict.fromkeys(range(1, pool.sides + 1), 1)
        faces, passed = _thrown_twice(pool, even), _thrown_twice(pool, {n: 1 for n in even if n not in pool.reroll})
        ways, chosen = pool.sides, merged((_clamped(pool, faces), len(pool.reroll)))
    faces, passed = _clamped(pool, faces), _clamped(pool, passed)
    if pool.keeps:
        return _best_of_one_die_only(faces, passed, chosen, ways, pool.count, places[0] == 0, budget)
    waiting: Weights = {0: 1}
    done: Weights = {}
    for _ in range(pool.count):
        budget.spend(50 + 4 * len(done))
        done = merged((added(done, faces, budget), 1), (added(waiting, chosen, budget), 1))
        waiting = added(waiting, passed, budget)
    return merged((done, 1), (waiting, ways))


def _best_of_one_die_only(
    faces: Weights, passed: Weights, chosen: Weights, ways: int, count: int, worst: bool, budget: Budget
) -> Weights:
    """As for a sum, but counting the rolls in which no die beats each value in turn."""
    bits = count * bits_of(faces) + ways.bit_length()
    budget.spend(len(faces) * count * 3 * product_steps(bits, 30), bits)
    result, before = {}, 0
    any_face = passed_face = chosen_face = 0
    for value in sorted(faces, reverse=worst):
        any_face += faces[value]
        passed_face += passed.get(value, 0)
        chosen_face += chosen[value]
        done, waiting = 0, 1
        for _ in range(count):
            done, waiting = done * any_face + waiting * chosen_face, waiting * passed_face
        now = done + waiting * ways
        result[value], before = now - before, now
    return result


def _kept(one: Weights, count: int, places: range, budget: Budget) -> Weights:
    """The sum of the dice at these places, from the lowest up."""
    if not places:
        return {0: 1}
    bits = count * bits_of(one)
    if len(places) == 1 and places[0] in (0, count - 1):
        # The best of several is at most some value only if all of them are.
        budget.spend(len(one) * (3 + product_steps(bits, bits)), bits)
        result, within, before = {}, 0, 0
        for value in sorted(one, reverse=places[0] == 0):
            within += one[value]
            now = within**count
            result[value], before = now - before, now
        return result
    lowest, width = min(one), bits // 8 + 1
    span = len(places) * (max(one) - lowest) + 1
    budget.spend(4 * span + len(one) * (count + 1) * (count + 2) // 2 * (8 + product_steps(8 * width * span, 30)), bits)
    # Deals out the values from the lowest up. sums[n] holds the kept sum of the n lowest dice, packed.
    sums = [1] + [0] * count
    for value, weight in sorted(one.items()):
        shift = 8 * width * (value - lowest)
        for dealt in range(count - 1, -1, -1):
            for more in range(1, count - dealt + 1) if sums[dealt] else ():
                counted = max(0, min(dealt + more, places.stop) - max(dealt, places.start))
                sums[dealt + more] += (sums[dealt] * (comb(count - dealt, more) * weight**more)) << (shift * counted)
    return unpacked(sums[count], width, lowest * len(places))


def _lowest_dropped(pool: Pool, faces: Weights, budget: Budget) -> Weights:
    """The lowest face is 3 in the rolls that have none below 3, less those that have none below 4."""
    ways, shares, above = sum(faces.values()), [], dict[int, int]()
    for lowest in sorted(faces, reverse=True):
        budget.spend(len(faces))
        one = _exploded(pool, {face: weight for face, weight in faces.items() if face >= lowest}, ways, budget)
        sums, dropped = summed_times(one, pool.count, budget), pool.clamp(lowest)
        budget.spend(4 * len(sums))
        left = {total - dropped: exact for total, weight in sums.items() if (exact := weight - above.get(total, 0))}
        shares.append((left, 1))
        above = sums
    return merged(*shares)


def _kept_exploding(pool: Pool, faces: Weights, budget: Budget) -> Weights:
    """Adds one die at a time, and remembers only the few faces that a later die could displace."""
    how, number = pool.keeps[0]
    depth, ways = min(pool.explosions, EXPLOSION_DEPTH), sum(faces.values())
    bits = pool.count * (depth + 1) * ways.bit_length()
    steps = len(faces) * (12 + min(number, pool.count * (depth + 1)) // 2 + product_steps(bits, 60))
    states: dict[tuple[tuple[int, ...], int], int] = {((), 0): 1}
    for _ in range(pool.count):
        rolling, states = states, defaultdict(int)
        for left in range(depth, -1, -1):
            budget.spend(len(rolling) * steps, bits)
            again: dict[tuple[tuple[int, ...], int], int] = defaultdict(int)
            for face, face_weight in faces.items():
                value = pool.clamp(face)
                into, times = (
                    (again, face_weight) if left and face in pool.explode else (states, face_weight * ways**left)
                )
                for (held, total), weight in rolling.items():
                    now = sorted((*held, value), reverse=how[1] == "h")
                    into[tuple(now[:number]), total + sum(now[number:]) if how[0] == "d" else 0] += weight * times
            rolling = again
    result: Weights = defaultdict(int)
    for (held, total), weight in states.items():
        result[total if how[0] == "d" else sum(held)] += weight
    return dict(result)


def _enumerated(pool: Pool, budget: Budget) -> Weights:
    def roll(dice: Dice) -> int:
        budget.spend(30 * pool.count)
        return Hand(dice).roll(pool, "", "")[0]

    rolls = list(every_way(roll, budget))
    ways = max(chance.denominator for _, chance in rolls)
    return merged(*(({value: 1}, ways // chance.denominator) for value, chance in rolls))
