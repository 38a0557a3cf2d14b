"""The log, and two caches of its fold. Only `combat.log` writes to these."""

from django.db import models

from characters.models import Campaign, new_key


class LogPosition(models.Model):
    """Where a campaign's log stands. Writers lock this row."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True)
    seq = models.PositiveIntegerField(default=0)
    session = models.PositiveIntegerField(default=1)
    at = models.DateTimeField(null=True)
    state = models.JSONField(default=dict)
    # Changes whenever the campaign, a character, a weapon or a seat is saved.
    edition = models.CharField(max_length=16, default=new_key)
    # Grows with anything that a screen might show, so that other processes can tell who to wake.
    version = models.PositiveBigIntegerField(default=0)

    class Meta:
        db_table = "combat_table"

    def __str__(self) -> str:
        return f"Log of campaign {self.pk}"


class Entry(models.Model):
    """Only ever appended. A correction is a later entry in the same thread."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, db_index=False)
    seq = models.PositiveIntegerField()
    thread = models.PositiveIntegerField(help_text="The seq of the first entry of this card.")
    session = models.PositiveIntegerField()
    ref = models.CharField(max_length=16, help_text="Stands for seq in browsers, where a gap would betray a secret.")
    token = models.CharField(max_length=32, blank=True)
    roller = models.CharField(max_length=16, blank=True, help_text="On a player's new roll: their character's key.")
    at = models.DateTimeField()
    body = models.TextField(help_text="A combat.log.entries.Body, as JSON.")

    class Meta:
        verbose_name_plural = "log entries"
        constraints = (
            models.UniqueConstraint(fields=("campaign", "seq"), name="one_entry_for_each_seq"),
            models.UniqueConstraint(fields=("campaign", "ref"), name="one_entry_for_each_ref"),
            models.UniqueConstraint(fields=("campaign", "token"), name="one_entry_for_each_token"),
        )
        indexes = (
            models.Index(fields=("campaign", "thread", "seq"), name="entries_by_thread"),
            models.Index(fields=("campaign", "session", "thread"), name="entries_by_session"),
            models.Index(fields=("campaign", "roller", "seq"), name="entries_by_roller"),
        )

    def __str__(self) -> str:
        return f"Entry {self.seq}"


class Checkpoint(models.Model):
    """The fold of every thread up to `seq`, each in its latest revision."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, db_index=False)
    seq = models.PositiveIntegerField()
    state = models.JSONField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=("campaign", "seq"), name="one_checkpoint_for_each_seq"),)

    def __str__(self) -> str:
        return f"Checkpoint {self.seq}"
