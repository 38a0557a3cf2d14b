"""Who is looking at a campaign: one of its GMs, a seated player, or its shared screen."""

import re
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from django.contrib.auth.models import User
from django.db.models import FilteredRelation, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from .compiled_sql import compiled_once
from .gms.models import GM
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


def run_by(user_id: int | None) -> QuerySet[Campaign]:
    """The campaigns that this account owns, or is a co-GM of."""
    if user_id is None:
        return Campaign.objects.none()
    return Campaign.objects.filter(Q(owner=user_id) | Q(pk__in=GM.objects.filter(user=user_id).values("campaign")))


def runs(user_id: int | None, campaign: Campaign) -> bool:
    return run_by(user_id).filter(pk=campaign.pk).exists()


def proof_of(user: User) -> str:
    """Changes when a GM's password does or their account is made inactive, which ends their open streams."""
    return f"{user.pk} {user.is_active} {user.is_staff} {user.get_session_auth_hash()}"


def with_its_gms(campaign_id: int) -> tuple[Campaign, dict[str, str]]:
    """In one query: the campaign, and by each GM's proof, the name for their cards. A lone GM needs no name."""
    once_for_each = Campaign.objects.filter(pk=campaign_id).annotate(gm=FilteredRelation("gms"))
    if not (found := list(once_for_each.select_related("owner", "gm__user"))):  # type: ignore[misc]
        raise Campaign.DoesNotExist
    alone = {gm_of(found[0]).proof: ""}
    names = alone | {proof_of(gm.user): gm.name for row in found if (gm := getattr(row, "gm", None))}
    return found[0], names if len(names) > 1 else alone


def gm_of(campaign: Campaign, user: User | None = None) -> Viewer:
    """Its owner, unless another of its GMs is given."""
    user = user or campaign.owner
    return Viewer("gm", campaign.pk, campaign.key, proof=proof_of(user) if user else "")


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
    user = request.user
    if not isinstance(user, User) or not user.is_staff:
        return None
    for campaign_id, owner, co_gm in _run_by_whom(address):
        if user.pk in (owner, co_gm):
            return Viewer("gm", campaign_id, address, proof=proof_of(user))
    return None


@compiled_once("key")
def _run_by_whom(campaign_key: str) -> QuerySet[Campaign, Any]:
    return Campaign.objects.filter(key=campaign_key).values_list("pk", "owner", "gms__user")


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
