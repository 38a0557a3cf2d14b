"""Tells a repeated post from a new one, on forms that may be posted with no token."""

from hashlib import blake2s

from django.http import HttpRequest

from characters.access import Viewer


def optional_token(request: HttpRequest, viewer: Viewer) -> str:
    """The same for two posts only if their token, address and values are. Empty if the post has no token."""
    if not request.POST.get("token"):
        return ""
    values = sorted((name, each) for name, each in request.POST.lists() if name != "csrfmiddlewaretoken")
    return blake2s(ascii((viewer.character, request.get_full_path(), values)).encode(), digest_size=16).hexdigest()
