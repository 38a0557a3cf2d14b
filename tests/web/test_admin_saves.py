"""Saving in the admin: from a page left open, twice over, or in a way that would lose something."""

import html
import re
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection
from django.test import Client
from django.urls import reverse

from characters.models import Campaign, Character, Fight
from combat.log.scene import scene_of
from tests.building import edit

from .admin_pages import filled, folds, page, save
from .party import SWORD, Party

NEW_ROW = {"weapons-TOTAL_FORMS": 2, "weapons-1-name": "Sling", "weapons-1-damage": "1d4"}


@pytest.fixture
def party(owner):
    return Party(owner, "5e", players_edit=True)


@pytest.fixture
def admin(party):
    return party.gm.client


def fresh(row):
    return type(row).objects.get(pk=row.pk)


def test_a_page_left_open_saves_only_what_was_changed_on_it(party, admin):
    address = page("character", "change", party.ana.pk)
    form = filled(admin.get(address))
    edit(party.ana, name="Anna", sheet={"max_hp": 38, "defense": 14, "resistant": ["fire"], "feats": ["archery"]})
    edit(party.ana.weapons.get(), name="Blade", stats={**SWORD, "damage": "2d6", "proficient": False})
    party.ana.weapons.create(name="Bow", stats=SWORD)
    # By way of a mistake, which draws the page again.
    form = filled(save(admin, address, form, defense="high", **{"weapons-0-attack_bonus": "7"}))
    assert save(admin, address, form, defense=16).status_code == 302
    ana = fresh(party.ana)
    assert (ana.name, ana.sheet) == ("Anna", {"max_hp": 38, "defense": 16, "resistant": ["fire"], "feats": ["archery"]})
    assert list(ana.weapons.values_list("name", "stats")) == [
        ("Blade", {"attack_bonus": "7", "damage": "2d6", "proficient": False}),
        ("Bow", SWORD),
    ]


def test_a_players_open_page_keeps_the_gms_later_edit(party):
    phone, address = party.anas.client, f"{party.anas.viewer.base}edit/"
    form = filled(phone.get(address))
    edit(party.ana, sheet={"max_hp": 38, "defense": 14, "wisdom_save": 5})
    save(phone, address, form, defense=10)
    assert fresh(party.ana).sheet == {"max_hp": 38, "wisdom_save": 5}


def test_rare_fields_are_out_of_the_way_until_they_are_used(party, admin):
    own, address = f"{party.anas.viewer.base}edit/", page("character", "change", party.ana.pk)
    assert "wisdom_save" not in filled(party.anas.get(own))
    assert folds(admin.get(address))["Saves and skills"] == (False, "")
    assert folds(save(admin, address, wisdom_save="x"))["Saves and skills"] == (True, "")
    save(admin, address, wisdom_save=5)
    assert folds(admin.get(address))["Saves and skills"] == (False, "Printed Wisdom save: 5")
    save(party.anas.client, own, wisdom_save="")
    assert "wisdom_save" not in fresh(party.ana).sheet


@pytest.mark.parametrize(("typed", "weapons"), [({}, []), ({"weapons-0-damage": "3d6"}, [("Sword", "3d6")])])
def test_a_weapon_removed_meanwhile_comes_back_only_if_it_was_edited(party, admin, typed, weapons):
    address = page("character", "change", party.ana.pk)
    form = filled(admin.get(address))
    party.ana.weapons.all().delete()
    assert save(admin, address, form, name="Anna", **typed).status_code == 302
    assert [(each.name, each.stats["damage"]) for each in party.ana.weapons.all()] == weapons


def test_open_campaign_and_fight_pages_keep_later_changes_too(party, admin):
    fight = Fight.objects.create(campaign=party.campaign, name="Cellar")
    row = fight.foes.create(character=party.goblin, count=3)
    addresses = [page("campaign", "change", party.campaign.pk), page("fight", "change", fight.pk)]
    forms = [filled(admin.get(each)) for each in addresses]
    edit(party.campaign, show_defense=True, real_dice=False)
    edit(row, count=6, character=party.ogre)
    save(admin, addresses[0], forms[0], name="Reef")
    save(admin, addresses[1], forms[1], **{"foes-0-hidden": "on"})
    assert Campaign.objects.values_list("name", "show_defense", "real_dice").get() == ("Reef", True, False)
    assert (str(fresh(row)), fresh(row).hidden) == ("6 × Ogre", True)


def test_a_double_tap_saves_once_and_a_changed_form_is_a_new_one(party, admin):
    address = f"{page('character', 'add')}?campaign={party.campaign.pk}"
    form = filled(admin.get(address))
    assert save(admin, address, form, name="").status_code == 200
    first, second = (save(admin, address, form, name="Cy", _continue="1") for _ in range(2))
    assert first.url == second.url
    save(admin, address, form, name="Di")
    assert [each.name for each in party.campaign.characters.filter(role="pc")] == ["Ana", "Bo", "Cy", "Di"]


def test_a_double_tap_adds_one_inline_row(party, admin):
    address = page("character", "change", party.ana.pk)
    form = filled(admin.get(address))
    for _ in range(2):
        assert save(admin, address, form, **NEW_ROW).status_code == 302
    assert [each.name for each in party.ana.weapons.all()] == ["Sword", "Sling"]


@pytest.mark.django_db(transaction=True)
def test_taps_that_arrive_together_save_once(party, admin):
    address, together = page("campaign", "add"), Barrier(4)
    form = filled(admin.get(address))

    def tap(_):
        client = Client()
        client.cookies["sessionid"] = admin.cookies["sessionid"].value
        together.wait()
        try:
            return save(client, address, form, name="Reef", ruleset="psr").url
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(tap, range(4)))) == 1
    assert Campaign.objects.filter(name="Reef").count() == 1


def test_the_plus_on_a_fights_row_makes_one_foe_in_reserve(party, admin):
    shown = admin.get(page("fight", "add"), {"campaign": party.campaign.pk}).text
    address = html.unescape(re.search(r'id="add_id_foes-0-character"[^>]*href="([^"]*)"', shown)[1])
    form = filled(admin.get(address))
    first, second = (save(admin, address, form, name="Eel") for _ in range(2))
    assert first.text == second.text
    assert Character.objects.values_list("role", "starts").get(name="Eel") == ("npc", "reserve")


def test_a_foe_in_reserve_that_becomes_a_player_character_is_at_the_table(party, admin):
    convert = party.foe("Convert", starts="reserve")
    fight = Fight.objects.create(campaign=party.campaign, name="Cellar")
    fight.foes.create(character=convert)
    save(admin, page("character", "change", convert.pk), role="pc")
    assert "Convert" in [each.name for each in scene_of(party.campaign.pk).players]
    assert "Convert" in Client().get(party.campaign.join_path).text
    assert not fight.foes.exists()


@pytest.mark.parametrize("kept", ["is_active", "is_superuser"])
def test_the_only_superuser_cannot_step_down(client, owner, django_user_model, kept):
    edit(owner, is_superuser=True)
    client.force_login(owner)
    other = django_user_model.objects.create_user("other", is_staff=True, is_superuser=True, is_active=False)
    address, form = reverse("admin:auth_user_change", args=[owner.pk]), {"username": "owner", kept: "on"}
    assert "only active superuser" in client.post(address, form).text
    assert (fresh(owner).is_active, fresh(owner).is_superuser) == (True, True)
    edit(other, is_active=True)
    client.post(address, form)
    assert [fresh(owner).is_active, fresh(owner).is_superuser].count(True) == 1
