"""The characters and weapons that each ruleset ships."""

import pytest

from combat.rules.attack import Attack, Attempt
from combat.rules.dice.throwing import Dice
from combat.rules.odds import odds
from combat.rules.registry import find_ruleset
from combat.rules.resolve import resolve, roll_check
from combat.rules.samples import samples

BASE_WEAPONS = {"psr": 13, "bg3": 31 + 4, "chase": 14, "daggerheart": 10, "5e": 37 + 4}


@pytest.fixture(params=BASE_WEAPONS)
def rules(request):
    return find_ruleset(request.param)


def creature(rules, sample):
    return rules.creature(sample.name, sample.name, sample.role, rules.sheet.read(sample.sheet), {})


def setting(rules, sample):
    usual = {"options": rules.options(), "house": rules.house_rules(), "table": rules.table(4, {})}
    return {"actor": creature(rules, sample), **usual}


def attacks(rules):
    shipped = samples(rules)
    pairs = [(each, weapon) for each in shipped.party + shipped.foes for weapon in each.weapons.values()]
    for sample, weapon in pairs + [(shipped.party[0], weapon) for weapon in shipped.weapons.values()]:
        target = creature(rules, shipped.foes[0] if sample.role == "pc" else shipped.party[0])
        yield Attack(**setting(rules, sample), weapon=rules.weapon.read(weapon), target=target)


def test_there_is_a_party_of_four_eight_foes_and_a_small_fight(rules):
    shipped = samples(rules)
    assert shipped.campaign
    assert (len(shipped.party), len(shipped.foes), len(shipped.weapons)) == (4, 8, BASE_WEAPONS[rules.key])
    assert set(shipped.fight) <= {foe.name for foe in shipped.foes}
    assert sum(shipped.fight.values()) in (4, 5)


def test_every_weapon_rolls_and_has_odds(rules):
    for attack in attacks(rules):
        assert resolve(rules, attack, Dice()).outcome.verdict
        assert 0 < odds(rules, attack).hit <= 1


def test_every_option_can_say_whether_it_applies_to_every_weapon(rules):
    for attack in attacks(rules):
        for option in rules.options.fields.values():
            if option.chips and (not option.when or option.when(attack)):
                values = [chip.value for chip in option.chips(attack)]
                assert len({repr(option.read(value)) for value in values}) == len(values)
                assert values or option.name in ("using", "slot"), (
                    "Only those that come from a sheet can have no chips."
                )


def test_each_characters_first_weapon_is_a_plain_attack(rules):
    shipped = samples(rules)
    for sample in shipped.party + shipped.foes:
        weapon = rules.weapon.read(next(iter(sample.weapons.values())))
        assert (weapon.rolls_to_hit, weapon.area) == (True, False)


def test_every_character_can_make_every_ordinary_check(rules):
    shipped = samples(rules)
    for sample in shipped.party + shipped.foes:
        attempt = Attempt(**setting(rules, sample))
        for check in rules.checks:
            assert check.offered or roll_check(check, attempt, 10, Dice()).outcome.verdict


def test_a_sheet_holds_only_what_its_role_has(rules):
    shipped = samples(rules)
    for sample in shipped.party + shipped.foes:
        assert {rules.sheet.fields[name].role for name in sample.sheet} <= {"", sample.role}
