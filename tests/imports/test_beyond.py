import pytest

from characters.importers import Unreadable

from .reading import attacks, json_of, noted, one, read


@pytest.fixture
def data():
    return json_of("beyond.json")["data"]


def modifier(kind, subtype, value=None, **more):
    return {"type": kind, "subType": subtype, "value": value, **more}


@pytest.mark.parametrize("envelope", ["data", "character", None])
def test_scores_ac_and_hp_are_worked_out_in_any_envelope(data, envelope):
    tamsin = one({envelope: data} if envelope else data)
    assert (tamsin.sheet["strength"], tamsin.sheet["defense"], tamsin.sheet["max_hp"]) == (16, 15, 36)
    assert attacks(tamsin) == {"Warhammer, +1": (6, "1d8+4[bludgeoning]"), "Longbow": (4, "1d8+2[piercing]")}
    assert "private" not in repr(tamsin)


@pytest.mark.parametrize(("attuned", "strength", "defense"), [(True, 19, 16), (False, 16, 15)])
def test_an_item_counts_only_once_attuned(data, attuned, strength, defense):
    granted = [modifier("set", "strength-score", 19), modifier("bonus", "armor-class", 1)]
    belt = {"name": "Belt", "grantedModifiers": [each | {"requiresAttunement": True} for each in granted]}
    data["inventory"].append({"equipped": True, "isAttuned": attuned, "definition": belt})
    sheet = one(data).sheet
    assert (sheet["strength"], sheet["defense"]) == (strength, defense)


def test_fighting_styles_reach_only_their_own_weapons(data):
    data["modifiers"]["class"] += [
        modifier("bonus", "ranged-weapon-attacks", 2),
        modifier("damage", "one-handed-melee-attacks", 2),
        modifier("bonus", "armored-armor-class", 1),
    ]
    tamsin = one(data)
    assert attacks(tamsin) == {"Warhammer, +1": (6, "1d8+6[bludgeoning]"), "Longbow": (6, "1d8+2[piercing]")}
    assert (tamsin.attacks[0].two_handed, tamsin.sheet["defense"]) == ("1d10+4[bludgeoning]", 16)


def test_a_bonus_with_a_condition_is_noted_and_not_counted(data):
    data["modifiers"]["feat"] = [modifier("bonus", "armor-class", 2, restriction="against arrows")]
    tamsin = one(data)
    assert tamsin.sheet["defense"] == 15
    assert noted(tamsin, "against arrows")


def test_what_the_player_typed_over_stands(data):
    data["overrideHitPoints"], data["overrideStats"] = 50, [{"id": 2, "value": 18}]
    data["characterValues"] = [
        {"typeId": 1, "value": 21},
        {"typeId": 8, "valueId": "3", "value": "Old Faithful"},
        {"typeId": 12, "valueId": "3", "value": 1},
    ]
    tamsin = one(data)
    assert (tamsin.sheet["max_hp"], tamsin.sheet["defense"]) == (50, 21)
    assert attacks(tamsin)["Old Faithful"] == (7, "1d8+4[piercing]")


def test_a_second_class_brings_its_own_hit_points_and_martial_arts(data):
    arts = {"definition": {"id": 7, "name": "Martial Arts"}, "levelScale": {"dice": {"diceValue": 6}}}
    data["classes"].append({"id": 2, "level": 1, "definition": {"name": "Monk"}, "classFeatures": [arts]})
    data["modifiers"]["class"] += [
        modifier("bonus", "hit-points-per-level", 1, componentId=7),
        modifier("set", "unarmored-armor-class", statId=5, componentId=7),
    ]
    data["inventory"][0]["equipped"] = False
    tamsin = one(data)
    assert (tamsin.sheet["level"], tamsin.sheet["max_hp"], tamsin.sheet["defense"]) == (5, 39, 13)
    assert attacks(tamsin)["Unarmed Strike"] == (6, "1d6+3[bludgeoning]")


def test_a_cantrip_has_the_dice_of_the_level_reached(data):
    steps = [{"level": level, "dice": {"diceString": dice}} for level, dice in ((11, "3d10"), (5, "2d10"))]
    hurt = modifier("damage", "fire", die={"diceString": "1d10"}, atHigherLevels={"higherLevelDefinitions": steps})
    spark = {"name": "Spark", "level": 0, "requiresAttackRoll": True, "attackType": 2, "modifiers": [hurt]}
    data["classes"][0]["level"] = 5
    data["spells"] = {"feat": [{"definition": spark, "spellCastingAbilityId": 5}], "item": None}
    assert attacks(one(data))["Spark"] == (4, "2d10[fire]")


def test_a_staff_attacks_as_the_weapon_that_it_behaves_as(data):
    behavior = {"type": "Quarterstaff", "categoryId": 1, "damage": {"diceString": "1d6"}, "damageType": "Bludgeoning"}
    data["inventory"].append(
        {"definition": {"name": "Oak Staff", "filterType": "Staff", "weaponBehaviors": [behavior]}}
    )
    assert attacks(one(data))["Oak Staff"] == (3, "1d6+3[bludgeoning]")


def test_half_a_character_is_a_problem_and_not_a_weaker_one(data):
    del data["modifiers"]
    assert "It has no “modifiers”" in read(data).problems[0]


def test_the_reply_for_a_private_character_is_explained():
    with pytest.raises(Unreadable, match="Make the character public"):
        read({"success": False, "message": "Unauthorized", "data": None})


@pytest.mark.parametrize(
    ("change", "note"),
    [({"type": "bonsu"}, "its type, “bonsu”"), ({"subType": "strenght-score"}, "Is it “strength-score”?")],
)
def test_a_misspelt_modifier_gets_a_note(change, note):
    document = json_of("beyond.json")
    document["data"]["modifiers"]["race"][0] |= change
    tamsin = one(document)
    assert tamsin.sheet["strength"] == 15
    assert noted(tamsin, note)
