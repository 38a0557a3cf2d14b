"""Whole fights with abilities."""

import pytest

from .fights import cases, fight, play, step

pytestmark = pytest.mark.django_db

CLUB = {"name": "Club", "attack_bonus": 5, "damage": "1d6[bludgeoning]"}
BRUTE = {"name": "Brute", "defense": 12, "max_hp": 60, "weapons": [CLUB]}
SWORD = {"name": "Sword", "attack_bonus": 5, "damage": "1d8[slashing]"}
CLERIC = {"name": "Ilse", "role": "pc", "class": "cleric", "level": 5, "max_hp": 30, "slots": [4, 3, 2]}
STING = {**CLUB, "name": "Sting", "then_save": "constitution_save", "then_dc": 12}


def hero(*own, **sheet):
    return {"name": "Ana", "role": "pc", "defense": 12, "max_hp": 30, "weapons": [SWORD, *own], **sheet}


def brute(*own, **sheet):
    return BRUTE | {"weapons": [CLUB, *own], **sheet}


def use(by, what, *at, **more):
    return step("use", by=by, what=what, at=list(at), **more)


@pytest.mark.parametrize("case", cases("abilities"), ids=lambda case: case["name"])
def test_a_listed_fight(case):
    assert len(play(case)) == len(case["steps"])


def test_a_retargeted_smite_is_paid_for_once_and_not_at_all_if_it_then_misses():
    cast = [
        hero(slots=[2], abilities=["Divine Smite"]),
        BRUTE,
        BRUTE | {"name": "Twin"},
        BRUTE | {"name": "Wall", "defense": 30},
    ]
    fight(
        "5e",
        cast,
        use("Ana", "Sword", "Brute", d20=[10], d8=[1]),
        step("react", by="Ana", what="Divine Smite", d8=[2, 3], expect={"Brute": {"hp": 54}}),
        step("fix", step=1, at="Twin", expect={"Brute": {"hp": 60}, "Twin": {"hp": 54}, "Ana": {"slots": [1]}}),
        step("fix", step=1, at="Wall", expect={"Twin": {"hp": 60}, "Ana": {"slots": [2]}}),
    )


def test_a_further_save_and_its_hit_are_one_blow_with_one_save_for_concentration():
    sting = STING | {"then_damage": "6d6[poison]", "then_half": True}
    answers = fight(
        "5e",
        [CLERIC | {"abilities": ["Shield of Faith"]}, brute(sting)],
        use("Ilse", "Shield of Faith", "Ilse"),
        use(
            "Brute",
            "Sting",
            "Ilse",
            d20=[20, 3, 11],
            d6=[3, 3, *[3] * 6],
            expect={"Ilse": {"hp": 6, "concentrating": None}},
        ),
    )
    assert [each["defense"] for each in answers[1]["results"]] == [12, 12, 12]


def test_one_who_is_immune_to_all_that_a_save_would_bring_makes_none():
    sting = STING | {"then_damage": "1d6[poison]", "conditions": ["poisoned"], "rounds": 2}
    cast = [hero(immune=["poison"], condition_immunities=["poisoned"]), brute(sting)]
    fight("5e", cast, use("Brute", "Sting", "Ana", d20=[15], d6=[2], expect={"Ana": {"hp": 28, "lacks": ["poisoned"]}}))


def test_a_spell_for_humanoids_passes_over_the_undead_and_is_still_paid_for():
    cast = [CLERIC | {"abilities": ["Hold Person"]}, brute(type="undead")]
    after = {"Brute": {"lacks": ["paralyzed"]}, "Ilse": {"slots": [4, 2, 2], "concentrating": None}}
    assert "total" not in fight("5e", cast, use("Ilse", "Hold Person", "Brute", expect=after))[0]["results"][0]


def test_a_multiattack_stops_at_a_target_that_has_fallen_and_goes_on_to_the_next():
    cast = [hero(tracks={"hp": 2}), CLERIC, brute({"name": "Multiattack", "sequence": ["Club 4"]})]
    after = {"Ana": {"hp": 0, "death_failures": 0}, "Ilse": {"hp": 27}}
    fight("5e", cast, use("Brute", "Multiattack", "Ana", "Ilse", d20=[15, 15, 15], d6=[3, 1, 2], expect=after))


