"""CHASE's worked examples and rulings (model-labelled), beyond those in cases/."""

import pytest

from combat.rules import resolve_attack
from combat.rules.errors import Refused
from combat.rules.registry import find_ruleset
from combat.rules.samples import samples

from .scene import Scene, attack, labels, shown

ARMS = samples(find_ruleset("chase")).weapons
SWORD, DAGGER = ARMS["Base Sword"], ARMS["Dagger"]
HERO = {"strength": 4}
UNTOUCHABLE = {"defense": 99}
BOW = {"kind": "ranged", "damage": "1d8"}
RAY = {"kind": "ranged_spell", "damage": "1d8[fire]"}
SQUALL = RAY | {"resolution": "save_half", "save": "reflex_save"}


def chase(weapon, attacker=None, target=None, house=None, **options):
    return attack("chase", weapon, HERO | (attacker or {}), target, house, **options)


def on_turn(hero=None, **house):
    return Scene("chase", HERO | (hero or {}), UNTOUCHABLE, **house).start_turn("hero")


def flat(amount, **weapon):
    return {"attack_bonus": 0, "damage": str(amount), **weapon}


ATTACKS = {
    "Advantage helps both ladders' d12s": (
        chase(
            SWORD,
            None,
            {"defense": 20},
            advantage=1,
            bonus_stages=5,
            penalty_stages=5,
            d20=[2, 8],
            d12=[3, 9, 2, 7],
            d6=[1],
        ),
        ("hit", 20, 5),
    ),
    "Disadvantage hurts them": (
        chase(SWORD, disadvantage=1, bonus_stages=5, penalty_stages=5, d20=[2, 8], d12=[3, 9, 2, 7]),
        ("miss", 3, 0),
    ),
    "a purchase climbs the ladder": (
        chase(SWORD, actions=3, advantage=1, bonus_stages=1, d20=[2, 3], d6=[2, 1]),
        ("hit", 10, 5),
    ),
    "a second degree on a +9 weapon comes at 19": (
        chase(DAGGER, {"proficiency_bonus": 7}, d20=[18], d4=[1, 1, 1]),
        ("critical", 29, 15),
    ),
    "a natural 1 can hit by house rule": (
        chase(SWORD, None, {"defense": 6}, {"natural_one_can_hit": True}, d20=[1], d6=[1]),
        ("hit", 6, 5),
    ),
    "an off-hand d4 becomes 1": (chase(DAGGER, off_hand=True, d20=[5]), ("hit", 10, 1)),
    "which a critical multiplies": (chase(DAGGER, off_hand=True, d20=[14]), ("critical", 19, 2)),
    "Multiweapon Fighting restores only the attribute": (
        chase(ARMS["Mace"], {"multiweapon_fighting": True}, off_hand=True, d20=[5], d4=[2]),
        ("hit", 10, 6),
    ),
    "the house rule restores both": (
        chase(ARMS["Mace"], None, None, {"full_off_hand": True}, off_hand=True, d20=[5], d6=[6]),
        ("hit", 10, 10),
    ),
    "the off hand ignores the actions paid": (chase(DAGGER, off_hand=True, actions=1, d20=[5]), ("hit", 10, 1)),
    "so does the Multiattack Penalty": (
        chase(SWORD, {"role": "npc"}, None, {"multiattack_penalty": True}, actions=1, d20=[5], d6=[1]),
        ("hit", 10, 5),
    ),
    "an unarmed critical doubles": (chase({"kind": "unarmed"}, d20=[15]), ("critical", 20, 10)),
    "a printed critical doubles as printed": (
        chase({"attack_bonus": 5, "damage": "1d6+2"}, d20=[15], d6=[1, 2]),
        ("critical", 20, 7),
    ),
    "vulnerability doubles": (chase(flat("11[fire]"), None, {"vulnerable": ["fire"]}, d20=[10]), ("hit", 10, 22)),
    "and resistance cancels it": (
        chase(flat("11[fire]"), None, {"vulnerable": ["fire"], "resistant": ["fire"]}, d20=[10]),
        ("hit", 10, 11),
    ),
    "Off-Guard costs the attacker 3": (chase(SWORD, {"conditions": ["off_guard"]}, d20=[7]), ("miss", 9, 0)),
    "Prone hampers a shot": (chase(BOW, None, {"conditions": ["prone"]}, d20=[19, 2]), ("miss", 3, 0)),
    "so 1 action then brings a Penalty Die": (
        chase(BOW, None, {"conditions": ["prone"]}, actions=1, d20=[19, 9], d4=[1]),
        ("miss", 9, 0),
    ),
    "a spell attack adds its attribute": (chase(RAY, {"intelligence": 3}, d20=[6], d8=[2]), ("hit", 10, 5)),
    "a save's DC starts from 10": (chase(SQUALL, {"intelligence": 3}, d20=[13], d8=[7]), ("failure", 13, 7)),
    "a critical save still takes half": (chase(SQUALL, d20=[20], d8=[7]), ("success", 20, 3)),
}


