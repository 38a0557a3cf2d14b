"""A party uses its spells and features from its phones. Nobody types, and every tap is counted."""

import re

import pytest
from playwright.sync_api import expect

from combat.log.scene import scene_of
from tests.building import statuses, track
from tests.web import people

from .conftest import SMALL_PHONE
from .heroes import heroes_campaign
from .pages import act, attack_form, cards, dialog
from .test_screens import misfits
from .wifi import tap_twice

PARTY = ("Kael", "Wren", "Borga", "Ilse", "Tam")
COUNT = """
window.counted = { click: 0, keydown: 0 };
for (const kind in counted) addEventListener(kind, () => counted[kind]++, true);
"""


def chip(page, name):
    return attack_form(page).locator(".chip").filter(has_text=re.compile(f"^{name}")).locator("input")


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def use(page, verb, *chips):
    """Taps these chips, and then the main button. Returns the new card."""
    for name in chips:
        chip(page, name).tap()
        expect(chip(page, name)).to_have_attribute("checked", "")
    return act(page, button(attack_form(page), verb).tap)


def taps(page):
    """Since it was last asked."""
    counted = page.evaluate("() => { const was = { ...counted }; counted.click = 0; return was; }")
    assert counted["keydown"] == 0
    return counted["click"]


def end_turn(page):
    button(page, "End turn").tap()
    expect(button(page, "End turn")).to_have_count(0)
    assert taps(page) == 1


@pytest.fixture
def table(owner):
    return heroes_campaign(owner)


def start_fight(campaign, cast):
    gm = people.gm(campaign)
    gm.do("start-fight/")
    assert gm.submit("initiative/", **{each.key: 30 - place for place, each in enumerate(cast.values())}) == ""
    gm.do("next-turn/")
    return gm


def test_five_classes_play_two_rounds_without_typing(screens, table, dice):
    campaign, cast = table
    kael, wren, borga, ilse, tam = phones = [screens.player(campaign, name) for name in PARTY]
    for phone in phones:
        phone.evaluate(COUNT)
    gm, ogre = start_fight(campaign, cast), cast["Ogre"]

    # Round 1
    dice.next(d20=[15], d8=[4, 5, 5, 5])
    first_blow = use(kael, "Roll")
    button(first_blow, "Divine Smite 2nd").tap()
    expect(first_blow).to_contain_text("used Divine Smite")
    assert (taps(kael), track(ogre), track(cast["Kael"], "slot:2")) == (2, 300 - 7 - 15, 0)
    end_turn(kael)

    dice.next(d20=[15], d8=[4], d6=[2, 2, 2])
    card = use(wren, "Roll")
    button(card, "Sneak Attack").tap()
    expect(card).to_contain_text("used Sneak Attack")
    assert (taps(wren), track(ogre)) == (2, 278 - 7 - 6)
    end_turn(wren)

    expect(use(borga, "Use", "Rage")).to_contain_text("Borga gains Rage")
    expect(borga.get_by_role("banner").get_by_role("img", name="2 of 3")).to_be_visible()
    assert taps(borga) == 2
    dice.next(d20=[15], d12=[5])
    expect(use(borga, "Roll")).to_contain_text("Greataxe → Ogre")
    assert (taps(borga), track(ogre)) == (1, 265 - 5 - 3 - 2)
    end_turn(borga)

    use(ilse, "Cast", "Bless", "Tam")
    expect(ilse.get_by_role("banner")).to_contain_text("Concentrating: Bless")
    assert (taps(ilse), [name for name in PARTY if "Bless" in statuses(cast[name])]) == (3, ["Kael", "Wren", "Tam"])
    end_turn(ilse)

    dice.next(d4=[1] * 4)
    use(tam, "Cast", "Magic Missile", "2nd")
    assert (taps(tam), track(ogre), track(cast["Tam"], "slot:2")) == (3, 255 - 8, 2)
    expect(chip(tam, "1st")).to_be_checked()
    end_turn(tam)

    for phone, name, reaction, left in ((tam, "Tam", "Shield", 40), (wren, "Wren", "Uncanny Dodge", 35)):
        dice.next(d20=[10], d6=[3, 3])
        assert gm.attack(cast[name], "Club", ogre) == ""
        button(phone, reaction).tap()
        expect(cards(phone).last).to_contain_text(f"used {reaction}")
        assert (taps(phone), track(cast[name])) == (1, left)
    dice.next(d6=[6, 6])
    assert gm.attack([cast["Ilse"], cast["Borga"]], "Cinders", ogre) == ""
    expect(ilse.locator("#prompts")).to_contain_text("Dexterity save Ogre, Cinders · +0 to your roll")
    dice.next(d20=[2], d6=[6, 6])
    button(borga, "Roll Dexterity save").tap()
    expect(cards(borga).last).to_contain_text("Failed")
    dice.next(d20=[18, 18], d6=[6, 6])
    button(ilse, "Roll Dexterity save").tap()
    ilse.locator("#prompts").get_by_role("button", name=re.compile("Con")).tap()
    expect(ilse.locator("#prompts")).to_be_empty()
    assert (taps(borga), taps(ilse), track(cast["Borga"]), track(cast["Ilse"])) == (1, 2, 28, 34)
    gm.do("next-turn/")

    # Round 2
    expect(use(kael, "Use", "Lay on Hands", "5$")).to_contain_text("Borga")
    assert (taps(kael), track(cast["Borga"])) == (3, 33)
    end_turn(kael)
    for phone in (wren, borga):
        dice.next(d20=[15])
        expect(use(phone, "Roll")).to_contain_text("→ Ogre")
        assert taps(phone) == 1
        end_turn(phone)
    dice.next(d4=[1])
    expect(use(ilse, "Cast", "Healing Word", "Wren")).to_contain_text("Healing Word → Wren")
    assert (taps(ilse), track(cast["Wren"])) == (3, 39)
    expect(chip(ilse, "Ogre")).to_be_checked()
    end_turn(ilse)
    expect(use(tam, "Roll", "Fire Bolt")).to_contain_text("Fire Bolt → Ogre")
    assert taps(tam) == 2
    end_turn(tam)
    assert scene_of(campaign.pk).fight.turn == (ogre.key,)


