import re

import pytest
from playwright.sync_api import expect

from tests.building import make_character
from tests.web import people

from .pages import act, attack, attack_form, cards, choose, dialog, figure, more, next_turn, put_off, submit
from .party import evening_campaign


@pytest.fixture
def campaign(owner):
    campaign, cast = evening_campaign(owner)
    for number in (3, 4):
        make_character(campaign, f"Goblin {number}", "npc", defense=13, max_hp=7)
    cast["Ogre"].starts = "table"
    cast["Ogre"].save()
    return campaign


def fix(card):
    card.get_by_role("link", name="Fix…").click()
    return dialog(card.page)


def test_a_secret_check_is_revealed_later_in_its_place(screens, campaign, dice):
    gm, wren, odo = screens.gm(campaign), screens.player(campaign, "Wren"), screens.player(campaign, "Odo")
    gm.get_by_role("link", name="Ask for a roll").click()
    dialog(gm).get_by_role("radio", name="Wisdom", exact=True).check()
    choose(dialog(gm), "Only me")
    submit(gm, "Ask")
    dice.next(d20=[13])
    mine, gms, others = act(odo, odo.get_by_role("button", name="Wisdom").click, gm, wren)
    expect(gms).to_have_accessible_name("Odo, Wisdom: 16.")
    expect(mine).to_have_accessible_name("Odo, Wisdom.")
    put_off(wren)
    attack(wren)
    expect(others).to_have_count(0)

    gms.get_by_role("button", name="Reveal").click()
    expect(cards(wren)).to_have_count(2)
    expect(cards(wren).first).to_have_accessible_name("Odo, Wisdom: 16.")


def test_sneak_attack_joins_the_same_card_and_only_lasting_modifiers_stay(screens, campaign, dice):
    wren = screens.player(campaign, "Wren")
    attack_form(wren).get_by_role("checkbox", name="Advantage", exact=True).check()
    more(wren).get_by_label("Bonus to the roll").fill("1d4 bless")
    dice.next(d20=[4, 10], d4=[2], d8=[5], d6=[3, 4])
    card = attack(wren)
    expect(card).to_have_accessible_name("Wren, Rapier: at Ogre, 17, hit, 8 piercing.")
    expect(attack_form(wren).get_by_role("checkbox", name="Advantage", exact=True)).not_to_be_checked()
    expect(attack_form(wren).get_by_label("Bonus to the roll")).to_have_value("1d4 bless")

    fix(card).get_by_label("Extra damage").fill("2d6")
    submit(wren, "Fix")
    expect(card).to_have_accessible_name("Wren, Rapier: at Ogre, 17, hit, 15 piercing.")
    expect(card).to_contain_text("Wren added Extra damage: 2d6.")
    expect(cards(wren)).to_have_count(1)


def test_shield_turns_a_hit_into_a_miss_and_lasts_until_the_wizards_turn(screens, campaign, dice):
    gm, isolde = screens.gm(campaign), screens.player(campaign, "Isolde")
    dice.next(d4=[4, 1, 1, 3])
    gm.get_by_role("link", name="Start a fight").click()
    submit(gm, "Start")
    act(isolde, isolde.get_by_role("button", name="Initiative").click)
    next_turn(gm, "Ogre")
    choose(attack_form(gm), "Isolde")
    dice.next(d20=[11], d8=[3, 3])
    _, card = attack(gm, isolde)
    expect(isolde.get_by_role("banner")).to_contain_text("10 / 20")

    card.get_by_role("button", name="Shield").click()
    expect(card).to_have_accessible_name("Ogre, Club: at Isolde, 17, miss.")
    expect(card).to_contain_text("against AC 19")
    expect(isolde.locator("#header")).to_contain_text("20 / 20")
    expect(isolde.locator("#header")).to_contain_text("Shield")
    next_turn(gm, "Isolde")
    expect(isolde.locator("#header")).not_to_contain_text("Shield")