def test_a_recharge_is_rolled_only_when_spent_and_stepping_back_takes_it_back():
    breath = CLUB | {"name": "Breath", "resolution": "automatic", "per": "recharge", "recharge": 5}
    fight(
        "5e",
        [hero(), brute(breath)],
        step("start", order=["Brute", "Ana"], d6=[]),
        use("Brute", "Breath", "Ana", d6=[1]),
        use("Brute", "Breath", "Ana", refused=True),
        step("next"),
        step("next", d6=[5], expect={"Brute": {"left": {"Breath": 1}}}),
        step("undo", step=5, expect={"Brute": {"left": {"Breath": 0}}, "table": {"turn": "Ana"}}),
    )


def test_until_the_end_of_my_next_turn_outlasts_the_turn_in_which_it_began():
    hex_ = {"name": "Hex", "resolution": "automatic", "conditions": ["blinded"], "ends": "my_turn_end"}
    fight(
        "5e",
        [hero(hex_), BRUTE],
        step("start", order=["Ana", "Brute"]),
        use("Ana", "Hex", "Brute"),
        step("next"),
        step("next", expect={"Brute": {"has": ["blinded"]}}),
        step("next", expect={"Brute": {"lacks": ["blinded"]}}),
    )


def test_damage_each_turn_can_drop_its_bearer():
    burn = {"name": "Burn", "resolution": "automatic", "each_turn": "1d6[fire]", "rounds": 3}
    fight(
        "5e",
        [hero(burn), brute(max_hp=4)],
        step("start", order=["Ana", "Brute"]),
        use("Ana", "Burn", "Brute"),
        step("next", d6=[4], expect={"Brute": {"hp": 0}}),
    )


@pytest.mark.parametrize("how", [{"do": "condition", "what": "stunned"}, {"do": "set", "tracks": {"hp": 0}}])
def test_concentration_ends_when_its_holder_cannot_act(how):
    cast = [CLERIC | {"abilities": ["Bless"]}, hero()]
    after = {"Ana": {"lacks": ["Bless"]}, "Ilse": {"concentrating": None}}
    fight("5e", cast, use("Ilse", "Bless", "Ana"), step(at="Ilse", expect=after, **how))


def test_a_higher_slot_adds_targets_and_a_lower_one_does_not():
    cast = [CLERIC | {"abilities": ["Bless"]}, hero(count=3)]
    all_four = ("Ilse", "Ana 1", "Ana 2", "Ana 3")
    fight(
        "5e",
        cast,
        use("Ilse", "Bless", *all_four, refused=True),
        use("Ilse", "Bless", *all_four, slot=2, expect={"Ana 3": {"has": ["Bless"]}, "Ilse": {"slots": [4, 2, 2]}}),
    )


def test_a_spell_that_is_still_going_is_used_again_for_nothing_at_the_slot_that_was_paid():
    cast = [CLERIC | {"slots": [0, 1, 0, 1], "abilities": ["Spiritual Weapon"]}, BRUTE]
    fight(
        "5e",
        cast,
        use("Ilse", "Spiritual Weapon", "Brute", slot=4, d20=[15], d8=[1, 1]),
        use("Ilse", "Spiritual Weapon", "Brute", d20=[15], d8=[2, 2], expect={"Ilse": {"slots": [0, 1, 0, 0]}}),
    )


def test_a_reaction_can_strike_back_even_at_the_blow_that_drops_its_user():
    rebuke = {"name": "Rebuke", "when": "when_hit", "reaction": True, "damage": "2d10[fire]", "save_dc": 13}
    rebuke |= {"resolution": "save_half", "save": "dexterity_save"}
    fight(
        "5e",
        [hero(rebuke, tracks={"hp": 1}), BRUTE],
        use("Brute", "Club", "Ana", d20=[15], d6=[3]),
        step("react", by="Ana", what="Rebuke", d20=[13], d10=[5, 5], expect={"Brute": {"hp": 55}, "Ana": {"hp": 0}}),
    )


def test_a_friend_can_answer_a_blow_and_the_ward_is_for_that_blow_only():
    guard = {"name": "Guard", "when": "when_friend_hit", "whom": "ally", "to_defense": 3, "uses": 1}
    fight(
        "5e",
        [hero(), CLERIC | {"weapons": [guard]}, BRUTE],
        use("Brute", "Club", "Ana", d20=[8], d6=[3]),
        step(
            "react", by="Ilse", what="Guard", expect={"Ana": {"hp": 30, "effects": []}, "Ilse": {"left": {"Guard": 0}}}
        ),
    )


