"""Baldur's Gate 3's worked examples and rulings (model-labelled), beyond those in cases/."""

import pytest

from combat.rules import resolve_attack
from combat.rules.registry import find_ruleset
from combat.rules.samples import samples
from combat.rules.shared.fifth_sheets import SHIELD

from .scene import Scene, attack, labels, shown

ARMS = samples(find_ruleset("bg3")).weapons
RELEASED = {"released_game": True}
NIMBLE = {"level": 5, "strength": 9, "dexterity": 18}
WIZARD = {"class": "wizard", "level": 5, "intelligence": 16}
WARLOCK = {"class": "warlock", "level": 5, "charisma": 18, "feats": ["agonising_blast"]}
FIREBALL_OF_27 = [6, 6, 4, 3, 3, 2, 2, 1]


def bg3(weapon, attacker=None, target=None, house=None, **options):
    return attack("bg3", ARMS[weapon], attacker, {"defense": 14} | (target or {}), house, **options)


def strong(*feats, score=16):
    return {"strength": score, "feats": list(feats)}


def having(*conditions):
    return {"conditions": list(conditions)}


ATTACKS = {
    "released, a thrown dagger aims by Strength": (
        bg3("Dagger", NIMBLE, None, RELEASED, use="ranged", d20=[11]),
        ("miss", 13, 0),
    ),
    "and wounds by the higher score": (
        bg3("Dagger", NIMBLE, None, RELEASED, use="ranged", d20=[12], d4=[2]),
        ("hit", 14, 6),
    ),
    "released, a scroll has proficiency": (
        bg3("Fire Bolt", {"level": 5, "intelligence": 12}, None, RELEASED, d20=[11], d10=[1, 2]),
        ("hit", 15, 3),
    ),
    "released, a thrown maul has Strength": (
        bg3("Maul", strong(), None, RELEASED, use="ranged", d20=[9], d4=[2]),
        ("hit", 14, 5),
    ),
    "a 20 against critical immunity can miss": (
        bg3("Mace", strong(score=12), {"defense": 24, "feats": ["critical_immunity"]}, d20=[20]),
        ("miss", 23, 0),
    ),
    "Sharpshooter with Archery, high ground and Bless": (
        bg3(
            "Longbow",
            NIMBLE | {"feats": ["archery", "sharpshooter"]},
            {"defense": 17},
            height="high",
            all_in=True,
            bonus="1d4",
            d20=[8],
            d4=[3],
            d8=[5],
        ),
        ("hit", 17, 19),
    ),
    "Sharpshooter ignores low ground": (
        bg3("Longbow", NIMBLE | {"feats": ["sharpshooter"]}, height="low", d20=[7], d8=[1]),
        ("hit", 14, 5),
    ),
    "Great Weapon Fighting keeps the new face": (
        bg3("Greatsword", strong("great_weapon_fighting"), d20=[9], d6=[1, 5, 2]),
        ("hit", 14, 10),
    ),
    "and reaches extra dice": (
        bg3("Greataxe", strong("great_weapon_fighting"), extra_damage="1d4", d20=[9], d12=[5], d4=[2, 4]),
        ("hit", 14, 12),
    ),
    "but needs two hands": (bg3("Longsword", strong("great_weapon_fighting"), d20=[9], d8=[1]), ("hit", 14, 4)),
    "Savage Attacker goes die by die": (
        bg3("Greatsword", strong("savage_attacker"), d20=[9], d6=[2, 5, 6, 1]),
        ("hit", 14, 14),
    ),
    "and its second throw is not rerolled": (
        bg3("Greataxe", strong("savage_attacker", "great_weapon_fighting"), d20=[9], d12=[1, 7, 2]),
        ("hit", 14, 10),
    ),
    "Great Weapon Master's 10 is not doubled": (
        bg3("Greataxe", strong("great_weapon_master", score=18), all_in=True, d20=[20], d12=[7, 12]),
        ("critical", 21, 33),
    ),
    "the off hand keeps a negative modifier": (
        bg3("Club", strong(score=8), off_hand=True, d20=[13], d4=[3]),
        ("hit", 14, 2),
    ),
    "a printed proficiency bonus overrides level": (
        bg3("Mace", {"proficiency_bonus": 6}, d20=[8], d6=[1]),
        ("hit", 14, 1),
    ),
    "Fire Bolt grows at 10": (bg3("Fire Bolt", WIZARD | {"level": 10}, d20=[7], d10=[1, 2, 3]), ("hit", 14, 6)),
    "Agonising Blast counts once on a critical": (
        bg3("Eldritch Blast", WARLOCK, d20=[20], d10=[4, 9]),
        ("critical", 27, 17),
    ),
    "a dart needs no roll": (bg3("Magic Missile", WIZARD, {"defense": 99}, d4=[4]), ("hit", None, 5)),
    "Fireball on a failed save": (bg3("Fireball", WIZARD, d20=[13], d6=FIREBALL_OF_27), ("failure", 13, 27)),
    "Fireball on a save": (bg3("Fireball", WIZARD, d20=[14], d6=FIREBALL_OF_27), ("success", 14, 13)),
    "Fireball saved against and resisted": (
        bg3("Fireball", WIZARD, {"resistant": ["fire"]}, d20=[14], d6=FIREBALL_OF_27),
        ("success", 14, 6),
    ),
    "a higher slot adds a die": (bg3("Fireball", WIZARD, upcast=1, d20=[1], d6=[1] * 9), ("failure", 1, 9)),
    "a non-caster's DC has no proficiency": (bg3("Fireball", d20=[8], d6=[1] * 8), ("success", 8, 4)),
    "the Stunned fail a Dexterity save": (
        bg3("Fireball", WIZARD, having("stunned"), d20=[20], d6=[1] * 8),
        ("failure", 20, 8),
    ),
    "the Restrained make it with disadvantage": (
        bg3("Fireball", WIZARD, having("restrained"), d20=[20, 2], d6=[1] * 8),
        ("failure", 2, 8),
    ),
    "Prone gives advantage up close": (bg3("Mace", None, having("prone"), d20=[2, 12], d6=[1]), ("hit", 14, 1)),
    "and nothing from afar": (bg3("Shortbow", None, having("prone"), d20=[2]), ("miss", 4, 0)),
    "a shot within 3 m has disadvantage": (bg3("Shortbow", point_blank=True, d20=[19, 2]), ("miss", 4, 0)),
    "the Paralysed are always hit critically up close": (
        bg3("Mace", None, having("paralysed"), d20=[1, 1], d6=[1, 2]),
        ("critical", 3, 3),
    ),
    "and can be missed from afar": (bg3("Shortbow", None, having("paralysed"), d20=[2, 3]), ("miss", 5, 0)),
    "Hold Person is hit from afar": (bg3("Shortbow", None, having("hold_person"), d20=[2], d6=[4]), ("hit", 4, 4)),
    "Reckless helps in melee": (bg3("Mace", having("reckless"), d20=[2, 12], d6=[1]), ("hit", 14, 1)),
    "Dazed takes Dexterity from AC": (
        bg3("Mace", None, having("dazed") | {"dexterity": 16}, d20=[9], d6=[1]),
        ("hit", 11, 1),
    ),
    "Reeling costs 1 for each turn left": (bg3("Mace", {"tracks": {"reeling": 3}}, d20=[12]), ("miss", 11, 0)),
    "the Wet resist fire": (bg3("Fire Bolt", None, having("wet"), d20=[14], d10=[7]), ("hit", 14, 3)),
    "resistance and vulnerability cancel": (
        bg3("Fire Bolt", None, having("wet") | {"vulnerable": ["fire"]}, d20=[14], d10=[7]),
        ("hit", 14, 7),
    ),
}


