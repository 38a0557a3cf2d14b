import re

import pytest

from combat.rules import RulesError, roll_dice
from combat.rules.dice.notation import parse

SPELLINGS = {
    "1d20+5": ["1D20 + 5", "1 d 20+5", "1к20+5", "1Д20+5", "1w20+5", "1d20--5", "+1d20+5", "(1d20)+(5)", "[[1d20+5]]"],
    "1d20+4": ["1d20\u00a0+\t4\n", "\ufeff1d20\u200b+4", "\uff11\uff24\uff12\uff10\uff0b\uff14", "1d20 \u2795\ufe0f 4"],
    "1d20-1": ["1d20—1", "1d20 ‒ 1", "1d20+−1", "1d20-+1", "1d20-(1)", "\u200e1d20 \u2796 1"],
    "1d20+1d4": ["1d20+[[1d4]]", "[[1d20]]+1d4", "1 d20 + 1 d4", "1d20 + 1 d 4", "!r 1d20+1d4", "[[/r 1d20+1d4]]"],
    "2d100": ["2d%", "2 D %"],
    "4d6": ["(2*2)d6", "4d(3+3)", "[[2+2]]d6", "4d6s", "4d6sd"],
    "2d20kh1": ["2d20k", "2d20KH", "2d20 kh1", "2d20 kh", "2d20kh 1", "2d20 k 1"],
    "4d6dl1": ["4d6d1", "4d6d", "4d6dl", "4d6 dl", "4d6pl1", "4d6 pl 1"],
    "4d6dh1": ["4d6ph1", "4d6dh"],
    "2d6ro1": ["2d6ro", "2d6ro=1", "2d6 ro 1"],
    "2d6ro<=2": ["2d6ro1ro2", "2d6 ro <= 2", "2d6ro≤2"],
    "2d6rr<=2": ["2d6rr<3", "2d6rr1rr2"],
    "2d6!": ["2d6x", "2d6e6", "2d6e", "2d6!6", "2d6x=6", "2d6 !", "2d6 e6"],
    "2d6!>=5": ["2d6e>4", "2d6x>4", "2d6x>=5", "2d6!5!6"],
    "2d6xo": ["2d6xo6", "2d6xo>5"],
    "2d6min3": ["2d6mi3", "2d6 min 3", "2d6min3min2"],
    "2d6max3": ["2d6ma3", "2d6max3max5"],
    "1d8/2": ["1d8//2", "1d8 ÷ 2", "floor(1d8/2)"],
    "(1d8+2)/3": ["ceil(1d8/3)"],
    "1d8*2": ["1d8 × 2", "(1d8)*(2)", "floor(1d8*2)"],
    "1d8[fire]+3[fire]": ["(1d8+3)[fire]", "1d8 [Fire] + 3 [ fire ]"],
    "1d8*2[fire]+1d6*2[cold]": ["(1d8[fire]+1d6[cold])*2", "2*(1d8[fire]+1d6[cold])"],
}


@pytest.mark.parametrize(("typed", "plain"), [(each, plain) for plain, ways in SPELLINGS.items() for each in ways])
def test_each_spelling_is_read_as_the_plain_one(typed, plain):
    assert (str(parse(typed).dice), parse(typed).label) == (plain, "")


@pytest.mark.parametrize(
    ("typed", "faces", "total"),
    [
        ("2+3*1d4", [2], 8),
        ("10-1d4-2", [3], 5),
        ("10-(1d4-2)", [3], 9),
        ("1d6*-2", [3], -6),
        ("(1d6[fire]-1d4[cold])*-2", [5, 1], -8),
        ("(1d4-8)/2", [1], -4),
        ("10-1d8/2", [7], 7),
        ("1d8/2*2", [7], 6),
        ("floor(-1d8/2)", [7], -4),
        ("ceil(1d8/2)", [7], 4),
        ("ceil(-1d8/2)", [7], -3),
        ("2d6kh5", [2, 3], 5),
        ("2d6kh0", [2, 3], 0),
        ("5d6dl1dh1", [6, 1, 2, 3, 4], 9),
        ("2d6ro1", [1, 1, 1, 4], 5),
        ("2d6rr1", [1, 1, 1, 4, 2], 6),
        ("1d6xo", [6, 6], 12),
        ("3d6ra6", [6, 6, 1, 6], 19),
        ("2d6!kh1", [6, 5, 2], 6),
        ("2d6!!kh1", [6, 5, 2], 8),
        ("2d6!!kl1", [6, 6, 6, 1, 2], 7),
        ("1d6!min3", [6, 1], 9),
        ("1d6!!min3", [6, 1], 7),
        ("1d6ro1!", [1, 6, 1, 2], 8),
        ("3d6min2max5", [1, 3, 6], 10),
    ],
)
def test_these_faces_give_this_total(typed, faces, total):
    assert roll_dice(typed, faces)["total"] == total


@pytest.mark.parametrize(
    "label",
    [
        *("kick", "keep watch", "dodge", "disarm", "drop prone", "rogue", "reroll", "explode", "x-ray", "mind blast"),
        *("max effort", "Will save", "DC 15", "vs AC 15", "round 2", "goblin 3", "(Stealth)", "Hit!", "w/ bless"),
        *("phantom", "Klinge", "дракон", "карта", "🔥 blade", "press the advantage", "sneak", "pl\u00e9iade"),
    ],
)
@pytest.mark.parametrize("dice", ["1d20", "1d20+5", "2d20kh1", "1d6!", "1d6[fire]"])
def test_words_after_a_roll_are_its_label(dice, label):
    notation = parse(f"{dice} {label}")
    assert (str(notation.dice), notation.label) == (dice, label)


