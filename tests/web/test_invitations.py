"""The link that makes a co-GM."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from characters import limits
from characters.gms import changes
from characters.gms.models import Invitation
from tests.building import make_campaign

from .admin_pages import page
from .people import gm

PASSWORD = "a long password"
NEW = {"name": "Sam", "username": "sam@example.org", "password1": PASSWORD, "password2": PASSWORD}


@pytest.fixture(autouse=True)
def nothing_counted(monkeypatch):
    for limit in (limits.GUESSES, limits.SIGN_INS):
        monkeypatch.setattr(limit, "_paid_off", limits.Recent())


@pytest.fixture
def campaign(owner):
    return make_campaign(owner, "bg3")


@pytest.fixture
def invitation(campaign):
    return changes.invite(campaign, campaign.owner_id, "Olga")


def names(campaign):
    return [each.name for each in campaign.gms.all()]


def is_open(invitation):
    return Client().get(invitation.path).status_code == 200


def test_the_owner_gets_one_link_however_often_the_form_is_sent(campaign):
    client = gm(campaign).client
    for _ in range(2):
        shown = client.post(page("gm", "invite", campaign.pk), {"name": "Olga", "once": "abc"}, follow=True)
    assert Invitation.objects.get().path in shown.text


@pytest.mark.parametrize(("name", "said"), [(" ", "This field is required"), ("x" * 61, "at most 60")])
def test_the_owner_must_give_a_name_for_their_cards(campaign, name, said):
    assert said in gm(campaign).client.post(page("gm", "invite", campaign.pk), {"name": name}, follow=True).text
    assert not Invitation.objects.exists()


def test_looking_at_the_link_spends_nothing_and_tells_no_username(client, campaign, invitation):
    client.head(invitation.path)
    shown = client.get(invitation.path, NEW)
    assert ("Olga invites you" in shown.text, "owner" in shown.text) == (True, False)
    assert (is_open(invitation), User.objects.count()) == (True, 1)


def test_the_link_makes_an_ordinary_account_once(client, campaign, invitation):
    taken = client.post(invitation.path, NEW | {"is_superuser": "on"}, follow=True)
    assert (taken.status_code, taken.redirect_chain) == (200, [(campaign.get_absolute_url(), 302)])
    sam = User.objects.get(username=NEW["username"])
    assert (sam.is_staff, sam.is_superuser, sam.check_password(PASSWORD)) == (True, False, True)
    assert client.post(invitation.path, NEW).url == campaign.get_absolute_url()
    assert Client().post(invitation.path, NEW | {"username": "tom", "name": "Tom"}).status_code == 404
    assert (names(campaign), User.objects.count()) == (["Olga", "Sam"], 2)


def test_an_existing_account_signs_in_and_comes_back_to_it(client, campaign, invitation):
    sam = User.objects.create_user("sam", password=PASSWORD, is_staff=True)
    sign_in = f"{reverse('admin:login')}?next={invitation.path}"
    assert sign_in in client.get(invitation.path).text
    back = client.post(sign_in, {"username": "sam", "password": PASSWORD}, follow=True)
    assert ("signed in as <b>sam</b>" in back.text, names(campaign)) == (True, ["Olga"])
    assert client.post(invitation.path, {"name": "Sam"}).url == campaign.get_absolute_url()
    assert campaign.gms.last().user == sam


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ({"password1": "short", "password2": "short"}, "too short"),
        ({"password1": "password", "password2": "password"}, "too common"),
        ({"password2": "another password"}, "match"),
        ({"username": "OWNER"}, "already exists"),
        ({"name": "olga"}, "Another GM of this campaign goes by olga"),
        ({"name": ""}, "required"),
    ],
)
def test_a_mistake_is_named_and_costs_neither_the_link_nor_an_account(client, invitation, typed, said):
    assert said in client.post(invitation.path, NEW | typed).text
    assert (is_open(invitation), User.objects.count()) == (True, 1)


def test_the_owner_does_not_spend_their_own_link(campaign, invitation):
    assert "You already run" in gm(campaign).client.post(invitation.path, {"name": "Twin"}).text
    assert (is_open(invitation), names(campaign)) == (True, ["Olga"])


@pytest.mark.parametrize("why", ["expired", "withdrawn", "handed over", "owner inactive", "campaign deleted"])
def test_a_link_lapses(client, campaign, invitation, why):
    owners = gm(campaign).client
    if why == "expired":
        assert timedelta(days=6) < invitation.expires_at - timezone.now() <= timedelta(days=7)
        Invitation.objects.update(expires_at=timezone.now())
    elif why == "withdrawn":
        owners.post(page("gm", "withdraw", campaign.pk, invitation.pk))
    elif why == "handed over":
        changes.accept(changes.invite(campaign, campaign.owner_id, "Olga"), User(username="heir"), "Heir")
        owners.post(page("gm", "hand_over", campaign.pk, campaign.gms.last().pk))
    elif why == "owner inactive":
        User.objects.update(is_active=False)
    else:
        owners.post(page("campaign", "delete", campaign.pk), {"post": "yes"})
    for reply in (client.get(invitation.path), client.post(invitation.path, NEW)):
        assert (reply.status_code, "Ask the campaign" in reply.text, campaign.name in reply.text) == (404, True, False)
    assert not User.objects.filter(username=NEW["username"]).exists()


def test_a_removed_gm_cannot_come_back_by_their_link(client, campaign, invitation):
    client.post(invitation.path, NEW)
    changes.remove(campaign, campaign.owner_id, campaign.gms.last().pk)
    assert (client.post(invitation.path, {"name": "Sam"}).status_code, names(campaign)) == (404, ["Olga"])


def test_withdrawing_too_late_says_who_got_in(client, campaign, invitation):
    client.post(invitation.path, NEW)
    shown = gm(campaign).client.post(page("gm", "withdraw", campaign.pk, invitation.pk), follow=True)
    assert "Sam has already taken that invitation" in shown.text


def test_of_two_who_both_found_the_link_open_the_second_gets_no_account(campaign, invitation):
    seen_by_tom = Invitation.objects.get()
    changes.accept(invitation, User(username="sam"), "Sam")
    with pytest.raises(changes.Spent):
        changes.accept(seen_by_tom, User(username="tom"), "Tom")
    assert (names(campaign), User.objects.count()) == (["Olga", "Sam"], 2)


def test_invitations_are_limited(campaign):
    client = gm(campaign).client
    for _ in range(changes.MOST_GMS):
        client.post(page("gm", "invite", campaign.pk), {"name": "Olga"})
    assert "can have 10 GMs" in client.get(page("campaign", "change", campaign.pk)).text
    assert Invitation.objects.count() == changes.MOST_GMS - 1


def test_wrong_links_count_as_guesses(client, invitation, monkeypatch):
    monkeypatch.setattr(limits.GUESSES, "burst", 2)
    monkeypatch.setattr(limits.GUESSES, "per_second", 1e-6)
    paths = [*(reverse("invitation", args=[code]) for code in "abc"), invitation.path]
    assert [client.get(path).status_code for path in paths] == [404, 404, 429, 429]
