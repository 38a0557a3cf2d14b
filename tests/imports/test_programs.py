"""Other programs' bestiaries. Every creature here is invented, and written as its program writes one."""

import json
import random
from pathlib import Path

import pytest

from characters.importers.programs.markup import bare
from combat.rules.errors import RulesError

from .reading import attacks, noted, one, read
from .test_bad_files import JUNK, places, says_something

CASES = Path(__file__).parent / "cases"
BITE = "Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 5 (1d6 + 2) piercing damage."
BITTEN = {"Bite": (4, "1d6+2[piercing]")}
EEL = f'name: Eel\nac: 12\nhp: 9\nstats: [10, 14, 10, 2, 10, 4]\nactions:\n  - name: Bite\n    desc: "{BITE}"\n'
WISP = """layout: Daggerheart Adversary
name: Wisp
tier: 2
type: Skulk
difficulty: "13"
thresholds: 7/14
hp: 4
stress: 3
atk: +2
attack: Spark
range: Close
damage: 2d6+1 mag
experience: [Luring +2]
feats:
  - name: Thin
    type: Passive
    desc: The Wisp is **resistant** to physical damage.
"""


def case(name):
    document = json.loads((CASES / name).read_text("utf-8"))
    return document["monster"][0] if "monster" in document else document[0] if isinstance(document, list) else document


def said(draft, section):
    return {name: text for where, name, text in draft.passages if where == section}


def fenced(text, label="statblock"):
    return f"```{label}\n{text}```\n"


@pytest.mark.parametrize(
    ("marked", "printed"),
    [
        ("{@atk mw,rw} {@hit -1} to hit. {@h}3", "Melee or Ranged Weapon Attack: -1 to hit. Hit: 3"),
        ("{@atkr m} {@hit 4}, reach 5 ft.", "Melee Attack Roll: +4, reach 5 ft."),
        ("{@actSave dex} {@dc 13}. {@actSaveFail} 7", "Dexterity Saving Throw: DC 13. Failure: 7"),
        ("Spit {@recharge 5}, Roar {@recharge}", "Spit (Recharge 5-6), Roar (Recharge 6)"),
        ("{@i is {@condition prone|XPHB}} by {@creature eel|HT|eels}", "is prone by eels"),
        ("*Hit:* [[rules#Prone|prone]], [cold](a/b%20(c).md), [[Weir]]", "Hit: prone, cold, Weir"),
        ("`dice: d20+4` (+4) to hit; dice:1d20+0|noform|text(+0) to hit", "+4 to hit; +0 to hit"),
        ("`dice:1d8 + 2|text(6)` (`1d8 + 2`) or 6 (dice: 1d8 + 2|avg (1d8 + 2))", "6 (1d8 + 2) or 6 (1d8 + 2)"),
        ("<p>Roll [[/r d6]] &amp; see @UUID[Actor.x]{Eel}.</p><p>@Template[type:cone]</p>", "Roll d6 & see Eel."),
    ],
)
def test_markup_becomes_printed_words(marked, printed):
    assert bare(marked) == printed


@pytest.mark.parametrize(
    "note",
    [
        EEL,
        fenced(EEL.replace(" ", "\xa0")),
        f"---\n{EEL}---\nIt lives in the weir.\n",
        f"---\nhp: 9\n---\n# Eels\n{fenced(EEL)}",
        f"---\n{EEL}---\n{fenced(EEL)}",
        f"# Eel\n{fenced(EEL.removeprefix('name: Eel'))}",
        "> [!note]\n" + "".join(f"> {line}\n" for line in fenced(EEL).splitlines()),
        f"````ad-note\n{fenced(EEL)}````\n{fenced(WISP)}",
        fenced(EEL.replace("ac: 12", '"ac": !!int "12"'), "yaml"),
        f"---\nname: Eel\nac: 12\nhp: 9\n---\nEel\nSmall beast\nArmor Class 12\nHit Points 9\nActions\nBite. {BITE}\n",
        "monsters:\n  - " + EEL.replace("\n", "\n    "),
    ],
)
def test_a_note_gives_its_creature_once_wherever_it_keeps_it(note):
    eel = one(note)
    assert (eel.name, eel.sheet["defense"], eel.sheet["max_hp"], attacks(eel)) == ("Eel", 12, 9, BITTEN)


