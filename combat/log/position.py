"""Reads where a campaign's log stands."""

from typing import Any

from django.db import DEFAULT_DB_ALIAS
from django.db.models import QuerySet

from characters.compiled_sql import compiled_once

from ..models import LogPosition


def position_of(campaign_id: int, lock: bool = False) -> LogPosition:
    """Raises LogPosition.DoesNotExist. A lock lasts until the transaction ends."""
    for row in (_locked_position if lock else _position)(campaign_id):
        return LogPosition.from_db(DEFAULT_DB_ALIAS, [each.attname for each in LogPosition._meta.concrete_fields], row)
    raise LogPosition.DoesNotExist


@compiled_once(1)
def _position(campaign_id: int) -> QuerySet[LogPosition, Any]:
    return LogPosition.objects.filter(pk=campaign_id).values_list()


@compiled_once(1)
def _locked_position(campaign_id: int) -> QuerySet[LogPosition, Any]:
    return LogPosition.objects.select_for_update().filter(pk=campaign_id).values_list()
