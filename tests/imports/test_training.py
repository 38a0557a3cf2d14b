"""Skills, slots, spells and class features, from Foundry and D&D Beyond; and a Foundry NPC's words."""

import pytest

from characters.importers.catalogue import Caster, spell_slots
from characters.importers.preview.summary import summary
from characters.library.saving import Destination, save
from combat.log.scene import scene_of

from .reading import json_of, noted, one

FIREBALL = {
    "actionType": "save",
    "damage": {"parts": [["8d6", "fire"]]},
    "save": {"ability": "dex", "scaling": "spell"},
    "description": {"value": "Or half as much damage."},
}


def item(kind, name, **system):
    return {"name": name, "type": kind, "system": system}


def spell(name, level, prepared=True, mode="prepared", **more):
    return item("spell", name, level=level, preparation={"mode": mode, "prepared": prepared}, **more)


def wizard(*items):
    actor = json_of("actor.json")
    casting = {"progression": "full", "ability": "int"}
    actor["items"] = [item("class", "Wizard", levels=5, spellcasting=casting), *items]
    actor["system"]["attributes"]["hp"]["max"] = 30
    actor["system"]["skills"] = {"arc": {"value": 2}, "per": {"value": 1}, "prc": {"value": 0.5}}
    return actor


def test_a_foundry_character_brings_skills_slots_and_what_is_prepared():
    spells = [spell("Bless", 1), spell("Haste", 3, False), spell("Tasha's Hideous Laughter", 1), spell("Knock", 2)]
    draft = one(wizard(*spells, spell("Blur", 2, mode="innate"), item("feat", "Evasion"), item("feat", "Slow")))
    assert (draft.sheet["skills"], draft.sheet["expertise"]) == (["arcana", "persuasion"], ["arcana"])
    assert list(draft.sheet["slots"]) == [4, 3, 2]
    assert list(draft.sheet["abilities"]) == ["Evasion", "Bless", "Hideous Laughter"]
    assert noted(draft, "the catalogue lacks: Knock")


@pytest.mark.parametrize(
    ("name", "dice", "mode", "level", "higher"),
    [
        ("Fireball", "8d6", "prepared", 3, "1d6"),
        ("Fireball", "9d6", "prepared", 3, "1d6"),
        ("Cinder Burst", "8d6", "prepared", 3, None),
        ("Fireball", "8d6", "innate", None, None),
    ],
)
def test_a_spell_keeps_the_files_figures_and_pays_its_slot(name, dice, mode, level, higher):
    draft = one(wizard(spell(name, 3, mode=mode, **FIREBALL | {"damage": {"parts": [[dice, "fire"]]}})))
    (row,) = draft.attacks
    assert (row.stats.get("level"), row.stats.get("higher_damage")) == (level, higher)
    assert [(each["name"], each["damage"]) for each in summary(draft)["other_damage"]] == [(name, f"{dice}[fire]")]


def test_an_innate_spell_has_its_daily_uses():
    (row,) = one(wizard(spell("Fireball", 3, mode="innate", uses={"max": 2, "per": "lr"}, **FIREBALL))).attacks
    assert row.stats["uses"] == 2


def test_importing_again_makes_an_older_row_pay_its_slot(campaign):
    for mode in ("innate", "prepared"):
        save([one(wizard(spell("Fireball", 3, mode=mode, **FIREBALL)))], Destination.of(campaign))
    (member,) = scene_of(campaign.pk).members.values()
    assert [(each.name, each.stats.level) for each in member.weapons] == [("Fireball", 3)]


def test_a_multiclass_is_not_given_features_at_its_whole_level():
    draft = one(wizard(item("class", "Rogue", levels=1), item("feat", "Sneak Attack")))
    assert not draft.sheet["abilities"]
    assert noted(draft, "not the class's: Sneak Attack")


@pytest.mark.parametrize(
    ("casters", "warlock", "slots"),
    [
        ([Caster(1, 2)], 0, []),
        ([Caster(1, 2, True)], 0, [2]),
        ([Caster(5, 2)], 0, [4, 2]),
        ([Caster(5, 2), Caster(2, 1)], 0, [4, 3]),
        ([], 5, [0, 0, 2]),
        ([Caster(1, 1)], 2, [4]),
    ],
)
def test_slots_follow_each_class(casters, warlock, slots):
    assert spell_slots(casters, warlock, []) == slots


def test_a_beyond_character_brings_the_same():
    data = json_of("beyond.json")["data"]
    (owner,) = data["classes"]
    owner["id"] = 7
    owner["definition"] |= {"canCastSpells": True, "spellPrepareType": 1}
    owner["definition"]["spellRules"] = {"levelSpellSlots": [[3, 0, 0]] * 21}
    owner["classFeatures"] = [
        {"definition": {"name": name, "requiredLevel": level}} for name, level in (("Second Wind", 1), ("Evasion", 19))
    ]
    spells = [{"definition": {"name": name, "level": 1}, "prepared": name == "Bless"} for name in ("Bless", "Bane")]
    data["classSpells"] = [{"characterClassId": 7, "spells": spells}]
    data["modifiers"]["background"] = [{"type": "expertise", "subType": "sleight-of-hand"}]
    data["characterValues"] = [{"typeId": 26, "valueId": "10", "value": 3}]
    sheet = one(data).sheet
    assert (sheet["skills"], sheet["expertise"]) == (["religion", "sleight_of_hand"], ["sleight_of_hand"])
    assert (list(sheet["slots"]), list(sheet["abilities"])) == ([3], ["Second Wind", "Bless"])


def test_a_foundry_npc_keeps_its_words_in_print():
    dice = {"number": 2, "denomination": 6, "types": ["cold"]}
    breath = {"_id": "b", "type": "save", "activation": {"type": "action"}, "damage": {"parts": [dice]}}
    breath["save"] = {"ability": ["con"], "dc": {"formula": "13"}}
    words = (
        "<p><em>Constitution Saving Throw:</em> DC [[lookup @save.dc.value activity=b]], all near the "
        "[[lookup @name lowercase]]{monster}. "
        "Failure: [[/damage average]] damage &amp; &amp;Reference[Prone apply=no].</p>"
    )
    recharge = {"max": "1", "recovery": [{"period": "recharge", "formula": "5"}]}
    actor = wizard() | {"type": "npc", "name": "Hag"}
    actor["items"] = [item("feat", "Gale", activities={"b": breath}, uses=recharge, description={"value": words})]
    actor["system"]["details"] = {"cr": 2, "type": {"value": "fey"}, "alignment": "Neutral Evil"}
    resists = {"value": ["cold", "bludgeoning", "piercing", "slashing"], "bypasses": ["mgc", "sil"]}
    actor["system"]["traits"] = {"size": "med", "dr": resists}
    found = {(section, name): text for section, name, text in one(actor).passages}
    assert found["Details", "Type"] == "Medium fey, neutral evil"
    assert found["Details", "Damage Resistances"] == (
        "cold; bludgeoning, piercing, and slashing from nonmagical attacks that aren't silvered"
    )
    assert found["Actions", "Gale (Recharge 5-6)"] == (
        "Constitution Saving Throw: DC 13, all near the hag. Failure: 7 (2d6) Cold damage & Prone."
    )
