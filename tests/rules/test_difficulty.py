import pytest

from combat.rules.abilities.owned import Owned
from combat.rules.difficulty.routines import Fighter
from combat.rules.difficulty.simulation import estimate
from combat.rules.errors import RulesError
from combat.rules.registry import find_ruleset, rulesets
from combat.rules.samples import samples


def sure(damage, **more):
    return {"resolution": "automatic", "damage": str(damage), **more}


def judged(key, party, foes):
    """Each fighter is its sheet, with its `weapons` and its `count`."""
    rules = find_ruleset(key)

    def fighter(role, weapons, count=1, **sheet):
        owned = [Owned(name, name, rules.weapon.read(stats)) for name, stats in weapons.items()]
        return Fighter(role, role, rules.sheet.read(sheet), owned, count)

    sides = [fighter("pc", **each) for each in party], [fighter("npc", **each) for each in foes]
    return estimate(rules, rules.house_rules(), *sides)


HERO = {"max_hp": 100, "weapons": {"Zap": sure(10)}}


@pytest.mark.parametrize("key", [key for key, rules in rulesets().items() if rules.samples])
def test_more_foes_make_a_harder_fight_in_every_ruleset(key):
    found = samples(find_ruleset(key))
    party = [{**each.sheet, "weapons": each.weapons} for each in found.party]
    few, many = (
        judged(key, party, [{**found.foes[0].sheet, "weapons": found.foes[0].weapons, "count": n}]) for n in (2, 8)
    )
    assert few.rounds < many.rounds
    assert 0 < few.hp_lost < many.hp_lost


def test_damage_past_a_foes_last_hit_point_is_wasted_and_the_fallen_stop_attacking():
    found = judged("5e", [HERO], [{"max_hp": 3, "count": 3, "weapons": {"Nip": sure(10)}}])
    assert found.rounds == 3
    assert found.hp_lost == pytest.approx(0.45, abs=0.02)


def test_a_multiattack_and_a_volley_count_in_full():
    hero = {"max_hp": 100, "weapons": {"Darts": sure(5, rolls=3)}}
    weapons = {"Bite": sure(10), "Claw": sure(5), "Multiattack": {"sequence": ["Bite 1", "Claw 2"]}}
    found = judged("5e", [hero], [{"max_hp": 45, "weapons": weapons}])
    assert (found.rounds, found.counted) == (3, (("pc", ("Darts ×3",)), ("npc", ("Multiattack",))))
    assert found.hp_lost == pytest.approx(0.5, abs=0.02)


def test_foes_spend_what_is_limited_and_the_party_does_not():
    hero = {"max_hp": 100, "weapons": {"Zap": sure(10), "Nova": sure(99, uses=1), "Bolt": sure(99, level=1)}}
    found = judged("5e", [hero], [{"max_hp": 30, "weapons": {"Nip": sure(0), "Blast": sure(40, uses=1)}}])
    assert (found.rounds, found.hp_lost) == (3, pytest.approx(0.4))


def test_the_chance_of_dropping_to_one_blow_is_exact():
    club = {"attack_bonus": "0", "damage": "10"}
    party = [{**HERO, "max_hp": 10, "defense": 16}, {**HERO, "max_hp": 11}]
    (danger,) = judged("5e", party, [{"weapons": {"Club": club}}]).dangers
    assert (danger.attack, danger.chance) == ("Club", pytest.approx(0.25))


@pytest.mark.parametrize(("traits", "drops"), [([], False), (["two_hand_only"], True)])
def test_blockstun_stops_a_blow_that_would_drop_a_hero(traits, drops):
    foe = {"weapons": {"Maul": {"attack_bonus": "5", "damage": "500", "traits": traits}}}
    assert bool(judged("chase", [HERO], [foe]).dangers) == drops


def test_chase_buys_attacks_with_actions():
    hero = {"strength": 20, "additional_attacks": 1, "weapons": {"Axe": {"damage": "1d6"}}}
    found = judged("chase", [hero], [{"max_hp": 900, "weapons": {"Nip": {"attack_bonus": "0", "damage": "1"}}}])
    assert found.counted == (("pc", ("Axe ×4",)), ("npc", ("Nip",)))


@pytest.mark.parametrize(("armor", "drops"), [(0, True), (1, False)])
def test_daggerheart_goes_by_thresholds_and_armor(armor, drops):
    hero = {"max_hp": 3, "major": 5, "severe": 10, "armor_score": armor, "weapons": {"Zap": sure(1)}}
    found = judged("daggerheart", [hero], [{"max_hp": 2, "weapons": {"Crush": sure(500)}}])
    assert (bool(found.dangers), found.defeat) == (drops, drops)


def test_a_fight_that_nobody_can_win_ends():
    immune = {"immune": ["bludgeoning"], "weapons": {}}
    assert judged("5e", [immune], [immune]).unfinished == 1


def test_too_many_are_refused():
    with pytest.raises(RulesError, match="too many"):
        judged("5e", [HERO], [{"weapons": {}, "count": 400}])
