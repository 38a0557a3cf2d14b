"""One table, reached over plain HTTP on its own network and over TLS through a tunnel."""

import re

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse

from characters import links
from characters.limits import JOINS
from characters.views.first_gm import setup_code
from config.hosting import environment
from tests.building import make_campaign, make_character

from .people import gm, new_token, player

TUNNEL, LAN = "https://away.test", "192.168.1.20"
LOCAL = f"http://{LAN}:8000"
AWAY = {"HTTP_HOST": "away.test", "secure": True, "SERVER_PORT": "8000"}
HERE = {"HTTP_HOST": f"{LAN}:8000"}


@pytest.fixture(autouse=True)
def tunnel(settings, tmp_path):
    settings.DATA_DIR, settings.TUNNEL_URL, settings.LAN_ADDRESS = tmp_path, TUNNEL, LAN
    settings.ALLOWED_HOSTS = ["away.test", "localhost", "testserver", LAN]


@pytest.fixture
def campaign(owner):
    return make_campaign(owner, "bg3")


@pytest.mark.parametrize(("way", "secure"), [(AWAY, True), (HERE, False)], ids=["away", "here"])
def test_every_cookie_is_secure_through_the_tunnel_and_none_is_on_the_local_network(campaign, way, secure):
    hero, browser, seen = make_character(campaign, "Wren"), Client(), {}

    def visit(path, data=None):
        reply = browser.post(path, data, **way) if data else browser.get(path, **way)
        for name, cookie in reply.cookies.items():
            seen.setdefault(name.partition("_")[0], set()).add(bool(cookie["secure"]))

    visit(campaign.join_path)
    visit(campaign.join_path, {"character": hero.key})
    visit(f"/play/{campaign.key}/dice/", {"token": new_token(), "dice": "1d6", "secrecy": "public"})
    visit("/admin/login/", {"username": "owner", "password": "a long password"})
    visit(reverse("admin:characters_campaign_changelist"), {"action": "change_codes", "_selected_action": campaign.pk})
    visit("/admin/logout/", {"out": "1"})
    assert seen.keys() >= {"csrftoken", "phone", "seat", "real", "dice", "sessionid", "messages"}
    assert seen == {name: {secure} for name in seen}


def origins_on(page):
    found = {}
    for origin, kind in re.findall(r'href="(https?://[^/]+)/(join|tv|seat)/\w+/"', page.text):
        found.setdefault(kind, []).append(origin)
    return found


@pytest.mark.parametrize(("way", "both"), [(HERE, [LOCAL, TUNNEL]), (AWAY, [TUNNEL, LOCAL])], ids=["here", "away"])
def test_wherever_a_gm_is_given_a_link_both_are_given(campaign, way, both):
    hero, boss = make_character(campaign, "Wren"), gm(campaign)
    player(hero)
    invite = f"{boss.viewer.base}invite/"
    for path in (invite, reverse("admin:characters_campaign_change", args=[campaign.pk])):
        assert origins_on(boss.client.get(path, **way)) == {"join": both, "tv": both}
    seat = reverse("admin:characters_seat_change", args=[hero.seat.pk])
    assert origins_on(boss.client.get(seat, **way)) == {"seat": both}
    assert origins_on(boss.client.post(invite, {"do": f"move {hero.key}"}, **way)) == {"seat": both}


def test_with_no_tunnel_or_no_local_network_there_is_one_link(campaign, settings):
    boss = gm(campaign)
    settings.LAN_ADDRESS = ""
    assert origins_on(boss.client.get(f"{boss.viewer.base}invite/", **AWAY))["join"] == [TUNNEL]
    settings.TUNNEL_URL = ""
    assert origins_on(boss.client.get(f"{boss.viewer.base}invite/", **HERE))["join"] == [LOCAL]


@pytest.mark.parametrize("host", ["away.test", "localhost"])
def test_a_shared_screen_that_is_away_gives_the_tunnels_link_whatever_host_it_asks_for(campaign, host):
    page = Client().get(campaign.tv_path, **AWAY | {"HTTP_HOST": host}).text
    assert (links.qr_code(TUNNEL + campaign.join_path) in page, LAN in page) == (True, False)


