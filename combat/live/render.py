"""What stands around the log, as HTML, on a player's phone and the GM's screen."""

from django.utils.safestring import SafeString

from characters.seating import notices_at

from ..display.header import header_of
from ..display.questions import question_for
from ..display.roster import Copies, online_in, roster_row, runs_of
from ..display.stamps import log_stamp
from ..log.sight import Sight
from . import tv
from .drawing import draw
from .panels import Panel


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
    asked = draw("question.html", question=question, others=prompts[bool(question) :], base=base)
    top = draw("header.html", header=header, base=base)
    return {"header": Panel("header", top), "prompts": Panel("prompts", asked)}


def _gm_panels(sight: Sight) -> dict[str, Panel]:
    campaign_id, base = sight.viewer.campaign_id, sight.viewer.base
    online = online_in(campaign_id)
    connected = sum(each.key in online for each in sight.scene.players)

    def header() -> Panel:
        return Panel("header", draw("gm_header.html", header=header_of(sight), connected=connected, base=base))

    return {
        # All else in it is settled.
        "header": sight.scene.settled((_gm_panels, log_stamp(sight), connected), header),
        "roster": _roster(sight, online),
        "claims": Panel("claims", draw("claims.html", claims=notices_at(campaign_id), base=base)),
    }


def _roster(sight: Sight, online: frozenset[str]) -> Panel:
    """A row is drawn again only when its character has changed."""
    scene, is_gm, base = sight.scene, sight.viewer.is_gm, sight.viewer.base

    def row(key: str, copy: bool) -> Panel:
        here = key in online if is_gm and scene.members[key].seat else None

        def panel() -> Panel:
            shown = sight.shared_about(key, roster_row)
            html = draw("roster_row.html", row=shown, copy=copy, online=here, opens=is_gm, base=base)
            return Panel(key, html)

        return scene.about(key, (_roster, base, here), panel)

    def copies(head: Copies, keys: list[str]) -> Panel:
        opening = scene.settled((_roster, base, head.key), lambda: draw("copies.html", head=head, base=base))
        return Panel(f"copies {head.key}", opening, tuple(row(key, True) for key in keys), "</ul></li>")

    rows = (copies(head, keys) if head else row(keys[0], False) for head, keys in sight.shared(runs_of))
    return Panel("roster", SafeString('<ol id="roster">'), tuple(rows), "</ol>")
