"""What a spreadsheet's cells settle where its headings do not: roles, figures to hit, and lists of weapons."""

import pytest

from characters.importers import Unmapped

from .reading import attacks, noted, one, read


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("Attack,Weapon,Damage", "+9,Rapier,1d8+4"),
        ("Weapon,Attack,Damage", "Rapier,9,1d8+4"),
        ("Weapon,Bonus,Damage", "Rapier,+9,1d8+4"),
        ("Weapon,Swing,Damage", "Rapier,+9,1d8+4"),
        ("Weapon,Attacks,Damage", "Rapier,+9,1d8+4"),
        ("Init,Weapon,Damage,Roll", "+2,Rapier,1d8+4,+9"),
        ("Weapon,To Hit,Attack", "Rapier,+9,1d8+4"),
    ],
)
def test_signed_numbers_beside_a_weapon_are_its_figure_to_hit(headings, cells):
    assert attacks(one(f"Name,AC,HP,{headings}\nWren,15,33,{cells}")) == {"Rapier": (9, "1d8+4")}


def test_each_weapon_has_its_own_figure_to_hit():
    wren = one("Name,AC,HP,Weapon,Attack,Damage,Weapon,Attack,Damage\nWren,15,33,Bite,+9,1d8,Tail,+2,1d4")
    assert attacks(wren) == {"Bite": (9, "1d8"), "Tail": (2, "1d4")}


@pytest.mark.parametrize("columns", ["Initiative,Weapon,Damage\n{},+9,Bite,1d8", "Weapon,Damage,Plus\n{},Bite,1d8,+9"])
def test_signed_numbers_that_may_be_something_else_are_not(columns):
    assert one("Name,AC,HP," + columns.format("Wren,15,33")).attacks[0].guessed


@pytest.mark.parametrize("ruleset", ["5e", "bg3", "psr"])
@pytest.mark.parametrize(
    ("weapon", "to_hit"),
    [
        ("rapier", 6),
        ("Silvered Short Sword", 6),
        ("Crossbow, light", 6),
        ("Longbow (20 arrows)", 6),
        ("Daggers", 6),
        ("Rapier +1", 7),
        ("Mace", 1),
        ("Sling Seed", 1),
    ],
)
def test_a_weapon_known_by_name_uses_the_right_ability(weapon, to_hit, ruleset):
    wren = one(f'Name,Class,AC,HP,STR,DEX,Weapon,Damage\nWren,Rogue,15,9,8,18,"{weapon}",1d8', ruleset)
    assert wren.attacks[0].to_hit == to_hit


def test_a_known_weapon_has_its_own_range_and_may_lend_its_dice():
    wren = one("Name,Class,AC,HP,DEX,Weapon\nWren,Rogue,15,9,18,Longbow")
    assert attacks(wren) == {"Longbow": (6, "1d8+4[piercing]")}
    assert (wren.attacks[0].stats["range"], wren.attacks[0].stats["long_range"]) == (150, 600)
    assert noted(wren, "the file gives no damage")


@pytest.mark.parametrize(("to_hit", "distance", "feet"), [("+7", "", 150), ("+7", "700", 700), ("", "700", 700)])
def test_a_known_bow_is_ranged_and_a_range_in_the_row_wins(to_hit, distance, feet):
    (bow,) = one(f"Name,AC,HP,Weapon,To hit,Damage,Range\nWren,15,9,Longbow,{to_hit},1d8+4,{distance}").attacks
    assert (bow.stats["kind"], bow.stats["range"], bow.stats.get("long_range")) == ("ranged", feet, None)


@pytest.mark.parametrize(
    ("text", "roles"),
    [
        ("Name,AC,HP,Class,Role\nAda,9,9,Monk,Scout\nBo,9,9,Monk,Enemy", ["pc", "npc"]),
        ("Name,AC,HP,Role,CR\nAda,9,9,Brute,2\nBo,9,9,PCs,", ["npc", "pc"]),
        ("Name,AC,HP,Player,CR\nAda,9,9,Sam,\nBo,9,9,,2\nCy,9,9,DM,", ["pc", "npc", "npc"]),
        ("Name,AC,HP,Role,Type\nAda,9,9,Tank,PC\nBo,9,9,Tank,Monster", ["pc", "npc"]),
        ("PCs,AC,HP\nAda,9,9", ["pc"]),
        ("Players,AC,HP\nAda,9,9", ["pc"]),
        ("Monsters,AC,HP\nAda,9,9", ["npc"]),
    ],
)
def test_a_role_that_is_no_side_leaves_it_to_the_other_columns(text, roles):
    assert [each.role for each in read(text).drafts] == roles


def test_a_player_names_the_row_only_where_nothing_else_does():
    assert one("Players,Characters,AC,HP\nSam,Ada,9,9").name == "Ada"
    assert one("Player Name,AC,HP\nAda,9,9").name == "Ada"


def test_empty_cells_past_the_headings_are_harmless():
    reading = read("Name,AC,HP\nEel,12,9,\nOx,10,20\nAsp,13,2,,,\n")
    assert ([each.sheet["max_hp"] for each in reading.drafts], reading.problems) == ([9, 20, 2], [])


def test_other_words_for_damage_types_are_read_and_strange_ones_are_noted():
    eel = one('Name,AC,HP,Resistances,To hit,Damage\nEel,12,9,"Electric (void)",3,1d6 frost')
    assert (eel.sheet["resistant"], attacks(eel)) == (["lightning", "void"], {"Attack 1": (3, "1d6[cold]")})
    assert noted(eel, "Check resistant to “void”")


@pytest.mark.parametrize(
    "text",
    [
        "Name,Trait,Range,Damage,Burden,Feature\nWasp Bow,Agility,Far,d6+2 mag,Two-Handed,Reliable: +1 to attack",
        "Weapon;Trait;Range;Damage;Damage Type;Feature 1 Name\nWasp Bow;Agility;Far;d6+2;Magical;Reliable",
    ],
)
def test_a_list_of_daggerheart_weapons_gives_what_their_json_does(text):
    record = {"name": "Wasp Bow", "trait": "Agility", "range": "Far", "damage": "d6+2 mag"}
    expected = one(record | {"feature": [{"name": "Reliable"}]}, "daggerheart")
    bow = one(text, "daggerheart")
    assert (bow.name, bow.role, bow.attacks) == ("Wasp Bow", "weapon", expected.attacks)


def test_a_list_of_5e_weapons_has_their_properties():
    text = 'Name,Cost,Damage,Properties\nSimple weapons\nGaff,1 gp,1d6 piercing,"Thrown (range 20/60), versatile (1d8)"'
    assert one(text).attacks[0].stats == {
        "damage": "1d6[piercing]",
        "two_handed_damage": "1d8[piercing]",
        "traits": ["thrown"],
        "range": 20,
        "long_range": 60,
    }


def test_creatures_with_unknown_headings_are_not_taken_for_weapons():
    with pytest.raises(Unmapped, match="recognised as: Armor Class"):
        read("Name,Panzer,Leben,Damage\nAal,12,9,1d6")
