"""Tries an imported campaign out before anyone can see it: every card is drawn, and those still open are run."""

import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TypeVar

from characters.access import gm_of, screen_of
from characters.models import Campaign

from ..display.cards import Card, session_cards
from ..display.header import header_of
from ..display.recap.scores import recap_of
from ..display.roster import roster_of
from ..log import reading
from ..log.entries import Body
from ..log.scene import Scene, scene_of
from ..log.sight import Sight
from ..play.running import cast_of, replay
from ..rules.dice.throwing import DiceNeeded
from ..rules.errors import Refused, RulesError
from .batches import short_transaction
from .set_aside import keep_alive

SIGN_OF_LIFE_SECONDS = 30

T = TypeVar("T")


def try_out(campaign: Campaign) -> None:
    """Raises RulesError."""
    scene = scene_of(campaign.pk)
    _try_screen(Sight(gm_of(campaign), scene))
    _try_screen(Sight(screen_of(campaign), scene))
    _try_open_cards(scene)


def _try_screen(sight: Sight) -> None:
    """Screens keep what they have drawn by its hash."""

    def cards() -> Iterator[Card]:
        for card in _keeping_alive(sight.scene, session_cards(sight, None)):
            hash((card, card.order))
            yield card

    luck = [each.luck for each in recap_of(sight, cards()).players]
    hash((header_of(sight), roster_of(sight), *luck))


def _try_open_cards(scene: Scene) -> None:
    """Those that can still be corrected must run. Another release may judge them otherwise, which is no fault."""
    span = reading.session_span(scene.campaign.pk, scene.session)
    for entry in _keeping_alive(scene, reading.heads(scene.campaign.pk, *span)):
        try:
            _try_card(scene, entry.body)
        except RulesError as error:
            raise RulesError(f"Entry {entry.seq} of the log cannot be used: {error}") from None


def _try_card(scene: Scene, body: Body) -> None:
    if body.declared and not body.cast.keys() >= set(cast_of(scene, body.declared)):
        raise RulesError("it names a character that it does not describe.")
    with suppress(Refused, DiceNeeded):
        replay(scene, body, body.tracks)


def _keeping_alive(scene: Scene, items: Iterable[T]) -> Iterator[T]:
    due = 0.0
    for item in items:
        if time.monotonic() >= due:
            with short_transaction():
                keep_alive(scene.campaign.pk)
            due = time.monotonic() + SIGN_OF_LIFE_SECONDS
        yield item
