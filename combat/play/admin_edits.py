"""What the log must record when a character is edited or deleted, by whatever page or import."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.db.models.signals import pre_delete
from django.dispatch import receiver
from msgspec.structs import replace

from characters.models import Campaign, Character
from characters.signals import goes_with, sheets_replaced

from ..log.entries import Body, Report, Snapshot
from ..log.scene import Scene
from ..log.state import set_standing
from ..log.writer import LogWriter, write
from ..rules.creature import Sheet
from ..rules.tracks import Effect


@receiver(sheets_replaced)
def _keep_damage_taken(campaign_id: int, before: Mapping[str, object], **_: Any) -> None:
    """20 of 30 hit points becomes 28 of 38. The entry keeps the old sheets, for corrections to earlier cards."""

    def act(log: LogWriter) -> None:
        scene, effects, cast = log.scene, list[Effect](), dict[str, Snapshot]()
        for key in (key for key in before if key in scene.members and scene.seq):
            sheet = scene.rules.sheet.salvage(before[key])[0]
            if resized := list(_resized(scene, key, sheet)):
                effects += resized
                cast[key] = replace(scene.snapshot(key), sheet=sheet.as_json())
        if effects:
            log.append(Body(kind="edit", report=Report(effects=tuple(effects)), cast=cast))

    write(campaign_id, "", act)


def _resized(scene: Scene, key: str, old_sheet: Sheet) -> Iterator[Effect]:
    """For each track that counts down from a maximum which has changed."""
    now = scene.creature(key)
    was = scene.rules.creature(key, now.name, now.role, old_sheet, now.values)
    for name, track in now.tracks.items():
        old = was.tracks.get(name)
        if old and old.most != track.most and (old.start, track.start) == (old.most, track.most):
            yield Effect("resize", key, (was.gauge(name), now.gauge(name)), amount=int(name == "hp"))


@receiver(pre_delete, sender=Character)
def _keep_last_alias(instance: Character, origin: object = None, **_: Any) -> None:
    """Its cards outlive it, and must go on calling it what players knew it as."""

    def act(log: LogWriter) -> None:
        scene, key = log.scene, instance.key
        if scene.seq and key in scene.members:
            effects = set_standing(key, last_alias=scene.alias(key))
            # It may have been brought into view in the admin, which the log knows nothing of.
            effects += set_standing(key, hidden=False) if scene.is_seen(key) else []
            log.append(Body(kind="edit", report=Report(effects=tuple(effects))))

    if instance.role == "npc" and not goes_with(origin, Campaign):
        write(instance.campaign_id, "", act)