def test_a_failed_save_can_be_made_to_succeed():
    resist = {"name": "Resolve", "when": "after_failed_save", "whom": "self", "grants": ["succeeds"], "uses": 2}
    fight(
        "5e",
        [CLERIC | {"abilities": ["Hold Person"]}, brute(resist)],
        use("Ilse", "Hold Person", "Brute", d20=[1]),
        step(
            "react",
            by="Brute",
            what="Resolve",
            expect={"Brute": {"lacks": ["paralyzed"]}, "Ilse": {"concentrating": None}},
        ),
    )


def test_a_last_stand_works_once():
    endure = {"name": "Endure", "when": "at_zero", "whom": "self", "uses": 1}
    fight(
        "5e",
        [hero(endure)],
        step("damage", at="Ana", amount="35", expect={"Ana": {"hp": 1, "lacks": ["prone"]}}),
        step("damage", at="Ana", amount="5", expect={"Ana": {"hp": 0}}),
    )


def test_an_option_is_paid_for_before_the_roll_and_adds_to_it():
    gamble = {"name": "Gamble", "when": "option", "to_attacks": "-5", "to_damage": "10", "uses": 1}
    fight(
        "5e",
        [hero(gamble), BRUTE],
        use("Ana", "Sword", "Brute", options={"using": ["gamble"]}, d20=[12], d8=[1], expect={"Brute": {"hp": 49}}),
        use("Ana", "Sword", "Brute", options={"using": ["gamble"]}, refused=True),
    )


def test_the_dead_cannot_be_healed_and_no_slot_is_lost():
    cast = [CLERIC | {"abilities": ["Cure Wounds"]}, hero()]
    refused = use("Ilse", "Cure Wounds", "Ana", refused=True, expect={"Ilse": {"slots": [4, 3, 2]}})
    fight("5e", cast, step("damage", at="Ana", amount="99"), refused)


def test_regeneration_skips_a_turn_after_fire_and_raises_a_foe_that_was_not_burned():
    regrow = {"name": "Regrow", "when": "turn_start", "whom": "self", "does": "healing", "damage": "10"}
    fight(
        "5e",
        [hero(), brute(regrow | {"stopped_by": ["fire"], "while_down": True})],
        step("start", order=["Ana", "Brute"]),
        step("damage", at="Brute", amount="20[fire]"),
        step("next", expect={"Brute": {"hp": 40}}),
        step("next"),
        step("damage", at="Brute", amount="50"),
        use("Brute", "Club", "Ana", refused=True),
        step("next", expect={"Brute": {"hp": 10}}),
        step("next"),
        step("damage", at="Brute", amount="10[fire]"),
        step("next", expect={"Brute": {"hp": 0}, "table": {"turn": "Ana"}}),
    )


def test_a_save_to_stay_up_is_against_the_damage_and_never_answers_a_critical_or_its_bane():
    grit = {"name": "Grit", "when": "at_zero", "whom": "self", "then_save": "constitution_save", "then_dc": 5}
    fight(
        "5e",
        [hero(), brute(grit | {"stopped_by": ["radiant"]}, max_hp=3, count=3)],
        use("Ana", "Sword", "Brute 1", d20=[15, 9], d8=[4], expect={"Brute 1": {"hp": 1}}),
        use("Ana", "Sword", "Brute 1", d20=[15, 8], d8=[4], expect={"Brute 1": {"hp": 0}}),
        use("Ana", "Sword", "Brute 2", d20=[20], d8=[2, 2], expect={"Brute 2": {"hp": 0}}),
        step("damage", at="Brute 3", amount="3[radiant]", d20=[], expect={"Brute 3": {"hp": 0}}),
    )


@pytest.mark.parametrize("ruleset", ["5e", "bg3"])
@pytest.mark.parametrize(("traits", "hp"), [([], 56), (["adamantine"], 56), (["silvered"], 52), (["magical"], 52)])
def test_resistance_to_nonmagical_attacks_gives_way_to_the_right_weapon(ruleset, traits, hp):
    wolf = brute(resistant_nonmagical=["slashing"], bypassed_by=["silvered"])
    cast = [hero(SWORD | {"name": "Blade", "traits": traits}), wolf]
    fight(ruleset, cast, use("Ana", "Blade", "Brute", d20=[15], d8=[8], expect={"Brute": {"hp": hp}}))


