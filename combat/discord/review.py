"""Finds the posts that no longer say what the shared screen would. It only reads."""

from collections.abc import Iterable
from itertools import takewhile

from msgspec.structs import replace

from ..display import exports
from ..display.cards import card_for, session_cards
from ..display.recap.scores import recap_of
from ..log import reading
from ..log.entries import LogEntry
from ..log.sight import Sight
from ..log.state import Standing
from .models import Post, Webhook
from .steps import digest, next_step
from .wording import card_messages, split

RECHECKED_AT_ONCE = 200
"""When what the players know changes, every post is looked at again, so many at a time."""


def texts_of(sight: Sight, post: Post) -> list[str]:
    """What its messages should say now."""
    campaign = sight.scene.campaign
    if post.kind == Post.Kind.TEST:
        return split(f"ToHit can post here. The public cards of **{exports.plain(campaign.name)}** will follow.")
    head = reading.head(campaign.pk, post.thread)
    if head is None:
        return []
    if post.kind == Post.Kind.CARD:
        return _card_texts(sight, head)
    until = head.body.began or head.at
    cards = takewhile(lambda card: card.at <= until, session_cards(sight, post.session))
    heading = f"## {exports.plain(campaign.name)}, session {post.session}"
    return split(f"{heading}\n{exports.recap_in_markdown(recap_of(sight, cards))}")


def _card_texts(sight: Sight, entry: LogEntry) -> list[str]:
    return card_messages(card_for(sight, entry, buttons=False))


def outlook_of(sight: Sight) -> str:
    """Changes with anything that can change how an old card is shown: a setting, a sheet, or a foe's standing."""
    scene = sight.scene
    # These change all through a fight, and no card depends on them.
    standings = {
        key: replace(scene.standing(key), seen_low=0, seen_high=Standing().seen_high, initiative=None, rank=0)
        for key in scene.state
    }
    unusual = sorted((key, standing) for key, standing in standings.items() if standing != Standing())
    known = [(key, sight.sees(key), sight.name(key), sight.secret_tracks(key)) for key in sorted(scene.members)]
    return digest((scene.sheets.edition, unusual, known))


def written(sight: Sight, webhook: Webhook, entries: Iterable[LogEntry]) -> list[Post]:
    """The posts that these entries add or put out of date, not yet saved."""
    heads = {entry.thread: entry for entry in entries if not entry.only_flags}
    if not heads:
        return []
    posts = {post.thread: post for post in webhook.posts.filter(kind=Post.Kind.CARD, thread__in=heads)}
    changed = []
    for thread, head in sorted(heads.items()):
        if thread not in posts and thread <= webhook.start and not _is_revealed(sight, webhook, head):
            continue
        # A card that is not shown gets a post with no messages, so that it is rechecked with the rest.
        post = posts.get(thread) or Post(webhook=webhook, kind=Post.Kind.CARD, thread=thread, session=head.session)
        if _mark(post, _card_texts(sight, head), Post.Due.REVISED) or post.pk is None:
            changed.append(post)
    revised = {head.session for head in heads.values() if head.seq != head.thread}
    recaps = webhook.posts.filter(kind=Post.Kind.RECAP, session__in=revised)
    return changed + [post for post in recaps if _mark(post, texts_of(sight, post), Post.Due.REVISED)]


def _is_revealed(sight: Sight, webhook: Webhook, head: LogEntry) -> bool:
    """Of a card from before the webhook was connected: whether it was secret then and is not now."""
    earlier = [each for each in reading.revisions(webhook.campaign_id, head.thread) if each.seq <= webhook.start]
    return bool(_card_texts(sight, head)) and not _card_texts(sight, earlier[-1])


def rechecked(sight: Sight, webhook: Webhook, below: int | None) -> tuple[list[Post], int]:
    """Looks at the latest posts, or the latest below an id.

    Returns those that are out of date, not yet saved, and the id to go on from, or 0 if there are no more.
    """
    newest_first = webhook.posts.exclude(kind=Post.Kind.TEST).order_by("-pk")
    posts = list((newest_first.filter(pk__lt=below) if below else newest_first)[:RECHECKED_AT_ONCE])
    recent = [post.thread for post in posts if post.kind == Post.Kind.CARD and post.thread > webhook.start]
    span = (min(recent) - 1, max(recent)) if recent else (0, 0)
    heads = {head.thread: head for head in reading.heads(webhook.campaign_id, *span)}
    changed = []
    for post in posts:
        head = heads.get(post.thread) if post.kind == Post.Kind.CARD else None
        if _mark(post, _card_texts(sight, head) if head else texts_of(sight, post), Post.Due.RECHECKED):
            changed.append(post)
    return changed, posts[-1].pk if len(posts) == RECHECKED_AT_ONCE else 0


def _mark(post: Post, texts: list[str], urgency: Post.Due) -> bool:
    """Sets whether it is due, and returns whether that has changed."""
    before, step = post.due, next_step(texts, post.parts)
    if step is None:
        post.due = None
    elif step.method == "POST":
        post.due = Post.Due.NEW
    elif step.method == "DELETE":
        post.due = Post.Due.REVISED
    else:
        # An edit that is already waiting never loses its place.
        post.due = min(urgency, before or urgency)
    return post.due != before
