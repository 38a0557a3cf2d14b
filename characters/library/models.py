"""A library holds patterns. Adding one to a campaign copies it, so neither changes with the other."""

from django.conf import settings
from django.db import models

from combat.rules.fields import MAX_NAME
from combat.rules.registry import find_ruleset
from combat.rules.ruleset import Ruleset

from ..models import Character, ruleset_choices


class Shelved(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, editable=False)
    ruleset = models.CharField(max_length=30, choices=ruleset_choices)
    name = models.CharField(max_length=MAX_NAME)
    source = models.CharField(max_length=100, blank=True, editable=False)
    notes = models.TextField(blank=True)
    # As on a character.
    imported = models.JSONField(default=dict, blank=True, editable=False)

    class Meta:
        abstract = True
        ordering = ("name", "ruleset")

    def __str__(self) -> str:
        return self.name

    @property
    def rules(self) -> Ruleset:
        return find_ruleset(self.ruleset)


class LibraryCreature(Shelved):
    role = models.CharField(max_length=3, choices=Character.ROLES, default="npc")
    challenge = models.CharField(max_length=20, blank=True, help_text="Such as CR 2 or Tier 1. Only for searching.")
    sheet = models.JSONField(default=dict, blank=True, editable=False)


class LibraryWeapon(Shelved):
    stats = models.JSONField(default=dict, blank=True, editable=False)


class LibraryAttack(models.Model):
    creature = models.ForeignKey(LibraryCreature, models.CASCADE, related_name="attacks")
    name = models.CharField(max_length=MAX_NAME)
    stats = models.JSONField(default=dict, blank=True, editable=False)

    class Meta:
        ordering = ("id",)
        verbose_name = "attack"

    def __str__(self) -> str:
        return self.name


class Stocking(models.Model):
    """A ruleset's built-in entries were put in this GM's library. Those since deleted stay deleted."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    ruleset = models.CharField(max_length=30)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("owner", "ruleset"), name="one_stocking_for_each_ruleset"),)

    def __str__(self) -> str:
        return self.ruleset


class ColumnMapping(models.Model):
    """What a GM said that the columns of one spreadsheet mean."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    ruleset = models.CharField(max_length=30)
    headings = models.JSONField()
    targets = models.JSONField()

    def __str__(self) -> str:
        return ", ".join(self.headings)
