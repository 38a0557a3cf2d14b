"""Death saves, the dead, and corrections to the blow that dropped someone."""

import pytest

from ..building import conditions, track


@pytest.fixture
def t(party):
    return party("5e", ana={"feats": ["shield_spell"]})


def prompts(person):
    return [offer.label for offer in person.status.me.prompts]


def test_the_button_for_a_death_save_is_there_once_on_ones_own_turn_and_undo_gives_it_back(t, dice):
    t.fight(t.bo, t.ana, t.goblin, t.ogre)
    t.adjust("damage", 20, t.ana)
    assert prompts(t.anas) == []
    t.gm.do("next-turn/")
    dice.next(d20=[5])
    assert (prompts(t.anas), t.anas.post("check/?check=death_save"), prompts(t.anas)) == (["Death save"], "", [])
    assert "already rolled" in t.anas.post("check/?check=death_save")
    assert (t.gm.tap("Undo"), prompts(t.anas)) == ("", ["Death save"])


def test_secret_death_saves_count_for_the_gm_alone_until_they_are_revealed(t, dice):
    t.adjust("damage", 20, t.ana)
    dice.next(d20=[5, 6, 7])
    for _ in range(2):
        t.gm.do(f"check/?actor={t.ana.key}&check=death_save", secrecy="gm")
    assert [meter.value for meter in t.gm.roster["Ana"].meters] == [2]
    assert t.anas.status.me.meters == t.tv.roster["Ana"].meters == ()
    assert "Death saves" not in t.anas.get("sheet/").text
    assert "keeping count" in t.anas.post("step/?track=death_failures&by=-1")
    assert t.gm.tap("Reveal", -1) == ""
    assert t.tv.cards[-1].notes == ("Ana fails a death save.",)
    assert t.gm.tap("Reveal", -2) == ""
    assert [card.notes for card in t.tv.cards[1:]] == [(f"Ana has failed {n} of 3 death saves.",) for n in (1, 2)]


def test_shield_answers_the_hit_that_dropped_its_caster_but_not_while_they_could_not_act(t, dice):
    dice.next(d20=[11, 19, 19])
    t.gm.attack(t.ana, actor=t.ogre, extra_damage="20")
    assert (track(t.ana), t.anas.tap("Shield"), track(t.ana)) == (0, "", 20)
    t.gm.do(f"end-status/?character={t.ana.key}&status=status:~shield")
    t.afflict(t.ana, "stunned")
    t.gm.attack(t.ana, actor=t.ogre)
    assert t.anas.offers() == []


def test_the_dead_are_not_asked_or_healed_until_the_gm_brings_them_back(t):
    t.gm.do("ask/", check="wisdom", targets=t.ana.key, secrecy="public")
    t.adjust("damage", 60, t.ana)
    t.gm.do("start-fight/")
    assert (prompts(t.anas), t.gm.dialog("ask/").values["targets"]) == ([], [t.bo.key])
    for refused in (
        t.gm.post("ask/", check="wisdom", targets=t.ana.key, secrecy="public"),
        t.gm.post("adjust/", how="heal", amount="5", targets=t.ana.key),
        t.gm.post(f"step/?character={t.ana.key}&track=hp&by=1"),
        t.anas.post("step/?track=death_failures&by=-1"),
        t.anas.post("check/?check=wisdom"),
    ):
        assert refused.startswith("Ana is Dead")
    assert "Bring back" in t.gm.get(f"sheet/?character={t.ana.key}").text
    t.gm.do(f"bring-back/?character={t.ana.key}")
    assert (track(t.ana), track(t.ana, "death_failures"), "Dead" in conditions(t.ana)) == (1, 0, False)


def test_failed_death_saves_go_when_the_blow_that_caused_them_is_moved(t, dice):
    t.adjust("damage", 7, t.ana)
    t.adjust("damage", 13, t.ana)
    dice.next(d20=[5])
    t.anas.do("check/?check=death_save")
    assert t.gm.fix(1, targets=[t.ogre.key]) == ""
    assert (track(t.ana), track(t.ana, "death_failures"), t.anas.status.me.meters) == (13, 0, ())
    t.set_tracks(t.ana, hp=0)
    assert track(t.ana, "death_failures") == 0


def test_a_foe_is_back_at_the_table_if_its_killing_blow_is_moved_after_the_fight(t):
    t.fight(t.ana, t.goblin)
    t.adjust("damage", 12, t.goblin)
    t.gm.do("end-fight/")
    assert "Goblin" not in t.anas.roster
    assert t.gm.fix(-2, targets=[t.ogre.key]) == ""
    assert t.gm.roster["Goblin"].hp.value == 12
    t.show(t.goblin, "leave")
    assert "Goblin" not in t.gm.roster


def test_damage_comes_back_past_set_tracks_which_is_flagged_and_can_be_judged_again(t):
    t.adjust("damage", 12, t.ogre)
    t.set_tracks(t.ogre, hp=30)
    assert t.gm.fix(0, targets=[t.bo.key]) == ""
    assert (track(t.ogre), t.gm.cards[1].flagged) == (42, True)
    assert (t.gm.tap("Judge again"), track(t.ogre)) == ("", 30)
