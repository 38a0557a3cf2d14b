"""Importing again: what is kept, who is who, and what is remembered."""

import re

import pytest

from characters.library.models import LibraryCreature
from characters.library.saving import Destination, save
from characters.models import Fight, Seat
from combat.log.scene import scene_of
from tests.building import edit, make_campaign, make_character, track
from tests.web import people
from tests.web.admin_pages import filled

from .reading import read
from .test_pages import IMPORT, confirm, hidden, paste

ARCHER = "Name,AC,HP,Attack,To hit,Damage\nArcher,12,9,Bow,4,1d6+2"
PARTY = "Name,AC,HP\nAna,14,20\nBo,12,18"
WARDEN = """Marsh Warden
Medium humanoid, lawful neutral
Armor Class 15
Hit Points 26 (4d8 + 8)
{}
Actions
Sling. Ranged Weapon Attack: +5 to hit, {}one target. Hit: 6 (1d6 + 3) bludgeoning damage.
"""


def bring(campaign, text, **settings):
    reading = read(text)
    return save(reading.drafts, Destination.of(campaign), reading.format, **settings)


def warden(resistances="", distance="range 30/120 ft., "):
    return WARDEN.format(resistances and f"Damage Resistances {resistances}", distance)


def stats(campaign):
    return campaign.characters.get().weapons.get().stats


def set_stats(campaign, **values):
    edit(campaign.characters.get().weapons.get(), stats=stats(campaign) | values)


def roles(campaign):
    return list(campaign.characters.values_list("name", "role", "starts"))


@pytest.mark.parametrize("was_imported", [True, False])
def test_a_kind_and_range_set_by_hand_outlast_a_file_that_gives_neither(campaign, was_imported):
    if was_imported:
        bring(campaign, ARCHER)
    else:
        make_character(campaign, "Archer", "npc", {"Bow": {"damage": "1"}})
    set_stats(campaign, kind="ranged", range=80, long_range=320)
    for _ in range(2):
        bring(campaign, ARCHER.replace("4,1d6", "5,1d8"))
    assert stats(campaign) == {"kind": "ranged", "range": 80, "long_range": 320, "attack_bonus": "5", "damage": "1d8+2"}


def test_a_file_takes_back_what_it_gave_but_another_format_does_not(campaign):
    with_kind = "Name,AC,HP,Attack,To hit,Damage,Attack kind\nArcher,12,9,Bow,4,1d6+2,"
    bring(campaign, with_kind + "ranged")
    bring(campaign, with_kind + "melee")
    assert stats(campaign) == {"attack_bonus": "4", "damage": "1d6+2"}
    campaign.characters.all().delete()
    bring(campaign, warden())
    bring(campaign, "Name,AC,HP,Attack,To hit,Damage\nMarsh Warden,15,26,Sling,6,1d6+4")
    assert stats(campaign) == {"kind": "ranged", "range": 30, "long_range": 120, "attack_bonus": "6", "damage": "1d6+4"}


def test_a_printed_figure_replaces_the_gms_and_a_guess_does_not(campaign):
    bring(campaign, warden(distance=""))
    set_stats(campaign, range=45, attack_bonus="9")
    bring(campaign, warden(distance=""))
    assert (stats(campaign)["range"], stats(campaign)["attack_bonus"]) == (45, "5")
    bring(campaign, warden())
    assert stats(campaign)["range"] == 30
    set_stats(campaign, attack_bonus="9")
    bring(campaign, "Name,AC,HP,Attack,Damage\nMarsh Warden,15,26,Sling,1d6+3")
    assert stats(campaign)["attack_bonus"] == "9"


def test_a_known_weapons_usual_range_does_not_replace_the_gms(campaign):
    bring(campaign, ARCHER.replace("Bow", "Longbow"))
    assert stats(campaign)["range"] == 150
    set_stats(campaign, kind="ranged_spell", range=40, long_range=90)
    bring(campaign, ARCHER.replace("Bow", "Longbow"))
    assert [stats(campaign)[name] for name in ("kind", "range", "long_range")] == ["ranged_spell", 40, 90]


@pytest.mark.parametrize(
    ("name", "own"),
    [
        ("Rapier", {"kind": "ranged", "range": 30}),
        ("Rapier", {"traits": ["light"]}),
        ("Longbow", {"kind": "ranged_spell", "range": 150, "long_range": 200}),
        ("Longbow", {}),
    ],
)
@pytest.mark.parametrize("was_imported", [True, False])
def test_what_a_weapons_name_suggests_never_replaces_the_gms_own(campaign, name, own, was_imported):
    file, own = f"Name,Role,AC,HP,DEX,Attack,Damage\nAna,pc,14,20,16,{name},1d8", own | {"damage": "1d8"}
    if was_imported:
        bring(campaign, file)
        assert stats(campaign)["traits"]
        edit(campaign.characters.get().weapons.get(), stats=own)
    else:
        make_character(campaign, "Ana", weapons={name: own})
    for _ in range(2):
        bring(campaign, file)
        assert stats(campaign) == own


