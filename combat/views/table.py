"""The table itself: its page, older cards, and the stream."""

from datetime import timedelta
from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from characters.access import Viewer
from characters.compiled_sql import update
from characters.models import Seat
from characters.seating import drop_lapsed_claims

from ..display.avatars import avatar_of
from ..display.cards import page_of_cards
from ..display.roster import online_in
from ..display.stat_block import gist_of, scores_of, stat_block
from ..forms.base import new_token
from ..forms.draft import AttackDraft
from ..forms.rolls import DiceForm
from ..live.cards import card_html
from ..live.render import panels_for
from ..live.updates import GOODBYE, TICKET, Ticket, cursor_for, updates
from ..log import reading
from ..log.sight import Sight
from ..log.wake import touch
from .access import ANYONE, SEATED, admits, sight_of
from .charts import odds_charts
from .choices import last_attack, usual_settings
from .replies import dialog
from .seats import join_context

AWAY_AFTER = timedelta(seconds=150)


@require_safe
@admits(*ANYONE)
def table(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    sight = sight_of(viewer)
    if viewer.kind == "tv":
        return table_page(request, sight, join_context(request, sight))
    form = AttackDraft(sight, request.GET or last_attack(request, viewer))
    return table_page(request, sight, attack_context(form, new_token()))


def attack_context(form: AttackDraft, token: str, problem: str = "") -> dict[str, Any]:
    context = {"attack": form, "attack_token": token, "problem": problem}
    if form.viewer.is_gm and form.is_ready:
        sight, actor = form.sight, form.lineup.attackers[0]
        paragraphs = stat_block(sight, actor)
        context |= {
            "attacker": actor,
            "avatar": avatar_of(sight, actor.key),
            "gist": gist_of(sight, actor, paragraphs),
            "scores": sight.shared_about(actor.key, scores_of),
            "paragraphs": paragraphs,
            "notes": actor.notes,
        }
    return context


def table_page(request: HttpRequest, sight: Sight, context: dict[str, Any]) -> HttpResponse:
    viewer, scene = sight.viewer, sight.scene
    context |= _cards(sight, "") | {
        "campaign": scene.campaign,
        "panels": panels_for(sight),
        "cursor": cursor_for(sight),
        "token": new_token(),
        "dice": DiceForm(sight, QueryDict(), auto_id="dice-%s", initial=usual_settings(request)),
    }
    return render(request, f"combat/table_{viewer.kind}.html", context)


def _cards(sight: Sight, before: str) -> dict[str, Any]:
    cards, further = page_of_cards(sight, before)
    return {"cards": [card_html(card, sight.viewer) for card in cards], "further": further, "viewer": sight.viewer}


@require_safe
@admits(*ANYONE)
def cards(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    before = request.GET.get("before", "")
    return render(request, "combat/_cards.html", _cards(sight_of(viewer), before))


@require_POST
@admits(*SEATED)
def odds(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = AttackDraft(sight_of(viewer), request.POST)
    return dialog(request, viewer, "combat/odds.html", odds=odds_charts(form) if form.is_ready else None)


@require_safe
@admits(*ANYONE)
def stream(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """Leaves a ticket for the gateway, which streams on by itself. Asked for `once`, it answers now, and ends."""
    after = request.headers.get("Last-Event-ID") or request.GET.get("after", "")
    cursor = reading.seq_of(viewer.campaign_id, after) if after else 0
    response = HttpResponse(content_type="text/event-stream", headers={"X-Accel-Buffering": "no"})
    scope = request.META.get("asgi.scope")
    if cursor is None:
        # The database has been restored to before this page was loaded.
        response.content = GOODBYE
    elif scope is None or "once" in request.GET:
        response.content = updates(viewer.campaign_id, [Ticket(viewer, cursor)])[0][0]
    else:
        scope[TICKET] = Ticket(viewer, cursor)
    return response


@require_POST
@admits(*SEATED)
def here(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """Phones say that they are open, since streams only read. The GM's call clears those that have gone quiet."""
    now = timezone.now()
    if viewer.is_gm:
        changed = Seat.objects.filter(character__campaign=viewer.campaign_id, online=True, seen_at__lt=now - AWAY_AFTER)
        news = changed.update(online=False) + drop_lapsed_claims(viewer.campaign_id)
    else:
        online = "leaving" not in request.POST
        news = (viewer.character in online_in(viewer.campaign_id)) != online
        update(Seat(secret=viewer.proof, online=online, seen_at=now), "online", "seen_at", by="secret")
    if news:
        touch(viewer.campaign_id)
    return HttpResponse(status=204)
