"""Whether a campaign's webhook works, for its GMs. The address is never read here."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, TypeAlias

from .asking import last_card
from .models import Post, Webhook

Health: TypeAlias = Literal["untried", "working", "failing", "stopped"]


@dataclass(frozen=True)
class Status:
    label: str
    health: Health
    waiting: int
    succeeded_at: datetime | None
    failed_at: datetime | None
    failure: str


@dataclass(frozen=True)
class RecapStatus:
    thread: int
    """Of the session's last card."""
    progress: Literal["unasked", "waiting", "posted", "refused"]


def status_of(campaign_id: int) -> Status | None:
    webhook = Webhook.objects.defer("address").filter(campaign_id=campaign_id).first()
    if webhook is None:
        return None
    return Status(
        label=webhook.label,
        health=_health(webhook),
        waiting=webhook.posts.filter(due__isnull=False).count(),
        succeeded_at=webhook.succeeded_at,
        failed_at=webhook.failed_at,
        failure=webhook.failure,
    )


def _health(webhook: Webhook) -> Health:
    succeeded, failed = webhook.succeeded_at, webhook.failed_at
    if webhook.is_stopped:
        return "stopped"
    if failed and (succeeded is None or failed > succeeded):
        return "failing"
    return "working" if succeeded else "untried"


def recap_status(campaign_id: int, session: int) -> RecapStatus:
    thread = last_card(campaign_id, session)
    asked = Post.objects.filter(webhook__campaign=campaign_id, kind=Post.Kind.RECAP, session=session, thread=thread)
    if (post := asked.first()) is None:
        return RecapStatus(thread, "unasked")
    is_there = any(part["message"] for part in post.parts)
    return RecapStatus(thread, "waiting" if post.due else "posted" if is_there else "refused")
