import re
import socket
import sys
from html.parser import HTMLParser

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from characters.models import Fight
from combat.forms.base import new_token
from combat.live.gateway import MAX_UPLOAD
from combat.views.urls import FORMS
from config.hosting import addresses, environment
from config.hosting.connection import database_settings
from config.hosting.environment import SetupError
from tests.building import edit, make_campaign, make_character

from .people import gm, player, screen

MARKUP = "\"'><blink onclick=x>"


@pytest.fixture
def campaign(owner):
    return make_campaign(owner, "bg3", MARKUP)


class Inline(HTMLParser):
    """Collects whatever the policy would block, and any markup that came from a name."""

    def __init__(self, page):
        super().__init__()
        self.found = []
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        runs = tag == "script" and "src" not in attrs and attrs.get("type") != "application/json"
        if runs or tag in ("style", "blink") or any(re.match("style$|on|hx-on", name) for name in attrs):
            self.found.append(self.get_starttag_text())


def test_names_and_notes_stay_text_and_no_page_has_inline_script_or_style(campaign, client):
    weapons = {MARKUP: {"damage": "1d6[slashing]"}}
    hero = make_character(campaign, MARKUP, weapons=weapons)
    make_character(campaign, MARKUP)
    foe = make_character(campaign, MARKUP, "npc", weapons=weapons, alias=MARKUP, max_hp=99)
    fight = Fight.objects.create(campaign=campaign, name=MARKUP)
    edit(campaign, players_edit=True)
    master, phone = gm(campaign), player(hero)
    phone.do("note/", text=MARKUP)
    assert master.submit(f"effect/?character={hero.key}", name=MARKUP, attack="1d4") == ""
    assert master.submit("start-fight/") == phone.attack(foe) == master.attack(hero, actor=foe) == ""

    shared = ("", "cards/", "stream/?once", "sheet/", "log/", f"log/?q={MARKUP}", "recap/")
    things = {"campaign": campaign, "character": hero, "weapon": hero.weapons.get(), "fight": fight, "seat": hero.seat}
    admin = ["/admin/", "/admin/import-campaign/", "/admin/characters/librarycreature/import/"]
    for model, thing in things.items():
        admin += [f"/admin/characters/{model}/{page}" for page in ("", f"{thing.pk}/change/", f"{thing.pk}/delete/")]
    pages = [
        *(phone.get(path) for path in (*shared, "/", "edit/", "edit/weapon/")),
        *(master.get(path) for path in (*shared, "invite/", master.offer("Fix…"), *admin)),
        *(master.get(f"{name}/?character={hero.key}") for name in FORMS),
        *(client.get(path) for path in (campaign.join_path, f"{campaign.join_path}new/", hero.seat.path)),
        client.get("/admin/login/"),
        screen(campaign).get(),
    ]
    for page in pages:
        assert (page.status_code, Inline(page.text).found) == (200, []), page.request["PATH_INFO"]
    assert sum("&lt;blink" in page.text for page in pages) > 40


@pytest.mark.parametrize("path", ["/", "/admin/login/", "/nowhere/"])
def test_every_page_allows_only_this_servers_own_files(client, db, path):
    policy = dict(part.split(" ", 1) for part in client.get(path)["Content-Security-Policy"].split("; "))
    assert set(policy.values()) == {"'self'", "'none'"}
    assert [policy[name] for name in ("default-src", "base-uri", "frame-ancestors")] == ["'none'"] * 3


def test_a_post_from_another_site_changes_nothing(campaign):
    phone, forger = player(make_character(campaign, "Wren")), Client(enforce_csrf_checks=True)
    forger.cookies = phone.client.cookies
    phone.get()
    url, note = f"{phone.viewer.base}note/", {"token": new_token(), "text": "Forged."}
    signed = note | {"csrfmiddlewaretoken": forger.cookies["csrftoken"].value}
    assert forger.post(url, note).status_code == 403
    assert forger.post(url, signed, headers={"Origin": "http://elsewhere.test"}).status_code == 403
    assert campaign.entry_set.count() == 0
    assert forger.post(url, signed).status_code == 302


def test_only_this_machines_names_and_those_configured_are_answered(client, db):
    for host in ("localhost:8000", "127.0.0.1", "[::1]:8000", "table.test", *addresses.lan_addresses()):
        assert client.get("/", headers={"Host": host}).status_code == 200, host
    assert socket.gethostname().lower() in addresses.own_hosts()
    refused = client.get("/", headers={"Host": "rebound.test"})
    assert (refused.status_code, "TOHIT_ALLOWED_HOSTS" in refused.text) == (400, True)


def test_the_largest_upload_stays_in_memory(rf):
    request = rf.post("/admin/", {"file": SimpleUploadedFile("big.json", bytes(MAX_UPLOAD - 1000))})
    assert (type(request.FILES["file"]).__name__, request.FILES["file"].size) == (
        "InMemoryUploadedFile",
        MAX_UPLOAD - 1000,
    )


@pytest.mark.parametrize(
    ("given", "read"),
    [
        ("HTTPS://Table.Example.org:443/", "https://table.example.org"),
        ("http://[::1]:8000", "http://[::1]:8000"),
        ("", ""),
    ],
)
def test_the_public_address_is_read_as_browsers_will_send_it(monkeypatch, given, read):
    monkeypatch.setenv("TOHIT_PUBLIC_URL", given)
    assert environment.public_url() == read


@pytest.mark.parametrize(
    ("variable", "value", "advice"),
    [
        ("TOHIT_PUBLIC_URL", "table.example.org", "should look like https://"),
        ("TOHIT_PUBLIC_URL", "https://example.org/tohit", "with no path"),
        ("TOHIT_PUBLIC_URL", "https://[oops", "should look like https://"),
        ("TOHIT_ALLOWED_HOSTS", "table.lan:8000", "with no port"),
        ("TOHIT_PROXIES", "my-proxy", "addresses or networks"),
        ("DATABASE_URL", "what", "should look like postgres://"),
        ("DATABASE_URL", "postgres://me:secret@localhost:port/name", "should look like postgres://"),
        ("DATABASE_URL", "postgres://localhost", "names no database"),
        ("DATABASE_URL", "mysql://localhost/name", "no other database"),
        ("DATABASE_URL", "sqlite://:memory:", "lose every roll"),
        ("DATABASE_URL", "postgres://localhost/name", "its `postgres` extra"),
    ],
)
def test_a_setting_that_cannot_work_is_refused_in_words(monkeypatch, tmp_path, variable, value, advice):
    monkeypatch.setenv(variable, value)
    monkeypatch.setitem(sys.modules, "psycopg", None)
    read = {
        "TOHIT_PUBLIC_URL": environment.public_url,
        "TOHIT_ALLOWED_HOSTS": environment.extra_hosts,
        "TOHIT_PROXIES": environment.trusted_proxies,
        "DATABASE_URL": lambda: database_settings(tmp_path),
    }
    with pytest.raises(SetupError, match=advice):
        read[variable]()