@pytest.mark.parametrize("mark", ["#", " # ", " \\ "])
def test_a_marked_label_may_hold_anything(mark):
    assert parse(f"1d20{mark}+5 adv with 2d6").label == "+5 adv with 2d6"


@pytest.mark.parametrize(
    ("typed", "secrecy"),
    [
        *((f"{command} 1d20", "public") for command in ("/r", "/ROLL", "!roll", "/pr")),
        *((f"{command} 1d20", "gm") for command in ("/gmroll", " /GMROLL", "/gr", "/gmr", "/sr", "/w gm")),
        *((f"{command} 1d20", "blind") for command in ("/br", "/blindroll")),
        ("/w gm [[1d20]]", "gm"),
        ("[[/gmr 1d20]]", "gm"),
    ],
)
def test_a_pasted_command_keeps_its_secrecy(typed, secrecy):
    assert parse(typed).secrecy == secrecy
    assert roll_dice(typed)["secret"] == (secrecy != "public")


REFUSALS = {
    "ro for once, or rr": ["2d6r1", "2d6r", "2d6r<=2"],
    "disagree on < and > too": ["2d6r<2"],
    "in Roll20, but not": ["2d6ro<3", "3d6!>4", "3d6!!>4"],
    "multiplies on paper": ["1d10x10", "1d6x 2", "1d6x(2)"],
    "disagree on this order": ["4d6kh3!", "4d6min2ro1", "1d6!ro1"],
    "by rank": ["4d6p1", "4d6k>3", "4d6d<2"],
    "successes": ["5d10>7", "1d20cs>19", "1d20cf1"],
    "more of the roll": [
        *("1d20 5", "1d20 d4", "1d20 bless 1d4", "1d20 fire +2", "1d20 x2", "1d20 (2)", "1d20 ~5", "1d20 ½"),
        *("2d20+5 kh", "2d20+5 kh1", "2d20 attack kh1", "2d6 ro", "2d6 r1", "2d6 max 3 targets", "2d6 crit x2"),
        *("4d6 drop lowest", "1d6! 2", "2d20kh 5", "1d20 sneak /gmroll", "1d20)", "1d6%2", "1d6[fire][cold]"),
        *("1d20 ≥ 15", "1d20 &{tracker}", "1d6.5", "1d20 and 4dF", "1d8 plus 3"),
    ],
    "one term or two": ["1d20+5 d4"],
    "2d20kh1": ["1d20 adv", "1d20+5 Stealth dis", "1d20 (advantage)", "1d20 Stealth with advantage", "(1d6,1d8)kh1"],
    "whole numbers": ["1d6*1.5", "1d6+1,000"],
    "not read here": ["{1d6,1d8}kh1", "1d20+@abilities.str.mod", "1d20+?{Bonus}", "round(1d6/2)", "1d6!p"],
    "one division": ["floor(1d6/2+1d6/2)", "ceil(1d6/2*3)"],
    "plain number": ["ceil(10/1d4)"],
    "cannot be rolled": ["(1d4)d6", "1d(1d6)", "(1-2)d6"],
    "number of sides": ["2d", "4dF", "2d+1"],
    "never end": ["1d1rr", "1d6!>=1", "1d2rr1!"],
    "no such face": ["1d6!7", "1d6ro0", "1d6rr<1"],
    "divide by zero": ["1d6/(1d4-1)", "1/0d6"],
    "never closed": ["(1d6", "[[1d6", "[[/r 1d6"],
    "closing bracket": ["(1d6 2)", "(1d6]]"],
    "Unknown command": ["/whisper 1d20", "!rr 3 1d20"],
    "round ones": ["1d20[1d4]", "1d20[+2]"],
    "each damage type": ["(1d6[fire]+1d6[cold])/2", "1d6[fire]*1d6[cold]"],
    "drop every die": ["1d20d4"],
    "above the maximum": ["1d6min5max2"],
    "not both": ["1d6ro1rr2"],
    "one kind of explosion": ["1d6!xo"],
    "needs a space": ["1d20foo"],
    "Expected dice": ["1d20+", "1d6**2", "/r", "fire"],
}


@pytest.mark.parametrize(("typed", "words"), [(each, words) for words, ways in REFUSALS.items() for each in ways])
def test_what_could_be_misread_is_refused_with_the_cause_and_the_place(typed, words):
    with pytest.raises(RulesError, match=re.escape(words) + r".*\(at (character \d+|the end)"):
        parse(typed)


def test_an_error_counts_characters_as_they_were_typed():
    with pytest.raises(RulesError, match="at character 11: “1D4”"):
        parse("/r  1Д20\u00a0 1D4")


@pytest.mark.parametrize(
    ("within", "past", "limit"),
    [
        ("1d6 " + "a" * 496, "1d6 " + "a" * 497, "500"),
        ("+".join(["d%"] * 100), "+".join(["d%"] * 101), "500"),
        ("(" * 20 + "1" + ")" * 20, "(" * 21 + "1" + ")" * 21, "20"),
        ("1" + "*1" * 50, "1" + "*1" * 51, "50"),
        ("1000d6", "1001d6", "1,000"),
        ("500d6+500d6", "500d6+501d6", "1,000"),
        ("500d2!", "501d2!", "1,000"),
        ("1d1000rr<=999", "2d1000rr<=999", "1,000"),
        ("1d9999ro<=1000", "1d9999ro<=1001", "1,000"),
        ("1d10000", "1d10001", "10,000"),
        ("1000000", "1000001", "1,000,000"),
        ("1000000*1000000", "1000000*1000000*2", "1,000,000,000,000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_roll_at_a_limit_is_made_and_one_past_it_names_the_limit(within, past, limit):
    assert isinstance(roll_dice(within)["total"], int)
    with pytest.raises(RulesError, match=rf"limit.* {limit}\b"):
        parse(past)
