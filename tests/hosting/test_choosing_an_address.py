"""The GM chooses, on Invite, which of the machine's addresses links give."""

import re

import pytest
from django.urls import reverse

from characters.links import qr_code
from tests.building import make_campaign, make_character
from tests.web.people import gm, player, screen

WIFI, WIRED = "192.168.1.20", "10.0.0.23"


@pytest.fixture
def campaign(owner, settings, tmp_path):
    settings.DATA_DIR, settings.ALLOWED_HOSTS = tmp_path, ["localhost", "testserver", WIFI, WIRED]
    settings.LAN_ADDRESSES, settings.LAN_ADDRESS = {WIFI: "Wi-Fi", WIRED: "Ethernet"}, WIFI
    return make_campaign(owner, "bg3")


def choose(person, address):
    url = f"{person.viewer.base}address/"
    return person.client.post(url, {"address": address}, headers={"HX-Request": "true"}, follow=True)


def hosts_on(person, path, asked_from="localhost"):
    page = person.client.get(path, headers={"Host": f"{asked_from}:8000"}).text
    links = re.findall(r"http://([\w.]+):8000(/(?:join|tv|seat)/\w+/)", page)
    assert any(qr_code(f"http://{host}:8000{rest}") in page for host, rest in links)
    return {host for host, _ in links}


@pytest.mark.parametrize("asked_from", ["localhost", WIFI])
def test_every_link_and_qr_code_follows_the_choice_until_it_is_taken_back(campaign, asked_from):
    hero, boss = make_character(campaign, "Wren"), gm(campaign)
    player(hero)
    pages = [
        f"{boss.viewer.base}invite/",
        reverse("admin:characters_campaign_change", args=[campaign.pk]),
        reverse("admin:characters_seat_change", args=[hero.seat.pk]),
        campaign.tv_path,
    ]
    assert [hosts_on(boss, page, asked_from) for page in pages] == [{WIFI}] * 4
    assert f"http://{WIRED}{campaign.join_path}" in choose(boss, WIRED).text
    assert [hosts_on(boss, page, asked_from) for page in pages] == [{WIRED}] * 4
    choose(boss, "")
    assert [hosts_on(boss, page, asked_from) for page in pages] == [{WIFI}] * 4


def test_invite_names_each_adapter_and_marks_the_address_in_use(campaign):
    page = choose(gm(campaign), WIRED).text
    buttons = re.findall(r'<button name="address" value="([\d.]*)"([^>]*)>(.*?)</button>', page)
    assert [(value, "aria-current" in more, re.sub("<.*?>", "", text)) for value, more, text in buttons] == [
        (WIFI, False, f"{WIFI} Wi-Fi"),
        (WIRED, True, f"{WIRED} Ethernet"),
        ("", False, "Let ToHit choose"),
    ]


def test_with_one_address_there_is_nothing_to_choose(campaign, settings):
    settings.LAN_ADDRESSES = {WIFI: "Wi-Fi"}
    assert 'name="address"' not in gm(campaign).get("invite/").text


def test_the_choice_is_set_aside_while_the_machine_lacks_that_address(campaign, settings):
    boss, both = gm(campaign), settings.LAN_ADDRESSES
    choose(boss, WIRED)
    settings.LAN_ADDRESSES = {WIFI: "Wi-Fi"}
    assert hosts_on(boss, campaign.tv_path) == {WIFI}
    settings.LAN_ADDRESSES = both
    assert hosts_on(boss, campaign.tv_path) == {WIRED}


@pytest.mark.parametrize("address", ["elsewhere.test", "10.0.0.2", f"{WIRED}:80", f" {WIRED}", "é\0"])
def test_an_address_that_is_not_the_machines_is_refused(campaign, address):
    boss = gm(campaign)
    choose(boss, WIRED)
    assert "not one of this machine" in choose(boss, address).text
    assert hosts_on(boss, campaign.tv_path) == {WIRED}


def test_neither_a_player_nor_the_tv_may_choose(campaign):
    for person in (player(make_character(campaign, "Wren")), screen(campaign)):
        assert choose(person, WIRED).status_code == 403
    assert hosts_on(gm(campaign), campaign.tv_path) == {WIFI}
