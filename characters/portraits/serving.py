"""A portrait as a reply. Check first that whoever asks may see it."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from ..access import YEAR
from ..models import Portrait
from .pictures import CONTENT_TYPE

KEPT = f"private, max-age={YEAR}, immutable"
"""A new picture gets a new key, so a browser never needs to ask twice. No proxy may keep it."""


def picture_response(campaign_id: int, key: str) -> HttpResponse:
    portrait = get_object_or_404(Portrait, campaign=campaign_id, key=key)
    return HttpResponse(bytes(portrait.picture), content_type=CONTENT_TYPE, headers={"Cache-Control": KEPT})
