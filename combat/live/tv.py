"""The shared screen's cards and panels as HTML."""

from django.utils.html import format_html
from django.utils.safestring import SafeString

from ..display.cards import Card
from ..display.roster import header_of
from ..display.tv import has_free_seat, tiles_of, turn_of
from ..display.tv_cards import TvCard
from ..log.sight import Sight
from .remembering import fragment

SIZES = ((6, "few"), (12, "some"), (20, "many"))
"""The most tiles that each size of tile is for. Past these they are a crowd."""


def card_html(card: Card, base: str) -> SafeString:
    return fragment("combat/tv/card.html", laid=TvCard(card), base=base)


def panels_for(sight: Sight) -> dict[str, SafeString]:
    base, scene, tiles = sight.viewer.base, sight.scene, tiles_of(sight)
    size = next((name for most, name in SIZES if len(tiles.shown) <= most), "crowd")
    rows = SafeString("".join(fragment("combat/tv/tile.html", tile=each, base=base) for each in tiles.shown))
    qr = "none" if not has_free_seat(sight) else "aside" if scene.fight.is_on else "large"
    return {
        "header": fragment("combat/tv/header.html", header=header_of(sight, ()), turn=turn_of(sight), base=base),
        "roster": format_html('<ol id="roster" class="{}">{}</ol>', size, rows),
        "others": fragment("combat/tv/others.html", left_out=tiles.left_out, fallen=tiles.fallen),
        # Only a request knows the address, so this just tells the screen to ask for its QR code again.
        "link": fragment("combat/tv/link.html", code=scene.campaign.join_code, qr=qr),
    }
