"""What exists between fights. Nothing here changes in play: that is all in the log."""

import secrets
from contextvars import ContextVar
from typing import ClassVar

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse

from combat.rules.creature import Role
from combat.rules.fields import MAX_NAME
from combat.rules.registry import find_ruleset, rulesets
from combat.rules.ruleset import Ruleset

MAX_COPIES = 30


def new_key() -> str:
    """Names a thing in addresses and in the log, without telling how many others there are."""
    return secrets.token_hex(6)


def new_code() -> str:
    """80 bits that let someone in, in letters that are not mistaken for one another."""
    return "".join(secrets.choice("abcdefghijkmnpqrstuvwxyz23456789") for _ in range(16))


def ruleset_choices() -> dict[str, str]:
    return {key: ruleset.name for key, ruleset in rulesets().items()}


being_imported = ContextVar[int | None]("being_imported", default=None)
"""The id of the campaign that this thread is importing, which it alone can see."""


class CampaignsInUse(models.Manager["Campaign"]):
    """Leaves out those that are set aside."""

    def get_queryset(self) -> models.QuerySet["Campaign"]:
        own = models.Q(pk=pk) if (pk := being_imported.get()) else models.Q()
        return super().get_queryset().filter(models.Q(set_aside_at=None) | own)


class Campaign(models.Model):
    class HitPoints(models.TextChoices):
        NONE = "none", "Only whether it is down"
        BAND = "band", "A word: unhurt, hurt, badly hurt"
        NUMBER = "number", "The exact number"

    # A demo campaign has no owner until the first GM's account is made.
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, editable=False)
    name = models.CharField(max_length=MAX_NAME)
    ruleset = models.CharField(max_length=30, choices=ruleset_choices)
    house_rules = models.JSONField(default=dict, blank=True, editable=False)
    key = models.CharField(max_length=16, unique=True, default=new_key, editable=False)
    join_code = models.CharField(max_length=16, unique=True, default=new_code, editable=False)
    tv_code = models.CharField(max_length=16, unique=True, default=new_code, editable=False)
    is_demo = models.BooleanField(default=False, editable=False)
    # Set while it is being imported or deleted, which takes many transactions. It then has no owner and no seats.
    set_aside_at = models.DateTimeField(null=True, editable=False)

    show_defense = models.BooleanField("Players see foes' defense", default=False)
    show_hp = models.CharField("Players see of foes' HP", max_length=10, choices=HitPoints, default=HitPoints.BAND)
    show_totals = models.BooleanField("Players see foes' dice and totals", default=True)
    real_dice = models.BooleanField("Real dice may be typed in", default=True)
    players_correct = models.BooleanField("Players may correct their own latest roll", default=True)
    players_save = models.BooleanField("Players roll their own saves", default=True)
    players_edit = models.BooleanField("Players may create and edit their characters", default=False)

    objects = CampaignsInUse()
    including_set_aside = models.Manager["Campaign"]()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("table", args=["gm", self.key])

    def lock(self) -> None:
        """Make others who add characters wait until the transaction ends."""
        Campaign.objects.select_for_update(no_key=True).filter(pk=self.pk).first()

    @property
    def rules(self) -> Ruleset:
        return find_ruleset(self.ruleset)

    @property
    def join_path(self) -> str:
        return reverse("join", args=[self.join_code])

    @property
    def tv_path(self) -> str:
        return reverse("table", args=["tv", self.tv_code])


class Character(models.Model):
    class Starts(models.TextChoices):
        TABLE = "table", "At the table"
        HIDDEN = "hidden", "At the table, hidden from players"
        RESERVE = "reserve", "In reserve, until added to a fight"

    ROLES: ClassVar[dict[Role, str]] = {"pc": "Player character", "npc": "Foe"}

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="characters")
    key = models.CharField(max_length=16, default=new_key, editable=False)
    name = models.CharField(max_length=MAX_NAME)
    role = models.CharField(max_length=3, choices=ROLES, default="pc")
    starts = models.CharField(
        max_length=10,
        choices=Starts,
        default=Starts.TABLE,
        blank=True,
        help_text="Until you move, hide or reveal it at the table.",
    )
    alias = models.CharField(
        max_length=MAX_NAME, blank=True, help_text="If given, players see this name until you reveal the real one."
    )
    # Numbered copies of one foe share a group: its name. They share a turn, and can attack together.
    group = models.CharField(max_length=MAX_NAME, blank=True, editable=False)
    sheet = models.JSONField(default=dict, blank=True, editable=False)
    # What the last import gave, by which the next one tells the file's values from the GM's.
    imported = models.JSONField(default=dict, blank=True, editable=False)
    # The key of one of its campaign's portraits, if it has one.
    portrait = models.CharField(max_length=16, blank=True, default="", editable=False)

    old_sheet: object = None
    """While it is being saved: the sheet that the database held."""

    class Meta:
        ordering = ("id",)
        constraints = (models.UniqueConstraint(fields=("campaign", "key"), name="one_character_for_each_key"),)

    def __str__(self) -> str:
        return self.name

    def join_party(self) -> None:
        """Drop what only a foe has, which would keep a player character off the table. Save it afterwards."""
        self.role, self.starts, self.alias, self.group = "pc", self.Starts.TABLE, "", ""
        if self.pk:
            FightFoe.objects.filter(character=self).delete()


