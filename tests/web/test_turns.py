"""Fights, initiative, turns, actions and the spotlight."""

import pytest

from characters.models import Fight, FightFoe

from ..building import statuses, track
from .party import Party


@pytest.fixture
def t(owner, dice):
    return Party(owner)


def turns(t, count, person=None):
    """What the top of a screen says, over the next turns."""
    return [t.gm.do("next-turn/") or (person or t.gm).status.turn for _ in range(count)]


def test_added_foes_are_numbered_and_each_has_its_own_hit_points(t):
    rat = t.foe("Rat", starts="reserve")
    t.gm.do("add-foes/", foe=rat.key, count=2)
    t.gm.do("add-foes/", foe=rat.key, count=1)
    t.adjust("damage", 5, t.gm.roster["Rat 2"])
    rats = {name: each.hp.value for name, each in t.gm.roster.items() if "Rat" in name}
    assert rats == {"Rat 1": 12, "Rat 2": 7, "Rat 3": 12}


def test_a_prepared_fight_starts_in_one_step_and_its_numbering_counts_no_hidden_foe(t):
    rat, fight = t.foe("Rat", starts="reserve"), Fight.objects.create(campaign=t.campaign, name="Cellar")
    FightFoe.objects.create(fight=fight, character=rat, count=3, hidden=True)
    FightFoe.objects.create(fight=fight, character=rat, count=2)
    t.gm.do("start-fight/", fight=fight.pk)
    assert t.gm.post("start-fight/", fight=fight.pk) == "A fight is already on."
    assert sorted(name for name in t.anas.roster if "Rat" in name) == ["Rat 1", "Rat 2"]
    assert len({each.initiative for name, each in t.gm.roster.items() if "Rat" in name}) == 1
    assert len(t.gm.roster) == 9


def test_initiative_is_one_request_and_the_gm_sees_who_has_not_answered(t, dice):
    dice.next(d4=[1, 3, 4])
    t.gm.do("start-fight/")
    (prompt,) = t.anas.status.me.prompts
    t.anas.do(prompt.url)
    assert [(name, each.initiative) for name, each in t.gm.roster.items()] == [
        ("Ana", 4),
        ("Ogre", 3),
        ("Goblin", 1),
        ("Bo", None),
    ]
    assert [name for name, each in t.gm.roster.items() if each.prompts] == ["Bo"]


def test_only_a_tie_can_be_reordered(t):
    t.gm.do("start-fight/")
    assert t.gm.submit("initiative/", **{t.ana.key: 9, t.bo.key: 9, t.ogre.key: 9, t.goblin.key: 8}) == ""
    t.gm.do(f"move-up/?character={t.ogre.key}")
    assert list(t.tv.roster) == ["Ana", "Ogre", "Bo", "Goblin"]
    assert t.gm.post(f"move-up/?character={t.goblin.key}").startswith("Only a tie")


def test_typing_initiative_does_not_wipe_a_roll_made_while_the_form_was_open(t, dice):
    t.gm.do("start-fight/")
    form = t.gm.dialog("initiative/")
    dice.next(d4=[2])
    t.anas.do("check/?check=initiative")
    assert t.gm.submit(form, **{t.bo.key: 7}) == ""
    assert (t.gm.roster["Ana"].initiative, t.gm.roster["Bo"].initiative) == (2, 7)


def test_turns_go_round_and_skip_the_defeated(t):
    t.fight(t.ana, t.goblin, t.bo, t.ogre)
    t.adjust("damage", 99, t.goblin)
    assert turns(t, 3, t.anas) == ["Bo · round 1", "Ogre · round 1", "Your turn · round 2"]


def test_a_step_back_restores_the_turn_and_what_ended_with_it(t):
    t.fight(t.ana, t.bo)
    t.bless(t.bo, lasts="turn")
    t.gm.do("next-turn/")
    assert (statuses(t.bo), t.tv.cards[-1].notes) == ([], ("Bo loses Bless.",))
    t.gm.do("step-back/")
    assert (t.gm.status.turn, statuses(t.bo)) == ("Ana · round 1", ["Bless"])
    t.gm.do("step-back/")
    assert (t.gm.status.turn, t.gm.post("step-back/")) == ("Initiative", "No turn has been taken yet.")


@pytest.mark.parametrize("how", ["leaves", "is deleted"])
def test_the_round_carries_on_when_whoever_is_acting_goes(t, how):
    t.fight(t.ana, t.goblin, t.bo, t.ogre)
    t.gm.do("next-turn/")
    t.show(t.goblin, "leave") if how == "leaves" else t.goblin.delete()
    assert turns(t, 1) == ["Bo · round 1"]


def test_acting_out_of_turn_warns_and_never_blocks(t):
    t.fight(t.ana, t.bo)
    assert (t.bos.attack(t.ogre), t.tv.cards[-1].notes) == ("", ("Bo acts out of turn.",))


def test_nobody_is_out_of_turn_once_the_start_of_the_fight_is_undone(t):
    t.fight(t.ana, t.bo)
    assert t.gm.tap("Undo", 0) == t.bos.attack(t.ogre) == ""
    assert (t.tv.cards[-1].notes, t.anas.status.my_turn) == ((), False)


