import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from combat.rules import RulesError, roll_dice
from combat.rules.dice.notation import parse
from combat.rules.dice.throwing import Dice, Hand
from combat.rules.expression import MAX_THROWN, bounds

MODIFIERS = ["kh", "kl2", "k3", "d1", "ph1", "ro", "ro<=2", "rr1", "rr>3", "!", "!!", "!1", "xo", "ra", "mi2", "max3"]
PIECES = [
    *MODIFIERS,
    *"0126dD%к+-−*/()[]#\\<>=. ",
    "1d6",
    "2d20",
    "[fire]",
    "[[",
    "]]",
    "/gr ",
    "floor(",
    "ceil(",
    " a",
]


def expression(rng, depth=0):
    """Mostly well formed, so that most are read."""
    kind = rng.randrange(3 if depth > 3 else 9)
    if kind == 0:
        text = str(rng.randrange(12))
    elif kind < 3:
        modifiers = sorted(
            rng.sample(MODIFIERS, rng.randrange(3)),
            key=lambda each: (each[:2] not in ("ro", "rr"), each[0] not in "!xr"),
        )
        text = rng.choice(["", "0", "1", "2", "5"]) + "d" + rng.choice("468%") + "".join(modifiers)
    elif kind < 7:
        return expression(rng, depth + 1) + rng.choice(["+", " - ", "*", "/", "*-"]) + expression(rng, depth + 1)
    else:
        text = rng.choice(["(", "(", "-(", "floor(", "ceil("]) + expression(rng, depth + 1) + ")"
    return text + rng.choice(["", "", "", "", "[fire]", "[cold (magic)]"])


def is_read(text):
    """Checks all that must hold of a roll. Any error but our own fails the test."""
    try:
        dice = parse(text).dice
    except RulesError:
        return False
    low, high = bounds(dice)
    rng = random.Random(text)
    thrown = Dice(source=lambda die: rng.randint(1, die.sides))
    roll = Hand(thrown).roll(dice, "", "")
    assert low <= roll[0] <= high, text
    again = parse(str(dice)).dice
    assert again == dice, text
    assert Hand(Dice(thrown.used, source=None)).roll(again, "", "") == roll, text
    return True


@settings(max_examples=300)
@given(
    st.sampled_from(["", "1d6", "1d6 ", "1d6["]), st.text(max_size=20) | st.lists(st.sampled_from(PIECES)).map("".join)
)
def test_any_string_gives_our_own_error_or_a_roll_in_bounds_that_prints_as_itself(start, rest):
    if not is_read(start + rest):
        with pytest.raises(RulesError, match=r"\w"):
            roll_dice(start + rest)


def test_well_formed_rolls_stay_in_bounds_and_print_as_themselves():
    rng = random.Random(1)
    assert sum(is_read(expression(rng)) for _ in range(1000)) > 500


def test_a_slip_of_the_finger_gives_our_own_error_or_a_sound_roll():
    rng, read = random.Random(2), 0
    for _ in range(1000):
        text = expression(rng, depth=2)
        at = rng.randrange(len(text) + 1)
        read += is_read(text[:at] + rng.choice(PIECES) + text[at + rng.randrange(2) :])
    assert 100 < read < 900


@pytest.mark.parametrize(
    "text",
    [
        *("9" * 10**6, "9" * 490 + "d6", "1d" + "9" * 490, "(" * 499, "[[" * 249, "1" + "*9" * 249, "1" + "*1" * 249),
        *("-" * 499, "1" + " " * 498 + "x", "1d6 a" + "1 " * 240, "1d6[" + "1" * 490 + "]", "1d6" + "kh" * 240),
        *("1000d10000kh500", "1d1000rr<=999", "10d100!>=2", "+".join(["d9999ro<=9999"] * 35)),
        "(" + "+".join(["1[a]+1[b]"] * 35) + ")" + "*1" * 50,
    ],
    ids=lambda text: text[:20],
)
def test_the_worst_input_is_refused_or_rolled_with_few_dice(text, dice):
    faces = roll_dice(text)["faces"] if is_read(text) else []
    assert dice.thrown == len(faces) <= MAX_THROWN