def test_obsidian_keeps_every_section_and_never_runs_a_lair():
    more = f"""size: Small
type: beast
skillsaves: [Sleight of Hand: 4, {{name: "[[Skills#Stealth|Stealth]]", desc: "+6"}}]
spells:
  - Its spellcasting ability is Wisdom (spell save DC 12).
  - 1st level (2 slots): bless, bane
legendary_description: It can take 2 legendary actions.
legendary_actions: [[Dart, It moves.]]
lair_actions: [{{name: Weir, desc: "{BITE}"}}]
"""
    eel = one(fenced(EEL + more))
    assert attacks(eel) == BITTEN
    assert said(eel, "Details")["Skills"] == "Sleight of Hand +4, Stealth +6"
    assert said(eel, "Details")["Lair Actions"] == f"Weir. {BITE}"
    assert said(eel, "Traits")["Spellcasting"].endswith("DC 12). 1st level (2 slots): bless, bane")
    assert said(eel, "Legendary actions") == {"": "It can take 2 legendary actions.", "Dart": "It moves."}


def test_obsidians_daggerheart_layout():
    reading = read(fenced(EEL) + fenced(WISP) + fenced("name: Weir\ndifficulty: 11\n"), "daggerheart")
    (wisp,) = reading.drafts
    assert (wisp.sheet["major"], wisp.sheet["resistant"]) == (7, ["physical"])
    assert attacks(wisp) == {"Spark": (2, "2d6+1[magic]")}
    assert [each.split(": ")[-1] for each in reading.remarks] == [
        "passed over a block that is not a creature.",
        "Passed over 1 written for another game.",
    ]


@pytest.mark.parametrize(
    ("block", "message"),
    [
        ("name: &a [x, x]\nac: *a\n", "aliases are not read"),
        ("name: Gar\ndesc: Hit: 4\n", "broken at line 13"),
        ("name: Gar\nac: 12\nac: 13\n", "twice"),
        ("monster: Goblin\n", "takes its figures from “Goblin”"),
        ("layout: Basic Pathfinder 2e Layout\nname: Gar\nac: 15\nhp: 20\n", "not for 5e or Daggerheart"),
        ("name: Gar\nac: 12\nhp: 9\nstats: [1, 2]\n", "six scores"),
        ("name: Gar\nac: !!python/object/apply:len [[1]]\n", ""),
    ],
)
def test_a_broken_block_is_named_and_the_others_are_read(block, message):
    reading = read(f"{fenced(EEL)}\n{fenced(block)}")
    assert [each.name for each in reading.drafts] == ["Eel"]
    assert message in (reading.problems or reading.remarks)[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (fenced("hp: " + "[" * 70 + "]" * 70 + "\n"), "64 levels"),
        ("<compendium>" + "<a>" * 70, "64 levels"),
        ('<?xml version="1.0"?><!DOCTYPE c [<!ENTITY a "x">]><compendium>&a;</compendium>', "entities"),
        ("<compendium>\n<monster>&</monster>", "broken at line 2"),
        ("<compendium>" + "<monster/>" * 20_001 + "</compendium>", "20,000"),
        (fenced("a: b\n") * 20_001, "20,000"),
    ],
    ids=range(6),
)
def test_a_file_past_a_limit_is_refused(text, message):
    with pytest.raises(RulesError, match=message):
        read(text)


