"""A campaign with two GMs: Olga, who owns it, and Sam."""

import re

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext

from characters.gms import changes
from characters.library.models import LibraryCreature, LibraryWeapon
from characters.models import Campaign
from combat.archive.importing import import_campaign
from combat.forms.base import new_token
from combat.live.updates import GOODBYE, Ticket, updates

from .admin_pages import filled, page, save
from .party import Party
from .people import co_gm, gm

LOGIN = "sam@example.org"


@pytest.fixture
def sam(db):
    return User.objects.create_user(LOGIN, is_staff=True)


@pytest.fixture
def table(party, sam):
    made = party()
    made.sams = co_gm(made.campaign, sam)
    made.place = made.campaign.gms.get(user=sam)
    return made


def owner_of(table):
    return Campaign.objects.get(pk=table.campaign.pk).owner


def button(person, name):
    """Its address, as this person's screen now has it."""
    return re.search(rf'formaction="([^"]*/{name}/[^"]*)"', person.get().text)[1]


# Cards


def test_cards_name_a_gm_only_while_there_are_several(party, sam):
    table = party()
    table.gm.do("dice/", dice="1d6")
    changes.invite(table.campaign, table.campaign.owner_id, "Olga")
    table.gm.do("dice/", dice="1d6")
    sams = co_gm(table.campaign, sam)
    for person in (table.gm, sams, table.anas):
        person.do("dice/", dice="1d6")
    changes.leave(table.campaign, sam.pk)
    table.gm.do("dice/", dice="1d6")
    assert [card.by for card in table.tv.cards] == ["", "", "Olga (GM)", "Sam (GM)", "", ""]


def test_each_correction_names_its_gm_and_the_card_keeps_its_own(table):
    assert table.sams.attack(table.ana, actor=table.goblin) == ""
    assert (table.gm.tap("Undo"), table.sams.tap("Redo"), table.gm.fix(**{"verdict-0": "critical"})) == ("", "", "")
    card = table.anas.cards[-1]
    assert (card.by, card.history[:2]) == ("Sam (GM)", ("Olga (GM) undid this", "Sam (GM) redid this"))
    assert card.history[2].startswith("Olga (GM) ")


def test_a_new_name_is_for_new_cards(table):
    table.sams.do("dice/", dice="1d6")
    rename = page("gm", "rename", table.campaign.pk)
    assert "goes by OLGA" in table.sams.client.post(rename, {"name": "OLGA"}, follow=True).text
    table.sams.client.post(rename, {"name": "<i>Sammy"})
    table.sams.do("dice/", dice="1d6")
    assert [card.by for card in table.tv.cards] == ["Sam (GM)", "<i>Sammy (GM)"]
    assert "&lt;i&gt;Sammy" in table.anas.get().text


def test_players_and_exports_get_the_name_and_no_login_or_invitation(table, owner):
    code = changes.invite(table.campaign, owner.pk, "Olga").code
    table.sams.do("dice/", dice="1d6")
    pages = [table.anas.get(path) for path in ("", "log/", "export.md", "export.csv")]
    for reply in (*pages, table.sams.get("export.json")):
        text = reply.getvalue().decode()
        assert ("Sam" in text, LOGIN in text, code in text) == (True, False, False)
    copy = import_campaign(text.encode(), owner)
    assert (copy.gms.count(), copy.invitations.count(), gm(copy).cards[-1].by) == (0, 0, "Sam (GM)")
    assert "Olga" not in text


def test_a_secret_roll_is_seen_by_both_gms_and_its_form_says_so(table):
    assert "Only the GMs" in table.sams.dialog("dice/").labels
    table.sams.do("dice/", dice="1d6", secrecy="gm")
    assert (len(table.gm.cards), table.anas.cards) == (1, [])


def test_two_gms_with_one_token_both_act_and_each_only_once(table):
    token = new_token()
    for person in (table.gm, table.sams) * 2:
        person.do("dice/", dice="1d6", token=token)
    assert [card.by for card in table.tv.cards] == ["Olga (GM)", "Sam (GM)"]


