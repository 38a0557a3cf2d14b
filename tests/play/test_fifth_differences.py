"""Where 5e and Baldur's Gate 3 part ways over abilities."""

import pytest

from .fights import fight, step
from .test_class_features import BRUTE, SWORD, hero, use

pytestmark = pytest.mark.django_db

BOW = {"kind": "ranged", "damage": "1d8[piercing]", "traits": ["ammunition"]}
RAPIER = {"name": "Rapier", "damage": "1d8[piercing]", "traits": ["finesse"]}
STAB = use("Pip", "Rapier", "Brute", d20=[15], d8=[1])
SNEAK = step("react", by="Pip", what="Sneak Attack", d6=[1] * 6)
NO_SNEAK = step("react", by="Pip", what="Sneak Attack", refused=True)


def test_a_5e_bow_spends_arrows_and_a_crossbow_bolts():
    weapons = [BOW | {"name": name} for name in ("Longbow", "Light Crossbow", "Sling")]
    supplies = ["Fire Bolt scrolls 9", "Crossbow bolts 1", "Arrows 1"]
    answers = fight(
        "5e",
        [hero("Jory", "ranger", weapons=weapons, supplies=supplies), BRUTE],
        use("Jory", "Longbow", "Brute", d20=[2]),
        use("Jory", "Longbow", "Brute", refused=True),
        use("Jory", "Longbow", "Brute", options={"use": "melee"}, d20=[2]),
        step("undo", step=1),
        use("Jory", "Longbow", "Brute", d20=[2]),
        use("Jory", "Light Crossbow", "Brute", d20=[2]),
        use("Jory", "Light Crossbow", "Brute", refused=True),
        use("Jory", "Sling", "Brute", d20=[2]),
    )
    assert answers[1]["refused"] == "Longbow needs more than Jory has left (Arrows: 0 of 1)."


def test_a_bg3_sneak_attack_stops_at_six_dice_and_returns_when_the_rogues_turn_ends():
    rogue, turn = hero("Pip", "rogue", "Sneak Attack", level=15, weapons=[RAPIER]), step("next")
    start = step("start", order=["Pip", "Brute"])
    fight("bg3", [rogue, BRUTE], start, STAB, SNEAK, STAB, NO_SNEAK, turn, STAB, SNEAK, turn, STAB, NO_SNEAK)


def test_a_bg3_sneak_attack_is_not_counted_outside_a_fight():
    fight("bg3", [hero("Pip", "rogue", "Sneak Attack", level=11, weapons=[RAPIER]), BRUTE], STAB, SNEAK, STAB, SNEAK)


@pytest.mark.parametrize(("rules", "kept"), [("5e", "Bless"), ("bg3", None)])
def test_a_natural_one_breaks_concentration_only_in_bg3(rules, kept):
    fight(
        rules,
        [hero("Ilse", "cleric", "Bless", constitution_save=12), hero("Dag", "fighter")],
        use("Ilse", "Bless", "Dag"),
        step("damage", {"Ilse": {"concentrating": kept}}, at=["Ilse"], amount="1", d20=[1]),
    )


def test_bg3s_guiding_bolt_condition_helps_one_attack_roll():
    fight(
        "bg3",
        [hero("Ilsa", "wizard", "Magic Missile", "Scorching Ray"), BRUTE],
        step("condition", at=["Brute"], what="guiding_bolt"),
        use("Ilsa", "Magic Missile", "Brute", d4=[1, 1, 1], expect={"Brute": {"has": ["guiding_bolt"]}}),
        use("Ilsa", "Scorching Ray", "Brute", d20=[2, 2, 2, 2], expect={"Brute": {"lacks": ["guiding_bolt"]}}),
    )


@pytest.mark.parametrize("rules", ["5e", "bg3"])
def test_an_attack_ends_invisibility_but_not_the_greater_kind(rules):
    fight(
        rules,
        [hero("Orla", "wizard", "Invisibility", "Greater Invisibility", weapons=[SWORD]), BRUTE],
        use("Orla", "Invisibility", "Orla"),
        use("Orla", "Sword", "Brute", d20=[2, 2], expect={"Orla": {"lacks": ["invisible"], "concentrating": None}}),
        use("Orla", "Greater Invisibility", "Orla"),
        use("Orla", "Sword", "Brute", d20=[2, 2], expect={"Orla": {"has": ["invisible"]}}),
    )
