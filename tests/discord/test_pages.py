"""The panel on the campaign's page, and where the address must never be."""

import gzip

import pytest
from django.contrib.admin.models import LogEntry
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.views.debug import ExceptionReporter

from characters.removal import remove
from combat.discord import asking
from combat.discord.models import Post, Webhook
from tests.web.party import Party
from tests.web.people import co_gm

from .conftest import ask, connect, deliver
from .stand_in import TOKEN


def panel(table):
    return table.gm.get(f"/admin/characters/campaign/{table.campaign.pk}/change/").text.partition('id="discord"')[2]


def test_the_test_button_posts_once_for_a_double_tap_and_the_panel_follows(table, discord):
    assert "nothing has been sent yet" in panel(table)
    ask(table, "test")
    ask(table, "test")
    assert "1 to send or change" in panel(table)
    deliver()
    assert ("Working." in panel(table), len(discord.channel())) == (True, 1)
    ask(table, "test")
    deliver()
    assert len(discord.channel()) == 2


def test_a_bad_address_is_refused_with_the_reason_and_the_old_one_stays(table, discord):
    page = connect(table, f"https://example.org/api/webhooks/1/{TOKEN}").text
    assert ("own hosts" in page, TOKEN in page) == (True, False)
    assert Webhook.objects.get().address == discord.address()


def test_the_address_is_on_no_page_and_in_no_export_or_history(table, discord):
    table.anas.do("note/", text="Hello.")
    discord.answer_next(500, {"message": f"Cannot POST {discord.address()}"})
    deliver()
    admin = f"/admin/characters/campaign/{table.campaign.pk}/"
    shared = ("", "log/", "recap/", "export.md", "export.csv", "stream/?once")
    own = (
        "export.json",
        "invite/",
        "discord/",
        "/admin/",
        *(f"{admin}{page}/" for page in ("change", "history", "delete")),
    )
    replies = [*map(table.gm.get, (*shared, *own)), *map(table.anas.get, shared), table.tv.get()]
    assert {reply.status_code for reply in replies} == {200}
    seen = "".join(reply.text for reply in replies) + gzip.decompress(table.gm.get("export.json.gz").content).decode()
    assert TOKEN not in seen + str(list(LogEntry.objects.values()))
    assert "discord" not in table.anas.get("recap/").text.lower().partition("<main")[2]


def test_an_error_report_leaves_the_address_out(table, discord, monkeypatch):
    monkeypatch.setattr(asking, "_locked", lambda _: 1 / 0)
    table.gm.client.raise_request_exception = False
    reply = connect(table, discord.address())
    report = ExceptionReporter(reply.wsgi_request, *reply.exc_info)
    assert reply.status_code == 500
    assert TOKEN not in reply.text + report.get_traceback_text() + report.get_traceback_html()


def test_a_roll_makes_the_same_queries_with_a_webhook_as_without(table, owner, dice):
    def queries(party):
        for _ in range(2):
            dice.next(d20=[2])
            with CaptureQueriesContext(connection) as captured:
                assert party.anas.attack(party.ogre) == ""
        return [each["sql"] for each in captured]

    connected = queries(table)
    assert len(connected) == len(queries(Party(owner)))
    assert not any("webhook" in sql for sql in connected)


def test_after_disconnecting_nothing_is_sent_and_the_address_is_gone(table, discord):
    table.gm.do("note/", text="Waiting.")
    for _ in range(2):
        assert "Earlier cards are not posted" in ask(table, "disconnect").text
    deliver()
    assert (discord.requests, Webhook.objects.count()) == ([], 0)
    assert "no working webhook" in ask(table, "recap", session=1, until=1).text


def test_deleting_the_campaign_stops_it_and_takes_the_address(table, discord, django_capture_on_commit_callbacks):
    ask(table, "test")
    with django_capture_on_commit_callbacks(execute=True):
        remove(table.campaign)
        deliver()
    assert (discord.requests, Webhook.objects.count(), Post.objects.count()) == ([], 0, 0)


@pytest.mark.parametrize(("session", "until"), [("1", "2"), ("2", "1"), ("1", "0"), ("", ""), ("1", "9" * 30)])
def test_a_recap_that_does_not_exist_is_refused(table, session, until):
    table.gm.do("note/", text="Hello.")
    reply = ask(table, "recap", session=session, until=until)
    assert reply.status_code == 400 or "no such card" in reply.text
    assert not Post.objects.exists()


def test_a_co_gm_sees_the_status_tests_it_and_posts_the_recap_but_cannot_move_it(table, discord, django_user_model):
    table.gm = co_gm(table.campaign, django_user_model.objects.create_user("sam", is_staff=True))
    table.gm.do("note/", text="Hello.")
    assert [each in panel(table) for each in ("Send a test", "Disconnect", 'name="webhook"')] == [True, False, False]
    assert (connect(table, discord.address(2)).status_code, ask(table, "disconnect").status_code) == (403, 403)
    ask(table, "test")
    ask(table, "recap", session=1, until=1)
    deliver()
    _, note, recap = discord.channel()
    assert ("Sam" in note, "session 1" in recap) == (True, True)
