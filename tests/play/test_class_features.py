"""The fifth edition's class features and skills, played in both games that have them."""

import pytest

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
