"""Cards and panels as HTML, for a player's phone and the GM's screen."""

from dataclasses import replace

from django.utils.safestring import SafeString

from characters.access import Viewer
from characters.seating import notices_at

from ..display.cards import Card
from ..display.header import header_of
from ..display.questions import question_for
from ..display.roster import Copies, online_in, roster_row, runs_of
from ..log.sight import Sight
from . import tv
from .panels import Panel
from .remembering import fragment


def card_html(card: Card, viewer: Viewer) -> SafeString:
    if viewer.kind == "tv":
        return tv.card_html(card, viewer.base)
    only = card.rows[0] if len(card.rows) == 1 else None
    if not (card.own or card.offers):
        return SafeString(fragment("combat/_card.html", card=card, only=only, base=viewer.base) + "</article>")
    # All but its buttons is drawn once for everyone who is told the same.
    html: str = fragment("combat/_card.html", card=replace(card, own=False, offers=()), only=only, base=viewer.base)
    html = html.replace('class="card ', 'class="card own ', 1) if card.own else html
    return SafeString(html + fragment("combat/_card_buttons.html", offers=card.offers) + "</article>")


def panels_for(sight: Sight) -> dict[str, Panel]:
    """What stands around the log."""
    viewer = sight.viewer
    if viewer.kind == "tv":
        return tv.panels_for(sight)
    if viewer.is_gm:
        return _gm_panels(sight)
    return sight.scene.about(viewer.character, _own_panels, lambda: _own_panels(sight)) | {
        "roster": sight.scene.once(_roster, lambda: _roster(sight, frozenset()))
    }


def _own_panels(sight: Sight) -> dict[str, Panel]:
    header, base = header_of(sight), sight.viewer.base
    prompts = header.me.prompts if header.me else ()
    question = question_for(sight, prompts)
    asked = fragment("combat/_question.html", question=question, others=prompts[bool(question) :], base=base)
    top = fragment("combat/_header.html", header=header, base=base)
    return {"header": Panel("header", top), "prompts": Panel("prompts", asked)}


def _gm_panels(sight: Sight) -> dict[str, Panel]:
    campaign_id, base = sight.viewer.campaign_id, sight.viewer.base
    online = online_in(campaign_id)
    connected = sum(each.key in online for each in sight.scene.players)
    header = fragment("combat/_gm_header.html", header=header_of(sight), connected=connected, base=base)
    claims = fragment("combat/_claims.html", claims=notices_at(campaign_id), base=base)
    return {"header": Panel("header", header), "roster": _roster(sight, online), "claims": Panel("claims", claims)}


def _roster(sight: Sight, online: frozenset[str]) -> Panel:
    """A row is drawn again only when its character has changed."""
    scene, is_gm, base = sight.scene, sight.viewer.is_gm, sight.viewer.base

    def row(key: str, copy: bool) -> Panel:
        here = key in online if is_gm and scene.members[key].seat else None

        def draw() -> Panel:
            shown = sight.shared_about(key, roster_row)
            html = fragment("combat/_roster_row.html", row=shown, copy=copy, online=here, opens=is_gm, base=base)
            return Panel(key, html)

        return scene.about(key, (_roster, base, here), draw)

    def copies(head: Copies, keys: list[str]) -> Panel:
        opening = fragment("combat/_copies.html", head=head, base=base)
        return Panel(f"copies {head.key}", opening, tuple(row(key, True) for key in keys), "</ul></li>")

    rows = (copies(head, keys) if head else row(keys[0], False) for head, keys in sight.shared(runs_of))
    return Panel("roster", SafeString('<ol id="roster">'), tuple(rows), "</ol>")
