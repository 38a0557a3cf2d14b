"""PSR's objects and places as targets, and what anyone can do, from the pages."""

import pytest
from django.http import QueryDict

from combat.archive.verify import differences
from combat.display.recap.scores import recap_of
from combat.forms.draft import AttackDraft

from ..building import track
from .party import Party
from .people import player


@pytest.fixture
def t(owner, dice):
    party = Party(owner, "psr")
    yield party
    assert differences(party.campaign.pk) == []


def draft(person, query=""):
    return AttackDraft(person.sight, QueryDict(query))


def aim(t, target, **options):
    return t.anas.post("attack/", weapon=draft(t.anas).lineup.weapon.key, target=target, **options)


def test_weapons_and_foes_come_first_and_materials_wait_to_be_asked_for(t):
    lineup = draft(t.anas).lineup
    assert [each.name for each in lineup.weapons] == ["Sword", "Shove", "Push", "Grapple", "Hide", "Help"]
    assert [t.anas.sight.name(key) for key in lineup.targets] == ["Goblin", "Ogre", "Bo", "Item", "Place"]
    assert "scenery_steel" in draft(t.anas, "target=scenery_item").lineup.targets
    assert draft(t.anas, "target=scenery_steel").forecast.text == "30% to hit"
    assert draft(t.anas, "target=scenery_place&object_defense=16").forecast.text.startswith("50%")


def test_an_object_is_attacked_with_no_character_and_leaves_nothing_behind(t, dice):
    dice.next(d20=[15], d8=[8])
    assert aim(t, "scenery_steel") == ""
    (row,) = t.tv.cards[-1].rows
    assert (row.target, row.word, row.against, row.damage, row.notes) == ("Steel", "Hit", "against defense 20", 5, ())
    assert (t.gm.sight.scene.state, "Steel" in t.gm.roster, "Sunder" in t.anas.offers()) == ({}, False, False)
    assert [each.name for each in recap_of(t.gm.sight, t.gm.cards).scores] == ["Ana"]
    assert t.anas.fix(targets="scenery_wood") == ""
    assert t.tv.cards[-1].rows[0].damage == 10
    assert t.gm.fix(targets=t.ogre.key) == ""
    assert track(t.ogre) == 40
    assert t.gm.fix(targets="scenery_item") == ""
    assert track(t.ogre) == 50
    assert t.gm.tap("Undo") == ""


def test_the_narrator_gives_the_defense_of_a_place(t, dice):
    dice.next(d20=[6], d8=[1])
    assert aim(t, "scenery_place") == ""
    assert t.tv.cards[-1].rows[0].word == "Hit"
    assert t.gm.fix(object_defense=12) == ""
    assert t.tv.cards[-1].rows[0].word == "Miss"


def test_only_an_attack_roll_can_be_aimed_at_an_object(t):
    assert t.anas.post("attack/", weapon="help", target="scenery_item")
    assert aim(t, "scenery_cheese")
    assert t.gm.post("adjust/", how="damage", amount="3", targets=["scenery_item"])
    assert t.gm.cards == []


def test_sunder_asks_for_real_dice_of_its_own(t, dice):
    t.anas.attack(t.goblin, real="on")
    assert (t.anas.throw(15), t.anas.throw(3), track(t.goblin)) == ("", "", 7)
    assert t.anas.tap("Sunder") == ""
    assert t.anas.asked == ["Sunder: d20"]
    assert (t.anas.throw(10), t.anas.throw(4)) == ("", "")
    hit, second = t.tv.cards[-1].rows
    assert (hit.damage, second.name, second.word, second.damage) == (None, "Sunder: Item, defense 15", "Hit", 6)
    assert (track(t.goblin), dice.thrown) == (12, 0)


def test_sunder_is_not_offered_against_an_unseen_target(t, dice):
    dice.next(d20=[15, 15], d8=[1])
    t.anas.attack(t.goblin, target_unseen="on")
    assert "Sunder" not in t.anas.offers()


def test_a_hidden_foe_hides_unnoticed(t):
    t.show(t.goblin, "hide")
    before = t.anas.cards
    assert t.gm.attack(t.goblin, "Hide", t.goblin) == ""
    assert t.anas.cards == before


def group_draft(t, query=""):
    (group,) = (key for key in draft(t.gm).lineup.choices if key.startswith("all-"))
    return draft(t.gm, f"actor={group}&{query}")


def test_a_group_turns_from_a_target_that_has_just_dropped(t):
    t.gm.do("add-foes/", foe=t.goblin.key, count=3)
    aims = "&".join(f"{name}={t.ana.key}" for name in group_draft(t).lineup.aims)
    drawn = group_draft(t, aims).values.urlencode()
    t.adjust("damage", "20", t.ana)
    assert {key for keys in group_draft(t, drawn).lineup.aims.values() for key in keys} == {t.bo.key}
    # One who is picked while down is picked on purpose.
    assert {key for keys in group_draft(t, aims).lineup.aims.values() for key in keys} == {t.ana.key}


def test_a_group_is_those_of_it_who_can_act_and_has_no_moves_for_oneself(t):
    t.gm.do("add-foes/", foe=t.goblin.key, count=3)
    first, *rest = group_draft(t).lineup.attackers
    t.afflict(first, "incapacitated")
    form = group_draft(t, "weapon=hide")
    assert (form.lineup.attackers, form.lineup.weapon.name) == (rest, "Club")
    assert "to hit" in form.forecast.text


def test_a_refusal_about_one_of_several_targets_names_it_as_players_know_it(t):
    burst = {"kind": "ranged_spell", "damage": "4", "range": 60, "resolution": "save_half", "save": "reflex_save"}
    caster = player(t.hero("Cy", weapons={"Burst": burst}))
    covered = {f"cover-{t.ogre.key}": "total"}
    assert caster.attack([t.goblin, t.ogre], **covered).startswith("Ogre: A target with total cover")
    t.show(t.ogre, "veil")
    assert caster.attack([t.goblin, t.ogre], **covered).startswith("Unknown foe: ")
