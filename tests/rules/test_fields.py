import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from combat.rules import RulesError
from combat.rules.fields import (
    Allies,
    Choice,
    DiceField,
    Flags,
    NamedNumbers,
    Number,
    OptionalNumber,
    Record,
    Toggle,
    Words,
    titled,
)
from combat.rules.registry import rulesets
from tests.awkward import awkward_text


class Example(Record):
    score = Number("Score", 10, -5, 30)
    reach = OptionalNumber("Reach")
    proficient = Toggle("Proficient")
    class_ = Choice("Class", "monk", titled("monk", "arcane_trickster"))
    traits = Flags("Traits", titled("finesse", "light"))
    immune = Words("Immune to")
    helpers = Allies("Helpers")
    supplies = NamedNumbers("Supplies")
    damage = DiceField("Damage")


READINGS = [
    ("score", " +12 ", 12),
    ("score", "−3", -3),
    ("score", 12.0, 12),
    ("reach", 0, 0),
    ("proficient", True, True),
    ("class", " Arcane Trickster", "arcane_trickster"),
    ("traits", "Light, finesse, light", ["finesse", "light"]),
    ("immune", "Fire; cold\n", ["fire", "cold"]),
    ("immune", "Fire, fire", ["fire"]),
    ("immune", "a" * 58 + "İ", ["a" * 58 + "i\u0307"]),
    ("score", "\x1c5", 5),
    ("supplies", "C++: 2, Ratio::3", ["C++:2", "Ratio::3"]),
    ("damage", "1d6[a\uff03b] # comment", "1d6[a#b]"),
    ("helpers", 2, ["ally 1", "ally 2"]),
    ("supplies", "Arrows 20, Rations: 5, Tracker (+2)", ["Arrows 20", "Rations 5", "Tracker 2"]),
    ("supplies", {"Level 1 slots": 3}, ["Level 1 slots 3"]),
    ("damage", 3, "3"),
    ("damage", "1D8 + 3 Slashing damage", "1d8+3[slashing]"),
    ("damage", "/r d8 (fire)", "d8[fire]"),
]


@pytest.mark.parametrize(("name", "typed", "stored"), READINGS)
def test_a_value_is_stored_in_one_form_which_reads_back_the_same(name, typed, stored):
    record = Example.read({name: typed})
    assert record.as_json() == {name: stored}
    assert Example.read(json.loads(json.dumps(record.as_json())))[name] == record[name]


@pytest.mark.parametrize(
    ("name", "typed", "cause"),
    [
        ("score", 31, "from -5 to 30"),
        ("score", 1.5, "not a whole number"),
        ("score", True, "not a whole number"),
        ("score", float("nan"), "not a whole number"),
        ("proficient", "yes", "neither true nor false"),
        ("class", "munk", "Did you mean “monk”"),
        ("traits", ["zzz"], "Choose from: finesse, light"),
        ("immune", [1], "not a list of names"),
        ("immune", [str(n) for n in range(41)], "limit is 40"),
        ("immune", "a" * 59 + "İ", "60 characters each"),
        ("immune", "fi\0re", "“fi\ufffdre” holds a character that cannot be printed"),
        ("helpers", ["\ud800"], "“\ufffd” holds a character that cannot be printed"),
        ("supplies", {"Arr\0ws": 2}, "cannot be printed"),
        ("class", "\udfff", "Unknown choice “\ufffd”"),
        ("damage", "1d6 fire] cold", "not a damage type"),
        ("supplies", "Arrows", "a name and then a number"),
        ("damage", "1d6 2", "at character 5"),
        ("damage", "/gmroll 1d6", "secret"),
        ("damage", "1000d10000", "limit of 1,000,000"),
    ],
)
def test_a_bad_value_is_refused_with_its_field_and_the_cause(name, typed, cause):
    with pytest.raises(RulesError, match=f"^{name}: .*{cause}"):
        Example.read({name: typed})


@pytest.mark.parametrize("name", Example.fields)
@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(typed=awkward_text() | st.lists(awkward_text(), max_size=3))
def test_whatever_is_accepted_can_be_stored_and_reads_back_the_same(name, typed):
    record, problems = Example.salvage({name: typed})
    stored, shown = json.loads(json.dumps([record.as_json(), problems], ensure_ascii=False).encode())
    assert "\0" not in "".join([*shown, *(record[name] if name in ("immune", "helpers") else ())])
    assert Example.read(stored)[name] == record[name]


def test_what_is_left_out_or_empty_has_its_default_and_is_not_stored():
    record = Example.read({"score": None, "reach": "", "damage": " ", "class": "monk"})
    assert (record.score, record.reach, record.class_, record.as_json()) == (10, None, "monk", {})


def test_a_changed_copy_leaves_the_record_as_it_was():
    record = Example.read({"score": 3})
    assert (record.but(score=4).score, record.score) == (4, 3)


@pytest.mark.parametrize("ruleset", rulesets().values(), ids=rulesets())
def test_every_declared_default_is_a_value_that_its_field_accepts(ruleset):
    for record in (ruleset.sheet, ruleset.weapon, ruleset.options, ruleset.house_rules):
        for name, field in record.fields.items():
            if field.default is not None:
                assert field.read(field.write(field.default)) == field.default, name
