"""Players' own sheets, and the GM's say over who sits where."""

import pytest
from django.test import Client

from characters.models import Campaign, Seat
from combat import play
from combat.live.updates import GOODBYE, Ticket, updates
from combat.play.seats import AnswerClaim, ChangeLink, FreeAllSeats, FreeSeat, MoveSeat
from combat.play.sheets import MAX_WEAPONS, EditSheet, RemoveWeapon, SaveWeapon
from combat.rules.errors import Refused

from ..building import edit, make_campaign, make_character
from .party import Party
from .people import Filled, player


@pytest.fixture
def t(owner, dice):
    return Party(owner)


def save(phone, path, **changes):
    return phone.client.post(phone.viewer.base + path, Filled(phone.get(path).text).values | changes)


def test_a_player_sees_their_own_sheet_and_no_other(t):
    assert "Sword" in t.anas.get("sheet/").text
    assert "no longer at the table" in t.anas.get("sheet/", character=t.goblin.key).text


def test_a_player_edits_their_sheet_and_weapons_only_if_the_gm_allows(t, dice):
    assert t.anas.get("edit/").status_code == t.anas.get("edit/weapon/").status_code == 403
    edit(t.campaign, players_edit=True)
    assert save(t.anas, "edit/", max_hp=31, role="npc").status_code == 302
    assert "Give the damage" in save(t.anas, "edit/weapon/", name="Axe").text
    assert save(t.anas, "edit/weapon/", name="Axe", damage="1d12[slashing]").status_code == 302
    assert (t.anas.attack(t.ogre, "Axe"), t.gm.roster["Ana"].hp.most, t.gm.roster["Ana"].role) == ("", 31, "pc")
    assert t.anas.get(f"edit/weapon/{t.bo.weapons.get().key}/").status_code == 404


@pytest.mark.parametrize("verb", ["move", "remove"])
def test_a_phone_that_loses_its_seat_is_locked_out_and_its_stream_ends(t, verb):
    ticket = Ticket(t.anas.viewer, 0)
    t.gm.do("invite/", do=f"{verb} {t.ana.key}")
    assert (updates(t.campaign.pk, [ticket])[0], t.anas.get().status_code) == ([GOODBYE], 302)


def test_a_moved_seat_is_taken_by_its_new_link(t):
    base = t.anas.viewer.base
    t.gm.do("invite/", do=f"move {t.ana.key}")
    phone = Client()
    phone.post(Seat.objects.get().path)
    assert phone.get(base).status_code == 200


def test_new_codes_end_the_old_links_and_keep_the_seats(t):
    phone, ticket = t.anas, Ticket(t.tv.viewer, 0)
    t.gm.do("invite/", do="join_code")
    t.gm.do("invite/", do="tv_code")
    assert (Client().get(t.campaign.join_path).status_code, t.tv.get().status_code) == (404, 404)
    assert (updates(t.campaign.pk, [ticket])[0], phone.get().status_code) == ([GOODBYE], 200)


def twice(person, path, **changes):
    """Opens a page and posts its form two times, as a double tap does without JavaScript."""
    values = Filled(person.get(path).text).values | changes
    return [person.client.post(person.viewer.base + path, values) for _ in range(2)]


def test_a_double_tap_saves_one_weapon_and_removes_it_without_an_error(t):
    edit(t.campaign, players_edit=True)
    saved = twice(t.anas, "edit/weapon/", name="Axe", damage="1d12[slashing]")
    axe = t.ana.weapons.get(name="Axe")
    removed = twice(t.anas, f"edit/weapon/{axe.key}/", delete="1")
    assert [each.url for each in saved + removed] == [f"{t.anas.viewer.base}edit/"] * 4
    assert not t.ana.weapons.filter(name="Axe").exists()
    assert t.gm.cards == []


def test_the_same_page_saves_another_weapon_and_a_post_needs_no_token(t):
    edit(t.campaign, players_edit=True)
    values, before = Filled(t.anas.get("edit/weapon/").text).values | {"damage": "1d4"}, t.ana.weapons.count()
    bare = {name: value for name, value in values.items() if name != "token"}
    for posted in (values | {"name": "Axe"}, values | {"name": "Pick"}, *[bare | {"name": "Dart"}] * 2):
        t.anas.client.post(f"{t.anas.viewer.base}edit/weapon/", posted)
    assert [each.name for each in t.ana.weapons.all()][before:] == ["Axe", "Pick", "Dart", "Dart"]


