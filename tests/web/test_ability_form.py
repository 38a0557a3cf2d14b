"""The attack form, the header and the sheet of a character who has abilities."""

import pytest

from combat.forms.base import new_token
from tests.browser.heroes import heroes_campaign
from tests.building import make_campaign, make_character, track

from . import people


@pytest.fixture
def cast(owner):
    return heroes_campaign(owner)[1]


@pytest.fixture
def gm(cast):
    return people.gm(cast["Ogre"].campaign)


def redrawn(person, form=None, **changes):
    """The form's values after these choices are made on it."""
    reply = person.client.get(f"{person.viewer.base}attack/", (form or {}) | changes, headers={"HX-Request": "true"})
    person.page = reply.text
    return people.Filled(reply.text).values


def send(person, form, **changes):
    return person.post("attack/", **form | {"token": new_token()} | changes)


def test_healing_goes_to_the_fallen_and_the_weapon_goes_back_to_its_foe(cast, gm):
    imp = make_character(cast["Ogre"].campaign, "Imp", "npc")
    for name, amount in (("Wren", "30"), ("Tam", "40")):
        gm.do("adjust/", how="damage", amount=amount, targets=[cast[name].key])
    ilse = people.player(cast["Ilse"])
    armed = redrawn(ilse, redrawn(ilse), target=imp.key)
    healing = redrawn(ilse, armed, weapon="healing_word")
    assert healing["target"] == [cast["Tam"].key]
    assert "Advantage" not in ilse.page
    assert redrawn(ilse, healing, weapon=armed["weapon"])["target"] == [imp.key]


def test_a_target_picked_before_the_form_caught_up_stands_and_the_old_one_is_refused(cast):
    ilse = people.player(cast["Ilse"])
    form = redrawn(ilse)
    assert "Check whom Healing Word is aimed at" in send(ilse, form, weapon="healing_word")
    assert track(cast["Ilse"], "slot:1") == 4
    assert send(ilse, form, weapon="healing_word", target=cast["Wren"].key) == ""
    assert ilse.cards[-1].rows[0].target == "Wren"


def test_a_higher_slot_is_not_carried_to_another_spell(cast):
    tam = people.player(cast["Tam"])
    form = redrawn(tam, redrawn(tam, redrawn(tam), weapon="magic_missile"), slot="3")
    assert redrawn(tam, form, weapon="scorching_ray")["slot"] == ["2"]
    assert send(tam, form, weapon="scorching_ray") == ""
    assert (track(cast["Tam"], "slot:2"), track(cast["Tam"], "slot:3")) == (2, 2)


def test_alone_at_the_table_one_can_still_heal_until_it_is_spent(owner):
    hero = make_character(make_campaign(owner, "5e"), "Bran", abilities=["Second Wind"])
    bran = people.player(hero)
    assert send(bran, redrawn(bran)) == ""
    redrawn(bran)
    assert 'class="chip spent"' in bran.page
    assert "none left" in bran.page


def test_a_condition_that_a_spell_brings_is_one_tag_which_says_how_it_ends(cast, gm, dice):
    dice.next(d20=[1])
    assert people.player(cast["Ilse"]).attack(cast["Ogre"], "Hold Person") == ""
    (tag,) = (each for each in gm.roster["Ogre"].statuses if "Paralyzed" in each.name)
    assert tag.name == "Paralyzed (Hold Person)"
    assert tag.ends == "ends on a DC 14 Wisdom save after each turn, or with Ilse's concentration"


def test_what_a_foe_concentrates_on_and_its_difficulty_are_the_gms(cast, gm, dice):
    hag = make_character(cast["Ogre"].campaign, "Hag", "npc", abilities=["Hold Person"])
    wren = people.player(cast["Wren"])
    assert gm.attack(cast["Wren"], "Hold Person", hag) == ""
    dice.next(d20=[1])
    assert wren.tap("Wisdom save") == ""
    assert (gm.roster["Hag"].concentrating, wren.roster["Hag"].concentrating) == ("Hold Person", "")
    sheet = wren.get("sheet/").text
    assert "on a Wisdom save" in sheet
    assert "end-status" not in sheet


def test_dice_in_an_abilitys_text_can_be_thrown_from_the_sheet(owner):
    torch = {"damage": "1d4", "text": "Whoever holds on takes 2d6 + 1 fire."}
    bran = people.player(make_character(make_campaign(owner, "5e"), "Bran", weapons={"Torch": torch}))
    assert '<button name="dice" value="2d6+1">' in bran.get("sheet/").text


def test_a_death_save_is_on_the_sheet_where_it_can_be_made_secret(cast, gm):
    gm.do("adjust/", how="damage", amount="40", targets=[cast["Tam"].key])
    tam = people.player(cast["Tam"])
    assert 'name="check" value="death_save"' in tam.get("sheet/").text
    tam.do("check/", check="death_save", secrecy="gm")
    assert gm.cards[-1].secrecy == "gm"


def test_the_gm_steps_fear_from_the_header(owner):
    campaign = make_campaign(owner, "daggerheart")
    gm = people.gm(campaign)
    assert "step/?character=table&amp;track=fear&amp;by=1" in gm.get().text
    before = gm.status.meters[0].value
    gm.do("step/?character=table&track=fear&by=1")
    assert gm.status.meters[0].value == before + 1
