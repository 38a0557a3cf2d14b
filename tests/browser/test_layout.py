"""The phone and the GM's screen, measured: what is in view, what gives way, and what is never cut."""

import re

import pytest
from playwright.sync_api import expect

from combat.rules.registry import rulesets
from combat.scripted.demo import play_opening
from tests.building import make_character
from tests.web import people
from tests.web.party import FIREBALL, Party

from .conftest import SMALL_PHONE
from .heroes import heroes_campaign
from .pages import attack, attack_form, cards, choose, figure, more
from .test_screens import LONG_NAME, misfits, violations

TABLETS = ({"width": 820, "height": 1180}, {"width": 1024, "height": 768})


def cut_short(page):
    """Text that is wider than the box that shows it."""
    return page.evaluate(
        """() => [...document.querySelectorAll("body :is(h1, b, p, small, label, button, .name, #turn)")]
            .filter((each) => each.checkVisibility() && each.clientWidth > 1 && each.scrollWidth > each.clientWidth + 1)
            .map((each) => each.textContent)"""
    )


def log_share(page):
    return page.get_by_role("region", name="Log").bounding_box()["height"] / page.viewport_size["height"]


def main_button(page):
    return page.locator("#roll")


@pytest.mark.parametrize("ruleset", list(rulesets()))
def test_the_log_has_45_percent_of_a_small_phone_for_everyone_in_the_demo(screens, demo, ruleset):
    campaign = demo(ruleset)
    play_opening(campaign)
    for hero in campaign.characters.filter(role="pc"):
        phone = screens.player(campaign, hero.name, SMALL_PHONE)
        expect(main_button(phone)).to_be_in_viewport(ratio=1)
        assert (hero.name, log_share(phone) >= 0.45, cut_short(phone)) == (hero.name, True, [])
        phone.close()


def test_a_caster_with_twelve_spells_and_a_long_name_keeps_the_log_and_roll(screens, owner):
    campaign, cast = heroes_campaign(owner)
    cast["Ilse"].name, cast["Ogre"].name = LONG_NAME, "Thornback Matriarch of Gallowmere Fen"
    for name in ("Ilse", "Ogre"):
        cast[name].save()
    phone = screens.player(campaign, LONG_NAME, SMALL_PHONE)
    for spell in ("Hold Person", "Healing Word"):
        choose(attack_form(phone), spell)
        expect(attack_form(phone).get_by_role("radio", name=re.compile(f"^{spell}"))).to_have_attribute("checked", "")
        expect(main_button(phone)).to_be_in_viewport(ratio=1)
        assert (log_share(phone) >= 0.45, cut_short(phone)) == (True, [])


def test_two_sets_of_chips_share_a_row_before_the_log_gives_way(screens, demo):
    campaign = demo("chase")
    play_opening(campaign)
    phone = screens.player(campaign, "Kael", SMALL_PHONE)
    choose(attack_form(phone), "Boarding lance")
    for name in ("1 ◆ Disadvantage", "Charge ◆◆◆ ×3"):
        expect(attack_form(phone).get_by_role("radio", name=name)).to_be_in_viewport(ratio=1)
    expect(main_button(phone)).to_be_in_viewport(ratio=1)
    assert (log_share(phone) >= 0.45, cut_short(phone) + misfits(phone)) == (True, [])


def test_rare_options_leave_the_newest_card_and_roll_in_view(screens, owner):
    phone = screens.player(Party(owner).campaign, "Ana", SMALL_PHONE)
    attack(phone)
    card = attack(phone)
    more(phone).get_by_label("Extra damage").fill("1d6")
    for each in (card, main_button(phone)):
        expect(each).to_be_in_viewport(ratio=0.99)
    box = card.bounding_box()
    assert box["y"] + box["height"] <= phone.locator("#attack-more > .folded").bounding_box()["y"]


