"""The channel says what the TV shows, and never more."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from combat.discord import review
from combat.discord.wording import GOES_ON, MAX_MESSAGE, split
from combat.display.exports import NO_BREAK, plain
from combat.log import reading
from tests.web.party import Party
from tests.web.people import Filled

from .conftest import ask, connect, deliver, let_time_pass, make_secret, roll_in_the_open


def said(discord):
    deliver()
    return [text.replace(NO_BREAK, "") for text in discord.channel()]


def hit(table, dice):
    dice.next(d20=[17], d8=[3])
    assert table.anas.attack(table.ogre) == ""


def recap_form(table):
    return Filled(table.gm.get("recap/").text.partition('<form id="discord"')[2]).values


def test_a_card_is_posted_with_its_dice_and_mentions_nobody(table, dice, discord):
    hit(table, dice)
    (message,) = said(discord)
    assert message.splitlines()[:2] == ["**Ana** Sword", "→ Ogre · `17` **22** · **Hit** · `3` **5** slashing"]
    (request,) = discord.requests
    assert (request.body["allowed_mentions"], request.body["flags"]) == ({"parse": []}, 4)


def test_a_correction_edits_an_undo_strikes_out_and_a_redo_restores(table, dice, discord):
    hit(table, dice)
    deliver()
    assert table.gm.fix(**{"verdict-0": "miss"}) == ""
    (corrected,) = said(discord)
    assert "**Miss**" in corrected
    assert table.gm.tap("Undo") == ""
    (undone,) = said(discord)
    *struck, last = undone.splitlines()
    assert all(re.fullmatch("(-# )?~~.+~~", line) for line in struck)
    assert (struck[0], last) == ("~~**Ana** Sword~~", "-# Undone")
    assert table.gm.tap("Redo") == ""
    assert said(discord)[0].splitlines()[:2] == corrected.splitlines()[:2]
    assert discord.methods == ["POST", "PATCH", "PATCH", "PATCH"]
    assert all(request.body["allowed_mentions"] == {"parse": []} for request in discord.requests)


def test_what_is_made_secret_is_deleted_and_is_posted_when_revealed(table, discord):
    roll_in_the_open(table)
    assert len(said(discord)) == 1
    make_secret(table)
    assert said(discord) == []
    assert table.gm.tap("Reveal") == ""
    assert "Pickpocket" in said(discord)[0]
    assert discord.methods == ["POST", "DELETE", "POST"]


def test_a_card_made_secret_while_it_waited_is_never_sent(table, discord):
    table.gm.do("note/", text="First.")
    roll_in_the_open(table)
    discord.answer_next(429, {"retry_after": 500})
    deliver()
    make_secret(table)
    let_time_pass()
    assert len(said(discord)) == 1
    assert not any("Ana" in request.body["content"] for request in discord.requests)


def test_secret_rolls_and_a_hidden_foes_doings_make_no_request(table, discord):
    lurker = table.foe("Lurker", starts="hidden")
    table.gm.do("dice/", dice="1d20", secrecy="gm")
    table.anas.do("dice/", dice="1d20", secrecy="blind")
    table.adjust("damage", "3", lurker)
    assert (said(discord), discord.requests) == ([], [])
    table.show(lurker, "reveal")
    assert len(said(discord)) == len(table.tv.cards) == 2


def test_connecting_posts_no_backlog_but_an_old_secret_that_is_revealed_is_news(owner, dice, discord):
    table = Party(owner)
    hit(table, dice)
    table.gm.do("dice/", dice="1d20+300", secrecy="gm")
    connect(table, discord.address())
    assert table.gm.fix(card=0, **{"verdict-0": "miss"}) == ""
    assert said(discord) == []
    assert table.gm.tap("Reveal") == ""
    (message,) = said(discord)
    assert "300" in message


def test_an_alias_given_later_covers_old_messages_and_the_recap(table, dice, discord):
    hit(table, dice)
    assert table.gm.attack(table.ana, actor=table.ogre) == ""
    ask(table, "recap", **recap_form(table))
    assert [("Ogre" in text, "Unknown foe" in text) for text in said(discord)] == [(True, False)] * 3
    table.show(table.ogre, "veil")
    assert not any("Ogre" in text or "Club" in text for text in said(discord))
    table.ogre.alias = "Big Shape"
    table.ogre.save()
    assert all("Big Shape" in text for text in said(discord)[:3])


def test_a_foe_hidden_again_is_taken_off_the_cards_from_when_it_was_hidden(table, discord):
    lurker = table.foe("Lurker", starts="hidden")
    table.adjust("damage", "3", lurker)
    table.show(lurker, "reveal")
    assert len(said(discord)) == 2
    table.show(lurker, "hide")
    assert len(said(discord)) == len(table.tv.cards)
    assert "DELETE" in discord.methods


def test_a_setting_that_hides_dice_covers_every_post_newest_first(table, dice, discord, monkeypatch):
    monkeypatch.setattr(review, "RECHECKED_AT_ONCE", 2)
    for _ in range(5):
        dice.next(d20=[2])
        assert table.gm.attack(table.ana, actor=table.ogre) == ""
    assert ["**6**" in text for text in said(discord)] == [True] * 5
    table.campaign.show_totals = False
    table.campaign.save()
    assert ["**6**" in text for text in said(discord)] == [False] * 5
    assert [request.message for request in discord.requests[5:]] == ["1004", "1003", "1002", "1001", "1000"]


def test_an_alias_reaches_the_oldest_post_past_ones_that_need_no_change(table, discord, monkeypatch):
    monkeypatch.setattr(review, "RECHECKED_AT_ONCE", 2)
    table.adjust("damage", "3", table.ogre)
    for number in range(7):
        table.gm.do("note/", text=f"Note {number}")
    assert "Ogre" in said(discord)[0]
    table.show(table.ogre, "veil")
    assert ("Ogre" in "".join(said(discord)), discord.methods.count("PATCH")) == (False, 1)


def test_ordinary_play_does_not_recheck_old_cards(table, dice, discord, monkeypatch):
    hit(table, dice)
    deliver()
    monkeypatch.setattr(review, "rechecked", lambda *_: pytest.fail("Nothing that players know has changed."))
    assert table.anas.attack(table.goblin) == table.gm.attack(table.bo, actor=table.ogre) == ""
    assert len(said(discord)) == 3


def test_a_long_way_behind_everything_is_posted_in_order(table, discord, monkeypatch):
    monkeypatch.setattr(reading, "BATCH", 3)
    for number in range(10):
        table.gm.do("note/", text=f"Note {number}")
    assert [re.search(r"Note (\d)", text)[1] for text in said(discord)] == list("0123456789")


def test_what_people_type_stays_text(table, discord):
    typed = (
        "@everyone <@1> **b** ||s|| [a](https://example.org) discord.gg/x discord.com/invite/x :smile:\n# Big\n-# small"
    )
    table.anas.do("note/", text=typed)
    deliver()
    (message,) = discord.channel()
    note = message.partition("\n")[2]
    assert note.replace(NO_BREAK, "").replace("\\", "") == typed
    for live in ("@everyone", "://", "discord.gg/", "discord.com/", ":smile:", "\n#", "\n-"):
        assert live not in note
    assert not re.search(r"(?<!\\)[*|<\[]", note)


def test_a_card_too_long_for_one_message_takes_several_and_all_are_struck_out(table, discord):
    table.anas.do("note/", text="*" * 1000)
    assert "".join(said(discord)).count("\\*") == 1000
    assert len(discord.channel()) > 1
    assert table.gm.tap("Undo") == ""
    assert all("~~" in text for text in said(discord))
    assert "".join(discord.channel()).count("\\*") == 1000


@given(st.lists(st.tuples(st.text("a *\\🎲", min_size=1, max_size=4), st.integers(1, 1500)), max_size=5))
def test_splitting_loses_nothing_and_parts_no_backslash_from_its_character(runs):
    text = "\n".join(plain(piece * times) for piece, times in runs)
    messages = split(text)
    assert all(0 < len(message) <= MAX_MESSAGE for message in messages)
    assert "".join("".join(messages).replace(GOES_ON, "").split()) == "".join(text.split())
    assert not any(re.search(r"[*\\]", re.sub(r"\\.", "", message)) for message in messages)


def test_lengths_are_in_code_points():
    assert len(split("\n".join(["🎲" * 999, "🎲" * 1000]))) == 1
    assert len(split("\n".join(["🎲" * 1000, "🎲" * 1000]))) == 2


def test_the_recap_is_the_players_version_split_to_fit_and_a_second_tap_posts_nothing(owner, dice, discord):
    table = Party(owner)
    crowd = [table.foe(f"Guest {number} of the long and most tiresome masked ball") for number in range(30)]
    table.adjust("damage", "1", *crowd, table.foe("The butler", starts="hidden"))
    hit(table, dice)
    connect(table, discord.address())
    form, export = recap_form(table), table.anas.get("export.md").text
    assert "on its way" in ask(table, "recap", **form).text
    deliver()
    assert "\n".join(discord.channel()).split() == export.partition("### What happened")[0].split()
    assert ("butler" in table.gm.get("recap/").text, "butler" in "".join(discord.channel())) == (True, False)
    assert "has been posted" in table.gm.get("recap/").text
    posted = discord.channel()
    table.anas.do("note/", text="Between the taps.")
    ask(table, "recap", **form)
    deliver()
    assert discord.channel()[:-1] == posted
    assert len(posted) > 1


def test_a_card_made_secret_is_taken_out_of_a_posted_recap(table, discord):
    table.gm.do("adjust/", how="damage", amount="77", targets=[table.ogre.key])
    table.anas.do("note/", text="Ouch.")
    ask(table, "recap", **recap_form(table))
    assert "77" in said(discord)[-1]
    assert table.gm.fix(card=0, notation="/gmroll 77") == ""
    assert not any("77" in text for text in said(discord))
