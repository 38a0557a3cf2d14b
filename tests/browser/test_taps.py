"""On a phone with 300 ms of latency, what was tapped is sent: once, and in the order tapped."""

import pytest
from playwright.sync_api import expect

from combat.log import reading
from tests.building import make_campaign, make_character, track
from tests.web import people

from .conftest import PHONE
from .pages import attack, attack_form, cards, choose, dialog, more, roll
from .wifi import tap_twice


@pytest.fixture
def campaign(owner):
    campaign = make_campaign(owner, "daggerheart")
    weapons = {"Sword": {"damage": "d8"}, "Club": {"damage": "d6"}}
    make_character(campaign, "Wren", weapons=weapons, experiences={"Scout": 2, "Duelist": 2})
    make_character(campaign, "Ogre", "npc", {"Fist": {"damage": "1d4"}}, max_hp=12)
    return campaign


@pytest.fixture
def phone(screens, wifi, campaign, dice):
    # With Hope, so that the spotlight stays and there is Hope to spend.
    dice.next(d12=[3, 1] * 4)
    return screens.player(campaign, "Wren")


def written(campaign):
    return [entry.body for entry in reading.since(campaign.pk, 0)]


def banner(page):
    return page.locator("#banner")


def experience(phone, name):
    return attack_form(phone).get_by_role("checkbox", name=name, include_hidden=True)


def test_a_retried_roll_has_what_was_ticked_at_its_tap_and_the_form_keeps_what_was_ticked_later(phone, campaign):
    choose(attack_form(phone), "Scout", "checkbox")
    phone.context.set_offline(True)
    roll(phone)
    expect(banner(phone)).to_contain_text("No answer yet")
    choose(attack_form(phone), "Duelist", "checkbox")
    phone.context.set_offline(False)
    expect(cards(phone)).to_contain_text("Scout")
    expect(cards(phone)).not_to_contain_text("Duelist")
    expect(experience(phone, "Scout")).not_to_be_checked()
    expect(experience(phone, "Duelist")).to_be_checked()
    assert len(written(campaign)) == 1


def test_offline_taps_land_in_the_order_tapped(screens, wifi, campaign):
    gm = screens.gm(campaign, PHONE)
    first = attack(gm)
    gm.context.set_offline(True)
    roll(gm)
    expect(banner(gm)).to_contain_text("No answer yet")
    first.get_by_role("button", name="Undo").click()
    gm.context.set_offline(False)
    expect(first).to_contain_text("Undone")
    assert [body.undone for body in written(campaign)][:3] == [False, False, True]


def test_while_replies_are_lost_the_same_tap_rolls_once_and_another_waits_its_turn(phone, wifi, campaign):
    wifi.loses = "POST"
    roll(phone)
    expect(banner(phone)).to_contain_text("No answer yet")
    phone.get_by_role("button", name="Roll", exact=True).click(force=True)
    choose(attack_form(phone), "Club")
    roll(phone)
    wifi.loses = None
    expect(cards(phone)).to_contain_text(["Sword", "Club"])
    expect(phone.get_by_role("button", name="Roll", exact=True)).to_be_enabled()
    expect(attack_form(phone).get_by_role("alert")).to_have_count(0)
    assert (len(written(campaign)), wifi.lost > 0) == (2, True)


@pytest.mark.parametrize(("weapon", "made"), [("Sword", ["Sword"]), ("Club", ["Sword", "Club"])])
def test_after_giving_up_the_same_tap_is_a_repeat_and_a_different_one_is_a_roll(phone, wifi, campaign, weapon, made):
    wifi.loses = "POST"
    roll(phone)
    expect(banner(phone)).to_contain_text("Tapping again is safe", timeout=30_000)
    wifi.loses = None
    choose(attack_form(phone), weapon)
    roll(phone)
    expect(banner(phone)).not_to_contain_text("No answer")
    expect(cards(phone)).to_contain_text(made)
    assert [body.declared.weapon for body in written(campaign)] == made
    roll(phone)
    expect(cards(phone)).to_have_count(len(made) + 1)


def test_after_a_lost_reply_another_check_on_the_sheet_is_rolled(phone, wifi, campaign):
    phone.get_by_role("link", name="Sheet").click()
    wifi.loses = "POST"
    dialog(phone).get_by_role("button", name="Agility", exact=True).click()
    expect(banner(phone)).to_contain_text("No answer yet")
    dialog(phone).get_by_role("button", name="Finesse", exact=True).click()
    wifi.loses = None
    expect(cards(phone)).to_contain_text(["Agility", "Finesse"])
    expect(banner(phone)).to_be_empty()
    assert len(written(campaign)) == 2


def test_quick_taps_on_a_track_all_count_and_their_replies_do_not_reopen_the_sheet(phone, campaign):
    wren = campaign.characters.first()
    before = track(wren, "hope")
    phone.get_by_role("link", name="Sheet").click()
    tap_twice(dialog(phone).get_by_role("button", name="Hope: more"), apart=0.2)
    dialog(phone).get_by_role("button", name="Close").click()
    expect(cards(phone)).to_contain_text([f"Hope {before} → {before + 2}"])
    attack(phone)
    expect(dialog(phone)).to_be_hidden()
    assert track(wren, "hope") == before + 2 + 1


def test_a_late_reply_leaves_a_sheet_that_was_opened_since(phone, wifi):
    wifi.loses = "POST"
    roll(phone)
    phone.get_by_role("link", name="Sheet").click()
    expect(dialog(phone)).to_be_visible()
    expect(banner(phone)).to_contain_text("No answer yet")
    wifi.loses = None
    expect(banner(phone)).not_to_contain_text("No answer")
    expect(dialog(phone)).to_be_visible()


def test_the_second_half_of_a_double_tap_on_a_dialogs_button_does_not_reach_roll(screens, campaign):
    phone = screens.player(campaign, "Wren")
    phone.locator("#dice-box > summary").click()
    phone.get_by_role("link", name="Write a note").click()
    dialog(phone).get_by_label("Note").fill("A howl.")
    tap_twice(dialog(phone).get_by_role("button", name="Add to the log"), apart=0.3)
    expect(cards(phone).first).to_contain_text("A howl.")
    choose(attack_form(phone), "Club")
    roll(phone)
    expect(cards(phone).last).to_contain_text("Club")
    assert [body.kind for body in written(campaign)] == ["note", "attack"]


def test_the_shortcuts_leave_text_fields_alone(screens, owner):
    campaign = make_campaign(owner, "bg3")
    for name, role in (("Wren", "pc"), ("Ogre", "npc")):
        make_character(campaign, name, role, max_hp=90)
    people.gm(campaign).do("start-fight/")
    gm, before = screens.gm(campaign), len(written(campaign))
    more(gm).get_by_label("Bonus to the roll").focus()
    for keys in ("Alt+N", "Alt+R"):
        gm.keyboard.press(keys)
    # Taps are sent in order, so anything that those keys had sent would be in the log before this.
    gm.get_by_role("button", name="Roll", exact=True).focus()
    gm.keyboard.press("Alt+R")
    expect(cards(gm).last).to_contain_text("Unarmed")
    assert [body.kind for body in written(campaign)][before:] == ["attack"]