def test_a_second_gm_costs_no_query(party, sam):
    table = party()

    def queries(person):
        table.campaign.save()
        with CaptureQueriesContext(connection) as made:
            person.do("dice/", dice="1d6")
            person.get()
        return len(made)

    alone = queries(table.gm)
    assert queries(co_gm(table.campaign, sam)) == queries(table.gm) == alone


# Turns


@pytest.mark.parametrize(
    ("first", "second", "turn"),
    [
        (("gm", "next-turn"), ("sams", "next-turn"), "Goblin · round 1"),
        (("gm", "step-back"), ("sams", "step-back"), "Bo · round 1"),
        (("gm", "step-back"), ("sams", "next-turn"), "Bo · round 1"),
        (("gm", "next-turn"), ("sams", "step-back"), "Goblin · round 1"),
        (("anas", "end-turn"), ("gm", "next-turn"), "Goblin · round 1"),
        (("gm", "next-turn"), ("anas", "end-turn"), "Goblin · round 1"),
    ],
)
def test_two_taps_on_one_turn_move_it_once_and_nobody_is_told_off(table, first, second, turn):
    table.fight(table.bo, table.ana, table.goblin, table.ogre)
    table.gm.do("next-turn/")
    taps = [(getattr(table, who), button(getattr(table, who), name)) for who, name in (first, second)]
    assert [person.post(address) for person, address in taps] == ["", ""]
    assert table.tv.status.turn == turn


def test_a_players_late_tap_does_not_end_their_next_turn(table):
    table.fight(table.ana, table.bo, table.goblin, table.ogre)
    late = button(table.anas, "end-turn")
    for _ in range(4):
        table.gm.do(button(table.gm, "next-turn"))
    table.anas.do(late)
    assert table.tv.status.turn == "Ana · round 2"
    table.anas.do(button(table.anas, "end-turn"))
    assert table.tv.status.turn == "Bo · round 2"


def test_a_players_button_does_not_count_secret_rolls(party):
    names = []
    for table, secrets in ((party(), 0), (party(), 3)):
        for _ in range(secrets):
            table.gm.do("dice/", dice="1d6", secrecy="gm")
        table.fight(table.ana, table.bo, table.goblin, table.ogre)
        names.append(button(table.anas, "end-turn").partition("?")[2])
    assert names[0] == names[1] != "turn="


def test_a_tap_sent_again_after_its_button_was_renamed_counts_once(table):
    table.fight(table.ana, table.bo, table.goblin, table.ogre)
    token = new_token()
    for _ in range(2):
        table.gm.do(button(table.gm, "next-turn"), token=token)
    assert table.tv.status.turn == "Bo · round 1"


def test_two_gms_move_a_spotlight_once(party, sam):
    table = party("daggerheart")
    sams = co_gm(table.campaign, sam)
    table.gm.do("start-fight/")
    address = button(table.gm, "next-turn")
    assert (table.gm.post(address), sams.post(address), table.tv.status.turn) == ("", "", "Ana")


# Coming and going


@pytest.mark.parametrize("what", ["removed", "left", "new password", "inactive"])
def test_a_co_gms_stream_ends_and_the_owners_goes_on(table, sam, what):
    tickets = [Ticket(person.viewer, 0) for person in (table.sams, table.gm)]
    assert GOODBYE not in updates(table.campaign.pk, tickets)[0]
    if what == "removed":
        table.gm.client.post(page("gm", "remove", table.campaign.pk, table.place.pk))
    elif what == "left":
        table.sams.client.post(page("gm", "leave", table.campaign.pk))
    else:
        sam.set_password("another long one") if what == "new password" else setattr(sam, "is_active", False)
        sam.save()
    assert [event == GOODBYE for event in updates(table.campaign.pk, tickets)[0]] == [True, False]
    assert table.sams.get().status_code in (302, 404)


def test_opening_a_button_s_address_changes_nothing(table, owner):
    campaign, invitation = table.campaign.pk, changes.invite(table.campaign, owner.pk, "Olga")
    for action, *about in (("remove", table.place.pk), ("hand_over", table.place.pk), ("withdraw", invitation.pk)):
        assert table.gm.client.get(page("gm", action, campaign, *about), follow=True).status_code == 200
    for person, action in ((table.gm, "invite"), (table.sams, "leave"), (table.sams, "rename")):
        assert person.client.get(page("gm", action, campaign), {"name": "X"}, follow=True).status_code == 200
    assert [each.name for each in table.campaign.gms.all()] == ["Olga", "Sam"]
    assert (owner_of(table), changes.open_invitations().count()) == (owner, 1)


