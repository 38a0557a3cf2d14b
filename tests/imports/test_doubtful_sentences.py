"""Sentences that look like ones that can be run, and say something else."""

import pytest

from ..play.fights import fight, step
from .reading import one

CLAW = "Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 5 (1d6 + 2) slashing damage."


def rows(traits="", actions=""):
    block = f"Imp\nSmall fiend\nArmor Class 12\nHit Points 9\n{traits}\nActions\n{actions}\nClaw. {CLAW}\nTail. {CLAW}"
    return {each.name: each.stats for each in one(block).abilities}


@pytest.mark.parametrize(
    "text",
    [
        "The imp regains 10 hit points at the start of its turn. This works only while it is in water.",
        "Any ally within 10 feet of the imp has advantage on attack rolls against a prone creature.",
        "No creature has advantage on attack rolls against the imp.",
    ],
)
def test_a_trait_that_is_limited_or_anothers_stays_text(text):
    assert rows(f"Knack. {text}") == {}


def test_healing_for_another_creature_is_not_the_healers_own():
    text = "Touch. The imp touches another creature. The creature magically regains 7 (2d6) hit points."
    assert rows(actions=text)["Touch"]["whom"] == "ally"


def test_what_a_multiattack_then_does_is_added_to_it():
    found = rows(actions="Multiattack. The imp makes two claw attacks. It then makes one tail attack.")
    assert [each["sequence"] for each in found.values()] == [["Claw 2", "Tail 1"]]


def test_a_charge_goes_with_the_attack_that_it_names():
    text = "If the imp moves at least 20 feet straight toward a target and then hits it with a tail attack on the same"
    assert (
        rows(f"Charge. {text} turn, the target takes an extra 7 (2d6) piercing damage.")["Charge"]["only_for"] == "Tail"
    )


def test_a_size_limit_spares_one_whose_sheet_shows_it_is_larger(db):
    block = f"Imp\nSmall fiend\nArmor Class 12\nHit Points 9\nActions\nClaw. {CLAW}"
    block += " If the target is a Large or smaller creature, it has the Prone condition."
    cast = [{"import": block}, {"name": "Ox", "size": "large"}, {"name": "Whale", "size": "huge"}]
    claw = {"by": "Imp", "what": "Claw", "d20": [15], "d6": [1]}
    ox, whale = {"Ox": {"has": ["prone"]}}, {"Whale": {"hp": 7, "lacks": ["prone"]}}
    fight("5e", cast, step("use", at="Ox", expect=ox, **claw), step("use", at="Whale", expect=whale, **claw))
