"""Tells viewers that a campaign has changed. A wake-up carries only its id; the rest is read from the database."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.db.models import F
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from characters.access import run_by
from characters.models import Campaign, new_key
from characters.signals import campaign_edited

from ..models import LogPosition

CHANNEL = "tohit"
listeners: list[Callable[[int], None]] = []
"""Those in this process. Others hear through PostgreSQL's NOTIFY, or see SQLite's file change."""


def wake(campaign_id: int) -> None:
    """Takes effect when the transaction commits."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_notify(%s, %s)", [CHANNEL, str(campaign_id)])

    def tell() -> None:
        for listener in listeners:
            listener(campaign_id)

    transaction.on_commit(tell, robust=True)


def touch(campaign_id: int) -> None:
    """Something on the screens has changed that is neither in the log nor on a sheet."""
    LogPosition.objects.filter(pk=campaign_id).update(version=F("version") + 1)
    wake(campaign_id)


@receiver(campaign_edited)
def _new_edition(campaign_id: int, **_: Any) -> None:
    if not LogPosition.objects.filter(pk=campaign_id).update(edition=new_key(), version=F("version") + 1):
        LogPosition.objects.create(campaign_id=campaign_id)
    wake(campaign_id)


@receiver(post_save, sender=User)
def _account_saved(instance: User, update_fields: frozenset[str] | None, **_: Any) -> None:
    """A GM's streams end when their password changes, or the account is made inactive."""
    if update_fields != frozenset({"last_login"}):
        for campaign_id in run_by(instance.pk).values_list("pk", flat=True):
            _new_edition(campaign_id)


@receiver(post_delete, sender=Campaign)
def _deleted(instance: Campaign, **_: Any) -> None:
    wake(instance.pk)