def test_handing_over_swaps_what_the_two_may_do_and_survives_a_second_tap(table, sam):
    campaign, tickets = table.campaign.pk, [Ticket(person.viewer, 0) for person in (table.sams, table.gm)]
    address = page("gm", "hand_over", campaign, table.place.pk)
    form = filled(table.gm.client.get(address))
    assert [save(table.gm.client, address, form).status_code for _ in range(2)] == [302, 302]
    assert (owner_of(table), GOODBYE in updates(campaign, tickets)[0]) == (sam, False)
    delete = page("campaign", "delete", campaign)
    assert [each.client.get(delete).status_code for each in (table.gm, table.sams)] == [403, 200]
    table.gm.client.post(page("gm", "leave", campaign))
    assert (table.gm.get().status_code, table.sams.get().status_code) == (404, 200)


def test_a_campaign_is_never_left_without_an_owner_who_can_manage_it(table, owner, sam):
    campaign, client = table.campaign, table.gm.client
    assert "Hand it over before" in client.post(page("gm", "leave", campaign.pk), follow=True).text
    client.post(page("gm", "remove", campaign.pk, campaign.gms.get(user=owner).pk))
    User.objects.filter(pk=sam.pk).update(is_active=False)
    assert "account is inactive" in client.post(page("gm", "hand_over", campaign.pk, table.place.pk), follow=True).text
    assert (owner_of(table), campaign.gms.count()) == (owner, 2)


def test_a_deleted_campaign_is_gone_for_its_co_gm_too(owner, sam):
    table = Party(owner)
    sams = co_gm(table.campaign, sam)
    table.gm.client.post(page("campaign", "delete", table.campaign.pk), {"post": "yes"})
    assert sams.get().status_code == 404
    assert "Goblin" not in sams.client.get(page("character", "changelist")).text


# Preparing


def test_a_co_gm_edits_the_campaign_and_does_not_become_its_owner(table, owner):
    client, campaign = table.sams.client, table.campaign
    assert campaign.get_absolute_url() in client.get("/admin/").text
    save(client, page("campaign", "change", campaign.pk), name="Renamed")
    save(client, page("character", "change", table.goblin.pk), name="Hobgoblin")
    save(client, f"{page('fight', 'add')}?campaign={campaign.pk}", name="Ambush")
    assert (table.tv.status.title, owner_of(table), campaign.fights.get().name) == ("Renamed", owner, "Ambush")
    assert "Hobgoblin" in table.tv.roster


def test_a_co_gm_adds_from_their_own_library(table, sam):
    troll = LibraryCreature.objects.create(owner=sam, ruleset="bg3", name="Troll", role="npc")
    chosen = {"place": f"table:{table.campaign.pk}", f"count_{troll.pk}": 1}
    table.sams.client.post(f"{page('librarycreature', 'pick')}?ids={troll.pk}", chosen)
    assert "Troll" in table.gm.roster
    assert "Troll" not in table.gm.client.get(page("librarycreature", "changelist"), {"q": "roll"}).text


def test_a_co_gms_import_reaches_the_campaign_and_only_their_own_library(table, owner, sam):
    theirs = LibraryWeapon.objects.create(owner=owner, ruleset="bg3", name="Pike", stats={"damage": "1d4"})
    client, address = table.sams.client, "/admin/characters/librarycreature/import/"
    for text in ("Name,AC,HP\nSpy,12,5", "weapon,damage\nPike,1d10"):
        preview = client.post(address, {"place": f"campaign:{table.campaign.pk}", "text": text})
        assert "Already there" not in preview.text
        confirmed = {"step": "confirm", "parcel": filled(preview)["parcel"][0], "starts": "table"}
        assert "1 added" in client.post(address, confirmed, follow=True).text
    theirs.refresh_from_db()
    assert ("Spy" in table.gm.roster, theirs.stats) == (True, {"damage": "1d4"})
    assert LibraryWeapon.objects.filter(owner=sam, name="Pike").exists()
