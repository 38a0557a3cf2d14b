import io
import json
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from characters.importers.drafts import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, MAX_UNPACKED
from combat.rules.errors import RulesError

from .reading import FILES, attacks, json_of, one, read, text_of, workbook


def zipped(name, contents):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(name, contents)
    return saved.getvalue()


REFUSED = {
    "There is nothing in it": lambda: b"\xef\xbb\xbf \n",
    "The limit is 10 MB": lambda: b" " * (MAX_BYTES + 1),
    "The limit is 20,000 rows": lambda: "Name,AC,HP\n" + "a,1,1\n" * (MAX_ROWS + 1),
    "Row 2: The limit is 300 columns": lambda: "Name,AC,HP\n" + "a," * (MAX_COLUMNS + 1),
    "64 levels of nesting": lambda: "[" * 65 + "]" * 65,
    "levels of nesting": lambda: "[" * 100_000,
    "once unpacked": lambda: zipped("xl/workbook.xml", bytes(MAX_UNPACKED + 1)),
    "This workbook is damaged": lambda: workbook(Foes=[["Name"]])[:-40],
    "not a workbook": lambda: zipped("word/document.xml", "text"),
    "This is a PDF": lambda: b"%PDF-1.7",
    "not text": lambda: b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
    "broken at line 3": lambda: text_of("monsters.json")[:120],
    "twice in one object": lambda: '{"name": "Eel", "hit_points": 3, "hit_points": 30}',
    "too long to read": lambda: '{"hit_points": ' + "9" * 5000 + "}",
    "holds no creature or weapon": lambda: '[{"name": "Blinded"}]',
    "Row 2: A quotation mark": lambda: 'Name,AC,HP\n"Eel,12,9\nOx,10,20\n',
    "No stat block, spreadsheet or JSON": lambda: "Dear diary",
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(message):
    with pytest.raises(RulesError, match=message):
        read(REFUSED[message]())


def test_a_stranger_among_records_is_named():
    reading = read([*json_of("monsters.json"), {"name": "Ox"}])
    assert len(reading.drafts) == 1
    assert reading.problems[0].startswith("Record 2 (Ox): It is not")


@pytest.mark.parametrize("dress", ["```json\n{}\n```", "// saved today\n{}", "\ufeff{}"])
def test_json_is_read_as_it_is_copied_and_damage_behind_a_save_is_kept_apart(dress):
    crab = one(dress.format(text_of("monsters.json").replace(": 13,", ": 13.0,")))
    assert (crab.sheet["defense"], crab.sheet["max_hp"]) == (14, 13)
    assert attacks(crab) == {
        "Pincer": (3, "1d6+1[bludgeoning]"),
        "Pincer (save)": ("DC 11 Constitution save, for half damage", "2d6[poison]"),
    }


def says_something(source, ruleset):
    try:
        reading = read(source, ruleset)
    except RulesError as error:
        return bool(str(error))
    return bool(reading.drafts or reading.problems)


def places(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    return [place for key in keys for place in [(value, key), *places(value[key])]]


JUNK = [None, "", [], {}, True, -1, 1e308, 10**11, "x", "1d6", "@mod", [[1]], {"a": 1}, "\ud800", "max(", 2.5]


@settings(max_examples=150, deadline=None, database=None)
@given(st.sampled_from(["actor.json", "beyond.json", "monsters.json"]), st.data())
def test_json_with_any_value_changed_gives_drafts_or_a_message(name, data):
    document = json_of(name)
    found = places(document)
    parent, key = found[data.draw(st.integers(0, len(found) - 1))]
    parent[key] = data.draw(st.sampled_from(JUNK))
    assert says_something(json.dumps(document), "5e")


@settings(max_examples=150, deadline=None, database=None)
@given(st.sampled_from(["foes.csv", "stat-blocks.txt", "adversaries.md"]), st.integers(0, 1500), st.binary(max_size=4))
def test_text_with_any_bytes_changed_gives_drafts_or_a_message(name, at, junk):
    text = (FILES / name).read_bytes()
    at %= len(text)
    assert says_something(text[:at] + junk + text[at + 2 :], "daggerheart" if name.endswith("md") else "psr")


@pytest.mark.parametrize(
    ("text", "what"),
    [
        ('[eel]\nname = "Eel"\nac = 12\nhp = 9\n', "TOML"),
        ("<creatures><creature><name>Eel</name>\n<ac>AC 12</ac>\n<hp>HP 9</hp></creature></creatures>", "XML"),
        ("Eel\nAC 15; Fort +5, Ref +7, Will +3\nHP 20\n", "a stat block with Fortitude"),
    ],
)
@pytest.mark.parametrize("ruleset", ["5e", "daggerheart"])
def test_another_format_is_not_taken_for_prose(text, what, ruleset):
    with pytest.raises(RulesError, match=f"This is {what}.*ToHit reads"):
        read(text, ruleset)


@pytest.mark.parametrize("dress", ["{}", "```\n{}```"])
def test_a_stat_block_typed_with_colons_is_not_taken_for_yaml(dress):
    assert one(dress.format("Name: Eel\nAC: 12\nHP: 9\nSpeed: 30 ft.\n")).sheet["max_hp"] == 9


def test_json_of_an_unknown_shape_is_described_in_words():
    reading = read({"name": "Eel", "armor_class": 12, "hit_points": {"most": 9}})
    assert reading.problems == ["Record 1 (Eel): “hit_points” is a JSON object, which is not text."]
    assert reading.remarks[-1].startswith("ToHit reads")
