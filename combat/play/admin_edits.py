"""What the log must record when a character is edited or deleted, by whatever page or import."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.db.models.signals import pre_delete
from django.dispatch import receiver
from msgspec.structs import replace

from characters.models import Campaign, Character, Weapon
from characters.signals import goes_with, sheets_replaced, weapon_replaced

from ..log.entries import Body, Report, Snapshot
from ..log.scene import Scene
from ..log.state import set_standing
from ..log.writer import LogWriter, write
from ..rules.abilities.costs import tracks_for
from ..rules.abilities.owned import Owned, key_of
from ..rules.creature import Sheet
from ..rules.tracks import USES, Effect, Gauge, put


@receiver(sheets_replaced)
def _keep_damage_taken(campaign_id: int, before: Mapping[str, object], **_: Any) -> None:
    """20 of 30 hit points becomes 28 of 38. The entry keeps the old sheets, for corrections to earlier cards."""

    def act(log: LogWriter) -> None:
        scene, effects, cast = log.scene, list[Effect](), dict[str, Snapshot]()
        for key in (key for key in before if key in scene.members and scene.seq):
            sheet = _with_homebrew(scene, key, scene.rules.sheet.salvage(before[key])[0])
            if resized := list(_resized(scene, key, sheet)):
                effects += resized
                cast[key] = replace(scene.snapshot(key), sheet=sheet.without_text.as_json())
        if effects:
            log.append(Body(kind="edit", report=Report(effects=tuple(effects)), cast=cast))

    write(campaign_id, "", act)


def _with_homebrew(scene: Scene, key: str, sheet: Sheet) -> Sheet:
    """In play, a sheet also lists the abilities that are stored as weapons."""
    member = scene.members[key]
    # A catalogue's entries and a sheet's own records are keyed by their names.
    rows = {each.name for each in member.weapons if each.key != key_of(each.name)}
    homebrew = [each for each in member.sheet.abilities if not isinstance(each, str) and each["name"] in rows]
    return sheet.but(abilities=(*sheet.abilities, *homebrew)) if homebrew else sheet


def _resized(scene: Scene, key: str, old_sheet: Sheet) -> Iterator[Effect]:
    """For each track that counts down from a maximum which has changed."""
    now = scene.creature(key)
    was = scene.rules.creature(key, now.name, now.role, old_sheet, now.values)
    for name, track in now.tracks.items():
        old = was.tracks.get(name)
        if old and old.most != track.most and (old.start, track.start) == (old.most, track.most):
            yield Effect("resize", key, (was.gauge(name), now.gauge(name)), amount=int(name == "hp"))


@receiver(weapon_replaced)
def _keep_uses_spent(weapon: Weapon, before: tuple[str, object], **_: Any) -> None:
    def act(log: LogWriter) -> None:
        if log.scene.seq and (effects := uses_kept(log.scene, weapon.character.key, old, weapon.name)):
            log.append(Body(kind="edit", report=Report(effects=effects)))

    old = Owned(weapon.key, before[0], weapon.character.campaign.rules.weapon.salvage(before[1])[0])
    if old.stats.is_limited:
        write(weapon.character.campaign_id, "", act)


def uses_kept(scene: Scene, key: str, old: Owned, name: str) -> tuple[Effect, ...]:
    """For an ability that has been edited, and is now called `name`: what was spent of it stays spent."""
    now = scene.creature(key)
    was = next((each for each in tracks_for(now.sheet, [old]) if each.key == USES + old.name), None)
    if was is None or USES + name not in now.tracks:
        return ()
    gauges = Gauge(was.key, was.start, was.most), now.gauge(USES + name)
    resized = (Effect("resize", key, gauges),) if gauges[0] != gauges[1] else ()
    return resized if name == old.name else (*resized, put(key, was.key, None))


@receiver(pre_delete, sender=Character)
def _keep_last_alias(instance: Character, origin: object = None, **_: Any) -> None:
    """Its cards outlive it, and must go on calling it what players knew it as."""

    def act(log: LogWriter) -> None:
        scene, key = log.scene, instance.key
        if scene.seq and key in scene.members:
            effects = scene.keeping_alias_numbers() + set_standing(key, last_alias=scene.alias(key))
            # It may have been brought into view in the admin, which the log knows nothing of.
            effects += set_standing(key, hidden=False) if scene.is_seen(key) else []
            log.append(Body(kind="edit", report=Report(effects=tuple(effects))))

    if instance.role == "npc" and not goes_with(origin, Campaign):
        write(instance.campaign_id, "", act)
