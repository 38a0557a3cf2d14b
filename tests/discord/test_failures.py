"""Whatever Discord answers, nothing is lost, the order is kept, and the GM is told in plain words."""

import logging
import ssl
import sys
import threading

import pytest
import trustme

from combat.discord import client, leases
from combat.discord.models import Webhook
from combat.discord.status import status_of
from combat.discord.steps import PLACEHOLDER
from tests.server.hosts import PATIENCE
from tests.web.party import Party

from .conftest import ask, connect, deliver, let_time_pass, make_secret, roll_in_the_open, seconds_to_wait
from .stand_in import HANG_UP, TOKEN, standing_in


def write(table, *notes):
    for text in notes:
        table.gm.do("note/", text=text)


def notes(discord, webhook=1):
    deliver()
    return [text.splitlines()[1] for text in discord.channel(webhook)]


def status(table):
    return status_of(table.campaign.pk)


@pytest.mark.parametrize(
    ("body", "headers", "seconds"),
    [
        ({"retry_after": 64.57, "global": False}, {"Retry-After": 65}, 64.57),
        (b"<html>Banned for a while</html>", {"Retry-After": 900}, 900),
        ({"retry_after": "soon"}, {"Retry-After": "nan"}, client.USUAL_WAIT),
        ({"retry_after": 1e30}, {}, client.LONGEST_WAIT),
    ],
)
def test_a_429_is_waited_out_even_if_the_gm_asks_for_a_test(table, discord, body, headers, seconds):
    write(table, "One", "Two")
    discord.answer_next(429, body, headers)
    assert (notes(discord), seconds_to_wait(), status(table).waiting) == ([], seconds, 2)
    ask(table, "test")
    assert Webhook.objects.get().not_before > Webhook.objects.get().held_until
    assert seconds_to_wait() == seconds
    let_time_pass()
    deliver()
    assert [text.split()[-1] for text in discord.channel()] == ["follow.", "One", "Two"]


def test_a_global_limit_holds_for_every_campaign(table, owner, discord):
    other = Party(owner)
    connect(other, discord.address(2))
    write(table, "One")
    discord.answer_next(429, {"retry_after": 500, "global": True})
    deliver()
    write(other, "Two")
    assert (notes(discord, 2), len(discord.requests)) == ([], 1)


