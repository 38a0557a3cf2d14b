"""Exact arithmetic on distributions, which are whole-number weights by value, within a budget."""

from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from typing import TypeAlias

from ..errors import RulesError

BUDGET = 2_000_000
"""Steps allowed for one question. A step is about one multiplication and addition of small numbers."""
MAX_BITS = 10_000
"""The longest denominator. Python refuses to print numbers much longer."""

Weights: TypeAlias = dict[int, int]


class NoOdds(RulesError):
    """The exact answer would cost more than the budget."""


class Budget:
    def __init__(self, steps: int = BUDGET) -> None:
        self._steps = self._left = steps

    @property
    def spent(self) -> int:
        return self._steps - self._left

    def spend(self, steps: int, bits: int = 0) -> None:
        """Call before the work. `bits` is the length of the weights that it will make."""
        self._left -= steps
        if self._left < 0 or bits > MAX_BITS:
            raise NoOdds(f"No odds: the exact answer would take more than the budget of {self._steps:,} steps.")


def bits_of(weights: Weights) -> int:
    return sum(weights.values()).bit_length()


def product_steps(left_bits: int, right_bits: int) -> int:
    """The cost of one multiplication. Python multiplies long numbers by Karatsuba's method."""
    short, long = sorted((left_bits, right_bits))
    return 1 + int(long * short**0.585) // 2_500


def mean(weights: Weights) -> Fraction:
    return Fraction(sum(value * weight for value, weight in weights.items()), sum(weights.values()))


def mapped(weights: Weights, change: Callable[[int], int]) -> Weights:
    result: Weights = {}
    for value, weight in weights.items():
        changed = change(value)
        result[changed] = result.get(changed, 0) + weight
    return result


def merged(*shares: tuple[Weights, int]) -> Weights:
    """Alternatives, each with its weights multiplied by a number."""
    result: Weights = {}
    for weights, times in shares:
        for value, weight in weights.items() if times else ():
            result[value] = result.get(value, 0) + weight * times
    return result


def added(left: Weights, right: Weights, budget: Budget) -> Weights:
    """The sum of two independent values."""
    if len(left) < len(right):
        left, right = right, left
    if not right:
        return {}
    left_bits, right_bits = bits_of(left), bits_of(right)
    bits = left_bits + right_bits
    by_pairs = len(left) * len(right) * product_steps(left_bits, right_bits)
    if len(right) == 1:
        budget.spend(by_pairs, bits)
        ((shift, times),) = right.items()
        return {value + shift: weight * times for value, weight in left.items()}
    width, spans = bits // 8 + 1, [max(each) - min(each) + 1 for each in (left, right)]
    by_packing = 4 * sum(spans) + product_steps(8 * width * spans[0], 8 * width * spans[1])
    budget.spend(min(by_pairs, by_packing), bits)
    if by_packing < by_pairs:
        return unpacked(packed(left, width) * packed(right, width), width, min(left) + min(right))
    result: Weights = defaultdict(int)
    for a, a_weight in right.items():
        for b, b_weight in left.items():
            result[a + b] += a_weight * b_weight
    return dict(result)


def summed_times(weights: Weights, count: int, budget: Budget) -> Weights:
    """The sum of `count` independent values."""
    if count < 2:
        return weights if count else {0: 1}
    bits = count * (sum(weights.values()) - 1).bit_length() + 1
    width, span = bits // 8 + 1, count * (max(weights) - min(weights)) + 1
    budget.spend(4 * span + product_steps(4 * width * span, 4 * width * span), bits)
    return unpacked(packed(weights, width) ** count, width, count * min(weights))


def packed(weights: Weights, width: int) -> int:
    """One long number, with `width` bytes for each value from the lowest up.

    Multiplying two of these adds the distributions, with the loop in C (Kronecker substitution).
    """
    slots = [weights.get(value, 0).to_bytes(width, "little") for value in range(min(weights), max(weights) + 1)]
    return int.from_bytes(b"".join(slots), "little")


def unpacked(number: int, width: int, lowest: int) -> Weights:
    data, read = number.to_bytes(number.bit_length() // 8 + 1, "little"), int.from_bytes
    slots = enumerate(range(0, len(data), width), lowest)
    return {value: weight for value, at in slots if (weight := read(data[at : at + width], "little"))}