def test_an_offer_leaves_an_older_card_once_its_slot_is_spent(screens, table, dice):
    phone = screens.player(table[0], "Kael")
    dice.next(d20=[15, 15])
    older, newer = use(phone, "Roll"), use(phone, "Roll")
    button(newer, "Divine Smite 2nd").tap()
    expect(button(older, "Divine Smite 2nd")).to_have_count(0)
    expect(button(older, "Divine Smite 1st")).to_be_visible()


def test_a_double_tap_ends_one_turn_and_a_player_ends_their_own_spell(screens, table):
    campaign, cast = table
    gm = start_fight(campaign, cast)
    for _ in range(3):
        gm.do("next-turn/")
    phone = screens.player(campaign, "Ilse", SMALL_PHONE)
    use(phone, "Cast", "Shield of Faith")
    chip(phone, "Healing Word").tap()
    expect(chip(phone, "2nd")).to_be_visible()
    assert misfits(phone) == []
    tap_twice(button(phone, "End turn"), apart=0.2)
    expect(phone.locator("#turn")).to_contain_text("Tam")
    phone.get_by_role("link", name="Sheet").tap()
    button(dialog(phone), "Stop concentrating").tap()
    expect(phone.get_by_role("banner")).not_to_contain_text("Concentrating")
    assert (scene_of(campaign.pk).fight.turn, statuses(cast["Kael"])) == ((cast["Tam"].key,), [])


def test_with_scripts_off_healing_is_never_spent_on_the_last_foe(screens, table):
    campaign, cast = table
    people.gm(campaign).do("adjust/", how="damage", amount="30", targets=[cast["Tam"].key])
    phone = screens.player(campaign, "Ilse", java_script_enabled=False)
    chip(phone, "Healing Word").check()
    button(phone, "Roll").click()
    expect(phone.get_by_role("alert")).to_contain_text("Check whom Healing Word is aimed at")
    expect(chip(phone, "Tam")).to_be_checked()
    chip(phone, "Cure Wounds").check()
    button(phone, "Show its options").click()
    chip(phone, "3rd").check()
    button(phone, "Cast").click()
    expect(cards(phone).last).to_contain_text("Cure Wounds → Tam")
    expect(chip(phone, "1st")).to_be_checked()
    assert track(cast["Ilse"], "slot:3") == 1
