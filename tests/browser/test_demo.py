"""A newcomer's first minute."""

from playwright.sync_api import expect

from characters.views.first_gm import setup_code
from combat.scripted.demo import open_demo

from .pages import cards
from .test_screens import misfits, violations


def test_a_newcomer_goes_from_the_first_page_into_a_fight_and_then_runs_it(screens):
    open_demo()
    page = screens.open("/", {"width": 360, "height": 640})
    assert violations(page) + misfits(page) == []
    page.get_by_role("link", name="Play in The Tin Mine Below").click()
    page.get_by_role("button", name="Orla", exact=True).click()
    expect(cards(page).last).to_contain_text("Critical")

    page.goto(f"/setup/{setup_code()}/")
    for name in ("password1", "password2"):
        page.locator(f"[name={name}]").fill("a long password")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Slag Hulk").first).to_be_attached()
    assert "/gm/" in page.url
    page.goto("/admin/")
    assert violations(page) == []
