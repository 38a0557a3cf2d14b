import pytest

from characters.damage_types import check_spelling
from combat.rules.registry import find_ruleset, rulesets


@pytest.mark.parametrize(
    ("ruleset", "typed", "read"),
    [
        ("5e", "1d8+3 slashing plus 1d6 fire", "1d8+3[slashing]+1d6[fire]"),
        ("5e", "7 (1d8 + 3) slashing damage plus 3 (1d6) fire damage", "1d8+3[slashing]+1d6[fire]"),
        ("5e", "2d6 Slashing, 1d4 cold and 2 acid", "2d6[slashing]+1d4[cold]+2[acid]"),
        ("5e", "1d8[slash] and d6 frost", "1d8[slashing]+d6[cold]"),
        ("5e", "10 points of fire damage", "10[fire]"),
        ("5e", "1d6 plus 2", "1d6+2"),
        ("5e", "2d6 min 2 + 1 fire # and 3 more", "2d6min2+1[fire]"),
        ("psr", "1d8[slashing]+1d4[Bludgeoning]", "1d8[slash]+1d4[bash]"),
        ("daggerheart", "d8+3 phy", "d8+3[physical]"),
        ("daggerheart", "d8[phy/mag]", "d8[physical/magic]"),
    ],
)
def test_damage_is_read_as_people_write_it(ruleset, typed, read):
    assert str(find_ruleset(ruleset).weapon.read({"damage": typed}).damage) == read


def test_a_sheets_lists_are_read_in_the_games_own_words():
    assert find_ruleset("psr").sheet.read({"resistant": "Slashing, slash, piercing"}).resistant == ("slash", "pierce")


@pytest.mark.parametrize("rules", rulesets().values(), ids=rulesets())
def test_each_rulesets_example_is_in_its_own_types(rules):
    example = rules.damage_types.example
    assert example in rules.weapon.fields["damage"].help
    assert check_spelling(rules.weapon.read({"damage": example.partition(" ")[0]}), ["damage"]) == []


def test_a_type_that_is_none_is_kept_with_a_warning():
    weapon = find_ruleset("daggerheart").weapon.read({"damage": "d8[fire]"})
    assert check_spelling(weapon, ["damage"])[0].endswith("They have: physical, magic.")
