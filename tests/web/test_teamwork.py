"""Daggerheart's tag teams, group actions, Help and countdowns, from the phones."""

from types import SimpleNamespace

import pytest

from combat.archive.export import pack
from combat.archive.importing import import_campaign
from combat.archive.verify import differences
from combat.display.countdowns import countdowns_of
from combat.log.scene import scene_of
from tests.building import make_campaign, make_character

from .people import gm, player, screen


@pytest.fixture
def table(owner):
    """Whatever a test leaves must verify, and come whole through an export."""
    campaign = make_campaign(owner, "daggerheart")
    ash, bryn, cai = (make_character(campaign, name, weapons={"Axe": {"damage": "d8"}}) for name in ("A", "B", "C"))
    foe = make_character(campaign, "Ogre", "npc", max_hp=9, defense=13, major=8, severe=15)
    table = SimpleNamespace(campaign=campaign, gm=gm(campaign), foe=foe, partner=bryn.key)
    table.ash, table.bryn, table.cai = map(player, (ash, bryn, cai))
    table.of = lambda phone: scene_of(campaign.pk).creature(phone.viewer.character)
    table.ash.do("step/?track=hope&by=1")
    yield table
    moved = import_campaign(b"".join(pack(campaign.pk)), owner)
    assert differences(campaign.pk) == differences(moved.pk) == []
    assert scene_of(moved.pk).state == scene_of(campaign.pk).state
    assert {table.gm.get(page).status_code for page in ("recap/", "export.md", "export.csv")} == {200}


TAG_TEAM, GROUP = "Join the tag team…", "Join the group action…"


def test_only_the_partner_is_invited_and_one_card_results(table, dice):
    dice.next(d12=[2, 1, 9, 5], d8=[4, 4])
    assert table.ash.attack(table.foe, partner=table.partner) == ""
    cards, url = len(table.gm.cards), table.bryn.offer(TAG_TEAM)
    assert (table.bryn.offers(), table.cai.offers(), screen(table.campaign).offers()) == ([TAG_TEAM], ["Help"], [])
    assert "not open to you" in table.cai.post(url)
    assert table.bryn.submit(url) == ""
    assert (len(table.gm.cards), table.gm.cards[-1].rows[0].damage) == (cards, 8)
    assert table.bryn.tap("Use the other roll") == ""
    assert table.gm.cards[-1].rows[0].verdict == "miss"
    assert table.gm.tap("Undo") == ""
    assert [table.of(each)["hope"] for each in (table.ash, table.bryn)] == [3, 2]


def test_a_new_game_session_brings_the_tag_team_back_and_closes_the_invitation(table, dice):
    table.ash.attack(table.foe, partner=table.partner)
    url = table.bryn.offer(TAG_TEAM)
    table.gm.do("new-session/")
    assert table.of(table.ash)["tag_team"] == 1
    assert "not open to you" in table.bryn.post(url)


def test_a_partner_types_their_own_real_dice(table, dice):
    dice.next(d12=[2, 1])
    table.ash.attack(table.foe, partner=table.partner)
    table.bryn.submit(table.bryn.offer(TAG_TEAM), real="on")
    assert len(table.bryn.asked) == 2
    assert table.bryn.throw(12, 3) == ""
    card = table.ash.cards[-1]
    assert (card.rows[0].total, card.history) == (15, ("B joined in", "B typed real dice for that"))


def test_a_helpers_die_is_the_apps_even_on_a_roll_of_real_dice(table, dice):
    table.ash.attack(table.foe, real="on")
    table.ash.throw(7, 3)
    dice.next(d6=[3])
    assert table.cai.tap("Help") == ""
    assert (table.of(table.cai)["hope"], table.cai.cards[-1].rows[0].total) == (1, 13)
    assert "Type damage" in table.ash.offers()


def test_help_is_not_offered_without_hope_on_a_hit_or_on_a_secret_roll(table, dice):
    dice.next(d12=[2, 1, 12, 11, 2, 1])
    for _ in range(2):
        table.cai.do("step/?track=hope&by=-1")
    table.ash.attack(table.foe)
    assert (table.bryn.offers(), table.cai.offers()) == (["Help"], [])
    url = table.bryn.offer("Help")
    table.ash.attack(table.foe)
    assert table.bryn.offers() == []
    table.ash.attack(table.foe, secrecy="gm")
    secret = url.replace(table.bryn.cards[-2].id, table.gm.cards[-1].id)
    assert table.bryn.post(secret) == "That card is not in the log."


def test_a_group_answers_one_card_at_once_and_is_not_told_the_difficulty(table, dice):
    dice.next(d12=[8, 3, 12, 9, 12, 10])
    table.ash.do("check/", check="agility", group="on")
    forms = [each.dialog(each.offer(GROUP)) for each in (table.bryn, table.cai)]
    assert table.bryn.submit(forms[0]) == table.cai.submit(forms[1]) == ""
    assert table.ash.cards[-1].rows[0].total == 11
    assert table.gm.fix(difficulty=13) == ""
    rows = table.ash.cards[-1].rows
    assert "Success with Hope" in table.ash.get().text
    assert [(each.total, each.verdict, each.against) for each in rows] == [
        (each, "success", "") for each in (13, 21, 22)
    ]


def test_players_see_only_the_countdowns_that_are_not_hidden(table):
    table.gm.submit("add-countdown/", name="Tide")
    table.gm.submit("add-countdown/", name="Betrayal", secret="on")
    for each in countdowns_of(table.gm.sight):
        table.gm.do(each.offers[0].url)
    for person in (table.ash, screen(table.campaign)):
        assert [(each.name, each.left, each.offers) for each in countdowns_of(person.sight)] == [("Tide", 3, ())]
        assert "Betrayal" not in person.get().text + person.stream()
    assert "Betrayal" not in table.ash.get("export.md").getvalue().decode()
    table.gm.do(next(each.url for each in countdowns_of(table.gm.sight)[1].offers if each.label == "Reveal"))
    assert "Betrayal" in table.ash.get().text


def test_the_gm_can_spotlight_the_same_foe_again(table):
    table.gm.do("start-fight/")
    table.gm.do(f"spotlight/?character={table.foe.key}")
    assert "Spotlight again" in [each.label for each in table.gm.roster["Ogre"].offers]