def test_importing_again_keeps_what_makes_a_weapon_an_ability(campaign):
    bring(campaign, ARCHER)
    set_stats(campaign, spends="Arrows", conditions=["prone"], text="It trips.")
    edit(campaign.characters.get(), sheet={"abilities": ["Bless"]})
    bring(campaign, ARCHER.replace("4,1d6", "5,1d8"))
    assert stats(campaign).items() >= {"spends": "Arrows", "conditions": ["prone"], "text": "It trips."}.items()
    assert campaign.characters.get().sheet["abilities"] == ["Bless"]


def test_a_long_range_that_no_longer_fits_gives_way_alone(campaign):
    bring(campaign, ARCHER)
    set_stats(campaign, kind="ranged", range=20, long_range=60, traits=["light"])
    bring(campaign, "Name,AC,HP,Attack,To hit,Damage,Range\nArcher,12,9,Bow,4,1d6+2,100")
    assert [stats(campaign).get(name) for name in ("range", "long_range", "traits")] == [100, None, ["light"]]


def test_a_printed_bonus_goes_when_the_file_leaves_the_weapon_to_the_rules(campaign):
    make_character(campaign, "Ana", weapons={"Axe": {"attack_bonus": "5", "damage": "1d8+3"}})
    bring(campaign, "Name,Role,AC,HP,STR,Attack,Damage\nAna,pc,14,20,16,Axe,1d8")
    assert stats(campaign) == {"damage": "1d8"}


@pytest.mark.parametrize(
    ("first", "by_hand", "second", "kept"),
    [
        ("", ["fire"], "", ["fire"]),
        ("cold", ["cold", "fire"], "cold", ["cold", "fire"]),
        ("cold", ["cold", "fire"], "acid", ["acid", "fire"]),
        ("cold", ["cold"], "", None),
    ],
)
def test_the_files_resistances_follow_the_file_and_the_gms_stay(campaign, first, by_hand, second, kept):
    bring(campaign, warden(first))
    foe = campaign.characters.get()
    edit(foe, sheet=foe.sheet | {"resistant": by_hand})
    for _ in range(2):
        bring(campaign, warden(second))
    assert campaign.characters.get().sheet.get("resistant") == kept


def test_resistances_stay_on_a_foe_that_was_never_imported(campaign):
    make_character(campaign, "Marsh Warden", "npc", resistant=["fire"])
    bring(campaign, warden())
    assert campaign.characters.get().sheet["resistant"] == ["fire"]


def test_the_preview_can_say_that_they_are_player_characters_and_that_is_remembered(gm, campaign):
    bring(campaign, PARTY, starts="reserve")
    Fight.objects.create(campaign=campaign, name="Oops").foes.create(character=campaign.characters.first())
    first = paste(gm, campaign, PARTY).text
    assert re.findall("These are [a-z ]+", first) == ["These are player characters"]
    preview = gm.post(IMPORT, {"step": "role", "role": "pc", "parcel": hidden(first, "parcel")}).text
    assert preview.count("already there as a foe") == 2
    assert "New foes begin" not in preview
    confirm(gm, preview)
    confirm(gm, paste(gm, campaign, PARTY.replace("20", "27")).text)
    assert roles(campaign) == [("Ana", "pc", "table"), ("Bo", "pc", "table")]
    assert track(campaign.characters.first()) == 27
    assert not Fight.objects.get().foes.exists()


def test_the_preview_rolls_a_weapon_as_its_new_role_would(gm, owner):
    first = paste(gm, make_campaign(owner, "daggerheart"), "Name,Difficulty,HP,Proficiency,Damage\nAna,9,6,2,d8 phy")
    preview = gm.post(IMPORT, {"step": "role", "role": "pc", "parcel": hidden(first.text, "parcel")}).text
    assert "2d8" not in first.text
    assert "2d8[physical]" in preview