def test_the_last_weapon_that_fits_is_saved_by_a_double_tap_and_one_more_is_refused(t):
    edit(t.campaign, players_edit=True)
    for number in range(MAX_WEAPONS - 1 - t.ana.weapons.count()):
        t.ana.weapons.create(name=f"Dart {number}", stats={"damage": "1d4"})
    assert [each.status_code for each in twice(t.anas, "edit/weapon/", name="Axe", damage="1d12")] == [302, 302]
    assert f"The limit is {MAX_WEAPONS} weapons" in save(t.anas, "edit/weapon/", name="Pick", damage="1d8").text
    assert t.ana.weapons.count() == MAX_WEAPONS


def test_opening_a_weapon_saves_the_sheet_first_or_says_what_is_wrong_with_it(t):
    edit(t.campaign, players_edit=True)
    pages, sword = f"{t.anas.viewer.base}edit/weapon/", t.ana.weapons.first().key
    assert (save(t.anas, "edit/", max_hp=31, then="new").url, t.gm.roster["Ana"].hp.most) == (pages, 31)
    assert save(t.anas, "edit/", then=sword).url == f"{pages}{sword}/"
    refused = save(t.anas, "edit/", name="Anna", max_hp="many", then="new")
    assert (Filled(refused.text).values["name"], list(t.gm.roster).count("Ana")) == (["Anna"], 1)


def test_the_commands_refuse_a_player_what_is_not_theirs(t):
    edit(t.campaign, players_edit=True)
    rules, ana, bo, bos_weapon = t.campaign.rules, t.ana.key, t.bo.key, t.bo.weapons.get().key
    stats = rules.weapon.read({"damage": "1d4"})
    refusals = {
        "Only the GM": [MoveSeat(ana), FreeSeat(ana), FreeAllSeats(), AnswerClaim("", True), ChangeLink("tv_code")],
        "not yours": [EditSheet(bo, "Bob", rules.sheet()), SaveWeapon(bo, "Axe", stats), RemoveWeapon(bo, bos_weapon)],
        "been removed": [SaveWeapon(ana, "Axe", stats, bos_weapon), RemoveWeapon(ana, bos_weapon)],
    }
    for reason, commands in refusals.items():
        for command in commands:
            with pytest.raises(Refused, match=reason):
                play.run(t.anas.viewer, command)
    edit(t.campaign, players_edit=False)
    with pytest.raises(Refused, match="not yours"):
        play.run(t.anas.viewer, SaveWeapon(ana, "Axe", stats))


def test_a_double_tap_on_new_phone_gives_one_link_and_no_other_seats_buttons(t):
    other = t.bos
    assert t.anas.get().status_code == 200
    pages = twice(t.gm, "invite/", do=f"move {t.ana.key}")
    link = Seat.objects.get(character=t.ana).path
    assert [(link in page.text, 'name="do"' in page.text) for page in pages] == [(True, False)] * 2
    assert other.get().status_code == 200


def test_a_double_tap_changes_the_join_link_once(t):
    pages = twice(t.gm, "invite/", do="join_code")
    link = Campaign.objects.get().join_path
    assert (link != t.campaign.join_path, [link in page.text for page in pages]) == (True, [True, True])


def test_freeing_all_seats_locks_every_phone_out_and_its_repeat_frees_nobody_who_has_joined_since(t, owner):
    phones, elsewhere = (t.anas, t.bos), player(make_character(make_campaign(owner, "bg3"), "Odo"))
    form = t.gm.dialog("invite/")
    t.gm.submit(form, do="free_all")
    assert [phone.get().status_code for phone in (*phones, elsewhere)] == [302, 302, 200]
    back = player(t.ana)
    t.gm.submit(form, do="free_all")
    assert back.get().status_code == 200


def test_moving_a_seat_that_has_just_been_freed_says_so(t):
    assert t.anas.get().status_code == 200
    t.gm.do("invite/", do=f"remove {t.ana.key}")
    assert t.gm.post("invite/", do=f"move {t.ana.key}") == "Nobody has that seat now."


def test_a_hurt_player_can_raise_their_maximum_hp_with_a_double_tap(t):
    edit(t.campaign, players_edit=True)
    assert t.gm.submit(f"adjust/?character={t.ana.key}", amount="3") == ""
    assert [each.url for each in twice(t.anas, "edit/", max_hp=77)] == [t.anas.viewer.base] * 2
    assert t.gm.roster["Ana"].hp.most == 77


def test_the_page_after_a_save_shows_the_forms_warnings(t):
    edit(t.campaign, players_edit=True)
    for path, changes in (("edit/", {"resistant": "sonic"}), ("edit/weapon/", {"name": "Axe", "damage": "1d12 sonic"})):
        assert "“sonic” is not a damage type" in t.anas.get(save(t.anas, path, **changes).url).text
