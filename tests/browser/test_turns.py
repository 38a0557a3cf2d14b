"""Turns and requests, in the rulesets where they differ most."""

import pytest
from playwright.sync_api import expect

from tests.building import make_campaign, make_character
from tests.web import people

from .pages import (
    act,
    attack,
    attack_form,
    cards,
    choose,
    dialog,
    figure,
    more,
    next_turn,
    open_from_menu,
    roll,
    submit,
)


def test_a_chase_turn_buys_banks_rolls_and_loses_attacks(screens, owner, dice):
    campaign = make_campaign(owner, "chase", show_defense=True)
    make_character(campaign, "Kael", weapons={"Sword": {"damage": "1d6[slashing]"}}, strength=4)
    make_character(campaign, "Brute", "npc", max_hp=90)
    gm, kael = screens.gm(campaign), screens.player(campaign, "Kael")
    gm.get_by_role("link", name="Start a fight").click()
    submit(gm, "Start")
    open_from_menu(gm, "Type initiative")
    dialog(gm).get_by_label("Kael").fill("15")
    dialog(gm).get_by_label("Brute").fill("9")
    submit(gm, "Save")
    next_turn(gm, "Kael")
    expect(attack_form(kael).locator("#attack-actions small")).to_have_text(["64%", "80%", "96%"])
    expect(kael.locator("#odds")).to_have_text("80% to hit")

    for _ in range(2):
        act(kael, kael.get_by_role("button", name="Bank ◆", exact=True).click)
    expect(kael.locator("#header")).to_contain_text("Banked Attacks 2")
    dice.next(d20=[19, 12, 19], d4=[3], d6=[2, 3, 5])
    first = attack(kael)
    expect(first).to_have_accessible_name("Kael, Sword: at Brute, 14, hit, 6 slashing.")
    expect(first).to_contain_text("Penalty Die")
    expect(attack(kael)).to_have_accessible_name("Kael, Sword: at Brute, 24, critical ×2, 16 slashing.")

    roll(kael)
    expect(attack_form(kael).get_by_role("alert")).to_contain_text("Actions: 1 of 2")
    act(kael, kael.get_by_role("button", name="Bank ◆", exact=True).click)
    next_turn(gm, "Brute")
    expect(kael.locator("#header")).not_to_contain_text("Banked")
    gm.get_by_role("button", name="Step back").click()
    expect(kael.locator("#header")).to_contain_text("Banked Attacks 1")


def test_a_daggerheart_scene_moves_hope_fear_and_the_spotlight(screens, owner, dice):
    campaign = make_campaign(owner, "daggerheart")
    blade = {"Blade": {"damage": "d8+1[physical]", "trait": "agility"}}
    sheet = {"agility": 1, "major": 6, "severe": 12, "armor_score": 2, "experiences": ["Scout 2"]}
    make_character(campaign, "Maren", weapons=blade, **sheet)
    make_character(campaign, "Fitch")
    fists = {"Fists": {"damage": "2d6[physical]", "attack_bonus": "2"}}
    make_character(campaign, "Golem", "npc", fists, defense=14, major=7, severe=14)
    gm, maren, fitch = screens.gm(campaign), screens.player(campaign, "Maren"), screens.player(campaign, "Fitch")
    gm.get_by_role("link", name="Start a fight").click()
    submit(gm, "Start")
    next_turn(gm, "Maren")
    expect(maren.locator("#turn")).to_have_text("Your turn")

    choose(more(maren), "Scout", "checkbox")
    choose(more(maren), "Fitch", "checkbox")
    dice.next(d12=[3, 6], d6=[2], d8=[7])
    expect(attack(maren)).to_have_accessible_name("Maren, Blade: at Golem, 14, hit with fear, 8 physical.")
    for phone in (maren, fitch):
        expect(phone.locator("#header")).to_contain_text("Hope ◆◇◇◇◇◇")
        expect(phone.locator("#header")).to_contain_text("Fear 3")
    expect(figure(gm, "Golem")).to_contain_text("4 / 6")

    figure(gm, "Golem").get_by_role("button", name="Spotlight").click()
    expect(attack_form(gm).get_by_role("radio", name="Fists")).to_be_checked()
    choose(attack_form(gm), "Maren")
    dice.next(d20=[15], d6=[4, 4])
    _, card = attack(gm, maren)
    expect(maren.locator("#header")).to_contain_text("4 / 6")
    expect(maren.locator("#header")).to_contain_text("Fear 3")
    card.get_by_role("button", name="Armor Slot").click()
    expect(maren.locator("#header")).to_contain_text("5 / 6")
    expect(maren.locator("#header")).to_contain_text("Armor ◆◇")
    next_turn(gm, "Fitch")


@pytest.mark.parametrize("real_dice", [True, False])
def test_a_request_is_answered_with_real_dice_where_the_campaign_allows(screens, owner, dice, real_dice):
    campaign = make_campaign(owner, "bg3", real_dice=real_dice)
    make_character(campaign, "Wren", dexterity=14)
    make_character(campaign, "Rat", "npc")
    people.gm(campaign).do("start-fight/")
    wren = screens.player(campaign, "Wren")
    dice.next(d4=[1])
    if real_dice:
        choose(wren.locator("#prompts"), "Real dice", "checkbox")
    wren.get_by_role("button", name="Initiative").click()
    if real_dice:
        dialog(wren).get_by_label("d4").fill("4")
        submit(wren, "Enter")
    expect(cards(wren).last).to_have_accessible_name(f"Wren, Initiative: {6 if real_dice else 3}.")