@pytest.mark.parametrize(("document", "expected"), ATTACKS.values(), ids=ATTACKS)
def test_an_attack_follows_the_rules(document, expected):
    assert shown(document) == expected


@pytest.mark.parametrize(
    ("document", "reason"),
    [
        (bg3("Longsword", strong("great_weapon_master"), all_in=True), "in two hands"),
        (bg3("Longbow", all_in=True), "Sharpshooter"),
        (bg3("Mace", off_hand=True), "Light weapon"),
        (bg3("Longbow", strong("dual_wielder"), off_hand=True), "two hands"),
        (bg3("Mace", having("prone")), "Prone"),
        (attack("bg3", {"kind": "unarmed"}, use="ranged"), "at range"),
    ],
)
def test_a_forbidden_attack_is_refused_with_its_reason(document, reason):
    assert reason in shown(document)


@pytest.mark.parametrize(
    ("weapon", "offered"), [("Maul", True), ("Longsword", True), ("Mace", False), ("Fireball", False)]
)
def test_all_in_is_offered_only_for_a_weapon_that_could_use_it(weapon, offered):
    scene = Scene("bg3", strong("great_weapon_master"))
    assert scene.rules.options.fields["all_in"].when(scene.declare(ARMS[weapon])) is offered


@pytest.mark.parametrize(
    ("spell", "level", "upcast", "rolls"),
    [
        ("Eldritch Blast", 4, 0, 1),
        ("Eldritch Blast", 5, 0, 2),
        ("Eldritch Blast", 10, 0, 3),
        ("Magic Missile", 1, 1, 4),
    ],
)
def test_beams_grow_with_level_and_darts_with_the_slot(spell, level, upcast, rolls):
    scene = Scene("bg3", {"level": level})
    assert scene.rules.volley(scene.declare(ARMS[spell], upcast=upcast)) == rolls


def test_shield_adds_five_to_ac_and_stops_magic_missile():
    scene = Scene("bg3", foe={"defense": 14}).apply(SHIELD.on("foe"))
    assert scene.attack(ARMS["Mace"], 16).outcome.verdict == "miss"
    assert scene.attack(ARMS["Magic Missile"]).damage.dealt == 0


