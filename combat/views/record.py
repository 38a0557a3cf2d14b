"""The record of play: the whole log, a session's recap, and exports."""

from collections.abc import Iterable

from django.http import HttpRequest, HttpResponse
from django.middleware.gzip import re_accepts_gzip
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from characters.access import Viewer, screen_of

from ..archive.export import pack, pack_gzipped
from ..display import exports
from ..display.cards import page_of_cards, session_cards
from ..display.recap.scores import recap_of
from ..live.cards import card_html
from ..log.sight import Sight
from .access import SEATED, admits, sight_of

MAX_SEARCH = 100


@require_safe
@admits(*SEATED)
def log(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    sight = sight_of(viewer)
    character, words = request.GET.get("character", ""), request.GET.get("q", "")[:MAX_SEARCH]
    cards, further = page_of_cards(sight, request.GET.get("before", ""), character, words, buttons=False)
    scene = sight.scene
    # Foes that have left stay in the list, as long as they were not hidden when they went.
    met = [key for key in scene.members if scene.is_present(key) or scene.standing(key).present is False]
    context = {
        "viewer": viewer,
        "campaign": scene.campaign,
        "cards": [(card.session, card.at, card_html(card, viewer)) for card in reversed(cards)],
        "further": further,
        "characters": [(key, sight.name(key)) for key in met if viewer.is_gm or not scene.is_hidden(key)],
        "character": character,
        "words": words,
    }
    return render(request, "combat/log.html", context)


def _public_sight(viewer: Viewer) -> Sight:
    scene = sight_of(viewer).scene
    return Sight(screen_of(scene.campaign), scene)


def _session(request: HttpRequest, sight: Sight) -> int:
    sessions = {str(number): number for number in range(1, sight.scene.session + 1)}
    return sessions.get(request.GET.get("session", ""), sight.scene.session)


@require_safe
@admits(*SEATED)
def recap(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """The GM can ask for the shared screen's, which is safe to show the players."""
    public = "public" in request.GET
    sight = _public_sight(viewer) if public else sight_of(viewer)
    session = _session(request, sight)
    found = recap_of(sight, session_cards(sight, session))
    rounds = [each for fight in found.fights for each in fight.rounds]
    context = {
        "viewer": viewer,
        "campaign": sight.scene.campaign,
        "session": session,
        "sessions": range(1, sight.scene.session + 1),
        "public": public,
        "recap": found,
        # Each chart has one scale, so that sides and fights can be compared.
        "longest": max((max(each.dealt, each.taken) for each in found.scores), default=0),
        "tallest": max((max(each.to_foes, each.to_party) for each in rounds), default=0),
    }
    return render(request, "combat/recap.html", context)


@require_safe
@admits(*SEATED)
def markdown(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """Whoever asks, it holds only what the shared screen would show."""
    public = _public_sight(viewer)
    session = _session(request, public)
    cards = list(session_cards(public, session))
    text = exports.markdown(public.scene.campaign.name, session, cards, recap_of(public, cards))
    return _download(public, f"-session-{session}.md", "text/markdown; charset=utf-8", [text.encode()])


@require_safe
@admits(*SEATED)
def spreadsheet(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    sight = sight_of(viewer)
    cards = session_cards(sight, _session(request, sight) if "session" in request.GET else None)
    # The mark at the start is how Excel knows that it is UTF-8.
    return _download(sight, ".csv", "text/csv; charset=utf-8", [exports.spreadsheet(cards).encode("utf-8-sig")])


@require_safe
@admits("gm")
def archive(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    if not re_accepts_gzip.search(request.headers.get("Accept-Encoding", "")):
        return _download(sight_of(viewer), ".json", "application/json", pack(viewer.campaign_id))
    # The browser saves plain JSON. Left to the middleware, all of that would first be held in memory here.
    response = _download(sight_of(viewer), ".json", "application/json", pack_gzipped(viewer.campaign_id))
    response["Content-Encoding"] = "gzip"
    return response


@require_safe
@admits("gm")
def gzipped_archive(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    response = _download(sight_of(viewer), ".json.gz", "application/gzip", pack_gzipped(viewer.campaign_id))
    # Or the middleware would compress it again.
    response["Content-Encoding"] = "identity"
    return response


def _download(sight: Sight, ending: str, content_type: str, content: Iterable[bytes]) -> HttpResponse:
    name = (slugify(sight.scene.campaign.name, allow_unicode=True) or "campaign") + ending
    return HttpResponse(content, content_type, headers={"Content-Disposition": content_disposition_header(True, name)})
