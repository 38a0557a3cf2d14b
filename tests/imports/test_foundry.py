import pytest

from characters.importers import Unreadable

from .reading import attacks, json_of, noted, one, read


@pytest.fixture
def actor():
    return json_of("actor.json")


def effect(key, value, mode=2, **more):
    return {"name": "Charm", "changes": [{"key": key, "mode": mode, "value": value}], **more}


def older(actor, *items):
    """As system 1 stored an NPC."""
    data = actor["system"] | {"details": {"cr": 5, "spellLevel": 5}}
    data["attributes"] = {"ac": {"calc": "natural", "flat": 15}, "hp": {"max": 30}, "spellcasting": "wis"}
    return {"name": "Hag", "type": "npc", "data": data, "items": list(items)}


@pytest.mark.parametrize("ruleset", ["5e", "bg3", "psr"])
def test_ac_hp_and_to_hit_are_worked_out_and_explained(actor, ruleset):
    wren = one(actor, ruleset)
    assert (wren.role, wren.sheet["defense"], wren.sheet["max_hp"]) == ("pc", 17, 42)
    assert wren.workings == {
        "defense": "Scale Mail 14 + Dexterity 2 + Ward 1",
        "max_hp": "Hit dice 32 + Constitution 10",
    }
    (sword,) = wren.attacks
    assert (sword.to_hit, sword.damage[:6], sword.two_handed[:7]) == (6, "1d8+3[", "1d10+3[")
    assert "attack_bonus" not in sword.stats


@pytest.mark.parametrize("wrap", [lambda each: [each], lambda each: {"actor": each}, lambda each: {"actors": [each]}])
def test_an_actor_is_found_inside_a_wrapper(actor, wrap):
    assert one(wrap(actor)) == one(actor)


@pytest.mark.parametrize("change", [{"attuned": False}, {"equipped": False}])
def test_an_item_that_is_not_in_use_has_no_effect(actor, change):
    actor["items"][2]["system"] |= change
    assert one(actor).sheet["defense"] == 16


def test_an_item_of_an_unknown_type_is_named(actor):
    actor["items"][1]["type"] = "module.armor"
    assert noted(one(actor), "does not have: Scale Mail")


def test_an_effect_that_was_copied_to_the_actor_counts_once(actor):
    actor["effects"] = [actor["items"][2]["effects"][0] | {"origin": "Actor.x.Item.ring"}]
    assert one(actor).sheet["defense"] == 17


@pytest.mark.parametrize(
    ("armor", "defense"),
    [
        ({"calc": "flat", "flat": 12}, 12),
        ({"calc": "natural", "flat": 12}, 13),
        ({"calc": "unarmoredMonk"}, 15),
        ({"calc": "custom", "formula": "12 + min(@abilities.dex.mod, 2) + floor(@prof / 2)"}, 16),
    ],
)
def test_each_way_of_working_out_ac_is_followed(actor, armor, defense):
    actor["system"]["attributes"]["ac"] = armor
    assert one(actor).sheet["defense"] == defense


def test_an_ac_formula_that_cannot_be_worked_out_is_a_problem(actor):
    actor["system"]["attributes"]["ac"] = {"calc": "custom", "formula": "10 + @flags.luck"}
    assert read(actor).problems == ["Record 1 (Wren): its formula uses @flags.luck, which the export does not give."]


def test_effects_change_scores_hit_points_and_attacks_unless_they_are_off(actor):
    actor["effects"] = [
        effect("system.abilities.str.value", "19", mode=4),
        effect("system.attributes.hp.bonuses.level", "+2"),
        effect("system.bonuses.mwak.damage", "+2"),
        effect("system.bonuses.mwak.attack", "+1d4", disabled=True),
    ]
    wren = one(actor)
    assert (wren.sheet["strength"], wren.sheet["max_hp"]) == (19, 52)
    assert attacks(wren) == {"Longsword": (8, "1d8+7[slashing]")}
    assert noted(wren, "will not follow changes to the sheet")


def test_a_weapon_that_it_is_not_trained_in_adds_no_proficiency(actor):
    actor["system"]["traits"]["weaponProf"]["value"] = ["sim"]
    assert attacks(one(actor))["Longsword"][0] == 3


def test_an_enchantment_on_a_weapon_counts(actor):
    actor["items"][3]["effects"] = [effect("system.magicalBonus", "3", 5, type="enchantment", origin="Item.other")]
    assert attacks(one(actor)) == {"Longsword": (8, "1d8+5[slashing]")}


def test_a_cantrip_grows_with_level_and_a_save_has_its_dc(actor):
    part = {"number": 1, "denomination": 8, "types": ["cold"], "scaling": {"mode": "whole", "number": 1}}
    save = {"ability": ["con"], "dc": {"calculation": "spellcasting"}}
    activity = {"type": "save", "save": save, "damage": {"onSave": "none", "parts": [part]}}
    actor["items"].append({"name": "Rime", "type": "spell", "system": {"level": 0, "activities": {"a": activity}}})
    assert attacks(one(actor))["Rime"] == ("DC 12 Constitution save, for no damage", "2d8[cold]")


