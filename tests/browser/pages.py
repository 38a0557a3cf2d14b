"""What a person does on the table's page."""

import re

from playwright.sync_api import expect


def cards(page):
    return page.get_by_role("log").get_by_role("article")


def attack_form(page):
    return page.get_by_role("form", name="Attack")


def roll(page):
    page.get_by_role("button", name="Roll", exact=True).click()


def dialog(page):
    return page.get_by_role("dialog")


def submit(page, name):
    """Press the dialog's button, and wait for it to close."""
    dialog(page).get_by_role("button", name=name, exact=True).click()
    expect(dialog(page)).to_be_hidden()


def figure(page, name):
    return page.locator("#roster [id^=row-]").filter(has=page.get_by_text(name, exact=True))


def choose(scope, name, role="radio"):
    """Tap a chip by the start of its name, opening "Others…" if it is folded away."""
    chip = scope.get_by_role(role, name=re.compile(f"^{re.escape(name)}(?!\\d)"), include_hidden=True)
    chip.wait_for(state="attached")
    if not chip.is_visible():
        chip.locator("xpath=ancestor::details[1]/summary").click()
    chip.check()


def open_from_menu(gm, name):
    gm.get_by_text("Menu", exact=True).click()
    gm.get_by_role("link", name=name, exact=True).click()
    expect(dialog(gm)).to_be_visible()


def more(page):
    """The attack form, with its rarer options unfolded."""
    if page.locator("#attack-more").get_attribute("open") is None:
        attack_form(page).get_by_text("More…").click()
    return attack_form(page)


def put_off(page):
    """The question that has taken the form's place."""
    page.locator(".question > summary").click()


def next_turn(gm, whose):
    gm.get_by_role("button", name="Next turn").click()
    expect(gm.locator("#turn")).to_contain_text(whose)


def act(page, action, *others):
    """Do something that adds one card. Returns that card on each page, which stays the same card later."""
    before = set(cards(page).evaluate_all("cards => cards.map(card => card.id)"))
    action()
    expect(cards(page)).to_have_count(len(before) + 1)
    (new,) = set(cards(page).evaluate_all("cards => cards.map(card => card.id)")) - before
    found = [each.locator(f"#{new}") for each in (page, *others)]
    return found if others else found[0]


def attack(page, *others):
    return act(page, lambda: roll(page), *others)
