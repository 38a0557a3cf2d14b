"""Everyone acts once a round; requests, effects and groups end when they should."""

import random
from urllib.parse import urlencode

import pytest

from characters.models import Fight

from ..building import track
from .party import FIREBALL


@pytest.fixture
def t(party):
    return party()


@pytest.mark.parametrize("seed", range(4))
def test_everyone_acts_once_a_round_whatever_happens_to_the_order(t, seed):
    chance, everyone, acted = random.Random(seed), [t.ana, t.bo, t.goblin, t.ogre], []
    t.gm.do("start-fight/")
    for _ in range(12):
        t.gm.do("next-turn/")
        fight = t.gm.sight.scene.fight
        acted += [(fight.round, key) for key in fight.turn]
        who = chance.choice(everyone).key
        t.gm.submit("initiative/", **{who: chance.randint(1, 3)})
        t.gm.post(f"check/?actor={chance.choice(everyone).key}&check=initiative")
        t.gm.post(f"move-up/?character={who}")
    assert sorted(acted) == sorted((number, each.key) for number in (1, 2, 3) for each in everyone)


def test_initiative_from_just_before_the_start_stands(t, dice):
    dice.next(d4=[4, 1])
    t.anas.do("check/?check=initiative")
    assert t.gm.submit("initiative/", **{t.ogre.key: 9}) == ""
    t.gm.do("start-fight/")
    assert [(name, row.initiative) for name, row in t.gm.roster.items()] == [
        ("Ogre", 9),
        ("Ana", 4),
        ("Goblin", 1),
        ("Bo", None),
    ]
    assert (t.anas.status.me.prompts, len(t.bos.status.me.prompts)) == ((), 1)


@pytest.mark.parametrize("ending", ["cancel", "end-fight/", "new-session/"])
def test_a_request_that_has_ended_does_not_turn_a_later_roll_blind(t, ending):
    t.fight(t.ana, t.bo)
    t.gm.do("ask/", check="wisdom", targets=t.ana.key, secrecy="blind")
    t.gm.do(t.gm.roster["Ana"].offers[0].url if ending == "cancel" else ending)
    assert t.anas.status.me.prompts == ()
    t.anas.do("check/?check=wisdom")
    assert t.tv.cards[-1].rows[0].total is not None
    assert not any("Wisdom" in note for card in t.tv.cards for note in card.notes)


def left(t, name="Ana"):
    return [(each.name, each.left, each.adds) for each in t.tv.roster[name].statuses]


def test_typed_rounds_count_by_themselves_and_the_tag_counts_down(t):
    t.fight(t.ana, t.bo, t.goblin, t.ogre)
    t.gm.do("next-turn/")
    t.bless(t.ana, attack="1d4", save="1d4", defense=-1, rounds=2)
    seen = []
    for _ in range(8):
        seen.append(left(t)[0][1])
        t.gm.do("next-turn/")
    assert (seen, left(t)) == (["2 rounds"] * 4 + ["1 round"] * 4, [])
    t.bless(t.ana, attack="1d4", save="1d4", defense=-1, rounds=10)
    assert left(t) == [("Bless", "10 rounds", "+1d4 to attacks and saves, −1 AC")]
    assert "+1d4 to attacks and saves" in t.anas.get("sheet/").text


def test_the_first_releases_untouched_rounds_still_mean_until_removed(t):
    t.gm.do("condition/", condition="blinded", targets=t.ana.key, lasts="", rounds=10)
    assert left(t) == [("Blinded", "", "")]


@pytest.mark.parametrize(
    ("first", "second", "lasts"),
    [
        ({}, {"rounds": 1}, ""),
        ({"rounds": 5}, {"lasts": "turn"}, "5 rounds"),
        ({"rounds": 2}, {"lasts": "long"}, "until a long rest"),
    ],
)
def test_adding_a_condition_again_never_shortens_it(t, first, second, lasts):
    t.fight(t.bo, t.ana)
    t.afflict(t.ana, "blinded", **first)
    t.afflict(t.ana, "blinded", **second)
    assert left(t) == [("Blinded", lasts, "")]


