"""A roll that its player undoes keeps its dice, for that same roll, until the turn ends."""

import pytest

KEPT, AGAIN = "With the dice of the roll that was undone", "Rolled again after an undo"


@pytest.fixture
def t(party, dice):
    """Ana has rolled 20 for Wisdom, and undone it."""
    t = party()
    t.fight(t.ana, t.bo)
    dice.next(d20=[20, 7, 8, 9])
    t.anas.do("check/?check=wisdom")
    assert t.anas.tap("Undo") == ""
    return t


def latest(t):
    card = t.gm.cards[-1]
    return card.rows[0].natural[0].faces[0].value, [tag for tag in card.tags if tag in (KEPT, AGAIN)]


def test_another_check_gets_its_own_die_and_the_same_check_gets_the_old_one_whatever_came_between(t):
    t.anas.do("check/?check=wisdom_save")
    assert latest(t) == (7, [])
    assert t.anas.tap("Undo") == ""
    t.anas.do("check/?check=wisdom")
    assert latest(t) == (20, [KEPT])
    t.anas.do("check/?check=wisdom_save")
    assert latest(t) == (7, [KEPT])


def test_a_blind_roll_never_uses_them(t):
    t.gm.do("ask/", check="wisdom", targets=t.ana.key, secrecy="blind")
    t.anas.do("check/?check=wisdom&asked")
    assert (latest(t), KEPT in t.anas.cards[-1].tags) == ((7, [AGAIN]), False)


def test_a_secret_roll_is_no_way_to_change_them(t):
    t.anas.do("check/?check=wisdom", secrecy="gm")
    assert (latest(t), t.anas.tap("Undo")) == ((7, [AGAIN]), "")
    t.anas.do("check/?check=wisdom")
    assert latest(t) == (20, [KEPT])


def test_real_dice_are_asked_for_and_never_pass_to_the_app(t):
    t.anas.do("check/?check=wisdom", real="on")
    assert (t.anas.throw(4), latest(t)) == ("", (4, [AGAIN]))
    t.anas.do("check/?check=strength", real="on")
    assert t.anas.throw(19) == t.anas.tap("Undo") == ""
    for expected in ((7, [AGAIN]), (8, [])):
        t.anas.do("check/?check=strength")
        assert latest(t) == expected


def test_they_go_when_the_turn_ends(t):
    t.gm.do("next-turn/")
    t.anas.do("check/?check=wisdom")
    assert latest(t) == (7, [])
