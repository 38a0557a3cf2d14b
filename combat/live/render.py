"""Cards and panels as HTML. They are frozen values, so each is rendered once however many viewers share it."""

from django.utils.safestring import SafeString, mark_safe

from characters.access import Viewer
from characters.seating import notices_at

from ..display.cards import Card
from ..display.questions import question_for
from ..display.roster import RosterRow, alike, head_of, header_of, online_in, roster_of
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
    viewer, header = sight.viewer, header_of(sight, roster)
    template = "combat/_gm_header.html" if viewer.is_gm else "combat/_header.html"
    panels = {"header": fragment(template, header=header, base=viewer.base), "roster": html}
    if viewer.is_gm:
        panels["claims"] = fragment("combat/_claims.html", claims=notices_at(viewer.campaign_id), base=viewer.base)
    if header.me:
        question = question_for(sight, header.me.prompts)
        others = header.me.prompts[bool(question) :]
        panels["prompts"] = fragment("combat/_question.html", question=question, others=others, base=viewer.base)
    return panels


def _roster(sight: Sight) -> tuple[tuple[RosterRow, ...], SafeString]:
    viewer = sight.viewer
    roster = roster_of(sight, online_in(viewer.campaign_id) if viewer.is_gm else frozenset())
    rows = "".join(_alike_html(rows, viewer) for rows in alike(roster))
    return roster, mark_safe(f'<ol id="roster">{rows}</ol>')


def _alike_html(rows: list[RosterRow], viewer: Viewer) -> SafeString:
    drawn = (
        fragment("combat/_roster_row.html", row=row, copy=len(rows) > 1, opens=viewer.is_gm, base=viewer.base)
        for row in rows
    )
    if len(rows) == 1:
        return next(drawn)
    return fragment("combat/_copies.html", head=head_of(rows), rows=mark_safe("".join(drawn)), base=viewer.base)
