"""Writing and choosing abilities, on a phone and in the admin."""

import re

from playwright.sync_api import expect

from tests.building import make_campaign, make_character
from tests.web.admin_pages import page as admin_page

from .conftest import LAPTOP

SWORD = {"Sword": {"damage": "1d8[slashing]"}}


def unfold(within, title):
    within.locator("summary").filter(has_text=re.compile(rf"^\s*{title}")).first.click()


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_player_ticks_a_spell_and_writes_another_from_it(screens, owner):
    campaign = make_campaign(owner, "5e", players_edit=True)
    ana = make_character(campaign, "Ana", weapons=SWORD)
    phone = screens.player(campaign, "Ana")
    phone.goto(f"/play/{campaign.key}/edit/")
    unfold(phone, "Browse the catalogue")
    unfold(phone, "1st-level spells")
    phone.get_by_label("Bless", exact=True).tap()
    expect(phone.locator(".chosen")).to_contain_text("Bless")
    unfold(phone, "Spellcasting")
    phone.get_by_label("1st", exact=True).fill("3")
    assert fits(phone)
    phone.get_by_role("button", name="Write an ability").tap()
    phone.get_by_label("Start from the catalogue").select_option("Bless")
    phone.get_by_role("button", name="Fill in").tap()
    expect(phone.get_by_label("To attacks")).to_have_value("1d4")
    phone.get_by_label("Name", exact=True).fill("Great Blessing")
    phone.get_by_label("To attacks").fill("1d")
    phone.get_by_role("button", name="Save").tap()
    expect(phone.locator("#id_to_attacks_error")).to_be_visible()
    assert fits(phone)
    phone.get_by_label("To attacks").fill("1d6")
    expect(phone.get_by_role("status")).to_contain_text("+1d6 to attacks, +1d4 to saves")
    phone.get_by_role("button", name="Save").tap()
    expect(phone.get_by_role("button", name="Great Blessing")).to_be_visible()
    ana.refresh_from_db()
    assert (ana.sheet["abilities"], ana.sheet["slots"]) == (["Bless"], [3])
    assert ana.weapons.last().stats.items() >= {"to_attacks": "1d6", "concentration": True}.items()


def test_a_gm_adds_an_ability_on_a_foes_page_and_edits_it_on_its_own(screens, owner):
    ogre = make_character(make_campaign(owner, "5e"), "Ogre", "npc", SWORD)
    address = admin_page("character", "change", ogre.pk)
    admin = screens.open(address, LAPTOP, owner)
    admin.get_by_text("Add another Weapon").click()
    row = admin.locator("#weapons-1")
    row.get_by_label("Name", exact=True).fill("Stomp")
    unfold(row, "Make it an ability")
    unfold(row, "Lasting effect")
    unfold(row.get_by_role("group", name="Conditions"), "Choose")
    row.get_by_role("group", name="Conditions").get_by_label("Prone").check()
    admin.get_by_role("button", name="Save and continue editing").click()
    unfold(admin, "Stomp")
    admin.get_by_role("button", name="Save, and edit the rest of Stomp").click()
    unfold(admin, "Then a save")
    admin.get_by_label("Then a save").select_option("strength_save")
    admin.get_by_role("button", name="Save", exact=True).click()
    expect(admin).to_have_url(screens.origin + address)
    assert ogre.weapons.last().stats == {"conditions": ["prone"], "then_save": "strength_save"}