def test_5etools_nested_values_are_printed():
    casting = {
        "name": "Spellcasting",
        "headerEntries": ["It casts (spell save {@dc 12}):"],
        "will": ["{@spell light}"],
        "daily": {"2e": ["{@spell bane}", {"entry": "{@spell bless}"}]},
        "spells": {"1": {"slots": 1, "spells": ["{@spell sleep|XPHB}"]}},
        "displayAs": "action",
    }
    record = case("fivetools.json") | {
        "type": {"type": "fiend", "tags": ["imp"]},
        "alignment": ["L", "E"],
        "ac": [12, {"ac": 15, "condition": "with {@spell mage armor}"}],
        "speed": {"walk": 0, "fly": {"number": 40, "condition": "(hover)"}, "canHover": True},
        "resist": ["acid", {"resist": ["piercing", "slashing"], "note": "from nonmagical attacks"}],
        "cr": {"cr": "1/2", "lair": "1"},
        "trait": [{"name": "Moods", "entries": [{"type": "list", "items": [{"name": "Sour", "entry": "It sulks."}]}]}],
        "legendary": [{"name": "Drift", "entries": ["It moves."]}],
        "spellcasting": [casting],
    }
    imp = one({"monster": [record], "monsterFluff": [{"name": "Lore", "source": "HT", "_copy": {"name": "Imp"}}]})
    assert (
        said(imp, "Details").items()
        >= {
            "Type": "Medium fiend (imp), lawful evil",
            "Armor Class": "12 (15 with mage armor)",
            "Speed": "0 ft., fly 40 ft. (hover)",
            "Damage Resistances": "acid; piercing, slashing from nonmagical attacks",
        }.items()
    )
    assert (imp.challenge, imp.sheet["resistant"]) == ("CR 1/2", ["acid"])
    assert said(imp, "Traits") == {"Moods": "Sour. It sulks."}
    assert said(imp, "Legendary actions")[""] == "It can take 3 legendary actions."
    assert said(imp, "Actions")["Spellcasting"] == (
        "It casts (spell save DC 12): At will: light 2/day each: bane, bless 1st level (1 slot): sleep"
    )


def test_a_5etools_copy_names_what_it_lacks():
    (problem,) = read({"monster": [{"name": "Old Eel", "source": "HT", "_copy": {"name": "Eel"}}]}).problems
    assert "only its changes to “Eel”" in problem


def test_an_improved_initiative_backup_gives_its_creatures_and_players():
    foe = case("improved-initiative.json")
    foe["Actions"][1]["Usage"] = "Recharge 5-6"
    backup = {
        "ImprovedInitiative.Creatures": '["a"]',
        "ImprovedInitiative.Creatures.a": json.dumps(foe),
        "PersistentCharacters.b": {"StatBlock": foe | {"Name": "Wren", "Player": "player"}},
        "SavedEncounters.c": {"Combatants": [{"StatBlock": foe}]},
    }
    drafts = read(backup).drafts
    assert [(each.name, each.role) for each in drafts] == [("Rust Drover", "npc"), ("Wren", "pc")]
    assert "Flung Stone (Recharge 5-6)" in said(drafts[0], "Actions")


def test_json_from_improved_initiatives_editor_is_asked_for_its_name():
    assert 'Add "Name"' in read({"HP": {"Value": 9}, "AC": {"Value": 12}}).problems[0]


def test_open5e_limits_and_costs_go_into_names():
    spit = {"name": "Spit", "desc": "It spits.", "usage_limits": {"type": "RECHARGE_ON_ROLL", "param": 5}}
    roll = {"name": "Roll", "desc": "It rolls.", "action_type": "LEGENDARY_ACTION", "legendary_action_cost": 2}
    draft = one({"results": [case("open5e-v2.json") | {"actions": [spit, roll], "challenge_rating": 0.125}]})
    assert list(said(draft, "Actions")) == ["Spit (Recharge 5-6)"]
    assert "Roll (Costs 2 Actions)" in said(draft, "Legendary actions")
    assert said(draft, "Details")["Challenge"] == "1/8"


def test_fight_club_sorts_its_entries_into_sections():
    eel = one(
        f"""<compendium><spell><name>Zap</name></spell><monster><name>Eel</name><ac>12</ac><hp>9</hp>
        <action><name>Bite</name><attack>Bite|+4|1d6+2</attack></action>
        <action><name>Slip (Bonus Action)</name><recharge>D5</recharge><text>It slips.</text><text>Away.</text></action>
        <legendary><name>Legendary Actions (2/Turn)</name></legendary>
        <legendary><name>Lair Actions</name><text>At 20:</text></legendary>
        <legendary><name>Weir</name><text>{BITE}</text></legendary></monster></compendium>"""
    )
    assert attacks(eel) == {"Bite": (4, "1d6+2")}
    assert said(eel, "Bonus actions") == {"Slip (Recharge 5-6)": "It slips. Away."}
    assert said(eel, "Legendary actions") == {"": "It can take 2 legendary actions."}
    assert said(eel, "Details")["Lair Actions"] == f"At 20: Weir. {BITE}"


