"""Who is looking at a campaign: its GM, a seated player, or its shared screen."""

import re
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from .compiled_sql import compiled_once
from .limits import trying
from .models import Campaign, Seat, new_code

ViewerKind: TypeAlias = Literal["gm", "play", "tv"]
YEAR = 365 * 24 * 60 * 60


@dataclass(frozen=True, slots=True)
class Viewer:
    kind: ViewerKind
    campaign_id: int
    address: str
    """The part of the URL that names the campaign: its key, or for the shared screen its code."""
    character: str = ""
    """The key of a player's character."""
    proof: str = ""
    """What let them in. A stream ends when it no longer would."""

    @property
    def is_gm(self) -> bool:
        return self.kind == "gm"

    @property
    def base(self) -> str:
        return f"/{self.kind}/{self.address}/"

    def plays(self, character: str) -> bool:
        return self.is_gm or (self.kind == "play" and character == self.character)


def gm_of(campaign: Campaign) -> Viewer:
    return Viewer("gm", campaign.pk, campaign.key, proof=campaign.gm_proof)


def player_in(seat: Seat, campaign_key: str) -> Viewer:
    return Viewer("play", seat.character.campaign_id, campaign_key, seat.character.key, seat.secret)


def screen_of(campaign: Campaign) -> Viewer:
    return Viewer("tv", campaign.pk, campaign.tv_code, proof=campaign.tv_code)


def viewer_of(request: HttpRequest, kind: str, address: str) -> Viewer | None:
    """None if they must first sign in or take a seat. A wrong code for the shared screen raises Http404."""
    if kind == "play":
        secret = request.COOKIES.get(_cookie(address), "")
        found = _seated(secret, address) if secret.isalnum() else []
        return next((Viewer("play", campaign_id, address, key, secret) for campaign_id, key in found), None)
    if kind == "tv":
        with trying(request, address):
            return screen_of(get_object_or_404(Campaign, tv_code=address))
    if not request.user.is_staff:
        return None
    campaign = Campaign.objects.select_related("owner").filter(key=address, owner=request.user.pk).first()
    return gm_of(campaign) if campaign else None


@compiled_once("secret", "key")
def _seated(secret: str, campaign_key: str) -> QuerySet[Seat, Any]:
    return _opened_by(secret, campaign_key).values_list("character__campaign", "character__key")


def _opened_by(secret: str, campaign_key: str) -> QuerySet[Seat]:
    return usable_seats().filter(secret=secret, character__campaign__key=campaign_key)


def usable_seats() -> QuerySet[Seat]:
    """A seat opens nothing while the GM has made its character a foe."""
    return Seat.objects.filter(character__role="pc")


def seat_of(request: HttpRequest, campaign_key: str) -> Seat | None:
    secret = request.COOKIES.get(_cookie(campaign_key), "")
    return _opened_by(secret, campaign_key).select_related("character").first() if secret.isalnum() else None


def seats_of(request: HttpRequest) -> list[Seat]:
    """Every seat that this browser holds."""
    held = [value for name, value in request.COOKIES.items() if name.startswith(_cookie("")) and value.isalnum()]
    return list(usable_seats().select_related("character__campaign").filter(secret__in=held))


def remember(response: HttpResponse, seat: Seat) -> None:
    _set_cookie(response, _cookie(seat.character.campaign.key), seat.secret)


def phone_of(request: HttpRequest, campaign: Campaign) -> str:
    """The secret mark that a browser is given before it joins, so that it is known again if the reply is lost."""
    mark = request.COOKIES.get(_phone_cookie(campaign), "")
    return mark if re.fullmatch("[a-z0-9]{16}", mark) else new_code()


def mark_phone(response: HttpResponse, campaign: Campaign, phone: str) -> None:
    _set_cookie(response, _phone_cookie(campaign), phone)


def seat_given_to(phone: str, campaign: Campaign) -> Seat | None:
    return usable_seats().select_related("character").filter(phone=phone, character__campaign=campaign).first()


def _set_cookie(response: HttpResponse, name: str, secret: str) -> None:
    response.set_cookie(name, secret, YEAR, httponly=True, samesite="Lax")


def _phone_cookie(campaign: Campaign) -> str:
    return f"phone_{campaign.key}"


def _cookie(campaign_key: str) -> str:
    return f"seat_{campaign_key}"
