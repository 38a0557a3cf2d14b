"""The table is shared beyond one GM and one room."""

import pytest
from playwright.sync_api import expect

from tests.building import make_campaign, make_character

from .pages import attack, cards, choose, dialog, more
from .tunnel import open_tunnel


@pytest.mark.parametrize(("carries_streams", "live"), [(True, "streaming"), (False, "polling")], ids=["named", "quick"])
def test_a_phone_in_the_room_and_a_player_behind_a_tunnel_play_at_one_table(
    screens, owner, settings, carries_streams, live
):
    campaign = make_campaign(owner, "bg3")
    for name in ("Wren", "Tam"):
        make_character(campaign, name, weapons={"Sword": {"damage": "1d8"}})
    make_character(campaign, "Ogre", "npc", max_hp=900)

    with open_tunnel(screens, settings, carries_streams) as tunnel:
        gm = screens.gm(campaign)
        gm.get_by_role("link", name="Invite").click()
        for origin in (screens.origin, tunnel.origin):
            expect(dialog(gm).get_by_role("link", name=origin + campaign.join_path)).to_be_visible()
        gm.keyboard.press("Escape")

        here, away = screens.player(campaign, "Wren"), tunnel.player(campaign, "Tam")
        expect(away.locator("body")).to_have_attribute("data-live", live)
        for roller, name, other in ((here, "Wren", away), (away, "Tam", here)):
            for card in attack(roller, other, gm):
                expect(card).to_contain_text(name)
        expect(cards(away)).to_have_count(2)

        for phone, secure in ((here, False), (away, True)):
            # The page's own script sets this cookie.
            choose(more(phone), "Real dice", "checkbox")
            cookies = phone.context.cookies()
            assert ("real", "on") in [(each["name"], each["value"]) for each in cookies]
            assert {each["secure"] for each in cookies} == {secure}