def test_types_are_resisted_before_temporary_hit_points():
    scene = Scene("bg3", foe={"max_hp": 20, "resistant": ["slashing"], "vulnerable": ["fire"]}).set("foe", temp_hp=4)
    scene.attack({"damage": "9[slashing]+3[fire]"}, 15)
    assert scene.tracks("foe", "temp_hp", "hp") == (0, 14)


def test_cancelled_advantage_is_still_named():
    scene = Scene("bg3").give("hero", "poisoned").give("foe", "faerie_fire")
    assert labels(scene.attack(ARMS["Mace"], 2))[-2:] == ["Advantage (target Faerie Fire)", "Disadvantage (Poisoned)"]


def test_attacking_ends_invisibility():
    scene = Scene("bg3").give("hero", "invisible")
    scene.attack(ARMS["Mace"], 2, 3)
    assert scene.conditions("hero") == set()


@pytest.mark.parametrize(("damage", "left"), [(0, {"sleeping", "off_balance"}), (1, set())])
def test_only_real_damage_wakes_and_steadies(damage, left):
    assert Scene("bg3").give("foe", "sleeping", "off_balance").hurt("foe", damage).conditions("foe") == left


def test_a_natural_twenty_does_not_make_a_save():
    result = Scene("bg3", {"wisdom": 8}).check("wisdom_save", 20, against=21)
    assert (result.roll.total, result.outcome.verdict) == (19, "failure")


def test_proficiency_reaches_listed_saves_and_declared_checks_and_bless_only_saves():
    scene = Scene("bg3", {"saves": ["wisdom"], "proficiency_bonus": 4}).bless("hero")
    assert scene.check("wisdom_save", 10, 3).roll.total == 17
    assert scene.check("wisdom", 10).roll.total == 10
    assert scene.check("wisdom", 10, skilled=True).roll.total == 14


@pytest.mark.parametrize(
    ("faces", "counts", "condition"),
    [([1, 10, 20, 9, 12], (3, 2), "stable"), ([20], (1, 0), "downed"), ([9, 1, 2], (0, 3), "dead")],
)
def test_three_death_saves_either_way_decide_it(faces, counts, condition):
    scene = Scene("bg3").hurt("hero", 500)
    for face in faces:
        scene.check("death_save", face)
    assert scene.tracks("hero", "death_successes", "death_failures") == counts
    assert scene.conditions("hero") == {condition}
    assert scene.offered("hero") == ["death_save"] * (condition == "downed")


def test_bless_helps_a_death_save():
    assert Scene("bg3").hurt("hero", 10).bless("hero").check("death_save", 7, 3).outcome.verdict == "success"


def test_a_melee_hit_on_the_downed_is_two_failures_and_a_shot_is_one():
    scene = Scene("bg3").hurt("hero", 10)
    scene.attack(ARMS["Mace"], 10, 1, 1, actor="foe", target="hero")
    assert scene["hero"]["death_failures"] == 2
    scene.attack(ARMS["Shortbow"], 10, 1, actor="foe", target="hero")
    assert scene["hero"].is_out


def test_damage_ends_being_stable():
    scene = Scene("bg3").set("hero", hp=0, death_successes=3, death_failures=1).hurt("hero", 1)
    assert scene.tracks("hero", "death_successes", "death_failures") == (0, 2)


def test_healing_clears_the_counts():
    scene = Scene("bg3").set("hero", hp=0, death_successes=1, death_failures=2).heal("hero", 1)
    assert scene.tracks("hero", "hp", "death_successes", "death_failures") == (1, 0, 0)


def test_a_new_fall_starts_a_new_count_even_if_hit_points_were_set_by_hand():
    assert Scene("bg3").set("hero", hp=4, death_failures=3).hurt("hero", 4).conditions("hero") == {"downed"}


def test_initiative_is_a_d4_and_ties_go_to_the_higher_dexterity():
    scene = Scene("bg3", {"dexterity": 14}, {"dexterity": 16}, {"feats": ["alert"]})
    rolls = [scene.check("initiative", face, actor=key).roll for key, face in (("hero", 3), ("foe", 2), ("ally", 1))]
    assert [(roll.natural[0].dice, roll.total) for roll in rolls] == [("1d4", 5), ("1d4", 5), ("1d4", 6)]
    assert scene.rules.turns.tiebreak(scene["foe"]) > scene.rules.turns.tiebreak(scene["hero"])


def test_a_long_rest_restores_hit_points_and_ends_temporary_ones():
    assert Scene("bg3").set("hero", hp=2, temp_hp=5).rest("long").tracks("hero", "hp", "temp_hp") == (10, 0)


@pytest.mark.parametrize("ruleset", ["bg3", "5e", "psr"])
def test_the_proficiency_bonus_rises_at_levels_5_9_13_and_17(ruleset):
    attack = {"ruleset": ruleset, "weapon": {"damage": "1"}, "faces": {"d20": [10]}}
    totals = [resolve_attack({**attack, "attacker": {"level": level}})["total"] for level in range(1, 21)]
    assert totals == [12] * 4 + [13] * 4 + [14] * 4 + [15] * 4 + [16] * 4