def test_no_request_is_made_on_a_spent_bucket(table, discord):
    write(table, "One", "Two")
    discord.answer_next(200, {"id": "5"}, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset-After": 300.5})
    deliver()
    assert (len(discord.requests), seconds_to_wait(), status(table).health) == (1, 300.5, "working")


def test_an_outage_is_tried_less_and_less_often_and_then_all_goes_out_in_order(table, discord):
    write(table, "One", "Two")
    waits = []
    for code in (500, 502, 503, 403, 504, 500, 500):
        discord.answer_next(code, b"<html>")
        turn = leases.begin(Webhook.objects.get().pk)
        leases.finish(turn, client.send(turn.webhook.address, turn.step))
        waits.append(seconds_to_wait())
        let_time_pass()
    assert waits == [2, 4, 8, 16, 32, 60, 60]
    assert (status(table).health, status(table).failure) == ("failing", "Discord is not taking messages (error 500).")
    write(table, "Three")
    assert notes(discord) == ["One", "Two", "Three"]
    assert (status(table).health, status(table).waiting, seconds_to_wait()) == ("working", 0, 0)


def failing_on(discord, is_poison):
    discord.on_request = lambda request: is_poison(request) and discord.answer_next(500, b"<html>")


def keep_trying(times=8):
    for _ in range(times):
        let_time_pass()
        deliver()


def last_words(discord):
    return [text.splitlines()[-1] for text in discord.channel()]


def test_a_message_that_always_fails_keeps_its_place_and_holds_up_no_other(table, discord):
    failing_on(discord, lambda request: "Poison" in request.body["content"])
    write(table, "One", "Poison", "Two")
    keep_trying()
    assert last_words(discord) == ["One", PLACEHOLDER, "Two"]
    assert (status(table).waiting, "do not wait" in status(table).failure) == (1, True)
    asked = len(discord.requests)
    write(table, "Three")
    deliver()
    assert (last_words(discord)[-1], len(discord.requests)) == ("Three", asked + 1)
    failing_on(discord, lambda request: False)
    keep_trying(1)
    assert (last_words(discord), status(table).waiting) == (["One", "Poison", "Two", "Three"], 0)


@pytest.mark.parametrize("tries", [4, 5, 6, 7, 20])
def test_an_outage_of_any_length_loses_nothing_and_keeps_the_order(table, discord, tries):
    failing_on(discord, lambda request: len(discord.requests) <= tries)
    write(table, "One", "Two", "Three")
    keep_trying(tries + 1)
    assert (last_words(discord), status(table).health) == (["One", "Two", "Three"], "working")


def test_a_name_made_secret_is_taken_down_even_if_its_edit_always_fails(table, discord):
    table.adjust("damage", "3", table.ogre)
    deliver()
    failing_on(discord, lambda request: "Big Shape" in request.body["content"])
    table.ogre.alias = "Big Shape"
    table.ogre.save()
    keep_trying()
    assert discord.channel() == [PLACEHOLDER]


def test_a_deletion_that_always_fails_holds_up_no_other_and_is_never_given_up(table, discord):
    roll_in_the_open(table)
    deliver()
    failing_on(discord, lambda request: request.method == "DELETE")
    make_secret(table)
    write(table, "One")
    keep_trying()
    assert (len(discord.channel()), last_words(discord)[-1]) == (2, "One")
    failing_on(discord, lambda request: False)
    keep_trying(1)
    assert last_words(discord) == ["One"]


def test_a_lost_answer_doubles_that_message_and_loses_none(table, discord, caplog):
    caplog.set_level(logging.DEBUG)
    write(table, "One", "Two")
    discord.next_answers.append(HANG_UP)
    deliver()
    assert "could not be reached" in status(table).failure
    let_time_pass()
    assert notes(discord) == ["One", "One", "Two"]
    assert TOKEN not in caplog.text


def test_silence_is_given_up_on(table, discord, monkeypatch):
    monkeypatch.setattr(client, "SILENCE_SECONDS", 0.2)
    let_go = threading.Event()
    discord.on_request = lambda _: let_go.wait(PATIENCE)
    write(table, "One")
    turn = leases.begin(Webhook.objects.get().pk)
    answer = client.send(turn.webhook.address, turn.step)
    let_go.set()
    assert (answer.result, "did not answer" in answer.failure) == ("outage", True)


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere, the system's trust is not set by SSL_CERT_FILE.")
@pytest.mark.parametrize(
    ("name", "is_trusted", "posted"), [("127.0.0.1", True, ["One"]), ("127.0.0.1", False, []), ("other.test", True, [])]
)
def test_over_https_only_a_trusted_certificate_for_the_host_gets_the_address(
    table, settings, monkeypatch, tmp_path, name, is_trusted, posted
):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(name).configure_cert(tls)
    (authority if is_trusted else trustme.CA()).cert_pem.write_to_path(tmp_path / "trusted.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "trusted.pem"))
    with standing_in(tls) as secure:
        settings.DISCORD_ORIGIN = secure.origin
        connect(table, secure.address(2))
        write(table, "One")
        assert (notes(secure, 2), len(secure.requests)) == (posted, len(posted))
    assert ("No secure connection" in status(table).failure) == (not posted)


def test_a_redirect_is_not_followed(table, discord):
    write(table, "One")
    discord.answer_next(307, None, {"Location": f"{discord.origin}/api/v10/webhooks/2/{TOKEN}"})
    deliver()
    assert {request.webhook for request in discord.requests} == {"1"}
    assert "redirect" in status(table).failure


@pytest.mark.parametrize(("code", "body"), [(400, {"code": 50035}), (403, {"code": 200000}), (413, b"")])
def test_a_message_that_is_refused_does_not_block_the_rest(table, discord, code, body):
    write(table, "One", "Two")
    discord.answer_next(code, body)
    assert notes(discord) == ["Two"]
    assert "left out" in status(table).failure
    assert (status(table).health, status(table).waiting) == ("working", 0)


def test_a_message_whose_edit_is_refused_is_deleted(table, discord):
    assert table.gm.attack(table.ana, actor=table.ogre) == ""
    deliver()
    table.ogre.alias = "Big Shape"
    table.ogre.save()
    discord.answer_next(400, {"code": 200000})
    assert (notes(discord), discord.methods) == ([], ["POST", "PATCH", "DELETE"])


def test_a_message_deleted_in_discord_stays_deleted(table, discord):
    write(table, "One")
    deliver()
    discord.messages.clear()
    for button in ("Undo", "Redo"):
        assert table.gm.tap(button) == ""
        deliver()
    write(table, "Two")
    assert (notes(discord), discord.methods, status(table).failure) == (["Two"], ["POST", "PATCH", "POST"], "")


@pytest.mark.parametrize(
    ("code", "error", "words"),
    [(404, 10015, "has been deleted"), (401, 50027, "Copy it again"), (400, 220001, "a forum"), (404, 0, "Copy it")],
)
def test_a_webhook_that_is_no_good_is_not_tried_again_until_it_is_pasted_again(table, discord, code, error, words):
    write(table, "One")
    discord.answer_next(code, {"code": error})
    deliver()
    write(table, "Two")
    let_time_pass()
    page = ask(table, "test").text
    assert (words in page, "Stopped." in page, "no working webhook" in page) == (True, True, True)
    assert (notes(discord), len(discord.requests)) == ([], 1)
    connect(table, discord.address())
    assert notes(discord) == ["One", "Two"]


def test_a_host_that_the_operator_no_longer_allows_gets_nothing(table, discord, settings):
    settings.DISCORD_ORIGIN = ""
    write(table, "One")
    assert (notes(discord), discord.requests, status(table).health) == ([], [], "stopped")


def test_a_lease_keeps_others_off_until_it_runs_out_and_a_late_answer_then_counts_for_nothing(table, discord):
    write(table, "One")
    webhook = Webhook.objects.get().pk
    stalled = leases.begin(webhook)
    assert (leases.with_work_to_do(), leases.begin(webhook)) == ([], None)
    let_time_pass()
    leases.renew(stalled)
    assert leases.begin(webhook) is None
    let_time_pass()
    assert notes(discord) == ["One"]
    leases.finish(stalled, client.Answer("stopped", "Too late."))
    assert status(table).health == "working"


def test_a_card_made_secret_while_its_request_is_under_way_is_deleted(table, discord):
    roll_in_the_open(table)
    turn = leases.begin(Webhook.objects.get().pk)
    make_secret(table)
    leases.finish(turn, client.send(turn.webhook.address, turn.step))
    assert (notes(discord), discord.methods) == ([], ["POST", "DELETE"])


def test_another_address_starts_afresh_even_with_a_request_under_way(table, discord):
    write(table, "One", "Two")
    turn = leases.begin(Webhook.objects.get().pk)
    connect(table, f"{discord.address(2)}?thread_id=77")
    leases.finish(turn, client.send(turn.webhook.address, turn.step))
    assert table.gm.tap("Undo", card=0) == ""
    write(table, "Three")
    assert (notes(discord), notes(discord, 2)) == (["One"], ["Three"])
    assert table.gm.tap("Undo") == ""
    deliver()
    assert [each.query for each in discord.requests[1:]] == [{"wait": "true", "thread_id": "77"}, {"thread_id": "77"}]
