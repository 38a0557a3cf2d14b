"""The table is shared beyond one GM and one room."""

import pytest
from django.contrib.auth.models import User
from playwright.sync_api import expect

from characters.gms import changes
from tests.building import make_campaign, make_character
from tests.discord.senders import senders
from tests.discord.stand_in import TOKEN, standing_in
from tests.server.hosts import until
from tests.web.party import Party

from .conftest import LAPTOP
from .pages import attack, attack_form, cards, choose, dialog, more, next_turn
from .test_screens import violations
from .tunnel import open_tunnel


def test_a_second_gm_is_invited_shares_the_table_and_is_removed(screens, owner):
    table = Party(owner)
    campaign = table.campaign
    table.fight(table.goblin, table.ana, table.bo, table.ogre)
    admin = screens.open(f"/admin/characters/campaign/{campaign.pk}/change/", LAPTOP, owner)
    panel = admin.get_by_role("region", name="GMs")
    panel.get_by_label("Your name at the table").fill("Olga")
    panel.get_by_role("button", name="Invite a co-GM").click()

    sam = screens.open(link := panel.locator("code").inner_text(), LAPTOP)
    assert violations(sam) == []
    sam.get_by_label("Your name at the table").fill("Sam")
    sam.get_by_label("Username").fill("sam@example.org")
    for field in sam.get_by_label("Password").all():
        field.fill("a long password")
    sam.get_by_role("button", name="Create account and accept").click()
    expect(sam.locator("body[data-live]")).to_be_attached()
    screens.expected_faults.append("404")
    expect(screens.open(link).get_by_role("heading")).to_have_text("This invitation does not work")

    olga, ana = screens.gm(campaign), screens.player(campaign, "Ana")
    choose(attack_form(sam), "Bo")
    _, olgas, anas = attack(sam, olga, ana)
    expect(anas).to_contain_text("Sam (GM)")
    olgas.get_by_role("button", name="Undo").click()
    expect(anas).to_contain_text("Olga (GM) undid this")

    # Both tap during the Goblin's turn, and Sam's tap is the slower to arrive.
    held = []
    sam.route("**/next-turn/*", lambda route: held.append(route))
    with sam.expect_request("**/next-turn/*"):
        sam.get_by_role("button", name="Next turn").click()
    next_turn(olga, "Ana")
    expect(sam.locator("#turn")).to_contain_text("Ana")
    with sam.expect_response("**/next-turn/*"):
        held[0].continue_()
    assert table.tv.status.turn == "Ana · round 1"
    expect(dialog(sam)).to_be_hidden()

    admin.reload()
    admin.get_by_role("button", name="Invite a co-GM").click()
    admin.get_by_role("link", name="the new link").click()
    expect(panel.get_by_role("button", name="Withdraw")).to_be_in_viewport()
    assert violations(admin) == []
    panel.get_by_role("link", name="Remove Sam").click()
    expect(admin.get_by_role("heading", name="Remove Sam from")).to_be_visible()
    assert violations(admin) == []
    admin.get_by_role("button", name="Remove").click()
    expect(sam.get_by_role("heading")).to_have_text("Nothing is here")
    next_turn(olga, "Bo")


def test_an_open_page_says_who_sees_a_secret_as_a_second_gm_comes_and_goes(screens, owner):
    campaign = Party(owner).campaign
    olga = screens.gm(campaign)
    choose(more(olga), "Only me")
    sam = User.objects.create_user("sam", is_staff=True)
    changes.accept(changes.invite(campaign, owner.pk, "Olga"), sam, "Sam")
    expect(attack_form(olga).get_by_role("radio", name="Only the GMs")).to_be_checked()
    tray = olga.locator("#dice-box")
    tray.locator("summary").click()
    choose(tray, "Only the GMs")
    changes.leave(campaign, sam.pk)
    expect(tray.get_by_role("radio", name="Only me")).to_be_checked()
    expect(attack_form(olga)).not_to_contain_text("Only the GMs")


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


def test_a_discord_channel_follows_the_table_from_its_address_to_the_recap(screens, owner, settings, dice):
    campaign = make_campaign(owner, "bg3")
    make_character(campaign, "Wren", weapons={"Sword": {"damage": "1d8", "attack_bonus": "5"}})
    make_character(campaign, "Ogre", "npc", max_hp=900)

    with standing_in() as discord, senders():
        settings.DISCORD_ORIGIN = discord.origin
        admin = screens.open(f"/admin/characters/campaign/{campaign.pk}/change/", user=owner)
        panel = admin.get_by_role("region", name="Discord")
        for address, outcome in (
            (f"{discord.origin}/channels/1", "not the whole address"),
            (discord.address(), "Connected"),
        ):
            panel.get_by_label("Webhook address").fill(address)
            panel.get_by_role("button", name="Connect", exact=True).click()
            expect(admin.get_by_role("main")).to_contain_text(outcome)
        panel.get_by_role("button", name="Send a test message").click()
        expect(panel.get_by_role("status")).to_contain_text("Working.")
        assert (TOKEN in admin.content(), violations(admin)) == (False, [])

        wren, gm = screens.player(campaign, "Wren"), screens.gm(campaign)
        dice.next(d20=[17], d8=[6])
        _, card = attack(wren, gm)
        until(lambda: "**22**" in discord.channel()[-1], "the attack is posted")
        posted = discord.channel()[-1].splitlines()[:2]
        card.get_by_role("button", name="Undo").click()
        until(lambda: discord.channel()[-1].startswith("~~"), "it is struck out")
        card.get_by_role("button", name="Redo").click()
        until(lambda: discord.channel()[-1].splitlines()[:2] == posted, "it is restored")

        gm.goto(f"{campaign.get_absolute_url()}recap/")
        gm.get_by_role("button", name="Post to Discord").dblclick()
        expect(gm.locator("#discord")).to_contain_text("This recap")
        until(lambda: "dealt 6" in discord.channel()[-1], "the recap is posted")

        discord.answer_next(404, {"code": 10015, "message": "Unknown Webhook"})
        attack(wren)
        expect(panel.get_by_role("status")).to_contain_text("The webhook has been deleted in Discord.")
        assert (len(discord.channel()), violations(admin)) == (3, [])
