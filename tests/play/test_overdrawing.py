"""Fix never spends what a later card has spent."""

import pytest

from .fights import fight, step
from .test_abilities import BRUTE, CLERIC, hero, use

pytestmark = pytest.mark.django_db

HEALER = CLERIC | {"slots": [2, 1], "abilities": ["Cure Wounds"]}


def test_a_fix_cannot_take_the_slot_that_a_later_spell_used():
    answers = fight(
        "5e",
        [HEALER],
        use("Ilse", "Cure Wounds", "Ilse"),
        use("Ilse", "Cure Wounds", "Ilse", slot=2),
        step("fix", step=1, options={"slot": 2}, refused=True, expect={"Ilse": {"slots": [1, 0]}}),
        step("undo", step=2),
        step("fix", step=1, options={"slot": 2}, expect={"Ilse": {"slots": [2, 0]}}),
    )
    assert "(2nd slots)" in answers[2]["refused"]


def test_a_slot_that_a_rest_has_brought_back_is_another_slot():
    fight(
        "5e",
        [HEALER],
        use("Ilse", "Cure Wounds", "Ilse"),
        step("rest", what="long"),
        use("Ilse", "Cure Wounds", "Ilse", slot=2),
        step("fix", step=1, options={"slot": 2}, expect={"Ilse": {"slots": [2, 0]}}),
    )


def test_a_fix_cannot_take_more_of_a_pool_than_is_left():
    fight(
        "5e",
        [hero(level=2, abilities=["Lay on Hands"])],
        use("Ana", "Lay on Hands", "Ana", amount=2),
        use("Ana", "Lay on Hands", "Ana", amount=6),
        step("fix", step=1, options={"amount": 5}, refused=True),
        step("fix", step=1, options={"amount": 4}, expect={"Ana": {"left": {"Lay on Hands": 0}}}),
    )


def test_a_smite_that_was_refunded_and_spent_again_does_not_come_back():
    fight(
        "5e",
        [hero(slots=[1], abilities=["Divine Smite", "Bless"]), BRUTE, BRUTE | {"name": "Wall", "defense": 30}],
        use("Ana", "Sword", "Brute", d20=[10], d8=[1]),
        step("react", by="Ana", what="Divine Smite"),
        step("fix", step=1, at="Wall"),
        use("Ana", "Bless", "Ana"),
        step("fix", step=1, at="Brute", refused=True, expect={"Brute": {"hp": 60}}),
    )


def test_a_fix_cannot_buy_more_actions_than_a_turn_has():
    fight(
        "chase",
        [{"name": "Ana", "role": "pc", "weapons": [{"name": "Axe", "damage": "1"}]}, {"name": "Post", "max_hp": 99}],
        step("start", order=["Ana", "Post"]),
        use("Ana", "Axe", "Post", options={"actions": 1}),
        use("Ana", "Axe", "Post", options={"actions": 2}),
        step("fix", step=2, options={"actions": 2}, refused=True),
        step("fix", step=2, options={"advantage": 1}),
    )
