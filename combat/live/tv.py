"""The shared screen's cards and panels as HTML."""

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from ..display.cards import Card
from ..display.roster import header_of, roster_of
from ..log.sight import Sight
from .remembering import fragment


def card_html(card: Card, base: str) -> SafeString:
    return fragment("combat/_card.html", card=card, only=card.rows[0] if len(card.rows) == 1 else None, base=base)


def panels_for(sight: Sight) -> dict[str, SafeString]:
    roster = roster_of(sight, frozenset())
    rows = "".join(fragment("combat/_roster_row.html", row=each, sheets="") for each in roster)
    return {
        "header": fragment("combat/_header.html", header=header_of(sight, roster), kind="tv", base=sight.viewer.base),
        "roster": mark_safe(f'<ol id="roster">{rows}</ol>'),
        # Only a request knows the address, so this just tells the screen to ask for its QR code again.
        "link": format_html('<i id="join-link" hidden data-code="{}"></i>', sight.scene.campaign.join_code),
    }
