import html
import re

import pytest
from django.db import DatabaseError
from django.urls import reverse

from characters.library import saving
from characters.library.models import LibraryCreature, LibraryWeapon
from characters.library.saving import Destination, save
from characters.models import Character, Fight, Weapon
from combat.rules.registry import rulesets
from combat.rules.samples import samples
from tests.building import make_campaign, make_character, track
from tests.web.admin_pages import filled, page

from .reading import read, text_of

CREATURES = reverse("admin:characters_librarycreature_changelist")
WEAPONS = reverse("admin:characters_libraryweapon_changelist")
FOES = text_of("foes.csv")


@pytest.fixture
def rat(owner):
    save(read(FOES).drafts, Destination(rulesets()["5e"], owner.pk))
    return LibraryCreature.objects.get(name="Bog Rat")


def pick(client, entry, **answers):
    shelf = CREATURES if isinstance(entry, LibraryCreature) else WEAPONS
    return client.post(f"{shelf}pick/?ids={entry.pk}", {f"count_{entry.pk}": answers.pop("count", 1), **answers})


def test_a_new_library_has_every_built_in_entry_and_a_deleted_one_stays_deleted(gm):
    gm.get(CREATURES)
    for key, ruleset in rulesets().items():
        assert LibraryCreature.objects.filter(ruleset=key).count() == len(samples(ruleset).foes) > 0
        assert LibraryWeapon.objects.filter(ruleset=key).count() == len(samples(ruleset).weapons) > 0
    LibraryWeapon.objects.all().delete()
    assert gm.get(WEAPONS).context["cl"].result_count == 0


@pytest.mark.parametrize(("words", "found"), [("bog rat", ["Bog Rat"]), ('"CR 1/2"', ["Reed Imp"]), ("élan", [])])
def test_the_library_is_searched_by_name_and_challenge(gm, rat, words, found):
    assert [each.name for each in gm.get(CREATURES, {"q": words, "ruleset": "5e"}).context["cl"].result_list] == found


def test_copies_at_the_table_are_numbered_on_and_each_has_its_own_attacks(gm, campaign, rat):
    pick(gm, rat, place=f"table:{campaign.pk}", count=2)
    pick(gm, rat, place=f"table:{campaign.pk}", hidden="on")
    assert list(campaign.characters.values_list("name", "group", "starts", "weapons__name")) == [
        ("Bog Rat 1", "Bog Rat", "table", "Bite"),
        ("Bog Rat 2", "Bog Rat", "table", "Bite"),
        ("Bog Rat 3", "Bog Rat", "hidden", "Bite"),
    ]
    assert track(campaign.characters.first()) == 7


def test_a_prepared_fight_lists_one_foe_in_reserve_however_often_it_is_added(gm, campaign, rat):
    fight = Fight.objects.create(campaign=campaign, name="Cellar")
    for _ in range(2):
        pick(gm, rat, place=f"fight:{fight.pk}", count=3)
    assert list(fight.foes.values_list("character__name", "character__starts", "count")) == [("Bog Rat", "reserve", 6)]
    assert campaign.characters.count() == 1


def test_a_weapon_is_given_once_and_only_within_its_ruleset(gm, owner, campaign):
    gm.get(WEAPONS)
    weapon = LibraryWeapon.objects.filter(ruleset="5e").first()
    wren, stranger = make_character(campaign, "Wren"), make_character(make_campaign(owner, "chase"), "Kael")
    for character in (wren, wren, stranger):
        pick(gm, weapon, character=character.pk)
    assert list(Weapon.objects.values_list("character", "stats")) == [(wren.pk, weapon.stats)]


def test_the_action_leads_to_the_page_that_adds_those_selected(gm, campaign, rat):
    shown = gm.post(CREATURES, {"action": "pick", "_selected_action": [rat.pk]}, follow=True)
    assert b"How many: Bog Rat" in shown.content


@pytest.mark.parametrize("key", rulesets())
def test_entries_are_made_and_edited_in_the_rulesets_own_fields(gm, key):
    attack = {"attacks-TOTAL_FORMS": 1, "attacks-INITIAL_FORMS": 0, "attacks-0-name": "Horn", "attacks-0-damage": "1d6"}
    shown = gm.get(f"{CREATURES}add/?ruleset={key}")
    assert f'action="?ruleset={key}"' in shown.text
    gm.post(f"{CREATURES}add/?ruleset={key}", {"name": "Ox", "role": "npc", "max_hp": 21, **attack})
    gm.post(f"{WEAPONS}add/?ruleset={key}", {"name": "Pike", "damage": "1d10"})
    ox, pike = LibraryCreature.objects.get(), LibraryWeapon.objects.get()
    assert (ox.ruleset, ox.sheet["max_hp"], ox.attacks.get().stats["damage"]) == (key, 21, "1d6")
    assert 'name="max_hp" value="21"' in gm.get(f"{CREATURES}{ox.pk}/change/").text
    assert 'name="damage" value="1d10"' in gm.get(f"{WEAPONS}{pike.pk}/change/").text


