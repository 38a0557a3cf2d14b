import re
from copy import deepcopy

import pytest
from django.contrib.auth.models import User
from django.test import Client

from characters import seating
from characters.demo import add_demo
from characters.links import shareable
from characters.models import Campaign, Character, Seat, new_code
from characters.views.first_gm import setup_code
from characters.views.joining import MAX_PARTY
from tests.building import edit, make_campaign, make_character

from .people import Filled, gm, player

ACCOUNT = {"username": "maren", "password1": "a long password", "password2": "a long password"}


@pytest.fixture
def campaign(owner):
    return make_campaign(owner, "bg3")


@pytest.fixture
def wren(campaign):
    return make_character(campaign, "Wren")


def offered(response):
    return re.findall(r'<button name="character"[^>]*>(.*?)</button>', response.text)


def test_a_tap_on_a_character_seats_the_phone_for_good(client, campaign, wren):
    response = client.post(campaign.join_path, {"character": wren.key})
    assert client.get(response.url).status_code == 200
    cookie = response.cookies[f"seat_{campaign.key}"]
    assert (cookie["httponly"], cookie["samesite"], cookie["max-age"]) == (True, "Lax", 365 * 24 * 60 * 60)
    assert client.get(campaign.join_path).url == response.url
    assert response.url in client.get("/").text


def test_only_free_player_characters_are_offered_or_can_be_taken(client, campaign, wren, owner):
    taken = make_character(campaign, "Tam")
    player(taken)
    others = [
        taken,
        make_character(campaign, "Ogre", "npc"),
        make_character(campaign, "Retired", starts="reserve"),
        make_character(make_campaign(owner, "bg3"), "Stranger"),
    ]
    assert offered(client.get(campaign.join_path)) == ["Wren"]
    for character in others:
        assert "just taken" in client.post(campaign.join_path, {"character": character.key}).text
    assert Seat.objects.count() == 1


def arriving(campaign):
    """A phone that has the join page open."""
    client = Client()
    client.get(campaign.join_path)
    return client


def post_unanswered(client, path, data):
    """The server acts, and the phone gets none of its cookies."""
    before = deepcopy(client.cookies)
    client.post(path, data)
    client.cookies = before


def test_the_second_half_of_a_double_tap_gets_the_seat_that_the_first_took(campaign, wren):
    phone = arriving(campaign)
    post_unanswered(phone, campaign.join_path, {"character": wren.key})
    arrived = phone.post(campaign.join_path, {"character": wren.key}, follow=True)
    assert (arrived.redirect_chain, Seat.objects.count()) == ([(f"/play/{campaign.key}/", 302)], 1)
    assert "just taken" in arriving(campaign).post(campaign.join_path, {"character": wren.key}).text


def test_a_phone_whose_reply_was_lost_finds_its_seat_by_reloading_until_the_seat_is_moved(campaign, wren):
    phone = arriving(campaign)
    post_unanswered(phone, campaign.join_path, {"character": wren.key})
    assert phone.get(campaign.join_path, follow=True).redirect_chain == [(f"/play/{campaign.key}/", 302)]
    gm(campaign).do("invite/", do=f"move {wren.key}")
    assert (phone.get(campaign.join_path).status_code, phone.get(f"/play/{campaign.key}/").url) == (200, "/?unseated")


def test_a_double_tap_on_join_the_table_makes_one_character(client, campaign):
    edit(campaign, players_edit=True)
    path = f"{campaign.join_path}new/"
    values = Filled(client.get(path).text).values | {"name": "Odo"}
    post_unanswered(client, path, values)
    assert client.post(path, values, follow=True).redirect_chain == [(f"/play/{campaign.key}/", 302)]
    assert [each.name for each in campaign.characters.all()] == ["Odo"]


def test_of_two_taps_that_arrive_together_only_one_saves_a_character(campaign):
    phone = new_code()
    seats = [seating.sit(Character(campaign=campaign, name="Odo"), phone) for _ in range(2)]
    assert (seats, campaign.characters.count()) == ([Seat.objects.get(), None], 1)


