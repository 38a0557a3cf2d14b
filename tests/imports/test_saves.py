"""A printed save or proficiency bonus is the one that is rolled, whatever the format."""

import json

import pytest

from characters.library.saving import Destination, save
from combat.rules.shared.d20 import modifier
from combat.rules.shared.fifth_sheets import ABILITIES

from .reading import json_of, noted, one, read, shared

BLOCK = (
    "Eel\nSmall beast, unaligned\nArmor Class 12\nHit Points 9\nSTR DEX CON INT WIS CHA\n10 14 12 2 10 4\n"
    "Saving Throws {}\nChallenge 1 (200 XP)\n"
)
LISTED = "Str +0, Dex +4, Con +6, Int -5"
SCORES = dict(zip(ABILITIES, (10, 14, 12, 2, 10, 4), strict=True))
RECORD = {"name": "Eel", "armor_class": 12, "hit_points": 9, "challenge_rating": "1", **SCORES}
FIGURES = {"str": 0, "dex": 4, "con": 6, "int": -5}
COLUMNS = "Name,AC,HP,CR,STR,DEX,CON,INT,WIS,CHA,{}\nEel,12,9,1,10,14,12,2,10,4,{}"
SOURCES = {
    "stat block": BLOCK.format(LISTED),
    "one column": COLUMNS.format("Saving Throws", f'"{LISTED}"'),
    "a column each": COLUMNS.format("STR Save,Dex save,Constitution Saving Throw,save_int,WIS Save", "0,+4,6,-5,"),
    "Open5e": RECORD | {f"{name}_save": FIGURES.get(name[:3]) for name in ABILITIES},
    "SRD": RECORD
    | {"proficiencies": [{"value": n, "proficiency": {"index": f"saving-throw-{key}"}} for key, n in FIGURES.items()]},
    "an object": RECORD | {"saving_throws": FIGURES},
}


def printed(sheet):
    return {name: sheet[f"{name}_save"] for name in ABILITIES if sheet.get(f"{name}_save") is not None}


@pytest.mark.parametrize("ruleset", ["5e", "bg3"])
@pytest.mark.parametrize("source", SOURCES)
def test_a_save_is_printed_on_the_sheet_only_where_it_differs(source, ruleset):
    sheet = one(SOURCES[source], ruleset).sheet
    assert sheet["saves"] == ["dexterity", "constitution"]
    assert printed(sheet) == {"constitution": 6, "intelligence": -5}


def test_a_printed_save_of_zero_is_kept():
    assert printed(one(BLOCK.format("Dex +0")).sheet) == {"dexterity": 0}


@pytest.mark.parametrize(
    "source",
    [
        BLOCK.format("Dex +6") + "Proficiency Bonus +4",
        BLOCK.format("Dex +6") + "Prof +4",
        BLOCK.format("Dex +6").replace("XP)", "XP) Proficiency Bonus: +4"),
        BLOCK.format("Dex +6").replace("Challenge 1 (200 XP)", "CR 1 (XP 200; PB +4)"),
        COLUMNS.format("Saves,PB", "Dex +6,+4"),
        RECORD | {"dexterity_save": 6, "proficiency_bonus": 4},
    ],
)
def test_a_printed_proficiency_bonus_wins_over_the_challenge_rating(source):
    sheet = one(source).sheet
    assert (sheet["proficiency_bonus"], sheet["saves"], printed(sheet)) == (4, ["dexterity"], {})


@pytest.mark.django_db
def test_importing_again_clears_a_printed_save_that_is_gone(campaign):
    def imported(text):
        save(read(text).drafts, Destination.of(campaign))
        return campaign.characters.get(name="Eel").sheet

    assert printed(imported(BLOCK.format("Con +9") + "Proficiency Bonus +4")) == {"constitution": 9}
    sheet = imported(BLOCK.format("Con +3"))
    assert (printed(sheet), sheet.get("proficiency_bonus"), sheet["saves"]) == ({}, None, ["constitution"])


def test_dnd_beyond_gives_an_items_bonus_and_typed_saves():
    document = json_of("beyond.json")
    data = document["data"]
    cloak = {"name": "Cloak", "grantedModifiers": [{"type": "bonus", "subType": "saving-throws", "value": 1}]}
    data["inventory"].append({"id": 9, "equipped": True, "definition": cloak})
    data["modifiers"]["class"].append({"type": "proficiency", "subType": "strength-saving-throws"})
    typed = [(38, "2", 9), (39, "5", 2), (41, "3", 3)]
    data["characterValues"] = [{"typeId": kind, "valueId": stat, "value": value} for kind, stat, value in typed]
    sheet = one(document).sheet
    assert (sheet["save_bonus"], sheet["saves"]) == (1, ["strength", "constitution"])
    assert printed(sheet) == {"dexterity": 9, "wisdom": 4}


def test_every_save_in_the_srd_comes_to_its_printed_figure_and_its_errors_are_corrected():
    data = shared("srd/5e/5e-SRD-Monsters.json").read_bytes()
    drafts = {draft.name: draft for draft in read(data).drafts}
    for record in json.loads(data):
        sheet = drafts[record["name"]].sheet
        listed = {each["proficiency"]["index"]: each["value"] for each in record["proficiencies"]}
        for name in ABILITIES:
            usual = modifier(sheet[name]) + (sheet["proficiency_bonus"] if name in sheet["saves"] else 0)
            assert printed(sheet).get(name, usual) == listed.get(f"saving-throw-{name[:3]}", modifier(record[name]))
    assert [each.to_hit for each in drafts["Kraken"].attacks[:2]] == [17, 17]
    assert (drafts["Basilisk"].sheet["defense"], drafts["Cult Fanatic"].sheet["max_hp"]) == (15, 33)
    corrected = [name for name, draft in drafts.items() if noted(draft, "Corrected")]
    assert corrected == ["Basilisk", "Cult Fanatic", "Kraken"]