def test_older_items_are_read_from_their_damage_parts(actor):
    claw = {"actionType": "mwak", "attackBonus": 1, "properties": {"fin": True, "two": False}, "weaponType": "natural"}
    claw["damage"] = {"parts": [["(@prof)d4 + @mod", "slashing"], ["1d6", "poison"]]}
    ray = {"actionType": "rsak", "level": 0, "scaling": {"mode": "cantrip"}, "damage": {"parts": [["1d10", "fire"]]}}
    odd = {"actionType": "mwak", "damage": {"parts": [["1d4 + @resources.rage", "fire"]]}}
    items = [("Claw", "weapon", claw), ("Ray", "spell", ray), ("Odd", "weapon", odd)]
    hag = one(older(actor, *({"name": name, "type": kind, "data": data} for name, kind, data in items)))
    assert attacks(hag) == {"Claw": (7, "3d4+3[slashing]+1d6[poison]"), "Ray": (4, "2d10[fire]")}
    assert noted(hag, "Skipped Odd: its formula uses @resources.rage")


def test_resistance_that_magic_bypasses_is_not_applied(actor):
    actor["system"]["traits"]["dr"] = {"value": ["cold", "slashing"], "bypasses": ["mgc"]}
    wren = one(actor)
    assert wren.sheet["resistant"] == ["cold"]
    assert noted(wren, "resistant to slashing")


def test_other_actors_are_refused_by_name(actor):
    assert "is a vehicle" in read(actor | {"type": "vehicle"}).problems[0]
    with pytest.raises(Unreadable, match="pf2e system"):
        read(actor | {"_stats": {"systemId": "pf2e"}})
    assert "pf2e system" in read([actor, actor | {"_stats": {"systemId": "pf2e"}}]).problems[0]


def test_an_items_bonus_to_saves_is_on_the_sheet_and_one_for_a_single_save_is_printed(actor):
    actor["items"][2]["effects"][0]["changes"].append({"key": "system.bonuses.abilities.save", "value": "+1"})
    actor["effects"] = [effect("system.abilities.con.bonuses.save", "+@abilities.wis.mod")]
    wren = one(actor)
    assert (wren.sheet["save_bonus"], wren.sheet["saves"]) == (1, ["strength"])
    assert (wren.sheet["strength_save"], wren.sheet["constitution_save"]) == (None, 4)


def test_an_effect_is_said_to_be_counted_in_only_as_far_as_it_is(actor):
    actor["items"][2]["effects"][0]["changes"].append({"key": "system.traits.dm.amount.fire", "value": "-3"})
    actor["system"]["bonuses"] = {"abilities": {"save": "2"}}
    actor["effects"] = [effect("system.bonuses.abilities.save", "+1d4")]
    wren = one(actor)
    assert wren.sheet["save_bonus"] == 2
    assert noted(wren, "Skipped the effect Charm on bonuses.abilities.save")
    assert noted(wren, "Skipped the effect Ward on traits.dm.amount.fire")
    assert wren.notes[-1] == "These effects were on, and are counted in: Ward (in part)."


def test_an_effect_on_the_proficiency_bonus_reaches_the_sheet(actor):
    assert one(actor).sheet["proficiency_bonus"] is None
    actor["effects"] = [effect("system.attributes.prof", "1")]
    assert one(actor).sheet["proficiency_bonus"] == 4


@pytest.mark.parametrize(("dealt", "resolution"), [("full", "automatic"), ("half", "save_half"), ("none", "save_none")])
def test_the_damage_on_a_save_is_the_files(actor, dealt, resolution):
    damage = {"onSave": dealt, "parts": [{"number": 2, "denomination": 6, "types": ["fire"]}]}
    activity = {"type": "save", "save": {"ability": ["dex"], "dc": {"formula": "13"}}, "damage": damage}
    actor["items"].append({"name": "Flare", "type": "feat", "system": {"activities": {"a": activity}}})
    flare = one(actor).attacks[-1]
    assert (flare.stats["resolution"], flare.damage) == (resolution, "2d6[fire]")


@pytest.mark.parametrize(("name", "kind"), [("Longsword", "slashing"), ("Rime Tooth", "untyped")])
def test_dice_with_no_type_do_not_take_the_type_of_the_extra_dice(actor, name, kind):
    sword = actor["items"][3]
    sword["name"], sword["system"]["damage"]["base"]["types"] = name, []
    sword["system"]["activities"]["a"]["damage"]["parts"] = [{"number": 1, "denomination": 6, "types": ["cold"]}]
    wren = one(actor)
    assert attacks(wren) == {name: (6, f"1d8+3[{kind}]+1d6[cold]")}
    assert noted(wren, "gives its damage no type")


@pytest.mark.parametrize("formula", ["floor(1, 2)", "max()", "floor(1/0)", "abs(1e999)", "abs(True)", "ceil(1 +)"])
def test_a_formula_that_is_not_arithmetic_is_a_problem(actor, formula):
    actor["system"]["attributes"]["ac"] = {"calc": "custom", "formula": formula}
    assert "cannot be worked out" in read(actor).problems[0]
