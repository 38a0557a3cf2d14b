"""A phone that says "That's me" gets a taken seat only when the GM approves."""

import html
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from copy import deepcopy

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from characters.models import Campaign, Claim
from characters.seating import CLAIM_LASTS, MAX_CLAIMS
from combat.forms.base import new_token
from combat.live.updates import GOODBYE, Ticket, updates
from tests.building import make_campaign, make_character

from .people import gm, player, screen


@pytest.fixture
def campaign(owner):
    return make_campaign(owner, "bg3")


@pytest.fixture
def wren(campaign):
    return make_character(campaign, "Wren")


@pytest.fixture
def old(wren):
    return player(wren)


def claiming(character, phone=None):
    phone = phone or Client()
    phone.page = phone.post(character.campaign.join_path, {"claim": character.key}, follow=True)
    return phone


def looks_again(phone, campaign):
    """Where the waiting page ends up when it is reloaded."""
    page = phone.get(f"{campaign.join_path}waiting/", follow=True)
    return page.redirect_chain[-1][0].removeprefix(campaign.join_path) if page.redirect_chain else "waiting"


def buttons(campaign, label):
    return [html.unescape(url) for url in re.findall(f'formaction="([^"]*)">{label}<', gm(campaign).get().text)]


def test_taken_characters_are_listed_after_the_free_ones(client, campaign, old):
    make_character(campaign, "Tam")
    make_character(campaign, "Ogre", "npc")
    page = client.get(campaign.join_path).text
    assert re.findall(r"<button[^>]*>(.*?)</button>", page) == ["Tam", "That's me"]
    assert ("Wren" in page, "Ogre" in page) == (True, False)


def test_the_seat_moves_when_the_gm_approves_and_not_before(campaign, wren, old):
    phone, table, ticket = claiming(wren), old.viewer.base, Ticket(old.viewer, 0)
    assert (looks_again(phone, campaign), phone.get(table).url, old.get().status_code) == ("waiting", "/?unseated", 200)
    assert wren.seat.secret not in f"{phone.page.text}{phone.cookies}"

    gm(campaign).do(*buttons(campaign, "Approve"))
    assert (looks_again(phone, campaign), buttons(campaign, "Approve")) == (table, [])
    assert (old.get().url, updates(campaign.pk, [ticket])[0]) == ("/?unseated", [GOODBYE])
    assert old.client.get(campaign.join_path).status_code == 200


def test_only_the_gms_stream_tells_of_it_with_the_number_on_the_phone(campaign, wren, old):
    tickets = [Ticket(each.viewer, 0) for each in (gm(campaign), old, screen(campaign))]
    updates(campaign.pk, tickets)
    phone, claim = claiming(wren), Claim.objects.get()
    told, *others = updates(campaign.pk, tickets)[0]
    assert (f"<b>{claim.number}</b> asks to play <b>Wren</b>" in told.decode(), others) == (True, [b"", b""])
    assert (f">{claim.number}<" in phone.page.text, claim.phone in told.decode()) == (True, False)


def test_a_declined_phone_is_told_and_the_old_one_plays_on(campaign, wren, old):
    phone = claiming(wren)
    gm(campaign).do(*buttons(campaign, "Decline"))
    assert (looks_again(phone, campaign), old.get().status_code) == ("?unapproved", 200)
    assert "has not moved that seat" in phone.get(f"{campaign.join_path}?unapproved").text


def test_approving_one_of_two_phones_turns_the_other_down(campaign, wren, old):
    first, second = claiming(wren), claiming(wren)
    for_first, for_second = buttons(campaign, "Approve")
    gm(campaign).do(for_second)
    assert gm(campaign).post(for_first) == "That phone is no longer waiting."
    assert [looks_again(each, campaign) for each in (first, second)] == ["?unapproved", old.viewer.base]


def test_a_double_tap_claims_once_and_approves_once(campaign, wren, old):
    phone = claiming(wren)
    (approve,), token = buttons(campaign, "Approve"), new_token()
    claiming(wren, phone)
    assert buttons(campaign, "Approve") == [approve]
    gm(campaign).do(approve, token=token)
    assert looks_again(phone, campaign) == old.viewer.base
    gm(campaign).do(approve, token=token)
    assert phone.get(old.viewer.base).status_code == 200


def test_a_phone_that_chooses_again_withdraws_its_claim(campaign, wren, old):
    tam, odo = make_character(campaign, "Tam"), make_character(campaign, "Odo")
    player(tam)
    phone = claiming(tam, claiming(wren))
    assert Claim.objects.get().seat.character == tam
    phone.post(campaign.join_path, {"character": odo.key})
    assert buttons(campaign, "Approve") == []


def test_only_a_taken_player_character_of_this_table_can_be_claimed(client, campaign, wren, owner):
    stranger = make_character(make_campaign(owner, "bg3"), "Stranger")
    player(stranger)
    for key in (wren.key, make_character(campaign, "Ogre", "npc").key, stranger.key, ""):
        assert client.post(campaign.join_path, {"claim": key}).url == campaign.join_path
    assert not Claim.objects.exists()


def test_a_claim_is_answered_only_at_its_own_table(campaign, wren, old, owner):
    phone, other = claiming(wren), gm(make_campaign(owner, "bg3"))
    assert other.post(f"claim/?claim={Claim.objects.get().key}&answer=approve") == "That phone is no longer waiting."
    assert looks_again(phone, campaign) == "waiting"


def test_only_so_many_phones_wait_and_a_new_join_link_sends_them_away(campaign, wren, old):
    phones = [claiming(wren) for _ in range(MAX_CLAIMS + 1)]
    assert ["Too many phones" in each.page.text for each in phones] == [False] * MAX_CLAIMS + [True]
    assert len(set(Claim.objects.values_list("number"))) == MAX_CLAIMS
    gm(campaign).do("invite/", do="join_code")
    assert buttons(Campaign.objects.get(), "Approve") == []


def test_a_claim_that_nobody_answers_lapses(campaign, wren, old):
    phone, master = claiming(wren), gm(campaign)
    Claim.objects.update(made_at=timezone.now() - CLAIM_LASTS)
    assert master.post(*buttons(campaign, "Approve")) == "That phone is no longer waiting."
    master.client.post(f"{master.viewer.base}here/")
    assert (looks_again(phone, campaign), buttons(campaign, "Approve")) == ("?unapproved", [])


@pytest.mark.parametrize("button", ["character", "claim"])
def test_taps_that_reach_the_server_at_the_same_moment_count_once(transactional_db, campaign, wren, button):
    if button == "claim":
        player(wren)
    first, together = Client(), threading.Barrier(4)
    first.get(campaign.join_path)

    def tap(_):
        phone = Client()
        phone.cookies = deepcopy(first.cookies)
        together.wait()
        with closing(connection):
            return phone.post(campaign.join_path, {button: wren.key}).url

    with ThreadPoolExecutor(together.parties) as threads:
        sent_to = set(threads.map(tap, range(together.parties)))
    expected = (f"{campaign.join_path}waiting/", 1) if button == "claim" else (f"/play/{campaign.key}/", 0)
    assert (*sent_to, Claim.objects.count()) == expected
