"""No sender runs here unless a test starts one, and no request can leave this machine."""

from datetime import timedelta
from http.client import HTTPSConnection

import pytest
from django.utils import timezone

from combat.discord import client, leases
from combat.discord.models import Post, Webhook
from tests.web.party import Party

from .stand_in import standing_in


@pytest.fixture(autouse=True)
def _never_the_real_discord(monkeypatch):
    """Its hosts are accepted only over https."""

    def on_loopback(host, **settings):
        assert host.startswith("127.0.0.1:"), "No test may connect to Discord."
        return HTTPSConnection(host, **settings)

    monkeypatch.setattr(client, "HTTPSConnection", on_loopback)


@pytest.fixture
def discord(settings):
    settings.RATE_LIMITS = False
    with standing_in() as stand_in:
        settings.DISCORD_ORIGIN = stand_in.origin
        yield stand_in


@pytest.fixture
def table(owner, dice, discord):
    """A party whose cards go to the stand-in."""
    party = Party(owner)
    connect(party, discord.address())
    return party


def connect(party, address):
    return party.gm.client.post(f"{party.gm.viewer.base}discord/connect/", {"webhook": address}, follow=True)


def ask(party, what, **data):
    return party.gm.client.post(f"{party.gm.viewer.base}discord/{what}/", data, follow=True)


def deliver():
    """Takes every turn that a sender would take now."""
    for _ in range(500):
        if not (waiting := leases.with_work_to_do()):
            return
        for turn in filter(None, map(leases.begin, waiting)):
            leases.finish(turn, client.send(turn.webhook.address, turn.step))
    pytest.fail("The sender never comes to rest.")


def seconds_to_wait():
    """That the last failure set."""
    webhook = Webhook.objects.get()
    return (webhook.not_before - webhook.held_until).total_seconds()


def let_time_pass():
    past = timezone.now() - timedelta(seconds=1)
    Webhook.objects.update(not_before=past, held_until=past)
    Post.objects.update(not_before=past)


def roll_in_the_open(party):
    party.anas.do("dice/", dice="1d20 Pickpocket")


def make_secret(party):
    assert party.gm.fix(notation="/gmroll 1d20 Pickpocket") == ""
