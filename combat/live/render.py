"""Cards and panels as HTML. They are frozen values, so each is rendered once however many viewers share it."""

from functools import lru_cache

from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from characters.seating import Notice, notices_at

from ..display.cards import Card
from ..display.roster import Header, RosterRow, header_of, online_in, roster_of
from ..log.sight import Sight


def one_line(template: str, **context: object) -> SafeString:
    # On one line, which is how an event stream must carry it. Users' line breaks are already <br>.
    return mark_safe(" ".join(render_to_string(template, context).split()))


@lru_cache(maxsize=128)
def card_html(card: Card) -> SafeString:
    return one_line("combat/_card.html", card=card, only=card.rows[0] if len(card.rows) == 1 else None)


@lru_cache(maxsize=4096)
def _row_html(row: RosterRow, sheets: str) -> SafeString:
    return one_line("combat/_roster_row.html", row=row, sheets=sheets)


@lru_cache(maxsize=1536)
def _header_html(header: Header, kind: str, base: str) -> SafeString:
    return one_line("combat/_header.html", header=header, kind=kind, base=base)


@lru_cache(maxsize=256)
def _claims_html(claims: tuple[Notice, ...], base: str) -> SafeString:
    return one_line("combat/_claims.html", claims=claims, base=base)


def panels_for(sight: Sight) -> dict[str, SafeString]:
    """What stands around the log."""
    roster, html = sight.shared(_roster)
    viewer = sight.viewer
    panels = {"header": _header_html(header_of(sight, roster), viewer.kind, viewer.base), "roster": html}
    if viewer.is_gm:
        panels["claims"] = _claims_html(notices_at(viewer.campaign_id), viewer.base)
    if viewer.kind == "tv":
        # Only a request knows the address, so this just tells the screen to ask for its QR code again.
        panels["link"] = format_html('<i id="join-link" hidden data-code="{}"></i>', sight.scene.campaign.join_code)
    return panels


def _roster(sight: Sight) -> tuple[tuple[RosterRow, ...], SafeString]:
    viewer = sight.viewer
    roster = roster_of(sight, online_in(viewer.campaign_id) if viewer.is_gm else frozenset())
    rows = "".join(_row_html(each, viewer.base if viewer.is_gm else "") for each in roster)
    return roster, mark_safe(f'<ol id="roster">{rows}</ol>')
