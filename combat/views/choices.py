"""Choices that outlast a page: they are kept in cookies for one table, and choices.js sets the same ones."""

from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse, QueryDict

from characters.access import Viewer

from ..forms.base import SECRECY

EVENING = 12 * 60 * 60
YEAR = 365 * 24 * 60 * 60
LONGEST_COOKIE = 3_000


def usual_settings(request: HttpRequest) -> dict[str, object]:
    """What every form starts with: Real dice is one setting for all of a viewer's rolls."""
    secrecy = request.COOKIES.get("dice_secrecy", "")
    return {"real": request.COOKIES.get("real") == "on", "dice_secrecy": secrecy if secrecy in SECRECY else "public"}


def last_attack(request: HttpRequest, viewer: Viewer) -> QueryDict:
    """The attack form as this viewer left it."""
    choices = QueryDict(request.COOKIES.get(_attack_cookie(viewer), ""), mutable=True)
    if usual_settings(request)["real"]:
        choices["real"] = "on"
    return choices


def remember_attack(response: HttpResponse, viewer: Viewer, kept: QueryDict) -> None:
    encoded = urlencode([(name, each) for name, values in kept.lists() if name != "real" for each in values])
    if len(encoded) <= LONGEST_COOKIE:
        _set(response, viewer, _attack_cookie(viewer), encoded, EVENING)


def remember_settings(response: HttpResponse, viewer: Viewer, posted: QueryDict) -> None:
    """With no JavaScript, these are learned only when a form is posted."""
    _set(response, viewer, "real", "on" if posted.get("real") else "", YEAR)
    if "dice" in posted and posted.get("secrecy") in SECRECY:
        _set(response, viewer, "dice_secrecy", str(posted["secrecy"]), EVENING)


def _attack_cookie(viewer: Viewer) -> str:
    return f"attack_{viewer.character}"


def _set(response: HttpResponse, viewer: Viewer, name: str, value: str, seconds: int) -> None:
    response.set_cookie(name, value, seconds, path=viewer.base, samesite="Lax")
