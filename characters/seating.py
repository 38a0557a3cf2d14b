"""How a phone comes by a seat: it takes a free one, or claims a taken one and waits for the GM."""

import secrets
from datetime import timedelta
from typing import Any, NamedTuple

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from .compiled_sql import compiled_once
from .models import Character, Claim, Seat
from .signals import edited

MAX_CLAIMS = 12
"""At one table, at one time."""
CLAIM_LASTS = timedelta(minutes=10)
NUMBERS = range(10, 100)


class TooManyClaims(Exception):
    pass


class Notice(NamedTuple):
    """A claim, as the GM is told of it."""

    key: str
    name: str
    number: int


def sit(character: Character, phone: str) -> Seat | None:
    """Saves the character too, if it is new. None, and nothing is saved, if it or the phone already has a seat."""
    try:
        with transaction.atomic():
            if character.pk is None:
                character.save()
            # A seat whose character has been made a foe must not keep its phone from taking another.
            Seat.objects.filter(phone=phone).exclude(character__role="pc").update(phone=None)
            seat = Seat.objects.create(character=character, phone=phone)
            Claim.objects.filter(phone=phone).delete()
    except IntegrityError:
        return None
    return seat


def claim(seat: Seat, phone: str) -> None:
    """A phone has one claim at a time, and making the same one again changes nothing. Raises TooManyClaims."""
    campaign_id = seat.character.campaign_id
    with transaction.atomic():
        # This comes first because it also locks the table, so that two taps are counted one after the other.
        edited(campaign_id)
        _lapsed(campaign_id).delete()
        waiting = claims_at(campaign_id)
        if waiting.filter(seat=seat, phone=phone).exists() or not Seat.objects.filter(pk=seat.pk).exists():
            return
        Claim.objects.filter(phone=phone).delete()
        in_use = list(waiting.values_list("number", flat=True))
        if len(in_use) >= MAX_CLAIMS:
            raise TooManyClaims
        number = secrets.choice([each for each in NUMBERS if each not in in_use])
        Claim.objects.create(seat=seat, phone=phone, number=number)


def claims_at(campaign_id: int) -> QuerySet[Claim]:
    """Those that have not lapsed."""
    return _claims(campaign_id).filter(made_at__gt=timezone.now() - CLAIM_LASTS)


def drop_lapsed_claims(campaign_id: int) -> bool:
    """Returns whether there were any."""
    return _lapsed(campaign_id).exists() and bool(_lapsed(campaign_id).delete()[0])


def notices_at(campaign_id: int) -> tuple[Notice, ...]:
    return tuple(Notice(*row) for row in _notices(campaign_id))


@compiled_once(1)
def _notices(campaign_id: int) -> QuerySet[Claim, Any]:
    return _claims(campaign_id).values_list("key", "seat__character__name", "number")


def _lapsed(campaign_id: int) -> QuerySet[Claim]:
    return _claims(campaign_id).filter(made_at__lte=timezone.now() - CLAIM_LASTS)


def _claims(campaign_id: int) -> QuerySet[Claim]:
    return Claim.objects.filter(seat__character__campaign=campaign_id)
