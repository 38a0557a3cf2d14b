"""What holds on every screen: it fits, it can be tapped, and it can be used without sight or a pointer."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from combat.rules.registry import rulesets
from tests.building import make_campaign, make_character
from tests.web import people

from .conftest import LAPTOP, PHONE, SMALL_PHONE
from .pages import attack, attack_form, cards, dialog, more, roll

# To preload the admin's @import, axe would add an inline style of its own, which our policy blocks.
WCAG = {
    "preload": False,
    "runOnly": {"type": "tag", "values": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]},
}
LONG_NAME = "Аполлинария Wolfeschlegelsteinhausenb 🐉"


def violations(page):
    found = []
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        for each in Axe().run(page, options=WCAG).response["violations"]:
            found += [f"{scheme} {each['id']}: {node['html'][:150]}" for node in each["nodes"]]
    return found


def misfits(page):
    """Whatever scrolls sideways, and touch targets under 44 px."""
    return page.evaluate(
        """() => {
            const shown = [...document.querySelectorAll("html, body *")].filter((each) => each.checkVisibility());
            const scrolls = (each) => each.tagName === "HTML" || getComputedStyle(each).overflowX === "auto";
            const wide = shown.filter((each) => scrolls(each) && each.scrollWidth > each.clientWidth + 1);
            const small = shown.filter((each) => {
                const box = each.getBoundingClientRect();
                return each.matches("a, button, input, select, summary") && Math.min(box.width, box.height) < 43.5;
            });
            return [...wide, ...small].map((each) => each.outerHTML.slice(0, 150));
        }"""
    )


@pytest.mark.parametrize("ruleset", list(rulesets()))
def test_two_taps_reach_a_whole_card_and_one_more_repeats_it_on_both_phones(screens, demo, dice, ruleset):
    campaign = demo(ruleset)
    for size, hero in zip((SMALL_PHONE, PHONE), campaign.characters.filter(role="pc"), strict=False):
        phone = screens.open(campaign.join_path, size)
        assert misfits(phone) == []
        phone.get_by_role("button", name=hero.name).tap()
        expect(phone.locator("body[data-live]")).to_be_attached()
        for _ in range(2):
            before = cards(phone).count()
            dice.next(d20=[20], d12=[6, 6])
            phone.get_by_role("button", name="Roll", exact=True).tap()
            expect(cards(phone)).to_have_count(before + 1)
        expect(phone.get_by_role("button", name="Roll", exact=True)).to_be_in_viewport(ratio=1)
        expect(cards(phone).last).to_be_in_viewport(ratio=0.99)
        assert misfits(phone) == []
        more(phone)
        assert misfits(phone) == []


def test_long_names_thirty_foes_and_twelve_weapons_fit_the_smallest_phone(screens, owner):
    campaign = make_campaign(owner, "psr", name=LONG_NAME)
    make_character(campaign, LONG_NAME, weapons={f"{LONG_NAME} {n}": {"damage": "1d6[slash]"} for n in range(12)})
    for number in range(30):
        make_character(campaign, f"{'W' * 40} {number + 1}", "npc")
    phone = screens.player(campaign, LONG_NAME, SMALL_PHONE)
    expect(attack(phone)).to_be_in_viewport(ratio=0.99)
    expect(phone.get_by_role("button", name="Roll", exact=True)).to_be_in_viewport(ratio=1)
    for fold in ("#attack-weapon-others", "#attack-target-others", "#everyone"):
        phone.locator(f"{fold} > summary").click()
        expect(phone.get_by_role("button", name="Roll", exact=True)).to_be_in_viewport(ratio=1)
        assert misfits(phone) == []
        phone.keyboard.press("Escape")
    people.gm(campaign).do("start-fight/")
    people.gm(campaign).do("next-turn/")
    gm = screens.gm(campaign, SMALL_PHONE)
    assert misfits(gm) == []
    expect(gm.get_by_role("heading", name=LONG_NAME)).to_be_in_viewport(ratio=1)
    expect(cards(gm).last).to_be_in_viewport(ratio=0.99)


def test_with_nothing_at_all_each_screen_says_what_to_do_next(screens, owner):
    campaign = make_campaign(owner, "chase")
    expect(screens.open(campaign.join_path).get_by_role("main")).to_contain_text("Ask your GM to add one")
    expect(screens.gm(campaign).get_by_role("link", name="Add a character")).to_be_visible()
    make_character(campaign, "Wren")
    expect(attack_form(screens.player(campaign, "Wren"))).to_contain_text("Foes appear here when the GM adds them.")


def test_axe_finds_nothing_on_a_players_pages(screens, demo, dice):
    campaign = demo("daggerheart")
    campaign.players_edit = True
    campaign.save()
    assert violations(screens.open(campaign.join_path)) == []
    phone = screens.player(campaign, campaign.characters.first().name)
    dice.next(d12=[11, 9])
    attack(phone)
    assert violations(phone) == []
    more(phone)
    assert violations(phone) == []
    phone.keyboard.press("Escape")
    for role, name in (("button", "Odds chart"), ("link", "Sheet"), ("link", "Fix…")):
        phone.get_by_role(role, name=name).click()
        expect(dialog(phone)).to_be_visible()
        assert violations(phone) + misfits(phone) == []
        phone.keyboard.press("Escape")
    table = phone.url
    screens.expected_faults.append("404")
    for address in (f"{table}log/", f"{table}recap/", f"{table}edit/", "/", "/nowhere/"):
        phone.goto(address)
        assert violations(phone) + misfits(phone) == []


def test_axe_finds_nothing_on_the_gms_pages_or_the_shared_screen(screens, demo, dice):
    campaign = demo("psr")
    gm = screens.gm(campaign)
    dice.next(d20=[20])
    attack(gm)
    assert violations(gm) + violations(screens.tv(campaign)) == []
    for name in ("Ask for a roll", "Invite"):
        gm.get_by_role("link", name=name).click()
        expect(dialog(gm)).to_be_visible()
        assert violations(gm) == []
        gm.keyboard.press("Escape")
    for address in ("/admin/", f"/admin/characters/campaign/{campaign.pk}/change/"):
        gm.goto(address)
        assert violations(gm) == []


def test_a_keyboard_plays_a_turn_and_a_screen_reader_hears_one_sentence(screens, owner, dice):
    campaign = make_campaign(owner, "bg3")
    make_character(campaign, "Wren", weapons={"Sword": {"damage": "1d8"}, "Club": {"damage": "1d4[bludgeoning]"}})
    make_character(campaign, "Ogre", "npc", max_hp=90)
    page, gm = screens.player(campaign, "Wren", LAPTOP), screens.gm(campaign)
    tab_to(page, attack_form(page).get_by_role("radio", name="Sword"))
    page.keyboard.press("ArrowRight")
    button = page.get_by_role("button", name="Roll", exact=True)
    tab_to(page, button)
    dice.next(d20=[15], d4=[3])
    page.keyboard.press("Enter")
    expect(page.locator("[aria-live=polite]")).to_have_text("Wren, Club: at Ogre, 17, hit, 3 bludgeoning.")
    expect(button).to_be_focused()

    tab_to(gm, gm.get_by_role("link", name="Start a fight"))
    gm.keyboard.press("Enter")
    tab_to(gm, dialog(gm).get_by_role("button", name="Start"))
    gm.keyboard.press("Enter")
    expect(gm.get_by_role("button", name="Next turn")).to_be_visible()
    expect(dialog(gm)).to_be_hidden()
    gm.keyboard.press("Alt+N")
    expect(gm.locator("#turn")).to_contain_text("Ogre")
    gm.keyboard.press("Alt+R")
    expect(cards(page).last).to_contain_text("Ogre Unarmed → Wren")


def tab_to(page, target):
    expect(target).to_be_attached()
    for _ in range(40):
        if target.evaluate("each => each === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab never reaches {target}")


def test_the_odds_follow_the_options_and_a_tap_opens_their_chart(screens, owner):
    campaign = make_campaign(owner, "bg3")
    make_character(campaign, "Wren", weapons={"Sword": {"damage": "1d8"}})
    make_character(campaign, "Ogre", "npc", defense=17)
    phone = screens.player(campaign, "Wren")
    expect(phone.locator("#odds")).to_have_text("AC unknown")
    more(phone).get_by_label("Show odds against").fill("13")
    expect(phone.locator("#odds")).to_have_text("50% to hit")
    attack_form(phone).get_by_role("checkbox", name="Advantage", exact=True).check()
    expect(phone.locator("#odds")).to_have_text("75% to hit")
    phone.get_by_role("button", name="Odds chart").click()
    expect(dialog(phone).get_by_role("img", name="none: 25%")).to_be_visible()
    phone.keyboard.press("Escape")
    roll(phone)
    expect(cards(phone)).to_contain_text("Advantage")