def test_a_rest_says_what_it_ends(t):
    t.bless(t.ana, lasts="short")
    t.afflict(t.ogre, "blinded", lasts="fight")
    assert t.gm.submit("rest/") == ""
    assert t.tv.cards[-1].notes == ("The party rests.", "Ana loses Bless.", "Ogre loses Blinded.")


@pytest.fixture
def gang(t):
    """Three rats, and the form's values for all of them attacking Ana."""
    rats = [t.foe(f"Rat {number}", group="Rat") for number in (1, 2, 3)]
    aims = {f"target-{rat.key}": t.ana.key for rat in rats}
    return rats, {"actor": f"all-{rats[0].key}", "weapon": rats[0].weapons.get().key, **aims}


def test_a_group_stops_when_its_target_falls(t, gang, dice):
    t.set_tracks(t.ana, hp=2)
    dice.next(d20=[15] * 3)
    t.gm.do("attack/", **gang[1])
    assert (track(t.ana), track(t.ana, "death_failures"), len(t.tv.cards[-1].notes)) == (0, 0, 2)


def test_a_stunned_member_sits_out(t, gang, dice):
    t.afflict(gang[0][0], "stunned")
    t.gm.do("attack/", **gang[1])
    assert [card.actor or card.notes for card in t.tv.cards[1:]] == [
        "Rat 2",
        "Rat 3",
        ("Rat 1 cannot join the attack.",),
    ]


@pytest.mark.parametrize(("hp", "asked", "undone"), [(20, 3, [False] * 3), (8, 2, [False, False, True])])
def test_with_real_dice_each_hits_damage_is_asked_for_until_the_target_falls(t, gang, hp, asked, undone):
    t.adjust("damage", 20 - hp, t.ana)
    t.gm.do("attack/", real="on", **gang[1])
    for face in (15, 15, 15, *[4] * asked):
        assert t.gm.throw(face) == ""
    assert (t.gm.asked, track(t.ana), track(t.ana, "death_failures")) == ([], max(0, hp - 15), 0)
    assert [(card.undone, card.flagged) for card in t.gm.cards[1:]] == [(each, False) for each in undone]


def test_a_hit_can_take_its_damage_after_its_session_has_closed(t):
    t.anas.attack(t.ogre, real="on")
    assert t.anas.throw(15) == ""
    t.gm.do("new-session/")
    assert t.anas.submit(t.anas.offer("Type damage", 0), **{"face:damage 1:d8:0": 5}) == ""
    assert track(t.ogre) == 43


def test_an_area_has_cover_for_each_target_can_catch_its_caster_and_stays_unticked(party, dice):
    t = party("5e", ana={"weapons": {"Fireball": FIREBALL}})
    form = t.anas.dialog("attack/").values
    del form["target"]
    assert "target" not in t.anas.dialog(f"attack/?{urlencode(form, doseq=True)}").values
    dice.next(d20=[12] * 3, d6=[4, 4])
    assert t.anas.attack([t.goblin, t.ogre, t.ana], **{f"cover-{t.ogre.key}": "three_quarters"}) == ""
    assert (track(t.goblin), track(t.ogre), track(t.ana)) == (4, 46, 12)
    assert t.anas.fix() == "Nothing has been changed."
    assert (t.anas.fix(**{f"cover-{t.ogre.key}": "none"}), track(t.ogre)) == ("", 42)


def test_a_prepared_fight_brings_its_number_and_undoing_its_start_takes_them_back(t):
    fight = Fight.objects.create(campaign=t.campaign, name="Ambush")
    fight.foes.create(character=t.goblin, count=6)
    fight.foes.create(character=t.ogre)
    before = list(t.gm.roster)
    for _ in range(2):
        start = len(t.gm.cards)
        t.gm.do("start-fight/", fight=fight.pk)
        assert sorted(t.gm.roster) == ["Ana", "Bo", *(f"Goblin {n}" for n in range(1, 7)), "Ogre"]
        assert (t.gm.tap("Undo", start), list(t.gm.roster)) == ("", before)
        assert all(card.undone for card in t.gm.cards)
