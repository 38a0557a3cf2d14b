"""The fifth edition's class features and skills, played in both games that have them."""

from functools import partial

import pytest

from combat.rules.creature import Status
from combat.rules.errors import RulesError
from combat.rules.registry import find_ruleset
from tests.rules.scene import Scene

from .fights import fight, step

pytestmark = [pytest.mark.django_db, pytest.mark.parametrize("rules", ["5e", "bg3"])]

BRUTE = {"name": "Brute", "role": "npc", "defense": 12, "max_hp": 100}
SWORD = {"name": "Sword", "damage": "1d8[slashing]"}


def hero(name, class_, *abilities, **sheet):
    return {"name": name, "role": "pc", "class": class_, "level": 5, "max_hp": 40, "abilities": [*abilities], **sheet}


def use(by, what, *at, **more):
    return step("use", by=by, what=what, **({"at": list(at)} if at else {}), **more)


def test_a_monk_spends_ki_on_a_flurry_and_a_stunning_strike(rules):
    monk = hero("Mei", "monk", "Flurry of Blows", "Stunning Strike", dexterity=18, wisdom=16)
    fight(
        rules,
        [monk, BRUTE],
        step("start", order=["Mei", "Brute"]),
        use("Mei", "Flurry of Blows", "Brute", d20=[5, 5], d6=[1, 2], expect={"Brute": {"hp": 89}}),
        step(
            "react",
            {"Brute": {"has": ["stunned"]}, "Mei": {"left": {"Ki": 3}}},
            by="Mei",
            what="Stunning Strike",
            d20=[13, 3],
        ),
        step("next"),
        step("next", {"Brute": {"has": ["stunned"]}}),
        step("next", {"Brute": {"lacks": ["stunned"]}}),
        step("rest", {"Mei": {"left": {"Ki": 5}}}, what="short"),
    )


def test_an_inspiration_die_waits_for_a_miss(rules):
    bard, fighter = hero("Lark", "bard", "Bardic Inspiration", charisma=16), hero("Dag", "fighter", weapons=[SWORD])
    fight(
        rules,
        [bard, fighter, BRUTE],
        use("Lark", "Bardic Inspiration", "Dag", expect={"Lark": {"left": {"Bardic Inspiration": 2}}}),
        use("Dag", "Sword", "Brute", d20=[2], expect={"Brute": {"hp": 100}}),
        step(
            "react",
            {"Brute": {"hp": 95}, "Dag": {"lacks": ["Bardic Inspiration"]}},
            by="Dag",
            what="Bardic Inspiration",
            d8=[7, 5],
        ),
    )


def test_a_potion_is_taken_from_the_supplies(rules):
    dag = hero("Dag", "fighter", "Potion of Healing", supplies=["Healing potions 1"], tracks={"hp": 1})
    fight(
        rules,
        [dag],
        use("Dag", "Potion of Healing", "Dag", d4=[1, 2], expect={"Dag": {"hp": 6}}),
        use("Dag", "Potion of Healing", "Dag", refused=True),
    )


def test_spirit_guardians_strike_again_for_no_slot(rules):
    cleric = hero("Ilse", "cleric", "Spirit Guardians", slots_by_class=True)
    after = {"Ilse": {"slots": [4, 3, 1], "concentrating": "Spirit Guardians"}}
    fight(
        rules,
        [cleric, BRUTE],
        use("Ilse", "Spirit Guardians", "Brute", d20=[1], d8=[2, 2, 2], expect=after | {"Brute": {"hp": 94}}),
        use("Ilse", "Spirit Guardians", "Brute", d20=[20], d8=[2, 2, 2], expect=after | {"Brute": {"hp": 91}}),
    )


@pytest.mark.parametrize(
    ("sheet", "total"),
    [
        ({}, 14),
        ({"skills": ["sleight_of_hand"]}, 17),
        ({"skills": ["sleight_of_hand"], "expertise": ["sleight_of_hand"]}, 20),
        ({"skills": ["sleight_of_hand"], "printed_skills": "sleight of hand +9"}, 19),
    ],
)
def test_a_skill_adds_proficiency_or_twice_that(rules, sheet, total):
    assert Scene(rules, {"level": 5, "dexterity": 18, **sheet}).check("sleight_of_hand", 10).roll.total == total


def test_passive_perception_follows_the_skill(rules):
    sheet = Scene(rules, {"wisdom": 14, "expertise": ["perception"]})["hero"].sheet
    assert sheet.at_a_glance == (("Passive Perception", 16),)


def test_a_printed_skill_must_be_a_skill(rules):
    with pytest.raises(RulesError, match=r"printed_skills: .*Did you mean “Stealth”"):
        find_ruleset(rules).sheet.read({"printed_skills": "Stelth +4"})