def test_a_question_takes_the_forms_place_unless_it_is_put_off_or_the_form_is_in_use(screens, owner, dice):
    t = Party(owner, "5e", ogre={"weapons": {"Fireball": FIREBALL}}, players_save=True)
    phone = screens.player(t.campaign, "Ana", SMALL_PHONE)
    question, typed = phone.get_by_role("region", name="Rolls for you"), more(phone).get_by_label("Extra damage")
    typed.fill("2d6")
    t.gm.attack(t.ana, actor=t.ogre)
    expect(question).to_contain_text("Dexterity save Ogre, Fireball · +0 to your roll")
    expect(typed).to_be_focused()
    phone.get_by_text("More…").tap()
    expect(main_button(phone)).to_be_hidden()
    assert violations(phone) + misfits(phone) == []
    question.get_by_text("Ogre, Fireball").tap()
    expect(main_button(phone)).to_be_in_viewport(ratio=1)
    question.get_by_text("Ogre, Fireball").tap()
    question.get_by_role("checkbox", name="Advantage", exact=True).check()
    dice.next(d20=[3, 18])
    question.get_by_role("button", name="Roll Dexterity save").tap()
    expect(cards(phone).last).to_contain_text("Saved")
    expect(main_button(phone)).to_be_in_viewport(ratio=1)
    expect(typed).to_have_value("2d6")


@pytest.mark.parametrize("size", TABLETS, ids=("upright", "on its side"))
def test_the_gms_screen_fits_a_tablet(screens, demo, size):
    campaign = demo("5e")
    play_opening(campaign)
    gm = screens.gm(campaign, size)
    attack_form(gm).get_by_label("Attacker").select_option(label="Slag Hulk")
    expect(gm.get_by_role("region", name="Stat block and notes")).to_contain_text("Fresh Slag. Automatic")
    expect(gm.locator("#roster > li").filter(has_text="Snatcher")).to_contain_text("2 of 3")
    for each in (gm.locator("#roster"), main_button(gm), cards(gm).last, gm.get_by_role("button", name="Next turn")):
        expect(each).to_be_in_viewport(ratio=0.99)
    assert gm.evaluate("document.documentElement.scrollHeight") == size["height"]
    assert cut_short(gm) + violations(gm) == []


def test_a_foes_critical_is_not_the_colour_of_the_partys(screens, owner, dice):
    t = Party(owner, "5e")
    dice.next(d20=[20, 15, 20, 15])
    for actor, target in ((t.ana, t.ogre), (t.ana, t.ogre), (t.ogre, t.bo), (t.ogre, t.ana)):
        t.gm.attack(target, actor=actor)
    verdicts = cards(screens.player(t.campaign, "Ana")).locator(".verdict")
    gold, green, *foes = verdicts.evaluate_all("all => all.map((each) => getComputedStyle(each).color)")
    assert (len({gold, green, foes[0]}), foes[0]) == (3, foes[1])


def test_another_players_roll_changes_a_targets_chip_with_no_request(screens, owner, dice):
    t = Party(owner, "5e", show_defense=True)
    make_character(t.campaign, "Goblin 2", "npc")
    phone, asked = screens.player(t.campaign, "Bo"), []
    roller = t.anas
    phone.on("request", lambda request: asked.append(request.url))
    for band in ("hurt", "badly hurt"):
        dice.next(d20=[15], d8=[3])
        roller.attack(t.goblin)
        expect(attack_form(phone).get_by_role("radio", name=f"Goblin {band}", exact=True)).to_be_checked()
    expect(figure(phone, "Goblin")).to_contain_text("badly hurt")
    t.afflict(t.goblin, "prone")
    expect(phone.locator("#odds")).to_have_text("88% to hit")
    assert [url.partition("?")[0].split("/")[-2] for url in asked if "/here/" not in url] == ["attack"]


def test_sound_is_off_until_this_screen_asks_for_it(screens, owner):
    t = Party(owner)
    phone = screens.player(t.campaign, "Ana")
    listen = """() => {
        const start = OscillatorNode.prototype.start;
        window.notes = 0;
        OscillatorNode.prototype.start = function (at) { window.notes += 1; start.call(this, at); };
    }"""
    phone.evaluate(listen)
    attack(phone)
    assert phone.evaluate("notes") == 0
    phone.get_by_role("button", name="Sound").tap()
    phone.reload()
    expect(phone.get_by_role("button", name="Sound", pressed=True)).to_be_visible()
    phone.evaluate(listen)
    attack(phone)
    assert phone.evaluate("notes") > 0
    other = screens.gm(t.campaign)
    expect(other.locator("#sound")).to_have_attribute("aria-pressed", "false")
    assert people.screen(t.campaign).get().text.count('aria-pressed="false"') == 1


def test_on_a_phone_the_gms_header_takes_a_quarter_at_most(screens, demo):
    campaign = demo("5e")
    play_opening(campaign)
    assert screens.gm(campaign, SMALL_PHONE).get_by_role("banner").bounding_box()["height"] < 160