def test_a_roll_is_retargeted_two_rolls_later_with_the_same_dice(screens, campaign, dice):
    gm, wren = screens.gm(campaign), screens.player(campaign, "Wren")
    choose(attack_form(wren), "Goblin 3")
    dice.next(d20=[15, 16, 2], d8=[6, 2])
    mine, gms = attack(wren, gm)
    expect(figure(gm, "Goblin 3")).to_contain_text("0 / 7")
    expect(attack_form(wren).get_by_role("radio", name="Ogre")).to_be_checked()
    later = [attack(wren), attack(wren)]
    as_rolled = [card.get_attribute("aria-label") for card in later]

    choose(fix(gms), "Goblin 4")
    submit(gm, "Fix")
    expect(mine).to_have_accessible_name("Wren, Rapier: at Goblin 4, 20, hit, 9 piercing.")
    expect(mine).to_contain_text("The GM retargeted this from Goblin 3.")
    expect(figure(gm, "Goblin 3")).to_contain_text("7 / 7")
    expect(figure(gm, "Goblin 4")).to_contain_text("0 / 7")
    assert [card.get_attribute("aria-label") for card in later] == as_rolled
    assert dice.thrown == 5


def test_forgotten_advantage_adds_a_second_d20_to_the_same_card(screens, campaign, dice):
    wren = screens.player(campaign, "Wren")
    dice.next(d20=[3, 14], d8=[1])
    card = attack(wren)
    expect(card).to_have_accessible_name("Wren, Rapier: at Ogre, 8, miss.")
    fix(card).get_by_role("checkbox", name="Advantage", exact=True).check()
    submit(wren, "Fix")
    expect(card).to_have_accessible_name("Wren, Rapier: at Ogre, 19, hit, 4 piercing.")
    expect(card.locator(".die.dropped")).to_have_text("3")


def test_the_recap_gives_markdown_for_the_players_and_everything_for_the_gm(screens, campaign, dice):
    shaman = campaign.characters.get(name="Shaman")
    shaman.starts = "hidden"
    shaman.save()
    dice.next(d20=[20], d10=[1] * 8)
    assert people.gm(campaign).attack(campaign.characters.get(name="Odo"), actor=shaman) == ""
    gm = screens.gm(campaign)
    gm.get_by_text("Menu", exact=True).click()
    gm.get_by_role("link", name="Recap and export").click()
    gm.get_by_text("All the figures").click()
    expect(gm.get_by_role("row", name="Shaman")).to_have_text("Shaman1 of 1180")

    texts = {}
    for name in ("Markdown", "JSON"):
        with gm.expect_download() as download:
            gm.get_by_role("link", name=re.compile(f"^{name}")).click()
        texts[name] = download.value.path().read_text("utf-8")
    assert "**Someone unseen** attack: → Odo, 25, critical, **8** necrotic." in texts["Markdown"]
    assert "Shaman" not in texts["Markdown"]
    assert "Shaman" in texts["JSON"]


def test_a_phone_that_was_offline_ends_up_the_same_as_one_that_was_not(screens, campaign, dice):
    gm, steady, dropped = screens.gm(campaign), screens.player(campaign, "Tam"), screens.player(campaign, "Odo")
    screens.expected_faults.append("ERR_INTERNET_DISCONNECTED")
    first = attack(gm)
    expect(cards(dropped)).to_have_count(1)
    dropped.context.set_offline(True)
    expect(dropped.locator("#banner")).to_contain_text("No connection")

    dice.next(d20=[18, 18, 18])
    for _ in range(3):
        attack(gm)
    first.get_by_role("button", name="Undo").click()
    expect(cards(steady).first).to_contain_text("Undone")
    expect(cards(dropped)).to_have_count(1)

    dropped.context.set_offline(False)
    expect(cards(dropped)).to_have_text(cards(steady).all_text_contents())
    expect(dropped.locator("#roster")).to_have_text(steady.locator("#roster").text_content())
    expect(dropped.locator("#banner")).to_be_empty()


def test_of_two_corrections_made_at_once_the_second_is_refused(screens, campaign):
    gm, wren = screens.gm(campaign), screens.player(campaign, "Wren")
    mine, gms = attack(wren, gm)
    fix(gms).get_by_label("Bonus to the roll").fill("2")
    mine.get_by_role("button", name="Undo").click()
    expect(gms).to_contain_text("Undone")
    dialog(gm).get_by_role("button", name="Fix", exact=True).click()
    expect(dialog(gm).get_by_role("alert")).to_contain_text("Someone has just changed this card.")