@pytest.mark.parametrize(("document", "expected"), ATTACKS.values(), ids=ATTACKS)
def test_an_attack_follows_the_rules(document, expected):
    assert shown(document) == expected


def test_three_hasty_attacks_each_have_disadvantage_and_use_up_the_turn():
    scene = on_turn()
    assert [scene.attack(SWORD, 15, 4, actions=1).roll.total for _ in range(3)] == [9, 9, 9]
    with pytest.raises(Refused, match="Actions: 0 of 1"):
        scene.attack(SWORD, actions=1)
    assert scene.start_turn("hero")["hero"]["actions"] == 3


def test_two_banked_hasty_attacks_both_weigh_on_the_first_roll():
    scene = on_turn()
    scene.check("bank_1")
    scene.check("bank_1")
    assert [scene.attack(SWORD, 15, 10, 3).roll.total, scene.attack(SWORD, 10).roll.total] == [12, 15]
    assert scene.tracks("hero", "actions", "banked") == (1, 0)


def test_a_banked_careful_attack_has_advantage():
    scene = on_turn()
    scene.check("bank_3")
    assert "Advantage (3 actions)" in labels(scene.attack(SWORD, 4, 15))


def test_what_is_banked_lapses_with_the_turn():
    scene = on_turn()
    scene.check("bank_1")
    assert scene.start_turn("foe").tracks("hero", "banked", "hasty") == (0, 0)


def test_banking_is_offered_on_ones_own_turn_at_prices_one_can_pay():
    scene = on_turn()
    assert (scene.offered("hero"), scene.offered("foe")) == (["bank_1", "bank_2", "bank_3", "spend_action"], [])
    scene.check("bank_2")
    assert scene.offered("hero") == ["bank_1", "spend_action"]
    assert scene.start_turn("foe").offered("foe") == ["bank_2", "spend_action"]


def test_additional_attack_comes_once_a_turn_and_is_a_plain_attack():
    scene = on_turn({"additional_attacks": 1})
    scene.attack(SWORD, 15, 4, actions=1)
    assert scene.attack(SWORD, 15, actions=1).roll.total == 20
    scene.attack(SWORD, 15)
    assert scene.tracks("hero", "actions", "banked") == (0, 0)


def test_out_of_turn_nothing_is_counted():
    scene = on_turn().start_turn("foe").set("hero", actions=0)
    assert scene.attack(SWORD, 10).roll.total == 15


def test_each_main_hand_attack_earns_one_free_off_hand_attack():
    scene = on_turn()
    scene.attack(SWORD, 10)
    scene.attack(DAGGER, 10, off_hand=True)
    assert scene["hero"]["actions"] == 1
    with pytest.raises(Refused, match="must follow"):
        scene.attack(DAGGER, off_hand=True)


def test_a_spell_earns_no_off_hand_attack():
    scene = on_turn()
    scene.attack(RAY, 10)
    with pytest.raises(Refused, match="must follow"):
        scene.attack(DAGGER, off_hand=True)


def test_a_spell_with_a_save_costs_the_actions_chosen_and_brings_no_additional_attack():
    scene = on_turn({"additional_attacks": 1})
    scene.attack(SQUALL, 10, 1, actions=3)
    assert scene.tracks("hero", "actions", "banked") == (0, 0)


@pytest.mark.parametrize(
    ("weapon", "additional", "totals"),
    [(SWORD, 1, [15, 12, 9, 6]), (DAGGER, 3, [15, 13, 11, 9, 7, 6]), (RAY, 0, [11, 11, 11])],
)
def test_the_multiattack_penalty_grows_by_3_or_2_up_to_9(weapon, additional, totals):
    scene = on_turn({"additional_attacks": additional}, multiattack_penalty=True)
    assert [scene.attack(weapon, 10).roll.total for _ in totals] == totals
    assert scene.start_turn("hero").attack(weapon, 10).roll.total == totals[0]


@pytest.mark.parametrize(
    ("hp", "weapon", "left"),
    [
        (15, flat(12), 11),
        (15, flat(3), 12),
        (11, flat(5), 6),
        (15, flat(12, traits=["two_hand_only"]), 3),
        (15, flat(12, traits=["two_hand_only"], kind="ranged"), 11),
        (15, flat(12, resolution="save_none", save="will_save", save_dc=20), 3),
    ],
)
def test_blockstun_stops_a_blow_at_bloodied(hp, weapon, left):
    scene = Scene("chase", {"max_hp": 21}).set("hero", hp=hp)
    scene.attack(weapon, 10, actor="foe", target="hero")
    assert (scene["hero"]["hp"], scene.conditions("hero")) == (left, {"bloodied"} if left <= 11 else set())


