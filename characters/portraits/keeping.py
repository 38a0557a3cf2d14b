"""Gives characters a portrait, or takes it away. Those that look alike share one row."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Q

from ..models import Character, Portrait
from ..signals import edited
from .pictures import BadPicture

MAX_PORTRAITS = 1_000
"""Different ones, in a campaign."""


def set_portrait(characters: Sequence[Character], square: bytes | None) -> None:
    """`square` comes from `square_of`, and None removes theirs. Raises BadPicture, and then nothing is changed."""
    campaign = characters[0].campaign
    with transaction.atomic():
        campaign.lock()
        key = Portrait.objects.create(campaign=campaign, picture=square).key if square else ""
        campaign.characters.filter(pk__in=[each.pk for each in characters]).update(portrait=key)
        campaign.portraits.exclude(key__in=campaign.characters.values("portrait")).only("pk").delete()
        if campaign.portraits.count() > MAX_PORTRAITS:
            raise BadPicture(f"The limit is {MAX_PORTRAITS:,} portraits in a campaign. Remove one first.")
        edited(campaign.pk)
    for each in characters:
        each.portrait = key


def lookalikes(character: Character) -> list[Character]:
    """The other foes of its kind, less those that have been given a different portrait."""
    if character.role != "npc":
        return []
    kind = character.group or character.name
    foes = Character.objects.filter(campaign=character.campaign_id, role="npc", portrait=character.portrait)
    return list(foes.filter(Q(group=kind) | Q(group="", name=kind)).exclude(pk=character.pk).defer("sheet", "imported"))