def test_another_gm_sees_and_uses_nothing_of_this_one(client, outsider, campaign, rat):
    client.force_login(outsider)
    theirs = make_campaign(outsider, "5e", "Elsewhere")
    assert "Bog Rat" not in client.get(CREATURES, {"q": "rat"}).text
    assert client.get(f"{CREATURES}{rat.pk}/change/").status_code == 302
    assert pick(client, rat, place=f"table:{theirs.pk}").status_code == 404
    own = LibraryCreature.objects.filter(owner=outsider, ruleset="5e").first()
    assert campaign.name not in pick(client, own, place=f"table:{campaign.pk}").text
    assert not Character.objects.exists()


def test_an_update_reaches_numbered_copies_and_keeps_what_the_file_does_not_speak_of(campaign):
    own = {"Bite": {"damage": "1"}, "Stick": {"damage": "1d4"}}
    copy = make_character(campaign, "Bog Rat 1", "npc", own, group="Bog Rat", max_hp=2, supplies=["Cheese 3"])
    keys = list(copy.weapons.values_list("key", flat=True))
    assert save(read(FOES).drafts, Destination.of(campaign)) == (2, 1, 0)
    copy.refresh_from_db()
    assert (copy.name, copy.sheet["max_hp"], copy.sheet["supplies"]) == ("Bog Rat 1", 7, ["Cheese 3"])
    assert [(each.key, each.stats["damage"]) for each in copy.weapons.all()] == [
        (keys[0], "1d4+2[piercing]"),
        (keys[1], "1d4"),
    ]


def test_a_failure_part_way_saves_nothing(campaign, monkeypatch):
    def full_disk(*arguments):
        raise DatabaseError

    monkeypatch.setattr(saving, "_attack", full_disk)
    with pytest.raises(DatabaseError):
        save(read(FOES).drafts, Destination.of(campaign))
    assert not Character.objects.exists()


def test_a_bestiary_waits_in_reserve_and_takes_few_queries(campaign, django_assert_max_num_queries):
    drafts = read("Name,AC,HP,To hit,Damage\n" + "".join(f"Eel {n},12,9,3,1d6\n" for n in range(100))).drafts
    with django_assert_max_num_queries(20):
        save(drafts, Destination.of(campaign))
    assert set(campaign.characters.values_list("starts", flat=True)) == {"reserve"}


def add_page(client, address):
    """The page behind Bog Rat's Add, in the library at this address."""
    return html.unescape(re.search(r'href="([^"]*)" aria-label="Add Bog Rat"', client.get(address).text)[1])


def library_link(client, address):
    return html.unescape(re.search(f'href="({CREATURES}\\?[^"]*)"', client.get(address).text)[1])


def test_add_offers_the_campaign_or_fight_that_the_gm_came_from_and_otherwise_asks(gm, owner, campaign, rat):
    later = make_campaign(owner, "5e", "Zenith")
    fight = Fight.objects.create(campaign=later, name="Cellar")
    for origin, place in [
        (later.get_absolute_url(), f"table:{later.pk}"),
        (page("campaign", "change", later.pk), f"table:{later.pk}"),
        (page("fight", "change", fight.pk), f"fight:{fight.pk}"),
    ]:
        address = add_page(gm, library_link(gm, origin) + "&q=bog")
        form = filled(gm.get(address))
        assert form["place"] == [place]
        assert filled(gm.get(add_page(gm, gm.post(address, form).url)))["place"] == [place]
    assert filled(gm.get(add_page(gm, CREATURES)))["place"] == [""]
    assert not campaign.characters.exists()


@pytest.mark.parametrize(
    ("answer", "name", "hit_points"), [({}, "Bog Rat B", 7), ({"namesakes": "own"}, "Bog Rat", 90)]
)
def test_a_different_foe_of_the_same_name_is_used_only_if_the_gm_says_so(gm, campaign, rat, answer, name, hit_points):
    make_character(campaign, "Bog Rat", "npc", max_hp=90)
    fight = Fight.objects.create(campaign=campaign, name="Cellar")
    assert "The Sunken Road has a different Bog Rat." in gm.get(add_page(gm, CREATURES)).text
    for _ in range(2):
        reply = pick(gm, rat, place=f"fight:{fight.pk}", **answer)
    listed = fight.foes.get()
    assert (listed.character.name, listed.character.sheet["max_hp"], listed.count) == (name, hit_points, 2)
    assert f"“Cellar”: {name}." in gm.get(reply.url).text


def test_a_player_character_joins_the_party_once_and_never_a_prepared_fight(gm, owner, campaign, rat):
    wren = LibraryCreature.objects.create(owner=owner, ruleset="5e", name="Wren", role="pc")
    fight = Fight.objects.create(campaign=campaign, name="Cellar")
    assert "Cellar" not in gm.get(f"{CREATURES}pick/?ids={wren.pk}").text
    both = gm.post(f"{CREATURES}pick/?ids={wren.pk},{rat.pk}", {"place": f"fight:{fight.pk}", f"count_{rat.pk}": 1})
    assert "Add these to the party by themselves: Wren." in both.text
    assert not campaign.characters.exists()
    for _ in range(2):
        pick(gm, wren, place=f"table:{campaign.pk}")
    assert list(campaign.characters.values_list("name", "role", "starts")) == [("Wren", "pc", "table")]


def test_a_double_tap_on_add_adds_once(gm, campaign, rat):
    address = add_page(gm, CREATURES)
    form = filled(gm.get(address))
    assert gm.post(address, form).url == gm.post(address, form).url
    assert campaign.characters.count() == 1
    gm.post(address, filled(gm.get(address)))
    assert campaign.characters.count() == 2
