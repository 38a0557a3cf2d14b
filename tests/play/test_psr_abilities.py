"""PSR at the table: what anyone can do, and homebrew abilities."""

import pytest

from .fights import fight, step

pytestmark = pytest.mark.django_db

CLUB = {"name": "Club", "damage": "1d4[bash]"}


def psr(*steps, weapons=(CLUB,), foe=None, **sheet):
    """Ana has +5 to hit, and the Thug has defense 15."""
    cast = [
        {"name": "Ana", "role": "pc", "strength": 16, "max_hp": 20, "weapons": list(weapons), **sheet},
        {"name": "Bo", "role": "pc", "max_hp": 20, "weapons": [CLUB]},
        {"name": "Thug", "max_hp": 30, "defense": 15, "weapons": [CLUB], **(foe or {})},
    ]
    return fight("psr", cast, *steps)


def use(what, expect=None, at="Thug", by="Ana", **more):
    return step("use", expect, by=by, what=what, at=[at], **more)


@pytest.mark.parametrize(("move", "left"), [("Shove", ["prone"]), ("Grapple", ["grappled"]), ("Push", [])])
def test_an_unarmed_hit_can_do_something_in_place_of_damage(move, left):
    psr(
        use(move, {"Thug": {"conditions": []}}, d20=[9]),
        use(move, {"Thug": {"hp": 30, "conditions": left}}, d20=[10]),
        step("undo", {"Thug": {"conditions": []}}, step=2),
    )


@pytest.mark.parametrize(("size", "left"), [("large", ["prone"]), ("huge", [])])
def test_a_shove_works_on_a_creature_at_most_one_size_larger(size, left):
    psr(use("Shove", {"Thug": {"conditions": left}}, d20=[20]), foe={"size": size})


def test_one_with_no_weapon_still_has_fists_and_uses_them_in_turn():
    flurry = {"name": "Flurry", "sequence": "Unarmed 2"}
    psr(use("Unarmed", {"Thug": {"hp": 26}}, d20=[10]), weapons=())
    psr(use("Flurry", {"Thug": {"hp": 22, "conditions": []}}, d20=[10, 10]), weapons=(CLUB, flurry))


def test_hiding_lasts_until_the_hider_makes_an_attack_roll():
    burst = {"name": "Burst", "resolution": "save_none", "save": "grit_save", "damage": "1"}
    psr(
        use("Hide", {"Ana": {"has": ["invisible"]}}, at="Ana"),
        use("Club", {"Ana": {"hp": 20, "has": ["invisible"]}}, by="Thug", at="Ana", d20=[19, 2]),
        use("Burst", {"Ana": {"has": ["invisible"]}}, d20=[20]),
        use("Club", {"Ana": {"lacks": ["invisible", "Hide"]}, "Thug": {"hp": 26}}, d20=[2, 10], d4=[1]),
        step("undo", {"Ana": {"has": ["invisible"]}}, step=4),
        weapons=(CLUB, burst),
    )


@pytest.mark.parametrize(
    "edge", [use("Hide", at="Ana"), use("Help", by="Bo", at="Ana"), step("condition", at=["Ana"], what="helped")]
)
def test_help_and_hiding_are_for_only_the_first_of_several_attacks(edge):
    psr(
        edge,
        use("Twice", {"Ana": {"conditions": [], "effects": []}, "Thug": {"hp": 26}}, d20=[2, 10, 3], d4=[1]),
        weapons=(CLUB, {"name": "Twice", "sequence": "Club 2"}),
    )


def test_sunder_gives_up_the_damage_for_a_roll_at_an_item():
    answers = psr(
        use("Club", {"Thug": {"hp": 25}}, d20=[10], d4=[2]),
        step("react", {"Thug": {"hp": 30}}, by="Ana", what="Sunder", d20=[10], d4=[4]),
        step("fix", {"Thug": {"hp": 30}}, step=1, options={"item": "steel"}, faces={}),
    )
    assert [(each["verdict"], each["damage"]) for each in answers[1]["results"]] == [("hit", 0), ("hit", 7)]
    assert [each["verdict"] for each in answers[2]["results"]] == ["hit", "miss"]


def test_sunder_needs_a_melee_hit_and_can_be_taken_back():
    bow = {"name": "Bow", "kind": "ranged", "damage": "1", "range": 60}
    psr(
        use("Bow", d20=[15]),
        step("react", by="Ana", what="Sunder", refused=True),
        use("Push", d20=[15]),
        step("react", by="Ana", what="Sunder", refused=True),
        use("Club", d20=[2]),
        step("react", by="Ana", what="Sunder", refused=True),
        use("Club", {"Thug": {"hp": 21}}, d20=[10], d4=[2]),
        step("react", {"Thug": {"hp": 26}}, by="Ana", what="Sunder", d20=[3]),
        step("undo", {"Thug": {"hp": 21}}, step=8),
        weapons=(CLUB, bow),
    )


def test_an_attack_has_an_effect_besides_or_instead_of_damage():
    trip = {"name": "Trip", "damage": "1d4[bash]", "inflicts": ["prone"]}
    sand = {"name": "Sand", "conditions": ["blinded"], "ends": "fight"}
    psr(
        use("Trip", {"Thug": {"hp": 23, "has": ["prone"]}}, d20=[20]),
        step("condition", at=["Ana"], what="underwater"),
        use("Sand", {"Thug": {"hp": 23, "has": ["blinded"]}}, d20=[12, 10]),
        weapons=(trip, sand),
    )


def test_healing_adds_a_figure_and_an_effect_resists_strikes():
    mend = {"name": "Mend", "whom": "ally", "does": "healing", "damage": "1d8", "plus": "spell"}
    ward = {"name": "Ward", "whom": "ally", "resists": ["strike"], "to_saves": "1d4", "uses_plus": "proficiency"}
    answers = psr(
        use("Ward", {"Ana": {"left": {"Ward": 1}}}, at="Bo"),
        step("damage", {"Bo": {"hp": 10}}, at=["Bo"], amount="20[slash]"),
        use("Mend", {"Bo": {"hp": 15}}, at="Bo", d8=[2]),
        step("check", by="Bo", what="grit_save", d20=[10], d4=[3]),
        weapons=(mend, ward),
        charisma=16,
    )
    assert answers[-1]["results"][0]["total"] == 13


def test_what_has_no_attack_roll_is_not_hindered_and_adds_no_strength():
    spit = {"name": "Spit", "kind": "ranged", "range": 10, "long_range": 30, "proficient": False, "uses": 1}
    spit |= {"resolution": "save_none", "save": "reflex_save", "damage": "1d4[acid]", "conditions": ["blinded"]}
    psr(
        use("Spit", {"Thug": {"hp": 28, "has": ["blinded"]}}, options={"distance": 30}, d20=[12], d4=[2]),
        weapons=[spit],
    )
