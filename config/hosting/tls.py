"""Middleware for a server that some reach over TLS, and others over plain HTTP.

A request is secure if a proxy in TOHIT_PROXIES says so: uvicorn ignores anyone else's forwarded headers.
"""

from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address
from typing import TypeAlias
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.http.request import split_domain_port

from characters.links import through_tunnel
from combat.views.errors import problem

from .environment import host_of

View: TypeAlias = Callable[[HttpRequest], HttpResponse]

UNKNOWN_VISITOR = "0.0.0.0"


def secure_cookies(get_response: View) -> View:
    """Whoever sets a cookie over TLS, it is Secure. Over plain HTTP, a browser would refuse one that was."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.cookies and request.is_secure():
            for cookie in response.cookies.values():
                cookie["secure"] = True
        return response

    return middleware


def guard_tunnel(get_response: View) -> View:
    """The tunnel's name is served only over TLS, and its visitors are never taken for this machine."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if through_tunnel(request):
            request.META["REMOTE_ADDR"] = _visitor(request.META.get("REMOTE_ADDR", ""))
        elif settings.TUNNEL_URL and split_domain_port(request.get_host())[0] == host_of(settings.TUNNEL_URL):
            return _insist_on_tls(request)
        return get_response(request)

    return middleware


def _visitor(address: str) -> str:
    """If a tunnel does not say who is calling, wrong passwords must still not count against the GM at the keyboard."""
    with suppress(ValueError):
        if not ip_address(address).is_loopback:
            return address
    return UNKNOWN_VISITOR


def _insist_on_tls(request: HttpRequest) -> HttpResponse:
    came_by_another_port = request.get_host() != urlsplit(settings.TUNNEL_URL).netloc
    if came_by_another_port or request.headers.get("X-Forwarded-Proto") == "http":
        return HttpResponseRedirect(settings.TUNNEL_URL + request.get_full_path())
    # The browser may be using TLS already, and would be redirected for ever.
    advice = "The tunnel must send X-Forwarded-Proto, from an address in TOHIT_PROXIES (by default, this machine)."
    return problem(request, 400, "ToHit cannot tell that this connection is secure", advice)
