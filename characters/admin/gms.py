"""The panel of GMs on a campaign's page, and what its buttons do."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.safestring import mark_safe

from combat.rules.errors import Refused

from ..gms import changes
from ..gms.forms import NameForm
from ..links import shareable
from ..models import Campaign, new_code
from .once import TOKEN, once
from .owned import owned

Action: TypeAlias = Callable[..., HttpResponse | None]
"""Takes the request, the campaign, the account's id and any in the address. None leads back to the panel."""


def panel(request: HttpRequest, campaign: Campaign) -> dict[str, Any]:
    """Only the owner is shown the invitations: whoever has one can let somebody in."""
    is_owner, gms = campaign.owner_id == request.user.pk, list(campaign.gms.select_related("user"))
    invitations = changes.open_invitations().filter(campaign=campaign) if is_owner else ()
    name = next((each.name for each in gms if each.user_id == request.user.pk), "")
    return {
        "is_owner": is_owner,
        "gms": gms if len(gms) > 1 else [],
        "invitations": [(each, shareable(request, each.path)) for each in invitations],
        "form": NameForm(initial={"name": name}, auto_id="gm-%s"),
        "token": new_code(),
    }


def urls() -> list[URLPattern]:
    def route(address: str, name: str, action: Action, for_owner: bool = True) -> URLPattern:
        view = admin.site.admin_view(partial(_view, action=action, for_owner=for_owner))
        return path(f"<int:campaign_id>/gms/{address}/", view, name=f"characters_gm_{name}")

    return [
        route("invite", "invite", _invite),
        route("withdraw/<int:invitation_id>", "withdraw", _withdraw),
        route("remove/<int:gm_id>", "remove", _remove),
        route("hand-over/<int:gm_id>", "hand_over", _hand_over),
        route("rename", "rename", _rename, for_owner=False),
        route("leave", "leave", _leave, for_owner=False),
    ]


def _view(request: HttpRequest, campaign_id: int, action: Action, for_owner: bool, **ids: int) -> HttpResponse:
    def run() -> HttpResponse:
        campaign = get_object_or_404(owned(Campaign, request), pk=campaign_id)
        if for_owner and campaign.owner_id != request.user.pk:
            raise PermissionDenied
        try:
            if response := action(request, campaign, request.user.pk, **ids):
                return response
        except Refused as reason:
            messages.error(request, str(reason))
        return redirect("admin:characters_campaign_change", campaign.pk)

    return once(request, run)


def _typed_name(request: HttpRequest) -> str:
    form = NameForm(request.POST)
    if not form.is_valid():
        raise Refused(f"{form['name'].label}: {form.errors['name'][0]}")
    return str(form.cleaned_data["name"])


def _ask(request: HttpRequest, campaign: Campaign, title: str, about: str, button: str) -> HttpResponse:
    context = {"title": title, "about": about, "button": button, "campaign": campaign, TOKEN: new_code()}
    return TemplateResponse(
        request, "admin/characters/campaign/confirm_gm.html", admin.site.each_context(request) | context
    )


def _invite(request: HttpRequest, campaign: Campaign, user_id: int) -> None:
    if request.method == "POST":
        changes.invite(campaign, user_id, _typed_name(request))
        messages.success(request, mark_safe('Send your co-GM, and nobody else, <a href="#gms">the new link</a>.'))


def _withdraw(request: HttpRequest, campaign: Campaign, user_id: int, invitation_id: int) -> None:
    if request.method == "POST":
        changes.withdraw(campaign, user_id, invitation_id)
        messages.success(request, "That link no longer works.")


def _rename(request: HttpRequest, campaign: Campaign, user_id: int) -> None:
    if request.method == "POST":
        changes.rename(campaign, user_id, name := _typed_name(request))
        messages.success(request, f"From now on, your cards say {name}.")


def _remove(request: HttpRequest, campaign: Campaign, user_id: int, gm_id: int) -> HttpResponse | None:
    if request.method != "POST":
        about = "They lose the table and its characters at once. What they rolled and prepared stays."
        return _ask(request, campaign, f"Remove {changes.co_gm(campaign, gm_id)} from {campaign}?", about, "Remove")
    messages.success(
        request,
        f"{changes.remove(campaign, user_id, gm_id)} no longer runs this campaign. They may have kept the links for "
        "joining, for the shared screen and for seats, which you can change in the lists of campaigns and of seats.",
    )
    return None


def _hand_over(request: HttpRequest, campaign: Campaign, user_id: int, gm_id: int) -> HttpResponse | None:
    if request.method != "POST":
        about = (
            "You stay as a co-GM, and keep your library. Only they can then delete the campaign, invite or remove GMs, "
            "or hand it back. Open invitations are withdrawn."
        )
        return _ask(request, campaign, f"Hand {campaign} over to {changes.co_gm(campaign, gm_id)}?", about, "Hand over")
    messages.success(request, f"{changes.hand_over(campaign, user_id, gm_id)} now owns this campaign.")
    return None


def _leave(request: HttpRequest, campaign: Campaign, user_id: int) -> HttpResponse:
    if request.method != "POST":
        about = "What you rolled and prepared stays. To come back, you would need a new invitation."
        return _ask(request, campaign, f"Leave {campaign}?", about, "Leave")
    changes.leave(campaign, user_id)
    messages.success(request, f"You have left {campaign}.")
    return redirect("admin:index")
