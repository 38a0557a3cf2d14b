"""A sender's work at one webhook: catch up with the log, take the lease for one request, and record its answer.

It reads with no lock, and then writes only if no other sender has written since. No transaction is open while
the request is made.
"""

from copy import copy
from dataclasses import dataclass, field
from datetime import datetime, timedelta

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
from .steps import PLACEHOLDER, Step, after, next_step, next_step_by_placeholders

LEASE_TIME = timedelta(seconds=30)
LONGEST_BACK_OFF = 60
MOST_SERVER_ERRORS = 5
"""After so many, the fault may lie in the post, which then holds up the others no longer."""
PUT_OFF = "One message is tried again each minute, and the others do not wait for it."
ABOUT_ONE_MESSAGE = ("done", "missing", "refused")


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
    behind = Q(campaign__logposition__version__gt=F("version")) | Q(unchecked_below__gt=0)
    has_due = Exists(Post.objects.filter(webhook=OuterRef("pk"), due__isnull=False, not_before__lte=now))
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
        choose = next_step_by_placeholders if post.server_errors >= MOST_SERVER_ERRORS else next_step
        if step := choose(texts, post.parts):
            has_lease = _write(webhook, [], held_until=timezone.now() + LEASE_TIME)
            return Lease(webhook, post, texts, step) if has_lease else None
        post.due = None
        if not _write(webhook, [post]):
            return None
    if webhook.unchecked_below:
        _recheck(sight, webhook, webhook.unchecked_below)
    return None


def _catch_up(sight: Sight, webhook: Webhook, version: int) -> bool:
    """Returns whether the cursor has reached the scene. A long way behind, it goes one batch at a time."""
    scene, outlook = sight.scene, review.outlook_of(sight)
    if outlook != webhook.outlook and not _recheck(sight, webhook, None, outlook=outlook):
        return False
    entries = [each for each in reading.since(webhook.campaign_id, webhook.cursor) if each.seq <= scene.seq]
    cursor = min(webhook.cursor + reading.BATCH, scene.seq)
    posts = review.written(sight, webhook, entries)
    is_level = cursor == scene.seq
    return _write(webhook, posts, cursor=cursor, version=version if is_level else webhook.version) and is_level


def _recheck(sight: Sight, webhook: Webhook, below: int | None, **changes: object) -> bool:
    posts, webhook.unchecked_below = review.rechecked(sight, webhook, below)
    return _write(webhook, posts, unchecked_below=webhook.unchecked_below, **changes)


def _most_urgent(webhook: Webhook) -> Post | None:
    """New ones go in the log's order. Of old ones that are put right, the latest are the likeliest to be read."""
    due = webhook.posts.filter(due__isnull=False, not_before__lte=timezone.now()).order_by("due", "thread", "kind")
    first = due.first()
    return due.last() if first and first.due == Post.Due.RECHECKED else first


def renew(lease: Lease) -> None:
    with writers_queue():
        _unchanged(lease.webhook).update(held_until=timezone.now() + LEASE_TIME)


def finish(lease: Lease, answer: Answer) -> None:
    """Records the answer, and gives up the lease. If the database fails, it can be called again."""
    now, webhook = timezone.now(), lease.webhook
    post = _answered(lease, answer, now)
    is_put_off = post.not_before > now
    outages = webhook.outages + 1 if answer.result == "outage" and not is_put_off else 0
    back_off = min(2 ** min(outages, 10), LONGEST_BACK_OFF) if outages else 0
    until = now + timedelta(seconds=max(answer.wait, back_off))
    changes: dict[str, object] = {"held_until": now, "not_before": until, "outages": outages}
    changes["is_stopped"] = answer.result == "stopped"
    if answer.failure:
        changes |= {"failed_at": now, "failure": f"{answer.failure} {PUT_OFF}" if is_put_off else answer.failure}
    if answer.result == "done":
        changes["succeeded_at"] = now
    has_changed = answer.is_server_error or answer.result in ABOUT_ONE_MESSAGE
    _write(webhook, [post] if has_changed else [], **changes)
    if answer.is_global:
        with writers_queue():
            Webhook.objects.filter(not_before__lt=until).update(not_before=until, outages=0)


def _answered(lease: Lease, answer: Answer, now: datetime) -> Post:
    """The post as the answer leaves it, not yet saved."""
    post, step = copy(lease.post), lease.step
    if answer.result in ABOUT_ONE_MESSAGE:
        post.parts = after(step, answer.result, answer.message, post.parts)
        post.due = post.due if next_step(lease.texts, post.parts) else None
        if step.text != PLACEHOLDER:
            post.server_errors = 0
    elif answer.is_server_error:
        # A message that is already there has its place in the order, so the others can pass it.
        if step.message and post.server_errors >= MOST_SERVER_ERRORS:
            post.not_before = now + timedelta(seconds=LONGEST_BACK_OFF)
        post.server_errors += 1
    return post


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
            Post.objects.filter(pk=post.pk).update(
                parts=post.parts, due=post.due, server_errors=post.server_errors, not_before=post.not_before
            )
        Post.objects.bulk_create([each for each in posts if not each.pk])
    webhook.turn += 1
    return True
