"""The shared screen's cards and panels as HTML."""

from django.utils.safestring import SafeString

from ..display.header import header_of
from ..display.tv import has_free_seat, tile_of, tiling_of, turn_of
from ..log.sight import Sight
from .drawing import draw
from .panels import Panel

SIZES = ((6, "few"), (12, "some"), (20, "many"))
"""The most tiles that each size of tile is for. Past these they are a crowd."""


def panels_for(sight: Sight) -> dict[str, Panel]:
    shown = sight.shared(tiling_of).shown
    size = next((name for most, name in SIZES if len(shown) <= most), "crowd")
    tiles = tuple(_tile(sight, keys) for keys in shown)
    roster = Panel("roster", SafeString(f'<ol id="roster" class="{size}">'), tiles, "</ol>")
    return sight.scene.settled((_around, sight.viewer.base), lambda: _around(sight)) | {"roster": roster}


def _tile(sight: Sight, keys: list[str]) -> Panel:
    def panel() -> Panel:
        return Panel(keys[0], draw("tv/tile.html", tile=tile_of(sight, keys), base=sight.viewer.base))

    return sight.scene.about(keys[0], (_tile, sight.viewer.base), panel) if len(keys) == 1 else panel()


def _around(sight: Sight) -> dict[str, Panel]:
    base, scene, tiling = sight.viewer.base, sight.scene, sight.shared(tiling_of)
    qr = "none" if not has_free_seat(sight) else "aside" if scene.fight.is_on else "large"
    drawn = {
        "header": draw("tv/header.html", header=header_of(sight), turn=turn_of(sight), base=base),
        "others": draw("tv/others.html", left_out=tiling.left_out, fallen=tiling.fallen),
        # Only a request knows the address, so this just tells the screen to ask for its QR code again.
        "link": draw("tv/link.html", code=scene.campaign.join_code, qr=qr),
    }
    return {name: Panel(name, html) for name, html in drawn.items()}
