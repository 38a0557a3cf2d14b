from playwright.sync_api import expect

from tests.building import make_campaign, make_character, track
from tests.imports.reading import text_of

from .conftest import LAPTOP, PHONE
from .pages import cards, figure, roll

IMPORT = "/admin/characters/librarycreature/import/"


def test_a_pasted_stat_block_can_be_attacked(screens, owner, dice):
    campaign = make_campaign(owner, "5e")
    make_character(campaign, "Wren", weapons={"Sword": {"damage": "1d8[slashing]"}}, strength=16)
    phone, admin = screens.player(campaign, "Wren"), screens.open(IMPORT, LAPTOP, owner)

    admin.get_by_label("Paste").fill(text_of("stat-blocks.txt").partition("Cinder Moth")[0])
    admin.get_by_role("button", name="Preview").click()
    expect(admin.get_by_role("article")).to_contain_text("+5 to hit, 1d6+3[piercing]+1d4[cold]")
    admin.get_by_role("button", name="Import 1").click()
    admin.get_by_role("link", name="Open the table").click()
    expect(figure(admin, "Marsh Warden")).to_contain_text("26 / 26 HP")

    expect(phone.get_by_role("radio", name="Marsh Warden")).to_be_checked()
    dice.next(d20=[10], d8=[6])
    roll(phone)
    expect(cards(phone)).to_have_accessible_name("Wren, Sword: at Marsh Warden, 15, hit, 9 slashing.")
    # It resists a sword that is not magical, and only the GM is told.
    expect(figure(admin, "Marsh Warden")).to_contain_text("22 / 26 HP")


def test_a_spreadsheet_is_mapped_into_the_library_and_added_to_a_fight_from_a_phone(screens, owner):
    campaign = make_campaign(owner, "chase")
    admin = screens.open(f"{IMPORT}?ruleset=chase", PHONE, owner)
    file = {"name": "foes.csv", "mimeType": "text/csv", "buffer": b"Name;AC;Leben\r\nAal;12;9\r\n"}
    admin.get_by_label("Or choose a file").set_input_files(file)
    admin.get_by_role("button", name="Preview").click()
    admin.get_by_label("Leben").select_option("max_hp")
    admin.get_by_role("button", name="Preview").click()
    admin.get_by_role("button", name="Import 1").click()

    admin.get_by_role("link", name="Add Aal").click()
    admin.get_by_label("How many").fill("2")
    admin.get_by_role("button", name="Add", exact=True).click()
    expect(admin.get_by_text("Added 2 to")).to_be_visible()
    assert [(each.name, track(each)) for each in campaign.characters.all()] == [("Aal 1", 9), ("Aal 2", 9)]
