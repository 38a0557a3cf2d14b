"""A ruleset written against release 0.1.0 finds every name where it was."""

from importlib import import_module

import pytest

RELEASED = {
    "attack": """
        AnyAttack AnyAttempt AnyBlow Attack Attempt Blow Choice Creature DiceField Edge H_co MAX_VOLLEY
        Number O_co OptionalNumber Options Record RulesError S_co Sheet Term Toggle W_co Weapon bonuses
        edge_term edges parse printed terms_of titled
    """,
    "creature": """
        Condition Creature Edge Effect Gauge MAX_DEFENSE Moment NamedNumbers Note Number Record Refused
        Role Ruling STATUS S_co Sheet Status Track Words put ruling
    """,
    "damage": """
        AnyAttack Creature Damage Node Pool Portion Resist Rolled Sum Term each_pool first_pool has_dice
        land parse total_of typed_terms types_of with_extras with_pools
    """,
    "expression": """
        DividesByZero Keep MAX_EXPLOSIONS MAX_THROWN Node Part Pool Product RulesError Sum bounds
        has_dice maximised pools repeated with_pools
    """,
    "fields": """
        Allies Chip Choice DiceField Field Flags MAX_DICE_VALUE MAX_LIST MAX_NAME NamedNumbers Number
        OptionalNumber Record RulesError Sum T Toggle Words bounds parse quoted titled unknown
        whole_number
    """,
    "ruleset": """
        Attack Attempt Blow Check Condition Creature INITIATIVE Options Outcome Plan Reaction Record
        Refused Resist Rest Role Ruleset Ruling STATUS Sheet SomeAttack SomeAttempt SomeBlow
        SomeCreature Status TABLE TEMPORARY_HP Term Throw Track Turns Weapon hit_points lose_hit_points
        ruling
    """,
    "terms": """
        Dice Face Hand Judge Node Outcome Part Plan Rolled Sum Tally Term Throw Verdict has_dice
        roll_plan roll_terms summed terms_of total_of
    """,
    "tracks": """
        Effect Gauge Moment STATUS State TABLE Track expire fold put
    """,
}


@pytest.mark.parametrize("name", RELEASED)
def test_a_module_that_the_example_ruleset_imports_has_every_name_that_it_had(name):
    module = import_module(f"combat.rules.{name}")
    assert [each for each in RELEASED[name].split() if not hasattr(module, each)] == []
