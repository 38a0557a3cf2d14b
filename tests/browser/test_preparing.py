from playwright.sync_api import expect

from characters.models import Fight
from tests.building import make_campaign, make_character
from tests.web.admin_pages import page

from .conftest import LAPTOP, PHONE
from .test_import import IMPORT


def test_a_fight_is_prepared_with_a_new_foe_and_one_from_the_library(screens, owner):
    make_campaign(owner, "5e", "Another")
    campaign = make_campaign(owner, "5e")
    admin = screens.open(f"{page('fight', 'add')}?campaign={campaign.pk}", LAPTOP, owner)
    admin.get_by_label("Name").fill("Cellar")
    with admin.expect_popup() as opened:
        admin.locator("#add_id_foes-0-character").click()
    opened.value.locator("#id_name").fill("Snatcher")
    opened.value.get_by_role("button", name="Save").click()
    expect(admin.locator("#id_foes-0-character option:checked")).to_have_text("Snatcher")
    admin.get_by_role("button", name="Save and continue").click()

    admin.get_by_role("link", name="Add from the library").click()
    admin.get_by_role("link", name="Add Snatcher", exact=True).click()
    admin.get_by_role("button", name="Add", exact=True).dblclick()
    expect(admin.locator(".messagelist")).to_be_visible()
    listed = Fight.objects.get().foes.values_list("character__name", "character__starts", "count")
    assert list(listed) == [("Snatcher", "reserve", 1), ("Snatcher B", "reserve", 1)]


def test_a_party_is_imported_while_one_of_its_pages_is_open(screens, owner):
    campaign = make_campaign(owner, "5e")
    ana = make_character(campaign, "Ana", "npc", {"Axe": {"damage": "1d8"}})
    sheet = screens.open(page("character", "change", ana.pk), LAPTOP, owner)

    admin = screens.open(IMPORT, PHONE, owner)
    admin.get_by_label("Paste").fill("Name,AC,HP\nAna,14,20\nBo,12,18")
    admin.get_by_role("button", name="Preview").click()
    admin.get_by_role("button", name="These are player characters").click()
    expect(admin.get_by_role("button", name="Change the columns")).to_be_visible()
    admin.get_by_role("button", name="Import 2").click()
    expect(admin.get_by_text("1 added, 1 updated")).to_be_visible()

    sheet.get_by_text("Saves and skills").click()
    sheet.get_by_label("Printed Wisdom save").fill("5")
    sheet.get_by_role("button", name="Add another Weapon").click()
    sheet.locator("#id_weapons-1-name").fill("Sling")
    sheet.locator("#id_weapons-1-damage").fill("1d4")
    sheet.get_by_role("button", name="Save", exact=True).dblclick()
    expect(sheet.locator(".messagelist")).to_be_visible()
    ana.refresh_from_db()
    assert (ana.role, ana.sheet) == ("pc", {"defense": 14, "max_hp": 20, "wisdom_save": 5})
    assert [each.name for each in ana.weapons.all()] == ["Axe", "Sling"]
