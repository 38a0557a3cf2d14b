"""Inviting, joining, leaving and handing over. Each locks the campaign, and only then asks who may do it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from combat.rules.errors import Refused

from ..access import runs
from ..models import Campaign
from .models import GM, Invitation

MOST_GMS = 10
GONE = "That GM has already left this campaign."


class Spent(Exception):
    """The invitation has been taken or withdrawn, or has expired."""


def open_invitations() -> QuerySet[Invitation]:
    """One speaks for the owner, so it opens nothing while their account is inactive."""
    return Invitation.objects.filter(taken_by=None, expires_at__gt=timezone.now(), campaign__owner__is_active=True)


@contextmanager
def _as_gm(campaign: Campaign, user_id: int) -> Iterator[None]:
    with transaction.atomic():
        campaign.lock()
        if not runs(user_id, campaign):
            raise PermissionDenied
        campaign.refresh_from_db(fields=["owner"])
        yield


@contextmanager
def _as_owner(campaign: Campaign, user_id: int) -> Iterator[None]:
    with _as_gm(campaign, user_id):
        if campaign.owner_id != user_id:
            raise PermissionDenied
        yield


def _save_gm(campaign: Campaign, user_id: int, name: str) -> GM:
    if name.casefold() in (each.name.casefold() for each in campaign.gms.exclude(user=user_id)):
        raise Refused(f"Another GM of this campaign goes by {name}. Choose a different name.")
    return GM.objects.update_or_create(campaign=campaign, user_id=user_id, defaults={"name": name})[0]


def rename(campaign: Campaign, user_id: int, name: str) -> None:
    """Earlier cards keep the name that they were made under."""
    with _as_gm(campaign, user_id):
        _save_gm(campaign, user_id, name)


def invite(campaign: Campaign, owner_id: int, owners_name: str) -> Invitation:
    with _as_owner(campaign, owner_id):
        _save_gm(campaign, owner_id, owners_name)
        campaign.invitations.filter(expires_at__lte=timezone.now()).delete()
        if campaign.gms.count() + campaign.invitations.filter(taken_by=None).count() >= MOST_GMS:
            raise Refused(f"A campaign can have {MOST_GMS} GMs, counting open invitations. Withdraw or remove one.")
        return campaign.invitations.create()


def withdraw(campaign: Campaign, owner_id: int, invitation_id: int) -> None:
    with _as_owner(campaign, owner_id):
        invitation = campaign.invitations.filter(pk=invitation_id).first()
        if invitation and invitation.taken_by:
            raise Refused(f"{invitation.taken_by} has already taken that invitation. You can remove them instead.")
        if invitation:
            invitation.delete()


def accept(invitation: Invitation, user: User, name: str) -> None:
    """An account that is new is saved only if it gets the place. One that has a place leaves the link unspent."""
    campaign = invitation.campaign
    with transaction.atomic():
        campaign.lock()
        if runs(user.pk, campaign):
            return
        if not open_invitations().filter(pk=invitation.pk).exists():
            raise Spent
        if not user.pk:
            user.is_staff, user.is_superuser = True, False
            user.save()
        invitation.taken_by = _save_gm(campaign, user.pk, name)
        invitation.save(update_fields=["taken_by"])


def remove(campaign: Campaign, owner_id: int, gm_id: int) -> GM:
    with _as_owner(campaign, owner_id):
        gm = co_gm(campaign, gm_id)
        gm.delete()
        return gm


def leave(campaign: Campaign, user_id: int) -> None:
    with _as_gm(campaign, user_id):
        if campaign.owner_id == user_id:
            raise Refused("You own this campaign. Hand it over before you leave it.")
        campaign.gms.filter(user=user_id).delete()


def hand_over(campaign: Campaign, owner_id: int, gm_id: int) -> GM:
    """The former owner stays as a co-GM. Their invitations lapse, or they could still let people in."""
    with _as_owner(campaign, owner_id):
        heir = co_gm(campaign, gm_id)
        if not heir.user.is_active:
            raise Refused(f"{heir}'s account is inactive, so nobody could manage the campaign.")
        campaign.invitations.filter(taken_by=None).delete()
        campaign.owner = heir.user
        campaign.save(update_fields=["owner"])
        return heir


def co_gm(campaign: Campaign, gm_id: int) -> GM:
    if gm := campaign.gms.exclude(user=campaign.owner_id).filter(pk=gm_id).first():
        return gm
    raise Refused(GONE)
