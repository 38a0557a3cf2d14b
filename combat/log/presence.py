"""Tells the library and imports who is at the table."""

from typing import Any

from django.dispatch import receiver

from characters.presence import Presence
from characters.signals import presence_asked

from .scene import Scene, scene_of


def presence_in(scene: Scene) -> Presence:
    present = frozenset(key for key in scene.members if scene.is_present(key))
    return Presence(
        present=present,
        hidden=frozenset(key for key in present if scene.is_hidden(key)),
        defeated=frozenset(key for key in present if scene.creature(key).is_out),
    )


@receiver(presence_asked)
def _answer(campaign_id: int, **_: Any) -> Presence:
    return presence_in(scene_of(campaign_id))
