"""Dice thrown on the table and typed in, and dice rolled by themselves."""

import pytest

from combat.archive.verify import differences

from ..building import edit, track
from .party import FIREBALL, Party


@pytest.fixture
def t(owner, dice):
    return Party(owner)


def test_the_attack_is_logged_before_its_damage_is_asked_for_and_the_card_says_who_typed(t, dice):
    t.anas.attack(t.goblin, real="on", advantage=1, bonus="1d4")
    assert (t.anas.asked, t.gm.cards) == (["d20 (1)", "d20 (2)", "Bonus d4"], [])
    assert t.anas.throw(3, 12, 1) == ""
    assert (t.anas.asked, t.tv.cards[-1].rows[0].word, track(t.goblin)) == (["Damage d8"], "Hit", 12)
    assert t.anas.throw(6) == ""
    assert (track(t.goblin), t.tv.cards[-1].tags, dice.thrown) == (4, ("Real dice, typed by Ana",), 0)
    assert differences(t.campaign.pk) == []


def test_duality_dice_are_asked_for_by_name_and_a_miss_asks_for_no_damage(owner):
    t = Party(owner, "daggerheart")
    t.anas.attack(t.goblin, real="on")
    assert t.anas.asked == ["Hope d12", "Fear d12"]
    assert t.anas.throw(2, 1) == ""
    assert ("face:" in t.anas.reply.text, track(t.ana, "hope")) == (False, 3)


@pytest.mark.parametrize("face", ["0", "21", "", "-3", "1.5", "ten", "٣", "9" * 40])
def test_an_impossible_face_is_refused_and_asked_for_again(t, face):
    t.anas.attack(t.goblin, real="on")
    assert (t.anas.throw(face), t.gm.cards) == ("A d20 shows a number from 1 to 20.", [])
    assert (t.anas.throw(" 2 "), t.gm.cards[-1].rows[0].total) == ("", 7)


def test_an_exploding_die_is_asked_for_as_often_as_it_explodes(t):
    t.anas.do("dice/", dice="2d6!", real="on")
    assert (t.anas.throw(6, 2), t.anas.asked) == ("", ["d6 (1), explosion"])
    assert t.anas.throw(6) == t.anas.throw(1) == ""
    assert t.gm.cards[-1].rows[0].total == 15


def test_the_gm_types_for_a_player_and_damage_can_be_typed_later_but_only_by_them(t):
    t.gm.attack(t.goblin, actor=t.ana, real="on")
    assert t.gm.throw(20) == ""
    typing = t.anas.offer("Type damage")
    assert t.bos.post(typing) == "That card is not waiting for your dice."
    assert t.anas.post(typing) == t.anas.throw(1, 2) == ""
    assert (track(t.goblin), t.bos.cards[-1].tags) == (7, ("Real dice, typed by the GM and Ana",))


def test_a_group_with_real_dice_is_asked_for_each_attackers_own(t):
    first, second = t.foe("Rat 1", group="Rat"), t.foe("Rat 2", group="Rat")
    aims = {f"target-{first.key}": t.ana.key, f"target-{second.key}": t.bo.key}
    t.gm.do("attack/", actor=f"all-{first.key}", weapon=first.weapons.get().key, real="on", **aims)
    assert (t.gm.asked, t.gm.throw(3), t.gm.asked, t.gm.throw(4)) == (["Rat 1: d20"], "", ["Rat 2: d20"], "")
    assert [card.rows[0].total for card in t.gm.cards] == [7, 8]


def test_the_targets_saves_are_never_the_casters_to_type(owner, dice):
    t = Party(owner, ana={"weapons": {"Fireball": FIREBALL}})
    dice.next(d20=[2, 18])
    t.anas.attack([t.goblin, t.ogre], real="on", **{f"face:{t.ogre.key} d20:d20:0": 1})
    assert (t.anas.asked, t.anas.throw(4, 5)) == (["Damage d6 (1)", "Damage d6 (2)"], "")
    assert (track(t.goblin), track(t.ogre)) == (3, 46)


def test_a_correction_asks_only_for_the_die_that_is_new(t):
    t.anas.attack(t.goblin, real="on")
    assert t.anas.throw(2) == t.anas.fix(advantage=1) == ""
    assert (t.anas.asked, t.anas.throw(15), t.anas.asked) == (["d20 (2)"], "", ["Damage d8"])


def test_a_defenders_reaction_leaves_the_damage_for_the_attacker_to_type(owner, dice):
    t = Party(owner, bo={"feats": ["shield_spell"]})
    t.gm.attack(t.bo, actor=t.ogre, real="on")
    assert t.gm.throw(19) == t.bos.post(t.bos.offer("Shield"), **{"face:damage 1:d6:0": 1}) == ""
    assert (track(t.bo), dice.thrown, "Type damage" in t.gm.offers()) == (20, 0, True)


def test_once_real_dice_are_switched_off_they_are_refused_and_the_app_rolls_what_was_awaited(t, dice):
    t.anas.attack(t.goblin, real="on")
    assert t.anas.throw(15) == ""
    edit(t.campaign, real_dice=False)
    assert 'name="real"' not in t.anas.get().text
    assert t.anas.attack(t.goblin, real="on") == "The GM has switched real dice off for this campaign."
    dice.next(d8=[4])
    assert "Roll the damage" in t.anas.get(t.anas.offer("Type damage")).text
    assert (t.anas.tap("Type damage"), track(t.goblin)) == ("", 6)


def test_a_players_blind_roll_is_always_the_apps(t, dice):
    t.anas.do("check/?check=wisdom", real="on", secrecy="blind")
    assert (dice.thrown, t.gm.cards[-1].tags) == (1, ("Blind: only the GM sees the result",))


def test_a_free_roll_shows_its_label_and_every_face(t, dice):
    dice.next(d6=[1, 5, 3, 6])
    t.anas.do("dice/", dice="4d6kh3 + 1 Stealth")
    card = t.tv.cards[-1]
    assert (card.actor, card.title, card.rows[0].total) == ("Ana", "Stealth", 15)
    assert [face.kept for face in card.rows[0].natural[0].faces] == [False, True, True, True]


def test_a_pasted_gmroll_stays_secret_whatever_the_form_says(t):
    t.anas.do("dice/", dice="/gmroll d20", secrecy="public")
    assert [len(person.cards) for person in (t.gm, t.anas, t.bos, t.tv)] == [1, 1, 0, 0]


def test_bad_notation_is_refused_with_its_cause(t):
    assert "1,000" in t.anas.post("dice/", dice="5000d6")
    assert t.gm.cards == []


def test_attacks_that_were_called_off_are_put_back_when_their_target_stands_after_all(owner, dice):
    t = Party(owner, "5e", ana={"max_hp": 2, "feats": ["shield_spell"]})
    first, second = t.foe("Rat 1", group="Rat"), t.foe("Rat 2", group="Rat")
    aims = {f"target-{each.key}": t.ana.key for each in (first, second)}
    t.gm.do("attack/", actor=f"all-{first.key}", weapon=first.weapons.get().key, real="on", **aims)
    assert t.gm.throw(11) == t.gm.throw(19) == t.gm.throw(1) == ""
    assert [card.undone for card in t.gm.cards] == [False, True]
    assert t.anas.tap("Shield", 0) == ""
    assert (t.gm.cards[1].undone, "Type damage" in t.gm.offers(1)) == (False, True)
