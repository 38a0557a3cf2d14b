"""Weak Wi-Fi, many tabs, and proxies that hold streams back."""

import pytest
from playwright.sync_api import expect

from tests.building import make_campaign, make_character
from tests.web import people

from .pages import attack, attack_form, cards, choose, dialog, more, roll


@pytest.fixture
def campaign(owner):
    campaign = make_campaign(owner, "bg3")
    make_character(campaign, "Wren", weapons={"Sword": {"damage": "1d8"}, "Club": {"damage": "1d4"}}, max_hp=900)
    make_character(campaign, "Ogre", "npc", {"Fist": {"damage": "1d4"}}, max_hp=900)
    return campaign


def gm_attacks(campaign, times=1):
    gm, (wren, ogre) = people.gm(campaign), campaign.characters.all()
    for _ in range(times):
        assert gm.attack(wren, actor=ogre) == ""


def test_a_roll_tapped_offline_is_made_once_when_the_connection_returns(screens, campaign):
    screens.expected_faults += ["ERR_INTERNET_DISCONNECTED", "htmx:sendError", "htmx:afterRequest"]
    phone = screens.player(campaign, "Wren")
    phone.context.set_offline(True)
    roll(phone)
    expect(phone.locator("#banner")).to_contain_text("No answer yet")
    phone.context.set_offline(False)
    expect(cards(phone)).to_have_count(1)
    expect(phone.locator("#banner")).to_be_empty()
    assert campaign.entry_set.count() == 1


def test_a_roll_whose_reply_is_lost_is_not_made_twice(screens, campaign):
    screens.expected_faults += ["502", "htmx:"]
    phone = screens.player(campaign, "Wren")
    session = phone.context.new_cdp_session(phone)
    session.on("Fetch.requestPaused", lambda event: lose_reply(session, event))
    session.send("Fetch.enable", {"patterns": [{"urlPattern": "*/attack/", "requestStage": "Response"}]})
    roll(phone)
    expect(attack_form(phone).get_by_role("alert")).to_have_text("That roll had already been made.")
    assert campaign.entry_set.count() == 1


def lose_reply(session, event):
    session.send("Fetch.fulfillRequest", {"requestId": event["requestId"], "responseCode": 502, "body": ""})
    session.send("Fetch.disable")


def test_eight_tabs_in_view_all_work(screens, campaign):
    first = screens.player(campaign, "Wren")
    tabs = [first]
    for _ in range(7):
        tabs.append(first.context.new_page())
        tabs[-1].goto(first.url)
        expect(tabs[-1].locator("body[data-live]")).to_be_attached()
    roll(tabs[-1])
    for tab in tabs:
        expect(cards(tab)).to_have_count(1)


def test_behind_a_proxy_that_holds_streams_back_the_page_polls_on_the_same_cursor(screens, campaign):
    phone = screens.player(campaign, "Wren")
    gm_attacks(campaign)
    phone.route(lambda url: "/stream/" in url and "once" not in url, lambda route: None)
    phone.reload()
    gm_attacks(campaign, times=2)
    expect(phone.locator("body")).to_have_attribute("data-live", "polling")
    expect(cards(phone)).to_have_count(3)
    attack(phone)
    expect(cards(phone)).to_have_count(4)


def test_an_update_keeps_a_half_filled_form_its_focus_and_the_readers_place(screens, campaign, dice):
    gm_attacks(campaign, times=12)
    phone = screens.player(campaign, "Wren")
    phone.locator("#scroller").evaluate("log => log.scrollTop = -300")
    reading = cards(phone).nth(7).bounding_box()
    choose(attack_form(phone), "Club")
    bonus = more(phone).get_by_label("Bonus to the roll")
    bonus.fill("1d4")

    make_character(campaign, "Wolf", "npc")
    expect(attack_form(phone).get_by_role("radio", name="Wolf", include_hidden=True)).to_be_attached()
    assert people.gm(campaign).post("note/", text="A howl.") == ""
    expect(cards(phone)).to_have_count(13)
    expect(bonus).to_be_focused()
    expect(bonus).to_have_value("1d4")
    expect(attack_form(phone).get_by_role("radio", name="Club", include_hidden=True)).to_be_checked()
    assert cards(phone).nth(7).bounding_box()["y"] == pytest.approx(reading["y"], abs=1)


def test_the_log_pages_back(screens, campaign):
    gm_attacks(campaign, times=35)
    phone = screens.player(campaign, "Wren")
    expect(cards(phone)).to_have_count(30)
    phone.get_by_role("link", name="Earlier cards").click()
    expect(cards(phone)).to_have_count(35)
    expect(phone.get_by_role("link", name="Earlier cards")).to_have_count(0)


def test_a_removed_player_is_sent_from_the_table_at_once(screens, campaign):
    gm, phone = screens.gm(campaign), screens.player(campaign, "Wren")
    gm.get_by_role("link", name="Invite").click()
    dialog(gm).get_by_role("button", name="Remove Wren's player").click()
    expect(phone.get_by_role("alert")).to_contain_text("This device has no seat at that table.")
