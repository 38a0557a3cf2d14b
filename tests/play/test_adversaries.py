"""Daggerheart's adversaries, imported and played."""

import pytest

from .fights import cases, fight, play, step

pytestmark = pytest.mark.django_db

SABRE = {"name": "Sabre", "damage": "d8"}
PARTY = [{"name": name, "role": "pc", "major": 7, "severe": 13, "weapons": [SABRE]} for name in ("Ash", "Bryn")]
MOMENTUM = "Momentum - Reaction: When the Brute makes a successful attack against a PC, you gain a Fear."


def brute(*features, **more):
    top = "Brute\nTier 1 Solo\nDifficulty: 10 | Thresholds: 8/16 | HP: 6 | Stress: 1\nATK: +0 | Fist: Melee | 1d10 phy"
    return {"import": "\n".join((top, "FEATURES", *features)), **more}


@pytest.mark.parametrize("case", cases("adversaries"), ids=lambda case: case["name"])
def test_each_case_gives_its_answers(case):
    assert len(play(case)) == len(case["steps"])


def test_momentum_brings_one_fear_for_an_attack_and_none_for_a_miss_or_a_reaction_roll():
    sweep = "Sweep - Action: Make a standard attack against all targets within Close range."
    roar = "Roar - Action: All targets nearby must succeed on a Presence Reaction Roll (9) or mark a Stress."
    fight(
        "daggerheart",
        [*PARTY, brute(MOMENTUM, sweep, roar)],
        step("use", {"table": {"fear": 2}}, by="Brute", what="Fist", at="Ash", d20=[2]),
        step("use", {"table": {"fear": 3}}, by="Brute", what="Sweep", at=["Ash", "Bryn"], d20=[12], d10=[1]),
        step("use", {"table": {"fear": 3}, "Ash": {"stress": 0}}, by="Brute", what="Roar", at="Ash", d12=[8, 2]),
        step("use", {"table": {"fear": 3}, "Ash": {"stress": 1}}, by="Brute", what="Roar", at="Ash", d12=[1, 2]),
    )


def test_what_a_hit_costs_is_not_paid_for_a_miss():
    gore = "Gore - Action: Make an attack against a target. On a success, mark a Stress to deal 2d6 physical damage."
    fight(
        "daggerheart",
        [*PARTY, brute(gore)],
        step("use", {"Brute": {"stress": 0}}, by="Brute", what="Gore", at="Ash", d20=[2]),
        step("use", {"Brute": {"stress": 1}, "Ash": {"hp": 4}}, by="Brute", what="Gore", at="Ash", d20=[12], d6=[4, 4]),
        step("use", refused=True, by="Brute", what="Gore", at="Ash"),
    )


def test_a_horde_weakens_only_its_standard_attack():
    twice = "Twice - Action: Make a standard attack against two targets."
    slam = "Slam - Action: Make an attack against a target. On a success, deal 1d8 physical damage."
    fight(
        "daggerheart",
        [*PARTY, brute("Horde (1d4) - Passive: It thins.", twice, slam, tracks={"hp": 3})],
        step("use", {"Ash": {"hp": 5}}, by="Brute", what="Twice", at="Ash", d20=[12], d4=[4]),
        step("use", {"Ash": {"hp": 3}}, by="Brute", what="Slam", at="Ash", d20=[12], d8=[8]),
    )


def test_relentless_counts_the_spotlights_of_a_gm_turn():
    fight(
        "daggerheart",
        [*PARTY, brute("Relentless (2) - Passive: It keeps coming.")],
        step("start"),
        step("spotlight", {"Brute": {"relentless": 1}, "table": {"fear": 1}}, at="Brute"),
        step("spotlight", {"Brute": {"relentless": 0}, "table": {"fear": 0}}, at="Brute"),
        step("spotlight", {"Brute": {"relentless": 0}}, at="Brute"),
        step("spotlight", {"Brute": {"relentless": 2}}, at="Ash"),
    )


def test_a_tag_teams_damage_spills_over_as_one():
    fight(
        "daggerheart",
        [PARTY[0] | {"tracks": {"hope": 3}}, PARTY[1], {"name": "Imp", "count": 4, "max_hp": 1, "minion": 4}],
        step("use", by="Ash", what="Sabre", at="Imp 1", d12=[9, 3, 8, 3], d8=[4, 4], **{"with": "Bryn"}),
        step("react", {"Imp 3": {"hp": 0}, "Imp 4": {"hp": 1}}, by="Bryn", what="Minion"),
        step("undo", {"Imp 1": {"hp": 0}, "Imp 3": {"hp": 1}}, step=2),
    )
