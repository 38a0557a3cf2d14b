"""Who runs a campaign with its owner, and who has been asked to. Neither is in the campaign's export."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from combat.rules.fields import MAX_NAME

from ..models import Campaign, new_code

INVITATION_DAYS = 7


class GM(models.Model):
    """One of a campaign's GMs. Its owner has a row too, from their first invitation on, for the sake of the name."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="gms")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    # What cards and exports call them. A login may be an e-mail address, and is half of what signs them in.
    name = models.CharField(max_length=MAX_NAME)

    class Meta:
        ordering = ("id",)
        verbose_name = "GM"
        constraints = (models.UniqueConstraint(fields=("campaign", "user"), name="one_place_for_each_gm"),)

    def __str__(self) -> str:
        return self.name


def new_expiry() -> datetime:
    return timezone.now() + timedelta(days=INVITATION_DAYS)


class Invitation(models.Model):
    """A link that makes one account a co-GM."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="invitations")
    code = models.CharField(max_length=16, unique=True, default=new_code)
    expires_at = models.DateTimeField(default=new_expiry)
    # Kept once it is taken, so that a second tap leads to the table. It goes when that GM does.
    taken_by = models.OneToOneField(GM, models.CASCADE, null=True, related_name="+")

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return f"Invitation to {self.campaign}"

    @property
    def path(self) -> str:
        return reverse("invitation", args=[self.code])
