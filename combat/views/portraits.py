"""Portraits at the table: the page that sets one, and the pictures themselves."""

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_safe
from django_htmx.http import HttpResponseClientRedirect

from characters.access import Viewer
from characters.models import Character
from characters.portraits.serving import picture_response

from ..display.avatars import avatar_of, portraits_seen
from ..forms.portrait import PortraitForm
from .access import ANYONE, SEATED, admits, is_htmx, sight_of


@require_http_methods(["GET", "HEAD", "POST"])
@admits(*SEATED)
def choose(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """The gateway asks with HEAD whether to let a large file in."""
    key, sight = request.GET.get("character", viewer.character), sight_of(viewer)
    if not viewer.plays(key):
        raise PermissionDenied
    if key not in sight.scene.members:
        raise Http404
    if is_htmx(request) and request.method == "GET":
        # A page of its own: a phone may unload the table while its camera is open.
        return HttpResponseClientRedirect(request.get_full_path())
    character = get_object_or_404(Character, campaign=viewer.campaign_id, key=key)
    form = PortraitForm(character, *((request.POST, request.FILES) if request.method == "POST" else ()))
    if form.save():
        return redirect(viewer.base)
    context = {"viewer": viewer, "form": form, "character": character, "face": avatar_of(sight, key)}
    return render(request, "combat/portrait.html", context)


@require_safe
@admits(*ANYONE)
def picture(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """One that is secret answers as one that does not exist."""
    if key not in portraits_seen(sight_of(viewer)).values():
        raise Http404
    return picture_response(viewer.campaign_id, key)