def test_a_hidden_foes_turn_passes_unnoticed(owner, dice):
    t = Party(owner, "chase", goblin={"starts": "hidden"})
    t.fight(t.goblin, t.ana, t.bo, t.ogre)
    assert (t.anas.status.turn, t.anas.attack(t.ogre), t.anas.cards[-1].notes) == ("Initiative", "", ())
    assert t.gm.submit("initiative/", **{t.ana.key: 95}) == ""
    assert turns(t, 4, t.anas) == ["Your turn · round 1", "Bo · round 1", "Ogre · round 1", "Your turn · round 2"]
    t.anas.do("check/?check=bank_1")
    before = t.anas.stream()
    assert (turns(t, 1), t.anas.stream()) == (["Goblin · round 2"], before)
    assert (turns(t, 1), track(t.ana, "banked")) == (["Bo · round 2"], 0)


def test_an_effect_lasts_its_rounds_and_ends_where_in_the_round_it_began(t):
    t.fight(t.ana, t.bo, t.goblin, t.ogre)
    t.gm.do("next-turn/")
    t.bless(t.ana, lasts="rounds", rounds=1)
    assert (turns(t, 3)[-1], statuses(t.ana)) == ("Ana · round 2", ["Bless"])
    assert (turns(t, 1), statuses(t.ana)) == (["Bo · round 2"], [])


def test_the_end_of_a_fight_clears_timed_effects_and_defeated_foes(t):
    t.fight(t.ana)
    t.bless(t.ana, lasts="fight")
    t.bless(t.ana, name="Aid", lasts="long")
    t.adjust("damage", 99, t.goblin)
    t.gm.do("end-fight/")
    assert (statuses(t.ana), list(t.tv.roster), t.tv.status.turn) == (["Aid"], ["Ana", "Bo", "Ogre"], "")
    assert t.gm.post("next-turn/") == "No fight is on. Start one first."


def test_a_group_attacks_at_once_with_a_target_and_a_card_each(t, dice):
    rats = [t.foe(f"Rat {n}", group="Rat") for n in (1, 2, 3)]
    aims = {f"target-{rat.key}": key for rat, key in zip(rats, (t.ana.key, "none", t.bo.key), strict=True)}
    dice.next(d20=[15, 15], d6=[1, 4])
    t.gm.do("attack/", actor=f"all-{rats[0].key}", weapon=rats[0].weapons.get().key, **aims)
    assert ([card.actor for card in t.tv.cards], track(t.ana), track(t.bo)) == (["Rat 1", "Rat 3"], 18, 15)


def test_chase_attacks_are_bought_banked_rolled_later_and_lost_at_the_turns_end(owner, dice):
    t = Party(owner, "chase", ana={"additional_attacks": 1})
    t.fight(t.ana, t.bo, t.goblin, t.ogre)
    t.anas.do(next(each.url for each in t.anas.status.me.prompts if each.label == "Bank ◆◆"))
    assert (track(t.ana, "actions"), track(t.ana, "banked")) == (1, 2)
    assert (t.anas.attack(t.ogre), track(t.ana, "actions"), track(t.ana, "banked")) == ("", 1, 1)
    t.gm.do("next-turn/")
    assert (track(t.ana, "banked"), t.bos.attack(t.ogre, actions=2)) == (0, "")
    assert "Actions: 1 of 2" in t.bos.attack(t.ogre, actions=2)
    assert (turns(t, 3)[-1], track(t.ana, "actions")) == ("Ana · round 2", 3)


def test_the_multiattack_penalty_grows_within_a_turn(owner, dice):
    t = Party(owner, "chase", house_rules={"multiattack_penalty": True})
    t.fight(t.ana)
    dice.next(d20=[5, 5, 5])
    assert [t.anas.attack(t.ogre) or t.anas.cards[-1].rows[0].total for _ in range(3)] == [10, 7, 4]


def test_the_spotlight_costs_fear_unless_a_roll_has_given_the_gm_a_move(owner, dice):
    t = Party(owner, "daggerheart")
    t.gm.do("start-fight/")
    assert turns(t, 1, t.anas) == ["Your turn"]
    dice.next(d12=[3, 9])
    t.anas.attack(t.ogre)
    fear = [t.gm.do(f"spotlight/?character={foe.key}") or t.tv.status.meters[0].value for foe in (t.ogre, t.goblin)]
    assert (fear, turns(t, 1)) == ([3, 2], ["Bo"])


def test_help_costs_the_helper_a_hope_and_is_refused_without_one(owner, dice):
    t = Party(owner, "daggerheart")
    t.set_tracks(t.bo, hope=1)
    dice.next(d12=[5, 3], d6=[4])
    t.anas.do("check/?check=agility", helpers=[t.bo.key])
    assert (t.tv.cards[-1].rows[0].total, track(t.bo, "hope"), track(t.ana, "hope")) == (12, 0, 3)
    assert "Hope: 0 of 1" in t.anas.attack(t.ogre, helpers=[t.bo.key])
