import pytest
from playwright.sync_api import expect

from combat.rules.registry import rulesets
from tests.building import make_campaign, make_character, track

from .conftest import LAPTOP
from .pages import cards, figure, roll

SWORD = {"Sword": {"damage": "1d8[slashing]"}}


@pytest.mark.parametrize("ruleset", list(rulesets()))
def test_a_card_appears_on_every_screen_and_the_target_loses_hit_points(screens, demo, dice, ruleset):
    campaign = demo(ruleset)
    first, second = campaign.characters.filter(role="pc")[:2]
    foe = campaign.characters.filter(role="npc").first()
    gm, phone, other = screens.gm(campaign), screens.player(campaign, first.name), screens.player(campaign, second.name)
    full = track(foe)

    dice.next(d20=[18], d12=[11, 9])
    roll(phone)
    for page in (gm, phone, other):
        expect(cards(page)).to_have_count(1)
        expect(cards(page)).to_contain_text(f"{first.name} {first.weapons.first().name} → {foe.name}")
    assert track(foe) < full
    expect(figure(gm, foe.name)).to_contain_text(f"{track(foe)} / {full} HP")

    dice.next(d20=[20], d6=[6, 6], d8=[8, 8])
    roll(gm)
    for page in (gm, phone, other):
        expect(cards(page)).to_have_count(2)
    assert track(first) + track(first, "armor_hp") < first.sheet["max_hp"] + first.sheet.get("armor_hp", 0)
    expect(phone.get_by_role("banner")).to_contain_text(f"{track(first)} / {first.sheet['max_hp']} HP")


def test_a_gm_builds_a_campaign_in_the_admin_and_a_player_attacks_in_it(screens, owner, dice):
    admin = screens.open("/admin/", LAPTOP, owner)
    admin.get_by_role("link", name="Create a campaign").click()
    admin.get_by_label("Name").fill("Salt Marsh")
    admin.get_by_label("Ruleset").select_option("psr")
    admin.get_by_role("button", name="Save", exact=True).click()
    campaign_page = admin.url

    admin.get_by_role("link", name="Add a player character").click()
    admin.locator("#id_name").fill("Maren")
    admin.get_by_role("spinbutton", name="Strength", exact=True).fill("16")
    admin.locator("#id_weapons-0-name").fill("Boat hook")
    admin.locator("#id_weapons-0-damage").fill("1d6+")
    admin.get_by_role("button", name="Save", exact=True).click()
    expect(admin.locator(".errorlist")).to_contain_text("Expected dice or a number")
    admin.locator("#id_weapons-0-damage").fill("1d6 pierce")
    admin.get_by_role("button", name="Save", exact=True).click()

    admin.goto(campaign_page)
    admin.get_by_role("link", name="Add a foe").click()
    admin.locator("#id_name").fill("Eel")
    admin.get_by_role("button", name="Save", exact=True).click()

    phone = screens.player(owner.campaign_set.get(), "Maren")
    dice.next(d20=[12], d6=[4])
    roll(phone)
    expect(cards(phone)).to_have_accessible_name("Maren, Boat hook: at Eel, 17, hit, 7 pierce.")


@pytest.fixture
def duel(owner):
    campaign = make_campaign(owner, "bg3")
    make_character(campaign, "Wren", weapons=SWORD)
    make_character(campaign, "Ogre", "npc", max_hp=500)
    return campaign


def test_an_attack_works_with_javascript_off(screens, duel, dice):
    phone = screens.player(duel, "Wren", java_script_enabled=False)
    dice.next(d20=[15], d8=[6])
    roll(phone)
    expect(cards(phone)).to_have_accessible_name("Wren, Sword: at Ogre, 17, hit, 6 slashing.")
    phone.reload()
    expect(cards(phone)).to_have_count(1)


def test_a_double_tap_rolls_once_even_when_the_reply_beats_the_second_tap(screens, duel):
    phone = screens.player(duel, "Wren")
    phone.evaluate(
        """() => new Promise((done) => {
            const button = document.getElementById("roll");
            document.addEventListener("htmx:afterRequest", () => done(button.click()), {once: true});
            // A slow machine must not turn two taps into two attacks.
            Object.defineProperty(Event.prototype, "timeStamp", {get: () => 1000});
            button.click();
        })"""
    )
    expect(phone.get_by_role("button", name="Roll", exact=True)).to_be_enabled()
    expect(cards(phone)).to_have_count(1)
    assert duel.entry_set.count() == 1
