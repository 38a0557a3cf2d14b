"""Deleting a campaign. Its log may be too long to delete in one transaction, so the log's own app does the work."""

from collections.abc import Collection

from django.db.models import Count
from django.dispatch import Signal

from .models import Campaign

removal_asked = Signal()
"""Sent with `campaign_id`."""

CONTENTS = {"characters": "characters", "prepared fights": "fights", "log entries": "entry"}


def remove(campaign: Campaign) -> None:
    """It is gone for everyone at once. Its rows are deleted when the caller's transaction has been committed."""
    removal_asked.send(Campaign, campaign_id=campaign.pk)


def contents_of(campaigns: Collection[Campaign]) -> dict[str, int]:
    """How many of each thing would go."""
    chosen = Campaign.objects.filter(pk__in=[each.pk for each in campaigns])
    counts = {label: chosen.aggregate(count=Count(relation))["count"] for label, relation in CONTENTS.items()}
    return {"campaigns": len(campaigns)} | {label: count for label, count in counts.items() if count}
