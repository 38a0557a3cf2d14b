"""A campaign that is half imported or half deleted is set aside, where nobody sees it, and is swept up from there."""

from datetime import UTC, datetime, timedelta
from typing import Any

from django.db import DEFAULT_DB_ALIAS, transaction
from django.db.models import QuerySet
from django.db.models.deletion import Collector
from django.dispatch import receiver
from django.utils import timezone

from characters.models import Campaign, Character, Fight, Portrait, Seat, Weapon
from characters.removal import removal_asked

from ..log.wake import wake
from ..models import Checkpoint, Entry, LogPosition
from ..rules.errors import RulesError
from . import batches
from .batches import short_transaction

ABANDONED_AFTER = timedelta(minutes=10)
"""An import that has given no sign of life for this long has crashed."""
DISCARDED = datetime(1970, 1, 1, tzinfo=UTC)
"""As `set_aside_at`: nothing can save it from the sweep."""


def keep_alive(campaign_id: int) -> None:
    """An import calls this in each of its transactions, so that it never adds to what is being swept up."""
    importing = Campaign.including_set_aside.filter(pk=campaign_id, set_aside_at__gt=DISCARDED)
    if not importing.update(set_aside_at=timezone.now()):
        raise RulesError("The import stood still for so long that it was given up. Try it again.")


@receiver(removal_asked)
def discard(campaign_id: int, **_: Any) -> None:
    with short_transaction():
        Seat.objects.filter(character__campaign=campaign_id).delete()
        # With this row gone, nothing can be rolled, and open streams end.
        LogPosition.objects.filter(pk=campaign_id).delete()
        Campaign.including_set_aside.filter(pk=campaign_id).update(owner=None, set_aside_at=DISCARDED)
        wake(campaign_id)
    transaction.on_commit(sweep)


def sweep() -> None:
    """Deletes whatever has been discarded, and whatever a crash has left."""
    abandoned = Campaign.including_set_aside.filter(set_aside_at__lt=timezone.now() - ABANDONED_AFTER)
    if not abandoned.exists():
        return
    with short_transaction():
        abandoned.update(set_aside_at=DISCARDED)
    for campaign in Campaign.including_set_aside.filter(set_aside_at=DISCARDED):
        for rows in (
            Entry.objects.filter(campaign=campaign),
            Checkpoint.objects.filter(campaign=campaign),
            Portrait.objects.filter(campaign=campaign),
            Fight.objects.filter(campaign=campaign),
            Weapon.objects.filter(character__campaign=campaign),
            Character.objects.filter(campaign=campaign),
        ):
            _delete(rows, campaign)
        with short_transaction():
            campaign.delete()


def _delete(rows: QuerySet[Any], campaign: Campaign) -> None:
    while ids := list(rows.order_by().values_list("pk", flat=True)[: batches.ROWS]):
        with short_transaction():
            # As `delete`, but naming the campaign as the cause, so that no row is announced as an edit to it.
            collector = Collector(DEFAULT_DB_ALIAS, origin=campaign)
            collector.collect(rows.model.objects.filter(pk__in=ids))
            collector.delete()
