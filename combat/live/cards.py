"""Cards as HTML."""

from django.utils.safestring import SafeString

from characters.access import Viewer

from ..display.cards import Card, card_for, with_buttons
from ..display.tv_cards import TvCard
from ..log.entries import LogEntry
from ..log.sight import Sight
from .drawing import draw


def card_html(card: Card, viewer: Viewer, content: SafeString | None = None) -> SafeString:
    if viewer.kind == "tv":
        return draw("tv/card.html", laid=TvCard(card), base=viewer.base)
    return draw("card.html", card=card, only=card.only, content=content or _content(card, viewer))


def _content(card: Card, viewer: Viewer) -> SafeString:
    return draw("card_content.html", card=card, only=card.only, base=viewer.base)


class SharedCards:
    """Makes and draws each card of one scene once for each audience. Only its buttons are a viewer's own."""

    def __init__(self) -> None:
        self._cards: dict[tuple[int, str], Card | None] = {}
        self._contents: dict[tuple[int, str], SafeString] = {}
        self._whole: dict[tuple[object, ...], SafeString] = {}

    def html(self, sight: Sight, entry: LogEntry) -> SafeString | None:
        """None if this viewer is not to know that anything happened."""
        viewer, told = sight.viewer, (entry.seq, sight.audience(entry.body))
        if told not in self._cards:
            self._cards[told] = card_for(sight, entry, buttons=False)
        if (card := self._cards[told]) is None:
            return None
        card = with_buttons(sight, entry, card)
        if (own := (*told, viewer.base, card.own, card.offers)) not in self._whole:
            if viewer.kind != "tv" and told not in self._contents:
                self._contents[told] = _content(card, viewer)
            self._whole[own] = card_html(card, viewer, self._contents.get(told))
        return self._whole[own]
