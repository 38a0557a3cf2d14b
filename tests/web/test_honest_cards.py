"""Cards, odds and records say what is so."""

from urllib.parse import urlencode

import pytest

from combat.rules import odds

from ..building import track


@pytest.fixture
def t(party):
    return party()


def test_an_overruled_damage_that_the_form_still_shows_goes_to_the_new_target(t, dice):
    dice.next(d20=[15])
    t.anas.attack(t.ogre, extra_damage="20")
    assert t.gm.fix(**{"damage-0": 3}) == t.gm.fix(targets=t.goblin.key) == ""
    assert (track(t.ogre), track(t.goblin)) == (50, 9)


def test_a_player_undoes_their_own_note_or_tap_and_nobody_elses(t):
    t.anas.do("note/", text="Oops")
    t.anas.do("step/?track=hp&by=-1")
    t.anas.do("dice/", dice="d6")
    assert t.bos.offers(0) == t.bos.offers(1) == []
    assert (t.anas.tap("Undo", 0), t.anas.tap("Undo", 1), track(t.ana)) == ("", "", 20)


def test_after_a_lost_reply_the_same_roll_is_not_made_twice_and_a_different_one_is_made(t):
    for target, stamp in ((t.ogre, "a"), (t.ogre, "b"), (t.goblin, "b")):
        t.anas.attack(target, token="a" * 24, stamp=stamp)
    assert [card.rows[0].target for card in t.tv.cards] == ["Ogre", "Goblin"]


def test_hope_and_stress_are_said_only_when_they_change(party, dice):
    t = party("daggerheart")
    t.set_tracks(t.ana, hope=6)
    t.set_tracks(t.bo, stress=1)
    dice.next(d12=[5] * 4)
    t.anas.do("check/?check=agility")
    t.bos.do("check/?check=agility")
    assert [card.notes for card in t.tv.cards[2:]] == [
        ("Ana has no room for more Hope.",),
        ("Bo gains 1 Hope.", "Bo clears 1 Stress."),
    ]


def test_an_ally_with_no_hope_is_not_offered_as_help(party):
    t = party("daggerheart")
    stamp = t.anas.status.form_stamp
    assert f'name="helpers" id="attack-helpers-{t.bo.key}"' in t.anas.get().text
    t.set_tracks(t.bo, hope=0)
    assert ('name="helpers"' in t.anas.get().text, t.anas.status.form_stamp == stamp) == (False, False)
    assert "Hope: 0 of 1" in t.anas.post("check/", check="agility", helpers=t.bo.key)


def test_an_attack_that_cannot_be_paid_for_shows_no_odds(party):
    t = party("chase", show_defense=True)
    t.fight(t.ana, t.ogre)
    t.anas.attack(t.ogre)
    hasty, usual = (t.anas.get(actions=n).context["attack"].forecast for n in (1, 2))
    assert (hasty.refused, usual.refused, usual.text) == (False, True, "Actions: needs 2, has 1")


def test_a_guessed_defense_stays_with_its_target(t):
    form = t.anas.dialog(f"attack/?target={t.goblin.key}&against=15").values
    again = [
        t.anas.dialog(f"attack/?{urlencode(form | {'target': each.key}, doseq=True)}") for each in (t.goblin, t.ogre)
    ]
    assert [each.values["against"] for each in again] == [["15"], [""]]


def test_a_forms_chips_share_one_budget(party, monkeypatch):
    t = party("daggerheart", ana={"experiences": [f"Job {'x' * n} {n + 1}" for n in range(40)]}, show_defense=True)
    costs, work_out = [], odds._outcomes
    monkeypatch.setattr(odds, "_outcomes", lambda *args: costs.append((found := work_out(*args))[1]) or found)
    assert t.anas.get(bonus="200d6").status_code == 200
    assert 1 < len(costs) < 5


def test_a_refusal_on_a_sheet_leaves_the_sheet(party):
    t = party("daggerheart")
    for path, data in (("step/?track=hp&by=1", {}), ("check/", {"check": "agility_reaction", "helpers": t.bo.key})):
        assert t.anas.post(path, **data)
        assert "<h3>Tracks</h3>" in t.anas.reply.text


def test_search_finds_every_word_on_a_card_and_history_has_times(party, dice):
    t = party(ana={"feats": ["shield_spell"]})
    dice.next(d20=[12])
    t.gm.attack(t.bo, actor=t.ogre)
    assert t.gm.fix(targets=t.ana.key) == t.anas.tap("Shield") == ""
    t.gm.do("note/", text="Something else")
    for words in ("shield", "retargeted", "attack bonus"):
        page = t.bos.get("log/", q=words).text
        assert (page.count("<article"), page.count("<time")) == (1, 1)


def test_the_recap_counts_no_roll_where_no_die_was_thrown(t):
    t.adjust("damage", 5, t.ogre)
    t.adjust("heal", 2, t.ogre)
    t.adjust("damage", "1d4", t.ogre)
    assert t.gm.get("recap/").context["recap"].rolls == 1


def test_a_note_of_the_longest_length_is_taken_with_its_line_breaks(t):
    t.anas.do("note/", text="\r\n".join(["x" * 9] * 99 + ["x" * 10]))
    assert len(t.tv.cards[0].text) == 1_000


@pytest.mark.parametrize(("notation", "typed", "total"), [("1d10", "0", 10), ("1d100", "00", 100)])
def test_a_real_die_is_typed_as_it_is_printed(t, notation, typed, total):
    t.anas.do("dice/", dice=notation, real="on")
    assert (t.anas.throw(typed), t.tv.cards[0].rows[0].total) == ("", total)


def test_a_type_that_is_none_is_pointed_out(t):
    t.adjust("damage", "4 sonic", t.ogre)
    assert t.gm.cards[0].notes == ("“sonic” is not a damage type in these rules.",)
