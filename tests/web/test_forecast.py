"""What the Roll button says of the odds."""

from fractions import Fraction

import pytest

from combat.display.forecast import estimate, forecast

from .party import CLUB, FIREBALL


def said(person, **query):
    return person.get("attack/", **query).context["attack"].forecast.text


@pytest.mark.parametrize(
    ("worst", "best", "words"),
    [(70, 70, "70%"), (60, 80, "about 70%"), (55, 80, ""), (5, 85, ""), (97, 100, "about 95%"), (0, 3, "about 5%")],
)
def test_an_estimate_is_within_ten_points_and_never_a_certainty(worst, best, words):
    assert estimate(Fraction(worst, 100), Fraction(best, 100)) == words


@pytest.mark.parametrize("defense", [12, 14, 16])
def test_the_estimate_follows_what_the_table_has_seen_and_not_the_real_defense(party, dice, defense):
    t = party(ogre={"defense": defense})
    dice.next(d20=[11, 6])
    t.anas.attack(t.ogre)
    assert said(t.anas, target=t.ogre.key) == "AC unknown"
    t.anas.attack(t.ogre)
    assert said(t.anas, target=t.ogre.key) == "about 60%"
    t.show(t.ogre, "defense")
    assert said(t.anas, target=t.ogre.key) == f"{(26 - defense) * 5}% to hit"


def test_the_gm_is_told_the_damage_of_a_multiattack_or_an_area(party):
    weapons = {"Club": CLUB, "Multiattack": {"sequence": ["Club 3"]}, "Fire": FIREBALL}
    t = party("5e", ogre={"weapons": weapons}, bo={"immune": ["fire"]})
    keys = {each.name: each.key for each in t.ogre.weapons.all()}
    # Each Club: 50% of 4.5, and 5% of 8.
    assert said(t.gm, actor=t.ogre.key, weapon=keys["Multiattack"], target=t.ana.key) == "about 8 damage"
    # 70% of 7, and 30% of 3.25.
    assert said(t.gm, actor=t.ogre.key, weapon=keys["Fire"], target=t.ana.key) == "about 6 damage"
    attack = t.gm.get("attack/", actor=t.ogre.key, weapon=keys["Fire"]).context["attack"].attack
    assert forecast(t.gm.sight, attack, None, targets=[t.ana.key, t.bo.key]).text == "about 3 damage each"
