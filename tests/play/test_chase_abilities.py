"""CHASE at the table: what actions are spent on, Charging Strikes, and Damage Reduction."""

import pytest

from .fights import fight, step

pytestmark = pytest.mark.django_db

LANCE = {"name": "Lance", "damage": "1d8[piercing]", "traits": ["charging_strikes"]}
SWORD = {"name": "Sword", "damage": "1d6[slashing]"}
MEND = {"name": "Mend", "whom": "ally", "does": "healing", "damage": "1d4", "plus": "spell"}


def chase(*steps, weapons=(LANCE, SWORD, MEND), foe=None, house=None, **sheet):
    """It is Ana's turn. She has +3 to hit and +2 to damage, and the Thug has AC 15."""
    cast = [
        {"name": "Ana", "role": "pc", "strength": 2, "max_hp": 40, "weapons": list(weapons), **sheet},
        {"name": "Thug", "max_hp": 60, "defense": 15, "weapons": [SWORD], **(foe or {})},
    ]
    return fight("chase", cast, step("start", order=["Ana", "Thug"]), *steps, house_rules=house or {})


def use(what, expect=None, at="Thug", **more):
    return step("use", expect, by="Ana", what=what, at=[at], **more)


def test_an_action_is_spent_in_one_tap_and_only_in_turn():
    def spend(left, by="Ana", **more):
        return step("check", {"Ana": {"actions": left}}, by=by, what="spend_action", **more)

    chase(
        spend(2),
        spend(2, by="Thug", refused=True),
        use("Sword", d20=[2]),
        spend(0, refused=True),
        step("undo", {"Ana": {"actions": 1}}, step=2),
    )


def test_healing_costs_actions_and_sets_off_nothing_meant_for_attacks():
    untouched = {"banked": 0, "off_hand": 0, "penalty": 0, "attack_actions": 0}
    chase(
        step("damage", at=["Ana"], amount="10"),
        use("Mend", {"Ana": {"hp": 35, "actions": 2, **untouched}}, at="Ana", options={"actions": 1}, d4=[2]),
        use("Mend", at="Ana", options={"actions": 3}, refused=True),
        house={"multiattack_penalty": True},
        additional_attacks=1,
        intelligence=3,
    )


def test_an_ability_costs_the_actions_on_its_record():
    aim = {"name": "Aim", "whom": "self", "actions": 1, "grants": ["advantage_attacks"], "ends_early": ["used"]}
    trip = {"name": "Trip", "actions": 1, "inflicts": ["prone"]}
    chase(
        use("Aim", {"Ana": {"actions": 2}}, at="Ana"),
        use("Trip", {"Ana": {"actions": 1, "effects": []}, "Thug": {"has": ["prone"], "hp": 60}}, d20=[2, 12]),
        use("Trip", {"Ana": {"actions": 0, "off_hand": 0}}, options={"actions": 3}, d20=[2]),
        weapons=(aim, trip),
    )


def test_a_failed_save_brings_off_guard():
    feint = {"name": "Feint", "actions": 1, "resolution": "save_none", "save": "will_save", "conditions": ["off_guard"]}
    chase(use("Feint", d20=[12]), use("Sword", {"Thug": {"hp": 57}}, d20=[9], d6=[1]), weapons=(SWORD, feint))


def test_several_attacks_in_turn_have_one_price():
    chase(
        use("Twice", options={"actions": 1}, refused=True),
        use("Twice", {"Ana": {"actions": 1}, "Thug": {"hp": 53}}, d20=[12, 12], d6=[1, 2]),
        weapons=(SWORD, {"name": "Twice", "sequence": "Sword 2"}),
    )


def test_a_charge_multiplies_by_its_actions_and_goes_through_blockstun():
    after = {"Ana": {"actions": 0}, "Thug": {"armor_hp": 0, "hp": 52, "conditions": []}}
    chase(
        use("Sword", options={"charge": "3"}, refused=True),
        use("Lance", after, options={"charge": "3"}, d20=[12], d8=[1, 2, 3]),
        step("fix", {"Ana": {"actions": 1}, "Thug": {"hp": 57}}, step=3, options={"charge": "2"}, faces={}),
        foe={"armor_hp": 4},
    )


def test_a_charge_can_merge_banked_attacks():
    chase(
        use("Lance", options={"charge": "banked"}, refused=True),
        step("check", {"Ana": {"banked": 2}}, by="Ana", what="bank_2"),
        use(
            "Lance",
            {"Ana": {"banked": 0, "actions": 1}, "Thug": {"hp": 53}},
            options={"charge": "banked"},
            d20=[12],
            d8=[1, 2],
        ),
        additional_attacks=1,
    )