def test_a_role_corrected_in_the_file_or_by_hand_makes_no_twin(campaign):
    bring(campaign, "Name,Role,AC,HP\nAna,npc,14,20\nBo,npc,12,18\nRat,pc,10,2")
    edit(campaign.characters.get(name="Bo"), role="pc")
    assert bring(campaign, "Name,Role,AC,HP\nAna,pc,14,20\nBo,npc,12,18\nRat,npc,10,2") == (0, 3, 0)
    assert [role for _, role, _ in roles(campaign)] == ["pc", "pc", "npc"]


def test_a_role_is_corrected_in_the_library_too(owner, campaign):
    library = Destination(campaign.rules, owner.pk)
    save(read(PARTY).drafts, library)
    save(read(PARTY).drafts, library, role="pc")
    assert list(LibraryCreature.objects.values_list("role", flat=True)) == ["pc", "pc"]


def test_a_monster_does_not_take_over_a_player_character_of_its_name(campaign):
    make_character(campaign, "Marsh Warden", max_hp=40)
    Seat.objects.create(character=make_character(campaign, "Archer", max_hp=40))
    bring(campaign, warden())
    bring(campaign, ARCHER, role="npc")
    assert [each.sheet for each in campaign.characters.filter(role="pc")] == [{"max_hp": 40}] * 2
    assert campaign.characters.filter(role="npc").count() == 2


@pytest.mark.parametrize(("cleared_away", "name"), [(False, "Archer 2"), (True, "Archer")])
def test_pasting_a_defeated_foe_at_the_table_puts_one_fresh_one_there(gm, campaign, cleared_away, name):
    bring(campaign, ARCHER)
    fallen, table = campaign.characters.get(), people.gm(campaign)
    table.do("adjust/", how="damage", amount=9, targets=[fallen.key])
    if cleared_away:
        table.do(f"show/?character={fallen.key}&how=leave")
    preview = paste(gm, campaign, ARCHER).text
    assert "a fresh one joins" in preview
    confirm(gm, preview, starts="reserve")
    assert campaign.characters.count() == 1
    confirm(gm, preview)
    confirm(gm, preview)
    fresh = campaign.characters.exclude(pk=fallen.pk).get()
    assert (fresh.name, track(fresh), fresh.weapons.get().name, track(fallen)) == (name, 9, "Bow", 0)
    assert scene_of(campaign.pk).is_seen(fresh.key)


def test_updating_a_foe_in_reserve_brings_nothing_to_the_table(campaign):
    bring(campaign, ARCHER, starts="reserve")
    bring(campaign, ARCHER, starts="table")
    assert roles(campaign) == [("Archer", "npc", "reserve")]


def test_a_column_mapping_is_remembered_for_its_gm_though_columns_move(gm, campaign, outsider):
    columns = filled(paste(gm, campaign, "Name,Panzer,Leben\nAal,12,9"))
    confirm(gm, gm.post(IMPORT, columns | {"column_2": "defense", "column_3": "max_hp"}).text)
    moved = "Leben,Name,Notiz,Panzer\n5,Ratte,klein,11"
    preview = paste(gm, campaign, moved).text
    assert "as you mapped them before" in preview
    remap = filled(gm.post(IMPORT, {"step": "remap", "table": hidden(preview, "table"), "column_1": "max_hp"}))
    assert remap["column_1"] == ["max_hp"]
    confirm(gm, preview)
    assert campaign.characters.get(name="Ratte").sheet == {"defense": 11, "max_hp": 5}
    assert "No column was recognised" in paste(gm, campaign, "Name,Panzer,Leben,A,B,C,D,E\nX,1,2,3,4,5,6,7").text
    gm.force_login(outsider)
    assert "No column was recognised" in paste(gm, make_campaign(outsider, "5e"), moved).text


def test_a_weapon_that_stood_in_for_a_multiattack_is_kept_beside_the_real_one(campaign):
    make_character(campaign, "Marsh Warden", "npc", {"Multiattack": {"damage": "2d6+6"}})
    bring(campaign, warden() + "Multiattack. The warden makes two sling attacks.")
    rows = dict(campaign.characters.get().weapons.values_list("name", "stats"))
    assert (rows["Multiattack (yours)"], "damage" in rows["Multiattack"]) == ({"damage": "2d6+6"}, False)


def test_importing_again_takes_back_its_old_notes_and_keeps_the_gms(campaign):
    shelf, reading = Destination(campaign.rules, campaign.owner_id), read(warden())
    save(reading.drafts, shelf, reading.format)
    mine = LibraryCreature.objects.filter(name="Marsh Warden")
    mine.update(notes="Left to the GM: Multiattack.\nGuards the ford.")
    save(reading.drafts, shelf, reading.format)
    assert mine.get().notes.splitlines() == ["Guards the ford.", *reading.drafts[0].notes]
