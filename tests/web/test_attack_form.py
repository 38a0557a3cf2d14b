"""The attack form: every case of the rules can be played from it, and it is always ready to roll."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from django.http import QueryDict

from combat.forms.draft import AttackDraft
from combat.rules.registry import rulesets
from combat.rules.resolve import plan_attack
from tests.building import make_campaign, make_character

from . import people

CASES = [json.loads(line) for line in (Path(__file__).parents[1] / "rules/cases/attacks.jsonl").open(encoding="utf-8")]
BOW = {"kind": "ranged", "damage": "1d8[pierce]", "range": 80, "long_range": 320}


def checked(reply, name):
    return re.findall(rf'name="{name}" id="[^"]*" value="([^"]*)" checked', reply.text)


def hidden(reply, name):
    return re.search(rf'name="{name}" value="([^"]*)"', reply.text)[1]


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_each_case_gives_its_result_from_the_form(owner, dice, case):
    campaign = make_campaign(owner, case["ruleset"], house_rules=case.get("house_rules", {}))
    sheet, options, expected = dict(case["attacker"]), dict(case.get("options", {})), case["expect"]
    attacker = make_character(campaign, "Attacker", sheet.pop("role", "pc"), {"It": case["weapon"]}, **sheet)
    armored = {"role": "pc", "armor_score": 1} if options.get("armor_slot") else {"role": "npc"}
    target = make_character(campaign, "Target", max_hp=99, **case["target"], **armored)
    if "helpers" in options:
        options["helpers"] = [make_character(campaign, f"Ally {n}").key for n in range(options["helpers"])]
    gm = people.gm(campaign)
    dice.next(**case["faces"])
    problem = gm.attack(target, actor=attacker, **options)

    assert dice.thrown == sum(map(len, case["faces"].values()))
    if expected["verdict"] == "refused":
        assert problem
        assert gm.cards == []
    else:
        (row,) = gm.cards[0].rows
        assert (row.verdict, row.total, row.damage or 0) == (expected["verdict"], expected["total"], expected["damage"])


@pytest.fixture
def table(owner):
    campaign = make_campaign(owner, "psr")
    wren = make_character(campaign, "Wren", weapons={"Bow": BOW, "Club": {"damage": "1d4[bash]"}})
    foes = [make_character(campaign, f"Rat {number}", "npc", max_hp=1) for number in (1, 2)]
    return people.player(wren), dict(wren.weapons.values_list("name", "key")), foes


def test_a_weapon_and_a_target_are_already_chosen(table):
    wren, weapons, foes = table
    page = wren.get()
    assert [checked(page, name) for name in ("weapon", "target", "distance")] == [
        [weapons["Bow"]],
        [foes[0].key],
        ["80"],
    ]


def test_when_the_target_falls_the_next_is_chosen(table, dice):
    wren, _, foes = table
    dice.next(d20=[20])
    wren.attack(foes[0], aimed=foes[0].key)
    assert checked(wren.reply, "target") == [foes[1].key]
    assert checked(wren.get("attack/", target=foes[0].key, aimed=foes[1].key), "target") == [foes[0].key]


def test_a_distance_chosen_for_the_bow_does_not_follow_to_the_club(table):
    wren, _, foes = table
    drawn = hidden(wren.get(), "drawn")
    assert wren.attack(foes[0], "Club", distance=80, drawn=drawn) == ""
    assert "Out of reach" in wren.attack(foes[0], "Club", distance=80)


def test_bad_notation_is_named_and_kept_and_nothing_is_rolled(table, dice):
    wren, _, foes = table
    assert "Bonus to the roll: Expected dice or a number" in wren.attack(foes[0], bonus="1d4+")
    assert 'value="1d4+"' in wren.reply.text
    assert dice.thrown == 0


def test_a_target_that_has_left_is_refused_and_never_swapped_for_another(table):
    wren, weapons, foes = table
    gone = foes[0].key
    foes[0].delete()
    assert "no longer at the table" in wren.post("attack/", weapon=weapons["Bow"], target=gone)
    assert wren.cards == []


def test_a_player_attacks_as_their_own_character_whoever_the_form_names(table):
    wren, weapons, foes = table
    wren.post("attack/", actor=foes[1].key, weapon=weapons["Bow"], target=foes[0].key)
    assert wren.cards[0].actor == "Wren"


def test_a_player_cannot_set_the_gms_options(table, dice):
    wren, _, foes = table
    dice.next(d20=[19])
    wren.attack(foes[0], wrong_guess="on")
    assert wren.cards[0].rows[0].verdict == "hit"


def test_odds_against_a_hidden_defense_wait_for_a_narrow_range_or_a_guess(owner, dice):
    campaign = make_campaign(owner, "bg3")
    wren = people.player(make_character(campaign, "Wren", weapons={"Sword": {"damage": "1d8[slashing]"}}))
    ogre = make_character(campaign, "Ogre", "npc", defense=14, max_hp=99, immune=["slashing"])
    assert "AC unknown" in wren.get().text
    dice.next(d20=[15, 8])
    wren.attack(ogre)
    wren.attack(ogre)
    assert (wren.roster["Ogre"].defense, "AC unknown" in wren.reply.text) == ("AC 11–17", True)
    wren.post("odds/", target=ogre.key, against=13)
    assert "mean 2.5 · 50% to hit · 5% critical" in wren.reply.text


def test_past_the_budget_there_are_no_odds_and_rolling_still_works(table):
    wren, _, foes = table
    people.gm(foes[0].campaign).do(f"show/?character={foes[0].key}&how=defense")
    assert "no odds" in wren.get("attack/", bonus="400d1000kh200").text
    assert wren.attack(foes[0], bonus="400d1000kh200") == ""
    assert len(wren.cards) == 2


def test_the_chart_for_duality_dice_shows_hp_marked_and_the_five_outcomes(demo):
    campaign = demo("daggerheart")
    gm = people.gm(campaign)
    gm.post("odds/", actor=campaign.characters.first().key)
    assert "HP marked" in gm.reply.text
    outcomes = ["Critical", "Hit with Hope", "Hit with Fear", "Miss with Hope", "Miss with Fear"]
    assert re.findall("<dt>(.*?)</dt>", gm.reply.text) == outcomes


def test_a_roll_that_changes_nothing_on_the_form_is_answered_with_a_token_alone(table, dice):
    wren, _, foes = table
    stamp = hidden(wren.get(), "stamp")
    dice.next(d20=[1, 1, 1, 20])
    wren.attack(foes[0], stamp=stamp)
    assert ('id="attack-token"' in wren.reply.text, 'id="attack"' in wren.reply.text) == (True, False)
    for options in ({"advantage": 1}, {}):
        wren.attack(foes[0], stamp=stamp, **options)
        assert 'id="attack"' in wren.reply.text


@pytest.mark.parametrize("ruleset", list(rulesets()))
def test_an_untouched_form_rolls_each_sample_weapon_with_no_option_set(demo, ruleset):
    sight = people.gm(demo(ruleset)).sight
    rules = sight.scene.rules
    for member in sight.members:
        for weapon in member.weapons:
            form = AttackDraft(sight, QueryDict(f"actor={member.key}&weapon={weapon.key}"))
            assert plan_attack(rules, form.attack) == plan_attack(rules, replace(form.attack, options=rules.options()))
            assert form.folded_in_use == 0


def test_a_group_can_all_be_given_one_target(demo):
    campaign = demo("bg3")
    gm, victim = people.gm(campaign), campaign.characters.filter(role="pc").last()
    group = list(campaign.characters.filter(group="Raider"))
    each = {f"target-{member.key}": "none" for member in group}
    gm.do("attack/", actor=f"all-{group[0].key}", weapon=group[0].weapons.first().key, all_at=victim.key, **each)
    assert [card.rows[0].target for card in gm.cards] == [victim.name] * 3