@pytest.mark.parametrize(
    ("class_", "level", "slots"),
    [
        ("wizard", 5, (4, 3, 2)),
        ("paladin", 1, ()),
        ("paladin", 5, (4, 2)),
        ("eldritch_knight", 7, (4, 2)),
        ("warlock", 11, (0, 0, 0, 0, 3)),
        ("fighter", 9, ()),
    ],
)
def test_slots_follow_class_and_level_only_when_asked(rules, class_, level, slots):
    sheet = find_ruleset(rules).sheet.read({"class": class_, "level": level})
    assert sheet.spell_slots == ()
    assert sheet.but(slots_by_class=True).spell_slots == slots
    assert sheet.but(slots_by_class=True, slots=(2,)).spell_slots == (2,)


def test_a_warlock_casts_at_the_pact_slots_level_and_has_them_back_after_a_short_rest(rules):
    fight(
        rules,
        [hero("Corin", "warlock", "Burning Hands", slots_by_class=True), BRUTE],
        use("Corin", "Burning Hands", "Brute", d20=[1], d6=[1] * 5, expect={"Corin": {"slots": [0, 0, 1]}}),
        step("rest", {"Corin": {"slots": [0, 0, 2]}}, what="short"),
    )


def test_printed_spell_figures_replace_the_worked_out_ones(rules):
    witch = hero("Witch", "fighter", "Fire Bolt", "Poison Spray", spell_attack=9, spell_dc=18)
    fight(
        rules,
        [witch, BRUTE],
        use("Witch", "Fire Bolt", "Brute", d20=[3], d10=[1, 1], expect={"Brute": {"hp": 98}}),
        use("Witch", "Poison Spray", "Brute", d20=[17], d12=[1, 1], expect={"Brute": {"hp": 96}}),
        use("Witch", "Poison Spray", "Brute", d20=[18], expect={"Brute": {"hp": 96}}),
    )


def test_hit_dice_are_spent_after_a_short_rest_and_half_return_after_a_long_one(rules):
    dag = hero("Dag", "fighter", level=2, constitution=14, counts_hit_dice=True, tracks={"hp": 5})
    spend = partial(step, "check", by="Dag", what="hit_die")
    fight(
        rules,
        [dag],
        spend(refused=True),
        step("rest", what="short"),
        spend({"Dag": {"hp": 13}}, d10=[6]),
        spend({"Dag": {"hp": 16}}, d10=[1]),
        spend(refused=True),
        step("rest", what="long"),
        step("damage", at=["Dag"], amount="30"),
        step("rest", what="short"),
        step("damage", at=["Dag"], amount="1"),
        spend(refused=True),
        step("rest", what="short"),
        step("start", order=["Dag"]),
        spend(refused=True),
        step("end"),
        step("rest", what="short"),
        spend({"Dag": {"hp": 12}}, d10=[1]),
        spend(refused=True),
    )


def test_a_sheet_that_does_not_count_hit_dice_is_offered_none(rules):
    assert Scene(rules).hurt("hero", 3).rest("short").offered("hero") == []


def test_a_weapon_spends_the_supply_that_it_names(rules):
    dag = hero("Dag", "fighter", supplies=["Darts 1"], weapons=[SWORD | {"spends": "Darts"}])
    fight(rules, [dag, BRUTE], use("Dag", "Sword", "Brute", d20=[2]), use("Dag", "Sword", "Brute", refused=True))


def test_naming_an_effect_again_keeps_its_figures(rules):
    scene = Scene(rules).bless("hero")
    scene.apply(scene["hero"].take_on(Status("Bless", until=("fight",))))
    assert [each.attack for each in scene["hero"].statuses] == ["1d4"]


def test_false_life_grows_by_a_plain_number(rules):
    orla = hero("Orla", "wizard", "False Life")
    fight(
        rules,
        [orla],
        use("Orla", "False Life", slot=3, d4=[2]),
        step("damage", {"Orla": {"hp": 39}}, at=["Orla"], amount="17"),
    )


def test_an_acid_arrow_burns_once_more(rules):
    fight(
        rules,
        [hero("Orla", "wizard", "Acid Arrow"), BRUTE],
        step("start", order=["Orla", "Brute"]),
        use("Orla", "Acid Arrow", "Brute", d20=[15], d4=[1] * 4),
        step("next", {"Brute": {"hp": 94}}, d4=[1, 1]),
        step("next", {"Brute": {"lacks": ["Acid Arrow"]}}),
    )


def test_hellish_rebuke_answers_a_hit(rules):
    fight(
        rules,
        [hero("Corin", "warlock", "Hellish Rebuke", slots_by_class=True), BRUTE | {"weapons": [SWORD]}],
        use("Brute", "Sword", "Corin", d20=[15], d8=[1]),
        step("react", {"Brute": {"hp": 92}}, by="Corin", what="Hellish Rebuke", d20=[1], d10=[2] * 4),
    )


def test_damage_wakes_a_sleeper(rules):
    fight(
        rules,
        [hero("Orla", "wizard", "Sleep"), BRUTE],
        use("Orla", "Sleep", "Brute", expect={"Brute": {"has": ["unconscious" if rules == "5e" else "sleeping"]}}),
        step("damage", {"Brute": {"lacks": ["unconscious", "sleeping"]}}, at=["Brute"], amount="1"),
    )
