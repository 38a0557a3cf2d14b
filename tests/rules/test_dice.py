from collections import Counter

import pytest

from combat.rules import RulesError, roll_dice
from combat.rules.dice.notation import parse
from combat.rules.dice.throwing import Dice, DiceNeeded, Die, Hand, Listed, at_random
from combat.rules.expression import MAX_EXPLOSIONS, Pool, maximised, repeated


def roll(text, dice):
    return Hand(dice).roll(parse(text).dice, "damage", "Damage")


def asked(text, known):
    with pytest.raises(DiceNeeded) as needed:
        roll(text, Dice(known, source=None))
    return needed.value.dice


def test_random_faces_cover_the_die_evenly():
    counts = Counter(at_random(Die("", "", 6)) for _ in range(6000))
    assert sorted(counts) == [1, 2, 3, 4, 5, 6]
    # Seven standard deviations either way.
    assert all(800 < count < 1200 for count in counts.values())


def test_real_dice_are_asked_for_together_and_by_name():
    names = [die.name for die in asked("2d6+1d8*2+1d6", {})]
    assert names == ["Damage d6 (1)", "Damage d6 (2)", "Damage d8", "Damage d6 (3)"]


@pytest.mark.parametrize(("text", "name"), [("2d6ro1", "Damage d6 (1), reroll"), ("2d6!", "Damage d6 (2), explosion")])
def test_a_further_die_is_asked_for_only_once_a_face_calls_for_it(text, name):
    first, second = asked(text, {})
    assert [die.name for die in asked(text, {first.key: 1, second.key: 6})] == [name]


@pytest.mark.parametrize("face", [0, 7, -1, 2.5, True, "3", None])
def test_an_impossible_face_is_refused(face):
    with pytest.raises(RulesError, match="from 1 to 6"):
        roll_dice("1d6", [face])


def test_an_amended_roll_keeps_its_faces_and_throws_only_the_new_die():
    first = Dice(source=Listed({20: [4], 4: [3]}))
    roll("1d20+1d4", first)
    total, faces = roll("2d20kh1+1d4", Dice(first.used, Listed({20: [17]})))
    assert (total, [face.value for face in faces]) == (20, [4, 17, 3])


@pytest.mark.parametrize("text", ["2d20kh1", "2d20kl1", "2d20dl1", "2d20dh1"])
def test_of_two_equal_faces_the_first_is_kept(text):
    assert [face["kept"] for face in roll_dice(text, [9, 9])["faces"]] == [True, False]


def test_a_rerolled_face_is_shown_and_not_counted():
    faces = roll_dice("2d6ro1", [1, 5, 2])["faces"]
    assert [(face["value"], face["kept"]) for face in faces] == [(1, False), (5, True), (2, True)]


def test_a_die_that_keeps_exploding_stops_at_the_limit():
    assert roll("1d6!", Dice(source=lambda die: 6))[0] == 6 * (1 + MAX_EXPLOSIONS)


@pytest.mark.parametrize(
    ("text", "twice"), [("2d6", "4d6"), ("2d6kh1", "2d6kh1+2d6kh1"), ("2d6ra", "2d6ra+2d6ra"), ("3", "6")]
)
def test_a_repeated_term_is_separate_rolls(text, twice):
    assert str(repeated(parse(text).dice.parts[0].node, 2)) == twice


@pytest.mark.parametrize("pool", [Pool(1000, 6), parse("1d1000rr<=999").dice])
def test_repeating_counts_rerolls_against_the_limit_on_dice(pool):
    with pytest.raises(RulesError, match="limit of 10,000 dice"):
        repeated(pool, 11)


@pytest.mark.parametrize(("text", "most"), [("2d6+3", 15), ("4d6kh3", 18), ("1d6!", 6), ("2d6max4", 8), ("1d8/2", 4)])
def test_maximised_dice_show_their_top_faces_and_do_not_explode(text, most):
    assert maximised(parse(text).dice) == most
