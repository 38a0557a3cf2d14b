"""A form is shown in the open page's dialog; or with no JavaScript, as a page of its own."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from characters.access import Viewer

from ..forms.base import new_token
from .access import is_htmx


def dialog(request: HttpRequest, viewer: Viewer, template: str, **context: Any) -> HttpResponse:
    frame = "combat/_reply.html" if is_htmx(request) else "combat/dialog_page.html"
    usual = {"frame": frame, "viewer": viewer, "token": new_token(), "action": request.get_full_path()}
    return render(request, template, usual | context)


def done(request: HttpRequest, viewer: Viewer, **context: Any) -> HttpResponse:
    """Closes the dialog and hands out a new token. The card itself comes by the stream."""
    if not is_htmx(request):
        return redirect(viewer.base)
    return render(request, "combat/_reply.html", {"viewer": viewer, "token": new_token(), "closed": True, **context})


def refusal(request: HttpRequest, viewer: Viewer, title: str, reason: object) -> HttpResponse:
    return dialog(request, viewer, "combat/refusal.html", title=title, reason=reason)
