"""The GM chooses which of the machine's addresses links and QR codes give."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from characters import links
from characters.access import Viewer

from .access import admits
from .replies import refusal


@admits("gm")
@require_POST
def choose(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """An empty address takes the choice back."""
    if not links.may_choose_address(request):
        return refusal(request, viewer, "Invite", "The address is chosen on the server's own network.")
    address = request.POST.get("address")
    if address is None or (address and address not in links.addresses()):
        return refusal(request, viewer, "Invite", "That is not one of this machine's addresses.")
    links.choose_address(address)
    return redirect(f"{viewer.base}invite/")
