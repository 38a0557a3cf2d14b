"""Whatever is on a screen follows the table, on Wi-Fi with 300 ms of latency."""

import pytest
from playwright.sync_api import expect

from characters.links import qr_code
from characters.models import Campaign
from tests.building import edit, make_campaign, make_character
from tests.web import people

from .pages import attack_form, cards, dialog, figure


@pytest.fixture
def campaign(owner):
    return make_campaign(owner, "bg3", show_defense=True)


@pytest.fixture
def wren(campaign):
    return make_character(campaign, "Wren", weapons={"Sword": {"damage": "1d8"}}, max_hp=900)


@pytest.fixture
def ogre(campaign):
    return make_character(campaign, "Ogre", "npc", {"Fist": {"damage": "1d4"}}, max_hp=900, defense=13)


def test_an_open_sheet_follows_the_table_and_keeps_its_half_filled_options(screens, wifi, campaign, wren, ogre):
    gm, phone = people.gm(campaign), screens.player(campaign, "Wren")
    phone.get_by_role("link", name="Sheet").click()
    sheet = dialog(phone)
    sheet.get_by_text("Options for the next check…").click()
    sheet.get_by_role("radio", name="GM and me").check()
    bonus = sheet.get_by_label("Bonus to the roll")
    bonus.fill("1d")

    wifi.loses = "/sheet/"
    with phone.expect_event("requestfailed"):
        gm.submit(f"adjust/?character={wren.key}", amount="7")
    wifi.loses = None
    expect(sheet).to_contain_text("893")
    gm.submit(f"condition/?character={wren.key}", condition="prone")
    expect(sheet).to_contain_text("Prone")
    phone.keyboard.type("4")
    expect(bonus).to_have_value("1d4")
    expect(sheet.get_by_role("radio", name="GM and me")).to_be_checked()


def test_a_button_on_the_gms_open_sheet_keeps_its_focus_when_a_list_appears_above_it(screens, campaign, wren, ogre):
    gm = screens.gm(campaign)
    figure(gm, "Ogre").get_by_role("link").click()
    less = dialog(gm).get_by_role("button", name="HP: less", exact=True)
    less.focus()
    people.gm(campaign).submit(f"condition/?character={ogre.key}", condition="prone")
    expect(dialog(gm)).to_contain_text("Prone")
    expect(less).to_be_focused()


def test_cards_that_were_paged_back_to_are_read_again(screens, wifi, campaign, wren, ogre):
    gm = people.gm(campaign)
    for _ in range(65):
        assert gm.attack(wren, actor=ogre) == ""
    phone = screens.player(campaign, "Wren")
    phone.get_by_role("link", name="Earlier cards").click()
    expect(cards(phone)).to_have_count(60)
    oldest = cards(phone).first.get_attribute("id")

    edit(ogre, alias="Big shape")
    expect(cards(phone).filter(has_text="Big shape")).to_have_count(60)
    expect(cards(phone).first).to_have_id(oldest)
    phone.get_by_role("link", name="Earlier cards").click()
    expect(cards(phone).filter(has_text="Big shape")).to_have_count(65)


def test_a_card_that_is_no_longer_shown_goes(screens, wifi, campaign, wren, ogre):
    gm, lurker = people.gm(campaign), make_character(campaign, "Lurker", "npc", starts="hidden")
    gm.do("note/", text="A howl.")
    gm.submit(f"adjust/?character={lurker.key}", amount="1")
    open_screens = [screens.player(campaign, "Wren"), screens.tv(campaign)]
    # A TV's Chromium 85 does not have it.
    open_screens[1].evaluate("delete Element.prototype.replaceChildren")
    for starts, shown in (("table", ["A howl.", "Lurker"]), ("hidden", ["A howl."])):
        edit(lurker, starts=starts)
        for page in open_screens:
            expect(cards(page)).to_have_count(len(shown))
            expect(cards(page)).to_contain_text(shown)
    gm.do("note/", text="A shriek.")
    expect(open_screens[1].locator("#announcer")).to_contain_text("A shriek.")


def test_the_odds_are_drawn_again_once_the_connection_returns(screens, wifi, campaign, wren, ogre):
    phone = screens.player(campaign, "Wren")
    expect(phone.locator("#odds")).to_contain_text("50% to hit")
    phone.context.set_offline(True)
    with phone.expect_event("requestfailed", lambda request: "/attack/" in request.url):
        attack_form(phone).get_by_role("checkbox", name="Advantage", exact=True).check()
    phone.context.set_offline(False)
    expect(phone.locator("#odds")).to_contain_text("75% to hit")


def test_the_tvs_qr_code_follows_a_new_link_and_a_new_address(screens, campaign, settings):
    tv = screens.tv(campaign)
    join = tv.get_by_role("region", name="Join")
    people.gm(campaign).do("invite/", do="join_code")
    path = Campaign.objects.get().join_path
    expect(join).to_contain_text(screens.origin + path, timeout=5000)
    settings.PUBLIC_URL = "http://other.test"
    expect(join).to_contain_text(f"http://other.test{path}")
    assert join.locator("path").last.get_attribute("d") in qr_code(f"http://other.test{path}")
