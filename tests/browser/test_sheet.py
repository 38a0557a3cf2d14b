"""The sheet on a small phone, and on the GM's screen."""

import pytest
from playwright.sync_api import expect

from combat.rules.registry import rulesets
from tests.building import track

from .conftest import SMALL_PHONE
from .heroes import heroes_campaign
from .pages import attack_form, cards, dialog, figure
from .test_screens import misfits, violations
from .test_taps import tap_twice


def sheet_of(phone):
    phone.get_by_role("link", name="Sheet").click()
    expect(phone.locator("#sheet")).to_be_visible()
    return phone.locator("#sheet")


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


@pytest.mark.parametrize("ruleset", list(rulesets()))
def test_it_fits_a_small_phone_and_passes_axe(screens, demo, ruleset):
    campaign = demo(ruleset)
    phone = screens.player(campaign, campaign.characters.filter(role="pc").first().name, SMALL_PHONE)
    sheet = sheet_of(phone)
    expect(button(sheet, "Heal")).to_be_in_viewport(ratio=1)
    assert misfits(phone) + violations(phone) == []
    sheet.get_by_role("link", name="Actions").click()
    expect(sheet.locator("#sheet-abilities li").first).to_be_in_viewport(ratio=1)


def test_an_amount_counts_once_and_is_kept_if_it_is_refused(screens, owner):
    campaign, cast = heroes_campaign(owner)
    sheet = sheet_of(screens.player(campaign, "Kael", SMALL_PHONE))
    amount, pool = sheet.get_by_label("Amount"), sheet.get_by_label("Lay on Hands: by how much")
    amount.fill("7")
    amount.press("Enter")
    tap_twice(button(sheet, "Damage"))
    expect(sheet).to_contain_text("33 / 40")
    expect(amount).to_have_value("")
    pool.fill("30")
    button(sheet, "Lay on Hands: less").click()
    expect(sheet.get_by_role("alert")).to_be_in_viewport(ratio=1)
    expect(pool).to_have_value("30")
    pool.fill("10")
    tap_twice(button(sheet, "Lay on Hands: less"))
    expect(pool).to_have_value("")
    expect(sheet).to_contain_text("15 / 25")
    assert (track(cast["Kael"]), track(cast["Kael"], "uses:Lay on Hands")) == (33, 15)


def test_one_tap_uses_rage_and_another_chooses_a_spell(screens, owner):
    campaign, _ = heroes_campaign(owner)
    borga, tam = (screens.player(campaign, name, SMALL_PHONE) for name in ("Borga", "Tam"))
    sheet_of(borga).get_by_role("button", name="Rage 3 left").click()
    expect(cards(borga).last).to_contain_text("Rage")
    expect(dialog(borga)).to_be_hidden()
    expect(attack_form(borga).get_by_role("radio", name="Greataxe")).to_be_checked()
    sheet_of(tam).get_by_role("link", name="Scorching Ray").click()
    expect(dialog(tam)).to_be_hidden()
    button(tam, "Cast").click()
    expect(cards(tam).last).to_contain_text("Scorching Ray")


def test_the_gm_chooses_an_attack_from_the_sheet_of_someone_who_is_not_on_the_form(screens, owner):
    campaign, _ = heroes_campaign(owner)
    gm = screens.gm(campaign)
    figure(gm, "Tam").get_by_role("link").first.click()
    expect(gm.locator("#sheet")).to_be_visible()
    assert violations(gm) == []
    dialog(gm).get_by_role("link", name="Magic Missile").click()
    button(gm, "Cast").click()
    expect(cards(gm).last).to_contain_text("Tam Magic Missile")


def test_it_works_with_scripts_off(screens, owner):
    campaign, cast = heroes_campaign(owner)
    phone = screens.player(campaign, "Ilse", SMALL_PHONE, java_script_enabled=False)
    sheet_of(phone).get_by_label("Amount").fill("9")
    button(phone, "Damage").click()
    sheet_of(phone).get_by_role("link", name="Healing Word").click()
    button(phone, "Cast").click()
    expect(cards(phone).last).to_contain_text("Healing Word")
    assert 31 < track(cast["Ilse"]) < 40
