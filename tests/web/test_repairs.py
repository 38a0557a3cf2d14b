"""A stored record that the rules cannot read costs a warning, and saving its form repairs it."""

import pytest
from django.db.models import JSONField, Value

from characters.forms import WeaponForm
from characters.library.models import LibraryCreature, LibraryWeapon
from characters.library.saving import Destination
from characters.library.saving import save as save_drafts
from characters.signals import sheets_replaced
from tests.building import make_campaign, make_character
from tests.imports.reading import read

from .admin_pages import page, save

BROKEN = [{"luck": 3}, {"max_hp": -4, "rolls": 0}, ["a list"], "text", 7, None]


@pytest.fixture
def admin(client, owner):
    client.force_login(owner)
    return client


@pytest.fixture
def wren(owner):
    return make_character(make_campaign(owner, "5e"), "Wren", weapons={"Club": {"damage": "1d4"}})


def store(row, column, value):
    type(row).objects.filter(pk=row.pk).update(**{column: Value(value, JSONField())})


@pytest.mark.parametrize("stored", BROKEN)
def test_every_kind_of_record_is_flagged_in_its_list_and_on_its_page_until_it_is_saved(admin, owner, wren, stored):
    shelf = {"owner": owner, "ruleset": "5e", "name": "Aardvark"}
    rows = [
        (wren.campaign, "house_rules", {}, {}),
        (wren, "sheet", {}, {}),
        (wren.weapons.get(), "stats", {"damage": "1d6"}, {"damage": "1d6"}),
        (LibraryCreature.objects.create(**shelf), "sheet", {}, {}),
        (LibraryWeapon.objects.create(**shelf), "stats", {"damage": "1d6"}, {"damage": "1d6"}),
    ]
    for row, column, typed, repaired in rows:
        store(row, column, stored)
        listing, own = page(row._meta.model_name, "changelist"), page(row._meta.model_name, "change", row.pk)
        assert admin.get(listing).text.count("Needs repair") == 1
        assert "Needs repair" in admin.get(own).text
        assert save(admin, own, **typed).status_code == 302
        row.refresh_from_db()
        assert getattr(row, column) == repaired
        assert "Needs repair" not in admin.get(listing).text + admin.get(own).text


def test_saving_a_character_untouched_repairs_its_weapon_and_keeps_what_could_be_read(admin, wren):
    store(wren, "sheet", {"max_hp": 31, "defense": 9000})
    store(wren.weapons.get(), "stats", {"damage": "1d4", "colour": "red"})
    address = page("character", "change", wren.pk)
    shown = admin.get(address).text
    assert "Sheet: defense: “9000” is out of range" in shown
    assert "Club: Unknown name “colour”" in shown
    save(admin, address)
    wren.refresh_from_db()
    assert (wren.sheet, wren.weapons.get().stats) == ({"max_hp": 31}, {"damage": "1d4"})


@pytest.mark.parametrize("stored", BROKEN)
def test_an_import_repairs_what_it_updates(wren, stored):
    store(wren, "sheet", stored)
    store(wren.weapons.get(), "stats", stored)
    drafts = read("Name,Role,AC,HP,Attack,To hit,Damage\nWren,pc,12,9,Club,3,1d6").drafts
    save_drafts(drafts, Destination.of(wren.campaign))
    wren.refresh_from_db()
    assert wren.sheet == {"defense": 12, "max_hp": 9}
    assert wren.weapons.get().stats == {"attack_bonus": "3", "damage": "1d6"}


def test_an_import_announces_the_sheets_that_it_replaced(owner):
    campaign, heard = make_campaign(owner, "5e"), []
    eel = make_character(campaign, "Eel", "npc", defense=12, max_hp=30)
    make_character(campaign, "Rat", "npc", defense=12, max_hp=5)

    def listen(campaign_id, before, **_):
        heard.append((campaign_id, before))

    sheets_replaced.connect(listen)
    save_drafts(read("Name,AC,HP\nEel,12,38\nRat,12,5").drafts, Destination.of(campaign))
    sheets_replaced.disconnect(listen)
    assert heard == [(campaign.pk, {eel.key: {"defense": 12, "max_hp": 30}})]


def test_an_inline_forms_warnings_are_shown_after_the_save(admin, wren, monkeypatch):
    monkeypatch.setattr(WeaponForm, "check", lambda form, record: form.warnings.append("That is an odd club."))
    reply = save(admin, page("character", "change", wren.pk))
    assert '<li class="warning">That is an odd club.</li>' in admin.get(reply.url).text