def test_two_casters_each_keep_up_their_own_spell_and_it_counts_once():
    cast = [CLERIC | {"abilities": ["Bless"], "count": 2}, hero(), BRUTE]
    fight(
        "5e",
        cast,
        use("Ilse 1", "Bless", "Ana"),
        use("Ilse 2", "Bless", "Ana", expect={"Ilse 1": {"concentrating": "Bless"}}),
        use("Ana", "Sword", "Brute", d20=[1], d4=[1]),
        step("condition", at="Ilse 2", what="stunned", expect={"Ana": {"has": ["Bless"]}}),
    )


def test_an_effect_added_to_an_old_card_ends_when_it_would_have():
    stun = {"name": "Stun", "when": "after_my_hit", "conditions": ["stunned"], "ends": "my_turn_end"}
    turns = [step("next")] * 3
    late = step("react", by="Ana", what="Stun", expect={"Brute": {"lacks": ["stunned"]}})
    hit = use("Ana", "Sword", "Brute", d20=[15], d8=[1])
    fight("5e", [hero(stun), BRUTE], step("start", order=["Ana", "Brute"]), hit, *turns, late)


def test_a_free_repeat_cannot_outlive_its_casting_and_another_slot_casts_anew():
    cast = [CLERIC | {"abilities": ["Spiritual Weapon"]}, BRUTE]
    again = use("Ilse", "Spiritual Weapon", "Brute")
    fight(
        "5e",
        cast,
        again,
        again,
        step("fix", step=2, options={"slot": 9}, refused=True),
        use("Ilse", "Spiritual Weapon", "Brute", slot=3, expect={"Ilse": {"slots": [4, 2, 1]}}),
        step("undo", step=1),
        step("rejudge", step=2, refused=True),
    )


def test_a_rebuke_answers_any_damage_stops_a_multiattack_and_is_refunded_with_a_miss():
    warlock = hero(slots=[3], abilities=["Hellish Rebuke"])
    blast = CLUB | {"name": "Blast", "resolution": "save_half", "save": "dexterity_save", "save_dc": 10}
    foe = brute(blast, {"name": "Both", "sequence": ["Club 2"]}, max_hp=5)
    rebuke = {"by": "Ana", "what": "Hellish Rebuke", "d20": [1]}
    fight(
        "5e",
        [warlock, foe],
        use("Brute", "Blast", "Ana", d20=[15], d6=[4]),
        step("react", **rebuke, d10=[1, 1], expect={"Brute": {"hp": 3}}),
        use("Brute", "Both", "Ana", d20=[15, 15], d6=[1, 1], expect={"Ana": {"hp": 26}}),
        step("react", **rebuke, d10=[2, 2], expect={"Brute": {"hp": 0}, "Ana": {"hp": 27, "slots": [1]}}),
        step("fix", step=3, options={"bonus": "-20"}, expect={"Brute": {"hp": 3}, "Ana": {"slots": [2]}}),
    )


def test_concentration_ends_with_its_only_target():
    after = {"Ilse": {"concentrating": None}}
    held = use("Ilse", "Hold Person", "Brute", d20=[1])
    fight(
        "5e",
        [CLERIC | {"abilities": ["Hold Person"]}, BRUTE],
        held,
        step("damage", at="Brute", amount="60", expect=after),
    )


def test_an_attack_wounds_one_who_is_spared_its_further_save():
    curse = STING | {"only_types": ["humanoid"], "conditions": ["poisoned"], "rounds": 2}
    after = {"Ana": {"hp": 27, "lacks": ["poisoned"]}}
    fight("5e", [hero(type="fey"), brute(curse)], use("Brute", "Sting", "Ana", d20=[15], d6=[3], expect=after))


def test_an_option_in_a_multiattack_goes_with_its_own_attack_and_only_as_often_as_it_is_paid_for():
    charge = {"name": "Charge", "when": "option", "only_for": "Horn", "damage": "10", "per": "turn"}
    foe = brute(CLUB | {"name": "Horn"}, charge, {"name": "All", "sequence": ["Club 1", "Horn 2"]})
    attack = use("Brute", "All", "Ana", options={"using": ["charge"]}, d20=[15] * 3, d6=[1] * 3)
    answers = fight("5e", [hero(), foe], step("start", order=["Brute", "Ana"]), attack)
    assert [each["damage"] for each in answers[1]["results"]] == [1, 11, 1]
