from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import product

import icepool
import pytest

from combat.rules import expression
from combat.rules.dice.distribution import EXPLOSION_DEPTH, Budget, NoOdds, distribution, every_way
from combat.rules.dice.notation import parse
from combat.rules.dice.throwing import Hand
from combat.rules.expression import Keep, Pool


def shares(weights):
    ways = sum(weights.values())
    return {value: Fraction(weight, ways) for value, weight in weights.items()}


def worked_out(node):
    return shares(distribution(node, Budget()))


def enumerated(node):
    chances = Counter()
    for total, chance in every_way(lambda dice: Hand(dice).roll(node, "", "")[0]):
        chances[total] += chance
    return chances


@pytest.mark.parametrize(
    "text",
    [
        *("0d6", "1d1", "7", "3d4", "2d3+d3-2d3+1", "-1d4-1d6", "1d4*1d4", "(1d6-4)/2", "1d6/-1d3", "2d4*1000+1d4"),
        *("3d4kh1", "3d4kl1", "3d4kh2", "3d4kl2", "4d3dl1", "4d3dh1", "2d4kh5", "2d4kh0", "2d4dl3", "0d4kh1"),
        *("3d4dl1dh1", "4d3kh3kl2", "2d4ro1", "2d3ro<=3", "3d3ro1kh2", "2d4min2", "3d4min2max3kh2", "2d4min9"),
        *(
            "2d3xo",
            "2d3xo<=2",
            "2d3xo>=1kh2",
            "2d3xodl1",
            "2d3xo<=2min2dl1",
            "1d3ro1xodl1",
            "0d3xodl1",
            "2d3xodl2",
            "2d3xomin2kl1",
            "2d3xodl1dh1",
            "1d3ro1xo",
        ),
        *("3d3ra", "2d3ra>=1", "2d3ro1ra", "2d4ra1min2", "3d3rakh2", "0d4ra", "1d4-2d4kh1"),
    ],
)
def test_the_fast_paths_agree_with_rolling_every_face(text):
    assert worked_out(parse(text).dice) == enumerated(parse(text).dice)


@pytest.mark.parametrize(
    ("reroll", "one_die", "twice", "minimum", "keeps"),
    list(
        product([(), (1,), (1, 2)], [False, True], [False, True], [None, 2], [(), (Keep("kh", 1),), (Keep("kl", 1),)])
    ),
)
def test_what_only_rules_can_ask_of_dice_agrees_with_rolling_every_face(reroll, one_die, twice, minimum, keeps):
    pool = Pool(2, 3, keeps, frozenset(reroll), minimum=minimum, reroll_one_die=one_die, twice=twice)
    assert worked_out(pool) == enumerated(pool)


@pytest.mark.parametrize(
    "text",
    ["1d3!", "2d2!", "1d3!1", "1d3!min2", "2d2!kh2", "2d2!kl1", "2d2!dl1", "2d2!dh1", "2d2!!kh1", "1d3!!min2max7"],
)
def test_exploding_odds_are_those_of_rolls_that_stop_at_the_stated_depth(text, monkeypatch):
    dice = parse(text).dice
    odds = worked_out(dice)
    monkeypatch.setattr(expression, "MAX_EXPLOSIONS", EXPLOSION_DEPTH)
    assert odds == enumerated(dice)


def test_an_exploding_die_that_is_thrown_twice_agrees_with_rolling_every_face():
    pool = replace(parse("1d3xo").dice.parts[0].node, twice=True)
    assert worked_out(pool) == enumerated(pool)


D6 = icepool.d6


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("40d6", lambda: 40 @ D6),
        ("10d10+10d12-5d8", lambda: 10 @ icepool.d10 + 10 @ icepool.d12 - 5 @ icepool.d8),
        ("12d10kh5", lambda: icepool.d10.highest(12, 5)),
        ("7d6dl2dh2", lambda: D6.middle(7, 3)),
        ("3d6rr<=2", lambda: 3 @ D6.reroll([1, 2], depth="inf")),
        ("4d6rr1dl1", lambda: D6.reroll([1], depth="inf").highest(4, 3)),
        ("3d6!>=5", lambda: 3 @ D6.explode([5, 6], depth=9)),
        ("2d6rr1!", lambda: 2 @ D6.reroll([1], depth="inf").explode(depth=9)),
        ("5d6!!kh3", lambda: D6.explode(depth=9).highest(5, 3)),
    ],
)
def test_dice_too_many_to_enumerate_agree_with_icepool(text, expected):
    assert worked_out(parse(text).dice) == shares(dict(expected().items()))


@pytest.mark.parametrize(
    "text",
    [
        *("1000d10000", "1000d6", "1000d10000kh1", "100d100kh50", "500d2!", "20d20!kh10", "1d10000*1d10000"),
        *("800d6ra", "800d6rakh3", "9d100!dl1", "9d6!dl1dh1", "1d1000*1000+1d1000*1000000+1d999", "4d6rr1rakh3"),
    ],
)
def test_past_the_budget_there_are_no_odds(text):
    with pytest.raises(NoOdds, match="budget of 2,000,000"):
        distribution(parse(text).dice, Budget())


@pytest.mark.parametrize("text", ["200d6", "60d12+40d8", "20d20kh10", "12d12!", "7d12!dl1", "20d6ra"])
def test_the_largest_rolls_of_real_play_are_within_the_budget(text):
    low, high = expression.bounds(parse(text).dice)
    values = distribution(parse(text).dice, Budget())
    assert low == min(values) < max(values) <= high
