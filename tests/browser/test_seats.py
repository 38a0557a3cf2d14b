"""Joining, moving seats and editing a sheet, on phones with 300 ms of latency, with JavaScript and without."""

import pytest
from playwright.sync_api import expect

from characters.models import Claim, Seat
from tests.building import make_campaign, make_character
from tests.web import people

from .conftest import PHONE, SMALL_PHONE
from .pages import attack_form, dialog
from .test_screens import LONG_NAME, misfits, violations
from .wifi import tap_twice

either_way = pytest.mark.parametrize("script", [True, False], ids=["with JavaScript", "without"])


@pytest.fixture
def campaign(owner):
    campaign = make_campaign(owner, "bg3", players_edit=True)
    for name in ("Wren", "Tam", "Odo"):
        make_character(campaign, name, weapons={"Sword": {"damage": "1d8"}})
    make_character(campaign, "Ogre", "npc")
    return campaign


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def at_the_table_as(phone, name):
    expect(attack_form(phone)).to_be_visible()
    expect(phone.get_by_role("heading", level=1)).to_have_text(name)


def seat_everyone(campaign):
    return [people.player(each) for each in campaign.characters.filter(role="pc")]


@either_way
def test_a_double_tap_on_the_join_page_seats_its_player(screens, wifi, campaign, script):
    phone = screens.open(campaign.join_path, java_script_enabled=script)
    tap_twice(button(phone, "Wren"))
    at_the_table_as(phone, "Wren")


def test_a_phone_whose_reply_to_joining_is_lost_gets_its_seat_by_opening_the_link_again(screens, wifi, campaign):
    phone = screens.open(campaign.join_path)
    wifi.loses = "POST"
    with phone.expect_event("requestfailed"):
        button(phone, "Wren").tap()
    again = phone.context.new_page()
    again.goto(campaign.join_path)
    at_the_table_as(again, "Wren")


@either_way
def test_double_taps_make_one_character_and_one_weapon_and_unsaved_edits_are_kept(screens, wifi, campaign, script):
    phone = screens.open(f"{campaign.join_path}new/", java_script_enabled=script)
    phone.get_by_label("Name").fill("Isolde")
    tap_twice(button(phone, "Join the table"))
    at_the_table_as(phone, "Isolde")

    phone.goto(f"/play/{campaign.key}/edit/")
    phone.get_by_role("spinbutton", name="Strength", exact=True).fill("17")
    button(phone, "Add a weapon").tap()
    expect(phone.get_by_role("heading", level=1)).to_have_text("New weapon")
    phone.get_by_label("Name").fill("Axe")
    phone.get_by_label("Damage", exact=True).fill("1d12")
    tap_twice(button(phone, "Save"))
    expect(button(phone, "Axe")).to_have_count(1)
    expect(phone.get_by_role("spinbutton", name="Strength", exact=True)).to_have_value("17")
    phone.get_by_label("Name").press("Enter")
    at_the_table_as(phone, "Isolde")
    assert [each.name for each in campaign.characters.get(name="Isolde").weapons.all()] == ["Axe"]


@pytest.mark.parametrize("apart", [0.15, 0.45])
@pytest.mark.parametrize("label", ["New phone for Tam", "Remove Tam's player"])
@either_way
def test_a_double_tap_on_one_seat_leaves_the_others(screens, wifi, campaign, script, label, apart):
    phones = seat_everyone(campaign)
    gm = screens.open(campaign.get_absolute_url(), PHONE, campaign.owner, java_script_enabled=script)
    gm.get_by_role("link", name="Invite").tap()
    tap_twice(button(gm, label), apart)
    expect(button(gm, label)).to_have_count(0)
    gm.wait_for_load_state()
    if label.startswith("New"):
        expect(gm.get_by_role("link", name=Seat.objects.get(character__name="Tam").path)).to_be_visible()
    assert [each.get().status_code for each in phones] == [200, 302, 200]


@either_way
def test_thats_me_moves_the_seat_with_one_tap_of_the_gms(screens, wifi, campaign, script):
    gm, old = screens.gm(campaign, PHONE), screens.player(campaign, "Wren")
    new = screens.open(campaign.join_path, java_script_enabled=script)
    expect(new.get_by_role("main").get_by_role("button")).to_have_text(["Tam", "Odo", "That's me"])
    tap_twice(button(new, "That's me: Wren"))
    expect(new.get_by_role("heading", level=1)).to_have_text("Waiting for the GM")
    notice = gm.get_by_text(f"A phone showing {Claim.objects.get().number} asks to play Wren.")
    expect(notice).to_be_in_viewport()

    button(gm, "Approve").tap()
    at_the_table_as(new, "Wren")
    expect(old.get_by_role("alert")).to_contain_text("This device has no seat at that table.")
    expect(notice).to_have_count(0)


def test_a_waiting_phone_outlasts_lost_replies_and_the_gm_can_answer_in_the_invitation(screens, wifi, campaign):
    seat_everyone(campaign)
    gm, new = screens.gm(campaign, PHONE), screens.open(campaign.join_path)
    gm.get_by_role("link", name="Invite").tap()
    expect(dialog(gm)).to_be_visible()
    wifi.loses = "HEAD"
    with new.expect_event("requestfailed"):
        button(new, "That's me: Tam").tap()
    button(dialog(gm), "Decline").tap()
    wifi.loses = None
    expect(new.get_by_role("alert")).to_contain_text("The GM has not moved that seat")

    button(dialog(gm), "Free all seats").tap()
    expect(dialog(gm).get_by_text("Free", exact=True)).to_have_count(3)
    new.goto(campaign.join_path)
    expect(new.get_by_role("main").get_by_role("button")).to_have_text(["Wren", "Tam", "Odo"])


def test_a_double_tap_on_approve_lets_in_only_the_first_of_two_phones(screens, campaign):
    wrens, tams, _ = seat_everyone(campaign)
    gm = screens.gm(campaign, PHONE)
    for name in ("Wren", "Tam"):
        button(screens.open(campaign.join_path), f"That's me: {name}").tap()
    expect(button(gm, "Approve")).to_have_count(2)
    tap_twice(button(gm, "Approve").first, apart=0.3)
    expect(button(gm, "Approve")).to_have_count(1)
    button(gm, "Decline").tap()
    expect(button(gm, "Approve")).to_have_count(0)
    assert (wrens.get().status_code, tams.get().status_code) == (302, 200)


def test_the_pages_of_a_claim_fit_the_smallest_phone_and_pass_axe(screens, campaign):
    people.player(make_character(campaign, LONG_NAME))
    gm, new = screens.gm(campaign, SMALL_PHONE), screens.open(campaign.join_path, SMALL_PHONE)
    assert violations(new) + misfits(new) == []
    new.get_by_role("button", name="That's me").tap()
    expect(button(gm, "Approve")).to_be_visible()
    assert violations(new) + misfits(new) + violations(gm) + misfits(gm) == []
    gm.get_by_role("link", name="Invite").tap()
    expect(button(dialog(gm), "Approve")).to_be_visible()
    assert violations(gm) + misfits(gm) == []
