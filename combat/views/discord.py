"""A campaign's Discord channel: connecting it, testing it, and posting a recap. No page gives the address back."""

from django.contrib import messages
from django.core.exceptions import BadRequest, PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST, require_safe

from characters.access import Viewer
from characters.models import Campaign

from ..discord import asking
from ..discord.address import BadAddress, read_address
from ..discord.status import status_of
from .access import admits
from .replies import refusal

NO_WEBHOOK = "This campaign has no working webhook. Its owner can paste one on the campaign's page."


@require_safe
@admits("gm")
def status(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """The part of the panel that keeps itself up to date."""
    return render(request, "discord/_status.html", {"status": status_of(viewer.campaign_id)})


@sensitive_post_parameters()
@admits("gm")
@require_POST
def connect(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign = _owned(request, viewer)
    try:
        asking.connect(campaign, read_address(request.POST.get("webhook", "")))
    except BadAddress as error:
        return _back(request, campaign, f"Discord was not connected. {error}")
    return _back(request, campaign)


@admits("gm")
@require_POST
def disconnect(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign = _owned(request, viewer)
    asking.disconnect(campaign)
    return _back(request, campaign)


@admits("gm")
@require_POST
def send_test(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign = get_object_or_404(Campaign, pk=viewer.campaign_id)
    return _back(request, campaign, "" if asking.send_test(campaign) else NO_WEBHOOK)


@admits("gm")
@require_POST
def post_recap(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """The form names the last card that its page covered, so a second tap asks for the same recap."""
    campaign = get_object_or_404(Campaign, pk=viewer.campaign_id)
    session, thread = _number(request, "session"), _number(request, "until")
    if not 0 < thread <= asking.last_card(campaign.pk, session):
        return refusal(request, viewer, "Recap", "That session has no such card. Open its recap again.")
    if not asking.post_recap(campaign, session, thread):
        return refusal(request, viewer, "Recap", NO_WEBHOOK)
    return redirect(f"{viewer.base}recap/?session={session}#discord")


def _number(request: HttpRequest, name: str) -> int:
    text = request.POST.get(name, "")
    if not (text.isascii() and text.isdecimal() and len(text) < 10):
        raise BadRequest(f"The form's {name} is not a number.")
    return int(text)


def _owned(request: HttpRequest, viewer: Viewer) -> Campaign:
    """Only its owner chooses where a campaign's cards go."""
    campaign = get_object_or_404(Campaign, pk=viewer.campaign_id)
    if campaign.owner_id != request.user.pk:
        raise PermissionDenied
    return campaign


def _back(request: HttpRequest, campaign: Campaign, problem: str = "") -> HttpResponse:
    """To the panel, or to the top of its page, where the admin shows a problem."""
    page = reverse("admin:characters_campaign_change", args=[campaign.pk])
    if problem:
        messages.error(request, problem)
    return redirect(page if problem else f"{page}#discord")
