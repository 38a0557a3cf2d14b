"""A campaign's webhook, and what has been posted through it."""

from django.db import models
from django.utils import timezone

from characters.models import Campaign


class Webhook(models.Model):
    campaign = models.OneToOneField(Campaign, models.CASCADE)
    address = models.TextField()
    """A secret: whoever has it can post in the channel."""
    label = models.CharField(max_length=60)
    """The part of the address that may be shown."""

    start = models.PositiveIntegerField()
    """The log's seq when it was connected."""
    cursor = models.PositiveIntegerField()
    """Entries up to this seq have been turned into posts."""
    version = models.PositiveBigIntegerField(default=0)
    """Of the log's position, when the cursor reached it."""
    outlook = models.CharField(max_length=32, blank=True)
    """A digest of what the shared screen then knew."""
    unchecked_below = models.PositiveBigIntegerField(default=0)
    """Posts with a lower id have not been looked at since the outlook changed."""

    turn = models.PositiveBigIntegerField(default=0)
    """Grows when a sender writes, so only one of two can."""
    held_until = models.DateTimeField(default=timezone.now)
    """The lease of a sender with a request under way."""
    not_before = models.DateTimeField(default=timezone.now)
    """When the next request may be made."""
    outages = models.PositiveIntegerField(default=0)
    """Failed requests in a row."""
    is_stopped = models.BooleanField(default=False)
    """The address is no good, and is not tried again."""

    succeeded_at = models.DateTimeField(null=True)
    failed_at = models.DateTimeField(null=True)
    failure = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.label


class Post(models.Model):
    """A card, a recap or a test. Its words are not kept: they are made afresh just before each request."""

    class Kind(models.TextChoices):
        CARD = "card"
        RECAP = "recap"
        TEST = "test"

    class Due(models.IntegerChoices):
        """Why Discord is behind. The lowest goes first."""

        REVISED = 1
        NEW = 2
        RECHECKED = 3

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="posts")
    kind = models.CharField(max_length=5, choices=Kind)
    thread = models.PositiveIntegerField(default=0)
    """A card's, or that of the last card in a recap."""
    session = models.PositiveIntegerField(default=0)
    due = models.PositiveSmallIntegerField(choices=Due, null=True)
    parts = models.JSONField(default=list)
    """A combat.discord.steps.Part for each of its messages."""
    server_errors = models.PositiveIntegerField(default=0)
    """Answers of 5xx since Discord last took its own words."""
    not_before = models.DateTimeField(default=timezone.now)
    """When a change that Discord keeps failing on is tried again. Other posts go on meanwhile."""

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("webhook", "kind", "thread", "session"), name="one_post_for_each_thing"),
        )
        indexes = (models.Index(fields=("webhook", "due", "thread"), name="posts_by_urgency"),)

    def __str__(self) -> str:
        return f"Post of {self.kind} {self.thread}"