def test_a_phone_whose_character_was_made_a_foe_can_take_another(campaign, wren):
    phone, tam = player(wren).client, make_character(campaign, "Tam")
    edit(wren, role="npc")
    assert phone.post(campaign.join_path, {"character": tam.key}).url == f"/play/{campaign.key}/"


def test_a_link_typed_in_capitals_works(client, campaign, wren):
    assert offered(client.get(f"/join/{campaign.join_code.upper()}/")) == ["Wren"]


def test_codes_hold_eighty_bits():
    codes = {new_code() for _ in range(300)}
    assert (len(codes), {len(code) for code in codes}, len(set("".join(codes)))) == (300, {16}, 32)


def test_a_new_join_link_shuts_the_old_one_and_unseats_nobody(client, campaign, wren):
    phone = player(wren)
    gm(campaign).do("invite/", do="join_code")
    assert (client.get(campaign.join_path).status_code, phone.get().status_code) == (404, 200)


def test_a_moved_seat_locks_the_old_phone_out_and_its_link_needs_a_tap(client, campaign, wren):
    old, old_link = player(wren), wren.seat.path
    gm(campaign).do("invite/", do=f"move {wren.key}")
    assert (old.get().url, client.get(old_link).status_code) == ("/?unseated", 404)
    assert old.client.get(old.viewer.base, headers={"HX-Request": "true"})["HX-Redirect"] == "/?unseated"

    link = Seat.objects.get().path
    assert f"seat_{campaign.key}" not in client.get(link).cookies
    assert client.post(link, follow=True).redirect_chain == [(old.viewer.base, 302)]


def test_a_seat_opens_nothing_once_its_character_is_a_foe(client, wren):
    phone = player(wren)
    edit(wren, role="npc")
    assert (phone.get().url, client.get(wren.seat.path).status_code) == ("/?unseated", 404)
    assert "Wren" not in phone.client.get("/").text


def test_players_make_characters_only_if_allowed_and_only_so_many(campaign):
    def make(name):
        client, path = Client(), f"{campaign.join_path}new/"
        return client.post(path, Filled(client.get(path).text).values | {"name": name, "role": "npc"})

    assert make("Early").status_code == 404
    edit(campaign, players_edit=True)
    assert make("Odo").url == f"/play/{campaign.key}/"
    assert (Seat.objects.get().character.name, Seat.objects.get().character.role) == ("Odo", "pc")
    for number in range(MAX_PARTY - 1):
        make_character(campaign, f"Extra {number}")
    assert f"already has {MAX_PARTY}" in make("Late").text
    assert campaign.characters.count() == MAX_PARTY


def test_the_setup_link_makes_one_gm_who_gets_the_demo_and_then_never_works_again(client, db):
    add_demo()
    link = f"/setup/{setup_code()}/"
    assert client.post(link, ACCOUNT | {"password1": "password", "password2": "password"}).status_code == 200
    assert not User.objects.exists()

    assert client.post(link, ACCOUNT, follow=True).redirect_chain == [("/admin/", 302)]
    assert set(Campaign.objects.values_list("owner__username", flat=True)) == {"maren"}
    # Not even if that GM gives up running the server.
    User.objects.update(is_superuser=False)
    assert Client().post(link, ACCOUNT | {"username": "second"}).status_code == 404
    assert User.objects.count() == 1


@pytest.mark.parametrize(
    ("host", "public", "origin"),
    [
        ("localhost:8000", "", "http://lan.test:8000"),
        ("table.test:8000", "", "http://table.test:8000"),
        ("localhost:8000", "https://table.example.org", "https://table.example.org"),
    ],
)
def test_a_link_names_an_address_that_phones_can_reach(rf, settings, host, public, origin):
    settings.LAN_ADDRESS, settings.PUBLIC_URL = "lan.test", public
    assert shareable(rf.get("/", headers={"Host": host}), "/join/x/") == f"{origin}/join/x/"
