from playwright.sync_api import expect

from tests.building import make_campaign, make_character
from tests.web.admin_pages import page

from .conftest import LAPTOP

ZAP = {"Zap": {"resolution": "automatic", "damage": "10"}}


def test_a_fight_says_how_hard_it_is_as_it_is_edited(screens, owner):
    campaign = make_campaign(owner, "5e")
    make_character(campaign, "Ana", weapons=ZAP, max_hp=500)
    make_character(campaign, "Rat", "npc", ZAP, "reserve", max_hp=20)
    admin = screens.open(f"{page('fight', 'add')}?campaign={campaign.pk}", LAPTOP, owner)
    panel = admin.locator("#difficulty")
    expect(panel).to_contain_text("Choose some foes.")
    admin.locator("#id_foes-0-character").select_option(label="Rat")
    expect(panel).to_contain_text("about 2 rounds")
    admin.locator("#id_foes-0-count").fill("3")
    expect(panel).to_contain_text("about 6 rounds")
    admin.locator("#foes-0 .inline-deletelink").click()
    expect(panel).to_contain_text("Choose some foes.")
