"""Choosing a portrait on a phone, and the pages on the way to the table."""

import pytest
from PIL import Image
from playwright.sync_api import expect

from characters.portraits.pictures import MAX_BYTES
from tests.building import make_character
from tests.pictures import RED, encoded
from tests.web.party import Party

from .conftest import SMALL_PHONE
from .pages import cards
from .test_screens import misfits, violations


def choose(page, content):
    page.get_by_label("Choose a picture").set_input_files(
        {"name": "me.jpg", "mimeType": "image/jpeg", "buffer": content}
    )


@pytest.mark.parametrize("scripts", [True, False])
def test_a_portrait_from_a_phone_appears_on_another_phones_old_cards(screens, owner, scripts):
    t = Party(owner)
    ana, bo = screens.player(t.campaign, "Ana", java_script_enabled=scripts), screens.player(t.campaign, "Bo")
    assert t.gm.attack(t.ogre, actor=t.ana) == ""
    expect(cards(bo)).to_have_count(1)
    ana.goto(f"/play/{t.campaign.key}/portrait/?character={t.ana.key}")
    choose(ana, encoded(Image.effect_noise((1200, 900), 80), quality=95))
    ana.get_by_role("button", name="Save portrait").click()
    expect(ana.get_by_role("log")).to_be_visible()
    expect(cards(bo).locator(".avatar img")).to_have_js_property("naturalWidth", 256)


def test_a_file_past_the_limit_is_refused_before_it_is_sent_and_the_next_is_previewed(screens, owner):
    t = Party(owner)
    ana = screens.player(t.campaign, "Ana", SMALL_PHONE)
    ana.goto(f"/play/{t.campaign.key}/portrait/")
    picker = ana.get_by_label("Choose a picture")
    picker.evaluate(
        """(input, size) => {
            const chosen = new DataTransfer();
            chosen.items.add(new File([new Uint8Array(size)], "huge.jpg"));
            input.files = chosen.files;
            input.dispatchEvent(new Event("change"));
        }""",
        MAX_BYTES + 1,
    )
    expect(ana.get_by_role("alert")).to_contain_text("the limit for a portrait is 32 MB")
    assert not picker.evaluate("input => input.form.checkValidity()")
    choose(ana, encoded(Image.new("RGB", (400, 300), RED)))
    expect(ana.locator(".avatar canvas")).to_be_visible()
    expect(ana.get_by_role("alert")).to_be_empty()
    assert (violations(ana), misfits(ana)) == ([], [])


def test_the_whole_tile_is_the_button_and_the_way_to_the_table_fits_a_small_phone(screens, owner):
    t = Party(owner, players_edit=True)
    make_character(t.campaign, "W" * 60)
    t.anas.get()
    page = screens.open(t.ana.seat.path, SMALL_PHONE)
    assert (violations(page), misfits(page)) == ([], [])
    page.goto(t.campaign.join_path)
    expect(page.get_by_role("main").get_by_role("button")).to_have_text(["Bo", "W" * 60, "That's me"])
    assert (violations(page), misfits(page)) == ([], [])
    page.locator(".tile.taken").tap(position={"x": 20, "y": 20})
    expect(page.get_by_role("heading")).to_have_text("Waiting for the GM")
    assert (violations(page), misfits(page)) == ([], [])
    page.goto(t.campaign.join_path)
    page.locator(".tile").first.tap(position={"x": 20, "y": 20})
    expect(page).to_have_url(f"/play/{t.campaign.key}/")
    page.goto("/")
    expect(page.get_by_role("link", name=f"Bo {t.campaign}")).to_be_visible()
    assert (violations(page), misfits(page)) == ([], [])
