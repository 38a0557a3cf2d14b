"""The GM's invitations, and who sits where."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_http_methods

from characters.access import Viewer
from characters.links import qr_code, shareable
from characters.models import Campaign, Seat, new_code

from .access import admits
from .replies import dialog


@require_http_methods(["GET", "POST"])
@admits("gm")
def invite(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign = Campaign.objects.get(pk=viewer.campaign_id)
    seats = Seat.objects.select_related("character").filter(character__campaign=campaign).order_by("character")
    verb, _, key = request.POST.get("do", "").partition(" ")
    seat, moved = next((each for each in seats if each.character.key == key), None), None
    if verb in ("join_code", "tv_code"):
        setattr(campaign, verb, new_code())
        campaign.save(update_fields=[verb])
    elif seat and verb == "move":
        seat.move()
        moved = seat
    elif seat and verb == "remove":
        seat.delete()
    link = shareable(request, moved.path if moved else campaign.join_path)
    context = {"link": link, "qr": qr_code(link), "tv_link": shareable(request, campaign.tv_path)}
    return dialog(request, viewer, "combat/invite.html", seats=seats.all(), moved=moved, **context)
