"""What a GM can ask for. These only write to the database, and the sender does the rest."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils import timezone
from django.views.decorators.debug import sensitive_variables

from characters.models import Campaign

from ..log import reading
from ..log.position import position_of
from ..log.writer import writers_queue
from .address import Address
from .models import Post, Webhook


@contextmanager
def _locked(campaign: Campaign) -> Iterator[Webhook | None]:
    """Its webhook. A second tap waits here for the first."""
    with writers_queue(), transaction.atomic():
        campaign.lock()
        yield Webhook.objects.select_for_update().filter(campaign=campaign).first()


@sensitive_variables()
def connect(campaign: Campaign, address: Address) -> None:
    """Cards are posted from now on. The same webhook, pasted again, keeps its messages and whatever is waiting."""
    with _locked(campaign) as webhook:
        if webhook and webhook.label == address.label:
            same = Webhook.objects.filter(pk=webhook.pk)
            if webhook.is_stopped or webhook.address != address.whole:
                same.update(address=address.whole, is_stopped=False, failed_at=None, failure="")
                _end_back_off(webhook)
            return
        if webhook:
            webhook.delete()
        seq = position_of(campaign.pk).seq
        Webhook.objects.create(campaign=campaign, address=address.whole, label=address.label, start=seq, cursor=seq)


def disconnect(campaign: Campaign) -> None:
    with _locked(campaign) as webhook:
        if webhook:
            webhook.delete()


def send_test(campaign: Campaign) -> bool:
    """False if there is no webhook to try."""
    with _locked(campaign) as webhook:
        if webhook is None or webhook.is_stopped:
            return False
        webhook.posts.update_or_create(kind=Post.Kind.TEST, defaults={"due": Post.Due.NEW, "parts": []})
        _end_back_off(webhook)
        return True


def _end_back_off(webhook: Webhook) -> None:
    """But not a wait that Discord has asked for."""
    Webhook.objects.filter(pk=webhook.pk, outages__gt=0).update(not_before=timezone.now())


def last_card(campaign_id: int, session: int) -> int:
    """Its thread, or 0 if that game session has none."""
    return reading.session_span(campaign_id, session)[1]


def post_recap(campaign: Campaign, session: int, thread: int) -> bool:
    """Of a game session as far as one card, once however often it is asked for. False if there is no webhook."""
    with _locked(campaign) as webhook:
        if webhook is None or webhook.is_stopped:
            return False
        webhook.posts.get_or_create(
            kind=Post.Kind.RECAP, session=session, thread=thread, defaults={"due": Post.Due.NEW}
        )
        return True