@pytest.mark.parametrize("host", ["away.test", "localhost"])
def test_the_first_gm_is_not_created_through_the_tunnel(db, host):
    path, form = (
        f"/setup/{setup_code()}/",
        {"username": "gm"} | dict.fromkeys(("password1", "password2"), "x7 long one"),
    )
    refused = Client().post(path, form, **AWAY | {"HTTP_HOST": host})
    assert (refused.status_code, "own network" in refused.text, User.objects.count()) == (403, True, 0)
    assert Client().post(path, form, **HERE).status_code == 302


def test_a_flood_of_attempts_to_join_through_the_tunnel_does_not_keep_the_room_out(campaign, monkeypatch):
    monkeypatch.setattr(JOINS, "burst", 1)
    monkeypatch.setattr(JOINS, "per_second", 0.001)
    wren, tam = make_character(campaign, "Wren"), make_character(campaign, "Tam")
    joins = [(wren, AWAY), (tam, AWAY), (tam, HERE)]
    replies = [Client().post(campaign.join_path, {"character": hero.key}, **way) for hero, way in joins]
    assert [each.status_code for each in replies] == [302, 429, 302]


def test_the_machines_address_is_not_chosen_through_the_tunnel(campaign, settings):
    settings.LAN_ADDRESSES, boss = {LAN: "Wi-Fi", "10.0.0.23": "Ethernet"}, gm(campaign)
    assert "10.0.0.23" in boss.client.get(f"{boss.viewer.base}invite/", **HERE).text
    assert "10.0.0.23" not in boss.client.get(f"{boss.viewer.base}invite/", **AWAY).text
    refused = boss.client.post(f"{boss.viewer.base}address/", {"address": "10.0.0.23"}, **AWAY)
    assert ("own network" in refused.text, links.chosen_address()) == (True, "")


@pytest.mark.parametrize("headers", [{"Host": "away.test", "X-Forwarded-Proto": "http"}, {"Host": "away.test:8000"}])
def test_the_tunnels_name_over_plain_http_is_sent_to_tls_and_given_no_cookie(campaign, headers):
    reply = Client().get(f"{campaign.join_path}?a=1", headers=headers)
    assert (reply["Location"], dict(reply.cookies)) == (f"{TUNNEL}{campaign.join_path}?a=1", {})


@pytest.mark.parametrize("said", [{}, {"X-Forwarded-Proto": "https"}], ids=["silent", "not believed"])
def test_a_tunnel_that_is_not_known_to_bring_tls_is_told_why_and_not_redirected_for_ever(campaign, said):
    reply = Client().get(campaign.join_path, headers={"Host": "away.test"} | said)
    assert (reply.status_code, "TOHIT_PROXIES" in reply.text, dict(reply.cookies)) == (400, True, {})


@pytest.mark.parametrize("page", ["", "stream/?once", "export.csv", "export.json.gz"])
def test_a_tunnels_cache_may_keep_nothing_of_a_table(campaign, page):
    """Cloudflare keeps replies by their file's extension, unless it is told not to."""
    boss = gm(campaign)
    assert "no-store" in boss.client.get(boss.viewer.base + page, **AWAY)["Cache-Control"]


@pytest.mark.parametrize("given", [" HTTPS://Away.test:443/ ", "https://away.test."])
def test_the_tunnels_address_is_read_as_browsers_will_send_it(given):
    assert environment.tunnel_url(given) == TUNNEL


@pytest.mark.parametrize(
    ("given", "public", "advice"),
    [
        ("away.test", "", "should look like https://"),
        ("https://away.test/tohit", "", "with no path"),
        ("https://me:secret@away.test", "", "should look like https://"),
        ("http://away.test", "", "must start with https://"),
        ("https://away.test:70000", "", "port 70000, which does not exist"),
        ("https://.trycloudflare.com", "", "neither an address nor a name"),
        ("https://[1:2]", "", "neither an address nor a name"),
        ("https://localhost:8443", "", "the tunnel's own name"),
        (TUNNEL, "http://away.test:8000", "the tunnel's own name"),
        (TUNNEL, "https://table.test", "an https TOHIT_PUBLIC_URL forbids"),
    ],
)
def test_a_tunnel_that_cannot_work_is_refused_in_words(monkeypatch, given, public, advice):
    monkeypatch.setenv("TOHIT_PUBLIC_URL", public)
    with pytest.raises(environment.SetupError, match=f"^TOHIT_TUNNEL_URL.*{advice}"):
        environment.tunnel_url(given)
