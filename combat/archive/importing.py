"""Imports an exported campaign, and keeps it only if every screen can show it."""

from contextlib import suppress

from django.contrib.auth.models import User
from django.db import transaction

from characters.access import gm_of, screen_of
from characters.models import Campaign

from ..display.cards import session_cards
from ..display.recap import recap_of
from ..display.roster import header_of, roster_of
from ..log import reading
from ..log.scene import Scene, scene_of
from ..log.sight import Sight
from ..play.corrections import replay
from ..play.rolls import cast_of
from ..rules.dice.throwing import DiceNeeded
from ..rules.errors import Refused, RulesError
from . import export as archive
from .verify import NONSENSE


def import_campaign(content: bytes, owner: User) -> Campaign:
    """Raises RulesError, and then nothing is saved."""
    found = archive.read(content)
    with transaction.atomic():
        try:
            campaign = archive.unpack(found, owner)
            scene = scene_of(campaign.pk)
            _try_screen(Sight(gm_of(campaign), scene))
            _try_screen(Sight(screen_of(campaign), scene))
            _try_open_cards(scene)
        except RulesError:
            raise
        except NONSENSE as error:
            raise RulesError(f"The log has been edited, and no longer makes sense ({error!r}).") from None
    return campaign


def _try_screen(sight: Sight) -> None:
    """Screens keep what they have drawn by its hash."""
    cards = list(session_cards(sight, None))
    luck = [each.luck for each in recap_of(sight, cards).players]
    hash((header_of(sight, roster_of(sight, frozenset())), *cards, *(card.order for card in cards), *luck))


def _try_open_cards(scene: Scene) -> None:
    """Those that can still be corrected must run. Another release may judge them otherwise, which is no fault."""
    for entry in reading.heads(scene.campaign.pk, *reading.session_span(scene.campaign.pk, scene.session)):
        body = entry.body
        if body.declared and not body.cast.keys() >= set(cast_of(scene, body.declared)):
            raise RulesError(f"Entry {entry.seq} of the log names a character that it does not describe.")
        with suppress(Refused, DiceNeeded):
            replay(scene, body, body.tracks)
