from fractions import Fraction

import pytest

from combat.rules import attack_odds, resolve_attack
from combat.rules.dice.distribution import NoOdds
from combat.rules.documents import read_attack
from combat.rules.odds import chances, odds
from combat.rules.registry import rulesets
from tests.bench.odds import ATTACKS, agree, ours


def attack(ruleset="bg3", **parts):
    return {"ruleset": ruleset, "weapon": {"damage": "1d4", "attack_bonus": 0}, "target": {"defense": 11}} | parts


@pytest.mark.parametrize("name", ATTACKS)
def test_the_whole_damage_distribution_agrees_with_icepool(name):
    document, with_icepool = ATTACKS[name]
    assert agree(ours(document), with_icepool())


def test_odds_are_printed_as_fractions_with_misses_as_no_damage():
    found = attack_odds(attack(weapon={"damage": "3", "attack_bonus": 0}))
    assert found == {"hit": "1/2", "critical": "1/20", "mean_damage": "3/2", "damage_odds": {"0": "1/2", "3": "1/2"}}


def test_each_damage_type_is_floored_and_resisted_by_itself():
    weapon = {"damage": "1d2-5[cold]+1d2[fire]+1d2[acid]", "resolution": "automatic", "attack_bonus": 0}
    found = attack_odds(attack(weapon=weapon, target={"resistant": ["fire"]}))
    assert found["damage_odds"] == {"1": "1/4", "2": "1/2", "3": "1/4"}


def test_against_a_save_a_hit_is_a_failed_save_and_a_success_takes_half():
    weapon = {"kind": "ranged_spell", "damage": "9", "resolution": "save_half", "save": "dexterity_save", "save_dc": 16}
    found = attack_odds(attack(weapon=weapon))
    assert (found["hit"], found["damage_odds"]) == ("3/4", {"4": "1/4", "9": "3/4"})


def test_the_chance_to_hit_is_known_even_where_the_damage_is_past_the_budget():
    ruleset, huge = read_attack(attack(weapon={"damage": "900d900", "attack_bonus": 0}))
    assert chances(ruleset, huge).hit == Fraction(1, 2)
    with pytest.raises(NoOdds):
        odds(ruleset, huge)


@pytest.mark.parametrize("ruleset", rulesets())
@pytest.mark.parametrize(
    "options", [{"bonus": "300d100"}, {"extra_damage": "200d100kh100"}, {"bonus": "1d9000/1d9000"}]
)
def test_past_the_budget_odds_are_given_up_and_rolling_still_works(ruleset, options):
    document = attack(ruleset, options=options)
    with pytest.raises(NoOdds):
        attack_odds(document)
    assert resolve_attack(document)["total"] > 0
