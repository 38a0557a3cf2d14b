"""Lets a request in as a GM, a player or a shared screen, or turns it away."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeAlias

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django_htmx.http import HttpResponseClientRedirect

from characters.access import Viewer, ViewerKind, viewer_of
from characters.limits import POSTS

from ..log.scene import scene_of
from ..log.sight import Sight

View: TypeAlias = Callable[..., HttpResponse]
ANYONE: tuple[ViewerKind, ...] = ("gm", "play", "tv")
SEATED: tuple[ViewerKind, ...] = ("gm", "play")


def admits(*kinds: ViewerKind) -> Callable[[View], View]:
    """The view gets the viewer in place of the first two parts of its address."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, kind: str, address: str, **more: Any) -> HttpResponse:
            viewer = viewer_of(request, kind, address)
            if viewer is None:
                return _turned_away(request, kind, address)
            if viewer.kind not in kinds:
                raise PermissionDenied
            if request.method == "POST":
                POSTS.spend(viewer)
            response = view(request, viewer, **more)
            # A page that comes back from a cache would hold a spent token and an old cursor.
            response.setdefault("Cache-Control", "no-store")
            return response

        return guarded

    return decorate


def _turned_away(request: HttpRequest, kind: str, address: str) -> HttpResponse:
    if kind == "gm" and request.user.is_staff:
        raise Http404
    elsewhere = redirect_to_login(f"/gm/{address}/") if kind == "gm" else redirect("/?unseated")
    return HttpResponseClientRedirect(elsewhere.url) if is_htmx(request) else elsewhere


def is_htmx(request: HttpRequest) -> bool:
    return bool(getattr(request, "htmx", False))


def sight_of(viewer: Viewer) -> Sight:
    return Sight(viewer, scene_of(viewer.campaign_id))
