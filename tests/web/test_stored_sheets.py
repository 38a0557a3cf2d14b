"""Sheets that no longer validate, sheets that are edited in play, and the cache that holds them."""

import gc

import pytest

from characters.models import Campaign, Character, Weapon
from characters.signals import edited
from combat.log import sheets
from combat.log.sheets import Sheets

from ..building import edit, track

PAGES = ("", "log/", "recap/", "export.csv", "stream/?once")


@pytest.mark.parametrize("stored", [{"max_hp": 20, "luck": 3}, {"max_hp": 20, "strength": 999}, ["no", "sheet"]])
def test_a_sheet_that_no_longer_validates_takes_no_page_down(party, stored):
    t = party()
    t.anas.attack(t.ogre)
    Character.objects.filter(pk=t.ana.pk).update(sheet=stored)
    Weapon.objects.filter(character=t.ana).update(stats={"damage": "1d8", "hums": True})
    Weapon.objects.filter(character=t.ogre).update(stats={"damage": "many"})
    Campaign.objects.update(house_rules={"gone": True})
    edited(t.campaign.pk)
    for person in (t.gm, t.anas):
        assert {person.get(page).status_code for page in (*PAGES, f"sheet/?character={t.ana.key}")} == {200}
    assert t.anas.attack(t.ogre) == t.gm.fix(bonus="1") == t.gm.submit("attack/") == ""


def test_saving_sheets_keeps_one_edition_in_memory(party):
    t = party()
    for number in range(20):
        edit(t.ana, sheet=t.ana.sheet | {"strength": number + 1})
        assert t.gm.get().status_code == 200
    gc.collect()
    # `isinstance` would wake any lazy object that an earlier request has left.
    assert sum(type(each) is Sheets and each.campaign.key == t.campaign.key for each in gc.get_objects()) == 1
    assert sheets._latest.currsize <= sheets.CACHE_BYTES


@pytest.mark.parametrize(
    ("was", "most", "new_most", "now"),
    [(20, 30, 38, 28), (11, 16, 11, 6), (14, 16, 11, 9), (0, 30, 38, 0), (2, 30, 10, 1), (30, 30, 38, 38)],
)
def test_a_new_maximum_keeps_the_damage_taken(party, was, most, new_most, now):
    t = party(ana={"max_hp": most})
    t.adjust("damage", most - was, t.ana)
    edit(t.ana, sheet=t.ana.sheet | {"max_hp": new_most})
    assert (track(t.ana), len(t.tv.cards)) == (now, 1)
    assert (t.gm.tap("Undo"), track(t.ana)) == ("", new_most)
    assert (t.gm.tap("Redo"), track(t.ana)) == ("", now)


def test_marks_stay_marked_when_a_daggerheart_sheet_grows(party):
    t = party("daggerheart", ana={"max_hp": 6, "armor_score": 3})
    t.set_tracks(t.ana, hp=4, armor=0, stress=2)
    edit(t.ana, sheet=t.ana.sheet | {"max_hp": 7, "armor_score": 4, "stress": 7})
    assert [track(t.ana, key) for key in ("hp", "armor", "stress")] == [5, 1, 2]


def test_a_blow_moved_to_someone_whose_maximum_has_since_changed_takes_what_it_dealt(party):
    t = party()
    t.adjust("damage", 10, t.ana)
    edit(t.bo, sheet=t.bo.sheet | {"max_hp": 28})
    assert (t.gm.fix(targets=[t.bo.key]), track(t.ana), track(t.bo)) == ("", 20, 18)
