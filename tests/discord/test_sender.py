"""Real sender threads, each with a database connection of its own."""

import threading

import pytest
from django.db import OperationalError

from combat.discord import leases, review, sender
from combat.discord.models import Webhook
from combat.discord.status import status_of
from tests.server.hosts import PATIENCE, until
from tests.web.party import Party

from .conftest import connect
from .senders import senders

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def _eager(monkeypatch):
    monkeypatch.setattr(sender, "POLL_SECONDS", 0.005)


@pytest.fixture
def other(table, owner, discord):
    party = Party(owner)
    connect(party, discord.address(2))
    return party


def notes(discord):
    return [text.splitlines()[1] for text in discord.channel()]


def test_two_senders_post_each_card_once_and_in_order(table, discord):
    written = [f"Note {number}" for number in range(40)]
    for text in written[:20]:
        table.gm.do("note/", text=text)
    with senders(2):
        for text in written[20:]:
            table.gm.do("note/", text=text)
        until(lambda: written[-1] in notes(discord), "the last is posted")
    assert (notes(discord), set(discord.methods)) == (written, {"POST"})


def test_a_slow_webhook_keeps_its_lease_and_holds_up_neither_rolls_nor_other_campaigns(
    table, other, discord, monkeypatch
):
    monkeypatch.setattr(sender, "RENEW_SECONDS", 0.02)
    let_go, slow = threading.Event(), Webhook.objects.filter(campaign=table.campaign)
    discord.on_request = lambda request: request.webhook == "1" and let_go.wait(PATIENCE)
    table.gm.do("note/", text="Slow")
    with senders(2):
        try:
            until(lambda: discord.requests, "the slow request is made")
            lease = slow.get().held_until
            table.gm.do("note/", text="Meanwhile")
            other.gm.do("note/", text="Quick")
            until(lambda: discord.channel(2), "the other campaign is served")
            until(lambda: slow.get().held_until > lease, "the lease is renewed")
            assert discord.channel() == []
        finally:
            let_go.set()
        until(lambda: "Meanwhile" in notes(discord), "the slow one has caught up")
    assert notes(discord) == ["Slow", "Meanwhile"]


def test_an_answer_is_kept_until_the_database_can_record_it(table, discord, monkeypatch):
    finish, faults = leases.finish, [OperationalError(), OperationalError()]

    def unreliable(*args):
        if faults:
            raise faults.pop()
        finish(*args)

    monkeypatch.setattr(leases, "finish", unreliable)
    table.gm.do("note/", text="Once")
    with senders():
        until(lambda: status_of(table.campaign.pk).health == "working", "it is recorded")
    assert notes(discord) == ["Once"]


def test_a_fault_in_one_campaign_is_reported_and_stops_no_other(table, other, discord, monkeypatch):
    outlook_of = review.outlook_of
    monkeypatch.setattr(
        review, "outlook_of", lambda sight: 1 / 0 if sight.scene.campaign == table.campaign else outlook_of(sight)
    )
    for party in (table, other):
        party.gm.do("note/", text="Hello")
    with senders():
        until(lambda: discord.channel(2), "the other campaign is served")
    assert "could not read" in status_of(table.campaign.pk).failure
