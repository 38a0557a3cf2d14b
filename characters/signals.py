"""Tells whoever listens that something about a campaign was saved, so that open screens can follow."""

from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import Model
from django.db.models.signals import post_delete, post_save, pre_save
from django.dispatch import Signal, receiver

from .gms.models import GM
from .models import Campaign, Character, Portrait, Seat, Weapon

campaign_edited = Signal()
"""Sent with `campaign_id`."""


sheets_replaced = Signal()
"""Sent with `campaign_id`, and with `before`: the old sheet of each character whose sheet has changed, by its key."""


weapon_replaced = Signal()
"""Sent with `weapon`, whose name or figures have changed, and with `before`: its old name and stats."""


presence_asked = Signal()
"""Sent with `campaign_id`. Its one receiver returns a `Presence`."""


def replaced(campaign_id: int, before: Mapping[str, object]) -> None:
    """Saving a character calls this. Call it yourself, after `edited`, when you update sheets in bulk."""
    sheets_replaced.send(Campaign, campaign_id=campaign_id, before=before)


def edited(campaign_id: int) -> None:
    """Saving or deleting a model calls this. Call it yourself after `bulk_create` or `update`."""
    campaign_edited.send(Campaign, campaign_id=campaign_id)


@receiver(post_save, sender=Campaign)
def _campaign_saved(instance: Campaign, **_: Any) -> None:
    edited(instance.pk)


@receiver([post_save, post_delete], sender=Character)
@receiver([post_save, post_delete], sender=GM)
def _member_saved(instance: Character | GM, origin: object = None, **_: Any) -> None:
    if not goes_with(origin, Campaign):
        edited(instance.campaign_id)


@receiver(post_delete, sender=Character)
def _drop_unused_portrait(instance: Character, origin: object = None, **_: Any) -> None:
    if instance.portrait and not goes_with(origin, Campaign):
        wearers = Character.objects.filter(campaign=instance.campaign_id, portrait=instance.portrait)
        if not wearers.exists():
            Portrait.objects.filter(campaign=instance.campaign_id, key=instance.portrait).delete()


@receiver(pre_save, sender=Character)
def _note_old_sheet(instance: Character, **_: Any) -> None:
    instance.old_sheet = Character.objects.filter(pk=instance.pk).values_list("sheet", flat=True).first()


@receiver(post_save, sender=Character)
def _sheet_saved(instance: Character, **_: Any) -> None:
    if instance.old_sheet not in (None, instance.sheet):
        replaced(instance.campaign_id, {instance.key: instance.old_sheet})


@receiver([post_save, post_delete], sender=Weapon)
@receiver([post_save, post_delete], sender=Seat)
def _belonging_saved(instance: Weapon | Seat, origin: object = None, **_: Any) -> None:
    if not goes_with(origin, Campaign, Character):
        edited(instance.character.campaign_id)


@receiver(pre_save, sender=Weapon)
def _note_old_weapon(instance: Weapon, **_: Any) -> None:
    instance.before = (
        Weapon.objects.filter(pk=instance.pk).values_list("name", "stats").first() if instance.pk else None
    )


@receiver(post_save, sender=Weapon)
def _weapon_saved(instance: Weapon, **_: Any) -> None:
    if instance.before not in (None, (instance.name, instance.stats)):
        weapon_replaced.send(Weapon, weapon=instance, before=instance.before)


def goes_with(origin: object, *models: type[Model]) -> bool:
    """Whether it is being deleted because one of these is."""
    return getattr(origin, "model", type(origin)) in models


@receiver(post_save, sender=settings.AUTH_USER_MODEL)
def _first_gm_takes_the_demo(instance: User, created: bool, **_: Any) -> None:
    if created and instance.is_superuser:
        Campaign.objects.filter(owner=None).update(owner=instance)
