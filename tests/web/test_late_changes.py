"""A change to an old card, after others have been played: what it may spend, and what follows for them."""

import pytest

from combat.archive.verify import verify

from ..building import conditions, statuses, track

WIZARD = {"class": "wizard", "level": 5, "slots": [2], "abilities": ["Shield"]}


@pytest.fixture
def t(party, dice):
    """Ana is hit by the Goblin's 16 for 4, the Ogre's 17 for 5, and the Ogre's 23 for 6."""
    t = party("5e", ana=WIZARD)
    t.fight(t.goblin, t.ogre, t.ana)
    dice.next(d20=[12, 13, 19], d6=[3, 4, 5])
    for foe in (t.goblin, t.ogre, t.ogre):
        assert t.gm.attack(t.ana, actor=foe) == ""
    return t


def test_a_late_shield_turns_the_later_blows_that_it_would_have_turned(t, dice):
    assert (track(t.ana), t.anas.tap("Shield", -3)) == (5, "")
    cards = t.gm.cards[-3:]
    assert [(card.rows[0].word, card.flagged) for card in cards] == [("Miss", False), ("Miss", False), ("Hit", False)]
    assert cards[1].history == ("Ana had this judged again, after a reaction to an earlier card",)
    assert (track(t.ana), track(t.ana, "slot:1"), verify(t.campaign.pk)) == (14, 1, ([], []))
    assert "Shield" not in t.anas.offers()


def test_a_late_shield_does_not_reach_past_its_casters_next_turn(t, dice):
    t.gm.do("next-turn/")
    t.gm.do("next-turn/")
    dice.next(d20=[12], d6=[1])
    t.gm.attack(t.ana, actor=t.goblin)
    first = next(place for place, _ in enumerate(t.anas.cards) if "Shield" in t.anas.offers(place))
    assert t.anas.tap("Shield", first) == ""
    assert (t.gm.cards[-1].rows[0].word, track(t.ana), list(statuses(t.ana))) == ("Hit", 12, [])


def test_undoing_the_shielded_card_is_a_correction_and_only_flags_the_rest(t):
    t.anas.tap("Shield", -3)
    assert t.gm.tap("Undo", -3) == ""
    assert (t.gm.cards[-2].rows[0].word, t.gm.cards[-2].flagged, track(t.ana, "slot:1")) == ("Miss", True, 2)


def test_redo_cannot_bring_back_a_second_reaction_in_one_round(t):
    t.anas.tap("Shield", -1)
    t.gm.tap("Undo", -1)
    assert t.anas.tap("Shield", -3) == ""
    assert "cannot pay for both this and another card (Reaction)" in t.gm.tap("Redo", -1)


def test_redo_cannot_spend_a_use_that_has_been_spent_since(party, dice):
    t = party("5e", ana={"abilities": ["Second Wind"]})
    t.adjust("damage", "15", t.ana)
    assert t.anas.attack(t.ana, "Second Wind") == ""
    t.gm.tap("Undo")
    assert t.anas.attack(t.ana, "Second Wind") == ""
    assert (
        t.gm.tap("Redo", -2) == "Ana cannot pay for both this and another card (Second Wind). Undo the other one first."
    )
    assert (t.gm.tap("Undo"), t.gm.tap("Redo", -2)) == ("", "")


def test_a_late_shield_lifts_its_caster_from_the_blow_that_dropped_her(t, dice):
    dice.next(d20=[12], d6=[6])
    t.gm.attack(t.ana, actor=t.ogre)
    assert track(t.ana) == 0
    assert t.anas.tap("Shield", -4) == ""
    assert (track(t.ana), conditions(t.ana), verify(t.campaign.pk)) == (14, [], ([], []))
    assert not any(card.flagged for card in t.gm.cards)


def test_a_late_shield_takes_back_a_save_for_concentration_that_a_later_blow_cost(party, dice):
    t = party("5e", ana=WIZARD | {"abilities": ["Shield", "Bless"]})
    t.fight(t.goblin, t.ogre, t.ana)
    assert t.anas.attack(t.bo, "Bless") == ""
    dice.next(d20=[12, 20, 13, 1], d6=[3, 4])
    for foe in (t.goblin, t.ogre):
        assert t.gm.attack(t.ana, actor=foe) == ""
    assert list(statuses(t.bo)) == []
    assert t.anas.tap("Shield", -2) == ""
    assert (track(t.ana), len(statuses(t.bo)), verify(t.campaign.pk)) == (20, 1, ([], []))


def test_a_late_shield_leaves_a_hit_that_the_gm_has_ruled(t):
    assert t.gm.fix(-2, **{"verdict-0": "hit"}) == ""
    assert t.anas.tap("Shield", -3) == ""
    assert [card.rows[0].word for card in t.gm.cards[-3:]] == ["Miss", "Hit", "Hit"]