class Portrait(models.Model):
    """A small square picture, which never changes. Copies of a foe share one."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="portraits")
    key = models.CharField(max_length=16, default=new_key)
    picture = models.BinaryField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=("campaign", "key"), name="one_portrait_for_each_key"),)

    def __str__(self) -> str:
        return f"Portrait {self.key}"


class Weapon(models.Model):
    character = models.ForeignKey(Character, models.CASCADE, related_name="weapons")
    key = models.CharField(max_length=16, default=new_key, editable=False)
    name = models.CharField(max_length=MAX_NAME)
    stats = models.JSONField(default=dict, blank=True, editable=False)

    before: tuple[str, object] | None = None
    """While it is being saved: the name and stats that the database held."""

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return self.name


class Seat(models.Model):
    """A player's place at the table: whichever phone holds the secret plays the character."""

    character = models.OneToOneField(Character, models.CASCADE, related_name="seat")
    secret = models.CharField(max_length=16, unique=True, default=new_code, editable=False)
    # The mark of the phone that took it, which gets the secret whenever it opens the join link.
    phone = models.CharField(max_length=16, unique=True, null=True, blank=True, editable=False)
    seen_at = models.DateTimeField("last seen", null=True, editable=False)
    online = models.BooleanField(default=False, editable=False)

    def __str__(self) -> str:
        return f"{self.character}'s seat"

    @property
    def path(self) -> str:
        return reverse("seat", args=[self.secret])

    def move(self, phone: str | None = None) -> None:
        """Lock the old phone out. The seat goes to the phone with this mark, or to whichever opens its new link."""
        self.secret, self.phone, self.seen_at, self.online = new_code(), phone, None, False
        self.claims.all().delete()
        self.save()


class Claim(models.Model):
    """A phone's "That's me" on a seat that is taken. It gives nothing until the GM approves it."""

    seat = models.ForeignKey(Seat, models.CASCADE, related_name="claims")
    key = models.CharField(max_length=16, default=new_key)
    phone = models.CharField(max_length=16, unique=True)
    # Shown on the phone and to the GM, who can then tell two phones apart.
    number = models.PositiveSmallIntegerField()
    made_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return f"Claim {self.number} to {self.seat}"


class Fight(models.Model):
    """Foes listed ahead of the evening, to be brought to the table in one step."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="fights")
    name = models.CharField(max_length=MAX_NAME)

    class Meta:
        ordering = ("id",)
        verbose_name = "prepared fight"

    def __str__(self) -> str:
        return self.name


class FightFoe(models.Model):
    fight = models.ForeignKey(Fight, models.CASCADE, related_name="foes")
    character = models.ForeignKey(Character, models.CASCADE, verbose_name="foe")
    count = models.PositiveSmallIntegerField(
        default=1, validators=[MinValueValidator(1), MaxValueValidator(MAX_COPIES)]
    )
    hidden = models.BooleanField(default=False)

    class Meta:
        ordering = ("id",)
        verbose_name = "foe"

    def __str__(self) -> str:
        return f"{self.count} × {self.character}"


class Submission(models.Model):
    """An admin form that has been saved, and where it led. Sent again, it leads there and saves nothing."""

    fingerprint = models.CharField(max_length=64, unique=True)
    at = models.DateTimeField(auto_now_add=True, db_index=True)
    location = models.TextField(blank=True)
    popup = models.TextField(blank=True, help_text="What a popup told the page that opened it.")

    def __str__(self) -> str:
        return self.fingerprint
