"""Cards and panels as HTML. They are frozen values, so each is rendered once however many viewers share it."""

from django.utils.safestring import SafeString, mark_safe

from characters.access import Viewer
from characters.seating import notices_at

from ..display.cards import Card
from ..display.roster import RosterRow, header_of, online_in, roster_of
from ..log.sight import Sight
from . import tv
from .remembering import fragment


def card_html(card: Card, viewer: Viewer) -> SafeString:
    if viewer.kind == "tv":
        return tv.card_html(card, viewer.base)
    only = card.rows[0] if len(card.rows) == 1 else None
    return fragment("combat/_card.html", card=card, only=only, base=viewer.base)


def panels_for(sight: Sight) -> dict[str, SafeString]:
    """What stands around the log."""
    if sight.viewer.kind == "tv":
        return tv.panels_for(sight)
    roster, html = sight.shared(_roster)
    viewer = sight.viewer
    panels = {
        "header": fragment("combat/_header.html", header=header_of(sight, roster), kind=viewer.kind, base=viewer.base),
        "roster": html,
    }
    if viewer.is_gm:
        panels["claims"] = fragment("combat/_claims.html", claims=notices_at(viewer.campaign_id), base=viewer.base)
    return panels


def _roster(sight: Sight) -> tuple[tuple[RosterRow, ...], SafeString]:
    viewer = sight.viewer
    roster = roster_of(sight, online_in(viewer.campaign_id) if viewer.is_gm else frozenset())
    rows = "".join(
        fragment("combat/_roster_row.html", row=each, sheets=viewer.base if viewer.is_gm else "") for each in roster
    )
    return roster, mark_safe(f'<ol id="roster">{rows}</ol>')
