"""A sender's work at one webhook: catch up with the log, take the lease for one request, and record its answer.

It reads with no lock, and then writes only if no other sender has written since. No transaction is open while
the request is made.
"""

from dataclasses import dataclass, field
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from characters.access import screen_of

from ..log import reading
from ..log.position import position_of
from ..log.scene import scene_at
from ..log.sight import Sight
from ..log.writer import writers_queue
from . import review
from .client import Answer
from .models import Post, Webhook
from .steps import Step, after, next_step

LEASE_TIME = timedelta(seconds=30)
LONGEST_BACK_OFF = 60


@dataclass(frozen=True)
class Lease:
    """A request that this sender alone may make."""

    webhook: Webhook = field(repr=False)
    post: Post
    texts: list[str]
    step: Step


def with_work_to_do() -> list[int]:
    """Those that have waited longest come first. A campaign that is being deleted has no log, and is left out."""
    # Most servers have no webhook, and this is far cheaper than the query below.
    if not Webhook.objects.exists():
        return []
    now = timezone.now()
    behind = Q(campaign__logposition__version__gt=F("version"))
    has_due = Exists(Post.objects.filter(webhook=OuterRef("pk"), due__isnull=False))
    free = Webhook.objects.filter(is_stopped=False, held_until__lte=now, campaign__logposition__isnull=False)
    ready = free.filter(behind | Q(has_due, not_before__lte=now))
    return list(ready.order_by("held_until").values_list("pk", flat=True))


def begin(webhook_id: int) -> Lease | None:
    """None if there is no request to make yet. The words come from the very scene that the posts were checked by."""
    webhook = Webhook.objects.filter(pk=webhook_id, is_stopped=False, held_until__lte=timezone.now()).first()
    if webhook is None:
        return None
    position = position_of(webhook.campaign_id)
    scene = scene_at(position)
    sight = Sight(screen_of(scene.campaign), scene)
    if webhook.version != position.version and not _catch_up(sight, webhook, position.version):
        return None
    while webhook.not_before <= timezone.now() and (post := _most_urgent(webhook)):
        texts = review.texts_of(sight, post)
        if step := next_step(texts, post.parts):
            has_lease = _write(webhook, [], held_until=timezone.now() + LEASE_TIME)
            return Lease(webhook, post, texts, step) if has_lease else None
        post.due = None
        if not _write(webhook, [post]):
            break
    return None


def _catch_up(sight: Sight, webhook: Webhook, version: int) -> bool:
    """Returns whether the cursor has reached the scene. A long way behind, it goes one batch at a time."""
    scene, outlook = sight.scene, review.outlook_of(sight)
    if outlook != webhook.outlook and not _write(webhook, review.rechecked(sight, webhook), outlook=outlook):
        return False
    entries = [each for each in reading.since(webhook.campaign_id, webhook.cursor) if each.seq <= scene.seq]
    cursor = min(webhook.cursor + reading.BATCH, scene.seq)
    posts = review.written(sight, webhook, entries)
    is_level = cursor == scene.seq
    return _write(webhook, posts, cursor=cursor, version=version if is_level else webhook.version) and is_level


def _most_urgent(webhook: Webhook) -> Post | None:
    """New ones go in the log's order. Of old ones that are put right, the latest are the likeliest to be read."""
    due = webhook.posts.filter(due__isnull=False).order_by("due", "thread", "kind")
    first = due.first()
    return due.last() if first and first.due == Post.Due.RECHECKED else first


def renew(lease: Lease) -> None:
    with writers_queue():
        _unchanged(lease.webhook).update(held_until=timezone.now() + LEASE_TIME)


def finish(lease: Lease, answer: Answer) -> None:
    """Records the answer, and gives up the lease. If the database fails, it can be called again."""
    now, webhook = timezone.now(), lease.webhook
    outages = webhook.outages + 1 if answer.result == "outage" else 0
    back_off = min(2 ** min(outages, 10), LONGEST_BACK_OFF) if outages else 0
    until = now + timedelta(seconds=max(answer.wait, back_off))
    changes: dict[str, object] = {"held_until": now, "not_before": until, "outages": outages}
    changes["is_stopped"] = answer.result == "stopped"
    if answer.failure:
        changes |= {"failed_at": now, "failure": answer.failure}
    if answer.result == "done":
        changes["succeeded_at"] = now
    posts = []
    if answer.result in ("done", "missing", "refused"):
        parts = after(lease.step, answer.result, answer.message, lease.post.parts)
        posts.append(Post(pk=lease.post.pk, parts=parts, due=lease.post.due if next_step(lease.texts, parts) else None))
    _write(webhook, posts, **changes)
    if answer.is_global:
        with writers_queue():
            Webhook.objects.filter(not_before__lt=until).update(not_before=until, outages=0)


def set_aside(webhook_id: int) -> None:
    """After a fault of ToHit's own, so that it is neither tried nor logged over and over."""
    now = timezone.now()
    failure = "ToHit could not read this campaign's cards. The server's console says why."
    with writers_queue():
        Webhook.objects.filter(pk=webhook_id, held_until__lte=now).update(
            held_until=now + timedelta(seconds=LONGEST_BACK_OFF), failed_at=now, failure=failure
        )


def _unchanged(webhook: Webhook) -> QuerySet[Webhook]:
    return Webhook.objects.filter(pk=webhook.pk, turn=webhook.turn)


def _write(webhook: Webhook, posts: list[Post], **changes: object) -> bool:
    """All or nothing. False if another sender has written first, or the webhook has been disconnected."""
    with writers_queue(), transaction.atomic():
        if not _unchanged(webhook).update(turn=F("turn") + 1, **changes):
            return False
        for post in (each for each in posts if each.pk):
            Post.objects.filter(pk=post.pk).update(parts=post.parts, due=post.due)
        Post.objects.bulk_create([each for each in posts if not each.pk])
    webhook.turn += 1
    return True