def horde():
    record = case("foundry-daggerheart.json")
    del record["_stats"]
    system = record["system"]
    system |= {"type": "horde", "typeData": {"hordeDamage": "1d4+1"}, "resistance": {"magical": {"immunity": True}}}
    system["attack"]["damage"] = {"main": system["attack"]["damage"]["parts"][0]}
    text = "<p>Hurt, the @Lookup[@name] deals @Lookup[@system.typeData.hordeDamage].</p>"
    record["items"] = [{"name": "Horde", "type": "feature", "system": {"featureForm": "passive", "description": text}}]
    return record


def test_a_later_foundry_adversary():
    widow = one(horde(), "daggerheart")
    assert (attacks(widow), widow.sheet["immune"]) == ({"Wick Lash": (1, "1d8+3[physical]")}, ["magic"])
    assert said(widow, "Features") == {"Horde (1d4+1) - Passive": "Hurt, the Lamp Widow deals 1d4+1."}
    assert widow.sheet["horde"] == "1d4+1"


def hero():
    def item(name, kind, changes=(), **system):
        return {"name": name, "type": kind, "system": system, "effects": [{"name": name, "changes": list(changes)}]}

    def adds(key, value):
        return [{"key": f"system.{key}", "mode": 2, "value": value}]

    hurt = {"parts": [{"type": ["physical"], "value": {"multiplier": "prof", "dice": "d8", "bonus": 1}}]}
    attack = {"range": "melee", "roll": {"trait": "agility"}, "damage": hurt}
    choices = [{"type": "trait", "data": ["agility"]}, {"type": "hitPoint", "value": 1}]
    system = {
        "traits": {"agility": {"value": 2}},
        "experiences": {"aB": {"name": "Sailor", "value": 2}},
        "levelData": {
            "level": {"current": 2},
            "levelups": {"2": {"achievements": {"proficiency": 1}, "selections": choices}},
        },
    }
    items = [
        item("Ferryman", "class", evasion=10, hitPoints=6),
        item(
            "Mail",
            "armor",
            adds("evasion", "-1"),
            equipped=True,
            baseScore=4,
            baseThresholds={"major": 7, "severe": 15},
        ),
        item("Spare Coat", "armor", adds("evasion", "1"), baseScore=3),
        item("Oar", "weapon", equipped=True, attack=attack, weaponFeatures=[{"value": "reliable"}]),
        item("Hide", "feature", adds("damageThresholds.major", "@system.proficiency"), description="<p>Tough.</p>"),
        item("Luck", "domainCard", adds("evasion", "ceil(@system.traits.agility.value / 2)")),
        item("Shelved", "domainCard", adds("evasion", "5"), inVault=True),
        item("Later", "feature", adds("evasion", "5"), identifier="mastery"),
    ]
    return {
        "name": "Wren",
        "type": "character",
        "system": system,
        "items": items,
        "_stats": {"systemId": "daggerheart"},
    }


def test_a_foundry_character_is_added_up_from_class_armor_levels_and_effects():
    wren = one(hero(), "daggerheart")
    wanted = {"defense": 9, "max_hp": 7, "major": 11, "severe": 17, "armor_score": 4, "proficiency": 2, "agility": 3}
    assert (wren.role, {name: wren.sheet[name] for name in wanted}) == ("pc", wanted)
    assert attacks(wren) == {"Oar": (4, "2d8+1[physical]")}
    assert said(wren, "Features")["Hide"] == "Tough."
    assert noted(wren, "does not work them out: Luck.")


@pytest.mark.parametrize("name", ["fivetools.json", "improved-initiative.json", "open5e-v2.json", "horde", "hero"])
def test_json_with_any_value_changed_gives_drafts_or_a_message(name):
    chance = random.Random(15)
    for _ in range(120):
        document = case(name) if "." in name else {"horde": horde, "hero": hero}[name]()
        parent, key = chance.choice(places(document))
        parent[key] = chance.choice(JUNK)
        assert says_something(document, "5e" if "." in name else "daggerheart")


@pytest.mark.parametrize("name", ["obsidian.md", "fight-club.xml"])
def test_text_with_any_byte_changed_gives_drafts_or_a_message(name):
    chance, text = random.Random(15), (CASES / name).read_bytes()
    for _ in range(150):
        at = chance.randrange(len(text))
        assert says_something(text[:at] + bytes([chance.choice(b"[]{}<>&*:-\"'\n \x00\xff")]) + text[at + 1 :], "5e")
