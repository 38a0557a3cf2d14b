"""Tells a repeated post from a new one."""

import re
from hashlib import blake2s

from django.core.exceptions import BadRequest
from django.http import HttpRequest

from characters.access import Viewer

from ..forms.faces import ASKED, HELD

TOKEN = re.compile("[0-9a-f]{24}")
NOT_CHOSEN = (
    "csrfmiddlewaretoken",
    "stamp",
    "turn",
    "aimed",
    "drawn",
    "drawn_for",
    "guess_for",
    "ticks_for",
    "against",
)
"""Fields that can change when a form is drawn again, while what it would do stays the same."""


def required_token(request: HttpRequest, viewer: Viewer) -> str:
    if not TOKEN.fullmatch(request.POST.get("token", "")):
        raise BadRequest("The form has no token.")
    return optional_token(request, viewer)


def optional_token(request: HttpRequest, viewer: Viewer) -> str:
    """The same for two posts only if their sender, token, address and values are. Empty if the post has no token."""
    if not request.POST.get("token"):
        return ""
    # Real dice are posted with the form that asked for them, and are the same roll whatever their faces.
    chosen = (name for name in request.POST if name not in NOT_CHOSEN and not name.startswith((ASKED, HELD)))
    values = [(name, request.POST.getlist(name)) for name in sorted(chosen)]
    # The stream may rename the turn on a button between a tap whose reply was lost and the next.
    query = [pair for pair in request.GET.lists() if pair[0] != "turn"]
    sender = viewer.character or request.user.pk
    return blake2s(ascii((sender, request.path, query, values)).encode(), digest_size=16).hexdigest()
