"""Notation, as people are shown it."""

import pytest

from combat.rules.dice.wording import in_words, sentence_in_words


@pytest.mark.parametrize(
    ("notation", "words"),
    [
        ("2d6+3", "2d6+3"),
        ("d8-1", "d8−1"),
        ("-1d4", "−1d4"),
        ("2d6ro<=2", "2d6, rerolling 1s and 2s"),
        ("2d6ro<=2+4[slashing]", "2d6+4 slashing, rerolling 1s and 2s"),
        ("1d20rr<=9", "1d20, rerolling 1s to 9s every time"),
        ("1d10ro1ro3ro>=9", "1d10, rerolling 1s, 3s, 9s and 10s"),
        ("2d20kh1", "2d20, keeping the highest"),
        ("4d6kl3", "4d6, keeping the lowest 3"),
        ("5d6dl1dh2", "5d6, dropping the lowest, dropping the highest 2"),
        ("1d6!", "1d6, with an extra die on 6s"),
        ("2d6xo>=5", "2d6, with an extra die on 5s and 6s in the first throw"),
        ("2d6ra6", "2d6, with one extra die for any 6s"),
        ("2d6!!", "2d6, rolling 6s again and adding to the same die"),
        ("2d6min3max5", "2d6, counting each die as at least 3, counting each die as at most 5"),
        ("1d8[slashing]+3[slashing]+1d6[fire]", "1d8+3 slashing + 1d6 fire"),
        ("2d20kh1+1d4ro1-2", "2d20 (keeping the highest) + 1d4 (rerolling 1s) − 2"),
        ("(1d8+3)/2*3", "(1d8+3) ÷ 2 × 3"),
        ("5[healing]", "5 healing"),
        ("no dice", "no dice"),
    ],
)
def test_notation_is_said_in_plain_words(notation, words):
    assert in_words(notation) == words


@pytest.mark.parametrize(
    ("notation", "words"),
    [("2d6ro<=2+4", "2d6+4"), ("3d8dl1+2", "best 2 of 3d8 + 2"), ("2d4kl1", "worst of 2d4"), ("2d8!", "2d8")],
)
def test_a_chip_says_only_what_changes_how_many_dice_count(notation, words):
    assert in_words(notation, "brief") == words


def test_a_sentence_keeps_all_that_a_person_would_write():
    written = "Take 2d6! Or 7 (1d8 + 3) [see page 4], on a d20 roll."
    assert sentence_in_words(written) == written
    assert sentence_in_words("from 2d6ro<=2[fire] to 4d6kh3.") == (
        "from 2d6 (rerolling 1s and 2s) fire to 4d6 (keeping the highest 3)."
    )