def test_breaking_a_monsters_armor_leaves_it_off_guard_until_its_turn():
    scene = Scene("chase", HERO, {"defense": 15, "armor_hp": 4, "max_hp": 20})
    scene.attack(SWORD, 10, 5)
    assert (scene.tracks("foe", "armor_hp", "hp"), scene.conditions("foe")) == ((0, 20), {"off_guard"})
    assert scene.attack(SWORD, 7, 1).outcome.verdict == "hit"
    assert scene.start_turn("foe").conditions("foe") == set()


@pytest.mark.parametrize(
    ("foe", "weapon", "left", "conditions"),
    [
        ({}, flat(15), (0, 0, 7), set()),
        ({"breakpoint": True}, flat(15), (0, 0, 10), {"off_guard"}),
        ({"armor_hp": 4}, flat(5), (0, 1, 20), set()),
        ({"armor_hp": 4}, flat(9, traits=["two_hand_only"]), (0, 0, 17), set()),
        ({"armor_hp": 4}, flat("5[poison]"), (0, 4, 17), {"off_guard"}),
    ],
)
def test_damage_goes_through_temporary_then_armor_hit_points(foe, weapon, left, conditions):
    scene = Scene("chase", foe={"max_hp": 20} | foe).set("foe", temp_hp=2)
    scene.attack(weapon, 10)
    assert (scene.tracks("foe", "temp_hp", "armor_hp", "hp"), scene.conditions("foe")) == (left, conditions)


def test_armor_refills_after_a_fight_or_a_swift_rest():
    scene = Scene("chase", {"armor_hp": 5}).hurt("hero", 7)
    assert scene.apply(*scene["hero"].reset("fight")).tracks("hero", "armor_hp", "hp") == (5, 8)
    assert scene.hurt("hero", 2).rest("short").tracks("hero", "armor_hp", "hp") == (5, 8)


def test_the_dying_cannot_attack():
    with pytest.raises(Refused, match="Dying"):
        Scene("chase").hurt("hero", 10).attack(SWORD)


@pytest.mark.parametrize(
    ("check", "options", "total", "verdict"),
    [
        ("reflex_save", {}, 15, "critical"),
        ("will_save", {"skilled": True}, 10, "success"),
        ("strength", {}, 14, "success"),
        ("strength", {"skilled": True}, 15, "critical"),
    ],
)
def test_checks_and_saves_add_pb_when_proficient_and_are_critical_10_over(check, options, total, verdict):
    result = Scene("chase", HERO | {"saves": ["reflex"]}).check(check, 10, against=5, **options)
    assert (result.roll.total, result.outcome.verdict) == (total, verdict)


def test_the_gm_types_initiative():
    assert "initiative" not in find_ruleset("chase").check


@pytest.mark.parametrize(("over", "multiplier"), [(9, 1), (10, 2), (19, 2), (20, 3), (29, 3), (30, 4)])
def test_only_each_full_ten_over_ac_is_another_degree(over, multiplier):
    attack = {"ruleset": "chase", "weapon": {"damage": "1", "attack_bonus": over}, "faces": {"d20": [10]}}
    assert resolve_attack(attack)["multiplier"] == multiplier


LANCE = {"damage": "1d8[piercing]", "traits": ["charging_strikes"]}


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        (chase(SWORD, {"attack_attribute": "charisma", "charisma": 6}, d20=[5], d6=[1]), ("hit", 12, 7)),
        (chase(SWORD, {"attack_attribute": "charisma", "charisma": 1}, d20=[5], d6=[1]), ("hit", 10, 5)),
        (chase(RAY, {"attack_attribute": "charisma", "charisma": 6}, d20=[9], d8=[1]), ("hit", 10, 1)),
        (chase(LANCE, {"strength": 2}, charge="3", d20=[10], d8=[1, 2, 3]), ("hit", 13, 12)),
        (chase(LANCE, charge="3", extra_damage="1", d20=[15], d8=[1, 1, 1, 1]), ("critical", 20, 22)),
        (chase(flat(11), target={"damage_reduction": 3}, d20=[10]), ("hit", 10, 8)),
        (chase(flat(2), target={"damage_reduction": 3}, d20=[10]), ("hit", 10, 0)),
        (chase(flat("11[fire]"), target={"damage_reduction": 3, "resistant": "fire"}, d20=[10]), ("hit", 10, 2)),
        (chase(flat("5[fire]+5[cold]"), target={"damage_reduction": 3, "reduces": "fire"}, d20=[10]), ("hit", 10, 7)),
    ],
)
def test_a_class_attribute_a_charge_and_damage_reduction(document, expected):
    assert shown(document) == expected
